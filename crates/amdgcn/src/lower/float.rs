//! The longer meanings of arithmetic on floats.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::Word;
use warpwave_lane::table::{A, B};
use warpwave_lane::{Approximation, Format, Relation, Rounding, Src};

use super::alu;
use super::expression::{KEEPS_SOURCES, Overruled};
use super::lowering::{Lowered, Lowering};
use crate::operand::Half;
use crate::table::Type;

const KEEPS: Overruled = Overruled { fields: KEEPS_SOURCES, bits: KEEPS_SOURCES };

pub(crate) fn subtract(x: &mut Lowering<'_>, a: Src, b: Src) -> Src {
    let negated = x.signed(b, x.format(), false, true);
    x.apply(FloatAdd(x.format()), &[a, negated])
}

pub(crate) fn fused(x: &mut Lowering<'_>, sources: [Src; 3]) -> Src {
    x.apply(LaneFunction::fma(x.format()), &sources)
}

pub(crate) fn unfused(x: &mut Lowering<'_>, [a, b, c]: [Src; 3]) -> Src {
    let product = x.apply_in(Overruled::FLUSHED, FloatMultiply(x.format()), &[a, b]);
    x.apply_in(Overruled::FLUSHED, FloatAdd(x.format()), &[product, c])
}

/// A product, with or without an addend, that is zero if either factor is.
pub(crate) fn zero_wins(x: &mut Lowering<'_>, function: LaneFunction, [a, b, c]: [Src; 3]) -> Src {
    let zeros = [a, b].map(|factor| x.test(FloatCompare(x.format(), Relation::EQUAL), &[factor, Src::ZERO]));
    let has_zero = x.emitter.combine(A | B, &zeros);
    // To add -0 changes no addend.
    let zero = if function == FloatMultiply(x.format()) { 0 } else { x.format().sign() };
    let a = x.emitter.select(has_zero, Src::Constant(zero), a, Word);
    let b = x.emitter.select(has_zero, Src::ZERO, b, Word);
    x.apply(function, &[a, b, c])
}

/// `v_fma_mix`. `op_sel_hi` marks the sources that are halves, and `op_sel` those that are upper halves.
pub(crate) fn mixed(x: &mut Lowering<'_>) -> Lowered {
    let halves = x.bits("op_sel_hi").unwrap_or(0);
    let upper_halves = x.bits("op_sel").unwrap_or(0);
    let mut sources = [Src::ZERO; 3];
    for (index, source) in sources.iter_mut().enumerate() {
        let kind = if (halves >> index) & 1 == 1 { Type::F16 } else { Type::F32 };
        let is_upper = (upper_halves >> index) & 1 == 1 || x.operand(1 + index)?.half == Some(Half::High);
        let mut value = x.value(1 + index, kind)?;
        if kind == Type::F16 {
            let half = if is_upper { x.field(value, 16, 16) } else { value };
            value = x.apply(Convert { from: Format::F16, to: Format::F32 }, &[half]);
        }
        *source = alu::with_signs(x, 1 + index, value, Type::F32, false)?;
    }
    let mut result = x.apply(LaneFunction::fma(Format::F32), &sources);
    x.result_type = x.kind();
    if x.result_type == Type::F16 {
        result = x.apply(Convert { from: Format::F32, to: Format::F16 }, &[result]);
    }
    let result = alu::finished(x, result)?;
    alu::write(x, 0, result, x.choice() == "hi")
}

/// The sum is taken in doubles and rounded once. Subnormal bfloat16 sources are flushed in any mode.
pub(crate) fn dot(x: &mut Lowering<'_>, [a, b, c]: [Src; 3]) -> Src {
    let widened = |x: &mut Lowering<'_>, from: Format, value: Src| {
        let sources = if from == Format::BF16 { Overruled::FLUSHED } else { Overruled::default() };
        x.apply_in(sources, Convert { from, to: Format::F64 }, &[value])
    };
    let element = x.source_types[0].format();
    let result = x.result_type.format();
    let mut sum = widened(x, result, c);
    for offset in [0, 16] {
        let [a, b] = [a, b].map(|pair| {
            let number = x.field(pair, offset, 16);
            widened(x, element, number)
        });
        sum = x.emitter.compute(LaneFunction::fma(Format::F64), &[a, b, sum]);
        x.emitter.last().flops = 0;
    }
    let rounded = x.apply(Convert { from: Format::F64, to: result }, &[sum]);
    x.emitter.last().flops = 4;
    rounded
}

/// `name` is `min` or `max`, or else `minimum` or `maximum`, which keep a NaN.
pub(crate) fn extreme(x: &mut Lowering<'_>, name: &str, a: Src, b: Src) -> Src {
    x.extreme(name.starts_with("min"), name.ends_with("mum"), a, b)
}

pub(crate) fn extreme_of_three(x: &mut Lowering<'_>, [first, second]: [&str; 2], [a, b, c]: [Src; 3]) -> Src {
    let of_two = extreme(x, first, a, b);
    extreme(x, second, of_two, c)
}

/// If a float is a NaN, the result is the least of the three.
pub(crate) fn median(x: &mut Lowering<'_>, [a, b, c]: [Src; 3]) -> Src {
    let lesser = x.least(a, b);
    let greater = x.greatest(a, b);
    let capped = x.least(greater, c);
    let median = x.greatest(lesser, capped);
    if !x.kind().is_float() {
        return median;
    }
    let unordered = [[a, b], [c, c]].map(|two| x.test(FloatCompare(x.format(), Relation::UNORDERED), &two));
    let has_nan = x.emitter.combine(A | B, &unordered);
    let least = x.least(lesser, c);
    x.emitter.select(has_nan, least, median, Word)
}

pub(crate) fn classify(x: &mut Lowering<'_>, [a, b, _]: [Src; 3]) -> Src {
    x.apply(Classify(x.format()), &[a, b])
}

/// What lies above the floor, which is kept below one.
pub(crate) fn fraction(x: &mut Lowering<'_>, [a, ..]: [Src; 3]) -> Src {
    let format = x.format();
    let floor = x.rounding(Rounding::Down, RoundToWhole(format), a);
    let rest = subtract(x, a, floor);
    x.emitter.last().flops = 0;
    let size = x.signed(rest, format, true, false);
    x.extreme(true, true, size, Src::Constant(format.one() - 1))
}

/// The f32 approximations take and give no subnormal number, in any mode.
pub(crate) fn approximate(x: &mut Lowering<'_>, function: Approximation, a: Src) -> Src {
    let mode = if x.format() == Format::F32 { Overruled::FLUSHED } else { Overruled::default() };
    x.apply_in(mode, Approximate(x.format(), function), &[a])
}

/// Its sources are never flushed.
pub(crate) fn finish_quotient(x: &mut Lowering<'_>, sources: [Src; 3]) -> Src {
    x.apply_in(KEEPS, FinishQuotient(x.format()), &sources)
}
