//! What each SASS instruction means, as lane operations, in a file for each family.
//!
//! A meaning takes its modifiers and its operands from the [`Lowering`], in the order and with the types that the
//! opcode's entry lists. Whatever it leaves makes the instruction unsupported, so nothing is ever guessed.

pub(super) mod bits;
pub(super) mod collective;
pub(super) mod compare;
pub(super) mod control;
pub(super) mod convert;
pub(super) mod float;
pub(super) mod integer;
mod lowering;
pub(super) mod matrix;
pub(super) mod memory;
pub(super) mod moves;
mod registers;

pub(super) use lowering::Lowering;
use lowering::Surroundings;
use warpwave_formats::sass::Function;
use warpwave_lane::{Emitter, Mask, Unsupported};

use super::convention::{Convention, parameters_start};
use super::definition::Definition;
use super::instruction::Instruction;
use crate::{Control, Step, WarpProgram};

const INSTRUCTION_BYTES: u32 = 16;

pub(super) type Lowered<T = ()> = Result<T, Unsupported>;

/// Emits what an instruction means.
pub(super) type Lower = fn(&mut Lowering<'_, '_>) -> Lowered;

/// Lowers a kernel with its subroutines. An instruction that is not known stops only a run that executes it.
pub fn lower(function: &Function<'_>, convention: &Convention) -> WarpProgram {
    let implied = (0_u32..).map(|index| index.wrapping_mul(INSTRUCTION_BYTES));
    let addresses =
        function.instructions.iter().zip(implied).map(|(listed, implied)| listed.address.unwrap_or(implied));
    let surroundings = Surroundings {
        function,
        addresses: addresses.collect(),
        labels: function.labels.iter().copied().chain([(function.symbol, 0)]).collect(),
        driver_fields: convention.driver_fields(),
    };
    let mut emit = Emitter::new(32);
    emit.reserve(function.instructions.len());
    emit.code.first_parameter = parameters_start(convention.generation);
    emit.code.scalars = registers::FIRST_UNIFORM;
    let mut steps = Vec::with_capacity(function.instructions.len());
    for (index, parsed) in function.instructions.iter().enumerate() {
        let instruction = Instruction::decode(parsed);
        emit.begin(Mask::of(WarpProgram::RUNNING));
        let outcome = lower_one(&instruction, index, &surroundings, &mut emit);
        let guard = instruction.guard.map_or(Mask::TRUE, registers::condition);
        steps.push(Step { instruction: Some(steps.len() as u32), guard, control: outcome.clone().ok().flatten() });
        emit.end(outcome.map(|_| ()));
    }
    emit.code.number_scalars = registers::FIRST_UNIFORM..emit.code.scalars;
    WarpProgram { code: emit.finish(), steps, addresses: surroundings.addresses, routines: Vec::new() }
}

fn lower_one<'a>(
    instruction: &Instruction<'a>,
    index: usize,
    surroundings: &Surroundings<'_, 'a>,
    emit: &mut Emitter,
) -> Lowered<Option<Control>> {
    let definition = Definition::of(instruction.opcode, instruction.modifiers);
    let Some((signature, lower)) = definition.signature.zip(definition.lower) else {
        return Err(Unsupported::Opcode(instruction.opcode.into()));
    };
    let bound = signature.bind(&instruction.operands).filter(|_| instruction.unknown_guard.is_none());
    let bound = bound.ok_or_else(|| Unsupported::Operand(instruction.opcode.into()))?;
    emit.is_uniform = instruction.opcode.starts_with('U');
    let mut lowering = Lowering::new(instruction, index, bound, surroundings, emit);
    let outcome = lower(&mut lowering);
    lowering.finish(outcome)
}
