//! Integer arithmetic.

use warpwave_lane::LaneFunction::*;
use warpwave_lane::Width::{self, Pair, Word};
use warpwave_lane::table::{A, B};
use warpwave_lane::{Dst, Emitter, Integer, Mask, MaskDst, Src};

use super::lowering::Term;
use super::{Lowered, Lowering};
use crate::bits::{by_element, inverted, part};
use crate::sass::modifiers;
use crate::sass::signature::Kind;

/// A sum of terms and carries, with where its own carries go.
struct Sum {
    result: Dst,
    width: Width,
    terms: Vec<Term>,
    /// The predicates that `.X` adds.
    carries_in: Vec<Mask>,
    /// The sum can carry twice. The first says that it carried, and the second that it did so twice.
    carries_out: [MaskDst; 2],
}

impl Sum {
    fn emit(mut self, it: &mut Lowering<'_, '_>) -> Lowered {
        self.terms.retain(|term| term.value != Src::ZERO || term.is_inverted);
        self.carries_in.retain(|&carry| carry != Mask::FALSE);
        if self.carries_in.is_empty() && self.carries_out == [MaskDst::Nowhere; 2] {
            self.emit_plain(it);
            return Ok(());
        }
        self.carries_in.extend(self.terms.iter().filter(|term| term.is_negated).map(|_| Mask::TRUE));
        let additions = self.terms.len().saturating_sub(1).max(self.carries_in.len()).max(1);
        it.ensure(additions <= 2)?;
        let bits = |term: &Term| if term.is_inverted { inverted(it.emit, term.value, self.width) } else { term.value };
        let values: Vec<_> = self.terms.iter().map(bits).collect();
        let value = |index: usize| values.get(index).copied().unwrap_or(Src::ZERO);
        let mut total = value(0);
        let mut carries = [Mask::FALSE; 2];
        for (index, carry) in carries.iter_mut().enumerate().take(additions) {
            let flag =
                if self.carries_out == [MaskDst::Nowhere; 2] { MaskDst::Nowhere } else { it.emit.temporary_mask() };
            total = it.emit.compute(AddCarry(self.width), &[total, value(index + 1)]);
            it.emit.last().condition = self.carries_in.get(index).copied().unwrap_or(Mask::FALSE);
            it.emit.last().flag = flag;
            *carry = flag.mask();
        }
        it.emit.assign(self.result, total, self.width);
        it.set(self.carries_out[0], if additions == 1 { A } else { A | B }, &carries);
        it.set(self.carries_out[1], A & B, &carries);
        Ok(())
    }

    /// Without carries, a negated term is simply subtracted.
    fn emit_plain(&self, it: &mut Lowering<'_, '_>) {
        let added = self.terms.iter().filter(|term| !term.is_negated);
        let added: Vec<_> = added.map(|&term| it.signed(term, self.width)).collect();
        let mut total = match added[..] {
            [] => Src::ZERO,
            [only] => only,
            _ => it.emit.compute(Add(self.width), &added),
        };
        for term in self.terms.iter().filter(|term| term.is_negated) {
            total = it.emit.compute(Subtract(self.width), &[total, term.value]);
        }
        it.emit.assign(self.result, total, self.width);
    }
}

fn plain(value: Src) -> Term {
    Term { value, is_inverted: false, is_negated: false }
}

/// With `.X`, the upper word of a negation gets its one from the carry, however the sign is printed.
fn term(it: &mut Lowering<'_, '_>, is_extended: bool) -> Lowered<Term> {
    let term = it.term()?;
    it.ensure(term.is_inverted || !term.is_negated)?;
    Ok(Term { is_negated: term.is_negated && !is_extended, ..term })
}

/// The predicates that end the instruction, which it has just if it is `.X`.
fn carries_in(it: &mut Lowering<'_, '_>, is_extended: bool) -> Lowered<Vec<Mask>> {
    let carries: Vec<_> = std::iter::from_fn(|| it.condition()).collect();
    it.ensure(carries.is_empty() != is_extended)?;
    Ok(carries)
}

/// `IADD3 d, [p, [q]], a, b, c`, and `IADD` with two terms.
pub(in crate::sass) fn add(it: &mut Lowering<'_, '_>) -> Lowered {
    let is_extended = it.has("X");
    let width = it.integer().width();
    let result = it.result()?;
    let carries_out = [it.flag(), it.flag()];
    let mut terms = Vec::with_capacity(3);
    while let Some(Kind::Term(_)) = it.kind() {
        terms.push(term(it, is_extended)?);
    }
    Sum { result, width, terms, carries_in: carries_in(it, is_extended)?, carries_out }.emit(it)
}

/// `IMAD d, [p], a, b, c`. With `.WIDE` or `.HI`, `c` has 64 bits, and `.HI` keeps the sum's upper word.
pub(in crate::sass) fn multiply_add(it: &mut Lowering<'_, '_>) -> Lowered {
    // These only say what the compiler uses the instruction for.
    it.ignore(&["MOV", "SHL", "IADD"]);
    let is_signed = it.integer().is_signed;
    let is_extended = it.has("X");
    let is_wide = it.has("WIDE");
    let is_long = is_wide || it.has("HI");
    let result = it.result()?;
    let carry_out = it.flag();
    let [a, b] = it.values()?;
    let c = term(it, is_extended)?;
    let carries_in = carries_in(it, is_extended)?;
    if is_long {
        let addend = if c.is_inverted { inverted(it.emit, c.value, Pair) } else { c.value };
        let sum = it.emit.compute(MultiplyWide { is_signed }, &[a, b, addend]);
        let otherwise = if c.is_negated { Mask::TRUE } else { Mask::FALSE };
        it.emit.last().condition = carries_in.first().copied().unwrap_or(otherwise);
        it.emit.last().flag = carry_out;
        it.emit.assign(result, sum.word((!is_wide).into()), if is_wide { Pair } else { Word });
        return Ok(());
    }
    it.ensure(carry_out == MaskDst::Nowhere)?;
    let terms = match (a, b) {
        (Src::ZERO, _) | (_, Src::ZERO) => vec![c],
        (_, Src::Constant(1)) => vec![plain(a), c],
        _ => {
            let addend = it.signed(c, Word);
            vec![plain(match b {
                Src::Constant(factor) if factor.is_power_of_two() => {
                    it.emit.compute(ShiftAdd(Word), &[a, factor.ilog2().into(), addend])
                }
                _ => it.emit.compute(MultiplyAdd(Word), &[a, b, addend]),
            })]
        }
    };
    Sum { result, width: Word, terms, carries_in, carries_out: [MaskDst::Nowhere; 2] }.emit(it)
}

/// `LEA d, [p], a, b, n` is `(a << n) + b`. `LEA.HI d, [p], a, b, c, n` takes the upper word of `c:a << n` instead,
/// and `.SX32` has the sign of `a` in place of `c`. The sign on `a` applies after the shift.
pub(in crate::sass) fn shift_add(it: &mut Lowering<'_, '_>) -> Lowered {
    let is_upper = it.has("HI");
    let is_extended = it.has("X");
    let extends_sign = is_upper && it.has("SX32");
    let result = it.result()?;
    let carries_out = [it.flag(), MaskDst::Nowhere];
    let a = term(it, is_extended)?;
    let b = term(it, is_extended)?;
    let c = it.if_present(Lowering::value)?;
    it.ensure(c.is_some() == (is_upper && !extends_sign))?;
    let count = it.immediate(31)?;
    let carries_in = carries_in(it, is_extended)?;
    if !is_upper && !is_extended && !a.is_inverted && carries_out[0] == MaskDst::Nowhere {
        let addend = it.signed(b, Word);
        it.emit.compute_into(result, ShiftAdd(Word), &[a.value, count.into(), addend]);
        return Ok(());
    }
    let shifted = if extends_sign {
        it.emit.compute(ShiftRight { integer: Integer::S32, wraps: false }, &[a.value, (32 - count).into()])
    } else if let Some(c) = c {
        it.emit.compute(Funnel { is_left: true, wraps: false }, &[a.value, c, count.into()])
    } else {
        it.emit.compute(ShiftLeft { width: Word, wraps: false }, &[a.value, count.into()])
    };
    Sum { result, width: Word, terms: vec![Term { value: shifted, ..a }, b], carries_in, carries_out }.emit(it)
}

/// The sum of the next two terms, element by element.
fn sum_of_elements(it: &mut Lowering<'_, '_>, element: Integer, saturates: bool) -> Lowered<Src> {
    let terms = [it.term()?, it.term()?];
    it.ensure(terms.iter().all(|term| term.is_negated == term.is_inverted))?;
    // To saturate, the sum is taken in a type that holds it.
    let width = if saturates { Pair } else { Word };
    let add = |emit: &mut Emitter, parts: [Src; 2]| {
        let mut total = Src::ZERO;
        for (mut value, term) in parts.into_iter().zip(terms) {
            if saturates {
                value = emit.compute(ConvertInteger { from: element, to: Integer::S64, saturates: false }, &[value]);
            }
            let function = if term.is_negated { Subtract(width) } else { Add(width) };
            total =
                if total == Src::ZERO && !term.is_negated { value } else { emit.compute(function, &[total, value]) };
        }
        if saturates {
            emit.compute(ConvertInteger { from: Integer::S64, to: element, saturates }, &[total])
        } else {
            total
        }
    };
    Ok(by_element(it.emit, element.bits(), terms.map(|term| term.value), add))
}

/// `VIADD d, a, b`, on words or on their elements. `.ISAT` saturates.
pub(in crate::sass) fn add_elements(it: &mut Lowering<'_, '_>) -> Lowered {
    let stated = it.choose(|modifier| modifiers::elements(modifier).or((modifier == "S32").then_some(Integer::S32)));
    let saturates = stated.is_some() && it.has("ISAT");
    let result = it.result()?;
    let Some(element) = stated else {
        let terms = vec![term(it, false)?, term(it, false)?];
        return Sum { result, width: Word, terms, carries_in: Vec::new(), carries_out: [MaskDst::Nowhere; 2] }.emit(it);
    };
    let sum = sum_of_elements(it, element, saturates)?;
    it.emit.assign(result, sum, Word);
    Ok(())
}

/// The minimum of the sources where the predicate after them holds, and the maximum elsewhere. `.RELU` clamps it to zero.
fn choose_extreme(it: &mut Lowering<'_, '_>, adds_first: bool) -> Lowered {
    let element = it.choose(modifiers::elements).unwrap_or(it.integer());
    let clamps_to_zero = it.has("RELU");
    it.unknown_flags()?;
    let result = it.result()?;
    it.unknown_flags()?;
    let mut values = if adds_first { vec![sum_of_elements(it, element, false)?] } else { Vec::new() };
    while let Some(Kind::Term(_)) = it.kind() {
        it.ensure(element.bits() >= 32 || it.peek().is_some_and(|operand| !operand.negated))?;
        values.push(it.value()?);
    }
    let takes_least = it.condition().ok_or_else(|| it.unknown_operand())?;
    let chained = it.condition();
    it.ensure(chained.is_none_or(|chained| chained == Mask::FALSE))?;
    let width = element.width();
    let choose = |emit: &mut Emitter, function, a, b| {
        by_element(emit, element.bits(), [a, b], |emit, parts| emit.compute(function, &parts))
    };
    let mut fold = |function| values[1..].iter().fold(values[0], |all, &next| choose(it.emit, function, all, next));
    let least = if takes_least == Mask::FALSE { Src::ZERO } else { fold(Minimum(element)) };
    let greatest = if takes_least == Mask::TRUE { Src::ZERO } else { fold(Maximum(element)) };
    let chosen = it.emit.select(takes_least, least, greatest, width);
    let clamped = if clamps_to_zero { choose(it.emit, Maximum(element), chosen, Src::ZERO) } else { chosen };
    it.emit.assign(result, clamped, width);
    Ok(())
}

pub(in crate::sass) fn extreme(it: &mut Lowering<'_, '_>) -> Lowered {
    choose_extreme(it, false)
}

/// `VIADDMNMX` has the sum of two terms as its first source.
pub(in crate::sass) fn extreme_of_sum(it: &mut Lowering<'_, '_>) -> Lowered {
    choose_extreme(it, true)
}

/// `IDP.4A` adds four products of bytes to `c`. `IDP.2A` multiplies the halves of `a` by two bytes of `b`.
pub(in crate::sass) fn dot_product(it: &mut Lowering<'_, '_>) -> Lowered {
    let count = it.one_of(&[("4A", 4), ("2A", 2)])?;
    it.ignore(&["LO"]);
    let offset = if count == 2 && it.has("HI") { 16 } else { 0 };
    let left = it.require(modifiers::integer)?;
    let right = it.require(modifiers::integer)?;
    it.ensure(left.bits() * count == 32 && right.bits() == 8)?;
    let result = it.result()?;
    let [a, b, c] = it.values()?;
    let b = part(it.emit, b, offset);
    it.emit.compute_into(result, Dot { a: left, b: right, sum: Integer::U32, saturates: false }, &[a, b, c]);
    Ok(())
}

/// `VABSDIFF d, a, b, c` is `|a - b| + c`.
pub(in crate::sass) fn distance(it: &mut Lowering<'_, '_>) -> Lowered {
    let element = it.integer();
    it.apply(Distance { element, sums: true })
}

/// `VABSDIFF4` gives the distance of each pair of bytes, or with `.ACC` their sum plus `c`.
pub(in crate::sass) fn byte_distances(it: &mut Lowering<'_, '_>) -> Lowered {
    let element = Integer::new(8, !it.has("U8"));
    let sums = it.has("ACC");
    let result = it.result()?;
    let sources = it.values::<3>()?;
    it.emit.compute_into(result, Distance { element, sums }, &sources);
    it.ensure(sums || sources[2] == Src::ZERO)
}
