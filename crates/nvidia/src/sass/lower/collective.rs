//! What the lanes of a warp, and the warps of a block, do together.

use warpwave_lane::Width::Word;
use warpwave_lane::table::A;
use warpwave_lane::{Action, Atomic, Dst, Mask, MaskDst, Src};

use super::{Lowered, Lowering};
use crate::Control;
use crate::warp::{self, Flagged, Shuffle, Vote};

fn write(it: &mut Lowering<'_, '_>, result: Dst, flag: MaskDst, outcome: Flagged) {
    it.emit.assign(result, outcome.value, Word);
    it.set(flag, A, &[outcome.flag]);
}

/// `SHFL p, d, a, operand, bounds`, as PTX's `shfl`.
pub(in crate::sass) fn shuffle(it: &mut Lowering<'_, '_>) -> Lowered {
    let mode = it.require(Shuffle::named)?;
    let is_in_range = it.flag();
    let result = it.result()?;
    let [value, operand, bounds] = it.values()?;
    let outcome = warp::shuffle(it.emit, mode, value, operand, bounds);
    write(it, result, is_in_range, outcome);
    Ok(())
}

/// `VOTE [ballot], p, q`.
pub(in crate::sass) fn vote(it: &mut Lowering<'_, '_>) -> Lowered {
    let question = it.one_of(&[("ANY", Vote::Any), ("ALL", Vote::All), ("EQ", Vote::Alike)])?;
    let result = it.result()?;
    let answer = it.flag();
    let condition = it.condition().ok_or_else(|| it.unknown_operand())?;
    let value = if result == Dst::Nowhere { Src::ZERO } else { warp::ballot(it.emit, condition) };
    let flag = if answer == MaskDst::Nowhere { Mask::TRUE } else { warp::vote(it.emit, question, condition) };
    write(it, result, answer, Flagged { value, flag });
    Ok(())
}

/// `MATCH.ANY d, a` and `MATCH.ALL p, d, a`.
pub(in crate::sass) fn match_lanes(it: &mut Lowering<'_, '_>) -> Lowered {
    let needs_all = it.one_of(&[("ALL", true), ("ANY", false)])?;
    let width = it.integer().width();
    let all_match = it.flag();
    let result = it.result()?;
    let value = it.value()?;
    let outcome = warp::match_lanes(it.emit, needs_all, value, width);
    write(it, result, all_match, outcome);
    it.ensure(needs_all || all_match == MaskDst::Nowhere)
}

/// `REDUX d, a`, which without a modifier is an AND.
pub(in crate::sass) fn reduce(it: &mut Lowering<'_, '_>) -> Lowered {
    let is_signed = it.has("S32");
    let operation = it.one_of(&[
        ("SUM", Atomic::Add),
        ("MIN", if is_signed { Atomic::MinSigned } else { Atomic::MinUnsigned }),
        ("MAX", if is_signed { Atomic::MaxSigned } else { Atomic::MaxUnsigned }),
        ("OR", Atomic::Or),
        ("XOR", Atomic::Xor),
    ]);
    let result = it.result()?;
    let value = it.value()?;
    it.emit.push(Action::Reduce { result, operation: operation.unwrap_or(Atomic::And), value });
    Ok(())
}

/// `R2UR [p], d, a` takes the value of the first lane, and `p` says which lanes hold another.
pub(in crate::sass) fn to_uniform(it: &mut Lowering<'_, '_>) -> Lowered {
    let differs = it.flag();
    let result = it.result()?;
    let value = it.value()?;
    if differs == MaskDst::Nowhere {
        it.emit.push(Action::ReadLane { result, value, lane: None });
    } else {
        let outcome = warp::first_lane(it.emit, value);
        write(it, result, differs, outcome);
    }
    Ok(())
}

/// `ELECT p, d, PT`, as PTX's `elect`.
pub(in crate::sass) fn elect(it: &mut Lowering<'_, '_>) -> Lowered {
    let is_chosen = it.flag();
    let result = it.result()?;
    let among = it.condition();
    let outcome = warp::elect(it.emit);
    write(it, result, is_chosen, outcome);
    it.ensure(among == Some(Mask::TRUE))
}

/// `WARPSYNC mask`. With `.COLLECTIVE`, an address says where the instructions that those lanes run together end.
pub(in crate::sass) fn synchronise(it: &mut Lowering<'_, '_>) -> Lowered {
    it.ignore(&["EXCLUSIVE"]);
    let lanes = if it.has("ALL") { u32::MAX.into() } else { it.held(false)? };
    if it.has("COLLECTIVE") {
        it.skip();
    }
    it.control = Some(Control::AwaitLanes { lanes });
    Ok(())
}

/// `BAR number, [threads], [p]`. `.ARV` does not wait, and `.RED` also counts the threads for which `p` holds.
pub(in crate::sass) fn barrier(it: &mut Lowering<'_, '_>) -> Lowered {
    it.ignore(&["SYNC", "DEFER_BLOCKING"]);
    let passes = it.has("ARV");
    let reduces = it.has("RED");
    let needs_all = reduces && it.one_of(&[("AND", true), ("OR", false), ("POPC", false)])?;
    let number = it.held(false)?;
    let threads = it.if_present(|it| it.held(true))?.unwrap_or(Src::ZERO);
    let vote = it.condition();
    it.emit.code.has_barrier = true;
    it.control = Some(Control::Barrier { number, threads, passes, vote: vote.unwrap_or(Mask::TRUE), needs_all });
    it.ensure(vote.is_some() == reduces)
}

/// `B2R.RESULT d, [p]` fetches the result of the last `BAR.RED`.
pub(in crate::sass) fn barrier_result(it: &mut Lowering<'_, '_>) -> Lowered {
    it.one_of(&[("RESULT", ())])?;
    it.control = Some(Control::BarrierResult { count: it.result()?, holds: it.flag() });
    Ok(())
}
