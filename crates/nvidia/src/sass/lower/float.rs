//! Arithmetic on floats of every format, single or packed.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::table::{A, B};
use warpwave_lane::{Approximation, Dst, Emitter, FloatMode, Format, Mask, ModeSrc, Rounding, Src};

use super::{Lowered, Lowering};
use crate::bits::packed;
use crate::sass::signature::Kind;

/// The result and the sources of an instruction on one number, or on two that are packed.
struct Numbers {
    format: Format,
    result: Dst,
    /// The sources of each result, from the lower one.
    sources: Vec<Vec<Src>>,
}

impl Numbers {
    fn take(it: &mut Lowering<'_, '_>) -> Lowered<Self> {
        let format = it.format().ok_or_else(|| it.unknown_operand())?;
        let result = it.result()?;
        let mut sources: Vec<Vec<Src>> = Vec::new();
        while it.kind().is_some_and(|kind| kind != Kind::Predicate) {
            let elements = it.elements()?;
            sources.resize(elements.len(), Vec::new());
            sources.iter_mut().zip(elements).for_each(|(sources, element)| sources.push(element));
        }
        Ok(Self { format, result, sources })
    }

    fn emit(&self, emit: &mut Emitter, mut compute: impl FnMut(&mut Emitter, &[Src]) -> Src) {
        let results: Vec<_> = self.sources.iter().map(|sources| compute(emit, sources)).collect();
        if let (Format::F32, [_, _]) = (self.format, &results[..]) {
            let pair = emit.compute(Join, &results);
            return emit.assign(self.result, pair, Pair);
        }
        let whole = packed(emit, self.format.bits(), &results);
        emit.assign(self.result, whole, self.format.width());
    }
}

/// A number that is not below zero. A NaN stays.
pub(super) fn rectified(emit: &mut Emitter, format: Format, number: Src) -> Src {
    emit.compute(FloatMaximum { format, keeps_nan: true }, &[number, Src::ZERO])
}

/// `.SAT` clamps a result to 0..=1, and `.RELU` to what is not negative.
fn arithmetic(it: &mut Lowering<'_, '_>, function: impl Fn(Format) -> LaneFunction) -> Lowered {
    // It names the unit that does the work.
    it.ignore(&["MMA"]);
    let numbers = Numbers::take(it)?;
    let format = numbers.format;
    let mode = it.take_mode(format != Format::F64);
    let saturates = format != Format::F64 && it.has("SAT");
    let rectifies = format.bits() == 16 && it.has("RELU");
    // Compilers load a constant by adding it to a product that is minus zero.
    let is_move = |sources: &[Src]| {
        let is_plain = format.bits() == 16 && mode == FloatMode::default();
        is_plain && sources.len() == 3 && sources[..2] == [Src::Constant(format.sign()), Src::ZERO]
    };
    numbers.emit(it.emit, |emit, sources| {
        let result = if is_move(sources) { sources[2] } else { emit.compute(function(format), sources) };
        let result = if saturates { emit.compute(Saturate(format), &[result]) } else { result };
        if rectifies { rectified(emit, format, result) } else { result }
    });
    Ok(())
}

pub(in crate::sass) fn add(it: &mut Lowering<'_, '_>) -> Lowered {
    arithmetic(it, FloatAdd)
}

pub(in crate::sass) fn multiply_add(it: &mut Lowering<'_, '_>) -> Lowered {
    arithmetic(it, LaneFunction::fma)
}

/// `FMUL.M2` and `.D2` and their like scale the product by a power of two before it is rounded.
pub(in crate::sass) fn multiply(it: &mut Lowering<'_, '_>) -> Lowered {
    const SCALES: [(&str, i16); 6] = [("D8", -3), ("D4", -2), ("D2", -1), ("M2", 1), ("M4", 2), ("M8", 3)];
    let format = Format::F32;
    let scale = if it.kind() == Some(Kind::Float(format)) { it.one_of(&SCALES).ok() } else { None };
    let Some(power) = scale else { return arithmetic(it, FloatMultiply) };
    let numbers = Numbers::take(it)?;
    it.take_mode(true);
    let saturates = it.has("SAT");
    numbers.emit(it.emit, |emit, factors| {
        // Adding a zero of the product's own sign changes nothing.
        let signs = emit.compute(LaneFunction::logic(A ^ B), factors);
        let zero = emit.compute(LaneFunction::logic(A & B), &[signs, Src::Constant(format.sign())]);
        let product = emit.compute(FusedMultiplyAdd { format, power }, &[factors[0], factors[1], zero]);
        emit.last().flops = 1;
        if saturates { emit.compute(Saturate(format), &[product]) } else { product }
    });
    Ok(())
}

/// `HADD2.F32` adds two lower halves as floats. Compilers convert a half by adding it to minus zero.
pub(in crate::sass) fn widen(it: &mut Lowering<'_, '_>) -> Lowered {
    let numbers = Numbers::take(it)?;
    it.take_mode(true);
    let saturates = it.has("SAT");
    let minus_zero = Src::Constant(numbers.format.sign());
    let mut convert = |half| it.emit.compute(Convert { from: numbers.format, to: Format::F32 }, &[half]);
    let sum = match numbers.sources[0][..] {
        [zero, half] | [half, zero] if zero == minus_zero => convert(half),
        ref halves => {
            let floats = [convert(halves[0]), convert(halves[1])];
            it.emit.compute(FloatAdd(Format::F32), &floats)
        }
    };
    let sum = if saturates { it.emit.compute(Saturate(Format::F32), &[sum]) } else { sum };
    it.emit.assign(numbers.result, sum, Word);
    Ok(())
}

/// `FMNMX d, a, b, p` is the minimum where `p` holds, and the maximum elsewhere.
pub(in crate::sass) fn extreme(it: &mut Lowering<'_, '_>) -> Lowered {
    let numbers = Numbers::take(it)?;
    let format = numbers.format;
    it.take_mode(true);
    let keeps_nan = it.has("NAN");
    let takes_least = it.condition().ok_or_else(|| it.unknown_operand())?;
    numbers.emit(it.emit, |emit, sources| {
        let mut fold =
            |function| sources[1..].iter().fold(sources[0], |all, &next| emit.compute(function, &[all, next]));
        let least = if takes_least == Mask::FALSE { Src::ZERO } else { fold(FloatMinimum { format, keeps_nan }) };
        let greatest = if takes_least == Mask::TRUE { Src::ZERO } else { fold(FloatMaximum { format, keeps_nan }) };
        emit.select(takes_least, least, greatest, Word)
    });
    Ok(())
}

/// `FCHK p, a, b` sends a division to its slow path, which is right for all operands.
pub(in crate::sass) fn check_division(it: &mut Lowering<'_, '_>) -> Lowered {
    let is_slow = it.flag();
    let sources = it.values::<2>()?;
    it.emit.compute_into(Dst::Nowhere, IsHardToDivide, &sources).flag = is_slow;
    Ok(())
}

/// `MUFU`. The forms that end in `64H` map the upper word of a double to an upper word.
pub(in crate::sass) fn approximate(it: &mut Lowering<'_, '_>) -> Lowered {
    use Approximation::*;
    let function = it.one_of(&[
        ("RCP", Reciprocal),
        ("RCP64H", Reciprocal),
        ("RSQ", ReciprocalSqrt),
        ("RSQ64H", ReciprocalSqrt),
        ("SQRT", Sqrt),
        ("EX2", Exp2),
        ("LG2", Log2),
        ("SIN", SinTurns),
        ("COS", CosTurns),
        ("TANH", Tanh),
    ])?;
    let format = it.format().ok_or_else(|| it.unknown_operand())?;
    let result = it.result()?;
    let source = it.value()?;
    it.emit.mode = ModeSrc::Fixed(FloatMode::new(Rounding::Nearest, format != Format::F16 && function != Tanh));
    let value = it.emit.compute(Approximate(format, function), &[source]);
    it.emit.assign(result, value.word(format.width().words() - 1), Word);
    Ok(())
}
