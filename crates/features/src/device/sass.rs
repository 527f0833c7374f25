//! The figures that only SASS has. Its text states few of them, so most are inferred.

use warpwave_formats::fatbin;
use warpwave_formats::sass::{Function, Instruction, generation};
use warpwave_isa::Outline;
use warpwave_nvidia::sass::{Usage, parameters_start};
use warpwave_schema::record::{Basis, SassFigures};

pub(super) fn figures(function: &Function, outline: &Outline, usage: &Usage) -> SassFigures {
    let generation = function.arch.as_deref().and_then(generation);
    // With `setmaxnreg`, the count at launch is the compiler's choice, and no operand shows it.
    let inferred_registers =
        generation.filter(|_| !usage.changes_register_count).map(|generation| registers(usage, generation));
    let registers_basis = match function.stated_registers {
        Some(_) => Some(Basis::Stated),
        None => inferred_registers.map(|_| Basis::Inferred),
    };
    let parameters_start = generation.filter(|_| function.is_kernel).map(parameters_start);
    let mut figures = SassFigures {
        registers: function.stated_registers.or(inferred_registers),
        registers_basis,
        inferred_registers,
        uniform_registers: usage.uniform_registers,
        predicates: usage.predicates,
        stack_bytes: usage.stack_bytes,
        parameter_bytes_read: parameters_start.map(|start| usage.constants_end.saturating_sub(start)),
        subroutines: outline.flow.subroutines.len() as u32,
        padding_instructions: function.padding as u32,
        reuses: usage.reuses,
        stack_bytes_with_callees: function.stated_stack_bytes,
        parameter_bytes: function.stated_parameter_bytes,
        shared_bytes: function.stated_shared_bytes.filter(|_| function.is_kernel),
        shared_bytes_basis: function.stated_shared_bytes.filter(|_| function.is_kernel).map(|_| Basis::Stated),
        ..SassFigures::default()
    };
    add_scheduling(&function.instructions, &mut figures);
    figures
}

/// The count that `cuobjdump -res-usage` prints.
fn registers(usage: &Usage, generation: u32) -> u32 {
    if generation < 70 {
        return usage.registers.min(255);
    }
    // Two more registers are reserved, and the calling convention has a floor of its own.
    let floor = if usage.calls_outside { 24 } else { 0 };
    (usage.registers + 2).clamp(floor, 255)
}

/// Sums the control bits, if every instruction has them.
fn add_scheduling(instructions: &[Instruction], figures: &mut SassFigures) {
    let (mut stall_cycles, mut yields, mut write_barriers, mut read_barriers, mut barrier_waits) = (0, 0, 0, 0, 0);
    let mut all_known = true;
    for instruction in instructions {
        figures.dual_issues += u32::from(instruction.opens_pair);
        let Some(bits) = instruction.control else {
            all_known = false;
            continue;
        };
        stall_cycles += bits.stall();
        yields += u32::from(bits.yields());
        write_barriers += u32::from(bits.sets_write_barrier());
        read_barriers += u32::from(bits.sets_read_barrier());
        barrier_waits += u32::from(bits.waits());
    }
    if all_known {
        figures.stall_cycles = Some(stall_cycles);
        figures.yields = Some(yields);
        figures.write_barriers = Some(write_barriers);
        figures.read_barriers = Some(read_barriers);
        figures.barrier_waits = Some(barrier_waits);
    }
}

pub(super) fn adopt(figures: &mut SassFigures, stated: &fatbin::KernelResources) {
    (figures.registers, figures.registers_basis) = (Some(stated.registers), Some(Basis::Stated));
    (figures.shared_bytes, figures.shared_bytes_basis) = (Some(stated.shared_bytes), Some(Basis::Stated));
    figures.parameter_bytes = Some(stated.parameter_bytes);
    figures.stack_bytes_with_callees = stated.stack_bytes;
}
