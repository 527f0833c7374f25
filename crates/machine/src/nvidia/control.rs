//! Carries out what steers a warp's lanes.

use warpwave_lane::{Dst, Mask, Src};
use warpwave_nvidia::{Callee, Control, WarpProgram};

use super::calls::{Caller, Frame};
use super::schedule::{Schedule, Wait};
use crate::block::Votes;
use crate::driver::{Arrival, Pause};
use crate::hazard::HazardKind;
use crate::interpreter::{Bits, Interpreter};
use crate::lanes::{LANES, each, groups, lanes_of};
use crate::memory::{Service, UNBOUND_ADDRESS};
use crate::stop::Stop;

/// A block has this many barriers, and each counts its threads in 12 bits.
const BARRIERS: u64 = 16;
const MOST_BARRIER_THREADS: u64 = 0xfff;

/// The lanes that execute one instruction's control.
pub(super) struct Steering<'s, 'i, 'a, 'm> {
    pub interpreter: &'s mut Interpreter<'i, 'a, 'm>,
    pub schedule: &'s mut Schedule,
    pub barrier_needs_all: &'s mut bool,
    pub frames: &'s mut Vec<Frame>,
    pub program: &'s WarpProgram,
    pub running: Bits,
}

impl Steering<'_, '_, '_, '_> {
    #[inline]
    pub fn carry_out(mut self, control: &Control) -> Result<Option<Pause>, Stop> {
        let lanes = self.running.bits as u32;
        match *control {
            Control::Jump { condition, target } => {
                let lanes = self.passing(condition);
                return self.jump(lanes, target);
            }
            Control::JumpTogether { condition, lanes, when_converged, target } => {
                let is_converged = self.passing(condition) == self.in_first_lane(lanes) as u32 & self.schedule.live;
                return self.jump(if is_converged == when_converged { self.schedule.active } else { 0 }, target);
            }
            Control::JumpToAddress { condition, address, offset } => {
                let lanes = self.passing(condition);
                let mut pause = None;
                for (address, alike) in groups(lanes, &self.in_lanes(address, 2, lanes)) {
                    pause = self.jump(alike, self.program.instruction_at(address.wrapping_add_signed(offset)))?;
                }
                return Ok(pause);
            }
            Control::JumpByIndex { index, ref targets } => {
                let lanes = self.passing(Mask::TRUE);
                let mut pause = None;
                for (index, alike) in groups(lanes, &self.in_lanes(index, 1, lanes)) {
                    pause = self.jump(alike, targets.get(index as usize).copied())?;
                }
                return Ok(pause);
            }
            Control::Continue { target } => {
                self.schedule.jump(lanes, target);
                return Ok(self.interpreter.block.should_yield().then_some(Pause::Yielded));
            }
            Control::Call { address, frame, ref arguments, ref results } => {
                let lanes = self.passing(Mask::TRUE);
                let return_to = self.schedule.next;
                for (address, alike) in groups(lanes, &self.in_lanes(address, 2, lanes)) {
                    self.enter(alike, address, Caller { frame, arguments, results, return_to })?;
                }
            }
            Control::Return => {
                let lanes = self.passing(Mask::TRUE);
                self.leave(lanes);
            }
            Control::CallRuntime { condition, ref callee, argument, result } => {
                let lanes = self.passing(condition);
                self.call(lanes, callee, argument, result)?;
            }
            Control::Exit { condition } => {
                let lanes = self.passing(condition);
                self.interpreter.block.count_taken(lanes.into());
                self.schedule.exit(lanes);
            }
            Control::Trap if self.passing(Mask::TRUE) != 0 => return Err(Stop::Trap),
            Control::Trap => {}
            Control::Record { barrier } => self.schedule.convergence[usize::from(barrier)] = lanes,
            Control::Converge { barrier } => self.schedule.wait(lanes, Wait::Convergence(barrier)),
            Control::Leave { condition, barrier } => {
                let lanes = self.passing(condition);
                self.schedule.leave(barrier, lanes);
            }
            Control::SaveBarrier { result, barrier, clears } => {
                let recorded = &mut self.schedule.convergence[usize::from(barrier)];
                self.interpreter.write_uniform(result, 1, Bits::new((*recorded).into()), self.running);
                *recorded = if clears { 0 } else { *recorded };
            }
            Control::RestoreBarrier { barrier, saved } => {
                let saved = self.interpreter.registers.of_lane(saved, 1, self.first_lane());
                self.schedule.convergence[usize::from(barrier)] = saved.bits as u32;
            }
            Control::AwaitLanes { lanes: awaited } => {
                for (awaited, alike) in groups(lanes, &self.interpreter.registers.read(awaited, 0).lanes) {
                    self.schedule.wait(alike, Wait::Lanes(awaited));
                }
            }
            Control::RequireLanes { lanes: required } => {
                let required = self.interpreter.registers.of_lane(required, 1, self.first_lane());
                if required.bits as u32 & self.schedule.live & !lanes != 0 {
                    self.interpreter.block.flag(HazardKind::DivergentBarrier);
                }
            }
            Control::Barrier { number, threads, passes, vote, needs_all } => {
                let yes = self.passing(vote);
                let earlier = self.schedule.arrival.votes;
                let votes = Votes { yes: earlier.yes + yes.count_ones(), no: earlier.no + (lanes & !yes).count_ones() };
                let barrier = (self.in_first_lane(number) % BARRIERS) as u8;
                let threads =
                    Some((self.in_first_lane(threads) & MOST_BARRIER_THREADS) as u32).filter(|&count| count != 0);
                *self.barrier_needs_all = needs_all;
                self.schedule.arrival = Arrival { barrier, threads, passes, votes };
                self.schedule.wait(lanes, Wait::Block);
            }
            Control::BarrierResult { count, holds } => {
                let votes = self.interpreter.block.votes;
                let is_true = if *self.barrier_needs_all { votes.no == 0 } else { votes.yes != 0 };
                self.interpreter.write_uniform(count, 1, Bits::new(votes.yes.into()), self.running);
                self.interpreter.registers.set_mask(holds, Bits::new(if is_true { u64::MAX } else { 0 }), self.running);
            }
            Control::Yield => self.schedule.pass_yield(lanes),
        }
        Ok(None)
    }

    /// What steers lanes must be defined.
    #[inline]
    fn require_defined(&mut self, undefined: u64) {
        if undefined != 0 {
            self.interpreter.block.flag(HazardKind::UnwrittenValue);
        }
    }

    /// The lanes that run and in which a condition holds.
    #[inline]
    fn passing(&mut self, condition: Mask) -> u32 {
        let condition = self.interpreter.registers.mask(condition);
        self.require_defined((condition.undefined & self.running.bits) | self.running.undefined);
        (self.running.bits & condition.bits) as u32
    }

    fn first_lane(&self) -> usize {
        self.running.bits.trailing_zeros() as usize % LANES
    }

    fn in_first_lane(&mut self, word: Src) -> u64 {
        let value = self.interpreter.registers.of_lane(word, 1, self.first_lane());
        self.require_defined(value.undefined);
        value.bits
    }

    fn in_lanes(&mut self, value: Src, words: u16, lanes: u32) -> [u64; LANES] {
        let lower = self.interpreter.registers.read(value, 0);
        let upper = self.interpreter.registers.read(if words > 1 { value.word(1) } else { Src::ZERO }, 0);
        self.require_defined(((lower.undefined | upper.undefined) & lanes).into());
        each(|lane| u64::from(lower.lanes[lane]) | (u64::from(upper.lanes[lane]) << 32))
    }

    #[inline]
    fn jump(&mut self, lanes: u32, target: Option<u32>) -> Result<Option<Pause>, Stop> {
        if lanes == 0 {
            return Ok(None);
        }
        let target = target.ok_or(Stop::BadJump)?;
        self.interpreter.block.count_taken(lanes.into());
        self.schedule.jump(lanes, target);
        Ok(self.interpreter.block.should_yield().then_some(Pause::Yielded))
    }

    fn call(&mut self, lanes: u32, callee: &Callee, argument: Src, result: Dst) -> Result<(), Stop> {
        let addresses = match *callee {
            Callee::At(address) => self.in_lanes(address, 2, lanes),
            Callee::Named(ref symbol) => {
                [Service::named(symbol).ok_or_else(|| Stop::MissingSymbol(symbol.clone()))?.address(); LANES]
            }
        };
        for (address, alike) in groups(lanes, &addresses) {
            match Service::at(address) {
                Some(Service::Print) => {
                    self.interpreter.block.note_print();
                    self.interpreter.write_uniform(result, 1, Bits::new(0), Bits::new(alike.into()));
                }
                Some(Service::Allocate) => {
                    let sizes = self.in_lanes(argument, 2, alike);
                    for lane in lanes_of(alike) {
                        let address = self.interpreter.block.allocate(sizes[lane]);
                        self.interpreter.write_uniform(result, 2, Bits::new(address), Bits::new(1 << lane));
                    }
                }
                Some(Service::Free) => {}
                Some(Service::FailAssertion) => return Err(Stop::Trap),
                None if address == UNBOUND_ADDRESS => return Err(Stop::UnboundAddress),
                None => return Err(Stop::BadJump),
            }
        }
        Ok(())
    }
}
