//! The outline of a SASS function.

use warpwave_formats::sass::{Function, Instruction, generation};

use super::branches::{Resolver, is_guarded};
use super::facts::{Facts, Resource, Token, Transfer};
use super::instruction::Modifiers;
use super::operand::Value;
use super::routines::Step;
use super::usage::{Usage, stack_frame};
use super::{decode, idioms};
use warpwave_isa::Class;
use warpwave_isa::fingerprint::{Fingerprint, Hasher};
use warpwave_isa::flow::{BlockId, ControlFlow};
use warpwave_isa::meaning::Meaning;
use warpwave_isa::mnemonics::{Mnemonics, PerThread};
use warpwave_isa::{Operation, Outline};

/// A function's outline, and the resources that its operands name.
pub fn outline<'a>(function: &Function<'a>) -> (Outline<'a>, Usage) {
    thread_local!(static MNEMONICS: PerThread<Facts> = const { PerThread::new(None) });
    Mnemonics::with(&MNEMONICS, |mnemonics| read(function, mnemonics))
}

/// A function's branch targets, blocks and loops.
pub fn control_flow<'a>(function: &Function<'a>) -> ControlFlow<'a> {
    let (outline, _) = outline(function);
    outline.flow
}

fn read<'a>(function: &Function<'a>, mnemonics: &mut Mnemonics<Facts>) -> (Outline<'a>, Usage) {
    let generation = function.arch.as_deref().and_then(generation);
    let instructions = &function.instructions;
    let mut operations = Vec::with_capacity(instructions.len());
    let mut resolver = Resolver::new(function);
    let (mut usage, mut format_1, mut predicated) = (Usage::default(), Hasher::default(), 0);
    let (mut bulk_copies, mut has_generic_access) = (Vec::new(), false);
    for (index, one) in instructions.iter().enumerate() {
        let (opcode_id, facts) =
            mnemonics.look_up(one.mnemonic, || (one.opcode(), Facts::of(one.opcode(), Modifiers(one.modifiers()))));
        let mut meaning = facts.meaning;
        let notable = usage.add(function.listing, one.operands, &facts, generation);
        match meaning.class {
            Class::Fp16 => meaning = idioms::arithmetic(one, meaning),
            Class::Fp32 | Class::Fp64 if notable.has_zero_register => meaning = idioms::arithmetic(one, meaning),
            Class::Matrix if idioms::is_empty_product(one) => meaning = Meaning::of(Class::Barrier),
            _ => {}
        }
        match facts.resource {
            Resource::None => {}
            Resource::SharedMemory => usage.uses_shared_memory = true,
            Resource::BulkCopy => bulk_copies.push(index),
            Resource::GenericMemory => has_generic_access = true,
            Resource::RegisterCount => usage.changes_register_count = true,
        }
        match facts.transfer {
            Some(transfer) if resolver.add(index, transfer) == Transfer::Jump => meaning.class = Class::Branch,
            None if notable.has_symbol => resolver.add_mention(index),
            _ => {}
        }
        format_1.add(if matches!(facts.transfer, None | Some(Transfer::Mention)) { one.text } else { one.mnemonic });
        predicated += u32::from(is_guarded(one));
        mnemonics.count(opcode_id, meaning.class);
        operations.push(Operation::new(meaning));
    }
    let (flow, steps) = resolver.finish();
    let is_entered = |index: usize| {
        let block = flow.graph.block_of(index);
        let comes_from_above = |before: &BlockId| before.index() + 1 == block.index();
        flow.graph.instructions(block).start == index && !flow.graph.predecessors(block).iter().all(comes_from_above)
    };
    for &index in &bulk_copies {
        operations[index].meaning.bytes = idioms::bulk_bytes(&instructions[..=index], is_entered).unwrap_or(0);
    }
    // The address of a shared variable may also be made for a callee to use.
    usage.calls_outside = steps.iter().any(|step| step.transfer == Transfer::CallOutside);
    usage.uses_shared_memory = usage.uses_shared_memory
        || !bulk_copies.is_empty()
        || (has_generic_access || usage.calls_outside)
            && instructions.iter().any(|one| idioms::reads_shared_window(one, generation));
    let own = flow.subroutines.first().map_or(instructions.len(), |&start| start as usize);
    usage.stack_bytes = stack_frame(&instructions[..own]);
    let opens_region =
        |step: &&Step| matches!(step.transfer, Transfer::Meet | Transfer::Push(Token::Sync | Token::Break));
    let outline = Outline {
        operations,
        opcodes: mnemonics.take_counts(),
        flow,
        predicated,
        divergent_regions: Some(steps.iter().filter(opens_region).count() as u32),
        fingerprint: fingerprint(instructions, &steps, format_1),
    };
    (outline, usage)
}

/// Hashes the text with only the mnemonic of each site, and then the rest of each site.
fn fingerprint(instructions: &[Instruction], steps: &[Step], format_1: Hasher) -> Fingerprint {
    // The first part is the hash of format 1, except that there a mention counts with its whole text.
    let mut hasher = format_1;
    if steps.iter().any(|step| step.transfer == Transfer::Mention) {
        hasher = Hasher::default();
        let mut sites = steps.iter().map(|step| step.site.index as usize).peekable();
        for (index, one) in instructions.iter().enumerate() {
            hasher.add(if sites.next_if_eq(&index).is_some() { one.mnemonic } else { one.text });
        }
    }
    for Step { transfer, site } in steps {
        let instruction = &instructions[site.index as usize];
        hasher.add_number(site.packed());
        if let Some(guard) = instruction.guard() {
            hasher.add(guard);
        }
        if site.named.is_some() && !instruction.operands.contains(',') {
            continue;
        }
        let numbers_are_data = site.named.is_none() && matches!(transfer, Transfer::Pop(_) | Transfer::Mention);
        for operand in decode::operands(instruction.operands) {
            match operand.value {
                Value::Label(_) | Value::Relocation => {}
                Value::Integer(_) if !numbers_are_data => {}
                _ => hasher.add(operand.text),
            }
        }
    }
    Fingerprint { hash: hasher.0, format_1: format_1.0 }
}
