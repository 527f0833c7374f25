//! The values in which two runs' memories differ by more than the tolerance.

use warpwave_machine::{Difference, Format, Memory, PAGE_BYTES, Region};

use super::element::Element;
use super::inputs::Field;
use super::rig::Rig;
use super::sides::{Side, Sides};

/// A value below this share of its neighbours' median counts as that large, since it is most likely what cancellation
/// left of larger ones.
const FLOOR: f64 = 0.01;

/// How far two floats may lie apart, relative to the larger.
pub(super) fn tolerance(format: Format) -> f64 {
    match format {
        Format::F64 => 1e-10,
        Format::F32 => 1e-4,
        Format::F16 => 4e-3,
        Format::BF16 => 2e-2,
    }
}

/// Below this, one vendor may flush a value, or one of its factors, to zero where the other does not.
fn negligible(format: Format) -> f64 {
    match format {
        Format::F64 => 1e-290,
        Format::F32 | Format::BF16 => 1e-30,
        Format::F16 => 1e-6,
    }
}

/// One value that differs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mismatch {
    pub region: Region,
    pub field: Field,
    pub bits: Sides<u64>,
    /// The instruction that last stored to it.
    pub writers: Sides<Option<u32>>,
}

impl Mismatch {
    pub fn read(&self, memory: &Memory) -> u64 {
        let mut bytes = [0; 8];
        memory.read(self.region, self.field.offset, &mut bytes[..self.field.element.bytes()]);
        u64::from_le_bytes(bytes)
    }

    pub fn is_written_by_both(&self) -> bool {
        self.writers.iter().all(Option::is_some)
    }

    /// Whether a side computed an infinity or a NaN there, as it does outside a function's domain.
    pub fn is_out_of_range(&self) -> bool {
        let Element::Float(format) = self.field.element else { return false };
        self.is_written_by_both() && self.bits.iter().any(|&bits| !format.value(bits).is_finite())
    }

    /// Whether `disturbed`, what one side gave when its rounding changed, shows that rounding can open this gap.
    pub fn is_explained_by(&self, side: Side, disturbed: u64) -> bool {
        /// One disturbed run is one sample of the error, so it may well fall short of it.
        const MARGIN: f64 = 16.0;
        let Element::Float(format) = self.field.element else { return disturbed != self.bits[side] };
        let [ours, theirs, moved] =
            [self.bits[side], self.bits[side.other()], disturbed].map(|bits| format.value(bits));
        if [ours, theirs, moved].iter().all(|value| value.is_finite()) {
            MARGIN * (moved - ours).abs() >= (theirs - ours).abs()
        } else {
            moved.is_finite() != ours.is_finite()
        }
    }
}

/// All values that differ, by region and offset.
pub(super) fn mismatches(rig: &Rig, memories: Sides<&Memory>) -> Vec<Mismatch> {
    let mut all = Vec::new();
    for page in memories.reference.differences(memories.candidate) {
        let Some(buffer) = rig.buffers.get(page.region) else { continue };
        let pages = Sides { reference: &page.ours, candidate: &page.theirs };
        let mut next = 0;
        while let Some(at) = (next..PAGE_BYTES).find(|&at| page.ours[at] != page.theirs[at]) {
            let offset = page.offset + at as i64;
            let writers = Sides::from_fn(|side| memories[side].writer(page.region, offset));
            let stored = Side::BOTH.into_iter().find_map(|side| rig.subjects[side].usage.stored(writers[side]?));
            let aligned = |element: Element| Field { offset: offset & -(element.bytes() as i64), element };
            let bits_of = |field: Field| {
                let start = (field.offset - page.offset).max(0) as usize;
                Sides::from_fn(|side| field.element.read(&pages[side][start..]))
            };
            let field = match buffer.field_at(offset) {
                field @ Field { element: Element::Float(_), .. } if buffer.is_declared => field,
                _ if let Some(float @ Element::Float(_)) = stored => aligned(float),
                Field { element: Element::Word, .. } if let Some(narrow) = stored => aligned(narrow),
                field @ Field { element: Element::Word, .. } => {
                    let mut floats = computed_formats(rig).map(|format| (format, aligned(Element::Float(format))));
                    let is_float = |&(format, field): &(_, _)| bits_of(field).iter().all(|&it| is_ordinary(format, it));
                    floats.find(is_float).map_or(field, |(_, field)| field)
                }
                field => field,
            };
            next = (at + 1).max((field.offset - page.offset + field.element.bytes() as i64) as usize);
            let bits = bits_of(field);
            let median = |format| median_magnitude(format, &page, memories.reference);
            if !matches!(field.element, Element::Float(format) if are_close(format, bits, || median(format))) {
                all.push(Mismatch { region: page.region, field, bits, writers });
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
    values.reference == values.candidate && mismatches.iter().all(Mismatch::is_written_by_both)
}

fn computed_formats(rig: &Rig) -> impl Iterator<Item = Format> + use<> {
    let usage = &rig.subjects.reference.usage;
    usage.has_doubles.then_some(Format::F64).into_iter().chain(usage.has_floats.then_some(Format::F32))
}

/// Whether bits without a type look like a float that a program would compute. Counts and indices never do.
fn is_ordinary(format: Format, bits: u64) -> bool {
    (1e-15..1e15).contains(&format.value(bits).abs())
}

/// All NaNs are equal here, and so are the two zeros.
fn are_close(format: Format, bits: Sides<u64>, median: impl Fn() -> f64) -> bool {
    let (ours, theirs) = (format.value(bits.reference), format.value(bits.candidate));
    if !ours.is_finite() || !theirs.is_finite() {
        return ours == theirs || ours.is_nan() && theirs.is_nan();
    }
    let gap = (ours - theirs).abs();
    gap <= negligible(format)
        || gap <= tolerance(format) * ours.abs().max(theirs.abs())
        || gap <= tolerance(format) * FLOOR * median()
}

/// The median magnitude of the values that the reference wrote to a page.
fn median_magnitude(format: Format, page: &Difference, memory: &Memory) -> f64 {
    let element = Element::Float(format);
    let places = (0..PAGE_BYTES).step_by(element.bytes());
    let written = places.filter(|&at| memory.writer(page.region, page.offset + at as i64).is_some());
    let values = written.map(|at| format.value(element.read(&page.ours[at..])).abs());
    let mut magnitudes: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    magnitudes.sort_unstable_by(f64::total_cmp);
    magnitudes.get(magnitudes.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}
