//! Comparisons and selections.

use warpwave_lane::LaneFunction::{self, Classify, FloatCompare};
use warpwave_lane::Width::Word;
use warpwave_lane::table::{A, B};
use warpwave_lane::{Format, Mask, Relation, Src};

use super::float;
use crate::bits::{packed, part};
use crate::ptx::lowering::{Lowering, Outcome};
use crate::ptx::types::DataType;

pub fn relation(modifier: &str) -> Option<Relation> {
    const NAMES: [&str; 16] =
        ["", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu", ""];
    let unsigned = [("lo", "lt"), ("ls", "le"), ("hi", "gt"), ("hs", "ge")].into_iter().find(|&(it, _)| it == modifier);
    Relation::named(unsigned.map_or(modifier, |(_, name)| name), &NAMES)
}

/// Reads `a` and `b` and their type, and compares each of their elements.
fn compare_elements(it: &mut Lowering<'_, '_, '_>) -> Outcome<Vec<Mask>> {
    let relation = it.require(relation)?;
    let kind = it.kind()?;
    let function = match kind.integer() {
        Some(integer) => LaneFunction::compare(integer, relation),
        None => FloatCompare(float::begin(it, kind)?, relation),
    };
    let sources: [Src; 2] = it.sources(kind)?;
    if kind.count > 1 && kind.bits() != 32 {
        return it.refuse();
    }
    let compare = |element: u32| {
        let parts = sources.map(|source| part(it.emit, source, 16 * element));
        it.emit.test(function, &parts)
    };
    Ok((0..kind.count).map(compare).collect())
}

/// Joins each condition with `c`, if the instruction says how.
fn join(it: &mut Lowering<'_, '_, '_>, conditions: &mut [Mask]) -> Outcome {
    if let Some(table) = it.pick(&[("and", A & B), ("or", A | B), ("xor", A ^ B)]) {
        let other = it.condition()?;
        conditions.iter_mut().for_each(|condition| *condition = it.emit.combine(table, &[*condition, other]));
    }
    Ok(())
}

/// A second predicate gets the result for the upper elements, or else for the opposite relation.
pub fn set_predicate(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let results = it.result()?.parts();
    let mut conditions = compare_elements(it)?;
    if results.len() > conditions.len() {
        conditions.push(conditions[0].negated());
    }
    join(it, &mut conditions)?;
    for (result, condition) in results.iter().zip(conditions) {
        let result = it.predicate(result)?;
        it.emit.set(result, condition);
    }
    Ok(())
}

/// True is 1.0 in a float, and all ones in an integer.
pub fn set_number(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let result = it.kind()?;
    let mut conditions = compare_elements(it)?;
    join(it, &mut conditions)?;
    let yes = Src::Constant(result.format().map_or(u32::MAX.into(), Format::one));
    let values: Vec<Src> = conditions.into_iter().map(|holds| it.emit.select(holds, yes, Src::ZERO, Word)).collect();
    let value = packed(it.emit, 16, &values);
    if result.bits() <= 32 { it.give(value, result) } else { it.refuse() }
}

fn choose(it: &mut Lowering<'_, '_, '_>, condition: fn(&mut Lowering<'_, '_, '_>) -> Outcome<Mask>) -> Outcome {
    let kind = it.require(|word| DataType::named(word).filter(|kind| kind.bits() <= 64))?;
    let [a, b] = it.sources(kind)?;
    let holds = condition(it)?;
    let value = it.emit.select(holds, a, b, kind.width());
    it.give(value, kind)
}

pub fn select(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    choose(it, |it| it.condition())
}

pub fn select_by_sign(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    choose(it, |it| {
        let kind = it.kind()?;
        let function = match kind.integer() {
            Some(integer) => LaneFunction::compare(integer, Relation::AT_LEAST),
            None => FloatCompare(float::begin(it, kind)?, Relation::AT_LEAST),
        };
        let c = it.source(kind)?;
        Ok(it.emit.test(function, &[c]))
    })
}

pub fn classify(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    // The bits of `LaneFunction::Classify`, for both signs.
    const NAN: u32 = 0b00_0000_0011;
    const INFINITE: u32 = 0b10_0000_0100;
    const NORMAL: u32 = 0b01_0000_1000;
    const SUBNORMAL: u32 = 0b00_1001_0000;
    const ZERO: u32 = 0b00_0110_0000;
    let classes = it.pick_one(&[
        ("finite", NORMAL | SUBNORMAL | ZERO),
        ("infinite", INFINITE),
        ("number", INFINITE | NORMAL | SUBNORMAL | ZERO),
        ("notanumber", NAN),
        ("normal", NORMAL | ZERO),
        ("subnormal", SUBNORMAL),
    ])?;
    let format = it.pick_one(&[("f32", Format::F32), ("f64", Format::F64)])?;
    let a = it.source(format)?;
    let holds = it.emit.test(Classify(format), &[a, classes.into()]);
    it.give_condition(holds)
}
