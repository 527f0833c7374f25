//! The video instructions, which work on parts of words without overflow, and may clamp or sum their results.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::table::{A, B};
use warpwave_lane::{Emitter, Integer, Src};

use super::compare::relation;
use super::integer::difference;
use super::{clamped, resized};
use crate::bits::{packed, part};
use crate::ptx::lowering::{Lowering, Outcome};
use crate::ptx::types::DataType;

/// Every part is extended to this.
const WIDE: Integer = Integer::S64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Video {
    Add,
    Subtract,
    Average,
    Distance,
    Minimum,
    Maximum,
    ShiftRight,
}

/// The words have `count` elements each.
pub fn lower(it: &mut Lowering<'_, '_, '_>, operation: Video, count: u32) -> Outcome {
    let result = Integer::new(32 / count, it.integer()?.is_signed);
    let saturates = it.has("sat");
    let wraps = operation == Video::ShiftRight && it.pick_one(&[("wrap", true), ("clamp", false)])?;
    apply(it, count, result.is_signed, |emit, [a, b]| {
        let value = match operation {
            Video::Add => emit.compute(Add(Pair), &[a, b]),
            Video::Subtract => emit.compute(Subtract(Pair), &[a, b]),
            Video::Distance => difference(emit, WIDE, [a, b]),
            Video::Minimum => emit.compute(Minimum(WIDE), &[a, b]),
            Video::Maximum => emit.compute(Maximum(WIDE), &[a, b]),
            Video::Average => {
                // A half is rounded away from zero.
                let shift = ShiftRight { integer: WIDE, wraps: false };
                let sum = emit.compute(Add(Pair), &[a, b]);
                let signs = emit.compute(shift, &[sum, 63.into()]);
                let rounded = emit.compute(Add(Pair), &[sum, signs, 1.into()]);
                emit.compute(shift, &[rounded, 1.into()])
            }
            Video::ShiftRight => {
                let count = if wraps { emit.compute(LaneFunction::logic(A & B), &[b, 31.into()]) } else { b };
                emit.compute(ShiftRight { integer: WIDE, wraps: false }, &[a, count])
            }
        };
        if !saturates {
            return value;
        }
        let value = clamped(emit, value, WIDE, result);
        resized(emit, value, result, WIDE)
    })
}

pub fn compare(it: &mut Lowering<'_, '_, '_>, count: u32) -> Outcome {
    let relation = it.require(relation)?;
    apply(it, count, false, |emit, sources| {
        let holds = emit.test(LaneFunction::compare(WIDE, relation), &sources);
        emit.select(holds, 1.into(), Src::ZERO, Pair)
    })
}

/// Reads the types and the operands of `a` and `b`, and joins the results with `c` as the instruction asks.
fn apply(
    it: &mut Lowering<'_, '_, '_>,
    count: u32,
    is_signed: bool,
    compute: impl Fn(&mut Emitter, [Src; 2]) -> Src,
) -> Outcome {
    let bits = 32 / count;
    let mut elements = || {
        let element = Integer::new(bits, it.integer()?.is_signed);
        let word = if count == 1 { it.selected_part(element.is_signed)? } else { it.word()? };
        let wide = |index: u32| {
            let moved = part(it.emit, word, index * bits);
            resized(it.emit, moved, element, WIDE)
        };
        Outcome::Ok((0..count).map(wide).collect::<Vec<_>>())
    };
    let pairs = elements()?.into_iter().zip(elements()?);
    let results: Vec<Src> = pairs.map(|(a, b)| compute(it.emit, [a, b])).collect();
    let value = match it.pick(&[("add", Add(Word)), ("min", Minimum(WIDE)), ("max", Maximum(WIDE))]) {
        Some(join) => {
            let c = it.word()?;
            let c = resized(it.emit, c, Integer::new(32, is_signed), WIDE);
            results.into_iter().fold(c, |joined, result| it.emit.compute(join, &[joined, result]))
        }
        None if count == 1 => results[0],
        // `c` would give the elements that a mask on the result leaves out.
        None => it.word().map(|_| packed(it.emit, bits, &results))?,
    };
    it.give(value, DataType::WORD)
}
