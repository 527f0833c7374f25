//! A warp of an NVIDIA GPU, which runs SASS and PTX alike: which lanes run next, and what steers them.

mod calls;
mod control;
mod schedule;

use warpwave_nvidia::WarpProgram;

use crate::block::Block;
use crate::driver::Pause;
use crate::hazard::HazardKind;
use crate::interpreter::{Bits, Interpreter, RegisterFile};
use crate::stop::Stop;
use calls::Frame;
use control::Steering;
use schedule::Schedule;

/// Each thread's local memory. The stack grows down from its end.
pub(crate) const LOCAL_BYTES: u32 = 512 << 10;

/// A warp between two instructions.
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
    pub fn new(program: &WarpProgram, lanes: u32, garbage: u32) -> Self {
        Self {
            registers: RegisterFile::new(&program.code, garbage),
            schedule: Schedule::new(lanes),
            barrier_needs_all: false,
            frames: Vec::new(),
        }
    }

    /// Runs until the warp must pause.
    pub fn resume(&mut self, program: &WarpProgram, block: &mut Block<'_, '_>) -> Result<Pause, Stop> {
        let Self { registers, schedule, barrier_needs_all, frames } = self;
        let mut interpreter = Interpreter::new(&program.code, registers, block);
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
            if let Some(index) = step.instruction {
                interpreter.block.step(index, active)?;
            }
            schedule.next += 1;
            let guard = interpreter.registers.mask(step.guard);
            let running = Bits { bits: active & guard.bits, undefined: active & guard.undefined };
            if running.bits | running.undefined == 0 {
                continue;
            }
            if let Some(index) = step.instruction {
                interpreter.registers.set_scalar(WarpProgram::RUNNING, 1, running);
                interpreter.run(program.code.of_instruction(index))?;
            }
            if let Some(control) = &step.control {
                let steering =
                    Steering { interpreter: &mut interpreter, schedule, barrier_needs_all, frames, program, running };
                if let Some(pause) = steering.carry_out(control)? {
                    return Ok(pause);
                }
            }
        }
    }
}
