//! The memory behind pointers and variables: what type each place has, and what it holds before a run.

use warpwave_machine::Format::F32;
use warpwave_machine::{PAGE_BYTES, Region};

use super::case::{Planted, Values};
use super::random::{mix, pick};
use super::values::{Floats, Integers};
use crate::element::{Declared, Element};

/// Pointers to pointers are followed this deep. Deeper ones are null, which ends a list or a tree.
const DEPTH: usize = 3;
const MOST_BUFFERS: usize = 1024;
/// The pointers in a buffer lead to rows this far apart, which is a multiple of every likely struct's size.
const ROW_BYTES: u64 = 720_720 * 256;
const ROWS: i64 = 2048;

/// A typed place in the arguments or in a buffer's records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub offset: i64,
    pub element: Element,
}

impl Field {
    pub fn overlaps(&self, offset: i64, bytes: usize) -> bool {
        self.offset < offset + bytes as i64 && offset < self.offset + self.element.bytes() as i64
    }
}

/// The memory of one region.
#[derive(Clone, Debug)]
pub(crate) struct Buffer {
    /// What a message calls it.
    pub name: String,
    /// How many pointers lead to it.
    pub depth: usize,
    /// The type of every place that is in no field.
    pub filler: Element,
    /// Whether a declaration gives `filler`. If not, types come from what the code does with what it loads.
    pub is_declared: bool,
    /// The size of a record, after which the fields repeat; `None` if they do not.
    pub stride: Option<i64>,
    pub fields: Vec<Field>,
    /// Its size, if it is a variable.
    pub bytes: Option<u64>,
    /// Whether it is a variable that starts with a value of its own, and not with inputs.
    pub has_initial_value: bool,
}

/// The buffers of a kernel, each at the number of its region.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers(pub Vec<Buffer>);

impl Buffers {
    /// Adds a buffer of `declared` values, with the buffers that those point to.
    pub fn add(&mut self, name: String, depth: usize, declared: Declared) -> Option<Region> {
        if depth > DEPTH || self.0.len() >= MOST_BUFFERS {
            return None;
        }
        let filler = match declared.indirections.checked_sub(1) {
            Some(indirections) => {
                let rows = self.add(format!("a row of {name}"), depth + 1, Declared { indirections, ..declared });
                Some(Element::Pointer(rows))
            }
            None => declared.base.map(|base| base.element),
        };
        let is_declared = filler.is_some();
        let filler = filler.unwrap_or(Element::Word);
        self.0.push(Buffer {
            name,
            depth,
            filler,
            is_declared,
            stride: None,
            fields: Vec::new(),
            bytes: None,
            has_initial_value: false,
        });
        Some(Region(self.0.len() as u16 - 1))
    }

    pub fn get(&self, region: Region) -> Option<&Buffer> {
        self.0.get(usize::from(region.0))
    }
}

impl Buffer {
    /// The types of its values.
    pub fn elements(&self) -> impl Iterator<Item = Element> {
        self.fields.iter().map(|field| field.element).chain([self.filler])
    }

    /// The value that holds the byte at `offset`.
    pub fn field_at(&self, offset: i64) -> Field {
        let within = self.stride.map_or(offset, |stride| offset.rem_euclid(stride));
        match self.fields.iter().find(|field| field.overlaps(within, 1)) {
            Some(field) => Field { offset: offset - within + field.offset, element: field.element },
            None => Field { offset: offset & -(self.filler.bytes() as i64), element: self.filler },
        }
    }
}

/// Fills the page at `offset` with the value that `bits_at` gives for each offset.
#[inline(always)]
fn fill<const BYTES: usize>(offset: i64, page: &mut [u8; PAGE_BYTES], bits_at: impl Fn(i64) -> u64) {
    for (index, place) in page.as_chunks_mut::<BYTES>().0.iter_mut().enumerate() {
        place.copy_from_slice(&bits_at(offset + (index * BYTES) as i64).to_le_bytes()[..BYTES]);
    }
}

/// Draws the values of one buffer.
pub(crate) struct Draw<'a> {
    buffer: &'a Buffer,
    seed: u64,
    floats: Floats,
    integers: Integers,
    planted: Vec<Planted>,
    /// Whether each untyped word at an odd place is zero, as the upper half of a 64-bit size would be.
    has_long_words: bool,
}

impl<'a> Draw<'a> {
    pub fn new(values: &Values, region: Region, buffer: &'a Buffer, has_long_words: bool) -> Self {
        let seed = mix(values.seed, u64::from(region.0) << 32);
        let is_full_range = values.full_range.contains(&region);
        let integers = if is_full_range { values.wide } else { values.integers.for_buffer(seed) };
        let belongs = |planted: &&Planted| {
            planted.region.is_none_or(|own| own == region)
                && buffer.elements().any(|element| element.format().is_some() == planted.is_float)
        };
        let planted = values.planted.iter().filter(belongs).copied().collect();
        Self { buffer, seed, floats: values.floats, integers, planted, has_long_words }
    }

    /// Fills the page at `offset`.
    pub fn fill(&self, offset: i64, page: &mut [u8; PAGE_BYTES]) {
        let buffer = self.buffer;
        match buffer.filler {
            filler if filler.bytes() == 1 => self.fill_evenly::<1>(filler, offset, page),
            filler if filler.bytes() == 2 => self.fill_evenly::<2>(filler, offset, page),
            filler if filler.bytes() == 4 => self.fill_evenly::<4>(filler, offset, page),
            filler => self.fill_evenly::<8>(filler, offset, page),
        }
        let end = offset + PAGE_BYTES as i64;
        let stride = buffer.stride.unwrap_or(0);
        let records = if stride > 0 { offset.div_euclid(stride)..=(end - 1).div_euclid(stride) } else { 0..=0 };
        for record in records.filter(|_| !buffer.fields.is_empty()) {
            for field in &buffer.fields {
                let at = record * stride + field.offset;
                let bytes = field.element.bytes();
                if at >= offset && at + bytes as i64 <= end {
                    let bits = self.value(field.element, at, record);
                    page[(at - offset) as usize..][..bytes].copy_from_slice(&bits.to_le_bytes()[..bytes]);
                }
            }
        }
    }

    /// The commonest kinds of value are constants of their own loops, which then have no branch.
    fn fill_evenly<const BYTES: usize>(&self, element: Element, offset: i64, page: &mut [u8; PAGE_BYTES]) {
        let is_plain = self.planted.is_empty() && !self.has_long_words;
        let index = |offset: i64| offset >> BYTES.ilog2();
        match (element, self.floats, self.integers) {
            (Element::FLOAT, Floats::Positive, _) if is_plain && BYTES == 4 => {
                fill::<BYTES>(offset, page, |at| Floats::Positive.draw(F32, self.random(at)))
            }
            (Element::FLOAT, Floats::Signed, _) if is_plain && BYTES == 4 => {
                fill::<BYTES>(offset, page, |at| Floats::Signed.draw(F32, self.random(at)))
            }
            (Element::FLOAT, floats, _) if is_plain && BYTES == 4 => {
                fill::<BYTES>(offset, page, |at| floats.draw(F32, self.random(at)))
            }
            (Element::Integer { .. } | Element::Word, _, Integers::Small) if is_plain => {
                fill::<BYTES>(offset, page, |at| Integers::Small.draw(Element::INT, 0, self.random(at)));
            }
            (Element::Integer { .. } | Element::Word, _, Integers::Large) if is_plain && BYTES == 4 => {
                fill::<BYTES>(offset, page, |at| Integers::Large.draw(Element::INT, 0, self.random(at)));
            }
            (Element::Integer { .. } | Element::Word, _, integers) if is_plain => {
                fill::<BYTES>(offset, page, |at| integers.draw(element, index(at), self.random(at)));
            }
            _ => fill::<BYTES>(offset, page, |at| self.value(element, at, index(at))),
        }
    }

    /// The random number of the value at `offset`.
    #[inline(always)]
    fn random(&self, offset: i64) -> u64 {
        mix(self.seed, offset as u64)
    }

    #[inline(always)]
    fn value(&self, element: Element, offset: i64, index: i64) -> u64 {
        let random = self.random(offset);
        match element {
            Element::Pointer(rows) => rows.map_or(0, |rows| rows.address() + index.rem_euclid(ROWS) as u64 * ROW_BYTES),
            _ if self.has_long_words && element.may_be_upper_half(offset) => 0,
            _ if !self.planted.is_empty()
                && let Some(bits) = self.plant(element, mix(random, 0)) =>
            {
                bits
            }
            Element::Float(format) => self.floats.draw(format, random),
            _ => self.integers.draw(element, index, random),
        }
    }

    /// For three elements in four, a planted value, a neighbour of one, or a value well past one.
    fn plant(&self, element: Element, random: u64) -> Option<u64> {
        let Planted { is_float, value, .. } = pick(random, &self.planted);
        let bits = element.bits_of(value);
        let choices = [bits, bits, bits.wrapping_add(1), element.bits_of(2.0 * value), element.bits_of(-value)];
        // The bits before those of a zero are a NaN, and those after it a denormal.
        let choices = match is_float && value == 0.0 {
            true => [bits; 6],
            false => std::array::from_fn(|at| choices.get(at).copied().unwrap_or(bits.wrapping_sub(1))),
        };
        let suits = element != Element::Bool && element.format().is_some() == is_float;
        choices.get(random as usize % 8).copied().filter(|_| suits)
    }
}
