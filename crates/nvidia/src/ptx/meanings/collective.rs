//! What the lanes of a warp, and the warps of a block, do together.

use warpwave_lane::{Action, Dst, Mask, MaskDst, Src};

use super::memory::atomic_operation;
use crate::Control;
use crate::ptx::lowering::{Lowering, Outcome};
use crate::ptx::types::DataType;
use crate::warp::{self, Shuffle, Vote, ballot, match_lanes};

/// Reads the last operand of a `.sync` form. Before PTX 6 there was none, and whatever lanes were running took part.
fn members(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    if it.has("sync") {
        it.steering.members = Some(it.steering_word()?);
    }
    Ok(())
}

/// For an instruction that the whole warp runs together.
pub fn whole_warp(it: &mut Lowering<'_, '_, '_>) {
    it.ignore(&["sync", "aligned"]);
    it.steering.members = Some(u32::MAX.into());
}

pub fn shuffle(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["b32"]);
    let mode = it.require(Shuffle::named)?;
    let [value, operand, bounds] = it.sources(DataType::WORD)?;
    members(it)?;
    let shuffled = warp::shuffle(it.emit, mode, value, operand, bounds);
    it.give_with_flag(shuffled.value, shuffled.flag)
}

pub fn vote(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["b32", "pred"]);
    let condition = it.condition()?;
    members(it)?;
    if it.has("ballot") {
        let lanes = ballot(it.emit, condition);
        return it.give(lanes, DataType::WORD);
    }
    let question = it.pick_one(&[("any", Vote::Any), ("all", Vote::All), ("uni", Vote::Alike)])?;
    let answer = warp::vote(it.emit, question, condition);
    it.give_condition(answer)
}

pub fn match_values(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let needs_all = it.pick_one(&[("any", false), ("all", true)])?;
    let kind = it.pick_one(&[("b32", DataType::WORD), ("b64", DataType::PAIR)])?;
    let value = it.source(kind)?;
    members(it)?;
    let peers = match_lanes(it.emit, needs_all, value, kind.width());
    it.give_with_flag(peers.value, peers.flag)
}

pub fn reduce(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let kind = it.require(|word| DataType::named(word).filter(|kind| kind.element_bits() == 32 && kind.count == 1))?;
    let operation = it.require(|word| atomic_operation(word, kind))?;
    let value = it.source(kind)?;
    members(it)?;
    let result = it.emit.temporary(1);
    it.emit.push(Action::Reduce { result, operation, value });
    it.give(result.src(), kind)
}

pub fn active_mask(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["b32"]);
    let lanes = ballot(it.emit, Mask::TRUE);
    it.give(lanes, DataType::WORD)
}

pub fn elect(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    members(it)?;
    let leader = warp::elect(it.emit);
    it.give_with_flag(leader.value, leader.flag)
}

/// `bar.sync number, [threads]`. `.arrive` does not wait, and `.red` also counts a predicate, into its first operand.
pub fn barrier(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["cta", "aligned", "sync", "u32", "pred"]);
    if it.has("cluster") {
        return Err(it.blame("cluster"));
    } else if it.has("warp") {
        let lanes = it.steering_word()?;
        it.steer(Control::AwaitLanes { lanes });
        return Ok(());
    }
    it.emit.code.has_barrier = true;
    let passes = it.has("arrive");
    let result = it.has("red").then(|| it.next()).transpose()?;
    let number = it.steering_word()?;
    let threads = if it.left() > usize::from(result.is_some()) { it.steering_word()? } else { Src::ZERO };
    let Some(result) = result else {
        it.steer(Control::Barrier { number, threads, passes, vote: Mask::TRUE, needs_all: false });
        return Ok(());
    };
    let vote = it.condition()?;
    let needs_all = it.pick(&[("and", true), ("or", false)]);
    let fetch = match needs_all {
        Some(_) => Control::BarrierResult { count: Dst::Nowhere, holds: it.predicate(result)? },
        None => match (it.has("popc"), it.sink(result)?) {
            (true, Some(held)) if held.bits == 32 => {
                Control::BarrierResult { count: Dst::Vector(held.first), holds: MaskDst::Nowhere }
            }
            _ => return it.refuse(),
        },
    };
    it.steer(Control::Barrier { number, threads, passes, vote, needs_all: needs_all == Some(true) });
    it.steer(fetch);
    Ok(())
}
