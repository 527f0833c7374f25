//! Branches, calls and convergence.

use warpwave_isa::sass::Value;

use crate::driver::Pause;
use crate::lanes::{LANES, lanes_of, mask_of};
use crate::memory::{Service, UNBOUND_ADDRESS};
use crate::sass::code::INSTRUCTION_BYTES;
use crate::sass::decoder::{Decoded, Decoder, action};
use crate::sass::operand::{Destination, Pairs, Predicate, Source};
use crate::sass::schedule::Wait;
use crate::sass::step::Step;
use crate::stop::Stop;

pub(super) fn nothing() -> Decoded {
    action(|_| {})
}

/// A second guard, which some instructions have as their first operand.
fn condition(decoder: &mut Decoder<'_, '_>) -> Predicate {
    decoder.optional_predicate().unwrap_or(Predicate::TRUE)
}

/// The lanes that pass both guards, which must be defined.
#[inline]
fn passing(step: &mut Step<'_, '_, '_>, condition: Predicate) -> u32 {
    let holds = step.test(condition);
    step.require_defined();
    step.lanes & holds
}

#[inline]
fn jump(step: &mut Step<'_, '_, '_>, lanes: u32, target: Option<u32>) {
    if lanes == 0 {
        return;
    }
    let Some(target) = target else { return step.stop(Stop::BadJump) };
    step.block.count_taken(lanes.into());
    step.warp.schedule.jump(lanes, target);
    if step.block.should_yield() {
        step.outcome.get_or_insert(Ok(Pause::Yielded));
    }
}

/// Calls `go` once for each address that some of `lanes` have, with those lanes.
fn for_each_address(
    step: &mut Step<'_, '_, '_>,
    lanes: u32,
    addresses: &Pairs,
    go: impl Fn(&mut Step<'_, '_, '_>, u32, u64),
) {
    step.require_defined();
    let mut left = lanes;
    while left != 0 {
        let address = addresses[left.trailing_zeros() as usize];
        let alike = left & mask_of(|lane| addresses[lane] == address);
        left &= !alike;
        go(step, alike, address);
    }
}

fn jump_to_registers(condition: Predicate, pair: Source, offset: i64) -> Decoded {
    action(move |step| {
        let (lanes, addresses) = (passing(step, condition), step.read_pair(pair));
        for_each_address(step, lanes, &addresses, |step, lanes, address| {
            jump(step, lanes, step.addresses.instruction_at(address.wrapping_add_signed(offset)));
        });
    })
}

fn target(decoder: &mut Decoder<'_, '_>) -> Decoded<Option<u32>> {
    decoder.code_address().map(|address| decoder.addresses.instruction_at(address as u64))
}

fn own_offset(decoder: &Decoder<'_, '_>) -> i64 {
    decoder.addresses.of_instruction(decoder.index).map_or(0, i64::from)
}

/// `BRA [p], target`. With `.CONV mask`, all active lanes take it if those that pass the guard are just those of the
/// mask. With `.DIV mask`, they all take it if not.
pub(super) fn branch(decoder: &mut Decoder<'_, '_>) -> Decoded {
    // It promises that all lanes go the same way.
    decoder.ignore(&["U"]);
    let on_convergence = decoder.choose(|modifier| matches!(modifier, "CONV" | "DIV").then(|| modifier == "CONV"));
    let condition = condition(decoder);
    let mask = if on_convergence.is_some() && decoder.left() == 2 { Some(decoder.term(1)?) } else { None };
    let target = target(decoder)?;
    action(move |step| {
        let mut lanes = passing(step, condition);
        if let Some(on_convergence) = on_convergence {
            let mask = mask.map_or(u32::MAX, |mask| step.read_term(mask)[0]);
            let schedule = &step.warp.schedule;
            if (lanes == mask & schedule.live) != on_convergence {
                return;
            }
            lanes = schedule.active;
        }
        jump(step, lanes, target);
    })
}

/// `BRX pair offset` counts its offset from the next instruction.
pub(super) fn branch_indirectly(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let (condition, pair, Value::Integer(offset)) = (condition(decoder), decoder.source(2)?, decoder.plain()?) else {
        return decoder.refuse();
    };
    jump_to_registers(condition, pair, offset.wrapping_add(own_offset(decoder) + i64::from(INSTRUCTION_BYTES)))
}

/// `CALL.REL` is a plain jump, since the caller has put the return address in a register. `CALL.ABS` leaves the kernel.
pub(super) fn call(decoder: &mut Decoder<'_, '_>) -> Decoded {
    decoder.ignore(&["NOINC"]);
    let is_relative = decoder.require(|modifier| matches!(modifier, "REL" | "ABS").then(|| modifier == "REL"))?;
    let condition = condition(decoder);
    let is_indirect = matches!(decoder.peek(), Some(Value::Register(_) | Value::Uniform(_)));
    if is_relative && is_indirect {
        return jump_to_registers(condition, decoder.source(2)?, decoder.code_address()?);
    } else if is_relative {
        let target = target(decoder)?;
        return action(move |step| {
            let lanes = passing(step, condition);
            jump(step, lanes, target);
        });
    }
    let callee = match decoder.peek() {
        Some(Value::Label(symbol)) => {
            decoder.next()?;
            Source::Immediate(Service::named(symbol).ok_or_else(|| Stop::MissingSymbol(symbol.into()))?.address())
        }
        _ => decoder.source(2)?,
    };
    // The first argument and the result are in R4 and R5.
    let argument = decoder.source_of(Value::Register(warpwave_isa::sass::Register(4)), 2)?;
    let result = if let Source::Register(slot) = argument { Some(slot) } else { None };
    action(move |step| {
        let (lanes, callees) = (passing(step, condition), step.read_pair(callee));
        for_each_address(step, lanes, &callees, |step, lanes, address| match Service::at(address) {
            Some(service) => serve(step, lanes, service, argument, result),
            None if address == UNBOUND_ADDRESS => step.stop(Stop::UnboundAddress),
            None => step.stop(Stop::BadJump),
        });
    })
}

fn serve(step: &mut Step<'_, '_, '_>, lanes: u32, service: Service, argument: Source, result: Destination) {
    step.lanes = lanes;
    match service {
        Service::Print => {
            step.block.note_print();
            step.write(result, &[0; LANES]);
        }
        Service::Allocate => {
            let mut sizes = step.read_pair(argument);
            lanes_of(lanes).for_each(|lane| sizes[lane] = step.block.allocate(sizes[lane]));
            step.write_pair(result, &sizes);
        }
        Service::Free => {}
        Service::FailAssertion => step.stop(Stop::Trap),
    }
}

/// `RET.REL pair base` jumps to an address that is counted from `base`.
pub(super) fn return_(decoder: &mut Decoder<'_, '_>) -> Decoded {
    decoder.ignore(&["REL", "NODEC"]);
    jump_to_registers(condition(decoder), decoder.source(2)?, decoder.code_address()?)
}

/// `LEPC d, [address]` gives its own address, or the one named.
pub(super) fn own_address(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let destination = decoder.destination(2)?;
    let address = if decoder.left() > 0 { decoder.code_address()? } else { own_offset(decoder) };
    action(move |step| step.write_pair(destination, &[address as u64; LANES]))
}

pub(super) fn exit(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let condition = condition(decoder);
    action(move |step| {
        let lanes = passing(step, condition);
        step.block.count_taken(lanes.into());
        step.warp.schedule.exit(lanes);
    })
}

pub(super) fn trap(decoder: &mut Decoder<'_, '_>) -> Decoded {
    decoder.require(|modifier| (modifier == "TRAP").then_some(()))?;
    if decoder.left() > 0 {
        decoder.source(1)?;
    }
    action(|step| {
        if passing(step, Predicate::TRUE) != 0 {
            step.stop(Stop::Trap);
        }
    })
}

fn convergence_barrier(decoder: &mut Decoder<'_, '_>) -> Decoded<u8> {
    if let Value::Convergence(barrier) = decoder.plain()? { Ok(barrier) } else { decoder.refuse() }
}

/// `BSSY barrier, target` records the lanes that a `BSYNC` is to wait for. The target only says where that is.
pub(super) fn record_lanes(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let barrier = convergence_barrier(decoder)?;
    decoder.next()?;
    action(move |step| step.warp.schedule.convergence[usize::from(barrier)] = step.lanes)
}

pub(super) fn converge(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let barrier = convergence_barrier(decoder)?;
    action(move |step| step.warp.schedule.wait(step.lanes, Wait::Convergence(barrier)))
}

/// `BREAK [p], barrier`.
pub(super) fn leave(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let (condition, barrier) = (condition(decoder), convergence_barrier(decoder)?);
    action(move |step| {
        let lanes = passing(step, condition);
        step.warp.schedule.leave(barrier, lanes);
    })
}

/// `BMOV` saves a convergence barrier in a register around a call, or restores it.
pub(super) fn move_barrier(decoder: &mut Decoder<'_, '_>) -> Decoded {
    decoder.ignore(&["32"]);
    if let Some(Value::Convergence(_)) = decoder.peek() {
        let (barrier, saved) = (convergence_barrier(decoder)?, decoder.source(1)?);
        return action(move |step| step.warp.schedule.convergence[usize::from(barrier)] = step.scalar(saved, 0));
    }
    let (clears, destination, barrier) = (decoder.has("CLEAR"), decoder.destination(1)?, convergence_barrier(decoder)?);
    action(move |step| {
        step.write(destination, &[step.warp.schedule.convergence[usize::from(barrier)]; LANES]);
        if clears {
            step.warp.schedule.convergence[usize::from(barrier)] = 0;
        }
    })
}

/// `YIELD` and `NANOSLEEP time` stand in loops that may wait for other threads.
pub(super) fn yield_(decoder: &mut Decoder<'_, '_>) -> Decoded {
    if decoder.left() > 0 {
        decoder.source(1)?;
    }
    action(|step| step.warp.schedule.pass_yield(step.lanes))
}
