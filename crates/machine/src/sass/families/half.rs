//! Arithmetic on pairs of halves, and of bfloat16.

use super::compare::{Comparison, Join, Results};
use super::float::{Arithmetic, Extreme, Recipe};
use crate::arithmetic::{Format, Rounding};
use crate::lanes::{Lanes, each, has};
use crate::sass::decoder::{Decoded, Decoder, action};
use crate::sass::operand::{Number, Source};
use crate::sass::step::Step;

fn format(decoder: &mut Decoder<'_, '_>) -> Format {
    if decoder.has("BF16_V2") { Format::BF16 } else { Format::F16 }
}

/// Builds a pair from the results for its lower half, at shift 0, and its upper one.
fn pair(result: impl Fn(u32) -> u64) -> u64 {
    result(0) | result(16) << 16
}

fn half(word: u32, shift: u32) -> u64 {
    (word >> shift & 0xffff).into()
}

/// `HADD2`, `HMUL2` and `HFMA2`.
pub(super) fn arithmetic(decoder: &mut Decoder<'_, '_>, arithmetic: Arithmetic) -> Decoded {
    // It names the unit that does the work.
    decoder.ignore(&["MMA"]);
    let (format, flushes, saturates) = (format(decoder), decoder.has("FTZ"), decoder.has("SAT"));
    let (widens, clamps_to_zero) = (arithmetic == Arithmetic::Add && decoder.has("F32"), decoder.has("RELU"));
    let recipe = Recipe { arithmetic, format, rounding: Rounding::Nearest, flushes, saturates, power: 0 };
    let (destination, a, b) = (decoder.destination(1)?, decoder.halves(format)?, decoder.halves(format)?);
    let c = if arithmetic == Arithmetic::Fused { decoder.halves(format)? } else { Number::plain(Source::ZERO) };
    if widens {
        // Compilers convert a half to a float by adding it to minus zero.
        return action(move |step| {
            let (a, b) = (step.read_number(a, format), step.read_number(b, format));
            let widen =
                |x: u64| format.convert(if flushes { format.flush(x) } else { x }, Format::F32, Rounding::Nearest);
            let add = |[a, b]: [u64; 2]| Recipe { format: Format::F32, ..recipe }.apply([widen(a), widen(b), 0]);
            step.write_bits(destination, 32, &step.map(|lane| [a[lane], b[lane]], add));
        });
    }
    // They also load a constant by adding it to a product of zeros.
    let is_move = a.source == Source::ZERO && b.source == Source::ZERO;
    action(move |step| {
        let (a, b, c) = (step.read_float(a), step.read_float(b), step.read_float(c));
        let block = &*step.block;
        let result = |operands: [u32; 3], shift: u32| match recipe.apply(operands.map(|word| half(word, shift))) {
            result if is_move => result,
            result if clamps_to_zero && format.is_negative(result) => 0,
            result => block.with_noise(format, result),
        };
        let results = step.map(|lane| [a[lane], b[lane], c[lane]], |operands| pair(|shift| result(operands, shift)));
        step.block.count_flops(step.lanes.into(), if is_move { 0 } else { 2 * arithmetic.flops() });
        step.write_bits(destination, 32, &results);
    })
}

pub(super) fn extreme(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let format = format(decoder);
    let (extreme, destination) = (Extreme::decode(decoder, format), decoder.destination(1)?);
    let (a, b, takes_least) = (decoder.halves(format)?, decoder.halves(format)?, decoder.predicate()?);
    action(move |step| {
        let (a, b, takes_least) = (step.read_float(a), step.read_float(b), step.test(takes_least));
        let result =
            |lane: usize, shift| extreme.apply(half(a[lane], shift), half(b[lane], shift), has(takes_least, lane));
        step.write(destination, &each(|lane| pair(|shift| result(lane, shift)) as u32));
    })
}

/// A comparison of both halves.
#[derive(Clone, Copy)]
struct Test {
    comparison: Comparison,
    format: Format,
    flushes: bool,
}

impl Test {
    fn decode(decoder: &mut Decoder<'_, '_>) -> Decoded<Self> {
        Ok(Self {
            comparison: decoder.require(Comparison::named)?,
            format: format(decoder),
            flushes: decoder.has("FTZ"),
        })
    }

    /// The lanes in which it holds for the lower halves, and for the upper ones.
    fn apply(self, step: &mut Step<'_, '_, '_>, a: Number, b: Number) -> [u32; 2] {
        let (a, b) = (step.read_float(a), step.read_float(b));
        let value = |bits: u64| self.format.value(if self.flushes { self.format.flush(bits) } else { bits });
        let values = |words: &Lanes, shift: u32| each(|lane| value(half(words[lane], shift)));
        [0, 16].map(|shift| self.comparison.test(&values(&a, shift), &values(&b, shift)))
    }
}

/// `HSETP2 p, q, a, b, r` has the result for the lower halves in `p`, and that for the upper ones in `q`.
pub(super) fn compare(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let (test, results) = (Test::decode(decoder)?, Results::decode(decoder)?);
    let (a, b, other) = (decoder.halves(test.format)?, decoder.halves(test.format)?, decoder.predicate()?);
    action(move |step| {
        let [lower, upper] = test.apply(step, a, b);
        results.write(step, lower, upper, other);
    })
}

/// `HSET2` gives all ones for true in each half, or 1.0 with `.BF`.
pub(super) fn compare_to_register(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let (test, join) = (Test::decode(decoder)?, decoder.require(Join::named)?);
    let (yes, destination) =
        (if decoder.has("BF") { test.format.one() as u32 } else { 0xffff }, decoder.destination(1)?);
    let (a, b, other) = (decoder.halves(test.format)?, decoder.halves(test.format)?, decoder.predicate()?);
    action(move |step| {
        let [lower, upper] = test.apply(step, a, b).map(|holds| join.apply(step, holds, other));
        step.undefined = lower.undefined & upper.undefined;
        let flags = |lane: usize| u32::from(has(lower.holds, lane)) | u32::from(has(upper.holds, lane)) << 16;
        step.write(destination, &each(|lane| flags(lane) * yes));
    })
}
