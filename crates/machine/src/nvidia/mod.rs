//! A warp of an NVIDIA GPU, which runs SASS and PTX alike: which lanes run next, and what steers them.

mod calls;
mod control;
mod schedule;

use warpwave_lane::Mask;
use warpwave_nvidia::WarpProgram;

use crate::block::Block;
use crate::driver::Pause;
use crate::hazard::HazardKind;
use crate::interpreter::{Bits, CodePlan, Interpreter, RegisterFile};
use crate::stop::Stop;
use calls::Frame;
use control::Steering;
use schedule::Schedule;

/// Each thread's local memory. The stack grows down from its end.
pub(crate) const LOCAL_BYTES: u32 = 512 << 10;

/// How a [`WarpProgram`] is run.
pub(crate) struct WarpPlan {
    plan: CodePlan,
    /// For each step, how many from there on run as one: only the last steers, and only that can have a guard.
    straight: Vec<u32>,
}

impl WarpPlan {
    pub fn new(program: &WarpProgram) -> Self {
        let mut straight = vec![1; program.steps.len()];
        for (index, [step, next]) in program.steps.array_windows().enumerate().rev() {
            let Some(instruction) = next.instruction.filter(|&it| it > 0 && step.instruction == Some(it - 1)) else {
                continue;
            };
            let only_steers = program.code.of_instruction(instruction).is_empty();
            if step.control.is_none() && step.guard == Mask::TRUE && (next.guard == Mask::TRUE || only_steers) {
                straight[index] += straight[index + 1];
            }
        }
        Self { plan: CodePlan::new(&program.code), straight }
    }
}

/// A warp between two instructions.
#[derive(Clone, PartialEq)]
pub(crate) struct Warp {
    registers: RegisterFile,
    schedule: Schedule,
    /// Whether the last barrier asked if all votes were true, rather than any.
    barrier_needs_all: bool,
    /// The calls that some lane has not returned from, in order.
    frames: Vec<Frame>,
}

impl Warp {
    /// A warp with a thread in each of `lanes`.
    pub fn new(program: &WarpProgram, plan: &WarpPlan, lanes: u32, garbage: u32) -> Self {
        Self {
            registers: RegisterFile::new(&program.code, &plan.plan, garbage),
            schedule: Schedule::new(lanes),
            barrier_needs_all: false,
            frames: Vec::new(),
        }
    }

    /// Runs until the warp must pause.
    pub fn resume(&mut self, program: &WarpProgram, plan: &WarpPlan, block: &mut Block<'_, '_>) -> Result<Pause, Stop> {
        let Self { registers, schedule, barrier_needs_all, frames } = self;
        let mut interpreter = Interpreter::new(&program.code, &plan.plan, registers, block);
        loop {
            if schedule.must_choose() {
                let pause = schedule.choose()?;
                if std::mem::take(&mut schedule.gave_up) {
                    interpreter.block.flag(HazardKind::DivergentBarrier);
                }
                if let Some(pause) = pause {
                    return Ok(pause);
                }
            }
            let step = program.steps.get(schedule.next as usize).ok_or(Stop::BadJump)?;
            let active = u64::from(schedule.active);
            let most = plan.straight[schedule.next as usize].min(schedule.steps_to_meeting());
            let begun = step.instruction.map(|first| interpreter.block.begin_steps(first, most, active)).transpose()?;
            schedule.next += begun.as_ref().map_or(1, |begun| begun.end - begun.start);
            let passing = |guard: Mask, registers: &RegisterFile| {
                let guard = registers.mask(guard);
                Bits { bits: active & guard.bits, undefined: active & guard.undefined }
            };
            let mut running = passing(step.guard, interpreter.registers);
            if let Some(begun) = begun.filter(|_| running != Bits::default()) {
                interpreter.registers.set_scalar(WarpProgram::RUNNING, 1, running);
                interpreter.run(begun)?;
            }
            let last = &program.steps[schedule.next as usize - 1];
            let Some(control) = &last.control else { continue };
            if !std::ptr::eq(step, last) {
                running = passing(last.guard, interpreter.registers);
            }
            if running != Bits::default() {
                let steering =
                    Steering { interpreter: &mut interpreter, schedule, barrier_needs_all, frames, program, running };
                if let Some(pause) = steering.carry_out(control)? {
                    return Ok(pause);
                }
            }
        }
    }
}
