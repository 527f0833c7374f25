//! Moves, logic, shifts and bit fields.

use std::array::from_fn;

use warpwave_lane::table::{A, B, C, look_up};
use warpwave_lane::{Integer, Width};

use super::values::{Arguments, Output};
use crate::lanes;

#[inline(never)]
pub(super) fn copy<const N: usize>(width: Width, given: &Arguments<'_, N>, output: &mut Output<N>) {
    output.lower = *given.a.lower;
    if width == Width::Pair {
        output.upper = *given.a.upper;
    }
}

#[inline(never)]
pub(super) fn select<const N: usize>(width: Width, given: &Arguments<'_, N>, output: &mut Output<N>) {
    output.lower = lanes::select(given.condition, given.a.lower, given.b.lower);
    if width == Width::Pair {
        output.upper = lanes::select(given.condition, given.a.upper, given.b.upper);
    }
}

#[inline(never)]
pub(super) fn join<const N: usize>(given: &Arguments<'_, N>, output: &mut Output<N>) {
    output.lower = *given.a.lower;
    output.upper = *given.b.lower;
}

#[inline(never)]
pub(super) fn logic<const N: usize>(width: Width, table: u8, given: &Arguments<'_, N>, output: &mut Output<N>) {
    const AND: u8 = A & B;
    const OR: u8 = A | B;
    const XOR: u8 = A ^ B;
    const XOR_ALL: u8 = A ^ B ^ C;
    match table {
        AND => output.words(given, |a, b, _| a & b),
        OR => output.words(given, |a, b, _| a | b),
        XOR => output.words(given, |a, b, _| a ^ b),
        XOR_ALL => output.words(given, |a, b, c| a ^ b ^ c),
        _ => output.words(given, |a, b, c| look_up(table, a, b, c)),
    }
    if width == Width::Pair {
        output.upper = from_fn(|lane| look_up(table, given.a.upper[lane], given.b.upper[lane], given.c.upper[lane]));
    }
}

/// A count that wraps at `bits`, which is a power of two, or stops there.
#[inline(always)]
fn limited(count: u32, bits: u32, wraps: bool) -> u32 {
    if wraps { count & (bits - 1) } else { count.min(bits) }
}

#[inline(never)]
pub(super) fn shift_left<const N: usize>(width: Width, wraps: bool, given: &Arguments<'_, N>, output: &mut Output<N>) {
    let count = limited(given.b.lower[0], width.bits(), wraps);
    match width {
        Width::Word if given.b.is_alike && count < 32 => output.words(given, |a, _, _| a << count),
        Width::Pair if given.b.is_alike && count < 64 => output.pairs(given, |a, _, _| a << count),
        _ => output.pairs(given, |a, b, _| a.unbounded_shl(limited(b as u32, width.bits(), wraps))),
    }
}

#[inline(never)]
pub(super) fn shift_right<const N: usize>(
    kind: Integer,
    wraps: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    let count = limited(given.b.lower[0], kind.bits(), wraps);
    match kind {
        Integer::U32 if given.b.is_alike && count < 32 => output.words(given, |a, _, _| a >> count),
        Integer::S32 if given.b.is_alike && count < 32 => output.words(given, |a, _, _| (a as i32 >> count) as u32),
        _ => output.pairs(given, |a, b, _| shifted_right(kind, a, limited(b as u32, kind.bits(), wraps))),
    }
}

#[inline(always)]
fn shifted_right(kind: Integer, value: u64, count: u32) -> u64 {
    let value = kind.value(value) as u64;
    if kind.is_signed { (value as i64).unbounded_shr(count) as u64 } else { value.unbounded_shr(count) }
}

#[inline(never)]
pub(super) fn funnel<const N: usize>(is_left: bool, wraps: bool, given: &Arguments<'_, N>, output: &mut Output<N>) {
    let rightwards = |count: u32| if is_left { 32 - limited(count, 32, wraps) } else { limited(count, 32, wraps) };
    match rightwards(given.c.lower[0]) {
        count @ 1..32 if given.c.is_alike => output.words(given, |a, b, _| (a >> count) | (b << (32 - count))),
        _ => output.pairs(given, |a, b, c| (a | (b << 32)) >> rightwards(c as u32)),
    }
}

#[inline(never)]
pub(super) fn extract<const N: usize>(kind: Integer, given: &Arguments<'_, N>, output: &mut Output<N>) {
    let offset = given.b.lower[0];
    let bits = given.c.lower[0];
    if given.b.is_alike && given.c.is_alike && kind.bits() == 32 && bits > 0 && offset.saturating_add(bits) <= 32 {
        let above = 32 - offset - bits;
        return match kind.is_signed {
            true => output.words(given, |a, _, _| ((a << above) as i32 >> (32 - bits)) as u32),
            false => output.words(given, |a, _, _| (a << above) >> (32 - bits)),
        };
    }
    output.pairs(given, |a, offset, bits| match bits.min(64) as u32 {
        0 => 0,
        bits => Integer::new(bits, kind.is_signed).value(shifted_right(kind, a, offset as u32)) as u64,
    });
}

#[inline(never)]
pub(super) fn insert<const N: usize>(offset: u32, bits: u32, given: &Arguments<'_, N>, output: &mut Output<N>) {
    let field = !u32::MAX.unbounded_shl(bits) << offset;
    output.words(given, |a, b, _| (a & !field) | ((b << offset) & field));
}

#[inline(never)]
pub(super) fn permute_bytes<const N: usize>(given: &Arguments<'_, N>, output: &mut Output<N>) {
    if !given.c.is_alike {
        return output.by_lane(given, |a, b, selector| {
            let pick = |digit: u64| picked((if digit & 4 == 0 { a } else { b }) as u32, digit as u32);
            (0..4).map(|byte| u64::from(pick(selector >> (4 * byte))) << (8 * byte)).sum()
        });
    }
    let mut result = [0; N];
    for byte in 0..4 {
        let digit = given.c.lower[0] >> (4 * byte);
        let source = if digit & 4 == 0 { given.a.lower } else { given.b.lower };
        result = from_fn(|lane| result[lane] | (picked(source[lane], digit) << (8 * byte)));
    }
    output.lower = result;
}

/// The byte of `word` that the lowest two bits of `digit` name, or with bit 3 that byte's sign.
#[inline(always)]
fn picked(word: u32, digit: u32) -> u32 {
    let top = word << (24 - 8 * (digit & 3));
    (top as i32 >> if digit & 8 == 0 { 24 } else { 31 }) as u32 & 0xff
}

#[inline(never)]
pub(super) fn select_bytes<const N: usize>(given: &Arguments<'_, N>, output: &mut Output<N>) {
    output.by_lane(given, |a, b, selector| {
        let bytes = a | (b << 32);
        let picked = (selector as u32).to_le_bytes().map(|choice| match choice {
            0..8 => (bytes >> (8 * choice)) as u8,
            8..12 => ((bytes >> (16 * (choice - 8) + 15)) as u8 & 1).wrapping_neg(),
            12 => 0,
            _ => u8::MAX,
        });
        u32::from_le_bytes(picked).into()
    });
}
