//! How far a value that was never written spoils a result.
//!
//! Compilers leave a source unwritten where they do not need its bits, as in the upper word of a 64-bit addend or the
//! other side of a selection. So a function that can ignore bits is tried again with zeros and with ones in their place.

use std::array::from_fn;

use warpwave_lane::{Compute, LaneFunction, Src, Width};

use super::functions::apply;
use super::values::{Arguments, Output, Words};
use crate::lanes::{LANES, has, mask_of, mask_of_first};

/// The undefined bits of the lower and the upper word of each source, and the lanes whose condition is undefined.
pub(super) struct Unwritten<const N: usize> {
    pub sources: [[[u32; N]; 2]; 3],
    pub condition: u32,
}

/// What an undefined bit of a source spoils.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Nothing,
    /// The bits that change with it.
    Bits,
    /// The words that change with it.
    Words,
    Everything,
}

fn reach(function: LaneFunction) -> Reach {
    use LaneFunction::*;
    match function {
        Freeze(_) | IsHardToDivide => Reach::Nothing,
        Move(_) | Select(_) | Join | Logic { .. } | ShiftLeft { .. } | ShiftRight { .. } | Funnel { .. } => Reach::Bits,
        Extract(_) | Insert { .. } | PermuteBytes | SelectBytes | ReverseBits(_) | Sign { .. } => Reach::Bits,
        ConvertInteger { saturates: false, .. } => Reach::Bits,
        Add(Width::Pair) | Subtract(Width::Pair) | ShiftAdd(Width::Pair) | MultiplyAdd(Width::Pair) => Reach::Words,
        MultiplyWide { .. } | CountOnes(_) | LeadingZeros(_) => Reach::Words,
        _ => Reach::Everything,
    }
}

/// The undefined bits of the result, and the lanes whose flag is undefined.
#[cold]
pub(super) fn spoiled<const N: usize>(
    compute: &Compute,
    given: &Arguments<'_, N>,
    unwritten: &Unwritten<N>,
) -> Output<N> {
    let reach = reach(compute.function);
    if matches!(reach, Reach::Nothing | Reach::Everything) {
        let all = if reach == Reach::Nothing { 0 } else { u32::MAX };
        return Output { lower: [all; N], upper: [all; N], flags: Some(all) };
    }
    let is_dirty = |index: usize| unwritten.sources[index].as_flattened().iter().any(|&bits| bits != 0);
    let dirty = (0..3).fold(u32::from(unwritten.condition != 0) << 3, |all, at| all | (u32::from(is_dirty(at)) << at));
    let attempt = |ones: u32| {
        let fill = |index: usize, bits: u32, undefined: u32| {
            if has(ones, index) { bits | undefined } else { bits & !undefined }
        };
        let filled: [[[u32; N]; 2]; 3] = from_fn(|index| {
            let source = [given.a, given.b, given.c][index];
            let [lower, upper] = &unwritten.sources[index];
            [
                from_fn(|lane| fill(index, source.lower[lane], lower[lane])),
                from_fn(|lane| fill(index, source.upper[lane], upper[lane])),
            ]
        });
        let [a, b, c] = filled.each_ref().map(|[lower, upper]| Words { lower, upper, is_alike: false });
        let condition = fill(3, given.condition, unwritten.condition);
        let mut output = Output::ZERO;
        apply(compute.function, &Arguments { a, b, c, condition, ..*given }, true, &mut output);
        output
    };
    let first = attempt(0);
    let mut changed = Output::ZERO;
    for other in (1..16).filter(|ones| ones & !dirty == 0).map(attempt) {
        changed.lower = from_fn(|lane| changed.lower[lane] | (other.lower[lane] ^ first.lower[lane]));
        changed.upper = from_fn(|lane| changed.upper[lane] | (other.upper[lane] ^ first.upper[lane]));
        changed.flags = Some(changed.flags.unwrap_or(0) | (other.flags.unwrap_or(0) ^ first.flags.unwrap_or(0)));
    }
    if reach == Reach::Words {
        let whole = |bits: u32| u32::from(bits != 0).wrapping_neg();
        changed.lower = changed.lower.map(whole);
        changed.upper = changed.upper.map(whole);
    }
    if first.flags.is_none() {
        // Whether a result is zero is only known if no bit of it is undefined, or one that is defined is set.
        let upper = if compute.signature.result.words() > 1 { u32::MAX } else { 0 };
        let is_open = |lane: usize| changed.lower[lane] | (changed.upper[lane] & upper) != 0;
        let known = |lane: usize| {
            (first.lower[lane] & !changed.lower[lane]) | (first.upper[lane] & !changed.upper[lane] & upper)
        };
        changed.flags = Some(mask_of_first::<N>(|lane| is_open(lane) && known(lane) == 0));
    }
    changed
}

/// The lanes in which each word of a result, and its flag, are undefined.
#[derive(Clone, Copy, Default)]
pub(super) struct SpoiledLanes {
    pub lower: u32,
    pub upper: u32,
    pub flags: u32,
}

/// The same for vector registers, in which a lane is undefined as a whole. `sources` has the undefined lanes of the
/// lower and the upper word of each source.
#[cold]
pub(super) fn spoiled_lanes(
    compute: &Compute,
    given: &Arguments<'_, LANES>,
    sources: [[u32; 2]; 3],
    condition: u32,
) -> SpoiledLanes {
    let alike = |lanes: u32| SpoiledLanes { lower: lanes, upper: lanes, flags: lanes };
    let any = sources.as_flattened().iter().fold(condition, |all, lanes| all | lanes);
    let [[a_lower, a_upper], [b_lower, _], [c_lower, _]] = sources;
    match compute.function {
        LaneFunction::Insert { .. } => return alike(b_lower),
        LaneFunction::Move(_) => return SpoiledLanes { lower: a_lower, upper: a_upper, flags: any },
        // Nothing carries downwards, so the usual unwritten upper word of an addend needs no trial.
        LaneFunction::MultiplyWide { .. } if a_lower | b_lower | c_lower | condition == 0 => {
            return SpoiledLanes { lower: 0, ..alike(any) };
        }
        function if reach(function) == Reach::Everything => return alike(any),
        _ => {}
    }
    let bits_of = |lanes: u32| from_fn(|lane| u32::from(has(lanes, lane)).wrapping_neg());
    let changed = spoiled(compute, given, &Unwritten { sources: sources.map(|words| words.map(bits_of)), condition });
    let mut lower = mask_of(|lane| changed.lower[lane] != 0);
    if packs(compute) {
        // Narrow values share a register with unwritten bytes. Such a register counts as written.
        let vectors = compute.sources.iter().zip(sources).filter(|(source, _)| source.is_vector());
        let has_written = vectors.fold(0, |all, (_, [undefined, _])| all | !undefined);
        lower &= !has_written | mask_of(|lane| changed.lower[lane] == u32::MAX);
    }
    SpoiledLanes { lower, upper: mask_of(|lane| changed.upper[lane] != 0), flags: changed.flags.unwrap_or(0) }
}

/// Whether it puts parts of two registers into one.
fn packs(compute: &Compute) -> bool {
    let has_mask = compute.sources.iter().any(|source| matches!(source, Src::Constant(1..)));
    match compute.function {
        LaneFunction::PermuteBytes | LaneFunction::SelectBytes => true,
        LaneFunction::Logic { width: Width::Word, .. } => has_mask,
        _ => false,
    }
}
