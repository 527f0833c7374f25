//! The memory behind a pointer or a variable. Only what was given or written is stored, and the rest is zero.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::json;
use super::number::{Number, NumberType};

/// An array of numbers of one type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "json::Entry", into = "json::Entry")]
pub struct Buffer {
    /// What pointers call it.
    pub name: Option<String>,
    /// The type of its elements.
    pub element: NumberType,
    /// The indices of its elements. Pointers lead to element 0, and a stencil can have some before that.
    pub indices: Range<i64>,
    /// The addresses that it holds, each in place of eight bytes of its values.
    pub pointers: Vec<StoredPointer>,
    /// Whole elements by their first byte. No two stretches touch.
    stretches: BTreeMap<i64, Vec<u8>>,
}

/// A place in a buffer or a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointee {
    /// The buffer's name.
    pub name: String,
    /// How far the place is from its element 0.
    pub plus_bytes: i64,
}

/// An address inside a buffer, as in an array of rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredPointer {
    /// Where it lies, from element 0.
    pub at_byte: i64,
    /// The name of the buffer that it leads into.
    pub to: String,
    /// How far it points from that buffer's element 0.
    #[serde(default)]
    pub plus_bytes: i64,
}

impl Buffer {
    /// How far a buffer may reach to either side of element 0: 256 GiB, which is what the machine can address.
    pub const MOST_BYTES: i64 = 1 << 38;

    /// A buffer of zeros, which takes no memory.
    pub fn zeros(element: NumberType, indices: Range<i64>) -> Self {
        Self { name: None, element, indices, pointers: Vec::new(), stretches: BTreeMap::new() }
    }

    /// A buffer of these little-endian elements.
    pub fn of_bytes(element: NumberType, bytes: &[u8]) -> Self {
        let mut buffer = Self::zeros(element, 0..bytes.len().div_ceil(element.bytes()) as i64);
        buffer.write(0, bytes);
        buffer
    }

    /// The offsets of its bytes from element 0.
    pub fn extent(&self) -> Range<i64> {
        let offset = |index: i64| index.saturating_mul(self.element.bytes() as i64);
        offset(self.indices.start)..offset(self.indices.end)
    }

    /// Stores `bytes` at `offset` from element 0. What falls outside the buffer is left out.
    pub fn write(&mut self, offset: i64, bytes: &[u8]) {
        let place = overlap(span(offset, bytes), self.extent());
        if place.is_empty() {
            return;
        }
        let size = self.element.bytes() as i64;
        let mut start = place.start - place.start.rem_euclid(size);
        let end = place.end + (-place.end).rem_euclid(size);
        let mut joined = Vec::new();
        if let Some((&before, stored)) = self.stretches.range_mut(..=start).next_back()
            && span(before, stored).end >= start
        {
            start = before;
            joined = std::mem::take(stored);
        }
        joined.resize(joined.len().max((end - start) as usize), 0);
        for (later, stored) in self.stretches.extract_if(start + 1..=end, |_, _| true) {
            joined.resize(joined.len().max((span(later, &stored).end - start) as usize), 0);
            copy(later, &stored, start, &mut joined);
        }
        let inside = (place.start - offset) as usize..(place.end - offset) as usize;
        copy(place.start, &bytes[inside], start, &mut joined);
        self.stretches.insert(start, joined);
    }

    /// Copies the bytes at `offset` from element 0 into `into`, with zeros for those that it does not store.
    pub fn read(&self, offset: i64, into: &mut [u8]) {
        into.fill(0);
        let before_end = self.stretches.range(..span(offset, into).end).rev();
        for (&start, stored) in before_end.take_while(|(start, stored)| span(**start, stored).end > offset) {
            copy(start, stored, offset, into);
        }
    }

    /// The element with this index.
    pub fn get(&self, index: i64) -> Number {
        let mut bytes = [0; size_of::<u64>()];
        self.read(index * self.element.bytes() as i64, &mut bytes);
        Number::read(self.element, &bytes)
    }

    /// The stretches that it stores, in order, each with the index of its first element.
    pub fn stretches(&self) -> impl Iterator<Item = (i64, &[u8])> {
        self.stretches.iter().map(|(start, stored)| (start / self.element.bytes() as i64, &stored[..]))
    }

    /// The indices of the elements whose bits are not those of `before`, which this was made from by writing to it.
    pub fn changes<'s>(&'s self, before: &'s Self) -> impl Iterator<Item = i64> + 's {
        let size = self.element.bytes();
        self.stretches().flat_map(move |(first, now)| {
            let mut then = vec![0; now.len()];
            before.read(first * size as i64, &mut then);
            let is_changed = move |&at: &usize| now[at * size..][..size] != then[at * size..][..size];
            (0..now.len() / size).filter(is_changed).map(move |at| first + at as i64)
        })
    }

    /// Takes out its bytes and leaves zeros, if it stores all of them.
    pub fn take_dense(&mut self) -> Option<Vec<u8>> {
        let extent = self.extent();
        let stored = self.stretches.get(&extent.start).map_or(&[][..], Vec::as_slice);
        (span(extent.start, stored) == extent).then(|| self.stretches.remove(&extent.start).unwrap_or_default())
    }

    /// Stores its zeros too, so that it is written out as one list of `values`.
    pub fn make_dense(&mut self) {
        let extent = self.extent();
        let mut bytes = vec![0; (extent.end - extent.start).max(0) as usize];
        self.read(extent.start, &mut bytes);
        self.write(extent.start, &bytes);
    }
}

fn span(start: i64, bytes: &[u8]) -> Range<i64> {
    start..start.saturating_add(bytes.len() as i64)
}

fn overlap(one: Range<i64>, other: Range<i64>) -> Range<i64> {
    one.start.max(other.start)..one.end.min(other.end)
}

/// Copies what two runs of bytes have in common, given the offset at which each starts.
pub(super) fn copy(from_start: i64, from: &[u8], into_start: i64, into: &mut [u8]) {
    let common = overlap(span(from_start, from), span(into_start, into));
    if !common.is_empty() {
        let within = |start: i64| (common.start - start) as usize..(common.end - start) as usize;
        into[within(into_start)].copy_from_slice(&from[within(from_start)]);
    }
}
