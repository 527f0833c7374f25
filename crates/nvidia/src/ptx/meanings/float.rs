//! Floating-point arithmetic.
//!
//! The assembler may fuse a `mul` and an `add` that name no rounding. Here they stay two operations.

use std::f32::consts::FRAC_1_PI;

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::Word;
use warpwave_lane::table::{A, B, C};
use warpwave_lane::{Approximation, Emitter, FloatMode, Format, ModeSrc, Relation, Rounding, Src};

use super::each;
use crate::ptx::lowering::{Lowering, Outcome};
use crate::ptx::types::DataType;

pub const ROUNDINGS: [(&str, Rounding); 4] =
    [("rn", Rounding::Nearest), ("rz", Rounding::Zero), ("rm", Rounding::Down), ("rp", Rounding::Up)];

/// A division, a root and a fused product must say how they round.
const PRECISIONS: &[&str] = &["rn", "rz", "rm", "rp", "approx", "full"];

/// 2^126 as an f32. `div.approx` takes the reciprocal of any greater divisor for zero.
const GREATEST_APPROXIMATE_DIVISOR: u32 = 0x7e80_0000;

/// Reads the rounding and `.ftz`, and gives the format of the type's elements.
pub fn begin(it: &mut Lowering<'_, '_, '_>, kind: DataType) -> Outcome<Format> {
    let rounding = it.pick(&ROUNDINGS).unwrap_or_default();
    it.emit.mode = ModeSrc::Fixed(FloatMode::new(rounding, it.has("ftz")));
    kind.format().ok_or_else(|| it.unknown_operand())
}

/// A negative number becomes zero, and a NaN stays one.
pub fn rectified(emit: &mut Emitter, format: Format, value: Src) -> Src {
    emit.compute(FloatMaximum { format, keeps_nan: true }, &[value])
}

/// Applies `compute` to each element, and then `.sat` or `.relu`.
fn finish<const N: usize>(
    it: &mut Lowering<'_, '_, '_>,
    kind: DataType,
    compute: impl Fn(&mut Emitter, Format, [Src; N]) -> Src,
) -> Outcome {
    let format = begin(it, kind)?;
    let saturates = it.has("sat");
    let rectifies = it.has("relu");
    let sources = it.sources(kind)?;
    let value = each(it.emit, kind, sources, |emit, sources| match compute(emit, format, sources) {
        value if saturates => emit.compute(Saturate(format), &[value]),
        value if rectifies => rectified(emit, format, value),
        value => value,
    });
    it.give(value, kind)
}

pub fn magnitude(emit: &mut Emitter, format: Format, value: Src) -> Src {
    emit.compute(Sign { format, is_absolute: true, is_negated: false }, &[value])
}

fn negated(emit: &mut Emitter, format: Format, value: Src) -> Src {
    match value {
        Src::Constant(bits) => Src::Constant(bits ^ format.sign()),
        _ => emit.compute(Sign { format, is_absolute: false, is_negated: true }, &[value]),
    }
}

/// `value` with the sign of `signed`.
pub fn with_sign(emit: &mut Emitter, format: Format, value: Src, signed: Src) -> Src {
    let select = Logic { width: format.width(), table: (A & B) | (!A & C) };
    emit.compute(select, &[Src::Constant(format.sign()), signed, value])
}

pub fn add(it: &mut Lowering<'_, '_, '_>, kind: DataType, subtracts: bool) -> Outcome {
    finish(it, kind, |emit, format, [a, b]| {
        let b = if subtracts { negated(emit, format, b) } else { b };
        emit.compute(FloatAdd(format), &[a, b])
    })
}

pub fn multiply(it: &mut Lowering<'_, '_, '_>, kind: DataType) -> Outcome {
    finish::<2>(it, kind, |emit, format, sources| emit.compute(FloatMultiply(format), &sources))
}

pub fn multiply_add(it: &mut Lowering<'_, '_, '_>, kind: DataType) -> Outcome {
    it.expect_one_of(&PRECISIONS[..4]);
    finish::<3>(it, kind, |emit, format, sources| emit.compute(LaneFunction::fma(format), &sources))
}

pub fn fused(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let kind = it.kind()?;
    multiply_add(it, kind)
}

pub fn divide(it: &mut Lowering<'_, '_, '_>, kind: DataType) -> Outcome {
    it.expect_one_of(PRECISIONS);
    let is_rough = kind == Format::F32.into() && it.pick(&[("approx", true), ("full", false)]) == Some(true);
    finish(it, kind, |emit, format, [a, mut b]| {
        if is_rough {
            let size = magnitude(emit, format, b);
            let limit = GREATEST_APPROXIMATE_DIVISOR.into();
            let is_huge = emit.test(FloatCompare(format, Relation::GREATER), &[size, limit]);
            let infinity = with_sign(emit, format, Src::Constant(format.infinity()), b);
            b = emit.select(is_huge, infinity, b, Word);
        }
        emit.compute(FloatDivide(format), &[a, b])
    })
}

/// `abs` or `neg`.
pub fn change_sign(it: &mut Lowering<'_, '_, '_>, kind: DataType, is_absolute: bool) -> Outcome {
    finish(it, kind, |emit, format, [mut a]| {
        if emit.mode != ModeSrc::default() {
            a = emit.compute(Convert { from: format, to: format }, &[a]);
        }
        emit.compute(Sign { format, is_absolute, is_negated: !is_absolute }, &[a])
    })
}

pub fn copy_sign(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let kind = it.kind()?;
    finish(it, kind, |emit, format, [signed, value]| with_sign(emit, format, value, signed))
}

pub fn extreme(it: &mut Lowering<'_, '_, '_>, kind: DataType, is_least: bool) -> Outcome {
    let keeps_nan = it.has("NaN");
    let joins_signs = it.has("xorsign");
    let is_absolute = it.has("abs");
    let choose = |emit: &mut Emitter, format, sources: &[Src]| {
        let function = if is_least { FloatMinimum { format, keeps_nan } } else { FloatMaximum { format, keeps_nan } };
        let sized = |&source: &Src| if is_absolute { magnitude(emit, format, source) } else { source };
        let sized: Vec<Src> = sources.iter().map(sized).collect();
        let chosen = sized[1..].iter().fold(sized[0], |chosen, &next| emit.compute(function, &[chosen, next]));
        if !joins_signs {
            return chosen;
        }
        let signs = emit.compute(LaneFunction::logic(A ^ B), sources);
        with_sign(emit, format, chosen, signs)
    };
    match it.left() {
        3 => finish::<3>(it, kind, |emit, format, sources| choose(emit, format, &sources)),
        _ => finish::<2>(it, kind, |emit, format, sources| choose(emit, format, &sources)),
    }
}

pub fn reciprocal(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    if it.has("approx") {
        return estimate(it, Approximation::Reciprocal);
    }
    it.expect_one_of(&PRECISIONS[..5]);
    let kind = it.kind()?;
    finish(it, kind, |emit, format, [a]| emit.compute(FloatDivide(format), &[Src::Constant(format.one()), a]))
}

pub fn square_root(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    if it.has("approx") {
        return estimate(it, Approximation::Sqrt);
    }
    it.expect_one_of(&PRECISIONS[..5]);
    let kind = it.kind()?;
    finish(it, kind, |emit, format, [a]| emit.compute(SquareRoot(format), &[a]))
}

pub fn approximate(it: &mut Lowering<'_, '_, '_>, function: Approximation) -> Outcome {
    it.expect_one_of(&["approx"]);
    it.ignore(&["approx"]);
    estimate(it, function)
}

fn estimate(it: &mut Lowering<'_, '_, '_>, function: Approximation) -> Outcome {
    let kind = it.kind()?;
    finish(it, kind, |emit, format, [mut a]| {
        if matches!(function, Approximation::SinTurns | Approximation::CosTurns) {
            a = emit.compute(FloatMultiply(format), &[a, (FRAC_1_PI / 2.0).to_bits().into()]);
        }
        if format != Format::F64 || emit.mode == ModeSrc::default() {
            return emit.compute(Approximate(format, function), &[a]);
        }
        // With `.ftz`, only a double's upper word is read and written.
        let upper = emit.compute(Join, &[Src::ZERO, a.word(1)]);
        let value = emit.compute(Approximate(format, function), &[upper]);
        emit.compute(Join, &[Src::ZERO, value.word(1)])
    })
}
