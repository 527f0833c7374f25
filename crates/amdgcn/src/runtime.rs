//! Marks AMD's device runtime: the code behind `printf`, `assert` and `malloc`, which NVIDIA links in later.
//!
//! It talks to the host through "hostcalls". Each pops a packet off a lock-free list whose head is at offset 24,
//! signals the host with an interrupt, waits, and pushes the packet back; the pop and the push each try a
//! compare-and-swap once and then in a loop.

use std::ops::Range;

use warpwave_formats::amdgcn::{Function, Instruction as Parsed};

use super::instruction::Instruction;
use super::operand::Value;
use warpwave_isa::Class;
use warpwave_isa::File;
use warpwave_isa::Operation;
use warpwave_isa::flow::ControlFlow;

const RUNTIME_FUNCTIONS: [&str; 5] = ["__ockl_printf", "__ockl_fprintf", "__ockl_hostcall", "__ockl_dm_", "__assert"];
/// How far the parts of one hostcall can lie from its interrupt, in instructions.
const REACH: usize = 600;

/// What a loop holds.
#[derive(Clone, Default)]
struct Contents {
    interrupts: usize,
    calls: usize,
}

pub(super) fn mark_runtime(function: &Function, flow: &ControlFlow, ops: &mut [Operation]) {
    if !function.is_kernel && RUNTIME_FUNCTIONS.iter().any(|prefix| function.symbol.starts_with(prefix)) {
        return ops.iter_mut().for_each(|op| op.is_runtime = true);
    }
    let instructions = &function.instructions;
    let is_interrupt = |&index: &usize| is_interrupt(&instructions[index]);
    let hostcalls: Vec<Range<usize>> =
        (0..ops.len()).filter(is_interrupt).filter_map(|index| hostcall(instructions, index)).collect();
    if hostcalls.is_empty() {
        return;
    }
    // The scheduler may move the user's arithmetic into a hostcall, which has no floating point of its own.
    for range in hostcalls {
        ops[range].iter_mut().for_each(|op| op.is_runtime = op.meaning.flops == 0);
    }
    // A string is sent in a loop around a single hostcall. A user's loop around a `printf` has several, or a call.
    let contents = flow.loops.sum(
        &flow.graph,
        |sum: &mut Contents, block| {
            sum.interrupts += block.clone().filter(is_interrupt).count();
            sum.calls += ops[block].iter().filter(|op| op.meaning.class == Class::Call).count();
        },
        |sum, inner| {
            sum.interrupts += inner.interrupts;
            sum.calls += inner.calls;
        },
    );
    let mut copies_string: Vec<bool> = contents.iter().map(|sum| sum.interrupts == 1 && sum.calls == 0).collect();
    for (inner, outer) in flow.loops.nesting().rev() {
        copies_string[inner] |= copies_string[outer];
    }
    for block in flow.graph.blocks() {
        if flow.loops.innermost(block).is_some_and(|id| copies_string[id as usize]) {
            ops[flow.graph.instructions(block)].iter_mut().for_each(|op| op.is_runtime = true);
        }
    }
}

fn is_interrupt(instruction: &Parsed) -> bool {
    const NAME: &str = "MSG_INTERRUPT";
    // Lengths alone rule out nearly every instruction, with one branch.
    (instruction.mnemonic.len() == "s_sendmsg".len()) & (instruction.operands.len() >= NAME.len())
        && instruction.mnemonic == "s_sendmsg"
        && instruction.operands.contains(NAME)
}

fn writes_exec(instruction: &Parsed) -> bool {
    let operands = Instruction::decode(instruction).operands;
    matches!(operands.first().map(|first| &first.value), Some(Value::Registers(named)) if named.file == File::Exec)
}

fn hostcall(instructions: &[Parsed], interrupt: usize) -> Option<Range<usize>> {
    let on_list = |index: usize, operation: &str| {
        instructions[index].operands.len() > "offset:24".len()
            && !instructions[index].mnemonic.starts_with("v_")
            && instructions[index].mnemonic.contains(operation)
            && Instruction::decode(&instructions[index]).integer("offset") == Some(24)
    };
    let mut before = (interrupt.saturating_sub(REACH)..interrupt).rev();
    before.by_ref().filter(|&index| on_list(index, "cmpswap")).nth(1)?;
    let head = before.find(|&index| on_list(index, "_load_"))?;
    // One lane is elected to do the talking.
    let start =
        before.take(24).find(|&index| instructions[index].mnemonic.starts_with("v_readfirstlane")).unwrap_or(head);
    let mut after = interrupt..instructions.len().min(interrupt + REACH);
    after.by_ref().filter(|&index| on_list(index, "cmpswap")).nth(1)?;
    let last = after.find(|&index| instructions[index].mnemonic.starts_with("s_cbranch"))?;
    let restores = after.next().is_some_and(|index| writes_exec(&instructions[index]));
    Some(start..last + 1 + usize::from(restores))
}
