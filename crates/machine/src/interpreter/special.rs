//! What few functions need besides being applied: a mode of their own, hazards and noise.

use warpwave_lane::{Compute, FloatMode, Format, LaneFunction, LaneType, ModeSrc};

use super::float;
use super::nearest::flush_f32;
use super::registers::RegisterFile;
use super::values::{Arguments, Output, Words, map_floats};
use crate::block::Block;
use crate::hazard::HazardKind;
use crate::lanes::{LANES, mask_of_first};

#[inline]
pub(super) fn mode(compute: &Compute, registers: &RegisterFile) -> FloatMode {
    match compute.mode {
        ModeSrc::Fixed(mode) => mode,
        ModeSrc::Scalar(register) => FloatMode::from_bits(registers.scalar(register, 1).bits as u32),
    }
}

fn flush<const N: usize>(format: Format, lower: &mut [u32; N], upper: &mut [u32; N]) {
    match format {
        Format::F32 => *lower = flush_f32(lower),
        _ => map_floats(format, lower, upper, |bits| format.flush(bits)),
    }
}

/// Puts the sources that are floats in `room`, with their subnormal numbers flushed.
#[inline(never)]
pub(super) fn flush_sources<'v, const N: usize>(
    compute: &Compute,
    given: &mut Arguments<'v, N>,
    room: &'v mut [Option<Output<N>>; 3],
) {
    let sources = [&mut given.a, &mut given.b, &mut given.c].into_iter().zip(room);
    for ((source, room), kind) in sources.zip(compute.signature.sources) {
        if let Some(format) = kind.format() {
            let copy = Output { lower: *source.lower, upper: *source.upper, flags: None };
            let Output { lower, upper, .. } = room.insert(copy);
            flush(format, lower, upper);
            *source = Words { lower, upper, ..*source };
        }
    }
}

/// Flags hazards, adds noise and flushes the result.
#[inline(never)]
pub(super) fn follow_up<const N: usize>(
    compute: &Compute,
    mode: FloatMode,
    given: &Arguments<'_, N>,
    block: &mut Block<'_, '_>,
    output: &mut Output<N>,
) {
    if compute.is_checked {
        check(compute, given, block);
    }
    if let LaneType::Float(format) = compute.signature.result {
        match block.noise().filter(|_| compute.flops > 0) {
            Some(noise) if format == Format::F32 => {
                let running = (LANES - given.lanes.leading_zeros() as usize).min(N);
                output.lower[..running]
                    .iter_mut()
                    .for_each(|bits| *bits = noise.moved(Format::F32, (*bits).into()) as u32);
            }
            Some(noise) => map_floats(format, &mut output.lower, &mut output.upper, |bits| noise.moved(format, bits)),
            None => {}
        }
        if mode.flushes_results {
            flush(format, &mut output.lower, &mut output.upper);
        }
    }
}

/// Flags sources for which C defines no result.
fn check<const N: usize>(compute: &Compute, given: &Arguments<'_, N>, block: &mut Block<'_, '_>) {
    use LaneFunction::*;
    let is_far = |counts: Words<'_, N>, bits: u32| match counts.is_alike {
        true => u32::from(counts.lower[0] >= bits).wrapping_neg(),
        false => mask_of_first::<N>(|lane| counts.lower[lane] >= bits),
    };
    let is_zero = |words: Words<'_, N>| mask_of_first::<N>(|lane| words.lower[lane] | words.upper[lane] == 0);
    let (kind, lanes) = match compute.function {
        ShiftLeft { width, .. } => (HazardKind::ShiftRange, is_far(given.b, width.bits())),
        ShiftRight { integer, .. } => (HazardKind::ShiftRange, is_far(given.b, integer.bits())),
        Divide(_) | Remainder(_) => (HazardKind::DivisionByZero, is_zero(given.b)),
        FromInteger { .. } | Approximate(..) => (HazardKind::DivisionByZero, is_zero(given.a)),
        ToInteger { from, to, .. } => (HazardKind::ConversionRange, float::is_outside(from, to, given.a)),
        _ => return,
    };
    if lanes & given.lanes != 0 {
        block.flag(kind);
    }
}
