//! Marks AMD's device runtime: the code behind `printf`, `assert` and `malloc`, which NVIDIA links in later.
//!
//! It talks to the host through "hostcalls". Each pops a packet off a lock-free list whose head is at offset 24,
//! signals the host with an interrupt, waits, and pushes the packet back; the pop and the push each try a
//! compare-and-swap once and then in a loop.

use std::ops::Range;

use warpwave_formats::amdgcn::{Function, Instruction};

use crate::device::Op;
use crate::device::flow::Graph;
use crate::record::Class;

const RUNTIME_FUNCTIONS: [&str; 5] = ["__ockl_printf", "__ockl_fprintf", "__ockl_hostcall", "__ockl_dm_", "__assert"];
/// How far the parts of one hostcall can lie from its interrupt, in instructions.
const REACH: usize = 600;

pub(in crate::device) fn mark_runtime(function: &Function, graph: &Graph, ops: &mut [Op]) {
    if !function.is_kernel && RUNTIME_FUNCTIONS.iter().any(|prefix| function.symbol.starts_with(prefix)) {
        return ops.iter_mut().for_each(|op| op.is_runtime = true);
    }
    let instructions = &function.instructions;
    let is_interrupt = |&index: &usize| {
        instructions[index].mnemonic == "s_sendmsg" && instructions[index].operands.contains("MSG_INTERRUPT")
    };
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
    let sends = graph.sum_loops(
        |sum: &mut (usize, usize), block| {
            sum.0 += block.clone().filter(is_interrupt).count();
            sum.1 += ops[block].iter().filter(|op| op.class() == Class::Call).count();
        },
        |sum, inner| *sum = (sum.0 + inner.0, sum.1 + inner.1),
    );
    let mut copies_string: Vec<bool> = sends.iter().map(|&sum| sum == (1, 0)).collect();
    graph.nesting().rev().for_each(|(inner, outer)| copies_string[inner] |= copies_string[outer]);
    for (block, _) in graph.blocks().filter(|(_, id)| id.is_some_and(|id| copies_string[id as usize])) {
        ops[block].iter_mut().for_each(|op| op.is_runtime = true);
    }
}

fn hostcall(instructions: &[Instruction], interrupt: usize) -> Option<Range<usize>> {
    let on_list = |index: usize, operation: &str| {
        instructions[index].mnemonic.contains(operation) && instructions[index].operands.contains("offset:24")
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
    let restores = after.take_while(|&index| instructions[index].operands.starts_with("exec")).take(1).count();
    Some(start..last + 1 + restores)
}
