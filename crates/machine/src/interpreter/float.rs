//! Floating-point functions. The usual formats and roundings have loops that the compiler vectorises.

use std::array::from_fn;

use warpwave_lane::{Approximation, Format, Integer, Relation, Rounding};

use super::nearest;
use super::values::{Arguments, Output, Words};
use crate::lanes::{lanes_of, mask_of_first};

/// No step of refining a quotient of floats can overflow or underflow if both have an exponent within this of zero.
/// NVIDIA does not publish its own bounds.
const EASY_EXPONENT: u32 = 48;

#[inline(never)]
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

#[inline(never)]
pub(super) fn add<const N: usize>(format: Format, given: &Arguments<'_, N>, output: &mut Output<N>) {
    match (format, given.rounding) {
        (Format::F32, Rounding::Nearest) => output.words(given, |a, b, _| nearest::add_f32(a, b)),
        (Format::F64, Rounding::Nearest) => output.pairs(given, |a, b, _| nearest::add_f64(a, b)),
        _ => output.floats(given, format, |a, b, _| format.add(a, b, given.rounding)),
    }
}

#[inline(never)]
pub(super) fn multiply<const N: usize>(format: Format, given: &Arguments<'_, N>, output: &mut Output<N>) {
    match (format, given.rounding) {
        (Format::F32, Rounding::Nearest) => output.words(given, |a, b, _| nearest::mul_f32(a, b)),
        (Format::F64, Rounding::Nearest) => output.pairs(given, |a, b, _| nearest::mul_f64(a, b)),
        _ => output.floats(given, format, |a, b, _| format.mul(a, b, given.rounding)),
    }
}

#[inline(never)]
pub(super) fn multiply_add<const N: usize>(
    format: Format,
    power: i32,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    let Arguments { a, b, c, rounding, .. } = *given;
    match (format, rounding, power) {
        (Format::F32, Rounding::Nearest, 0) => output.lower = nearest::fma_f32(a.lower, b.lower, c.lower, given.lanes),
        (Format::F64, Rounding::Nearest, 0) => output.in_running(given, nearest::fma_f64),
        _ => output.floats(given, format, |a, b, c| format.scaled_fma(a, b, c, power, rounding)),
    }
}

#[inline(never)]
pub(super) fn extreme<const N: usize>(
    format: Format,
    takes_least: bool,
    keeps_nan: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    if format == Format::F32 && !keeps_nan {
        return output.words(given, |a, b, _| nearest::extreme_f32(takes_least, a, b));
    }
    output.floats(given, format, |a, b, _| match keeps_nan && (format.is_nan(a) || format.is_nan(b)) {
        true => format.nan(),
        false if takes_least => format.min(a, b),
        false => format.max(a, b),
    });
}

fn values<const N: usize>(format: Format, words: Words<'_, N>) -> [f64; N] {
    match format {
        Format::F64 => words.pairs().map(f64::from_bits),
        Format::F32 => words.lower.map(|bits| f32::from_bits(bits).into()),
        _ => words.lower.map(|bits| format.value(u64::from(bits) & format.mask())),
    }
}

#[inline(never)]
pub(super) fn compare<const N: usize>(
    format: Format,
    relation: Relation,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    output.flags = Some(lanes_in(format, relation, given));
}

/// The lanes in which `a` stands in this relation to `b`.
#[inline(never)]
pub(super) fn lanes_in<const N: usize>(format: Format, relation: Relation, given: &Arguments<'_, N>) -> u32 {
    match format {
        Format::F32 => holds(relation, &given.a.lower.map(f32::from_bits), &given.b.lower.map(f32::from_bits)),
        _ => holds(relation, &values(format, given.a), &values(format, given.b)),
    }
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

#[inline(never)]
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

#[inline(never)]
pub(super) fn is_hard_to_divide<const N: usize>(given: &Arguments<'_, N>, output: &mut Output<N>) {
    output.flags = Some(lanes_beyond(EASY_EXPONENT, given.a.lower, given.b.lower));
}

/// The lanes in which either float has an exponent further than this from zero.
#[inline(always)]
pub(super) fn lanes_beyond<const N: usize>(exponent: u32, one: &[u32; N], other: &[u32; N]) -> u32 {
    let is_beyond = |bits: u32| ((bits >> 23) & 0xff).wrapping_sub(127 - exponent) > 2 * exponent;
    mask_of_first::<N>(|lane| is_beyond(one[lane]) | is_beyond(other[lane]))
}

/// With the format and the function as constants, the loop has no branch, and a reciprocal or a root vectorises.
#[inline(never)]
pub(super) fn approximate<const N: usize>(
    format: Format,
    function: Approximation,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    use Approximation::{Reciprocal, ReciprocalSqrt, Sqrt};
    let of_float = |function, bits: u32| Format::F32.evaluate(function, bits.into()) as u32;
    match (format, function) {
        (Format::F32, Reciprocal) => output.words(given, |a, _, _| of_float(Reciprocal, a)),
        (Format::F32, Sqrt) => output.words(given, |a, _, _| of_float(Sqrt, a)),
        (Format::F32, ReciprocalSqrt) => output.words(given, |a, _, _| of_float(ReciprocalSqrt, a)),
        (Format::F32, _) => output.by_lane(given, |a, _, _| of_float(function, a as u32).into()),
        _ => output.floats(given, format, |a, _, _| format.evaluate(function, a)),
    }
}

#[inline(never)]
pub(super) fn convert<const N: usize>(from: Format, to: Format, given: &Arguments<'_, N>, output: &mut Output<N>) {
    use Format::{F32, F64};
    match (from, to, given.rounding) {
        (F32, F64, _) => output.pairs(given, |a, _, _| F32.convert(a, F64, Rounding::Nearest)),
        (F64, F32, Rounding::Nearest) => output.pairs(given, |a, _, _| F64.convert(a, F32, Rounding::Nearest)),
        _ => output.floats(given, from, |a, _, _| from.convert(a, to, given.rounding)),
    }
}

#[inline(never)]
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
#[inline(never)]
pub(super) fn is_outside<const N: usize>(from: Format, to: Integer, words: Words<'_, N>) -> u32 {
    let below = (to.least() as f64).next_down().min(to.least() as f64 - 1.0);
    let above = to.greatest() as f64 + 1.0;
    let values = values(from, words);
    !mask_of_first::<N>(|lane| (below < values[lane]) & (values[lane] < above))
}

#[inline(never)]
pub(super) fn from_integer<const N: usize>(
    from: Integer,
    to: Format,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    match (from, to, given.rounding) {
        (Integer::S32, Format::F32, Rounding::Nearest) => output.words(given, |a, _, _| (a as i32 as f32).to_bits()),
        (Integer::U32, Format::F32, Rounding::Nearest) => output.words(given, |a, _, _| (a as f32).to_bits()),
        (Integer::U32, Format::F64, _) => output.set_pairs(&given.a.lower.map(|word| f64::from(word).to_bits())),
        (Integer::S32, Format::F64, _) => {
            output.set_pairs(&from_fn(|lane| f64::from(given.a.lower[lane] as i32).to_bits()));
        }
        _ => output.by_lane(given, |a, _, _| to.of_integer(from.value(a), given.rounding)),
    }
}

#[inline(never)]
pub(super) fn signalling_extreme<const N: usize>(
    format: Format,
    takes_least: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    extreme(format, takes_least, false, given, output);
    let has_nan = lanes_in(format, Relation::UNORDERED, given);
    for lane in lanes_of(has_nan & given.lanes).map(|lane| lane % N) {
        let sources = [given.a, given.b].map(|source| source.pair(lane) & format.mask());
        if let Some(nan) = sources.into_iter().find(|&x| format.is_nan(x) && format.abs(x) < format.nan()) {
            output.set_pair(lane, nan | format.nan());
        }
    }
}

/// The 53 bits of 2/pi that the `segment`th step of reducing the angle `x` needs.
pub(super) fn two_over_pi(x: u64, segment: u32) -> u64 {
    const FRACTION: [u64; 19] = [
        0xa2f9_836e_4e44_1529,
        0xfc27_57d1_f534_ddc0,
        0xdb62_9599_3c43_9041,
        0xfe51_63ab_debb_c561,
        0xb724_6e3a_424d_d2e0,
        0x0649_2eea_09d1_921c,
        0xfe1d_eb1c_b129_a73e,
        0xe882_35f5_2ebb_4484,
        0xe99c_7026_b45f_7e41,
        0x3991_d639_8353_39f4,
        0x9c84_5f8b_bdf9_283b,
        0x1ff8_97ff_de05_980f,
        0xef2f_118b_5a0a_6d1f,
        0x6d36_7ecf_27cb_09b7,
        0x4f46_3f66_9e5f_ea2d,
        0x7527_bac7_ebe5_f17b,
        0x3d07_39f7_8a52_92ea,
        0x6bfb_5fb1_1f8d_5d08,
        0x5603_3046_fc7b_0000,
    ];
    // Bits that only add whole turns are skipped. For the largest angles the rest is scaled, lest it be subnormal.
    let exponent = Format::F64.exponent_field(x);
    let skipped = (segment & 31) as usize * 53 + (exponent - 1077).max(0) as usize;
    let word = |index: usize| u128::from(FRACTION.get(skipped / 64 + index).copied().unwrap_or(0));
    let bits = (((word(0) << 64) | word(1)) << (skipped % 64)) >> (128 - 53);
    let power = -53 - skipped as i32 + if exponent >= 1968 { 128 } else { 0 };
    Format::F64.scale((bits as f64).to_bits(), power, Rounding::Zero)
}
