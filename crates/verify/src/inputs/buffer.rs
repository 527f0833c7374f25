//! The memory behind pointers and variables: what type each place has, and what it holds before a run.

use warpwave_machine::{PAGE_BYTES, Region};

use super::recipe::{Recipe, mix};
use crate::element::{Declared, Element};
use crate::usage::Constants;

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
        let (is_declared, filler) = (filler.is_some(), filler.unwrap_or(Element::Word));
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
    /// The value that holds the byte at `offset`.
    pub fn field_at(&self, offset: i64) -> Field {
        let within = self.stride.map_or(offset, |stride| offset.rem_euclid(stride));
        match self.fields.iter().find(|field| field.overlaps(within, 1)) {
            Some(field) => Field { offset: offset - within + field.offset, element: field.element },
            None => Field { offset: offset & -(self.filler.bytes() as i64), element: self.filler },
        }
    }
}

/// Draws the values of one run.
#[derive(Clone, Copy)]
pub(crate) struct Draw<'a> {
    pub recipe: &'a Recipe,
    pub constants: &'a Constants,
    /// Whether each untyped word at an odd place is zero, as the upper half of a 64-bit size would be.
    pub has_long_words: bool,
}

impl Draw<'_> {
    /// Fills the page at `offset` of a buffer.
    pub fn fill(&self, region: Region, buffer: &Buffer, offset: i64, page: &mut [u8; PAGE_BYTES]) {
        let seed = mix(self.recipe.seed, u64::from(region.0) << 32);
        let draw = Draw { recipe: &self.recipe.for_buffer(seed), ..*self };
        match buffer.filler.bytes() {
            1 => draw.fill_evenly::<1>(seed, buffer.filler, offset, page),
            2 => draw.fill_evenly::<2>(seed, buffer.filler, offset, page),
            4 => draw.fill_evenly::<4>(seed, buffer.filler, offset, page),
            _ => draw.fill_evenly::<8>(seed, buffer.filler, offset, page),
        }
        let end = offset + PAGE_BYTES as i64;
        let stride = buffer.stride.unwrap_or(0);
        let records = if stride > 0 { offset.div_euclid(stride)..=(end - 1).div_euclid(stride) } else { 0..=0 };
        for record in records {
            for field in &buffer.fields {
                let (at, bytes) = (record * stride + field.offset, field.element.bytes());
                if at >= offset && at + bytes as i64 <= end {
                    let bits = draw.value(seed, field.element, at, record);
                    page[(at - offset) as usize..][..bytes].copy_from_slice(&bits.to_le_bytes()[..bytes]);
                }
            }
        }
    }

    fn fill_evenly<const BYTES: usize>(&self, seed: u64, element: Element, offset: i64, page: &mut [u8; PAGE_BYTES]) {
        for (index, place) in (offset / BYTES as i64..).zip(page.as_chunks_mut::<BYTES>().0) {
            place.copy_from_slice(&self.value(seed, element, index * BYTES as i64, index).to_le_bytes()[..BYTES]);
        }
    }

    #[inline(always)]
    fn value(&self, seed: u64, element: Element, offset: i64, index: i64) -> u64 {
        match element {
            Element::Pointer(rows) => rows.map_or(0, |rows| rows.address() + index.rem_euclid(ROWS) as u64 * ROW_BYTES),
            Element::Word if self.has_long_words && offset % 8 != 0 => 0,
            _ => self.recipe.element(element, index, mix(seed, offset as u64), self.constants),
        }
    }
}
