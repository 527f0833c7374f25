//! Round-to-nearest arithmetic, in forms whose loops over lanes the compiler turns into vector instructions.

use std::array::from_fn;

use warpwave_lane::Format;

use crate::lanes::{lanes_of, mask_of_first};

#[inline(always)]
fn bits_f32(value: f32) -> u32 {
    if value.is_nan() { Format::F32.nan() as u32 } else { value.to_bits() }
}

#[inline(always)]
fn bits_f64(value: f64) -> u64 {
    if value.is_nan() { Format::F64.nan() } else { value.to_bits() }
}

#[inline(always)]
pub(crate) fn add_f32(a: u32, b: u32) -> u32 {
    bits_f32(f32::from_bits(a) + f32::from_bits(b))
}

#[inline(always)]
pub(crate) fn mul_f32(a: u32, b: u32) -> u32 {
    bits_f32(f32::from_bits(a) * f32::from_bits(b))
}

/// A true fused multiply-add in `lanes`, which needs no such instruction of the host.
///
/// The product is exact as a double, but the sum is rounded twice. That can only go wrong if the first rounding landed
/// half way between two floats, or among the subnormal floats. Such a lane is done again, slowly, and so is a NaN.
#[inline(always)]
pub(crate) fn fma_f32<const N: usize>(a: &[u32; N], b: &[u32; N], c: &[u32; N], lanes: u32) -> [u32; N] {
    const DROPPED: u32 = (1 << 29) - 1;
    const HALF_WAY: u32 = 1 << 28;
    let wide = |bits: u32| f64::from(f32::from_bits(bits));
    let mut result = [0; N];
    let mut dropped = [0; N];
    for lane in 0..N {
        let sum = wide(a[lane]) * wide(b[lane]) + wide(c[lane]);
        result[lane] = (sum as f32).to_bits();
        dropped[lane] = sum.to_bits() as u32 & DROPPED;
    }
    let doubtful = mask_of_first::<N>(|lane| {
        let rounded = f32::from_bits(result[lane]);
        let is_clear = (rounded.abs() > f32::MIN_POSITIVE) | (rounded == 0.0);
        (dropped[lane] == HALF_WAY) | !is_clear
    });
    for lane in lanes_of(doubtful & lanes).map(|lane| lane % N) {
        result[lane] = bits_f32(f32::from_bits(a[lane]).mul_add(f32::from_bits(b[lane]), f32::from_bits(c[lane])));
    }
    result
}

/// [`Format::min`] or [`Format::max`], without a branch.
#[inline(always)]
pub(crate) fn extreme_f32(takes_least: bool, a: u32, b: u32) -> u32 {
    let rank = |bits: u32| (bits ^ ((bits as i32 >> 31) as u32 >> 1)) as i32;
    let a_wins = ((rank(a) < rank(b)) == takes_least) & !f32::from_bits(a).is_nan() | f32::from_bits(b).is_nan();
    bits_f32(f32::from_bits(if a_wins { a } else { b }))
}

/// Turns subnormal floats into zeros of their sign.
pub(crate) fn flush_f32<const N: usize>(a: &[u32; N]) -> [u32; N] {
    from_fn(|lane| if a[lane] & Format::F32.infinity() as u32 == 0 { a[lane] & (1 << 31) } else { a[lane] })
}

#[inline(always)]
pub(crate) fn add_f64(a: u64, b: u64) -> u64 {
    bits_f64(f64::from_bits(a) + f64::from_bits(b))
}

#[inline(always)]
pub(crate) fn mul_f64(a: u64, b: u64) -> u64 {
    bits_f64(f64::from_bits(a) * f64::from_bits(b))
}

#[inline(always)]
pub(crate) fn fma_f64(a: u64, b: u64, c: u64) -> u64 {
    bits_f64(f64::from_bits(a).mul_add(f64::from_bits(b), f64::from_bits(c)))
}
