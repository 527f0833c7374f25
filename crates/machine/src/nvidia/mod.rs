//! A warp of an NVIDIA GPU, which runs SASS and PTX alike: which lanes run next, and what steers them.

mod control;
mod schedule;

use warpwave_isa::nvidia::WarpProgram;

use crate::block::Block;
use crate::driver::Pause;
use crate::hazard::HazardKind;
use crate::interpreter::{Bits, Interpreter, RegisterFile};
use crate::stop::Stop;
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
}

impl Warp {
    /// A warp with a thread in each of `lanes`.
    pub fn new(program: &WarpProgram, lanes: u32, garbage: u32) -> Self {
        Self {
            registers: RegisterFile::new(&program.code, garbage),
            schedule: Schedule::new(lanes),
            barrier_needs_all: false,
        }
    }

    /// Runs until the warp must pause.
    pub fn resume(&mut self, program: &WarpProgram, block: &mut Block<'_, '_>) -> Result<Pause, Stop> {
        let Self { registers, schedule, barrier_needs_all } = self;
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
            let index = schedule.next;
            let active = u64::from(schedule.active);
            interpreter.block.step(index, active)?;
            schedule.next += 1;
            let step = &program.steps[index as usize];
            let guard = interpreter.registers.mask(step.guard);
            let running = Bits { bits: active & guard.bits, undefined: active & guard.undefined };
            if running.bits | running.undefined == 0 {
                continue;
            }
            interpreter.registers.set_scalar(WarpProgram::RUNNING, 1, running);
            interpreter.run(program.code.of_instruction(index))?;
            if let Some(control) = &step.control {
                let steering =
                    Steering { interpreter: &mut interpreter, schedule, barrier_needs_all, program, running };
                if let Some(pause) = steering.carry_out(control)? {
                    return Ok(pause);
                }
            }
        }
    }
}
