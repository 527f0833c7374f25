//! Logic, shifts and bit fields.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::table::{A, B};
use warpwave_lane::{Integer, Mask, MaskDst, Src};

use super::{Lowered, Lowering};
use crate::bits;
use crate::sass::modifiers;

/// `LOP3.LUT [p], d, a, b, c, table, q`, where `p` becomes `d != 0 || q`.
pub(in crate::sass) fn logic(it: &mut Lowering<'_, '_>) -> Lowered {
    it.ignore(&["LUT"]);
    let is_nonzero = it.flag();
    let result = it.result()?;
    let sources = it.values::<3>()?;
    let table = it.immediate(0xff)? as u8;
    let or_else = it.condition().unwrap_or(Mask::FALSE);
    let flag = if is_nonzero == MaskDst::Nowhere { is_nonzero } else { it.emit.temporary_mask() };
    it.emit.compute_into(result, LaneFunction::logic(table), &sources).flag = flag;
    it.set(is_nonzero, if or_else == Mask::FALSE { A } else { A | B }, &[flag.mask(), or_else]);
    Ok(())
}

/// `SHF d, lower, n, upper` shifts `upper:lower`, and keeps its lower word or, with `.HI`, its upper one. The count
/// stops at the type's width, or wraps with `.W`.
pub(in crate::sass) fn funnel_shift(it: &mut Lowering<'_, '_>) -> Lowered {
    let is_left = it.one_of(&[("L", true), ("R", false)])?;
    let integer = it.require(|modifier| modifiers::integer(modifier).filter(|integer| integer.bits() >= 32))?;
    let wraps = it.has("W");
    let keeps_upper = it.has("HI");
    let result = it.result()?;
    let [lower, count, upper] = it.values()?;
    let shift = |integer: Integer| match is_left {
        true => ShiftLeft { width: integer.width(), wraps },
        false => ShiftRight { integer, wraps },
    };
    let is_checked = !wraps && !matches!(count, Src::Constant(_));
    // One word is out of reach if the bits move away from it.
    let lower = if !is_left && keeps_upper { Src::ZERO } else { lower };
    let upper = if is_left && !keeps_upper { Src::ZERO } else { upper };
    if integer.width() == Pair && !matches!(count, Src::Constant(..32)) {
        let pair = it.emit.compute(Join, &[lower, upper]);
        let shifted = it.emit.compute(shift(integer), &[pair, count]);
        it.emit.last().is_checked = is_checked;
        it.emit.assign(result, shifted.word(keeps_upper.into()), Word);
    } else if keeps_upper && lower == Src::ZERO {
        it.emit.compute_into(result, shift(Integer::new(32, integer.is_signed)), &[upper, count]).is_checked =
            is_checked;
    } else if !keeps_upper && upper == Src::ZERO {
        it.emit.compute_into(result, shift(Integer::U32), &[lower, count]).is_checked = is_checked;
    } else {
        it.emit.compute_into(result, Funnel { is_left, wraps }, &[lower, upper, count]);
    }
    Ok(())
}

/// `PRMT d, a, selector, b`, as PTX's `prmt`.
pub(in crate::sass) fn permute(it: &mut Lowering<'_, '_>) -> Lowered {
    let mode = it.choose(bits::permutation_mode);
    let result = it.result()?;
    let [a, selector, b] = it.values()?;
    let picked = bits::permute(it.emit, mode, a, b, selector);
    it.emit.assign(result, picked, Word);
    Ok(())
}

/// `FLO`, as PTX's `bfind`. `.SH` counts from the top.
pub(in crate::sass) fn find_leading(it: &mut Lowering<'_, '_>) -> Lowered {
    let integer = it.integer();
    let from_top = it.has("SH");
    let result = it.result()?;
    it.unknown_flags()?;
    let value = it.value()?;
    let place = bits::find_leading(it.emit, integer, from_top, value);
    it.emit.assign(result, place, Word);
    Ok(())
}

/// `BMSK d, start, bits`.
pub(in crate::sass) fn mask(it: &mut Lowering<'_, '_>) -> Lowered {
    let wraps = it.has("W");
    let result = it.result()?;
    let [start, count] = it.values()?;
    let mask = bits::field_mask(it.emit, wraps, start, count);
    it.emit.assign(result, mask, Word);
    Ok(())
}

/// `SGXT d, a, bits`.
pub(in crate::sass) fn extend(it: &mut Lowering<'_, '_>) -> Lowered {
    let wraps = it.has("W");
    let integer = it.integer();
    let result = it.result()?;
    let [value, count] = it.values()?;
    let extended = bits::extend(it.emit, integer, wraps, value, count);
    it.emit.assign(result, extended, Word);
    Ok(())
}
