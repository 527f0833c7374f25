//! Integer arithmetic. An opcode that also takes floats hands those on.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::{Emitter, Integer, Mask, MaskDst, Src};

use super::{clamped, each, float, resized};
use crate::bits::part;
use crate::ptx::lowering::{CARRY, Lowering, Outcome};
use crate::ptx::types::{DataType, Scalar};
use warpwave_isa::refusal::Cause;

fn integer_of(it: &mut Lowering<'_, '_, '_>, kind: DataType) -> Outcome<Integer> {
    if matches!(kind.element, Scalar::Bits(_)) {
        it.object(Cause::Modifier, "needs a signed or an unsigned type");
    }
    kind.integer().filter(|integer| integer.bits() >= 16).ok_or_else(|| it.unknown_operand())
}

fn saturated_sum(emit: &mut Emitter, function: LaneFunction, words: [Src; 2]) -> Src {
    let wide = words.map(|word| resized(emit, word, Integer::S32, Integer::S64));
    let sum = emit.compute(function, &wide);
    clamped(emit, sum, Integer::S64, Integer::S32)
}

pub fn add(it: &mut Lowering<'_, '_, '_>, subtracts: bool) -> Outcome {
    let kind = it.kind()?;
    if kind.format().is_some() {
        return float::add(it, kind, subtracts);
    }
    let integer = integer_of(it, kind)?;
    let sources = it.sources(kind)?;
    let function = |width| if subtracts { Subtract(width) } else { Add(width) };
    let sum = if kind == Integer::S32.into() && it.has("sat") {
        saturated_sum(it.emit, function(Pair), sources)
    } else if integer.bits() >= 32 && it.has("cc") {
        carried(it.emit, integer, sources, Carry { subtracts, is_read: false, is_written: true })
    } else {
        each(it.emit, kind, sources, |emit, sources| emit.compute(function(integer.width()), &sources))
    };
    it.give(sum, kind)
}

#[derive(Clone, Copy)]
struct Carry {
    subtracts: bool,
    is_read: bool,
    is_written: bool,
}

/// The hardware subtracts by adding the inverse, so its flag is set when there is no borrow.
fn carried(emit: &mut Emitter, integer: Integer, sources: [Src; 2], carry: Carry) -> Src {
    let as_flag = |mask: Mask| if carry.subtracts { mask.negated() } else { mask };
    let width = integer.width();
    let flag = emit.temporary_mask();
    let sum = emit.compute(if carry.subtracts { SubtractBorrow(width) } else { AddCarry(width) }, &sources);
    if carry.is_read {
        emit.last().condition = as_flag(Mask::of(CARRY));
    }
    if carry.is_written {
        emit.last().flag = flag;
        emit.set(MaskDst::Merged(CARRY), as_flag(flag.mask()));
    }
    sum
}

pub fn add_carried(it: &mut Lowering<'_, '_, '_>, subtracts: bool) -> Outcome {
    let integer = it.integer()?;
    let sources = it.sources(integer)?;
    let carry = Carry { subtracts, is_read: true, is_written: it.has("cc") };
    let sum = carried(it.emit, integer, sources, carry);
    it.give(sum, integer)
}

fn half_of_product(it: &mut Lowering<'_, '_, '_>, integer: Integer) -> Outcome<LaneFunction> {
    it.pick_one(&[("lo", MultiplyAdd(integer.width())), ("hi", MultiplyHigh(integer))])
}

pub fn multiply(it: &mut Lowering<'_, '_, '_>, adds: bool) -> Outcome {
    let kind = it.kind()?;
    if kind.format().is_some() {
        return if adds { float::multiply_add(it, kind) } else { float::multiply(it, kind) };
    }
    let integer = integer_of(it, kind).and_then(|integer| if kind.count == 1 { Ok(integer) } else { it.refuse() })?;
    it.expect_one_of(&["lo", "hi", "wide"]);
    let is_wide = integer.bits() <= 32 && it.has("wide");
    let result = Integer::new(integer.bits() << u32::from(is_wide), integer.is_signed);
    let [a, b] = it.sources(kind)?;
    let c = if adds { it.source(result)? } else { Src::ZERO };
    let value = if is_wide && result.bits() == 64 {
        it.emit.compute(MultiplyWide { is_signed: integer.is_signed }, &[a, b, c])
    } else if is_wide {
        let [a, b] = [a, b].map(|short| resized(it.emit, short, integer, result));
        it.emit.compute(MultiplyAdd(Word), &[a, b, c])
    } else {
        match half_of_product(it, integer)? {
            half if adds && it.has("cc") => {
                let product = it.emit.compute(half, &[a, b]);
                carried(it.emit, integer, [product, c], Carry { subtracts: false, is_read: false, is_written: true })
            }
            half @ MultiplyHigh(_) if adds => {
                let product = it.emit.compute(half, &[a, b]);
                add_to_high(it, integer, product, c)
            }
            half => it.emit.compute(half, &[a, b, c]),
        }
    };
    it.give(value, result)
}

fn add_to_high(it: &mut Lowering<'_, '_, '_>, integer: Integer, high: Src, addend: Src) -> Src {
    match integer == Integer::S32 && it.has("sat") {
        true => saturated_sum(it.emit, Add(Pair), [high, addend]),
        false => it.emit.compute(Add(integer.width()), &[high, addend]),
    }
}

pub fn multiply_carried(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let integer = it.integer()?;
    let half = half_of_product(it, integer)?;
    let [a, b, c] = it.sources(integer)?;
    let product = it.emit.compute(half, &[a, b]);
    let carry = Carry { subtracts: false, is_read: true, is_written: it.has("cc") };
    let sum = carried(it.emit, integer, [product, c], carry);
    it.give(sum, integer)
}

/// The upper half of the 48 bits starts at bit 16.
pub fn multiply_24(it: &mut Lowering<'_, '_, '_>, adds: bool) -> Outcome {
    let integer = it.pick_one(&[("s32", Integer::S32), ("u32", Integer::U32)])?;
    let is_high = it.pick_one(&[("lo", false), ("hi", true)])?;
    let factors: [Src; 2] = it.sources(integer)?;
    let [a, b] = factors.map(|factor| resized(it.emit, factor, Integer::new(24, integer.is_signed), integer));
    let c = if adds { it.source(integer)? } else { Src::ZERO };
    let value = if is_high {
        let product = it.emit.compute(MultiplyWide { is_signed: integer.is_signed }, &[a, b]);
        let high = it.emit.compute(Funnel { is_left: false, wraps: false }, &[product, product.word(1), 16.into()]);
        add_to_high(it, integer, high, c)
    } else {
        it.emit.compute(MultiplyAdd(Word), &[a, b, c])
    };
    it.give(value, integer)
}

fn checked(it: &mut Lowering<'_, '_, '_>, integer: Integer, function: fn(Integer) -> LaneFunction) -> Outcome {
    let whole = Integer::new(integer.width().bits(), integer.is_signed);
    let sources: [Src; 2] = it.sources(integer)?;
    let sources = sources.map(|source| resized(it.emit, source, integer, whole));
    let value = it.emit.compute(function(whole), &sources);
    it.emit.last().is_checked = true;
    it.give(value, integer)
}

pub fn divide(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let kind = it.kind()?;
    if kind.format().is_some() {
        return float::divide(it, kind);
    }
    let integer = integer_of(it, kind)?;
    checked(it, integer, Divide)
}

pub fn remainder(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let integer = it.integer()?;
    checked(it, integer, Remainder)
}

pub fn absolute(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let kind = it.kind()?;
    if kind.format().is_some() {
        return float::change_sign(it, kind, true);
    }
    let integer = integer_of(it, kind)?;
    let sources = it.sources(kind)?;
    let value = each(it.emit, kind, sources, |emit, [a]| {
        let whole = resized(emit, a, integer, Integer::signed(integer.width().bits()));
        emit.compute(Absolute(integer.width()), &[whole])
    });
    it.give(value, kind)
}

pub fn negate(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let kind = it.kind()?;
    if kind.format().is_some() {
        return float::change_sign(it, kind, false);
    }
    let width = integer_of(it, kind)?.width();
    let sources = it.sources(kind)?;
    let value = each(it.emit, kind, sources, |emit, [a]| emit.compute(Subtract(width), &[Src::ZERO, a]));
    it.give(value, kind)
}

pub fn extreme(it: &mut Lowering<'_, '_, '_>, is_least: bool) -> Outcome {
    let kind = it.kind()?;
    if kind.format().is_some() {
        return float::extreme(it, kind, is_least);
    }
    let integer = integer_of(it, kind)?;
    let is_rectified = integer.is_signed && it.has("relu");
    let sources: [Src; 2] = it.sources(kind)?;
    let value = each(it.emit, kind, sources, |emit, sources| {
        let chosen = emit.compute(if is_least { Minimum(integer) } else { Maximum(integer) }, &sources);
        if is_rectified { emit.compute(Maximum(integer), &[chosen]) } else { chosen }
    });
    it.give(value, kind)
}

/// The greater of two integers less the lesser.
pub fn difference(emit: &mut Emitter, integer: Integer, sources: [Src; 2]) -> Src {
    let ordered = [Maximum(integer), Minimum(integer)].map(|function| emit.compute(function, &sources));
    emit.compute(Subtract(integer.width()), &ordered)
}

pub fn distance(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let integer = it.integer()?;
    let [a, b, c] = it.sources(integer)?;
    let distance = difference(it.emit, integer, [a, b]);
    let sum = it.emit.compute(Add(integer.width()), &[distance, c]);
    it.give(sum, integer)
}

/// `a` has elements of `bits` bits, and `b` has bytes.
pub fn dot(it: &mut Lowering<'_, '_, '_>, bits: u32) -> Outcome {
    let offset = if bits == 16 { it.pick_one(&[("lo", 0), ("hi", 16)])? } else { 0 };
    let a = Integer::new(bits, it.integer()?.is_signed);
    let b = Integer::new(8, it.integer()?.is_signed);
    let sum = Integer::new(32, a.is_signed || b.is_signed);
    let [elements, bytes, addend] = it.sources(sum)?;
    let bytes = part(it.emit, bytes, offset);
    let value = it.emit.compute(Dot { a, b, sum, saturates: false }, &[elements, bytes, addend]);
    it.give(value, sum)
}
