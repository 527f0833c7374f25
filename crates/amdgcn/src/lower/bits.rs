//! The longer meanings of moves and of operations on bits.

use warpwave_lane::LaneFunction::*;
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::table::{A, B, C};
use warpwave_lane::{Dst, MaskDst, Src};

use super::alu;
use super::lowering::{Lowered, Lowering};
use super::registers::{EXEC, SCC};
use crate::operand::Half;

pub(crate) fn select(x: &mut Lowering<'_>, [a, b, _]: [Src; 3]) -> Src {
    x.apply(Select(x.kind().width()), &[a, b])
}

/// `op_sel` picks the word of each source.
pub(crate) fn move_words(x: &mut Lowering<'_>) -> Lowered {
    let upper_words = x.bits("op_sel").unwrap_or(0);
    x.bits("op_sel_hi");
    let mut word =
        |source: usize| x.plain(1 + source).and_then(|pair| alu::number_of(x, pair, (upper_words >> source) & 1 == 1));
    let words = [word(0)?, word(1)?];
    let both = x.apply(Join, &words);
    x.emitter.assign(x.destination(0)?, both, Pair);
    Ok(())
}

pub(crate) fn swap(x: &mut Lowering<'_>) -> Lowered {
    let mut copy = |slot: usize| {
        let value = x.destination(slot)?.src();
        Ok(if x.operand(slot)?.half == Some(Half::High) {
            x.field(value, 16, 16)
        } else {
            x.apply(Move(Word), &[value])
        })
    };
    let first = copy(0)?;
    let second = copy(1)?;
    alu::write(x, 0, second, false)?;
    alu::write(x, 1, first, false)
}

/// Combines a mask with EXEC, as the name says.
fn change_exec(x: &mut Lowering<'_>, mask: Src) {
    let table = match x.choice() {
        "and" => A & B,
        "or" => A | B,
        "xor" => A ^ B,
        "nand" => !(A & B),
        "nor" => !(A | B),
        "xnor" => !(A ^ B),
        "andn1" | "and_not0" => !A & B,
        "andn2" | "and_not1" => A & !B,
        "orn1" | "or_not0" => !A | B,
        _ => A | !B,
    };
    let function = Logic { width: x.kind().width(), table };
    let flag = if x.wants_flag { MaskDst::Cleared(SCC) } else { MaskDst::Nowhere };
    x.emitter.compute_into(Dst::Scalar(EXEC), function, &[mask, Src::Scalar(EXEC)]).flag = flag;
}

pub(crate) fn save_exec(x: &mut Lowering<'_>) -> Lowered {
    let width = x.kind().width();
    let saved = x.destination(0)?;
    let mut mask = x.plain(1)?;
    if mask == saved.src() {
        mask = x.apply(Move(width), &[mask]);
    }
    x.emitter.assign(saved, Src::Scalar(EXEC), width);
    change_exec(x, mask);
    Ok(())
}

pub(crate) fn write_exec(x: &mut Lowering<'_>) -> Lowered {
    let mask = x.plain(1)?;
    change_exec(x, mask);
    x.emitter.assign(x.destination(0)?, Src::Scalar(EXEC), x.kind().width());
    Ok(())
}

pub(crate) fn field_mask(x: &mut Lowering<'_>, [width, offset, _]: [Src; 3]) -> Src {
    let above = x.shift_left(Src::Constant(u64::MAX), width);
    let ones = x.logic(!A, &[above]);
    x.shift_left(ones, offset)
}

/// Spreads the bits apart in five steps, each of which moves half as many half as far.
pub(crate) fn replicate(x: &mut Lowering<'_>, [word, ..]: [Src; 3]) -> Src {
    let mut pair = x.extended(word, x.kind(), Pair);
    for distance in [16_u32, 8, 4, 2, 1] {
        let kept = u64::MAX / ((1 << distance) + 1);
        let moved = x.apply(ShiftLeft { width: Pair, wraps: true }, &[pair, distance.into()]);
        pair = x.logic_of(Pair, (A | B) & C, &[pair, moved, Src::Constant(kept)]);
    }
    x.apply(ShiftAdd(Pair), &[pair, 1.into(), pair])
}

pub(crate) fn count_and_add(x: &mut Lowering<'_>, word: Src, addend: Src) -> Src {
    let count = x.apply(CountOnes(Word), &[word]);
    if addend == Src::ZERO { count } else { x.apply(Add(Word), &[count, addend]) }
}

/// Zero gives -1.
pub(crate) fn leading_zeros(x: &mut Lowering<'_>, value: Src) -> Src {
    let width = x.kind().width();
    let has_one = x.test(Move(width), &[value]);
    let count = x.apply(LeadingZeros(width), &[value]);
    x.emitter.select(has_one, count, u32::MAX.into(), Word)
}

pub(crate) fn trailing_zeros(x: &mut Lowering<'_>, value: Src) -> Src {
    let reversed = x.apply(ReverseBits(x.kind().width()), &[value]);
    leading_zeros(x, reversed)
}
