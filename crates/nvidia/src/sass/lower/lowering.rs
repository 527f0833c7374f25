//! Hands an instruction's modifiers and operands to its meaning, one by one.

use std::ops::Range;

use rustc_hash::FxHashMap;
use warpwave_formats::sass::Function;
use warpwave_lane::LaneFunction::{self, Join, Sign, Subtract};
use warpwave_lane::{
    Action, Dst, Emitter, FloatMode, Format, Integer, LaneAddress, Mask, MaskDst, ModeSrc, Rounding, Src, Unsupported,
    Width,
};

use super::{Lowered, registers};
use crate::Control;
use crate::bits::{inverted, part, prepared};
use crate::sass::instruction::Instruction;
use crate::sass::modifiers;
use crate::sass::operand::{BaseWidth, Constant, Operand, Register, Value};
use crate::sass::signature::{Bound, Kind};

/// What an instruction needs to know of its kernel.
pub(super) struct Surroundings<'f, 'a> {
    pub function: &'f Function<'a>,
    pub addresses: Vec<u32>,
    pub labels: FxHashMap<&'a str, usize>,
    /// The bytes of bank 0 that only the driver knows.
    pub driver_fields: Vec<Range<usize>>,
}

/// A term of a sum. `-R` is all bits inverted plus a carry, and `~R` is the same without the carry.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub value: Src,
    pub is_inverted: bool,
    pub is_negated: bool,
}

/// One instruction that is being lowered.
pub(in crate::sass) struct Lowering<'l, 'a> {
    pub(super) emit: &'l mut Emitter,
    /// What the warp does after the operations.
    pub(super) control: Option<Control>,
    surroundings: &'l Surroundings<'l, 'a>,
    index: usize,
    opcode: &'a str,
    /// Those that have not been taken.
    modifiers: Vec<&'a str>,
    places: std::vec::IntoIter<Bound<'l, 'a>>,
}

impl<'l, 'a> Lowering<'l, 'a> {
    pub(super) fn new(
        instruction: &Instruction<'a>,
        index: usize,
        places: Vec<Bound<'l, 'a>>,
        surroundings: &'l Surroundings<'l, 'a>,
        emit: &'l mut Emitter,
    ) -> Self {
        let is_type = |modifier: &&str| places.iter().any(|place| place.kind.is_named_by(modifier));
        let modifiers = instruction.modifiers.iter().filter(|modifier| !is_type(modifier)).collect();
        let opcode = instruction.opcode;
        Self { emit, control: None, surroundings, index, opcode, modifiers, places: places.into_iter() }
    }

    /// Checks that nothing is left. An unknown modifier comes first, since it can explain strange operands.
    pub(super) fn finish(self, outcome: Lowered) -> Lowered<Option<Control>> {
        let has_more = self.places.as_slice().iter().any(|place| !place.operands.is_empty());
        match (self.modifiers.first(), outcome) {
            (Some(modifier), Ok(()) | Err(Unsupported::Operand(_))) => {
                Err(Unsupported::Modifier(format!("{}.{modifier}", self.opcode).into()))
            }
            (None, Ok(())) if has_more || !self.emit.is_well_formed() => self.refuse(),
            (_, outcome) => outcome.map(|()| self.control),
        }
    }

    pub(super) fn unknown_operand(&self) -> Unsupported {
        Unsupported::Operand(self.opcode.into())
    }

    pub(super) fn refuse<T>(&self) -> Lowered<T> {
        Err(self.unknown_operand())
    }

    /// Refuses the instruction unless something holds.
    pub(super) fn ensure(&self, holds: bool) -> Lowered {
        if holds { Ok(()) } else { self.refuse() }
    }

    /// Takes `modifier` if it is there.
    pub(super) fn has(&mut self, modifier: &str) -> bool {
        self.choose(|given| (given == modifier).then_some(())).is_some()
    }

    /// Takes the first modifier that has a meaning.
    pub(super) fn choose<T>(&mut self, meaning: impl Fn(&str) -> Option<T>) -> Option<T> {
        let (at, value) = self.modifiers.iter().enumerate().find_map(|(at, given)| Some((at, meaning(given)?)))?;
        self.modifiers.remove(at);
        Some(value)
    }

    /// The same, for a choice that the instruction must make.
    pub(super) fn require<T>(&mut self, meaning: impl Fn(&str) -> Option<T>) -> Lowered<T> {
        self.choose(meaning).ok_or_else(|| self.unknown_operand())
    }

    /// Takes one of the modifiers in a list, which the instruction must have, and gives what stands beside it.
    pub(super) fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Lowered<T> {
        self.require(|given| choices.iter().find(|(name, _)| *name == given).map(|&(_, value)| value))
    }

    /// Takes modifiers that change no result.
    pub(super) fn ignore(&mut self, modifiers: &[&str]) {
        self.modifiers.retain(|given| !modifiers.contains(given));
    }

    /// Takes the rounding and `.FTZ`, which apply to the operations from here on. `.FTZ` acts on a format if `may_flush`.
    pub(super) fn take_mode(&mut self, may_flush: bool) -> FloatMode {
        let rounding = self.choose(modifiers::rounding).unwrap_or(Rounding::Nearest);
        let mode = FloatMode::new(rounding, may_flush && self.has("FTZ"));
        self.emit.mode = ModeSrc::Fixed(mode);
        mode
    }

    /// The kind of the next place, if there is one.
    pub(super) fn kind(&self) -> Option<Kind> {
        self.places.as_slice().first().map(|place| place.kind)
    }

    /// The format of the first source that is a float.
    pub(super) fn format(&self) -> Option<Format> {
        self.sources().find_map(|place| match place.kind {
            Kind::Float(format) | Kind::Halves(format) => Some(format),
            Kind::Floats => Some(Format::F32),
            Kind::UpperWord => Some(Format::F64),
            _ => None,
        })
    }

    /// The type of the first source that is an integer.
    pub(super) fn integer(&self) -> Integer {
        let integer = |place: &Bound| if let Kind::Integer(it) | Kind::Term(it) = place.kind { Some(it) } else { None };
        self.sources().find_map(integer).unwrap_or(Integer::U32)
    }

    fn sources(&self) -> impl Iterator<Item = &Bound<'l, 'a>> {
        self.places.as_slice().iter().filter(|place| !place.is_written)
    }

    /// What stands in the next place.
    pub(super) fn peek(&self) -> Option<&'l Operand<'a>> {
        self.places.as_slice().first()?.operands.first()
    }

    /// Takes the next place, whether or not anything stands in it.
    pub(super) fn skip(&mut self) -> Option<&'l Operand<'a>> {
        self.places.next()?.operands.first()
    }

    /// Takes an optional place with `take`, if anything stands in it.
    pub(super) fn if_present<T>(&mut self, take: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<Option<T>> {
        if self.peek().is_none() {
            self.skip();
            return Ok(None);
        }
        take(self).map(Some)
    }

    /// Takes an operand that has no sign and no suffix.
    pub(super) fn plain(&mut self) -> Lowered<Value<'a>> {
        match self.skip() {
            Some(&Operand { value, selector: None, negated: false, absolute: false, inverted: false, .. }) => Ok(value),
            _ => self.refuse(),
        }
    }

    pub(super) fn immediate(&mut self, most: u32) -> Lowered<u32> {
        match self.plain()? {
            Value::Integer(integer) if (0..=most.into()).contains(&integer) => Ok(integer as u32),
            _ => self.refuse(),
        }
    }

    fn words(&self) -> u16 {
        self.kind().and_then(Kind::words).unwrap_or(1).into()
    }

    /// Takes a register that is written. Where there is none, the result is dropped.
    pub(super) fn result(&mut self) -> Lowered<Dst> {
        let words = self.words();
        if !self.places.as_slice().first().is_some_and(|place| place.is_written && place.kind != Kind::Predicate) {
            return Ok(Dst::Nowhere);
        }
        self.if_present(Self::plain)?.map_or(Ok(Dst::Nowhere), |value| self.registers(value, words))
    }

    /// Takes a predicate that is written. Where there is none, the flag is dropped.
    pub(super) fn flag(&mut self) -> MaskDst {
        if !self.places.as_slice().first().is_some_and(|place| place.is_written && place.kind == Kind::Predicate) {
            return MaskDst::Nowhere;
        }
        match self.skip() {
            Some(&Operand { value: Value::Predicate(predicate), .. }) => registers::flag(predicate),
            _ => MaskDst::Nowhere,
        }
    }

    /// Takes predicates that must not be written, since what they would get is not known.
    pub(super) fn unknown_flags(&mut self) -> Lowered {
        let flags = [self.flag(), self.flag()];
        self.ensure(flags == [MaskDst::Nowhere; 2])
    }

    /// Takes a predicate that is read, if there is one.
    pub(super) fn condition(&mut self) -> Option<Mask> {
        self.kind().filter(|kind| matches!(kind, Kind::Predicate | Kind::Bit))?;
        let Value::Predicate(predicate) = self.skip()?.value else { return None };
        Some(registers::condition(predicate))
    }

    /// Writes a predicate of either file.
    pub(super) fn set(&mut self, flag: MaskDst, table: u8, conditions: &[Mask]) {
        self.emit.uniformly(registers::is_uniform(flag), |emit| emit.combine_into(flag, table, conditions));
    }

    /// `words` registers from the one that `value` names.
    pub(super) fn registers(&mut self, value: Value<'_>, words: u16) -> Lowered<Dst> {
        let (Value::Register(first) | Value::Uniform(first)) = value else { return self.refuse() };
        if first == Register::ZERO {
            return Ok(Dst::Nowhere);
        }
        let first = u16::from(first.0);
        self.ensure(first + words <= Register::ZERO.0.into())?;
        let code = &mut self.emit.code;
        if let Value::Uniform(_) = value {
            code.scalars = code.scalars.max(registers::FIRST_UNIFORM + first + words);
            Ok(Dst::Scalar(registers::FIRST_UNIFORM + first))
        } else {
            code.vectors = code.vectors.max(first + words);
            Ok(Dst::Vector(first))
        }
    }

    /// Where the bits of `value` come from.
    pub(super) fn source(&mut self, value: Value<'_>, words: u16) -> Lowered<Src> {
        match value {
            Value::Integer(integer) if words == 1 => Ok((integer as u32).into()),
            Value::Integer(integer) => Ok(Src::Constant(integer as u64)),
            // In a listing without addresses, a return address is a label.
            Value::Label(_) => Ok(Src::Constant(self.code_address(value)? as u64)),
            Value::Constant(constant) if constant.index == Register::ZERO => {
                let result = Dst::Scalar(self.emit.temporary_scalars(words));
                self.load_constant(result, constant, 4 * words as u8, false)?;
                Ok(result.src())
            }
            _ => self.registers(value, words).map(Dst::src),
        }
    }

    pub(super) fn load_constant(&mut self, result: Dst, constant: Constant, bytes: u8, is_signed: bool) -> Lowered {
        let base = self.source(Value::Register(constant.index), 1)?;
        let uniform = self.source(Value::Uniform(constant.uniform), 1)?;
        let offset = LaneAddress { uniform, ..LaneAddress::new(base, Width::Word, constant.offset) };
        if let Some(start) = offset.constant() {
            self.ensure(start <= u16::MAX.into() && (bytes < 4 || start % 4 == 0))?;
            if constant.bank == 0 && self.surroundings.driver_fields.iter().any(|run| run.contains(&(start as usize))) {
                return Err(Unsupported::Bank(0));
            }
        }
        self.emit.push(Action::LoadBank { result, bank: constant.bank, offset, bytes, is_signed });
        Ok(())
    }

    /// Takes a term of a sum, without applying its sign.
    pub(super) fn term(&mut self) -> Lowered<Term> {
        let words = self.words();
        let Some(&Operand { value, negated, inverted, absolute: false, selector: None, .. }) = self.skip() else {
            return self.refuse();
        };
        Ok(Term { value: self.source(value, words)?, is_inverted: negated != inverted, is_negated: negated })
    }

    /// A term with its sign applied, for where its carry does not matter.
    pub(super) fn signed(&mut self, term: Term, width: Width) -> Src {
        match term {
            Term { is_inverted: false, .. } => term.value,
            Term { is_negated: true, .. } => prepared(self.emit, Subtract(width), &[Src::ZERO, term.value]),
            _ => inverted(self.emit, term.value, width),
        }
    }

    /// Takes a value that is read, with all that is written on it applied.
    pub(super) fn value(&mut self) -> Lowered<Src> {
        let words = self.words();
        let Some((kind, operand)) = self.kind().zip(self.peek()) else { return self.refuse() };
        let offset = match (kind, operand.selector) {
            (Kind::Term(integer), _) => return self.term().map(|term| self.signed(term, integer.width())),
            (Kind::Float(format), _) if format.bits() == 16 => return self.elements().map(|halves| halves[0]),
            (Kind::Float(_) | Kind::UpperWord, None) => return self.float(kind),
            (_, None) | (Kind::Fragment(_), Some("ROW" | "COL")) => Some(0),
            (Kind::Integer(integer), Some(suffix)) if integer.bits() < 32 => modifiers::part_offset(suffix),
            _ => None,
        };
        let offset = offset.filter(|_| !(operand.negated || operand.absolute || operand.inverted));
        let offset = offset.ok_or_else(|| self.unknown_operand())?;
        self.skip();
        let whole = self.source(operand.value, words)?;
        Ok(part(self.emit, whole, offset))
    }

    /// The whole meaning of an instruction that applies one function to its sources.
    pub(in crate::sass) fn apply(&mut self, function: LaneFunction) -> Lowered {
        let result = self.result()?;
        let sources: Lowered<Vec<_>> = (0..self.places.len()).map(|_| self.value()).collect();
        self.emit.compute_into(result, function, &sources?);
        Ok(())
    }

    /// Takes so many values.
    pub(super) fn values<const N: usize>(&mut self) -> Lowered<[Src; N]> {
        let mut values = [Src::ZERO; N];
        for value in &mut values {
            *value = self.value()?;
        }
        Ok(values)
    }

    fn float(&mut self, kind: Kind) -> Lowered<Src> {
        let Some(operand) = self.skip() else { return self.refuse() };
        let format = if let Kind::Float(format) = kind { format } else { Format::F64 };
        let number = match self.float_bits(operand, format, kind.words().unwrap_or(1).into())? {
            Src::Constant(bits) if kind == Kind::UpperWord => Src::Constant((bits >> 32) << 32),
            upper if kind == Kind::UpperWord => prepared(self.emit, Join, &[Src::ZERO, upper]),
            number => number,
        };
        Ok(self.with_sign(number, operand, format))
    }

    fn float_bits(&mut self, operand: &Operand<'_>, format: Format, words: u16) -> Lowered<Src> {
        match operand.value {
            _ if operand.inverted => self.refuse(),
            Value::Float(value) => Ok(Src::Constant(format.encode(value, Rounding::Nearest))),
            Value::Nan { negative, .. } => Ok(Src::Constant(format.nan() | if negative { format.sign() } else { 0 })),
            Value::Integer(_) => self.refuse(),
            value => self.source(value, words),
        }
    }

    fn with_sign(&mut self, number: Src, operand: &Operand<'_>, format: Format) -> Src {
        match number {
            _ if !(operand.absolute || operand.negated) => number,
            Src::ZERO => Src::Constant(if operand.negated { format.sign() } else { 0 }),
            _ => prepared(
                self.emit,
                Sign { format, is_absolute: operand.absolute, is_negated: operand.negated },
                &[number],
            ),
        }
    }

    /// Takes a value, or the two of a packed operand with the lower first.
    pub(super) fn elements(&mut self) -> Lowered<Vec<Src>> {
        let format = match self.kind() {
            Some(Kind::Floats) => Format::F32,
            Some(Kind::Halves(format) | Kind::Float(format)) if format.bits() == 16 => format,
            _ => return self.value().map(|value| vec![value]),
        };
        let Some(Bound { kind, operands, .. }) = self.places.next() else { return self.refuse() };
        let operand = match operands {
            [upper, lower] => return [lower, upper].into_iter().map(|it| self.float_bits(it, format, 1)).collect(),
            [operand] => operand,
            _ => return self.refuse(),
        };
        let is_immediate = matches!(operand.value, Value::Float(_) | Value::Nan { .. });
        let picked: &[u32] = match (kind, operand.selector) {
            (Kind::Float(_), None | Some("H0_H0")) => &[0],
            (Kind::Float(_), Some("H1_H1" | "H1")) => &[1],
            (Kind::Halves(_), Some("H0_H0")) | (Kind::Floats, Some("F32")) => &[0, 0],
            (Kind::Floats, None) if is_immediate => &[0, 0],
            (Kind::Halves(_), Some("H1_H1" | "H1")) => &[1, 1],
            (Kind::Halves(_), None) | (Kind::Floats, Some("HI_LO")) => &[0, 1],
            (Kind::Floats, Some("LO_HI")) => &[1, 0],
            _ => return self.refuse(),
        };
        let whole = self.float_bits(operand, format, 1 + u16::from(kind == Kind::Floats && picked != [0, 0]))?;
        let element = |&index: &u32| {
            let number =
                if kind == Kind::Floats { whole.word(index as u16) } else { part(self.emit, whole, 16 * index) };
            self.with_sign(number, operand, format)
        };
        Ok(picked.iter().map(element).collect())
    }

    /// Takes an address of this width.
    pub(super) fn address(&mut self, width: Width) -> Lowered<LaneAddress> {
        let Value::Memory(address) = self.plain()? else { return self.refuse() };
        self.ensure(address.scale.is_power_of_two() && (width == Width::Pair || address.width != BaseWidth::Bits64))?;
        let base_width = if address.width == BaseWidth::Bits32 { Width::Word } else { width };
        Ok(LaneAddress {
            base: self.source(Value::Register(address.base), base_width.words())?,
            base_width,
            shift: address.scale.ilog2() as u8,
            uniform: self.source(Value::Uniform(address.uniform), width.words())?,
            offset: address.offset,
            width,
        })
    }

    /// The address in the kernel that a number or a label names.
    pub(super) fn code_address(&self, value: Value<'_>) -> Lowered<i64> {
        match value {
            Value::Integer(address) => Ok(address),
            Value::Label(label) => match self.surroundings.labels.get(label) {
                Some(&index) => Ok(self.surroundings.addresses.get(index).map_or(-1, |&address| address.into())),
                None => Err(Unsupported::Symbol(label.into())),
            },
            _ => self.refuse(),
        }
    }

    /// The instruction at an address in the kernel.
    pub(super) fn instruction_at(&self, address: i64) -> Option<u32> {
        self.surroundings.addresses.binary_search(&address.try_into().ok()?).ok().map(|index| index as u32)
    }

    pub(super) fn own_address(&self) -> i64 {
        self.surroundings.addresses[self.index].into()
    }

    /// The instruction's 32-bit immediate as it is encoded, if the listing has encodings.
    pub(super) fn encoded_immediate(&self) -> Option<u64> {
        let digits = self.surroundings.function.instructions[self.index].encoding()[0];
        Some(u64::from_str_radix(digits.trim_start_matches("0x"), 16).ok()? >> 32)
    }

    /// Takes a control's first or second operand, and keeps it where the control can read it.
    pub(super) fn held(&mut self, second: bool) -> Lowered<Src> {
        let width = Width::holding(32 * u32::from(self.words()));
        let is_plain = self.peek().is_some_and(|operand| !operand.inverted && !operand.negated);
        match self.value()? {
            value @ Src::Scalar(_) => {
                let held = Dst::Scalar(registers::FIRST_HELD + 2 * u16::from(second));
                self.emit.assign(held, value, width);
                Ok(held.src())
            }
            Src::Vector(_) if !is_plain => self.refuse(),
            value => Ok(value),
        }
    }
}
