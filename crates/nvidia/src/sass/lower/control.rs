//! Branches, calls and convergence.

use warpwave_lane::{Mask, Src, Width};

use super::{INSTRUCTION_BYTES, Lowered, Lowering};
use crate::sass::modifiers::CACHE_HINTS;
use crate::sass::operand::{Register, Value};
use crate::{Callee, Control};

/// These say how a convergence barrier is used, and change nothing about when lanes meet.
const BARRIER_HINTS: &[&str] = &["RECONVERGENT", "RELIABLE"];

/// A second guard, which some instructions have as their first operand.
fn condition(it: &mut Lowering<'_, '_>) -> Mask {
    it.condition().unwrap_or(Mask::TRUE)
}

fn code_address(it: &mut Lowering<'_, '_>) -> Lowered<i64> {
    it.plain().and_then(|value| it.code_address(value))
}

fn steer(it: &mut Lowering<'_, '_>, control: Control) -> Lowered {
    it.control = Some(control);
    Ok(())
}

/// Fences, cache control and waits for earlier accesses. Every access of the machine is complete when it returns.
pub(in crate::sass) fn hint(it: &mut Lowering<'_, '_>) -> Lowered {
    it.ignore(CACHE_HINTS);
    it.ignore(&["SC", "ALL", "VC", "LE", "E", "IVALL", "IV", "WB", "WBALL", "PF1", "PF2"]);
    while it.skip().is_some() {}
    Ok(())
}

/// `BRA [p], target`. With `.CONV mask`, all active lanes take it if those that pass the guard are just those of the
/// mask. With `.DIV mask`, they all take it if not.
pub(in crate::sass) fn branch(it: &mut Lowering<'_, '_>) -> Lowered {
    // It promises that all lanes go the same way.
    it.ignore(&["U"]);
    let when_converged = it.one_of(&[("CONV", true), ("DIV", false)]).ok();
    let condition = condition(it);
    let lanes = it.if_present(|it| it.held(false))?;
    let address = code_address(it)?;
    let target = it.instruction_at(address);
    it.ensure(when_converged.is_some() || lanes.is_none())?;
    let lanes = lanes.unwrap_or(u32::MAX.into());
    steer(
        it,
        match when_converged {
            Some(when_converged) => Control::JumpTogether { condition, lanes, when_converged, target },
            None => Control::Jump { condition, target },
        },
    )
}

/// `BRX pair offset` counts its offset from the next instruction.
pub(in crate::sass) fn branch_indirectly(it: &mut Lowering<'_, '_>) -> Lowered {
    let condition = condition(it);
    let address = it.held(false)?;
    let Value::Integer(offset) = it.plain()? else { return it.refuse() };
    let offset = offset.wrapping_add(it.own_address() + i64::from(INSTRUCTION_BYTES));
    steer(it, Control::JumpToAddress { condition, address, offset })
}

/// `CALL.REL` is a plain jump, since the caller has put the return address in a register. `CALL.ABS` leaves the kernel.
pub(in crate::sass) fn call(it: &mut Lowering<'_, '_>) -> Lowered {
    it.ignore(&["NOINC"]);
    let is_relative = it.one_of(&[("REL", true), ("ABS", false)])?;
    let condition = condition(it);
    let callee = it.peek().map(|operand| operand.value);
    if is_relative && matches!(callee, Some(Value::Register(_) | Value::Uniform(_))) {
        let control = Control::JumpToAddress { condition, address: it.held(false)?, offset: code_address(it)? };
        return steer(it, control);
    } else if is_relative {
        let address = code_address(it)?;
        return steer(it, Control::Jump { condition, target: it.instruction_at(address) });
    }
    let callee = match callee {
        Some(Value::Label(symbol)) => it.plain().map(|_| Callee::Named(symbol.into()))?,
        _ => Callee::At(it.held(false)?),
    };
    // The first argument and the result are in R4 and R5.
    let result = it.registers(Value::Register(Register(4)), 2)?;
    steer(it, Control::CallRuntime { condition, callee, argument: result.src(), result })
}

/// `RET.REL pair base` jumps to an address that is counted from `base`.
pub(in crate::sass) fn return_(it: &mut Lowering<'_, '_>) -> Lowered {
    it.ignore(&["REL", "NODEC"]);
    let control =
        Control::JumpToAddress { condition: condition(it), address: it.held(false)?, offset: code_address(it)? };
    steer(it, control)
}

/// `LEPC d, [address]` gives its own address, or the one named.
pub(in crate::sass) fn own_address(it: &mut Lowering<'_, '_>) -> Lowered {
    let result = it.result()?;
    let address = it.if_present(code_address)?.unwrap_or(it.own_address());
    it.emit.assign(result, Src::Constant(address as u64), Width::Pair);
    Ok(())
}

pub(in crate::sass) fn exit(it: &mut Lowering<'_, '_>) -> Lowered {
    let condition = condition(it);
    steer(it, Control::Exit { condition })
}

pub(in crate::sass) fn trap(it: &mut Lowering<'_, '_>) -> Lowered {
    it.one_of(&[("TRAP", ())])?;
    it.skip();
    steer(it, Control::Trap)
}

fn convergence_barrier(it: &mut Lowering<'_, '_>) -> Lowered<u8> {
    it.ignore(BARRIER_HINTS);
    if let Value::Convergence(barrier) = it.plain()? { Ok(barrier) } else { it.refuse() }
}

/// `BSSY barrier, target`. The target only says where the `BSYNC` is.
pub(in crate::sass) fn record_lanes(it: &mut Lowering<'_, '_>) -> Lowered {
    let barrier = convergence_barrier(it)?;
    it.skip();
    steer(it, Control::Record { barrier })
}

pub(in crate::sass) fn converge(it: &mut Lowering<'_, '_>) -> Lowered {
    let barrier = convergence_barrier(it)?;
    steer(it, Control::Converge { barrier })
}

/// `BREAK [p], barrier`.
pub(in crate::sass) fn leave(it: &mut Lowering<'_, '_>) -> Lowered {
    let control = Control::Leave { condition: condition(it), barrier: convergence_barrier(it)? };
    steer(it, control)
}

/// `BMOV` saves a convergence barrier in a register around a call, or restores it.
pub(in crate::sass) fn move_barrier(it: &mut Lowering<'_, '_>) -> Lowered {
    it.ignore(&["32"]);
    let control = if it.peek().is_some_and(|first| matches!(first.value, Value::Convergence(_))) {
        Control::RestoreBarrier { barrier: convergence_barrier(it)?, saved: it.held(false)? }
    } else {
        Control::SaveBarrier { clears: it.has("CLEAR"), result: it.result()?, barrier: convergence_barrier(it)? }
    };
    steer(it, control)
}

/// `YIELD` and `NANOSLEEP time`.
pub(in crate::sass) fn yield_(it: &mut Lowering<'_, '_>) -> Lowered {
    it.skip();
    steer(it, Control::Yield)
}
