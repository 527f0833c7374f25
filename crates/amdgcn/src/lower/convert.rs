//! The longer meanings of conversions.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::table::{A, B, C};
use warpwave_lane::{Float8, Format, Integer, Rounding, Src};

use super::lowering::Lowering;
use crate::generation::Generation;
use crate::table::{Number, Type};

pub(crate) fn to_integer(from: Format, to: Integer) -> LaneFunction {
    ToInteger { from, to, nan_is_zero: true }
}

/// Converts the first source to one number of the result's type.
pub(crate) fn plain(x: &mut Lowering<'_>, [value, ..]: [Src; 3]) -> Src {
    let from = x.source_types[0];
    let to = x.result_type;
    match (from.is_float(), to.is_float()) {
        (true, true) => x.apply(Convert { from: from.format(), to: to.format() }, &[value]),
        (true, false) => x.rounding(Rounding::Zero, to_integer(from.format(), to.integer()), value),
        (false, true) => x.apply(FromInteger { from: from.integer(), to: to.format() }, &[value]),
        (false, false) => {
            x.apply(ConvertInteger { from: from.integer(), to: to.integer(), saturates: to.bits < from.bits }, &[value])
        }
    }
}

/// Converts two sources, and packs them.
pub(crate) fn both(x: &mut Lowering<'_>, [a, b, _]: [Src; 3]) -> Src {
    let [lower, upper] = [a, b].map(|value| plain(x, [value; 3]));
    x.pack(lower, upper)
}

/// A double holds the sum exactly enough for its floor.
pub(crate) fn half_up(x: &mut Lowering<'_>, [value, ..]: [Src; 3]) -> Src {
    let double = x.apply(Convert { from: Format::F32, to: Format::F64 }, &[value]);
    let raised = x.emitter.compute(FloatAdd(Format::F64), &[double, Src::Constant(0.5_f64.to_bits())]);
    x.emitter.last().flops = 0;
    x.rounding(Rounding::Down, to_integer(Format::F64, Integer::S32), raised)
}

/// MI300 has formats of its own, and later GPUs have those of the Open Compute Project.
pub(super) fn float8(kind: Type, generation: Generation) -> Float8 {
    match (kind.number == Number::Coarse, generation == Generation::Cdna3) {
        (false, false) => Float8::E4M3,
        (true, false) => Float8::E5M2,
        (false, true) => Float8::E4M3Fnuz,
        (true, true) => Float8::E5M2Fnuz,
    }
}

pub(crate) fn from_float8(x: &mut Lowering<'_>, word: Src, byte: u32) -> Src {
    let bits = if byte == 0 { word } else { x.field(word, 8 * byte, 8) };
    x.apply(FromFloat8 { from: float8(x.kind(), x.generation()), to: Format::F32 }, &[bits])
}

pub(crate) fn to_float8(x: &mut Lowering<'_>, [a, b, _]: [Src; 3]) -> Src {
    let narrow = ToFloat8 { from: Format::F32, to: float8(x.kind(), x.generation()), saturates: false };
    let [lower, upper] = [a, b].map(|float| x.apply(narrow, &[float]));
    x.pack_bytes(lower, upper)
}

/// Converts the first source, and puts it in the byte of the third that the second names.
pub(crate) fn into_byte(x: &mut Lowering<'_>, [float, place, word]: [Src; 3]) -> Src {
    let byte = x.apply(to_integer(Format::F32, Integer::unsigned(8)), &[float]);
    let offset = x.shift_left(place, 3.into());
    let [field, moved] = [0xff.into(), byte].map(|bits| x.shift_left(bits, offset));
    x.logic((A & !B) | C, &[word, field, moved])
}
