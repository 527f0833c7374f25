//! Conversions between formats and integer types.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::Word;
use warpwave_lane::{FloatMode, Format, Integer, ModeSrc, Rounding, Src};

use super::float::rectified;
use super::{Lowered, Lowering};
use crate::bits::{pack_pair, packed, part};
use crate::sass::modifiers;
use crate::sass::operand::Operand;
use crate::sass::signature::Kind;

/// `F2I` saturates. A NaN gives zero with `.NTZ`, and otherwise only the type's top bit.
fn to_integer(it: &mut Lowering<'_, '_>, from: Format, to: Integer) -> LaneFunction {
    ToInteger { from, to, nan_is_zero: it.has("NTZ") }
}

/// `F2F`, `F2I`, `I2F` and `I2I`, by the types of their operands. `.FTZ` acts on f32 alone.
pub(in crate::sass) fn number(it: &mut Lowering<'_, '_>) -> Lowered {
    let to = it.kind();
    let result = it.result()?;
    let from = it.kind();
    let source = it.value()?;
    let mode = it.take_mode(true);
    let single = Some(Kind::Float(Format::F32));
    it.emit.mode = ModeSrc::Fixed(FloatMode {
        flushes_sources: mode.flushes_sources && from == single,
        flushes_results: mode.flushes_results && to == single,
        ..mode
    });
    let function = match from.zip(to) {
        Some((Kind::Float(from), Kind::Float(to))) => Convert { from, to },
        Some((Kind::Float(from), Kind::Integer(to))) => to_integer(it, from, to),
        Some((Kind::Integer(from), Kind::Float(to))) => FromInteger { from, to },
        Some((Kind::Integer(from), Kind::Integer(to))) if it.has("SAT") => ConvertInteger { from, to, saturates: true },
        _ => return it.refuse(),
    };
    // No instruction divides integers. The routine that does starts by rounding the divisor up to a float.
    let may_divide = matches!(function, FromInteger { to: Format::F32, .. }) && mode.rounding == Rounding::Up;
    it.emit.compute_into(result, function, &[source]).is_checked = may_divide || matches!(function, ToInteger { .. });
    Ok(())
}

/// `FRND` rounds to a whole number.
pub(in crate::sass) fn round(it: &mut Lowering<'_, '_>) -> Lowered {
    let format = it.format().ok_or_else(|| it.unknown_operand())?;
    it.take_mode(format == Format::F32);
    it.apply(RoundToWhole(format))
}

/// `F2FP.PACK_AB d, upper, lower` rounds two floats to 16 bits each.
pub(in crate::sass) fn pack_halves(it: &mut Lowering<'_, '_>) -> Lowered {
    it.one_of(&[("PACK_AB", ())])?;
    let to = it.choose(|modifier| modifiers::format(modifier).filter(|to| to.bits() == 16)).unwrap_or(Format::F16);
    it.take_mode(false);
    let rectifies = it.has("RELU");
    let result = it.result()?;
    let [upper, lower] = it.values()?;
    let halves = [lower, upper].map(|number| {
        let half = it.emit.compute(Convert { from: Format::F32, to }, &[number]);
        if rectifies { rectified(it.emit, to, half) } else { half }
    });
    let word = packed(it.emit, 16, &halves);
    it.emit.assign(result, word, Word);
    Ok(())
}

/// `F2FP.E4M3` rounds two floats, or a pair of halves, to 8 bits each. The lower half of the last operand goes above them.
pub(in crate::sass) fn pack_float8(it: &mut Lowering<'_, '_>) -> Lowered {
    it.ignore(&["PACK_AB_MERGE_C", "UNPACK_B_MERGE_C", "F16"]);
    let to = it.require(modifiers::float8)?;
    let saturates = it.has("SATFINITE");
    let rectifies = it.has("RELU");
    let from = it.format().ok_or_else(|| it.unknown_operand())?;
    let result = it.result()?;
    let mut numbers = it.elements()?;
    if from == Format::F32 {
        numbers.insert(0, it.value()?);
    }
    let rest = it.value()?;
    let [lower, upper] = [numbers[0], numbers[1]].map(|number| {
        let number = if rectifies { rectified(it.emit, from, number) } else { number };
        it.emit.compute(ToFloat8 { from, to, saturates }, &[number])
    });
    let word = pack_pair(it.emit, 8, upper, lower, rest);
    it.emit.assign(result, word, Word);
    Ok(())
}

/// `F2FP.F16.E4M3.UNPACK_B` turns two floats of 8 bits into a pair of halves.
pub(in crate::sass) fn unpack_float8(it: &mut Lowering<'_, '_>) -> Lowered {
    it.ignore(&["UNPACK_B"]);
    let to = it.one_of(&[("F16", Format::F16)])?;
    let from = it.require(modifiers::float8)?;
    let rectifies = it.has("RELU");
    let result = it.result()?;
    let both = it.value()?;
    let halves = [0, 8].map(|offset| {
        let byte = part(it.emit, both, offset);
        let half = it.emit.compute(FromFloat8 { from, to }, &[byte]);
        if rectifies { rectified(it.emit, to, half) } else { half }
    });
    let word = packed(it.emit, 16, &halves);
    it.emit.assign(result, word, Word);
    Ok(())
}

/// `I2IP d, upper, lower, rest` is PTX's `cvt.pack`, and `F2IP` the same for floats.
pub(in crate::sass) fn pack_integers(it: &mut Lowering<'_, '_>) -> Lowered {
    let to = it.require(|modifier| modifiers::integer(modifier).filter(|to| to.bits() <= 16))?;
    let function = match it.format() {
        Some(from) => to_integer(it, from, to),
        None => it.one_of(&[("SAT", ConvertInteger { from: Integer::S32, to, saturates: true })])?,
    };
    it.take_mode(false);
    let result = it.result()?;
    let [upper, lower] = it.values()?.map(|number: Src| it.emit.compute(function, &[number]));
    // A suffix such as `.24` says how many bits of the rest are kept, which follows from the type.
    let kept = (32 - 2 * to.bits()).to_string();
    let rest = match it.skip() {
        Some(&Operand { value, selector, negated: false, inverted: false, absolute: false, .. })
            if selector.is_none_or(|suffix| suffix == kept) =>
        {
            it.source(value, 1)?
        }
        _ => return it.refuse(),
    };
    let word = pack_pair(it.emit, to.bits(), upper, lower, rest);
    it.emit.assign(result, word, Word);
    Ok(())
}
