//! The three steps around AMD's refinement of a quotient. Their rules are those that AMD's emulator, rocjitsu, states
//! as measured on gfx1100 and gfx1201. The manual's pseudocode differs, and does not divide correctly.

use warpwave_lane::{Format, Rounding};

use super::float::{lanes_beyond, multiply_add};
use super::values::{Arguments, Output};
use crate::lanes::{lanes_of, mask_of_first};

/// The power of two by which an operand is scaled.
fn step(format: Format) -> i32 {
    if format == Format::F64 { 128 } else { 64 }
}

/// The powers of two for the two operands.
#[derive(Clone, Copy)]
struct Powers {
    numerator: i32,
    denominator: i32,
}

#[inline(always)]
fn powers(format: Format, numerator: u64, denominator: u64) -> Powers {
    let step = step(format);
    let above = format.exponent_field(numerator);
    let below = format.exponent_field(denominator);
    let far_apart = (format.bias() + 1) * 3 / 4;
    let is_tiny = below - above >= far_apart;
    if above - below >= far_apart {
        Powers { numerator: 0, denominator: step }
    } else if below >= 2 * format.bias() - 1 {
        Powers { numerator: if is_tiny { 0 } else { -step }, denominator: -step }
    } else if is_tiny {
        Powers { numerator: step, denominator: 0 }
    } else if below == 0 || above <= format.fraction_bits() as i32 + 1 {
        Powers { numerator: step, denominator: step }
    } else {
        Powers { numerator: 0, denominator: 0 }
    }
}

/// Whether the floats `b` and `c` are of such sizes in all lanes that their quotient needs no scaling and no mending.
fn are_moderate<const N: usize>(given: &Arguments<'_, N>) -> bool {
    /// Two exponents within this of zero are not far apart, as [`powers`] has it.
    const MODERATE_EXPONENT: u32 = 47;
    given.lanes & lanes_beyond(MODERATE_EXPONENT, given.b.lower, given.c.lower) == 0
}

#[inline(never)]
pub(super) fn prepare<const N: usize>(format: Format, given: &Arguments<'_, N>, output: &mut Output<N>) {
    if format == Format::F32 && are_moderate(given) {
        output.lower = *given.a.lower;
        output.flags = Some(0);
        return;
    }
    let mut flags = 0;
    output.set_pairs(&given.a.pairs());
    for lane in lanes_of(given.lanes).map(|lane| lane % N) {
        let value = given.a.pair(lane);
        let denominator = given.b.pair(lane);
        let numerator = given.c.pair(lane);
        let powers = powers(format, numerator, denominator);
        flags |= u32::from(powers.numerator != powers.denominator) << lane;
        let scaled = match if value == denominator { powers.denominator } else { powers.numerator } {
            _ if format.abs(numerator) == 0 || format.abs(denominator) == 0 => format.nan(),
            0 => continue,
            power => format.scale(value, power, given.rounding),
        };
        output.set_pair(lane, scaled);
    }
    output.flags = Some(flags);
}

/// A flagged quotient was either huge and scaled down, or tiny and scaled up. Its size tells which.
#[inline(never)]
pub(super) fn finish<const N: usize>(format: Format, given: &Arguments<'_, N>, output: &mut Output<N>) {
    multiply_add(format, 0, given, output);
    for lane in lanes_of(given.condition & given.lanes).map(|lane| lane % N) {
        let quotient = given.c.pair(lane);
        let power = if format.exponent_field(quotient) > format.bias() { step(format) } else { -step(format) };
        let scaled = format.scaled_fma(given.a.pair(lane), given.b.pair(lane), quotient, power, given.rounding);
        output.set_pair(lane, scaled);
    }
}

#[inline(never)]
pub(super) fn mend<const N: usize>(format: Format, given: &Arguments<'_, N>, output: &mut Output<N>) {
    let is_finite = |lane: usize| Format::F32.is_finite(given.a.lower[lane].into());
    if format == Format::F32 && are_moderate(given) && given.lanes & !mask_of_first::<N>(is_finite) == 0 {
        let sign = Format::F32.sign() as u32;
        return output.words(given, |quotient, below, above| (quotient & !sign) | ((above ^ below) & sign));
    }
    output.floats(given, format, |a, b, c| mended(format, a, b, c, given.rounding));
}

#[inline(always)]
fn mended(format: Format, quotient: u64, denominator: u64, numerator: u64, rounding: Rounding) -> u64 {
    let sign = (numerator ^ denominator) & format.sign();
    let distance = format.exponent_field(denominator) - format.exponent_field(numerator);
    let beyond_range = |power: i32| format.scale(sign | format.one(), power, rounding);
    if !format.is_ordinary(numerator) || !format.is_ordinary(denominator) {
        format.div(numerator, denominator, rounding)
    } else if format != Format::F16 && distance > format.bias() + format.fraction_bits() as i32 {
        beyond_range(i32::MIN)
    } else if format.is_finite(quotient) {
        sign | format.abs(quotient)
    } else {
        beyond_range(i32::MAX)
    }
}
