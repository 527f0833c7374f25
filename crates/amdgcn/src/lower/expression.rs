//! The terms in which the table's meanings are written. What is constant is computed here, and costs no operation.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::table::{A, B, C, look_up};
use warpwave_lane::{Dst, Emitter, FloatMode, Format, Integer, LaneType, Mask, MaskDst, ModeSrc, Rounding, Src, Width};

use super::lowering::Lowering;
use super::registers::{MODE, WIDE_MODE};
use crate::generation::Generation;
use crate::table::{Number, Type};

/// The fields of a mode, as [`FloatMode::from_bits`] reads it.
const ROUNDING: u32 = 3;
pub(super) const KEEPS_SOURCES: u32 = 0x10;
pub(super) const KEEPS_RESULTS: u32 = 0x20;

/// The fields of the mode that an operation sets for itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Overruled {
    pub fields: u32,
    pub bits: u32,
}

impl Overruled {
    pub const FLUSHED: Self = Self { fields: KEEPS_SOURCES | KEEPS_RESULTS, bits: 0 };
}

/// A condition on scalars as a mask of all lanes or none. In a wave of 64, that takes a second word.
pub(super) fn spread(emitter: &mut Emitter, condition: Mask) -> Mask {
    if emitter.code.warp_size == 32 {
        return condition;
    }
    match emitter.uniformly(true, |emitter| emitter.select(condition, Src::Constant(u64::MAX), Src::ZERO, Pair)) {
        Src::Scalar(first) => Mask::of(first),
        _ => condition,
    }
}

impl Lowering<'_> {
    /// A function's result, in the wave's mode and on the instruction's condition.
    pub fn apply(&mut self, function: LaneFunction, sources: &[Src]) -> Src {
        self.apply_in(Overruled::default(), function, sources)
    }

    /// The same with a rounding of its own.
    pub fn rounding(&mut self, rounding: Rounding, function: LaneFunction, source: Src) -> Src {
        let bits = (0..ROUNDING).find(|&bits| FloatMode::from_bits(bits).rounding == rounding).unwrap_or(ROUNDING);
        self.apply_in(Overruled { fields: ROUNDING, bits }, function, &[source])
    }

    pub(super) fn apply_in(&mut self, overruled: Overruled, function: LaneFunction, sources: &[Src]) -> Src {
        let signature = function.signature();
        let read = signature.sources[0].format();
        let written = signature.result.format();
        let mode = match written.or(read) {
            Some(written) if !matches!(function, Classify(_)) => self.mode(read.unwrap_or(written), written, overruled),
            _ => ModeSrc::default(),
        };
        let result = match signature.result {
            LaneType::Absent => Dst::Nowhere,
            kind => self.emitter.temporary(kind.words()),
        };
        let compute = self.emitter.compute_into(result, function, sources);
        compute.mode = mode;
        if function.reads_condition() {
            compute.condition = self.condition;
        }
        result.src()
    }

    /// The MODE register, with the fields for `format` where those for f32 are.
    pub(super) fn mode_bits(&self, format: Format) -> Src {
        match (self.around.is_mode_variable, format == Format::F32) {
            (true, is_single) => Src::Scalar(if is_single { MODE } else { WIDE_MODE }),
            (false, is_single) => u32::from(self.around.setup.mode >> if is_single { 0 } else { 2 }).into(),
        }
    }

    fn mode(&mut self, read: Format, written: Format, overruled: Overruled) -> ModeSrc {
        let mut bits = self.mode_bits(written);
        for (fields, from) in [(KEEPS_SOURCES, self.mode_bits(read)), (overruled.fields, overruled.bits.into())] {
            if fields != 0 && from != bits {
                bits = self.uniformly(|x| x.logic_of(Word, (A & B) | (!A & C), &[fields.into(), from, bits]));
            }
        }
        match bits {
            Src::Constant(bits) => ModeSrc::Fixed(FloatMode::from_bits(bits as u32)),
            Src::Scalar(register) | Src::Vector(register) => ModeSrc::Scalar(register),
        }
    }

    /// Runs `emit` with operations on scalars.
    pub(super) fn uniformly<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.emitter.is_uniform, true);
        let value = emit(self);
        self.emitter.is_uniform = before;
        value
    }

    /// A function of `value` and of constants, which for a scalar runs once.
    fn of_one(&mut self, function: LaneFunction, value: Src, constants: [u32; 2]) -> Src {
        let is_uniform = self.emitter.is_uniform || !value.is_vector();
        self.emitter.uniformly(is_uniform, |emitter| {
            emitter.compute(function, &[value, constants[0].into(), constants[1].into()])
        })
    }

    /// Runs `emit` in some of the lanes that run.
    pub(super) fn only_where<T>(&mut self, condition: Mask, emit: impl FnOnce(&mut Self) -> T) -> T {
        let narrowed = self.emitter.combine(A, &[condition]);
        let before = std::mem::replace(&mut self.emitter.lanes, narrowed);
        let value = emit(self);
        self.emitter.lanes = before;
        value
    }

    /// The flag of the last operation.
    pub fn last_flag(&mut self) -> Mask {
        if self.emitter.last().flag == MaskDst::Nowhere {
            self.emitter.last().flag = self.emitter.temporary_mask();
        }
        self.emitter.last().flag.mask()
    }

    pub(super) fn test(&mut self, function: LaneFunction, sources: &[Src]) -> Mask {
        self.apply(function, sources);
        self.last_flag()
    }

    /// A value as a lane mask.
    pub(super) fn as_mask(&mut self, value: Src) -> Mask {
        let Src::Scalar(first) = value else {
            let first = self.emitter.temporary_scalars(2);
            self.emitter.assign(Dst::Scalar(first), value, Pair);
            return Mask::of(first);
        };
        Mask::of(first)
    }

    /// A truth table on values of the opcode's type. It is always an operation, so it has a flag.
    pub fn logic(&mut self, table: u8, sources: &[Src]) -> Src {
        self.apply(Logic { width: self.kind().element().width(), table }, sources)
    }

    pub(super) fn logic_of(&mut self, width: Width, table: u8, sources: &[Src]) -> Src {
        let constant = |index: usize| match sources.get(index) {
            Some(&Src::Constant(bits)) => Some(bits as u32),
            other => other.is_none().then_some(0),
        };
        match (width, constant(0), constant(1), constant(2)) {
            (Word, Some(a), Some(b), Some(c)) => look_up(table, a, b, c).into(),
            _ => self.apply(Logic { width, table }, sources),
        }
    }

    /// Some bits of a word.
    pub fn field(&mut self, word: Src, offset: u32, bits: u32) -> Src {
        self.extract(word, offset, Integer::unsigned(bits))
    }

    /// The integer that starts at a bit of a word, as a word.
    pub(super) fn extract(&mut self, word: Src, offset: u32, integer: Integer) -> Src {
        match word {
            _ if integer.bits() == 32 => word,
            Src::Constant(bits) => (integer.value(bits >> offset) as u32).into(),
            _ => self.of_one(Extract(Integer::new(32, integer.is_signed)), word, [offset, integer.bits()]),
        }
    }

    /// An integer of the type `kind`, extended to `width`.
    pub fn extended(&mut self, value: Src, kind: Type, width: Width) -> Src {
        let from = kind.integer();
        match value {
            _ if from.bits() >= width.bits() => value,
            Src::Constant(bits) => Src::Constant(width.unsigned().value(from.value(bits) as u64) as u64),
            _ => self.of_one(
                ConvertInteger { from, to: Integer::new(width.bits(), from.is_signed), saturates: false },
                value,
                [0; 2],
            ),
        }
    }

    pub(super) fn signed(&mut self, value: Src, format: Format, is_absolute: bool, is_negated: bool) -> Src {
        match value {
            _ if !is_absolute && !is_negated => value,
            Src::Constant(bits) => {
                let kept = if is_absolute { format.abs(bits) } else { bits & format.mask() };
                Src::Constant(kept ^ if is_negated { format.sign() } else { 0 })
            }
            _ => self.of_one(Sign { format, is_absolute, is_negated }, value, [0; 2]),
        }
    }

    /// The lower halves of two words in one.
    pub fn pack(&mut self, lower: Src, upper: Src) -> Src {
        self.apply(PermuteBytes, &[lower, upper, 0x5410.into()])
    }

    /// The lowest bytes of two words, in the lower half of one.
    pub fn pack_bytes(&mut self, lower: Src, upper: Src) -> Src {
        self.apply(Insert { offset: 8, bits: 8 }, &[lower, upper])
    }

    /// A value of the opcode's type, shifted by a count that wraps at its bits.
    pub fn shift_left(&mut self, value: Src, count: Src) -> Src {
        let count = if self.kind().bits == 16 { self.field(count, 0, 4) } else { count };
        self.apply(ShiftLeft { width: self.kind().width(), wraps: true }, &[value, count])
    }

    pub fn shift_right(&mut self, value: Src, count: Src) -> Src {
        self.apply(ShiftRight { integer: self.kind().integer(), wraps: true }, &[value, count])
    }

    /// A function of integers that wraps around, or with `clamp` stops at the ends of the result's type.
    pub fn clamped(&mut self, function: fn(Width) -> LaneFunction, sources: &[Src]) -> Src {
        let saturates = self.result_type.bits <= 32 && self.take("clamp");
        let width = if saturates { Pair } else { self.result_type.width() };
        let mut widened = [Src::ZERO; 3];
        for ((widened, &source), kind) in widened.iter_mut().zip(sources).zip(self.source_types) {
            *widened = if saturates || kind.bits < self.result_type.bits {
                self.extended(source, kind, width)
            } else {
                source
            };
        }
        let result = self.apply(function(width), &widened);
        match saturates {
            true => {
                self.apply(ConvertInteger { from: Integer::S64, to: self.result_type.integer(), saturates }, &[result])
            }
            false => result,
        }
    }

    /// The lesser of two numbers of the opcode's type.
    pub fn least(&mut self, a: Src, b: Src) -> Src {
        self.extreme(true, false, a, b)
    }

    pub fn greatest(&mut self, a: Src, b: Src) -> Src {
        self.extreme(false, false, a, b)
    }

    pub(super) fn extreme(&mut self, takes_least: bool, keeps_nan: bool, a: Src, b: Src) -> Src {
        let format = self.format();
        let heeds_signalling = self.around.setup.is_ieee && self.generation() < Generation::Rdna4 && !keeps_nan;
        let function = match (self.kind().number, takes_least) {
            (Number::Float, _) if heeds_signalling => SignallingExtreme { format, takes_least },
            (Number::Float, true) => FloatMinimum { format, keeps_nan },
            (Number::Float, false) => FloatMaximum { format, keeps_nan },
            (_, true) => Minimum(self.kind().integer()),
            (_, false) => Maximum(self.kind().integer()),
        };
        self.apply(function, &[a, b])
    }
}
