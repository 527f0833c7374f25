//! A wave's way from one instruction to the next.

use warpwave_amdgcn::registers::{EXEC, TARGET};
use warpwave_amdgcn::{Control, Counter, Generation, Issue, LdsCopy, Step};
use warpwave_lane::{Mask, SHARED_WINDOW, Src};

use super::copy::Cargo;
use super::program::Ready;
use super::straight::Straight;
use super::waits::{Outstanding, Pending};
use crate::block::Block;
use crate::driver::{Arrival, Pause};
use crate::hazard::HazardKind;
use crate::interpreter::{Bits, Interpreter, RegisterFile};
use crate::lanes::mask_of;
use crate::memory::UnfinishedStores;
use crate::stop::Stop;

/// A wave between two instructions.
#[derive(Clone, PartialEq)]
pub(crate) struct Wave {
    registers: RegisterFile,
    progress: Progress,
    has_begun: bool,
}

/// All of a wave but its registers.
#[derive(Clone, PartialEq)]
struct Progress {
    /// The index of the next instruction.
    next: u32,
    outstanding: Outstanding,
    /// Between a barrier's signal and its wait, the stores that the signal did not cover.
    signalled: Option<UnfinishedStores>,
}

impl Wave {
    pub(super) fn new(registers: RegisterFile, first: u32, generation: Generation) -> Self {
        Self {
            registers,
            progress: Progress { next: first, outstanding: Outstanding::new(generation), signalled: None },
            has_begun: false,
        }
    }

    /// Runs until the wave must pause.
    pub(super) fn resume(&mut self, program: &Ready, block: &mut Block<'_, '_>) -> Result<Pause, Stop> {
        let Self { registers, progress, has_begun } = self;
        let code = &program.lowered.code;
        if !std::mem::replace(has_begun, true) {
            block.untraced(|block| Interpreter::new(code, &program.plan, registers, block).run_prologue())?;
        }
        let mut interpreter = Interpreter::new(code, &program.plan, registers, block);
        let mut exec = interpreter.registers.mask(Mask::of(EXEC)).bits;
        loop {
            let straight = program.straight.get(progress.next as usize);
            let is_clear = |it: &&Straight| !progress.outstanding.may_hold_up(it.later_digest);
            let most = straight.filter(is_clear).map_or(1, |it| it.length);
            let begun = interpreter.block.begin_steps(progress.next, most, exec)?;
            progress.next = begun.end;
            let first = &program.lowered.steps[begun.start as usize];
            let last = &program.lowered.steps[begun.end as usize - 1];
            if straight.is_some_and(|it| it.is_checked) && (exec != 0 || !first.is_masked) {
                progress.check(first, interpreter.block);
            }
            if let Some(issue) = &first.issue {
                progress.issue(issue, exec, &mut interpreter);
            }
            interpreter.run(begun)?;
            if let Some(Issue { copy: Some(copy), .. }) = first.issue {
                progress.delay(copy, exec, &mut interpreter)?;
            }
            if last.writes_exec {
                exec = settle_exec(&mut interpreter);
            }
            if !matches!(last.control, Control::Next)
                && let Some(pause) = progress.steer(last.control, exec, program, &mut interpreter)?
            {
                return Ok(pause);
            }
        }
    }
}

/// A value that decides where the wave goes, and so must be defined.
fn decisive(value: Bits, block: &mut Block<'_, '_>) -> u64 {
    if value.undefined != 0 {
        block.flag(HazardKind::UnwrittenValue);
    }
    value.bits
}

/// To write EXEC is to branch. Gives the lanes that are active from here on.
#[inline]
fn settle_exec(interpreter: &mut Interpreter<'_, '_, '_>) -> u64 {
    let registers = &mut *interpreter.registers;
    let exec = decisive(registers.scalar(EXEC, registers.halves()), interpreter.block);
    registers.set_scalar(EXEC, registers.halves(), Bits::new(exec));
    exec
}

impl Progress {
    #[inline(always)]
    fn check(&self, step: &Step, block: &mut Block<'_, '_>) {
        if self.outstanding.holds_up(step) {
            block.flag(HazardKind::MissingWait);
        }
        if step.is_too_early {
            block.flag(HazardKind::MissingDelay);
        }
        if step.is_undeclared {
            block.flag(HazardKind::UndeclaredRegister);
        }
    }

    fn issue(&mut self, issue: &Issue, exec: u64, interpreter: &mut Interpreter<'_, '_, '_>) {
        let Some(upper_word) = issue.flat_address else {
            return self.count(issue.counter, issue, exec != 0 || issue.counter == Counter::Scalar, interpreter.block);
        };
        // A flat access counts in both counters, but only that of the space that it reaches guards it.
        let in_lds = (0..interpreter.registers.halves().into()).fold(0, |lanes, half| {
            let windows = interpreter.registers.vector(upper_word, half);
            lanes | (u64::from(mask_of(|lane| u64::from(windows.lanes[lane]) == SHARED_WINDOW >> 32)) << (32 * half))
        });
        let reaches_lds = exec & in_lds != 0;
        self.count(Counter::Shared, issue, reaches_lds, interpreter.block);
        // Where its lanes go both ways, they do not overtake each other.
        let pending = Pending { fills: issue.fills.clone(), is_store: issue.is_store, cargo: Vec::new() };
        match (exec & !in_lds != 0, reaches_lds) {
            (true, true) => self.outstanding.issue(issue.counter, pending),
            (reaches_memory, _) => self.count(issue.counter, issue, reaches_memory, interpreter.block),
        }
    }

    #[cold]
    fn delay(&mut self, copy: LdsCopy, exec: u64, interpreter: &mut Interpreter<'_, '_, '_>) -> Result<(), Stop> {
        for (half, lanes) in Bits::new(exec).halves() {
            let cargo = Cargo::new(copy, interpreter.registers, half, lanes.bits as u32);
            cargo.withdraw(interpreter.block)?;
            self.outstanding.load_with(cargo);
        }
        Ok(())
    }

    /// An operation that no lane takes part in is counted all the same.
    fn count(&mut self, counter: Counter, issue: &Issue, has_lanes: bool, block: &mut Block<'_, '_>) {
        let pending = if has_lanes {
            Pending { fills: issue.fills.clone(), is_store: issue.is_store, cargo: Vec::new() }
        } else {
            Pending::default()
        };
        if self.outstanding.could_overtake(counter, &pending.fills) {
            block.flag(HazardKind::MissingWait);
        }
        if let Some(late) = self.signalled.as_mut().filter(|_| pending.is_store) {
            *(if counter == Counter::Shared { &mut late.shared } else { &mut late.global }) = true;
        }
        self.outstanding.issue(counter, pending);
    }

    fn steer(
        &mut self,
        control: Control,
        exec: u64,
        program: &Ready,
        interpreter: &mut Interpreter<'_, '_, '_>,
    ) -> Result<Option<Pause>, Stop> {
        let block = &mut *interpreter.block;
        let target = match control {
            Control::Branch { tested, words, on_zero, target } => {
                let tested = interpreter.registers.uniform(tested, words);
                // One defined bit that is set decides the branch.
                let is_zero = tested.bits & !tested.undefined == 0 && decisive(tested, block) == 0;
                if is_zero != on_zero {
                    return Ok(None);
                }
                block.count_taken(exec);
                target
            }
            Control::Jump => {
                let address = decisive(interpreter.registers.uniform(Src::Scalar(TARGET), 2), block);
                program.image.instruction_at(address).ok_or(Stop::BadJump)?
            }
            Control::Wait(wait) => {
                self.outstanding.wait(wait);
                if let Some(arrived) = self.outstanding.arrived() {
                    arrived.iter().try_for_each(|cargo| cargo.deliver(block))?;
                }
                return Ok(None);
            }
            Control::Barrier { signals, waits } => return self.meet(signals, waits, program, block),
            Control::Next => return Ok(None),
            Control::Sleep => return Ok(Some(Pause::Yielded)),
            Control::End => return Ok(Some(Pause::Exited)),
            Control::Trap => return Err(Stop::Trap),
        };
        let is_backward = target < self.next;
        self.next = target;
        Ok((is_backward && block.should_yield()).then_some(Pause::Yielded))
    }

    /// A barrier waits for no counter, so it orders only the stores that were waited for before its signal.
    fn meet(
        &mut self,
        signals: bool,
        waits: bool,
        program: &Ready,
        block: &mut Block<'_, '_>,
    ) -> Result<Option<Pause>, Stop> {
        if signals {
            self.signalled = Some(self.outstanding.unfinished_stores());
        }
        if !waits {
            return Ok(None);
        }
        let unfinished = self.signalled.take().ok_or(Stop::Deadlock)?;
        block.leave_unfinished(UnfinishedStores {
            global: unfinished.global && program.descriptor.has_several_caches,
            ..unfinished
        });
        Ok(Some(Pause::Barrier(Arrival::default())))
    }
}
