//! Moves between lanes.

use warpwave_lane::LaneFunction::{Add, Extract, Join};
use warpwave_lane::Width::Word;
use warpwave_lane::table::{A, B};
use warpwave_lane::{Action, Dst, Integer, Mask, MaskDst, Src, Unreadable};

use super::lowering::{Lowered, Lowering};
use super::{Counter, memory};
use crate::generation::Generation;
use crate::operand::Setting;

pub(crate) fn read_lane(x: &mut Lowering<'_>) -> Lowered {
    let lane = if x.form.slots.all().len() > 2 { Some(x.plain(2)?) } else { None };
    let action = Action::ReadLane { result: x.destination(0)?, value: x.plain(1)?, lane };
    x.emitter.push(action);
    Ok(())
}

pub(crate) fn write_lane(x: &mut Lowering<'_>) -> Lowered {
    let action = Action::WriteLane { result: x.destination(0)?, value: x.plain(1)?, lane: x.plain(2)? };
    x.emitter.push(action);
    Ok(())
}

/// Each lane reads the one that `from` names, whether or not that is active.
pub(super) fn fetch(x: &mut Lowering<'_>, result: Dst, value: Src, from: Src) {
    x.emitter.push(Action::Gather {
        result,
        reached: MaskDst::Nowhere,
        value,
        from,
        readable: Mask::TRUE,
        otherwise: Unreadable::Zero,
    });
}

/// Two scalars have four bits for each lane of a row, or a VGPR has them in each lane.
pub(crate) fn permute_rows(x: &mut Lowering<'_>) -> Lowered {
    let options = x.bits("op_sel").unwrap_or(0);
    let fetches_inactive = options & 1 != 0;
    let fills_zero = options & 2 != 0;
    let choices = x.plain(2)?;
    let place = if choices.is_vector() {
        x.field(choices, 0, 4)
    } else {
        let upper = x.plain(3)?;
        let choices = x.uniformly(|x| x.apply(Join, &[choices, upper]));
        let offset = x.emitter.pattern(|lane| lane % 16 * 4);
        x.apply(Extract(Integer::U64), &[choices, offset, 4.into()])
    };
    let crossing = if x.choice() == "x" { 16 } else { 0 };
    let row = x.emitter.pattern(|lane| (lane ^ crossing) & !15);
    let from = x.logic(A | B, &[row, place]);
    let readable = if fetches_inactive { Mask::TRUE } else { x.emitter.lanes };
    let gathered = x.emitter.temporary_vectors(1);
    let reached = x.emitter.temporary_mask();
    let value = x.plain(1)?;
    x.emitter.push(Action::Gather { result: gathered, reached, value, from, readable, otherwise: Unreadable::Zero });
    if !fills_zero {
        x.emitter.lanes = reached.mask();
    }
    x.emitter.assign(x.destination(0)?, gathered.src(), Word);
    Ok(())
}

/// In a wave of 32 it does nothing.
pub(crate) fn swap_halves(x: &mut Lowering<'_>) -> Lowered {
    let result = x.destination(0)?;
    let value = x.plain(1)?;
    if x.mask_words() == 2 {
        let from = x.emitter.pattern(|lane| lane ^ 32);
        fetch(x, result, value, from);
    }
    Ok(())
}

pub(crate) fn swap_groups(x: &mut Lowering<'_>) -> Lowered {
    let size: u32 = x.choice().parse().unwrap_or(16);
    let first = x.destination(0)?;
    let second = x.destination(1)?;
    let from = x.emitter.pattern(|lane| lane ^ size);
    let [of_first, of_second] = [first, second].map(|register| {
        let moved = x.emitter.temporary_vectors(1);
        fetch(x, moved, register.src(), from);
        moved.src()
    });
    let is_odd = x.as_mask(Src::Constant((0..64).filter(|lane| lane & size != 0).map(|lane| 1 << lane).sum()));
    x.only_where(is_odd, |x| x.emitter.assign(first, of_second, Word));
    x.only_where(is_odd.negated(), |x| x.emitter.assign(second, of_first, Word));
    Ok(())
}

/// The lane that each lane's address names. On gfx10 and gfx11 that lies in its own half of the wave.
fn addressed_lane(x: &mut Lowering<'_>) -> Lowered<Src> {
    let mut address = x.plain(1)?;
    if let Some(offset) = x.setting("offset") {
        address = x.apply(Add(Word), &[address, (offset as u32).into()]);
    }
    let spans_wave = x.generation().is_cdna() || x.generation() == Generation::Rdna4;
    if x.mask_words() == 1 || spans_wave {
        return Ok(x.field(address, 2, x.around.setup.warp_size.ilog2()));
    }
    let place = x.field(address, 2, 5);
    let half = x.emitter.pattern(|lane| lane & 32);
    Ok(x.logic(A | B, &[place, half]))
}

/// An inactive lane gives zero, which no source language promises.
fn through_lds(x: &mut Lowering<'_>, value: Src, from: Src) -> Lowered {
    let readable = if x.choice() == "_fi" { Mask::TRUE } else { x.emitter.lanes };
    let result = x.destination(0)?;
    x.emitter.push(Action::Gather {
        result,
        reached: MaskDst::Nowhere,
        value,
        from,
        readable,
        otherwise: Unreadable::UnpromisedZero,
    });
    memory::issue(x, Counter::Shared, false)
}

pub(crate) fn pull(x: &mut Lowering<'_>) -> Lowered {
    let from = addressed_lane(x)?;
    let value = x.plain(2)?;
    through_lds(x, value, from)
}

pub(crate) fn push(x: &mut Lowering<'_>) -> Lowered {
    let action = Action::Scatter { result: x.destination(0)?, value: x.plain(2)?, to: addressed_lane(x)? };
    x.emitter.push(action);
    memory::issue(x, Counter::Shared, false)
}

pub(crate) fn swizzle(x: &mut Lowering<'_>) -> Lowered {
    let pattern = x.take_with("offset", Swizzle::read).unwrap_or(Swizzle::Masks { and: 0, or: 0, xor: 0 });
    let from = x.emitter.pattern(|lane| match pattern {
        Swizzle::Masks { and, or, xor } => (lane & 32) | ((((lane & and) | or) ^ xor) & 31),
        Swizzle::Quads(choices) => (lane & !3) | ((choices >> (lane % 4 * 2)) & 3),
    });
    let value = x.plain(1)?;
    through_lds(x, value, from)
}

#[derive(Clone, Copy)]
enum Swizzle {
    /// What is done to the lane's number.
    Masks { and: u32, or: u32, xor: u32 },
    /// Two bits for each lane of a group of four.
    Quads(u32),
}

impl Swizzle {
    /// Reads the offset of `ds_swizzle_b32`, or the macro that stands for it.
    fn read(offset: &Setting<'_>) -> Option<Self> {
        let masks = |and, or, xor| Some(Self::Masks { and, or, xor });
        let text = match *offset {
            Setting::Integer(bits @ 0..0x8000) => return masks(bits as u32, bits as u32 >> 5, bits as u32 >> 10),
            Setting::Integer(bits @ 0x8000..0x8100) => return Some(Self::Quads(bits as u32)),
            Setting::Word(text) => text.strip_prefix("swizzle(")?.strip_suffix(')')?,
            _ => return None,
        };
        let (name, arguments) = text.split_once(',')?;
        let numbers: Vec<u32> = arguments.split(',').map_while(|number| number.trim_ascii().parse().ok()).collect();
        match (name, &numbers[..]) {
            ("QUAD_PERM", [_, _, _, _]) => {
                Some(Self::Quads(numbers.iter().rev().fold(0, |all, lane| (all << 2) | (lane & 3))))
            }
            ("SWAP", &[size]) => masks(31, 0, size),
            ("REVERSE", &[size @ 1..=32]) => masks(31, 0, size - 1),
            ("BROADCAST", &[size @ 1..=32, lane]) => masks(!(size - 1), lane, 0),
            ("BITMASK_PERM", []) => {
                let letters = arguments.trim_ascii().trim_matches('"');
                let having =
                    |set: &str| letters.chars().fold(0, |bits, letter| (bits << 1) | u32::from(set.contains(letter)));
                masks(having("pi"), having("1"), having("i"))
            }
            _ => None,
        }
    }
}
