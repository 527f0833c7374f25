//! Checks one line of code: its encoding, its operands, and the limits on what it reads.

use super::modifiers;
use super::operands::is_inline;
use crate::form::Form;
use crate::generation::Generation;
use crate::instruction::Instruction;
use crate::operand::{Modifier, Setting, Value};
use crate::table::{self, Opcode, Place, Quirk, Suffix, Unit, Use};
use warpwave_isa::refusal::{Cause, Objection, count_objection};
use warpwave_isa::{File, Registers};

/// An instruction with its mnemonic as written. `is_plain` says that its operands are no expressions.
pub(super) struct Written<'a> {
    pub mnemonic: &'a str,
    pub instruction: Instruction<'a>,
    pub is_plain: bool,
    /// Whether a `::` stands among its operands.
    pub has_colons: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub generation: Generation,
    /// The registers of a lane mask, if the size of the wave is known.
    pub mask_words: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    /// One that is not the vector ALU's.
    Fixed,
    /// The 32-bit one, in which the second source is a VGPR and a lane mask is VCC. Half of a dual-issue line is alike.
    Short,
    /// The 64-bit one, VOP3 or VOP3P.
    Long,
    /// The 32-bit one with a word that selects parts of the operands.
    Sdwa,
}

/// An instruction in one of the encodings that it may have.
#[derive(Clone, Copy)]
pub(super) struct Encoded<'f, 'a> {
    pub instruction: &'f Instruction<'a>,
    pub form: Form<'f>,
    pub encoding: Encoding,
    pub target: Target,
}

/// Checks the one or two instructions of a line.
pub(super) fn check<'a>(line: &[Written<'a>], target: Target) -> Result<(), Objection<'a>> {
    let mut halves = Vec::with_capacity(line.len());
    for (index, written) in line.iter().enumerate() {
        let Some((opcode, suffix)) = table::find(written.mnemonic, target.generation) else {
            let complaint = format!("is not an instruction of {}", target.generation.name());
            return Err(Objection::new(Cause::UnknownMnemonic, written.mnemonic, complaint));
        };
        let complaint = match (opcode.unit == Unit::Dual, line.len()) {
            (false, _) if written.has_colons => Some("cannot be issued with another instruction"),
            // The parser only parts a line that starts in lower case.
            _ if !written.is_plain => None,
            (true, 1) => Some("needs a second instruction after `::`"),
            (true, _) if index == 0 && opcode.entry().quirk == Quirk::IssuesSecond => Some("can only stand after `::`"),
            (true, _) if target.mask_words == Some(2) => Some("needs waves of 32 lanes"),
            (true, _) | (false, 1) => None,
            (false, _) => Some("cannot be issued with another instruction"),
        };
        if let Some(complaint) = complaint {
            return Err(Objection::new(Cause::DualIssue, written.mnemonic, complaint));
        }
        halves.extend(encoded(written, opcode, suffix, target)?);
    }
    let [first, second] = &halves[..] else { return Ok(()) };
    check_scalar_sources(&halves, line[0].mnemonic)?;
    check_banks(first, second)
}

/// The encodings that the suffix leaves open, the most general last.
fn encodings(form: &Form<'_>, suffix: Suffix, is_plain: bool, generation: Generation) -> Vec<Encoding> {
    let opcode = form.opcode;
    if !opcode.unit.is_vector() {
        return matches!(suffix, Suffix::None | Suffix::Short).then_some(Encoding::Fixed).into_iter().collect();
    }
    let has_dpp = form.has_dpp();
    let wants_dpp = has_dpp || !is_plain;
    let is_short = opcode.unit == Unit::Dual || opcode.is_short_in(generation);
    let is_long = opcode.unit != Unit::Dual && opcode.entry().has_long_encoding;
    let is_allowed = |encoding: &Encoding| match (encoding, suffix) {
        (Encoding::Short, Suffix::None) => is_short,
        (Encoding::Short, Suffix::Short) => is_short && !has_dpp && !form.instruction.is_second_half,
        (Encoding::Short, Suffix::Dpp) => is_short && wants_dpp,
        (Encoding::Long, Suffix::None) => is_long,
        (Encoding::Long, Suffix::Long) => is_long && !has_dpp,
        (Encoding::Long, Suffix::Short) => opcode.entry().quirk == Quirk::NamesLane,
        (Encoding::Long, Suffix::LongDpp) => is_long && wants_dpp,
        (Encoding::Sdwa, Suffix::None | Suffix::Sdwa) => is_short && modifiers::has_sdwa(form, generation),
        _ => false,
    };
    let mut all = [Encoding::Sdwa, Encoding::Short, Encoding::Long];
    if form.instruction.modifiers.iter().any(|modifier| modifiers::SDWA.contains(&modifier.name)) {
        all.reverse();
    }
    all.into_iter().filter(is_allowed).collect()
}

/// The first encoding whose rules the instruction keeps. Gives `None` where operands and modifiers cannot be told
/// apart.
fn encoded<'f, 'a>(
    written: &'f Written<'a>,
    opcode: Opcode,
    suffix: Suffix,
    target: Target,
) -> Result<Option<Encoded<'f, 'a>>, Objection<'a>> {
    let Written { mnemonic, instruction, is_plain, .. } = written;
    let form = Form::new(instruction, opcode);
    let given = instruction.operands.len();
    let slots = form.slots.all();
    let complaint = || format!("names an encoding that this `{}` does not have", opcode.name());
    let mut objection = None;
    for encoding in encodings(&form, suffix, *is_plain, target.generation) {
        let encoded = Encoded { instruction, form, encoding, target };
        // Commas can be left out, so a word that was taken for a modifier may be a symbol.
        let may_be_symbol =
            |modifier: &Modifier<'_>| modifier.setting == Setting::Flag && !encoded.takes(modifier.name);
        let takes_numbers = !matches!(opcode.unit, Unit::Global | Unit::Flat | Unit::Scratch | Unit::Lds);
        if !is_plain
            || takes_numbers
                && given < slots.len()
                && !form.omits_masks
                && instruction.modifiers.iter().any(may_be_symbol)
        {
            return Ok(None);
        }
        let needs_fields = modifiers::is_list_of_fields(opcode) && instruction.modifiers.is_empty();
        let must_omit_masks = opcode.unit == Unit::Dual && slots.iter().any(|slot| slot.place == Place::Mask);
        let needs_masks = encoding == Encoding::Long
            || encoding == Encoding::Sdwa && slots.first().is_some_and(|first| first.place == Place::Mask);
        let counts = match form.counts() {
            _ if must_omit_masks => slots.len() - 1..=slots.len() - 1,
            _ if needs_fields || form.omits_masks && needs_masks => slots.len()..=slots.len(),
            counts => counts,
        };
        let checked = match counts.contains(&given) {
            true => encoded
                .check_operands()
                .and_then(|()| encoded.check_modifiers())
                .and_then(|()| check_scalar_sources(&[encoded], mnemonic)),
            false => Err(count_objection(mnemonic, *counts.start(), slots.len().min(*counts.end()), given)),
        };
        match checked.and_then(|()| encoded.check_overlap()) {
            Ok(()) => return Ok(Some(encoded)),
            Err(latest) => objection = Some(latest),
        }
    }
    Err(objection.unwrap_or_else(|| Objection::new(Cause::UnknownMnemonic, mnemonic, complaint())))
}

/// A line has room for one literal. A vector instruction can read two scalar values, or on CDNA one, and the literal is
/// one.
fn check_scalar_sources<'a>(halves: &[Encoded<'_, 'a>], mnemonic: &'a str) -> Result<(), Objection<'a>> {
    let mut scalars = Vec::new();
    let mut literal = None;
    for half in halves {
        let opcode = half.form.opcode;
        let slots = half.form.slots.all();
        let mut read = |value: Value<'a>| {
            if !scalars.contains(&value) {
                scalars.push(value);
            }
        };
        if opcode.reads().vcc
            || half.form.omits_masks && slots.iter().any(|slot| slot.place == Place::Mask && slot.usage == Use::Read)
        {
            read(Value::Registers(Registers::new(File::Vcc, 0, half.target.mask_words.unwrap_or(1))));
        }
        for (_, slot, operand) in half.operands().filter(|(_, slot, _)| !slot.is_written()) {
            let bits = u32::from(slot.kind.size()).next_multiple_of(16).next_power_of_two();
            match (slot.place, &operand.value) {
                (Place::Source | Place::Uniform | Place::Mask, value @ Value::Special(_)) => read(value.clone()),
                (Place::Source | Place::Uniform | Place::Mask, value @ Value::Registers(registers)) => {
                    let is_lane_number = opcode.entry().quirk == Quirk::NamesLane && registers.file == File::M0;
                    if !matches!(registers.file, File::Vector | File::Accumulator) && !is_lane_number {
                        read(value.clone());
                    }
                    continue;
                }
                _ => {}
            }
            let is_literal = match (slot.place, &operand.value) {
                (_, Value::Registers(_) | Value::Special(_) | Value::Null) => false,
                (Place::Source | Place::Uniform, value) => !is_inline(value, slot.kind),
                (place, _) => place == Place::Literal,
            };
            let word = match operand.value {
                _ if !is_literal => continue,
                _ if operand.negated || operand.absolute => None,
                Value::Integer(number) if bits == 32 || number >= 0 && number >> 32 == 0 => Some(number as u32),
                Value::Float(number) if slot.kind.bits == 32 => Some((number as f32).to_bits()),
                _ => None,
            };
            if matches!((literal, word), (Some(Some(first)), Some(second)) if first != second) {
                return Err(Objection::new(
                    Cause::Literal,
                    operand.text,
                    "is a second literal, and a line has room for one",
                ));
            }
            literal = Some(word.or(literal.flatten()));
        }
    }
    let Some(first) = halves.first().filter(|first| first.form.opcode.unit.is_vector()) else { return Ok(()) };
    let most =
        if first.target.generation.is_cdna() || first.form.opcode.entry().quirk == Quirk::Shifts { 1 } else { 2 };
    match scalars.len() + usize::from(literal.is_some()) {
        read if read > most => {
            let complaint = format!("reads {read} scalar registers and literals, and may read {most}");
            Err(Objection::new(Cause::ConstantBus, mnemonic, complaint))
        }
        _ => Ok(()),
    }
}

/// The halves of a dual-issue line use the register file at once, so their like operands must lie in different banks.
fn check_banks<'a>(first: &Encoded<'_, 'a>, second: &Encoded<'_, 'a>) -> Result<(), Objection<'a>> {
    const BANKS: [u16; 4] = [2, 4, 4, 2];
    // On gfx12, the second of two moves reads through the port of a third source.
    let are_moves = [first, second].iter().all(|half| half.instruction.operands.len() == 2);
    let checked = if are_moves && first.target.generation == Generation::Rdna4 { 1 } else { BANKS.len() };
    for (index, banks) in BANKS.into_iter().enumerate().take(checked) {
        let bank = |half: &Encoded<'_, 'a>| {
            let accumulates = index == 3 && half.form.slots.all()[0].usage == Use::Updated;
            let operand = half.instruction.operands.get(if accumulates { 0 } else { index })?;
            let Value::Registers(Registers { file: File::Vector, first, .. }) = operand.value else { return None };
            Some((first % banks, operand.text))
        };
        if let (Some((ours, other)), Some((theirs, text))) = (bank(first), bank(second))
            && ours == theirs
            // The newest assemblers let both halves read one register on gfx12.
            && !(index > 0 && other == text && first.target.generation == Generation::Rdna4)
        {
            return Err(Objection::new(Cause::DualIssue, text, format!("lies in the same register bank as `{other}`")));
        }
    }
    Ok(())
}
