//! A decoded kernel, and the loop that runs a warp of it.

use warpwave_formats::sass::{Function, generation};
use warpwave_isa::sass::Instruction;

use super::banks::{Convention, LOCAL_BYTES};
use super::code::Addresses;
use super::decoder::{Decoder, predicate_of};
use super::families;
use super::operand::Predicate;
use super::step::{Action, Step};
use super::warp::{RegisterCounts, Warp};
use crate::block::{Block, Layout};
use crate::driver::{Isa, Pause};
use crate::hazard::HazardKind;
use crate::lanes::LANES;
use crate::launch::Launch;
use crate::stop::Stop;

/// What a listing that names no architecture is taken for.
const USUAL_GENERATION: u32 = 89;

/// A SASS kernel that is ready to run.
pub struct Program {
    convention: Result<Convention, Stop>,
    operations: Vec<Operation>,
    addresses: Addresses,
    registers: RegisterCounts,
}

struct Operation {
    guard: Predicate,
    action: Action,
}

impl Program {
    /// Decodes a kernel with its subroutines. An instruction that the machine does not know stops only a run that
    /// executes it.
    pub fn decode(function: &Function<'_>) -> Self {
        let convention = match function.arch.as_deref() {
            None => Convention::of(USUAL_GENERATION),
            Some(arch) => generation(arch).and_then(Convention::of),
        };
        let convention =
            convention.ok_or_else(|| Stop::UnsupportedArchitecture(function.arch.as_deref().unwrap_or("").into()));
        let addresses = Addresses::of(function);
        let (mut operations, mut registers) = Default::default();
        if let Ok(convention) = convention {
            let mut decoder = Decoder::new(function, &addresses, convention);
            let instructions = function.instructions.iter().map(Instruction::decode).zip(0..);
            operations =
                instructions.map(|(instruction, index)| Operation::decode(&mut decoder, index, instruction)).collect();
            registers = decoder.registers;
        }
        Self { convention, operations, addresses, registers }
    }
}

impl Operation {
    fn decode<'a>(decoder: &mut Decoder<'_, 'a>, index: u32, instruction: Instruction<'a>) -> Self {
        let guard = instruction.guard.map_or(Predicate::TRUE, predicate_of);
        let has_strange_guard = instruction.unknown_guard.is_some();
        decoder.begin(index, instruction);
        let decoded = if has_strange_guard { decoder.refuse() } else { families::decode(decoder) };
        let action = decoder.finish(decoded).unwrap_or_else(|stop| Box::new(move |step| step.stop(stop.clone())));
        Self { guard, action }
    }
}

impl Isa for Program {
    type Warp = Warp;

    fn layout(&self, launch: &Launch<'_>) -> Result<Layout<'_>, Stop> {
        let convention = self.convention.clone()?;
        // Dynamic shared memory starts at the next multiple of 16.
        let own = launch.static_shared_bytes.and_then(|bytes| bytes.checked_next_multiple_of(16)).unwrap_or(u32::MAX);
        Ok(Layout {
            warp_size: LANES as u32,
            instructions: self.operations.len(),
            shared_bytes: own
                .saturating_add(launch.dynamic_shared_bytes)
                .saturating_add(convention.reserved_shared_bytes),
            local_bytes: LOCAL_BYTES,
            launch_data: convention.bank_0(launch),
            program_data: &[],
            ..Layout::default()
        })
    }

    fn start(&self, block: &Block<'_, '_>, first_thread: u32, lanes: u64) -> Warp {
        Warp::new(self.registers, first_thread, lanes as u32, block.launch.garbage)
    }

    fn resume(&self, warp: &mut Warp, block: &mut Block<'_, '_>) -> Result<Pause, Stop> {
        let mut step =
            Step { warp, block, addresses: &self.addresses, lanes: 0, unsure: 0, undefined: 0, outcome: None };
        loop {
            let schedule = &mut step.warp.schedule;
            if schedule.must_choose() {
                let pause = schedule.choose()?;
                if std::mem::take(&mut schedule.gave_up) {
                    step.block.flag(HazardKind::DivergentBarrier);
                }
                if let Some(pause) = pause {
                    return Ok(pause);
                }
            }
            let (index, active) = (schedule.next, schedule.active);
            step.block.step(index, active.into())?;
            schedule.next += 1;
            let operation = &self.operations[index as usize];
            let guard = step.warp.truth(operation.guard);
            (step.lanes, step.unsure, step.undefined) = (active & guard.holds, active & guard.undefined, 0);
            if step.lanes | step.unsure != 0 {
                (operation.action)(&mut step);
                if step.outcome.is_some()
                    && let Some(outcome) = step.outcome.take()
                {
                    return outcome;
                }
            }
        }
    }
}
