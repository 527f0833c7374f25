//! Reads one instruction's modifiers and operands for its opcode's meaning. Whatever is left unread refuses it.

use warpwave_formats::excerpt;
use warpwave_formats::ptx::{Instruction, Target};
use warpwave_lane::LaneFunction::{Add, ConvertInteger, Extract};
use warpwave_lane::{Dst, Emitter, Integer, Mask, MaskDst, Src, Unsupported, Width};

use super::addresses::is_position;
use super::link::{Linker, Packing};
use super::names::Names;
use super::opcodes::definition;
use super::operand::{Number, Operand};
use super::registers::Allocator;
use super::steps::Steering;
use super::types::{DataType, Scalar};
use crate::{Control, WarpProgram};
use warpwave_isa::refusal::{Cause, Objection};

/// The scalar register that holds the carry of `add.cc` and its like.
pub(super) const CARRY: u16 = WarpProgram::RUNNING + 1;
pub(super) const FIRST_PREDICATE: u16 = CARRY + 1;

pub(super) type Outcome<T = ()> = Result<T, Unsupported>;

/// A register, or one element of a vector, in the machine's registers.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub first: u16,
    /// The size of an element, which is 1 for a predicate.
    pub bits: u32,
    pub elements: u32,
    /// `None` for plain bits.
    pub is_float: Option<bool>,
}

impl Held {
    pub fn words(self) -> u16 {
        (self.bits.div_ceil(32) * self.elements) as u16
    }

    fn element(self, number: u32) -> Self {
        Self { first: self.first + (number * self.bits.div_ceil(32)) as u16, elements: 1, ..self }
    }
}

/// Where a result goes. `_` drops it.
pub(super) type Sink = Option<Held>;

pub(super) struct Lowering<'l, 'm, 'a> {
    pub emit: &'l mut Emitter,
    pub linker: &'l mut Linker<'m, 'a>,
    pub names: &'l Names<'m, 'a>,
    allocator: &'l mut Allocator<'a>,
    /// The function's local variables, and the vector register with their address. The kernel's are at 0.
    pub frame: Packing,
    pub frame_register: Option<u16>,

    /// The instruction's index in its function.
    pub index: u32,
    pub target: Target,
    pub is_in_loop: bool,
    pub steering: Steering,
    /// The first fault for which the assembler would refuse the function.
    pub objection: Option<Objection<'a>>,
    text: &'a str,
    opcode: &'a str,
    modifiers: Vec<&'a str>,
    /// The result, if the opcode has one, and the operands that are still to be read.
    result: Option<&'l Operand<'a>>,
    operands: &'l [Operand<'a>],
}

impl<'l, 'm, 'a> Lowering<'l, 'm, 'a> {
    pub fn new(
        emit: &'l mut Emitter,
        linker: &'l mut Linker<'m, 'a>,
        allocator: &'l mut Allocator<'a>,
        names: &'l Names<'m, 'a>,
        frame_register: Option<u16>,
    ) -> Self {
        Self {
            emit,
            linker,
            names,
            allocator,
            frame: Packing::default(),
            frame_register,
            index: 0,
            target: Target::None,
            is_in_loop: false,
            steering: Steering::default(),
            objection: None,
            text: "",
            opcode: "",
            modifiers: Vec::new(),
            result: None,
            operands: &[],
        }
    }

    /// Lowers the instruction that the emitter has begun.
    pub fn instruction(
        &mut self,
        index: u32,
        instruction: &Instruction<'a>,
        operands: &'l [Operand<'a>],
        is_in_loop: bool,
    ) -> Steering {
        self.index = index;
        self.text = instruction.text;
        self.target = instruction.target;
        self.is_in_loop = is_in_loop;
        self.opcode = instruction.opcode;
        self.operands = operands;
        self.modifiers.clear();
        self.modifiers.extend(instruction.modifiers.split_terminator('.'));
        let outcome = self.lower(instruction.guard);
        let mut steering = std::mem::take(&mut self.steering);
        if outcome.is_err() {
            steering = Steering { guard: steering.guard, ..Steering::default() };
        }
        self.emit.end(outcome);
        self.allocator.end_instruction(index);
        steering
    }

    fn lower(&mut self, guard: Option<&'a str>) -> Outcome {
        // What stood before or after it is not known, so no run may pass here.
        let unread = &self.names.function.unread;
        let near = unread.get(unread.partition_point(|&(_, before)| before < self.index as usize));
        if let Some((statement, _)) = near.filter(|&&(_, before)| before <= self.index as usize + 1) {
            return Err(Unsupported::Opcode(
                statement.split_whitespace().next().map(excerpt).unwrap_or_default().into(),
            ));
        }
        if let Some(guard) = guard {
            self.steering.guard = self.condition_of(&Operand::parse(guard, false))?;
        }
        let Some(definition) = definition(self.opcode) else {
            self.object(Cause::UnknownMnemonic, "is not an instruction of PTX");
            return Err(self.unknown_opcode());
        };
        self.result = if definition.has_result() { self.next().ok() } else { None };
        (definition.lower)(self)?;
        match (self.modifiers.is_empty(), self.operands.is_empty()) {
            (false, _) => Err(self.unknown_modifier()),
            (_, false) => self.refuse(),
            _ => Ok(()),
        }
    }

    /// Notes a fault for which the assembler refuses the instruction. It is still lowered, if its meaning is plain.
    pub fn object(&mut self, cause: Cause, complaint: &str) {
        self.objection.get_or_insert_with(|| Objection::new(cause, self.text, complaint));
    }

    /// Objects unless the instruction has one of these modifiers, which must not have been taken yet.
    pub fn expect_one_of(&mut self, modifiers: &[&str]) {
        if !self.modifiers.iter().any(|word| modifiers.contains(word)) {
            self.object(Cause::Modifier, &format!("needs one of .{}", modifiers.join(", .")));
        }
    }

    /// Only loads, stores and conversions take a register of another size than their type's.
    fn expect_fit(&mut self, held: Held, kind: DataType) {
        let is_loose = matches!(self.opcode, "ld" | "ldu" | "st" | "cvt");
        let is_other_kind = match kind.element {
            Scalar::Integer(_) => held.is_float == Some(true),
            Scalar::Float(_) => held.is_float == Some(false) && kind.count == 1,
            _ => false,
        };
        if held.elements == 1 && (held.bits < kind.bits() || (held.bits > kind.bits() && !is_loose)) {
            self.object(
                Cause::OperandWidth,
                &format!("has a register of {} bits for a value of {}", held.bits, kind.bits()),
            );
        } else if is_other_kind && !is_loose {
            self.object(Cause::OperandKind, "has a register of another type than its own");
        }
    }

    pub fn unknown_opcode(&self) -> Unsupported {
        Unsupported::Opcode(self.opcode.into())
    }

    /// Blames the first modifier that has not been read.
    pub fn unknown_modifier(&self) -> Unsupported {
        self.modifiers.first().map_or_else(|| self.unknown_operand(), |modifier| self.blame(modifier))
    }

    pub fn blame(&self, modifier: &str) -> Unsupported {
        Unsupported::Modifier(format!("{}.{modifier}", self.opcode).into())
    }

    pub fn unknown_operand(&self) -> Unsupported {
        Unsupported::Operand(self.opcode.into())
    }

    pub fn refuse<T>(&self) -> Outcome<T> {
        Err(self.unknown_operand())
    }

    pub fn steer(&mut self, control: Control) {
        self.steering.controls.push(control);
    }

    /// Takes the first modifier that `read` knows.
    pub fn choose<T>(&mut self, read: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let (at, value) = self.modifiers.iter().enumerate().find_map(|(at, word)| Some((at, read(word)?)))?;
        self.modifiers.remove(at);
        Some(value)
    }

    pub fn require<T>(&mut self, read: impl Fn(&'a str) -> Option<T>) -> Outcome<T> {
        self.choose(read).ok_or_else(|| self.unknown_modifier())
    }

    /// Takes the first of these modifiers, and gives its value.
    pub fn pick<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        self.choose(|word| choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value))
    }

    pub fn pick_one<T: Copy>(&mut self, choices: &[(&str, T)]) -> Outcome<T> {
        self.pick(choices).ok_or_else(|| self.unknown_modifier())
    }

    pub fn has(&mut self, modifier: &str) -> bool {
        self.pick(&[(modifier, ())]).is_some()
    }

    /// Takes the modifiers that do not bear on a result. One that ends in `::` stands for all that start so.
    pub fn ignore(&mut self, modifiers: &[&str]) {
        let covers = |known: &str, word: &str| known == word || (known.ends_with("::") && word.starts_with(known));
        self.modifiers.retain(|word| !modifiers.iter().any(|known| covers(known, word)));
    }

    /// Takes all modifiers and operands.
    pub fn ignore_all(&mut self) {
        self.modifiers.clear();
        self.operands = &[];
    }

    /// The next type that the modifiers name.
    pub fn kind(&mut self) -> Outcome<DataType> {
        self.require(DataType::named)
    }

    /// The next type, which must be an integer or plain bits.
    pub fn integer(&mut self) -> Outcome<Integer> {
        self.require(|word| DataType::named(word).filter(|kind| kind.count == 1)?.integer())
    }

    /// How many operands are still to be read.
    pub fn left(&self) -> usize {
        self.operands.len()
    }

    pub fn peek(&self) -> Option<&'l Operand<'a>> {
        self.operands.first()
    }

    pub fn next(&mut self) -> Outcome<&'l Operand<'a>> {
        if self.operands.is_empty() {
            self.object(Cause::OperandCount, "lacks an operand");
        }
        self.operands.split_off_first().ok_or_else(|| self.unknown_operand())
    }

    pub fn result(&self) -> Outcome<&'l Operand<'a>> {
        self.result.ok_or_else(|| self.unknown_operand())
    }

    /// The register with this name, which may end in `.x` or the like.
    pub fn held(&mut self, name: &'a str, is_written: bool) -> Option<Held> {
        let (stem, suffix) = name.split_once('.').map_or((name, None), |(stem, suffix)| (stem, Some(suffix)));
        let register = self.names.register(stem, self.index)?;
        let is_overwritten = is_written && suffix.is_none() && self.steering.guard == Mask::TRUE;
        let first = self.allocator.place(register, is_overwritten.then_some(self.index))?;
        let whole = Held { first, bits: register.bits, elements: register.elements, is_float: register.is_float };
        if register.is_undeclared && self.names.declares_registers {
            self.object(Cause::RegisterRange, &format!("names {stem}, which is not declared"));
        }
        let Some(suffix) = suffix else { return Some(whole) };
        let number = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|known| *known == suffix)? as u32 % 4;
        (whole.elements > number.max(1)).then(|| whole.element(number))
    }

    /// A value of this type. A wider register holds it in its lowest bits.
    pub fn read(&mut self, operand: &Operand<'a>, kind: DataType) -> Outcome<Src> {
        let value = match operand.parts() {
            [Operand::Number(number)] => number.bits_as(kind).map(Src::Constant),
            [Operand::Name(named)] => match self.held(named.name, false) {
                Some(held) if named.offset == 0 => self.value_in(held, kind),
                Some(held) => self.value_in(held, kind).zip(kind.integer()).map(|(value, integer)| {
                    self.emit.compute(Add(integer.width()), &[value, Src::Constant(named.offset as u64)])
                }),
                None => return self.special_or_address(*named, kind),
            },
            _ => None,
        };
        value.ok_or_else(|| self.unknown_operand())
    }

    fn value_in(&self, held: Held, kind: DataType) -> Option<Src> {
        (held.elements == 1 && held.bits >= kind.bits().max(8)).then_some(Src::Vector(held.first))
    }

    pub fn source(&mut self, kind: impl Into<DataType>) -> Outcome<Src> {
        let operand = self.next()?;
        let kind = kind.into();
        match operand {
            Operand::Name(named) if let Some(held) = self.held(named.name, false) => self.expect_fit(held, kind),
            Operand::Name(named) if self.opcode != "cvt" && is_position(named.name) => {
                self.object(Cause::OperandKind, "reads a special register, which only mov and cvt can");
            }
            Operand::Number(Number::Integer(_)) if kind.format().is_some() => {
                self.object(Cause::Literal, "has an integer in place of a float");
            }
            _ => {}
        }
        self.read(operand, kind)
    }

    pub fn sources<const N: usize>(&mut self, kind: impl Into<DataType>) -> Outcome<[Src; N]> {
        let kind = kind.into();
        let mut sources = [Src::ZERO; N];
        for source in &mut sources {
            *source = self.source(kind)?;
        }
        Ok(sources)
    }

    pub fn word(&mut self) -> Outcome<Src> {
        self.source(DataType::WORD)
    }

    /// A word that a control can read, which a temporary register is not.
    pub fn steering_word(&mut self) -> Outcome<Src> {
        let emitted = self.emit.pending().len();
        let word = self.word()?;
        if self.emit.pending().len() == emitted { Ok(word) } else { self.refuse() }
    }

    /// A word with its selector, as in `%r1.b2`, read as an integer of this sign.
    pub fn selected_part(&mut self, is_signed: bool) -> Outcome<Src> {
        let operand = self.next()?;
        let selected =
            operand.name().and_then(|name| name.rsplit_once('.')).and_then(|(stem, selector)| {
                match *selector.as_bytes() {
                    [b'b', part @ b'0'..=b'3'] => Some((stem, 8, u32::from(part - b'0'))),
                    [b'h', part @ b'0'..=b'1'] => Some((stem, 16, u32::from(part - b'0'))),
                    _ => None,
                }
            });
        let Some((stem, bits, part)) = selected else { return self.read(operand, DataType::WORD) };
        let word = self.read(&Operand::parse(stem, false), DataType::WORD)?;
        Ok(self.emit.compute(Extract(Integer::new(32, is_signed)), &[word, (part * bits).into(), bits.into()]))
    }

    pub fn constant(&mut self) -> Outcome<u64> {
        if let Operand::Number(Number::Integer(value)) = self.next()? { Ok(*value) } else { self.refuse() }
    }

    /// The elements of `{a, b}`, or of a vector register.
    pub fn read_elements(&mut self, operand: &Operand<'a>, kind: DataType, count: u32) -> Outcome<Vec<Src>> {
        match self.vector(operand, count, false) {
            Some(elements) => {
                elements.map(|it| self.value_in(it, kind).ok_or_else(|| self.unknown_operand())).collect()
            }
            None if operand.parts().len() != count as usize => self.refuse(),
            None => operand.parts().iter().map(|part| self.read(part, kind)).collect(),
        }
    }

    /// The same for results.
    pub fn sinks(&mut self, operand: &Operand<'a>, count: u32) -> Outcome<Vec<Sink>> {
        match self.vector(operand, count, true) {
            Some(elements) => Ok(elements.map(Some).collect()),
            None if operand.parts().len() != count as usize => self.refuse(),
            None => operand.parts().iter().map(|part| self.sink(part)).collect(),
        }
    }

    /// How many elements an operand has.
    pub fn count_elements(&self, operand: &Operand<'a>) -> u32 {
        let register = operand.name().and_then(|name| self.names.register(name, self.index));
        register.map_or(operand.parts().len() as u32, |register| register.elements)
    }

    fn vector(
        &mut self,
        operand: &Operand<'a>,
        count: u32,
        is_written: bool,
    ) -> Option<impl Iterator<Item = Held> + use<>> {
        let held = self.held(operand.name()?, is_written).filter(|held| held.elements == count)?;
        Some((0..count).map(move |number| held.element(number)))
    }

    pub fn sink(&mut self, operand: &Operand<'a>) -> Outcome<Sink> {
        match operand.name() {
            Some("_") => Ok(None),
            name => match name.and_then(|name| self.held(name, true)) {
                Some(held) if held.elements == 1 => Ok(Some(held)),
                _ => self.refuse(),
            },
        }
    }

    /// Writes a value. A wider register gets it extended, so an integer must already fill its words as its type says.
    pub fn write(&mut self, sink: Sink, value: Src, kind: DataType) -> Outcome {
        let Some(held) = sink else { return Ok(()) };
        let result = Dst::Vector(held.first);
        if held.bits < kind.bits().max(8) || (held.bits > 64 && held.bits != kind.bits()) {
            return self.refuse();
        } else if held.words() > kind.words() {
            let from = Integer::new(kind.bits(), kind.is_signed());
            self.emit.compute_into(result, ConvertInteger { from, to: Integer::S64, saturates: false }, &[value]);
        } else {
            self.copy(result, value, kind.words());
        }
        Ok(())
    }

    pub fn copy(&mut self, result: Dst, value: Src, words: u16) {
        for word in (0..words).step_by(2) {
            let width = if word + 1 < words { Width::Pair } else { Width::Word };
            self.emit.assign(result.word(word), value.word(word), width);
        }
    }

    /// Writes the instruction's result.
    pub fn give(&mut self, value: Src, kind: impl Into<DataType>) -> Outcome {
        let sink = self.sink(self.result()?)?;
        let kind = kind.into();
        sink.inspect(|&held| self.expect_fit(held, kind));
        self.write(sink, value, kind)
    }

    /// Writes a result of the form `d` or `d|p`.
    pub fn give_with_flag(&mut self, value: Src, flag: Mask) -> Outcome {
        let (result, predicate) = match self.result()?.parts() {
            [result] => (result, MaskDst::Nowhere),
            [result, predicate] => (result, self.predicate(predicate)?),
            _ => return self.refuse(),
        };
        let sink = self.sink(result)?;
        self.write(sink, value, DataType::WORD)?;
        self.emit.set(predicate, flag);
        Ok(())
    }

    pub fn condition_of(&mut self, operand: &Operand<'a>) -> Outcome<Mask> {
        let (name, is_negated) = match *operand {
            Operand::Number(Number::Integer(value)) => return Ok(if value == 0 { Mask::FALSE } else { Mask::TRUE }),
            Operand::Not(name) => (Some(name), true),
            _ => (operand.name(), false),
        };
        match name.and_then(|name| self.held(name, false)) {
            Some(Held { first, bits: 1, .. }) => Ok(Mask { register: Some(first), is_negated }),
            _ => self.refuse(),
        }
    }

    pub fn condition(&mut self) -> Outcome<Mask> {
        let operand = self.next()?;
        self.condition_of(operand)
    }

    pub fn predicate(&mut self, operand: &Operand<'a>) -> Outcome<MaskDst> {
        match self.sink(operand)? {
            None => Ok(MaskDst::Nowhere),
            Some(Held { first, bits: 1, .. }) => Ok(MaskDst::Merged(first)),
            Some(_) => self.refuse(),
        }
    }

    /// Writes the instruction's result, which is a predicate.
    pub fn give_condition(&mut self, condition: Mask) -> Outcome {
        let result = self.predicate(self.result()?)?;
        self.emit.set(result, condition);
        Ok(())
    }

    /// Whether any other operand of the function names the result's register, or a caller may read it.
    pub fn is_result_read(&self) -> bool {
        let register = self.result.and_then(|result| self.names.register(result.name()?, self.index));
        let is_returned = |name| self.names.function.results.iter().any(|result| result.name == name);
        register.is_none_or(|register| self.allocator.is_named_again(register) || is_returned(register.name))
    }

    /// Whether the next operand is a predicate.
    pub fn has_condition_next(&self) -> bool {
        let register = self.peek().and_then(|operand| self.names.register(operand.names().next()?, self.index));
        register.is_some_and(|register| register.bits == 1)
    }
}
