//! `cvt`.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::Word;
use warpwave_lane::table::{A, B};
use warpwave_lane::{Emitter, FloatMode, Format, Integer, ModeSrc, Relation, Rounding, Src};

use super::float::{ROUNDINGS, rectified};
use super::{clamped, resized};
use crate::bits::{pack_pair, packed, part};
use crate::ptx::lowering::{Lowering, Outcome};
use crate::ptx::types::{DataType, Scalar};

const WHOLE_ROUNDINGS: [(&str, Rounding); 4] =
    [("rni", Rounding::Nearest), ("rzi", Rounding::Zero), ("rmi", Rounding::Down), ("rpi", Rounding::Up)];

/// The bits of an f32's fraction that a tf32 lacks.
const TF32_DROPPED_BITS: u32 = 13;

/// What a conversion's modifiers ask for.
#[derive(Clone, Copy)]
struct Conversion {
    from: Scalar,
    to: Scalar,
    rounding: Rounding,
    is_to_whole: bool,
    rounds_ties_away: bool,
    saturates: bool,
    stays_finite: bool,
    rectifies: bool,
}

pub fn convert(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    if it.has("pack") {
        return pack(it);
    }
    let to = it.kind()?;
    let from = it.kind()?;
    match (from.format(), to.format()) {
        (Some(_), None) if to.integer().is_some() => it.expect_one_of(&WHOLE_ROUNDINGS.map(|(name, _)| name)),
        (None, Some(_)) => it.expect_one_of(&ROUNDINGS.map(|(name, _)| name)),
        (Some(wide), Some(narrow)) if narrow.bits() < wide.bits() => it.expect_one_of(&["rn", "rz", "rm", "rp", "rs"]),
        _ => {}
    }
    let whole_rounding = it.pick(&WHOLE_ROUNDINGS);
    let conversion = Conversion {
        from: from.element,
        to: to.element,
        rounding: whole_rounding.or_else(|| it.pick(&ROUNDINGS)).unwrap_or_default(),
        is_to_whole: whole_rounding.is_some(),
        rounds_ties_away: to.element == Scalar::Tf32 && it.has("rna"),
        saturates: it.has("sat"),
        stays_finite: it.has("satfinite"),
        rectifies: it.has("relu"),
    };
    // `.ftz` bears only on an f32.
    let flushes = it.has("ftz");
    it.emit.mode = ModeSrc::Fixed(FloatMode {
        rounding: conversion.rounding,
        flushes_sources: flushes && from.format() == Some(Format::F32),
        flushes_results: flushes && to.format() == Some(Format::F32),
    });
    let elements = match (from.count, to.count) {
        (1, 1) => vec![it.source(from)?],
        _ if to.bits() > 32 || from.bits() > 32 => return it.refuse(),
        (1, 2) => it.sources::<2>(from)?.into_iter().rev().collect(),
        (2, 2) => it.source(from).map(|both| vec![both, part(it.emit, both, from.element_bits())])?,
        _ => return it.refuse(),
    };
    let converted: Option<Vec<Src>> = elements.into_iter().map(|element| conversion.apply(it.emit, element)).collect();
    let value = packed(it.emit, to.element_bits(), &converted.ok_or_else(|| it.unknown_operand())?);
    it.give(value, to)
}

impl Conversion {
    fn apply(self, emit: &mut Emitter, mut value: Src) -> Option<Src> {
        let format = match (self.from, self.to) {
            (Scalar::Integer(from), Scalar::Integer(to)) => {
                return Some(if self.saturates {
                    clamped(emit, value, from, to)
                } else {
                    resized(emit, value, from, to)
                });
            }
            (Scalar::Float(from), Scalar::Integer(to)) if self.is_to_whole => {
                let nan_is_zero = from != Format::F64 && to.bits() < 64;
                value = emit.compute(ToInteger { from, to, nan_is_zero }, &[value]);
                emit.last().is_checked = !self.saturates;
                return Some(value);
            }
            (Scalar::Float(from), Scalar::Float8(to)) => {
                value = if self.rectifies { rectified(emit, from, value) } else { value };
                return Some(emit.compute(ToFloat8 { from, to, saturates: self.stays_finite }, &[value]));
            }
            (Scalar::Float(Format::F32), Scalar::Tf32) => {
                value = self.to_tf32(emit, value)?;
                Format::F32
            }
            (Scalar::Integer(from), Scalar::Float(to)) => {
                value = emit.compute(FromInteger { from, to }, &[value]);
                to
            }
            (Scalar::Float8(from), Scalar::Float(to)) => {
                value = emit.compute(FromFloat8 { from, to }, &[value]);
                to
            }
            (Scalar::Float(from), Scalar::Float(to)) if self.is_to_whole => {
                value = (from == to).then(|| emit.compute(RoundToWhole(to), &[value]))?;
                to
            }
            (Scalar::Float(from), Scalar::Float(to)) => {
                value = emit.compute(Convert { from, to }, &[value]);
                to
            }
            _ => return None,
        };
        if self.stays_finite {
            let greatest = format.infinity() - if self.to == Scalar::Tf32 { 1 << TF32_DROPPED_BITS } else { 1 };
            value = emit.compute(FloatMinimum { format, keeps_nan: true }, &[value, Src::Constant(greatest)]);
            let least = Src::Constant(greatest | format.sign());
            value = emit.compute(FloatMaximum { format, keeps_nan: true }, &[value, least]);
        }
        value = if self.rectifies { rectified(emit, format, value) } else { value };
        Some(if self.saturates { emit.compute(Saturate(format), &[value]) } else { value })
    }

    fn to_tf32(self, emit: &mut Emitter, value: Src) -> Option<Src> {
        let half: u32 = 1 << (TF32_DROPPED_BITS - 1);
        let rounded = match self.rounding {
            Rounding::Nearest if self.rounds_ties_away => emit.compute(Add(Word), &[value, half.into()]),
            Rounding::Nearest => {
                let last_kept = emit.compute(Extract(Integer::U32), &[value, TF32_DROPPED_BITS.into(), 1.into()]);
                emit.compute(Add(Word), &[value, last_kept, (half - 1).into()])
            }
            Rounding::Zero => value,
            Rounding::Down | Rounding::Up => return None,
        };
        let cut = emit.compute(LaneFunction::logic(A & B), &[rounded, (u32::MAX << TF32_DROPPED_BITS).into()]);
        let is_nan = emit.test(FloatCompare(Format::F32, Relation::UNORDERED), &[value, value]);
        Some(emit.select(is_nan, Src::Constant(Format::F32.nan()), cut, Word))
    }
}

/// `cvt.pack.sat.u8.s32.b32 d, a, b, c`. Two elements of 16 bits leave no room for `c`.
fn pack(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let to = it.integer()?;
    it.ignore(&["sat", "s32", "b32"]);
    let words: [Src; 2] = it.sources(Integer::S32)?;
    let [upper, lower] = words.map(|word| clamped(it.emit, word, Integer::S32, to));
    let rest = match to.bits() {
        ..16 => it.word()?,
        16 => Src::ZERO,
        _ => return it.refuse(),
    };
    let value = pack_pair(it.emit, to.bits(), upper, lower, rest);
    it.give(value, DataType::WORD)
}
