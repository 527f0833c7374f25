//! Round-to-nearest arithmetic on every lane at once, in loops that the compiler turns into vector instructions.

use std::array::from_fn;

use warpwave_lane::Format;

#[inline(always)]
fn bits_f32(value: f32) -> u32 {
    if value.is_nan() { Format::F32.nan() as u32 } else { value.to_bits() }
}

#[inline(always)]
fn bits_f64(value: f64) -> u64 {
    if value.is_nan() { Format::F64.nan() } else { value.to_bits() }
}

pub(crate) fn add_f32<const N: usize>(a: &[u32; N], b: &[u32; N]) -> [u32; N] {
    from_fn(|lane| bits_f32(f32::from_bits(a[lane]) + f32::from_bits(b[lane])))
}

pub(crate) fn mul_f32<const N: usize>(a: &[u32; N], b: &[u32; N]) -> [u32; N] {
    from_fn(|lane| bits_f32(f32::from_bits(a[lane]) * f32::from_bits(b[lane])))
}

/// A true fused multiply-add that needs no such instruction of the host.
///
/// The product is exact as a double, but the sum is rounded twice. That can only go wrong if the first rounding was
/// inexact and landed half way between two floats, or among the subnormal floats. Such a warp is done again, slowly.
pub(crate) fn fma_f32<const N: usize>(a: &[u32; N], b: &[u32; N], c: &[u32; N]) -> [u32; N] {
    const DROPPED: u32 = (1 << 29) - 1;
    const HALF_WAY: u32 = 1 << 28;
    let wide = |bits: u32| f64::from(f32::from_bits(bits));
    let mut result = [0; N];
    let mut doubtful = false;
    for lane in 0..N {
        let (product, addend) = (wide(a[lane]) * wide(b[lane]), wide(c[lane]));
        let sum = product + addend;
        let inexact = (sum - product != addend) | (sum - addend != product);
        doubtful |= inexact & ((sum.to_bits() as u32 & DROPPED == HALF_WAY) | (sum.abs() < f32::MIN_POSITIVE.into()));
        result[lane] = bits_f32(sum as f32);
    }
    if doubtful {
        return from_fn(|lane| {
            bits_f32(f32::from_bits(a[lane]).mul_add(f32::from_bits(b[lane]), f32::from_bits(c[lane])))
        });
    }
    result
}

/// Turns subnormal floats into zeros of their sign.
pub(crate) fn flush_f32<const N: usize>(a: &[u32; N]) -> [u32; N] {
    from_fn(|lane| if a[lane] & Format::F32.infinity() as u32 == 0 { a[lane] & (1 << 31) } else { a[lane] })
}

pub(crate) fn add_f64<const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
    from_fn(|lane| bits_f64(f64::from_bits(a[lane]) + f64::from_bits(b[lane])))
}

pub(crate) fn mul_f64<const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
    from_fn(|lane| bits_f64(f64::from_bits(a[lane]) * f64::from_bits(b[lane])))
}

pub(crate) fn fma_f64<const N: usize>(a: &[u64; N], b: &[u64; N], c: &[u64; N]) -> [u64; N] {
    from_fn(|lane| bits_f64(f64::from_bits(a[lane]).mul_add(f64::from_bits(b[lane]), f64::from_bits(c[lane]))))
}
