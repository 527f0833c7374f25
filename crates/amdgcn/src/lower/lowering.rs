//! One instruction while it is lowered: its operands, its modifiers, and where its operations go.

use rustc_hash::FxHashMap;
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::{
    Action, Dst, Emitter, Format, LOCAL_WINDOW, LaneFunction, Mask, Rounding, SHARED_WINDOW, Src, Unsupported,
};

use super::expression::spread;
use super::indexed::Indexing;
use super::registers::{self, SCC, VCC, VectorFile, scalar_number};
use super::spacing::Delay;
use super::{Control, Link, Setup, Step, alu};
use crate::form::Form;
use crate::generation::Generation;
use crate::operand::{Operand, Setting, Symbol, Value};
use crate::table::{Number, Place, Semantics, Slot, Type};
use warpwave_isa::{File, Registers};

pub(super) type Lowered<T = ()> = Result<T, Unsupported>;

/// What all instructions of a function share.
pub(super) struct Surroundings<'a> {
    pub setup: &'a Setup,
    pub link: &'a dyn Link,
    pub labels: FxHashMap<&'a str, u32>,
    pub vectors: VectorFile,
    /// Whether any instruction writes the MODE register.
    pub is_mode_variable: bool,
}

pub(crate) struct Lowering<'a> {
    pub emitter: &'a mut Emitter,
    pub(super) around: &'a Surroundings<'a>,
    pub(super) form: &'a Form<'a>,
    pub(super) step: Step,
    pub(super) delay: &'a mut Delay,
    pub(super) indexing: Option<Indexing>,
    /// The types of a function's sources and of its result. Of a packed operand it is that of one number.
    pub source_types: [Type; 3],
    pub(super) result_type: Type,
    /// The lane mask or SCC that it reads.
    pub(super) condition: Mask,
    /// Whether anything reads the flag that it writes.
    pub wants_flag: bool,
    /// That flag, if it is not the one of the last operation.
    pub flag: Option<Mask>,
    /// The VGPR that the other half of its line has overwritten.
    held: Option<u16>,
    /// A bit for each modifier that has been taken into account. Any other makes the instruction unsupported.
    taken: u64,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(
        emitter: &'a mut Emitter,
        around: &'a Surroundings<'a>,
        form: &'a Form<'a>,
        delay: &'a mut Delay,
        indexing: Option<Indexing>,
    ) -> Self {
        emitter.is_uniform = form.opcode.unit.is_uniform();
        Self {
            emitter,
            around,
            form,
            step: Step::default(),
            delay,
            indexing,
            source_types: [Type::B32; 3],
            result_type: Type::B32,
            condition: Mask::FALSE,
            wants_flag: false,
            flag: None,
            held: None,
            taken: 0,
        }
    }

    /// Both halves of a dual-issue line read before either writes. This is the one of `forms` at `index`.
    pub(super) fn hold_for_dual_issue(&mut self, forms: &[Option<Form<'_>>], index: usize) {
        let overwritten = |second: usize| {
            let sources = &forms.get(second)?.as_ref().filter(|it| it.instruction.is_second_half)?.instruction.operands;
            let result = &forms[second.checked_sub(1)?].as_ref()?.instruction.operands.first()?.value;
            let Value::Registers(registers) = *result else { return None };
            self.around
                .vectors
                .number(registers)
                .filter(|_| sources.iter().skip(1).any(|source| source.value == *result))
        };
        self.held = overwritten(index);
        if let Some(number) = overwritten(index + 1) {
            self.emitter.assign(Dst::Vector(self.around.vectors.held()), Src::Vector(number), Word);
        }
    }

    pub(super) fn run(&mut self) -> Lowered {
        match self.form.opcode.entry().semantics {
            Semantics::Hint => return Ok(()),
            Semantics::Unknown => return Err(self.bad_opcode()),
            _ if !self.form.has_right_count() => return Err(self.bad_operand()),
            Semantics::Function(function) => alu::lower(self, function)?,
            Semantics::Procedure(procedure) => procedure(self)?,
        }
        let is_left = |&(index, _): &(usize, _)| self.taken.unbounded_shr(index as u32) & 1 == 0;
        match self.form.instruction.modifiers.iter().enumerate().find(is_left) {
            Some((_, modifier)) => Err(self.bad_modifier(modifier.name)),
            // Indexing is followed from one instruction to the next in the text, so no branch may lie in between.
            None if self.indexing.is_some() && matches!(self.step.control, Control::Branch { .. } | Control::Jump) => {
                Err(self.bad_opcode())
            }
            None if self.emitter.is_well_formed() => Ok(()),
            None => Err(self.bad_operand()),
        }
    }

    pub fn then(&mut self, control: Control) -> Lowered {
        self.step.control = control;
        Ok(())
    }

    /// The type that its name chose.
    pub fn kind(&self) -> Type {
        self.form.opcode.kind
    }

    pub fn format(&self) -> Format {
        self.kind().format()
    }

    pub fn choice(&self) -> &'static str {
        self.form.opcode.choice()
    }

    pub(super) fn generation(&self) -> Generation {
        self.around.setup.generation
    }

    /// The registers of a lane mask.
    pub(super) fn mask_words(&self) -> u16 {
        (self.around.setup.warp_size / 32) as u16
    }

    /// The index of this instruction.
    pub(super) fn index(&self) -> u32 {
        self.emitter.code.instructions() as u32
    }

    pub(super) fn bad_opcode(&self) -> Unsupported {
        Unsupported::Opcode(self.form.opcode.name().into())
    }

    pub(super) fn bad_operand(&self) -> Unsupported {
        Unsupported::Operand(self.form.opcode.name().into())
    }

    pub(super) fn bad_modifier(&self, name: &str) -> Unsupported {
        Unsupported::Modifier(format!("{}.{name}", self.form.opcode.name()).into())
    }

    /// Stops a run in which the condition holds, since the operands then have no known meaning.
    pub(super) fn refuse_if(&mut self, condition: Mask) {
        self.emitter.push(Action::Stop { condition, reason: self.bad_operand() });
    }

    /// Takes the modifier `name` if `read` understands its setting.
    pub(super) fn take_with<T>(&mut self, name: &str, read: impl FnOnce(&'a Setting<'a>) -> Option<T>) -> Option<T> {
        let modifiers = &self.form.instruction.modifiers;
        let index = modifiers.iter().position(|modifier| modifier.name == name)?;
        let value = read(&modifiers[index].setting)?;
        self.taken |= 1_u64.unbounded_shl(index as u32);
        Some(value)
    }

    pub(super) fn take(&mut self, name: &str) -> bool {
        self.take_with(name, Some).is_some()
    }

    /// Takes a modifier such as `offset:8`.
    pub fn setting(&mut self, name: &str) -> Option<i64> {
        self.take_with(name, |setting| if let Setting::Integer(value) = setting { Some(*value) } else { None })
    }

    /// Takes a modifier such as `op_sel:[0,1]`, with a bit for each entry. An entry that is left out is zero.
    pub(super) fn bits(&mut self, name: &str) -> Option<u8> {
        self.take_with(name, |setting| match setting {
            Setting::List(list) => Some(list.iter().rev().fold(0, |bits, entry| (bits << 1) | (entry & 1))),
            _ => None,
        })
    }

    pub(super) fn slot(&self, slot: usize) -> Slot {
        self.form.slots.all()[slot]
    }

    pub(super) fn operand(&self, slot: usize) -> Lowered<&'a Operand<'a>> {
        self.form.operand(slot).ok_or_else(|| self.bad_operand())
    }

    pub(super) fn integer(&self, slot: usize) -> Lowered<i64> {
        if let Value::Integer(value) = self.operand(slot)?.value { Ok(value) } else { Err(self.bad_operand()) }
    }

    /// The instruction that a label names, which lies past the end if there is no such label.
    pub(super) fn label(&self, slot: usize) -> Lowered<u32> {
        let Value::Label(name) = self.operand(slot)?.value else { return Err(self.bad_operand()) };
        Ok(self.around.labels.get(name).copied().unwrap_or(u32::MAX))
    }

    fn words(&self, slot: usize) -> u16 {
        let Slot { place, kind, .. } = self.slot(slot);
        match place {
            Place::Mask => self.mask_words(),
            Place::Matrix => self.form.matrix_words(slot, self.generation(), 32 * self.mask_words()).unwrap_or(0),
            _ => kind.words(),
        }
    }

    /// The registers of an operand, if they may stand in `place`.
    pub(super) fn registers(&self, registers: Registers, place: Place, words: u16) -> Lowered<Dst> {
        let is_vector = matches!(registers.file, File::Vector | File::Accumulator);
        let found = match place {
            _ if registers.count != words => None,
            Place::Source | Place::Vector | Place::VectorBase | Place::Accumulator | Place::Data | Place::Matrix
                if is_vector =>
            {
                self.around.vectors.number(registers).map(Dst::Vector)
            }
            Place::Source | Place::Scalar | Place::ScalarBase | Place::Uniform | Place::Mask | Place::Offset => {
                scalar_number(registers).map(Dst::Scalar)
            }
            _ => None,
        };
        found.ok_or_else(|| self.bad_operand())
    }

    /// Where the result in a slot goes.
    pub(super) fn destination(&self, slot: usize) -> Lowered<Dst> {
        let place = self.slot(slot).place;
        match self.form.operand(slot) {
            None if place == Place::Mask => Ok(Dst::Scalar(VCC)),
            Some(Operand { value: Value::Null, .. }) if matches!(place, Place::Scalar | Place::Mask) => {
                Ok(Dst::Nowhere)
            }
            Some(&Operand { value: Value::Registers(registers), negated: false, absolute: false, .. })
                if registers.file != File::Scc =>
            {
                self.registers(registers, place, self.words(slot))
            }
            _ => Err(self.bad_operand()),
        }
    }

    /// The operand in a slot, which may have no sign or half written on it.
    pub(super) fn plain(&mut self, slot: usize) -> Lowered<Src> {
        match self.form.operand(slot) {
            Some(it) if it.negated || it.absolute || it.sign_extended || it.half.is_some() => Err(self.bad_operand()),
            _ => self.value(slot, self.slot(slot).kind),
        }
    }

    /// What the operand in a slot names. A constant is of the type `kind`.
    pub(super) fn value(&mut self, slot: usize, kind: Type) -> Lowered<Src> {
        let place = self.slot(slot).place;
        let Some(operand) = self.form.operand(slot) else {
            return Ok(if place == Place::Mask { Src::Scalar(VCC) } else { Src::ZERO });
        };
        let kind = if place == Place::Mask { Type::new(Number::Bits, 32 * self.mask_words()) } else { kind };
        match operand.value {
            Value::Registers(Registers { file: File::Scc, .. }) => Ok(self
                .emitter
                .uniformly(true, |emitter| emitter.select(Mask::of(SCC), 1.into(), Src::ZERO, kind.width()))),
            Value::Registers(registers) => Ok(match self.registers(registers, place, self.words(slot))?.src() {
                Src::Vector(number) if self.held == Some(number) => Src::Vector(self.around.vectors.held()),
                value => value,
            }),
            _ if matches!(place, Place::Vector | Place::Accumulator | Place::Data) => Err(self.bad_operand()),
            Value::Integer(short) if place == Place::Immediate => {
                Ok((if kind.number == Number::Signed { short as i16 as u32 } else { (short as u16).into() }).into())
            }
            Value::Symbol(symbol) if kind.words() == 1 => self.linked(symbol),
            Value::Distance { to, from, upper } if kind.words() == 1 => {
                let address = |label| self.around.labels.get(label).map(|&index| self.around.link.address(index));
                let distance = address(to).zip(address(from)).map(|(to, from)| to.wrapping_sub(from));
                Ok(((distance.ok_or_else(|| self.bad_operand())? >> if upper { 32 } else { 0 }) as u32).into())
            }
            ref value => constant(value, kind).map(Src::Constant).ok_or_else(|| self.bad_operand()),
        }
    }

    fn linked(&mut self, symbol: Symbol<'_>) -> Lowered<Src> {
        let relocation = self.around.link.relocate(symbol, self.index()).ok_or_else(|| self.bad_operand())?;
        let word = relocation.is_upper.into();
        let Some(number) = relocation.symbol else {
            return Ok(((relocation.addend >> (32 * word)) as u32).into());
        };
        let address = Src::Scalar(registers::symbol(number));
        Ok(self.emitter.uniformly(true, |emitter| {
            let is_missing = emitter.test(LaneFunction::Move(Pair), &[address]).negated();
            let lanes = std::mem::replace(&mut emitter.lanes, Mask::TRUE);
            let condition = emitter.uniformly(false, |emitter| spread(emitter, is_missing));
            emitter.push(Action::Stop { condition, reason: Unsupported::Symbol(symbol.name.into()) });
            emitter.lanes = lanes;
            emitter.compute(LaneFunction::Add(Pair), &[address, Src::Constant(relocation.addend)]).word(word)
        }))
    }
}

/// The bits that a constant has as an operand of the type `kind`.
fn constant(value: &Value<'_>, kind: Type) -> Option<u64> {
    /// The inline constant for 1/(2 pi) is printed with fewer digits than a double has.
    const INVERSE_TURN: u64 = 0x3fc4_5f30_6dc9_c882;
    let is_wide = kind.bits == 64;
    let bits = match *value {
        Value::Null => 0,
        Value::Special("shared_base") => SHARED_WINDOW,
        Value::Special("private_base") => LOCAL_WINDOW,
        // A literal has 32 bits. They are a double's upper word, and an integer's lower word.
        Value::Integer(integer) if !value.is_inline_constant() && (i32::MIN.into()..1 << 32).contains(&integer) => {
            match kind.number {
                Number::Float if is_wide => (integer as u64) << 32,
                Number::Signed => i64::from(integer as i32) as u64,
                _ => integer as u64,
            }
        }
        Value::Integer(integer) => integer as u64,
        Value::Float(float) if is_wide && value.is_inline_constant() && float.abs() < 0.5 && float != 0.0 => {
            INVERSE_TURN
        }
        Value::Float(float) if is_wide => float.to_bits() & !u64::from(u32::MAX),
        Value::Float(float) if kind.element() == Type::F16 || kind.is_float() && kind.size() == 16 => {
            kind.format().encode(float, Rounding::Nearest)
        }
        Value::Float(float) if kind.size() > 16 || value.is_inline_constant() => {
            Format::F32.encode(float, Rounding::Nearest)
        }
        _ => return None,
    };
    Some(if is_wide { bits } else { bits & u64::from(u32::MAX) })
}
