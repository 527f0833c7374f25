//! The longer meanings of integer arithmetic, and comparisons.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::table::{A, B, C};
use warpwave_lane::{Integer, Mask, Relation, Src};

use super::lowering::Lowering;
use crate::table::{Number, Type};

const RELATIONS: [&str; 16] =
    ["f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t"];

pub(crate) fn compare(x: &mut Lowering<'_>, [a, b, _]: [Src; 3]) -> Src {
    let name = match x.choice() {
        "ne" => "lg",
        "tru" => "t",
        name => name,
    };
    let relation = Relation::named(name, &RELATIONS).expect("the table names only relations");
    let function = if x.kind().is_float() {
        FloatCompare(x.format(), relation)
    } else {
        LaneFunction::compare(x.kind().integer(), relation)
    };
    x.apply(function, &[a, b])
}

/// Whether the top bit of a word is set.
fn is_negative(x: &mut Lowering<'_>, table: u8, words: [Src; 3]) -> Mask {
    let combined = x.apply(LaneFunction::logic(table), &words);
    x.test(ShiftRight { integer: Integer::U32, wraps: true }, &[combined, 31.into()])
}

/// The last operation's result, or with `clamp` this limit where it carried.
fn stopping_at(x: &mut Lowering<'_>, result: Src, limit: u64) -> Src {
    if !x.take("clamp") {
        return result;
    }
    let carry = x.last_flag();
    x.flag = Some(carry);
    x.emitter.select(carry, Src::Constant(limit), result, x.result_type.width())
}

pub(crate) fn add_carry(x: &mut Lowering<'_>, [a, b, _]: [Src; 3]) -> Src {
    let sum = x.apply(AddCarry(Word), &[a, b]);
    stopping_at(x, sum, u32::MAX.into())
}

pub(crate) fn subtract_borrow(x: &mut Lowering<'_>, [a, b, _]: [Src; 3]) -> Src {
    let difference = x.apply(SubtractBorrow(Word), &[a, b]);
    stopping_at(x, difference, 0)
}

/// A signed sum or difference whose flag is the overflow.
pub(crate) fn overflowing(x: &mut Lowering<'_>, function: LaneFunction, a: Src, b: Src) -> Src {
    let result = x.apply(function, &[a, b]);
    let can_overflow = if function == Add(Word) { !(A ^ B) } else { A ^ B };
    x.flag = x.wants_flag.then(|| is_negative(x, can_overflow & (A ^ C), [a, b, result]));
    result
}

pub(crate) fn shift_add(x: &mut Lowering<'_>, [a, b, c]: [Src; 3]) -> Src {
    // A pair is shifted by no more than 7.
    let count = if x.kind().bits == 64 { x.field(b, 0, 3) } else { b };
    x.apply(ShiftAdd(x.kind().width()), &[a, count, c])
}

/// SCC says whether the exact result has more than 32 bits.
pub(crate) fn scalar_shift_add(x: &mut Lowering<'_>, [a, b, _]: [Src; 3]) -> Src {
    let count = Src::from(x.choice().parse().unwrap_or(0));
    if x.wants_flag {
        let [a, b] = [a, b].map(|word| x.extended(word, x.kind(), Pair));
        let exact = x.apply(ShiftAdd(Pair), &[a, count, b]);
        x.flag = Some(x.test(Move(Word), &[exact.word(1)]));
    }
    x.apply(ShiftAdd(Word), &[a, count, b])
}

pub(crate) fn multiply_high(x: &mut Lowering<'_>, [a, b, _]: [Src; 3]) -> Src {
    let factors = [a, b].map(|factor| x.extended(factor, x.kind(), Word));
    x.apply(MultiplyHigh(Integer::new(32, x.kind().number == Number::Signed)), &factors)
}

/// The flag is bit 64 of the exact sum, which for signed numbers is its sign.
pub(crate) fn multiply_wide(x: &mut Lowering<'_>, [a, b, c]: [Src; 3]) -> Src {
    let is_signed = x.kind().number == Number::Signed;
    let sum = x.apply(MultiplyWide { is_signed }, &[a, b, c]);
    if !is_signed {
        return stopping_at(x, sum, u64::MAX);
    }
    let saturates = x.take("clamp");
    if !x.wants_flag && !saturates {
        return sum;
    }
    let upper_words = [x.apply(MultiplyHigh(Integer::S32), &[a, b]), c.word(1), sum.word(1)];
    let is_below_zero = is_negative(x, (A & B) | (A & C) | (B & C), upper_words);
    x.flag = Some(is_below_zero);
    if !saturates {
        return sum;
    }
    let overflows = is_negative(x, !(A ^ B) & (A ^ C), upper_words);
    let limit = x.emitter.select(is_below_zero, Src::Constant(i64::MIN as u64), Src::Constant(i64::MAX as u64), Pair);
    x.emitter.select(overflows, limit, sum, Pair)
}

/// Where the name leaves the signs open, `neg_lo` marks the sources whose elements are signed.
pub(super) fn element(x: &mut Lowering<'_>, kind: Type, source: u8) -> Integer {
    let is_marked = kind.number == Number::Bits && (x.bits("neg_lo").unwrap_or(0) >> source) & 1 == 1;
    Integer::new(kind.bits.into(), is_marked || kind.number == Number::Signed)
}

pub(crate) fn dot(x: &mut Lowering<'_>, sources: [Src; 3]) -> Src {
    let function = Dot {
        a: element(x, x.kind(), 0),
        b: element(x, x.kind(), 1),
        sum: x.result_type.integer(),
        saturates: x.take("clamp"),
    };
    x.apply(function, &sources)
}
