//! Logic, shifts and bit fields.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::{self, Word};
use warpwave_lane::table::{A, B, C};
use warpwave_lane::{Emitter, Integer, Mask, Relation, Src};

use super::resized;
use crate::bits::{self, field_mask, find_leading, inverted, permutation_mode, prepared};
use crate::ptx::lowering::{Lowering, Outcome};
use crate::ptx::types::DataType;

const PLAIN_BITS: &[&str] = &["b16", "b32", "b64"];

/// The next type, which must fill one register or two.
fn whole_integer(it: &mut Lowering<'_, '_, '_>) -> Outcome<Integer> {
    let integer = it.integer()?;
    if integer.bits() >= 32 { Ok(integer) } else { it.refuse() }
}

fn wraps(it: &mut Lowering<'_, '_, '_>) -> Outcome<bool> {
    it.pick_one(&[("wrap", true), ("clamp", false)])
}

/// A function of `count` sources, which are predicates or bits.
pub fn logic(it: &mut Lowering<'_, '_, '_>, table: u8, count: usize) -> Outcome {
    if it.has("pred") {
        let conditions = (0..count).map(|_| it.condition()).collect::<Outcome<Vec<_>>>()?;
        let result = it.predicate(it.result()?)?;
        it.emit.combine_into(result, table, &conditions);
        return Ok(());
    }
    it.expect_one_of(PLAIN_BITS);
    let integer = it.integer()?;
    let sources = (0..count).map(|_| it.source(integer)).collect::<Outcome<Vec<_>>>()?;
    let value = it.emit.compute(Logic { width: integer.width(), table }, &sources);
    it.give(value, integer)
}

pub fn is_zero(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let integer = it.integer()?;
    let a = it.source(integer)?;
    let holds = it.emit.test(LaneFunction::compare(integer, Relation::EQUAL), &[a]);
    let value = it.emit.select(holds, 1.into(), Src::ZERO, integer.width());
    it.give(value, integer)
}

pub fn look_up(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["b32"]);
    let sources: [Src; 3] = it.sources(DataType::WORD)?;
    let table = it.constant()? as u8;
    let value = it.emit.compute(LaneFunction::logic(table), &sources);
    it.give(value, DataType::WORD)
}

pub fn shift(it: &mut Lowering<'_, '_, '_>, is_left: bool) -> Outcome {
    if is_left {
        it.expect_one_of(PLAIN_BITS);
    }
    let integer = it.integer()?;
    let sources = [it.source(integer)?, it.word()?];
    let function = match is_left {
        true => ShiftLeft { width: integer.width(), wraps: false },
        false => ShiftRight { integer, wraps: false },
    };
    let value = it.emit.compute(function, &sources);
    it.emit.last().is_checked = sources[1].is_vector();
    it.give(value, integer)
}

pub fn funnel(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["b32"]);
    let function = Funnel { is_left: it.pick_one(&[("l", true), ("r", false)])?, wraps: wraps(it)? };
    let sources: [Src; 3] = it.sources(DataType::WORD)?;
    let value = it.emit.compute(function, &sources);
    it.give(value, DataType::WORD)
}

pub fn count(it: &mut Lowering<'_, '_, '_>, function: fn(Width) -> LaneFunction) -> Outcome {
    let integer = whole_integer(it)?;
    let a = it.source(integer)?;
    let value = it.emit.compute(function(integer.width()), &[a]);
    it.give(value, DataType::WORD)
}

pub fn reverse(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let integer = whole_integer(it)?;
    let a = it.source(integer)?;
    let value = it.emit.compute(ReverseBits(integer.width()), &[a]);
    it.give(value, integer)
}

pub fn find_highest(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let integer = whole_integer(it)?;
    let from_top = it.has("shiftamt");
    let a = it.source(integer)?;
    let value = find_leading(it.emit, integer, from_top, a);
    it.give(value, DataType::WORD)
}

/// A negative offset counts downwards from the base, which is to count upwards in the reversed word.
pub fn find_nth(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["b32"]);
    let [mask, base, offset] = it.sources(DataType::WORD)?;
    let emit = &mut *it.emit;
    let compare =
        |emit: &mut Emitter, relation, a, b| emit.test(LaneFunction::compare(Integer::S32, relation), &[a, b]);
    let is_downwards = compare(emit, Relation::LESS, offset, Src::ZERO);
    let mirror = emit.select(is_downwards, 31.into(), Src::ZERO, Word);
    let reversed = emit.compute(ReverseBits(Word), &[mask]);
    let mask = emit.select(is_downwards, reversed, mask, Word);
    let start = emit.compute(LaneFunction::logic(A ^ B), &[base, mirror]);
    // An offset of zero asks for the base's own bit.
    let is_own = compare(emit, Relation::EQUAL, offset, Src::ZERO);
    let reach = emit.select(is_own, 1.into(), 32.into(), Word);
    let magnitude = emit.compute(Absolute(Word), &[offset]);
    let wanted = emit.select(is_own, 1.into(), magnitude, Word);
    let candidates = emit.compute(Extract(Integer::U32), &[mask, start, reach]);
    let is_short = |emit: &mut Emitter, bits: Src| {
        let lowest = emit.compute(Extract(Integer::U32), &[candidates, Src::ZERO, bits]);
        let ones = emit.compute(CountOnes(Word), &[lowest]);
        emit.test(LaneFunction::compare(Integer::U32, Relation::LESS), &[ones, wanted])
    };
    let mut passed = Src::ZERO;
    for step in [16, 8, 4, 2, 1] {
        let further = emit.compute(Add(Word), &[passed, step.into()]);
        let is_short = is_short(emit, further);
        passed = emit.select(is_short, further, passed, Word);
    }
    let place = emit.compute(Add(Word), &[start, passed]);
    let place = emit.compute(LaneFunction::logic(A ^ B), &[place, mirror]);
    let is_missing: Mask = is_short(emit, 32.into());
    let value = emit.select(is_missing, u32::MAX.into(), place, Word);
    it.give(value, DataType::WORD)
}

/// Only the lowest bytes of a field's start and length count.
fn field(it: &mut Lowering<'_, '_, '_>) -> Outcome<[Src; 2]> {
    let words: [Src; 2] = it.sources(DataType::WORD)?;
    Ok(words.map(|word| resized(it.emit, word, Integer::unsigned(8), Integer::U32)))
}

pub fn extract(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let integer = whole_integer(it)?;
    let a = it.source(integer)?;
    let [start, bits] = field(it)?;
    let value = it.emit.compute(Extract(integer), &[a, start, bits]);
    it.give(value, integer)
}

pub fn insert(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let integer = whole_integer(it)?;
    let width = integer.width();
    let [a, b] = it.sources(integer)?;
    let [start, bits] = field(it)?;
    let shift = ShiftLeft { width, wraps: false };
    let above = prepared(it.emit, shift, &[Src::Constant(u64::MAX), bits]);
    let ones = inverted(it.emit, above, width);
    let [mask, moved] = [ones, a].map(|value| prepared(it.emit, shift, &[value, start]));
    let value = it.emit.compute(Logic { width, table: (A & B) | (!A & C) }, &[mask, moved, b]);
    it.give(value, integer)
}

pub fn extend(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let integer = it.pick_one(&[("s32", Integer::S32), ("u32", Integer::U32)])?;
    let wraps = wraps(it)?;
    let [a, count] = it.sources(integer)?;
    let value = bits::extend(it.emit, integer, wraps, a, count);
    it.give(value, integer)
}

pub fn mask(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["b32"]);
    let wraps = wraps(it)?;
    let [start, bits] = it.sources(DataType::WORD)?;
    let value = field_mask(it.emit, wraps, start, bits);
    it.give(value, DataType::WORD)
}

pub fn permute(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["b32"]);
    let mode = it.choose(permutation_mode);
    let [a, b, selector] = it.sources(DataType::WORD)?;
    let value = bits::permute(it.emit, mode, a, b, selector);
    it.give(value, DataType::WORD)
}
