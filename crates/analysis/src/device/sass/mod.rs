//! Lowers SASS, and infers the figures that its text does not state.

mod branches;
mod registers;

use branches::Transfer;
use registers::{Spans, Usage};
use warpwave_formats::fatbin;
use warpwave_formats::sass::{Function, Instruction, generation};

use super::taxonomy::{self, Meaning};
use super::vocabulary::{Shelf, Vocabulary};
use super::{Body, Code, Lowered, Op, Symbols};
use crate::record::{Basis, Class, SassFigures};

/// What follows from a mnemonic alone.
#[derive(Clone, Copy)]
struct Facts {
    meaning: Meaning,
    transfer: Option<Transfer>,
    spans: Spans,
}

pub(super) fn read<'a>(functions: Vec<Function<'a>>, symbols: &mut Symbols<'a>) -> Vec<Code<'a>> {
    thread_local!(static SHELF: Shelf<Facts> = const { Shelf::new(None) });
    let read = |function: Function<'a>| {
        let (lowered, figures) = Vocabulary::with(&SHELF, |vocabulary| lower(&function, vocabulary));
        Code::new(Body::Sass(function, figures), lowered, symbols)
    };
    functions.into_iter().map(read).collect()
}

fn lower<'a>(function: &Function<'a>, vocabulary: &mut Vocabulary<Facts>) -> (Lowered<'a>, SassFigures) {
    let generation = function.arch.as_deref().and_then(generation);
    let mut lowered = Lowered { ops: Vec::with_capacity(function.instructions.len()), ..Lowered::default() };
    let mut usage = Usage::new(generation);
    let mut transfers = Vec::new();
    for (index, one) in function.instructions.iter().enumerate() {
        let (id, Facts { mut meaning, transfer, spans }) = vocabulary.look_up(one.mnemonic, || {
            let (opcode, modifiers) = (one.opcode(), one.modifiers());
            let meaning = taxonomy::sass::classify(opcode, modifiers);
            (
                opcode,
                Facts {
                    meaning,
                    transfer: Transfer::of(opcode, modifiers),
                    spans: Spans::of(opcode, modifiers, meaning),
                },
            )
        });
        if meaning.class == Class::Fp16 && one.operands.contains("-RZ, RZ, ") {
            // `HFMA2.MMA R0, -RZ, RZ, 0, 1` loads a constant through an idle pipe.
            meaning = Meaning::of(Class::Move);
        }
        match transfer {
            Some(transfer) => {
                let transfer = transfer.settle(&function.instructions[..=index]);
                if transfer == Transfer::Jump {
                    meaning.class = Class::Branch;
                }
                transfers.push((index, transfer));
                lowered.absorb(one.mnemonic);
            }
            None => lowered.absorb(one.text),
        }
        vocabulary.count(id, meaning.class);
        usage.add(one, spans, meaning);
        lowered.predicated += u32::from(is_guarded(one));
        lowered.ops.push(Op::new(meaning));
    }
    lowered.opcodes = vocabulary.take_counts();
    branches::resolve(function, &transfers, &mut lowered);

    let own = lowered.subroutines.first().map_or(lowered.ops.len(), |&start| start as usize);
    let inferred_registers = usage.registers(transfers.iter().any(|&(_, transfer)| transfer == Transfer::CallOutside));
    let mut figures = SassFigures {
        registers: function.stated_registers.or(inferred_registers),
        registers_basis: function
            .stated_registers
            .map(|_| Basis::Stated)
            .or(inferred_registers.map(|_| Basis::Inferred)),
        inferred_registers,
        uniform_registers: usage.uniform_registers,
        predicates: usage.predicates,
        stack_bytes: registers::stack_frame(&function.instructions[..own]),
        parameter_bytes_read: usage.parameter_bytes().filter(|_| function.is_kernel),
        subroutines: lowered.subroutines.len() as u32,
        padding_instructions: function.padding as u32,
        reuses: usage.reuses,
        ..SassFigures::default()
    };
    add_scheduling(&function.instructions, &mut figures);
    (lowered, figures)
}

fn is_guarded(instruction: &Instruction) -> bool {
    instruction.guard().is_some_and(|guard| guard != "PT" && guard != "UPT")
}

fn add_scheduling(instructions: &[Instruction], figures: &mut SassFigures) {
    let (mut sums, mut known) = ([0; 5], 0);
    for one in instructions {
        figures.dual_issues += u32::from(one.opens_pair);
        if let Some(bits) = one.control {
            let flags =
                [bits.yields(), bits.sets_write_barrier(), bits.sets_read_barrier(), bits.waits()].map(u32::from);
            sums = [
                sums[0] + bits.stall(),
                sums[1] + flags[0],
                sums[2] + flags[1],
                sums[3] + flags[2],
                sums[4] + flags[3],
            ];
            known += 1;
        }
    }
    [figures.stall_cycles, figures.yields, figures.write_barriers, figures.read_barriers, figures.barrier_waits] =
        sums.map(|sum| (known == instructions.len()).then_some(sum));
}

pub(super) fn adopt(figures: &mut SassFigures, stated: &fatbin::Kernel) {
    (figures.registers, figures.registers_basis) = (Some(stated.registers), Some(Basis::Stated));
    (figures.shared_bytes, figures.shared_bytes_basis) = (Some(stated.shared_bytes), Some(Basis::Stated));
    figures.parameter_bytes = Some(stated.parameter_bytes);
}
