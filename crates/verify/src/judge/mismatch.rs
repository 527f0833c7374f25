//! The values in which two runs' memories are not equal, each with its type.

use warpwave_machine::{Format, Memory, PAGE_BYTES, Region};

use super::Terms;
use crate::element::Element;
use crate::inputs::Field;
use crate::sides::{Side, Sides};

/// One value that is not equal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mismatch {
    pub region: Region,
    pub field: Field,
    pub bits: Sides<u64>,
    /// The instruction that last stored to it.
    pub writers: Sides<Option<u32>>,
    /// Whether both sides wrote it with a plain store. Any other thread that wrote it too would race.
    pub is_firm: bool,
}

impl Mismatch {
    pub fn read(&self, memory: &Memory) -> u64 {
        let mut bytes = [0; 8];
        memory.read(self.region, self.field.offset, &mut bytes[..self.field.element.bytes()]);
        u64::from_le_bytes(bytes)
    }
}

/// All values that are not equal, by region and offset. All NaNs are equal here, and so are the two zeros.
pub(super) fn unequal(terms: Terms, memories: Sides<&Memory>) -> Vec<Mismatch> {
    let mut all = Vec::new();
    let usage = &terms.subjects.reference.usage;
    let computed = [usage.has_doubles.then_some(Format::F64), usage.has_floats.then_some(Format::F32)];
    for page in memories.reference.differences(memories.candidate) {
        let Some(buffer) = terms.buffers.get(page.region) else { continue };
        let pages = Sides { reference: &page.ours, candidate: &page.theirs };
        let mut next = 0;
        while let Some(at) = (next..PAGE_BYTES).find(|&at| page.ours[at] != page.theirs[at]) {
            let offset = page.offset + at as i64;
            let writers = Sides::from_fn(|side| memories[side].writer(page.region, offset));
            let stored = || Side::BOTH.into_iter().find_map(|side| terms.subjects[side].usage.stored(writers[side]?));
            let aligned = |element: Element| Field { offset: offset & -(element.bytes() as i64), element };
            let bits_of = |field: Field| {
                let start = (field.offset - page.offset).max(0) as usize;
                Sides::from_fn(|side| field.element.read(&pages[side][start..]))
            };
            let field = match buffer.field_at(offset) {
                field @ Field { element: Element::Float(_), .. } if buffer.is_declared => field,
                _ if let Some(float @ Element::Float(_)) = stored() => aligned(float),
                Field { element: Element::Word, .. } if let Some(narrow) = stored() => aligned(narrow),
                field @ Field { element: Element::Word, .. } => {
                    let mut floats = computed.into_iter().flatten().map(|it| (it, aligned(Element::Float(it))));
                    let is_float = |&(format, field): &(_, _)| bits_of(field).iter().all(|&it| is_computed(format, it));
                    floats.find(is_float).map_or(field, |(_, field)| field)
                }
                field => field,
            };
            next = (at + 1).max((field.offset - page.offset + field.element.bytes() as i64) as usize);
            let bits = bits_of(field);
            if !field.element.format().is_some_and(|format| are_equal(format, bits)) {
                let is_stored = |side| writers[side].is_some() && !memories[side].is_atomic(page.region, offset);
                let is_firm = Side::BOTH.into_iter().all(is_stored);
                all.push(Mismatch { region: page.region, field, bits, writers, is_firm });
            }
        }
    }
    all
}

/// Whether both sides left the same values in each region, only in other places.
pub(super) fn is_permutation(mismatches: &[Mismatch]) -> bool {
    let values = Sides::from_fn(|side| {
        let mut values: Vec<_> = mismatches.iter().map(|mismatch| (mismatch.region, mismatch.bits[side])).collect();
        values.sort_unstable();
        values
    });
    values.reference == values.candidate && mismatches.iter().all(|it| it.writers.iter().all(Option::is_some))
}

/// Whether bits without a type look like a float that a program would compute. Small counts and indices look like
/// denormals, and negative ones like NaNs with a payload.
fn is_computed(format: Format, bits: u64) -> bool {
    let size = format.abs(bits);
    size == 0 || size == format.nan() || (1e-30..).contains(&format.value(size))
}

fn are_equal(format: Format, bits: Sides<u64>) -> bool {
    format.value(bits.reference) == format.value(bits.candidate) || bits.iter().all(|&bits| format.is_nan(bits))
}
