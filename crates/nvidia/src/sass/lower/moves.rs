//! Moves between registers of every kind.

use warpwave_lane::LaneFunction::{self, Freeze, Insert};
use warpwave_lane::Width::{self, Word};
use warpwave_lane::table::{A, B};
use warpwave_lane::{Action, Axis, Coordinate, Dst, Format, Relation, SHARED_WINDOW, Src};

use super::{Lowered, Lowering, registers};
use crate::sass::modifiers::part_offset;
use crate::sass::operand::{Predicate, Value};
use crate::sass::signature::Kind;
use crate::warp::lane_mask;

fn width(it: &Lowering<'_, '_>) -> Width {
    if it.kind() == Some(Kind::Words(2)) { Width::Pair } else { Word }
}

pub(in crate::sass) fn copy(it: &mut Lowering<'_, '_>) -> Lowered {
    let width = width(it);
    let result = it.result()?;
    let value = it.value()?;
    it.emit.assign(result, value, width);
    Ok(())
}

/// `SEL d, a, b, p`. `FSEL` also selects words of doubles, so the payload of a NaN matters, which only the encoding has.
pub(in crate::sass) fn select(it: &mut Lowering<'_, '_>) -> Lowered {
    let width = width(it);
    let result = it.result()?;
    let a = it.value()?;
    let is_nan = it.peek().is_some_and(|operand| matches!(operand.value, Value::Nan { .. }));
    let mut b = it.value()?;
    let takes_a = it.condition().ok_or_else(|| it.unknown_operand())?;
    if is_nan {
        match it.encoded_immediate().filter(|&bits| Format::F32.is_nan(bits)) {
            Some(bits) => b = Src::Constant(bits),
            None => it.emit.push(Action::Stop { condition: takes_a.negated(), reason: it.unknown_operand() }),
        }
    }
    let chosen = it.emit.select(takes_a, a, b, width);
    it.emit.assign(result, chosen, width);
    Ok(())
}

/// `S2R`. Clocks and the numbers of multiprocessors have no value that two runs would share, so they are left out.
pub(in crate::sass) fn special(it: &mut Lowering<'_, '_>) -> Lowered {
    let width = width(it);
    let result = it.result()?;
    let Value::Special(name) = it.plain()? else { return it.refuse() };
    it.ensure(width == Word || name == "SRZ")?;
    let value = match name {
        "SR_EQMASK" => lane_mask(it.emit, Relation::EQUAL),
        "SR_LTMASK" => lane_mask(it.emit, Relation::LESS),
        "SR_LEMASK" => lane_mask(it.emit, Relation::AT_MOST),
        "SR_GEMASK" => lane_mask(it.emit, Relation::AT_LEAST),
        "SR_GTMASK" => lane_mask(it.emit, Relation::GREATER),
        "SR_SWINHI" => Src::Constant(SHARED_WINDOW >> 32),
        // No block is part of a cluster.
        "SRZ" | "SR_CgaCtaId" | "SR_CgaSize" => Src::ZERO,
        _ => return locate(it, result, name),
    };
    it.emit.assign(result, value, width);
    Ok(())
}

fn locate(it: &mut Lowering<'_, '_>, result: Dst, name: &str) -> Lowered {
    let coordinate = match name {
        "SR_TID.X" => Coordinate::Thread(Axis::X),
        "SR_TID.Y" => Coordinate::Thread(Axis::Y),
        "SR_TID.Z" => Coordinate::Thread(Axis::Z),
        "SR_CTAID.X" => Coordinate::Block(Axis::X),
        "SR_CTAID.Y" => Coordinate::Block(Axis::Y),
        "SR_CTAID.Z" => Coordinate::Block(Axis::Z),
        "SR_LANEID" => Coordinate::Lane,
        _ => return it.refuse(),
    };
    it.emit.push(Action::Locate { result, coordinate });
    Ok(())
}

/// The predicates that `PR` or `UPR` has under the bits of `mask`. Each one's number is its bit's place.
fn predicates(all: Value<'_>, mask: u32) -> Option<impl Iterator<Item = Predicate> + use<>> {
    let Value::AllPredicates { uniform } = all else { return None };
    let numbers = (0..Predicate::TRUE).filter(move |number| (mask >> number) & 1 != 0);
    Some(numbers.map(move |number| Predicate { number, uniform, negated: false }))
}

/// `P2R d, PR, a, mask` puts predicates into a byte of `a`. Its other bits, and some predicates, may well be unwritten.
pub(in crate::sass) fn from_predicates(it: &mut Lowering<'_, '_>) -> Lowered {
    let offset = it.choose(part_offset).unwrap_or(0) as u8;
    let result = it.result()?;
    let all = it.plain()?;
    let mut word = it.value()?;
    let mask = it.immediate(0x7f)?;
    for predicate in predicates(all, mask).ok_or_else(|| it.unknown_operand())? {
        let bit = it.emit.select(registers::condition(predicate), 1.into(), Src::ZERO, Word);
        word = it.emit.compute(Insert { offset: offset + predicate.number, bits: 1 }, &[word, bit]);
    }
    it.emit.compute_into(result, Freeze(Word), &[word]);
    Ok(())
}

/// `R2P PR, a, mask` sets predicates from a byte of `a`.
pub(in crate::sass) fn to_predicates(it: &mut Lowering<'_, '_>) -> Lowered {
    let all = it.plain()?;
    let byte = it.value()?;
    let mask = it.immediate(0xff)?;
    for predicate in predicates(all, mask).ok_or_else(|| it.unknown_operand())? {
        let is_set = it.emit.test(LaneFunction::logic(A & B), &[byte, (1 << predicate.number).into()]);
        it.set(registers::flag(predicate), A, &[is_set]);
    }
    Ok(())
}
