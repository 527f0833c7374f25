//! Registers that a number picks: `movrel`, and CDNA's mode that indexes the next instructions.

use warpwave_lane::LaneFunction::Insert;
use warpwave_lane::Width::Word;
use warpwave_lane::{Action, Dst, Src};

use super::lowering::{Lowered, Lowering};
use super::registers::{M0, SGPRS};
use crate::operand::Value;

/// Which operands are indexed: a bit for each source, and then one for the result.
#[derive(Clone, Copy)]
pub(super) struct Indexing(u8);

const OPERANDS: [&str; 4] = ["SRC0", "SRC1", "SRC2", "DST"];
const RESULT: usize = 3;

/// How many registers of the file there are from this one on.
fn remaining(x: &Lowering<'_>, first: Src) -> Lowered<u16> {
    match first {
        Src::Vector(first) => x.around.vectors.vgprs.checked_sub(first),
        Src::Scalar(first) => SGPRS.checked_sub(first),
        Src::Constant(_) => None,
    }
    .ok_or_else(|| x.bad_operand())
}

fn read(x: &mut Lowering<'_>, first: Src, index: Src) -> Lowered<Src> {
    let count = remaining(x, first)?;
    let result = x.emitter.temporary(1);
    x.emitter.push(Action::ReadIndexed { result, first, count, index });
    Ok(result.src())
}

fn write(x: &mut Lowering<'_>, first: Dst, index: Src, value: Src) -> Lowered {
    let count = remaining(x, first.src())?;
    x.emitter.push(Action::WriteIndexed { first, count, index, value });
    Ok(())
}

pub(crate) fn relative_move(x: &mut Lowering<'_>) -> Lowered {
    let index = Src::Scalar(M0);
    let result = x.destination(0)?;
    let source = x.plain(1)?;
    let mut values = Vec::new();
    for word in 0..x.kind().words() {
        values.push(if x.choice().contains('s') { read(x, source.word(word), index)? } else { source.word(word) });
    }
    for (word, value) in (0..).zip(values) {
        match x.choice().contains('d') {
            true => write(x, result.word(word), index, value)?,
            false => x.emitter.assign(result.word(word), value, Word),
        }
    }
    Ok(())
}

pub(crate) fn begin(x: &mut Lowering<'_>) -> Lowered {
    let operands = match &x.operand(1)?.value {
        Value::Integer(bits @ 0..16) => Some(*bits as u8),
        Value::Fields { name: "gpr_idx", arguments } => arguments
            .iter()
            .try_fold(0, |bits, name| Some(bits | (1 << OPERANDS.iter().position(|known| known == name)?))),
        _ => None,
    };
    let operands = operands.ok_or_else(|| x.bad_operand())?;
    let index = x.plain(0)?;
    let with_index = x.apply(Insert { offset: 0, bits: 8 }, &[(u32::from(operands) << 12).into(), index]);
    x.emitter.assign(Dst::Scalar(M0), with_index, Word);
    x.indexing = Some(Indexing(operands));
    Ok(())
}

pub(crate) fn end(x: &mut Lowering<'_>) -> Lowered {
    x.indexing = None;
    Ok(())
}

/// The index for one of an instruction's operands, if the mode gives it one.
fn index_of(x: &mut Lowering<'_>, operand: usize, register: Src) -> Lowered<Option<Src>> {
    if x.indexing.is_none_or(|Indexing(operands)| (operands >> operand) & 1 == 0) || !register.is_vector() {
        return Ok(None);
    } else if x.form.slots.all().iter().any(|slot| slot.kind.size() != 32) {
        return Err(x.bad_operand());
    }
    Ok(Some(x.uniformly(|x| x.field(Src::Scalar(M0), 0, 8))))
}

/// What an ALU instruction reads as its source of this number.
pub(super) fn source(x: &mut Lowering<'_>, number: usize, value: Src) -> Lowered<Src> {
    index_of(x, number, value)?.map_or(Ok(value), |index| read(x, value, index))
}

/// Writes an ALU instruction's result if it is indexed, and says whether it was.
pub(super) fn result(x: &mut Lowering<'_>, result: Dst, value: Src) -> Lowered<bool> {
    index_of(x, RESULT, result.src())?.map_or(Ok(false), |index| write(x, result, index, value).map(|()| true))
}
