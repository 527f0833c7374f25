//! The outline of an AMDGCN function.

use warpwave_formats::amdgcn::{Function, Instruction, version};
use xxhash_rust::xxh3::xxh3_64;

use super::branches::Resolver;
use super::decode;
use super::facts::{Facts, Role};
use super::operand::Value;
use super::runtime::mark_runtime;
use super::table;
use warpwave_isa::Class;
use warpwave_isa::fingerprint::{Fingerprint, Hasher};
use warpwave_isa::flow::{ControlFlow, Flow, Site};
use warpwave_isa::meaning::Meaning;
use warpwave_isa::mnemonics::{Mnemonics, PerThread};
use warpwave_isa::syntax::{split_last, words};
use warpwave_isa::{Operation, Outline};

/// The instructions that a function spends on what SASS keeps in control bits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scheduling {
    /// `s_waitcnt` and the other waits on counters.
    pub waits: u32,
    /// `s_delay_alu` and `s_nop`.
    pub delays: u32,
    /// `s_clause`.
    pub clauses: u32,
    /// Dual-issue lines.
    pub dual_issues: u32,
}

/// What is remembered of a mnemonic.
#[derive(Clone, Copy)]
struct Known {
    meaning: Meaning,
    role: Role,
    is_scalar: bool,
    hash: u64,
}

/// A function's outline, and what it spends on scheduling.
pub fn outline<'a>(function: &Function<'a>) -> (Outline<'a>, Scheduling) {
    thread_local!(static MNEMONICS: PerThread<Known> = const { PerThread::new(None) });
    Mnemonics::with(&MNEMONICS, |mnemonics| read(function, mnemonics))
}

/// A function's branch targets, blocks and loops.
pub fn control_flow<'a>(function: &Function<'a>) -> ControlFlow<'a> {
    let (outline, _) = outline(function);
    outline.flow
}

fn read<'a>(function: &Function<'a>, mnemonics: &mut Mnemonics<Known>) -> (Outline<'a>, Scheduling) {
    let mut operations = Vec::with_capacity(function.instructions.len());
    let mut resolver = Resolver::new(function);
    let buffers_are_scratch = buffers_are_scratch(function);
    let (mut scheduling, mut format_1) = (Scheduling::default(), Hasher::default());
    let (mut predicated, mut narrowings) = (0, 0);
    for (index, one) in function.instructions.iter().enumerate() {
        let (opcode_id, Known { mut meaning, role, is_scalar, hash }) = mnemonics.look_up(one.mnemonic, || {
            let opcode = table::nearest(one.opcode(), |_| true);
            let Facts { meaning, role } = opcode.facts();
            (
                one.opcode(),
                Known { meaning, role, is_scalar: opcode.unit.is_scalar(), hash: xxh3_64(one.mnemonic.as_bytes()) },
            )
        });
        let mut hashed_operands = one.operands;
        match role {
            Role::Plain => scheduling.dual_issues += u32::from(one.is_second_half),
            Role::Wait => scheduling.waits += 1,
            Role::Delay => scheduling.delays += 1,
            Role::Clause => scheduling.clauses += 1,
            Role::Jump | Role::ConditionalJump => {
                resolver.add_branch(index, role == Role::ConditionalJump);
                hashed_operands = "";
            }
            Role::End => resolver.add_end(index),
            Role::GetPc => resolver.add_get_pc(index),
            Role::ScalarAdd => {
                if resolver.add_addition(index) && one.operands.contains('@') {
                    hashed_operands = "";
                }
            }
            Role::SetPc => meaning.class = if resolver.add_set_pc(index) { Class::Branch } else { Class::Call },
            Role::ScalarLogic | Role::ScalarAnd if !one.operands.starts_with("exec") => {
                if meaning.class == Class::Integer && names_mask(one.operands) {
                    meaning.class = Class::CompareSelect;
                }
            }
            // Changing the exec mask is AMD's `BSSY` and `BSYNC`.
            Role::ScalarLogic | Role::ScalarAnd | Role::SwapsExec | Role::NarrowsExec => {
                predicated += 1;
                narrowings += u32::from(matches!(role, Role::NarrowsExec | Role::ScalarAnd));
                if is_scalar {
                    meaning.class = Class::Branch;
                }
            }
            // `buffer_load_dword .. lds` loads straight into shared memory.
            Role::Buffer if one.operands.ends_with(" lds") => meaning.is_copy = true,
            Role::Buffer => match meaning.class {
                Class::LoadGlobal if buffers_are_scratch => meaning.class = Class::LoadLocal,
                Class::StoreGlobal if buffers_are_scratch => meaning.class = Class::StoreLocal,
                _ => {}
            },
        }
        add_instruction(&mut format_1, hash, hashed_operands);
        mnemonics.count(opcode_id, meaning.class);
        operations.push(Operation { is_second_half: one.is_second_half, ..Operation::new(meaning) });
    }
    let flow = resolver.finish();
    mark_runtime(function, &flow, &mut operations);
    let outline = Outline {
        operations,
        opcodes: mnemonics.take_counts(),
        predicated,
        divergent_regions: Some(narrowings),
        fingerprint: fingerprint(&function.instructions, &flow.sites, format_1),
        flow,
    };
    (outline, scheduling)
}

/// Whether scalar operands include `vcc` or `exec`.
fn names_mask(operands: &str) -> bool {
    words(operands, b' ').any(|operand| operand.starts_with("vcc") || operand.starts_with("exec"))
}

/// Until gfx940 and gfx11 brought `scratch_` instructions into use, the stack was reached through a buffer.
fn buffers_are_scratch(function: &Function) -> bool {
    let has_flat_scratch =
        function.arch.as_deref().and_then(version).is_some_and(|arch| matches!(arch, (9, 4.., _) | (11.., ..)));
    !has_flat_scratch && (function.stated.scratch_bytes > Some(0) || !function.is_kernel)
}

#[inline(always)]
fn add_instruction(hasher: &mut Hasher, mnemonic_hash: u64, operands: &str) {
    hasher.0 ^= mnemonic_hash;
    hasher.add(operands);
}

/// Hashes the text without the operands that name code or a symbol, and then what can be kept of each site.
fn fingerprint(instructions: &[Instruction], sites: &[Site], format_1: Hasher) -> Fingerprint {
    let is_branch = |site: &Site| instructions[site.index as usize].mnemonic.contains("branch");
    let is_addition = |site: &&Site| site.flow == Flow::Next && !is_branch(site);
    // The first part is the hash of format 1, except that there a distance to other code counts with its text.
    let mut hasher = format_1;
    if sites.iter().filter(is_addition).any(|site| !instructions[site.index as usize].operands.contains('@')) {
        hasher = Hasher::default();
        let naming = sites.iter().filter(|site| is_addition(site) || is_branch(site));
        let mut naming = naming.map(|site| site.index as usize).peekable();
        for (index, one) in instructions.iter().enumerate() {
            let operands = if naming.next_if_eq(&index).is_some() { "" } else { one.operands };
            add_instruction(&mut hasher, xxh3_64(one.mnemonic.as_bytes()), operands);
        }
    }
    for site in sites {
        hasher.add_number(site.packed());
        let operands = instructions[site.index as usize].operands;
        if is_addition(&site) {
            let (registers, addend) = split_last(operands);
            hasher.add(registers);
            if let Value::Symbol(symbol) = decode::operand(addend).value {
                hasher.add(symbol.relocation);
                hasher.add_number(symbol.addend as u64);
            }
        } else if site.flow == Flow::Next {
            // A branch that could not be followed counts by its distance.
            hasher.add(operands);
        }
    }
    Fingerprint { hash: hasher.0, format_1: format_1.0 }
}
