//! Seeded numbers that depend on nothing but their place, so that a page can be filled in any order.

use std::ops::RangeInclusive;

/// The SplitMix64 finaliser, which makes any two numbers one well-mixed number.
#[inline]
pub(crate) fn mix(seed: u64, number: u64) -> u64 {
    let bits = seed.wrapping_add(number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A number of `range`, which has fewer than 2^32, chosen by the lower half of `random`.
#[inline]
pub(crate) fn within(random: u64, range: RangeInclusive<i64>) -> i64 {
    range.start() + ((u64::from(random as u32) * (range.end() - range.start() + 1) as u64) >> 32) as i64
}

/// One of `choices`, which must not be empty, chosen by the upper half of `random`.
#[inline]
pub(crate) fn pick<T: Copy>(random: u64, choices: &[T]) -> T {
    choices[within(random >> 32, 0..=choices.len() as i64 - 1) as usize]
}
