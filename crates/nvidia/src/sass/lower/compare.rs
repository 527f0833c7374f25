//! Comparisons, and logic on predicates.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::table::{A, B};
use warpwave_lane::{Format, Integer, Mask, MaskDst, Relation, Src};

use super::{Lowered, Lowering};
use crate::bits::{differ, packed};
use crate::sass::modifiers;
use crate::sass::operand::{Operand, Value};

/// The classes of [`Classify`] that are NaNs.
const NANS: Src = Src::Constant(3);

/// Takes the modifier that joins a comparison's result with a predicate, as a truth table.
fn join(it: &mut Lowering<'_, '_>) -> u8 {
    it.one_of(&[("AND", A & B), ("OR", A | B), ("XOR", A ^ B)]).unwrap_or(A & B)
}

/// Compares the next two operands, or each of their two halves. With `.EX` they are upper words, and a last predicate
/// has the result for the lower ones. Gives the results, and the predicate that they are to be joined with.
fn compared(it: &mut Lowering<'_, '_>, relation: Relation) -> Lowered<(Vec<Mask>, Mask)> {
    let format = it.format();
    let is_chained = format.is_none() && it.has("EX");
    let function = match format {
        Some(format) => FloatCompare(format, relation),
        None => Compare { integer: it.integer(), relation, is_chained },
    };
    it.take_mode(format.is_some_and(|format| format != Format::F64));
    let left = it.elements()?;
    let right = it.elements()?;
    let other = it.condition().unwrap_or(Mask::TRUE);
    let lower = it.condition();
    it.ensure(lower.is_some() == is_chained)?;
    let test = |(a, b)| {
        let holds = it.emit.test(function, &[a, b]);
        it.emit.last().condition = lower.unwrap_or(Mask::FALSE);
        holds
    };
    Ok((left.into_iter().zip(right).map(test).collect(), other))
}

/// `DSETP.MIN` and `.MAX` say that `a` is the one to take, and then that both are NaN.
fn choice_of_doubles(it: &mut Lowering<'_, '_>) -> Lowered<(Vec<Mask>, Mask)> {
    let format = Format::F64;
    it.ensure(it.format() == Some(format))?;
    let takes_least = it.one_of(&[("MIN", true), ("MAX", false)])?;
    let [a, b] = it.values()?;
    let function =
        if takes_least { FloatMinimum { format, keeps_nan: false } } else { FloatMaximum { format, keeps_nan: false } };
    let chosen = it.emit.compute(function, &[a, b]);
    let a_wins =
        if takes_least { differ(it.emit, chosen, b, Pair) } else { differ(it.emit, chosen, a, Pair).negated() };
    let [a_is_nan, b_is_nan] = [a, b].map(|number| it.emit.test(Classify(format), &[number, NANS]));
    let results = vec![it.emit.combine(A & !B, &[a_wins, a_is_nan]), it.emit.combine(A & B, &[a_is_nan, b_is_nan])];
    Ok((results, it.condition().unwrap_or(Mask::TRUE)))
}

/// Writes two predicates, either of which the other's table may read.
fn set_both(it: &mut Lowering<'_, '_>, flags: [MaskDst; 2], tables: [u8; 2], conditions: [&[Mask]; 2]) {
    if flags[1] == MaskDst::Nowhere {
        return it.set(flags[0], tables[0], conditions[0]);
    }
    let second = it.emit.combine(tables[1], conditions[1]);
    it.set(flags[0], tables[0], conditions[0]);
    it.set(flags[1], A, &[second]);
}

/// `ISETP p, q, a, b, r` and its like. `q` gets the opposite result, or that for the upper halves.
pub(in crate::sass) fn to_predicates(it: &mut Lowering<'_, '_>) -> Lowered {
    let join = join(it);
    let flags = [it.flag(), it.flag()];
    let (results, other) = match it.choose(modifiers::relation) {
        Some(relation) => compared(it, relation)?,
        None => choice_of_doubles(it)?,
    };
    let second = results.get(1).copied().unwrap_or(results[0].negated());
    let table = if join == A & B && other == Mask::TRUE { A } else { join };
    set_both(it, flags, [table; 2], [&[results[0], other], &[second, other]]);
    Ok(())
}

/// `FSET` and `HSET2` give all ones for true, or 1.0 with `.BF`.
pub(in crate::sass) fn to_register(it: &mut Lowering<'_, '_>) -> Lowered {
    let join = join(it);
    let relation = it.require(modifiers::relation)?;
    let format = it.format().unwrap_or(Format::F32);
    let yes = Src::Constant(if it.has("BF") { format.one() } else { format.mask() });
    let result = it.result()?;
    let (results, other) = compared(it, relation)?;
    let number = |holds| {
        let holds = it.emit.combine(join, &[holds, other]);
        it.emit.select(holds, yes, Src::ZERO, Word)
    };
    let numbers: Vec<_> = results.into_iter().map(number).collect();
    let word = packed(it.emit, format.bits(), &numbers);
    it.emit.assign(result, word, Word);
    Ok(())
}

/// Takes a predicate, or `R2.SIGN`, which is a register's top bit.
fn bit(it: &mut Lowering<'_, '_>) -> Lowered<Mask> {
    match it.peek() {
        Some(Operand { value: Value::Predicate(_), .. }) => it.condition().ok_or_else(|| it.unknown_operand()),
        Some(&Operand { value, selector: Some("SIGN"), negated: false, inverted: false, absolute: false, .. }) => {
            it.skip();
            let word = it.source(value, 1)?;
            Ok(it.emit.test(LaneFunction::compare(Integer::S32, Relation::LESS), &[word, Src::ZERO]))
        }
        _ => it.refuse(),
    }
}

/// `PLOP3.LUT p, q, a, b, c, table_p, table_q`.
pub(in crate::sass) fn predicate_logic(it: &mut Lowering<'_, '_>) -> Lowered {
    it.ignore(&["LUT"]);
    let flags = [it.flag(), it.flag()];
    let bits = [bit(it)?, bit(it)?, bit(it)?];
    let tables = [it.immediate(0xff)? as u8, it.immediate(0xff)? as u8];
    set_both(it, flags, tables, [&bits; 2]);
    Ok(())
}
