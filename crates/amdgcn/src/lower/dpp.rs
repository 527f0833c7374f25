//! Data-parallel primitives: the first source comes from another lane, mostly of the same row of 16.

use warpwave_lane::table::{A, B};
use warpwave_lane::{Action, Mask, MaskDst, Src, Unreadable};

use super::lowering::{Lowered, Lowering};
use crate::form::DPP_PATTERNS;
use crate::operand::Setting;

/// The number of no lane.
const NONE: u32 = u32::MAX;

/// The lane that `lane` reads.
fn source_lane(pattern: &str, setting: &Setting<'_>, lane: u32) -> Option<u32> {
    let place = lane % 16;
    let in_row = |place: u32| if place < 16 { (lane & !15) | place } else { NONE };
    Some(match (pattern, setting) {
        ("quad_perm", Setting::List(list)) if list.len() == 4 => (lane & !3) | u32::from(list[lane as usize % 4] & 3),
        ("dpp8", Setting::List(list)) if list.len() == 8 => (lane & !7) | u32::from(list[lane as usize % 8] & 7),
        ("row_shl", &Setting::Integer(count @ 0..16)) => in_row(place + count as u32),
        ("row_shr", &Setting::Integer(count @ 0..16)) => in_row(place.wrapping_sub(count as u32)),
        ("row_ror", &Setting::Integer(count @ 0..16)) => in_row(place.wrapping_sub(count as u32) % 16),
        ("row_share" | "row_newbcast", &Setting::Integer(shared @ 0..16)) => in_row(shared as u32),
        ("row_xmask", &Setting::Integer(mask @ 0..16)) => lane ^ mask as u32,
        ("row_mirror", _) => lane ^ 15,
        ("row_half_mirror", _) => lane ^ 7,
        ("row_bcast", Setting::Integer(15)) => (lane & !15).wrapping_sub(1),
        ("row_bcast", Setting::Integer(31)) => (lane & !31).wrapping_sub(1),
        ("wave_shl", Setting::Integer(1)) => lane + 1,
        ("wave_shr", Setting::Integer(1)) => lane.wrapping_sub(1),
        ("wave_rol", Setting::Integer(1)) => (lane + 1) % 64,
        ("wave_ror", Setting::Integer(1)) => (lane + 63) % 64,
        _ => return None,
    })
}

/// The first source as each lane sees it. The lanes that DPP disables run none of the instruction's later operations.
pub(super) fn gather(x: &mut Lowering<'_>, value: Src, words: u16) -> Lowered<Src> {
    let Some(pattern) = x.form.instruction.modifiers.iter().find(|modifier| DPP_PATTERNS.contains(&modifier.name))
    else {
        return Ok(value);
    };
    x.take_with(pattern.name, |setting| source_lane(pattern.name, setting, 0))
        .ok_or_else(|| x.bad_modifier(pattern.name))?;
    let from = x.emitter.pattern(|lane| source_lane(pattern.name, &pattern.setting, lane).unwrap_or(NONE));
    let readable = if x.setting("fi") == Some(1) { Mask::TRUE } else { x.emitter.lanes };
    // For a historical reason, `bound_ctrl:0` sets the bit too.
    let fills_zero = x.take("bound_ctrl") || pattern.name == "dpp8";
    let reached = if fills_zero { MaskDst::Nowhere } else { x.emitter.temporary_mask() };
    let result = x.emitter.temporary_vectors(words);
    for word in 0..words {
        let value = value.word(word);
        x.emitter.push(Action::Gather {
            result: result.word(word),
            reached,
            value,
            from,
            readable,
            otherwise: Unreadable::Zero,
        });
    }
    let rows = x.setting("row_mask").unwrap_or(15);
    let banks = x.setting("bank_mask").unwrap_or(15);
    let enabled: u64 =
        (0..64).filter(|lane| (rows >> (lane / 16)) & (banks >> (lane / 4 % 4)) & 1 == 1).map(|lane| 1 << lane).sum();
    if enabled != u64::MAX || !fills_zero {
        let enabled = if enabled == u64::MAX { Mask::TRUE } else { x.as_mask(Src::Constant(enabled)) };
        x.emitter.lanes = x.emitter.combine(A & B, &[enabled, reached.mask()]);
    }
    Ok(result.src())
}
