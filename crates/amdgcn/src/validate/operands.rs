//! Whether each operand of an instruction may stand in its place.

use super::line::{Encoded, Encoding};
use crate::generation::Generation;
use crate::operand::{Operand, Value};
use crate::table::{Number, Place, Slot, Type, Unit};
use warpwave_isa::Class;
use warpwave_isa::refusal::{Cause, Objection};
use warpwave_isa::{File, Registers};

/// CDNA keeps the numbers after these for other registers.
const CDNA_SGPRS: u16 = 102;

/// Why an operand does not fit: the cause, and what it must be.
type Misfit = (Cause, String);

fn wrong_kind(wanted: &str) -> Result<(), Misfit> {
    Err((Cause::OperandKind, wanted.into()))
}

impl<'a> Encoded<'_, 'a> {
    /// Each operand that has a slot, with that slot and its index.
    pub fn operands(&self) -> impl Iterator<Item = (usize, Slot, &Operand<'a>)> {
        let slots = self.form.slots.all().iter().copied().enumerate().take_while(|(_, slot)| slot.place != Place::Rest);
        let written = slots.filter(|(_, slot)| !self.form.omits_masks || slot.place != Place::Mask);
        written.zip(&self.instruction.operands).map(|((index, slot), operand)| (index, slot, operand))
    }

    fn is_cdna(&self) -> bool {
        self.target.generation.is_cdna()
    }

    pub fn check_operands(&self) -> Result<(), Objection<'a>> {
        let mut sources = 0;
        let mut data_file = None;
        for (index, slot, operand) in self.operands() {
            let is_source = slot.place == Place::Source;
            // gfx11 takes no scalar beside DPP, except as a third source.
            let has_dpp =
                self.form.has_dpp() && (sources == 0 || sources == 1 && self.target.generation < Generation::Rdna3_5);
            let needs_vector = is_source && (has_dpp || sources > 0 && self.encoding == Encoding::Short);
            sources += usize::from(is_source);
            let is_data = slot.place == Place::Data || slot.place == Place::Matrix && matches!(index, 0 | 3);
            let is_mixed = is_data
                && matches!(operand.value, Value::Registers(it) if *data_file.get_or_insert(it.file) != it.file);
            self.check_value(index, &operand.value, needs_vector)
                .and_then(|()| self.check_marks(slot, operand))
                .and_then(
                    |()| if is_mixed { wrong_kind("the same kind of register as for its other data") } else { Ok(()) },
                )
                .map_err(|(cause, wanted)| {
                    Objection::new(
                        cause,
                        operand.text,
                        format!("stands where `{}` takes {wanted}", self.form.opcode.name()),
                    )
                })?;
        }
        Ok(())
    }

    /// A product of more than four registers is written while its addend is read, so the two are the same or apart.
    pub fn check_overlap(&self) -> Result<(), Objection<'a>> {
        if let [result, _, _, addend] = &self.instruction.operands[..]
            && let (Value::Registers(written), Value::Registers(read)) = (&result.value, &addend.value)
            && self.is_cdna()
            && self.form.opcode.shape().rows > 1
            && written.count > 4
            && (1..written.count).contains(&written.first.abs_diff(read.first))
        {
            return Err(Objection::new(Cause::RegisterRange, addend.text, "overlaps a part of the result"));
        }
        Ok(())
    }

    fn check_value(&self, index: usize, value: &Value, needs_vector: bool) -> Result<(), Misfit> {
        let Slot { place, kind, .. } = self.form.slots.all()[index];
        let words = kind.words();
        let is_number =
            matches!(value, Value::Integer(_) | Value::Float(_) | Value::Fields { .. }) || is_symbolic(value);
        let is_accumulator = matches!(value, Value::Registers(Registers { file: File::Accumulator, .. }));
        let data_file = if is_accumulator && self.is_cdna() { File::Accumulator } else { File::Vector };
        let is_open = self.form.slots.all().last().is_some_and(|last| last.place == Place::Rest);
        match place {
            _ if is_open => Ok(()),
            // `tfe` adds a register for the status.
            Place::Data => self.vector(value, data_file, words + u16::from(self.instruction.has("tfe"))),
            Place::Vector => self.vector(value, File::Vector, words),
            Place::Accumulator => self.vector(value, File::Accumulator, words),
            Place::Matrix if index == 3 && is_number => self.constant(value, kind, false),
            Place::Matrix => self.check_matrix(index, value, data_file),
            Place::Scalar => self.scalar(value, words),
            Place::Source
                if needs_vector || matches!(value, Value::Registers(Registers { file: File::Vector, .. })) =>
            {
                self.vector(value, File::Vector, words)
            }
            Place::Source | Place::Uniform if is_number => {
                let has_room = match self.encoding {
                    Encoding::Fixed | Encoding::Short => true,
                    Encoding::Long => !self.is_cdna() && !self.form.has_dpp(),
                    Encoding::Sdwa => false,
                };
                // Assemblers differ in the type of a half's exponent.
                let is_exponent = self.form.opcode.kind.is_float() && kind.number == Number::Signed;
                self.constant(value, kind, has_room)
                    .or_else(|misfit| if is_exponent { self.constant(value, Type::B32, has_room) } else { Err(misfit) })
            }
            // LLVM 19 takes a VGPR here.
            Place::Uniform if self.form.opcode.unit == Unit::VectorOnScalars => {
                self.scalar(value, 1).or_else(|_| self.vector(value, File::Vector, 1))
            }
            Place::Source | Place::Uniform => self.scalar(value, words),
            Place::Literal if is_number => self.constant(value, Type { number: Number::Float, ..kind }, true),
            Place::Immediate | Place::Offset if is_symbolic(value) => wrong_kind("a number that is known"),
            Place::Immediate if is_number => {
                within(value, if kind.number == Number::Signed { -0x8000 } else { 0 }, 0xffff)
            }
            Place::Fields if is_number => Ok(()),
            Place::Literal | Place::Immediate | Place::Fields => wrong_kind("a number"),
            Place::Label if matches!(value, Value::Integer(_) | Value::Label(_) | Value::Off) => {
                within(value, -0x8000, 0xffff)
            }
            Place::Label => wrong_kind("a label"),
            Place::Null if *value == Value::Null => Ok(()),
            Place::Null if self.target.generation == Generation::Rdna2 => self.scalar(value, 1),
            Place::Null => wrong_kind("`null`"),
            Place::Mask => self.check_mask(value),
            Place::VectorBase => self.check_vector_base(value),
            Place::ScalarBase if *value == Value::Off => Ok(()),
            Place::ScalarBase => self.scalar(value, words),
            Place::Offset
                if self.form.opcode.unit.is_scalar()
                    && (matches!(value, Value::Float(_)) || is_number && self.instruction.has("offset")) =>
            {
                wrong_kind("a scalar register")
            }
            Place::Offset if is_number && self.form.opcode.unit.is_scalar() => {
                let range = self.offsets();
                within(value, *range.start(), *range.end())
            }
            Place::Offset if is_number && self.target.generation == Generation::Rdna4 => {
                wrong_kind("a scalar register")
            }
            Place::Offset if is_number => self.constant(value, kind, false),
            Place::Offset => self.scalar(value, 1),
            Place::Rest | Place::Usual | Place::Address => Ok(()),
        }
    }

    fn check_matrix(&self, index: usize, value: &Value, file: File) -> Result<(), Misfit> {
        let check = |mask_words: u16| match self.form.matrix_words(index, self.target.generation, 32 * mask_words) {
            Some(words) => self.vector(value, file, words),
            None => Ok(()),
        };
        self.target.mask_words.map_or_else(|| check(1).or_else(|_| check(2)), check)
    }

    fn check_mask(&self, value: &Value) -> Result<(), Misfit> {
        let is_comparison = self.form.slots.all()[0].place == Place::Mask;
        let needs_vcc = self.encoding == Encoding::Short || self.encoding == Encoding::Sdwa && !is_comparison;
        match self.target.mask_words {
            _ if needs_vcc && !matches!(value, Value::Registers(Registers { file: File::Vcc, first: 0, .. })) => {
                wrong_kind("VCC")
            }
            Some(words) => self.scalar(value, words),
            None => self.scalar(value, 1).or_else(|_| self.scalar(value, 2)),
        }
    }

    fn check_vector_base(&self, value: &Value) -> Result<(), Misfit> {
        let instruction = self.instruction;
        let has_scalar_base = instruction.operands.last().is_some_and(|base| base.value != Value::Off);
        let takes_both = !matches!(self.target.generation, Generation::Cdna2 | Generation::Rdna2);
        let words = match self.form.opcode.unit {
            // Beside a scalar base, the VGPR is an offset of 32 bits.
            Unit::Global => 2 - u16::from(has_scalar_base),
            Unit::Buffer => u16::from(instruction.has("offen")) + u16::from(instruction.has("idxen")),
            _ if has_scalar_base && !takes_both => 0,
            _ if !has_scalar_base && self.target.generation == Generation::Cdna2 => 1,
            _ => u16::from(*value != Value::Off),
        };
        match words {
            0 if *value == Value::Off => Ok(()),
            0 => wrong_kind("`off`"),
            _ => self.vector(value, File::Vector, words),
        }
    }

    /// Checks the signs and halves that are written on a register.
    fn check_marks(&self, slot: Slot, operand: &Operand) -> Result<(), Misfit> {
        let Value::Registers(registers) = operand.value else { return Ok(()) };
        let opcode = self.form.opcode;
        let has_room = self.encoding != Encoding::Short || self.form.has_dpp();
        let is_source =
            slot.place == Place::Source || slot.place == Place::Uniform && opcode.unit == Unit::VectorOnScalars;
        // LLVM 19 takes all operands of an instruction on halves for halves.
        let is_float = slot.kind.is_float() || opcode.kind == Type::F16;
        let takes_signs =
            is_source && has_room && is_float && (opcode.unit != Unit::Packed || self.encoding != Encoding::Long);
        let is_beside_float = self.form.slots.all().iter().any(|slot| slot.kind.is_float() && !slot.is_written());
        let takes_extension = is_source
            && if self.encoding == Encoding::Sdwa {
                !slot.kind.is_float() || opcode.entry().lacks.contains("omod")
            } else {
                has_room && is_beside_float && !slot.kind.is_float()
            };
        let has_flags = self.form.slots.all().get(1).is_some_and(|second| second.place == Place::Mask);
        let takes_absolute = takes_signs && (!has_flags || self.target.generation >= Generation::Rdna3);
        let is_half = slot.kind.size() <= 16;
        let has_halves = self.target.generation >= Generation::Rdna3;
        let may_be_half = self.form.slots.all().iter().any(|slot| slot.kind.bits <= 16)
            || opcode.class() == Class::Conversion
            || self.takes("op_sel");
        if operand.negated && !takes_signs || operand.absolute && !takes_absolute {
            Err((Cause::Modifier, "no negation or absolute value".into()))
        } else if operand.sign_extended && !takes_extension {
            Err((Cause::Modifier, "no extension of a sign".into()))
        } else if operand.half.is_some() && !(has_halves && may_be_half) {
            Err((Cause::OperandWidth, "a whole register".into()))
        } else if is_half
            && has_halves
            && self.encoding == Encoding::Short
            && registers.file == File::Vector
            && registers.first >= 128
        {
            Err((Cause::RegisterRange, "one of v0 to v127".into()))
        } else {
            Ok(())
        }
    }

    fn vector(&self, value: &Value, file: File, words: u16) -> Result<(), Misfit> {
        let what = if file == File::Vector { "vector" } else { "accumulator" };
        match *value {
            Value::Registers(registers) if registers.file != file => wrong_kind(&counted(words, what)),
            Value::Registers(registers) if self.is_cdna() && registers.count > 1 && registers.first % 2 == 1 => {
                Err((Cause::RegisterAlignment, "registers that start at an even number".into()))
            }
            Value::Registers(registers) => sized(registers, words, what),
            _ => wrong_kind(&counted(words, what)),
        }
    }

    fn scalar(&self, value: &Value, words: u16) -> Result<(), Misfit> {
        match *value {
            // Assemblers after LLVM 19 take `null` at any width.
            Value::Null if !self.is_cdna() => Ok(()),
            Value::Special("lds_direct") if self.target.generation != Generation::Rdna2 => {
                wrong_kind("a source that this GPU has")
            }
            Value::Special(_) | Value::Registers(Registers { file: File::Scc, .. }) if words <= 2 => Ok(()),
            Value::Registers(registers)
                if self.is_cdna() && registers.file == File::Scalar && registers.end() > CDNA_SGPRS =>
            {
                Err((Cause::RegisterRange, format!("one of s0 to s{}", CDNA_SGPRS - 1)))
            }
            Value::Registers(registers) => match registers.file {
                File::Scalar | File::Trap | File::Vcc | File::Exec | File::M0 => sized(registers, words, "scalar"),
                File::FlatScratch | File::XnackMask if self.is_cdna() => sized(registers, words, "scalar"),
                _ => wrong_kind(&counted(words, "scalar")),
            },
            _ => wrong_kind(&counted(words, "scalar")),
        }
    }

    /// `has_room` says that the encoding can hold a literal.
    fn constant(&self, value: &Value, kind: Type, has_room: bool) -> Result<(), Misfit> {
        let bits = operand_bits(kind);
        match *value {
            _ if is_inline(value, kind) => Ok(()),
            _ if !has_room => Err((Cause::Literal, "a register or an inline constant".into())),
            Value::Label(_) | Value::Off if bits != 32 => wrong_kind("a register or a number that is known"),
            Value::Float(_) if bits == 64 && !kind.is_float() => Err((Cause::Literal, "an integer".into())),
            Value::Float(number) if bits < 64 && (number as f32).is_infinite() => {
                Err((Cause::Literal, "a smaller number".into()))
            }
            // Assemblers after LLVM 19 take a whole double whose lower word is zero.
            Value::Integer(number) if bits == 64 && kind.is_float() && number as u32 == 0 => Ok(()),
            _ => within(value, -1 << (bits.min(32) - 1), (1 << bits.min(32)) - 1),
        }
    }
}

/// The bits of a constant of this type: 16, 32 or 64.
fn operand_bits(kind: Type) -> u32 {
    match (kind.bits, kind.is_packed) {
        (16, false) => 16,
        (64, _) => 64,
        _ => 32,
    }
}

/// Whether it is a name that the linker is left to fill in. Even `off` is one where it means nothing else.
fn is_symbolic(value: &Value) -> bool {
    matches!(value, Value::Label(_) | Value::Symbol(_) | Value::Distance { .. } | Value::Off)
}

fn sized(registers: Registers, words: u16, what: &str) -> Result<(), Misfit> {
    if registers.count == words { Ok(()) } else { Err((Cause::OperandWidth, counted(words, what))) }
}

fn counted(words: u16, what: &str) -> String {
    if words == 1 { format!("one {what} register") } else { format!("{words} {what} registers") }
}

fn within(value: &Value, least: i64, most: i64) -> Result<(), Misfit> {
    match value {
        Value::Integer(number) if !(least..=most).contains(number) => {
            Err((Cause::Literal, format!("a number from {least} to {most}")))
        }
        _ => Ok(()),
    }
}

/// Whether an operand of this type may hold the constant without a literal. Where assemblers differ, it may.
pub(super) fn is_inline(value: &Value, kind: Type) -> bool {
    const HALVES: [i64; 5] = [0x3800, 0x3c00, 0x4000, 0x4400, 0x3118];
    const BRAINS: [i64; 5] = [0x3f00, 0x3f80, 0x4000, 0x4080, 0x3e22];
    let is_inline_float = |number: f64| Value::Float(number).is_inline_constant();
    let bits = operand_bits(kind);
    let narrow = if kind.number == Number::Coarse { BRAINS } else { HALVES };
    match *value {
        _ if value.is_inline_constant() => true,
        Value::Float(number) if bits < 64 => is_inline_float((number as f32).into()) || (number - 0.1592).abs() < 1e-4,
        Value::Integer(number) if bits == 64 => is_inline_float(f64::from_bits(number as u64)),
        Value::Integer(number @ -0x8000_0000..=0xffff_ffff) => {
            (-16..0).contains(&(number as i32))
                || kind.bits == 16
                    && (narrow.contains(&(number & !0x8000)) || bits == 16 && (0xfff0..=0xffff).contains(&number))
                || bits == 32 && is_inline_float(f32::from_bits(number as u32).into())
        }
        _ => false,
    }
}
