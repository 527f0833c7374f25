//! All that happens around an ALU instruction's function: the parts and signs of its sources, and the placing of its
//! result.

use warpwave_lane::LaneFunction::{self, Insert, Join, Saturate, ShiftLeft};
use warpwave_lane::Width::Word;
use warpwave_lane::{Dst, Integer, Mask, MaskDst, Rounding, Src};

use super::expression::{KEEPS_RESULTS, Overruled};
use super::lowering::{Lowered, Lowering};
use super::registers::{EXEC, SCC, VCC};
use super::{dpp, indexed};
use crate::generation::Generation;
use crate::operand::{Half, Setting};
use crate::table::{Place, Quirk, Type, Unit, Use};

type Function = fn(&mut Lowering<'_>, [Src; 3]) -> Src;

/// Which slots hold what.
#[derive(Default)]
struct Roles {
    result: Option<usize>,
    flag: Option<usize>,
    condition: Option<usize>,
    sources: [Option<usize>; 3],
    count: usize,
}

impl Roles {
    fn of(x: &Lowering<'_>) -> Self {
        let mut roles = Self::default();
        for (index, slot) in x.form.slots.all().iter().enumerate() {
            match (slot.place == Place::Mask, slot.is_written()) {
                (true, true) => roles.flag = Some(index),
                (true, false) => roles.condition = Some(index),
                (false, true) => roles.result = Some(index),
                (false, false) => roles.add_source(index),
            }
        }
        if let Some(result) = roles.result.filter(|&result| x.slot(result).usage == Use::Updated) {
            roles.add_source(result);
        }
        roles
    }

    fn add_source(&mut self, slot: usize) {
        self.sources[self.count] = Some(slot);
        self.count += 1;
    }

    fn sources(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sources.into_iter().flatten().enumerate()
    }
}

pub(super) fn lower(x: &mut Lowering<'_>, function: Function) -> Lowered {
    let roles = Roles::of(x);
    let reads = x.form.opcode.reads();
    let writes = x.form.opcode.writes();
    x.condition = match roles.condition {
        Some(slot) => x.plain(slot).map(|mask| x.as_mask(mask))?,
        None if reads.scc => Mask::of(SCC),
        None if reads.vcc => Mask::of(VCC),
        None => Mask::FALSE,
    };
    let named_flag = match roles.flag.map(|slot| x.destination(slot)).transpose()? {
        Some(Dst::Scalar(first)) => Some(first),
        _ => (writes.scc && (x.wants_flag || roles.result.is_none())).then_some(SCC),
    };
    x.wants_flag = named_flag.is_some() || writes.exec || roles.result.is_none();
    roles.sources().for_each(|(index, slot)| x.source_types[index] = x.slot(slot).kind);
    x.result_type = roles.result.map_or(Type::B32, |slot| x.slot(slot).kind);

    let flag =
        if x.form.opcode.unit == Unit::Packed { packed(x, &roles, function)? } else { single(x, &roles, function)? };
    for register in named_flag.into_iter().chain(writes.exec.then_some(EXEC)) {
        x.emitter.set(MaskDst::Cleared(register), flag);
    }
    Ok(())
}

/// Gives the flag.
fn single(x: &mut Lowering<'_>, roles: &Roles, function: Function) -> Lowered<Mask> {
    let has_modifiers = !x.form.instruction.modifiers.is_empty();
    let upper_halves = if has_modifiers { x.bits("op_sel").unwrap_or(0) } else { 0 };
    let is_chosen = |index: usize| (upper_halves >> index) & 1 == 1;
    let is_result_upper = is_chosen(roles.count) || is_chosen(3);
    let mut sources = [Src::ZERO; 3];
    for (index, slot) in roles.sources() {
        let kind = x.source_types[index];
        let mut value = x.value(slot, kind)?;
        value = indexed::source(x, index, value)?;
        if has_modifiers && index == 0 {
            value = dpp::gather(x, value, kind.words())?;
        }
        let operand = x.operand(slot)?;
        let part = ["src0_sel", "src1_sel"]
            .get(index)
            .filter(|_| has_modifiers)
            .and_then(|name| x.take_with(name, selected_part));
        let is_upper = if Some(slot) == roles.result { is_result_upper } else { is_chosen(index) }
            || operand.half == Some(Half::High);
        value = match part {
            Some(Part { offset, bits }) => x.extract(value, offset, Integer::new(bits, operand.sign_extended)),
            None if is_upper && kind.size() != 16 => return Err(x.bad_modifier("op_sel")),
            None if is_upper => x.field(value, 16, 16),
            None => value,
        };
        sources[index] = with_signs(x, slot, value, kind, false)?;
    }
    if x.source_types[0].is_float() && !x.result_type.is_float() {
        // Here it only asks for exceptions.
        x.take("clamp");
    }
    let value = function(x, sources);
    let flag = match x.flag {
        Some(flag) => flag,
        None if x.wants_flag => x.last_flag(),
        None => Mask::FALSE,
    };
    if let Some(slot) = roles.result {
        let value = finished(x, value)?;
        write(x, slot, value, is_result_upper)?;
    }
    Ok(flag)
}

/// Computes the two numbers of a packed result one after the other.
fn packed(x: &mut Lowering<'_>, roles: &Roles, function: Function) -> Lowered<Mask> {
    let whole = x.source_types;
    x.source_types = whole.map(Type::element);
    x.result_type = x.result_type.element();
    let mut compute = |choices: &str, usual: u8, signs: &str| {
        let upper_halves = x.bits(choices).unwrap_or(usual);
        let negated = if x.kind().is_float() { x.bits(signs).unwrap_or(0) } else { 0 };
        let mut sources = [Src::ZERO; 3];
        for (index, slot) in roles.sources() {
            let value = x.value(slot, whole[index])?;
            let number = number_of(x, value, (upper_halves >> index) & 1 == 1)?;
            sources[index] = with_signs(x, slot, number, whole[index].element(), (negated >> index) & 1 == 1)?;
        }
        let value = function(x, sources);
        finished(x, value)
    };
    let lower = compute("op_sel", 0, "neg_lo")?;
    let upper = compute("op_sel_hi", u8::MAX, "neg_hi")?;
    let result = x.destination(0)?;
    let both = if x.kind().bits == 16 { x.pack(lower, upper) } else { x.apply(Join, &[lower, upper]) };
    x.emitter.assign(result, both, x.slot(0).kind.width());
    Ok(Mask::FALSE)
}

/// One number of a packed source. What the upper word of a constant holds is not published, so only zero has one.
pub(super) fn number_of(x: &mut Lowering<'_>, value: Src, is_upper: bool) -> Lowered<Src> {
    match (is_upper, x.kind().bits) {
        (false, _) => Ok(value),
        (true, 16) => Ok(x.field(value, 16, 16)),
        _ if matches!(value, Src::Constant(1..)) => Err(x.bad_operand()),
        _ => Ok(value.word(1)),
    }
}

/// A source with the signs that are written on its operand, and with another minus if `is_turned`.
pub(super) fn with_signs(x: &mut Lowering<'_>, slot: usize, value: Src, kind: Type, is_turned: bool) -> Lowered<Src> {
    let operand = x.operand(slot)?;
    if (operand.negated || operand.absolute) && (!kind.is_float() || kind.is_packed) {
        return Err(x.bad_operand());
    }
    Ok(x.signed(value, kind.format(), operand.absolute, operand.negated != is_turned))
}

/// A float result after `omod` and `clamp`.
pub(super) fn finished(x: &mut Lowering<'_>, mut value: Src) -> Lowered<Src> {
    if x.form.instruction.modifiers.is_empty() || !x.result_type.is_float() || x.result_type.is_packed {
        return Ok(value);
    }
    let format = x.result_type.format();
    let factor =
        x.setting("mul").map(|factor| factor as f64).or_else(|| x.setting("div").map(|divisor| 1.0 / divisor as f64));
    if let Some(factor) = factor.filter(|&factor| factor != 1.0) {
        // Before gfx12 it is ignored in IEEE mode, and while subnormal results are kept.
        let applies = match x.mode_bits(format) {
            _ if x.generation() == Generation::Rdna4 => true,
            _ if x.around.setup.is_ieee => false,
            Src::Constant(mode) => mode as u32 & KEEPS_RESULTS == 0,
            _ => return Err(x.bad_modifier("mul")),
        };
        if applies {
            // Adding zero turns -0 into +0, as the hardware does.
            let factor = Src::Constant(format.encode(factor, Rounding::Nearest));
            value = x.apply_in(Overruled::FLUSHED, LaneFunction::fma(format), &[value, factor]);
            x.emitter.last().flops = 0;
        }
    }
    Ok(if x.take("clamp") { x.apply(Saturate(format), &[value]) } else { value })
}

/// The bits of a word that SDWA selects.
#[derive(Clone, Copy)]
struct Part {
    offset: u32,
    bits: u32,
}

fn selected_part(setting: &Setting<'_>) -> Option<Part> {
    let Setting::Word(word) = setting else { return None };
    let (bits, number) = match word.split_once('_') {
        Some(("BYTE", number)) => (8, number.parse().ok()?),
        Some(("WORD", number)) => (16, number.parse().ok()?),
        _ => (32, (*word == "DWORD").then_some(0_u8)?),
    };
    Some(Part { offset: bits * u32::from(number), bits }).filter(|part| part.offset < 32)
}

/// Writes a result. One of 16 bits goes to one half of its register.
pub(super) fn write(x: &mut Lowering<'_>, slot: usize, value: Src, is_upper: bool) -> Lowered {
    let result = x.destination(slot)?;
    let kind = x.slot(slot).kind;
    let is_narrow = kind.size() == 16 && !x.emitter.is_uniform;
    let is_upper = is_upper || x.operand(slot)?.half == Some(Half::High);
    let opcode = x.form.opcode;
    let clears_upper =
        x.generation().is_cdna() && (opcode.is_short_in(x.generation()) || opcode.entry().quirk == Quirk::Legacy);
    let is_sdwa = x.form.instruction.encoding == "sdwa" || x.form.instruction.has("dst_sel");
    let value = match is_narrow {
        _ if is_sdwa => {
            let value = if is_narrow { x.field(value, 0, 16) } else { value };
            placed(x, result, value)?
        }
        false if is_upper => return Err(x.bad_modifier("op_sel")),
        false => value,
        true if clears_upper && !is_upper && kind.is_float() => value,
        true if clears_upper && !is_upper => x.field(value, 0, 16),
        true => x.apply(Insert { offset: if is_upper { 16 } else { 0 }, bits: 16 }, &[result.src(), value]),
    };
    if !indexed::result(x, result, value)? {
        x.emitter.assign(result, value, kind.width());
    }
    Ok(())
}

/// The word that SDWA makes of a result.
fn placed(x: &mut Lowering<'_>, result: Dst, value: Src) -> Lowered<Src> {
    let Part { offset, bits } = x.take_with("dst_sel", selected_part).unwrap_or(Part { offset: 0, bits: 32 });
    let unused = x.take_with("dst_unused", Some);
    let is_signed = match unused {
        _ if bits == 32 => return Ok(value),
        Some(Setting::Word("UNUSED_PAD")) => false,
        Some(Setting::Word("UNUSED_SEXT")) => true,
        Some(Setting::Word("UNUSED_PRESERVE")) | None => {
            return Ok(x.apply(Insert { offset: offset as u8, bits: bits as u8 }, &[result.src(), value]));
        }
        _ => return Err(x.bad_modifier("dst_unused")),
    };
    let cut = x.extract(value, 0, Integer::new(bits, is_signed));
    Ok(if offset == 0 { cut } else { x.apply(ShiftLeft { width: Word, wraps: true }, &[cut, offset.into()]) })
}
