//! Floating-point functions. The usual formats and roundings have loops that the compiler vectorises.

use std::array::from_fn;

use warpwave_lane::{Format, Integer, Relation, Rounding};

use super::nearest;
use super::values::{Arguments, Output, Words};
use crate::lanes::mask_of_first;

/// No step of refining a quotient of floats can overflow or underflow if both have an exponent within this of zero.
/// NVIDIA does not publish its own bounds.
const EASY_EXPONENT: u32 = 48;

pub(super) fn sign<const N: usize>(
    format: Format,
    is_absolute: bool,
    is_negated: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    let kept = if is_absolute { format.sign() - 1 } else { format.mask() };
    let turned = if is_negated { format.sign() } else { 0 };
    output.words(given, |a, _, _| (a & kept as u32) ^ turned as u32);
    if format == Format::F64 {
        output.upper = given.a.upper.map(|a| (a & (kept >> 32) as u32) ^ (turned >> 32) as u32);
    }
}

pub(super) fn add<const N: usize>(format: Format, given: &Arguments<'_, N>, output: &mut Output<N>) {
    match (format, given.rounding) {
        (Format::F32, Rounding::Nearest) => output.lower = nearest::add_f32(given.a.lower, given.b.lower),
        (Format::F64, Rounding::Nearest) => output.set_pairs(&nearest::add_f64(&given.a.pairs(), &given.b.pairs())),
        _ => output.floats(given, format, |a, b, _| format.add(a, b, given.rounding)),
    }
}

pub(super) fn multiply<const N: usize>(format: Format, given: &Arguments<'_, N>, output: &mut Output<N>) {
    match (format, given.rounding) {
        (Format::F32, Rounding::Nearest) => output.lower = nearest::mul_f32(given.a.lower, given.b.lower),
        (Format::F64, Rounding::Nearest) => output.set_pairs(&nearest::mul_f64(&given.a.pairs(), &given.b.pairs())),
        _ => output.floats(given, format, |a, b, _| format.mul(a, b, given.rounding)),
    }
}

pub(super) fn multiply_add<const N: usize>(
    format: Format,
    power: i32,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    let Arguments { a, b, c, rounding, .. } = *given;
    match (format, rounding, power) {
        (Format::F32, Rounding::Nearest, 0) => output.lower = nearest::fma_f32(a.lower, b.lower, c.lower),
        (Format::F64, Rounding::Nearest, 0) => output.set_pairs(&nearest::fma_f64(&a.pairs(), &b.pairs(), &c.pairs())),
        _ => output.floats(given, format, |a, b, c| format.scaled_fma(a, b, c, power, rounding)),
    }
}

pub(super) fn extreme<const N: usize>(
    format: Format,
    choose: impl Fn(Format, u64, u64) -> u64,
    keeps_nan: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    if format == Format::F32 && !keeps_nan {
        return output.words(given, |a, b, _| choose(Format::F32, a.into(), b.into()) as u32);
    }
    output.floats(given, format, |a, b, _| match keeps_nan && (format.is_nan(a) || format.is_nan(b)) {
        true => format.nan(),
        false => choose(format, a, b),
    });
}

fn values<const N: usize>(format: Format, words: Words<'_, N>) -> [f64; N] {
    match format {
        Format::F64 => words.pairs().map(f64::from_bits),
        Format::F32 => words.lower.map(|bits| f32::from_bits(bits).into()),
        _ => words.lower.map(|bits| format.value(u64::from(bits) & format.mask())),
    }
}

pub(super) fn compare<const N: usize>(
    format: Format,
    relation: Relation,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    output.flags = Some(match format {
        Format::F32 => holds(relation, &given.a.lower.map(f32::from_bits), &given.b.lower.map(f32::from_bits)),
        _ => holds(relation, &values(format, given.a), &values(format, given.b)),
    });
}

#[inline(always)]
fn holds<T: PartialOrd, const N: usize>(relation: Relation, a: &[T; N], b: &[T; N]) -> u32 {
    // To test for the opposite leaves no case of unordered numbers.
    let is_opposite = relation.has(Relation::UNORDERED);
    let ordered = if is_opposite { relation.opposite() } else { relation };
    let mut lanes = 0;
    if ordered.has(Relation::LESS) {
        lanes |= mask_of_first::<N>(|lane| a[lane] < b[lane]);
    }
    if ordered.has(Relation::EQUAL) {
        lanes |= mask_of_first::<N>(|lane| a[lane] == b[lane]);
    }
    if ordered.has(Relation::GREATER) {
        lanes |= mask_of_first::<N>(|lane| a[lane] > b[lane]);
    }
    if is_opposite { !lanes } else { lanes }
}

pub(super) fn classify<const N: usize>(format: Format, given: &Arguments<'_, N>, output: &mut Output<N>) {
    output.set_flags(|lane| {
        let number = given.a.pair(lane);
        let size = format.abs(number);
        let rank =
            u32::from(size > 0) + u32::from(size >= format.smallest_normal()) + u32::from(size == format.infinity());
        let class = match (format.is_nan(number), format.is_negative(number)) {
            (true, _) => u32::from(size >= format.nan()),
            (false, true) => 5 - rank,
            (false, false) => 6 + rank,
        };
        (given.b.lower[lane] >> class) & 1 == 1
    });
}

pub(super) fn is_hard_to_divide<const N: usize>(given: &Arguments<'_, N>, output: &mut Output<N>) {
    let is_extreme = |bits: u32| ((bits >> 23) & 0xff).wrapping_sub(127 - EASY_EXPONENT) > 2 * EASY_EXPONENT;
    output.set_flags(|lane| is_extreme(given.a.lower[lane]) | is_extreme(given.b.lower[lane]));
}

pub(super) fn to_integer<const N: usize>(
    from: Format,
    to: Integer,
    nan_is_zero: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    let is_truncation = from == Format::F32 && given.rounding == Rounding::Zero && nan_is_zero;
    let for_nan = if nan_is_zero { 0 } else { to.value(1 << (to.bits() - 1)) as u64 };
    match to {
        Integer::S32 if is_truncation => output.words(given, |a, _, _| f32::from_bits(a) as i32 as u32),
        Integer::U32 if is_truncation => output.words(given, |a, _, _| f32::from_bits(a) as u32),
        _ => output.floats(given, from, |a, _, _| match from.is_nan(a) {
            true => for_nan,
            false => from.to_integer(a, given.rounding, to.least(), to.greatest()) as u64,
        }),
    }
}

/// The lanes whose number, without its fraction, does not fit `to`.
pub(super) fn is_outside<const N: usize>(from: Format, to: Integer, words: Words<'_, N>) -> u32 {
    let below = (to.least() as f64).next_down().min(to.least() as f64 - 1.0);
    let above = to.greatest() as f64 + 1.0;
    let values = values(from, words);
    !mask_of_first::<N>(|lane| (below < values[lane]) & (values[lane] < above))
}

pub(super) fn from_integer<const N: usize>(
    from: Integer,
    to: Format,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    match (from, to, given.rounding) {
        (Integer::S32, Format::F32, Rounding::Nearest) => output.words(given, |a, _, _| (a as i32 as f32).to_bits()),
        (Integer::U32, Format::F32, Rounding::Nearest) => output.words(given, |a, _, _| (a as f32).to_bits()),
        (Integer::S32, Format::F64, _) => {
            output.set_pairs(&from_fn(|lane| f64::from(given.a.lower[lane] as i32).to_bits()));
        }
        _ => output.by_lane(given, |a, _, _| to.of_integer(from.value(a), given.rounding)),
    }
}
