//! Lowers AMDGCN.

mod runtime;

pub(super) use runtime::mark_runtime;
use rustc_hash::FxHashMap;
use warpwave_formats::amdgcn::{Function, Instruction, version};

use super::taxonomy::{self, Meaning};
use super::vocabulary::{Shelf, Vocabulary};
use super::{Body, Code, Flow, Lowered, Op, Symbols};
use crate::record::{AmdgcnFigures, Class};

/// What a mnemonic means beyond its class.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    Branch,
    ConditionalBranch,
    /// `s_setpc_b64`: a return, a tail call or a long branch.
    SetPc,
    End,
    Wait,
    Delay,
    Clause,
    /// `v_cmpx`, and `s_and_saveexec` with its kin: lanes are switched off.
    NarrowsExec,
    /// Any other `saveexec`, such as the `else` of a region.
    SwapsExec,
    /// A scalar operation that may have the exec mask as its destination.
    ScalarLogic,
    /// A scalar addition, which may add a symbol's offset to the program counter.
    ScalarAdd,
    Buffer,
}

fn role(opcode: &str) -> Role {
    let Some(name) = opcode.strip_prefix("s_") else {
        return match opcode {
            _ if opcode.starts_with("v_cmpx") => Role::NarrowsExec,
            _ if opcode.starts_with("buffer_") => Role::Buffer,
            _ => Role::Plain,
        };
    };
    match taxonomy::amdgcn::operation(name) {
        "branch" => Role::Branch,
        "cbranch" => Role::ConditionalBranch,
        "setpc" => Role::SetPc,
        "endpgm" => Role::End,
        "waitcnt" | "wait" => Role::Wait,
        "delay" | "nop" => Role::Delay,
        "clause" => Role::Clause,
        "add" | "addc" => Role::ScalarAdd,
        _ if name.starts_with("and_saveexec") => Role::NarrowsExec,
        _ if name.ends_with("exec_b32") || name.ends_with("exec_b64") => Role::SwapsExec,
        "and" | "andn2" | "or" | "orn2" | "xor" | "mov" | "not" | "wqm" | "cselect" => Role::ScalarLogic,
        _ => Role::Plain,
    }
}

pub(super) fn read<'a>(functions: Vec<Function<'a>>, symbols: &mut Symbols<'a>) -> Vec<Code<'a>> {
    thread_local!(static SHELF: Shelf<(Meaning, Role, u64)> = const { Shelf::new(None) });
    let read = |function: Function<'a>| {
        let stated = &function.stated;
        let mut figures = AmdgcnFigures {
            vgprs: stated.vgprs,
            agprs: stated.agprs,
            sgprs: stated.sgprs,
            lds_bytes: stated.lds_bytes,
            scratch_bytes: stated.scratch_bytes,
            vgpr_spills: stated.vgpr_spills,
            sgpr_spills: stated.sgpr_spills,
            wavefront_size: stated.wavefront_size,
            code_bytes: stated.code_bytes,
            kernarg_bytes: stated.kernarg_bytes,
            max_flat_workgroup_size: stated.max_flat_workgroup_size,
            llvm_occupancy: stated.occupancy,
            ..AmdgcnFigures::default()
        };
        let lowered = Vocabulary::with(&SHELF, |vocabulary| lower(&function, vocabulary, &mut figures));
        Code::new(Body::Amdgcn(function, figures), lowered, symbols)
    };
    functions.into_iter().map(read).collect()
}

fn lower<'a>(
    function: &Function<'a>,
    vocabulary: &mut Vocabulary<(Meaning, Role, u64)>,
    figures: &mut AmdgcnFigures,
) -> Lowered<'a> {
    let mut lowered = Lowered { ops: Vec::with_capacity(function.instructions.len()), ..Lowered::default() };
    let targets = Targets { instructions: &function.instructions, labels: function.labels.iter().copied().collect() };
    let buffers_are_scratch = buffers_are_scratch(function);
    let mut narrowings = 0;
    for (index, one) in function.instructions.iter().enumerate() {
        let (id, (meaning, role, mnemonic_hash)) = vocabulary.look_up(one.mnemonic, || {
            let opcode = one.opcode();
            (
                opcode,
                (taxonomy::amdgcn::classify(opcode), role(opcode), xxhash_rust::xxh3::xxh3_64(one.mnemonic.as_bytes())),
            )
        });
        let mut op = Op { is_second_half: one.is_second_half, ..Op::new(meaning) };
        // What is hashed: the operands too, unless they name a label or a symbol.
        let mut operands = one.operands;
        match role {
            Role::Plain => figures.dual_issues += u32::from(one.is_second_half),
            Role::Branch | Role::ConditionalBranch => {
                op.conditional = role == Role::ConditionalBranch;
                op.flow = targets.of_branch(index).unwrap_or_else(|| {
                    lowered.dangling.get_or_insert(one.mnemonic);
                    Flow::Stop
                });
                operands = "";
            }
            Role::SetPc => {
                op.flow = targets.of_long_branch(index).unwrap_or(Flow::Stop);
                op.meaning.class = if op.flow == Flow::Stop { Class::Call } else { Class::Branch };
            }
            Role::End => op.flow = Flow::Stop,
            Role::Wait => figures.waits += 1,
            Role::Delay => figures.delays += 1,
            Role::Clause => figures.clauses += 1,
            Role::ScalarLogic if !one.operands.starts_with("exec") => {
                if meaning.class == Class::Integer && names_mask(one.operands) {
                    op.meaning.class = Class::CompareSelect;
                }
            }
            // Changing the exec mask is AMD's `BSSY` and `BSYNC`.
            Role::ScalarLogic | Role::SwapsExec | Role::NarrowsExec => {
                lowered.predicated += 1;
                narrowings += u32::from(
                    role == Role::NarrowsExec || role == Role::ScalarLogic && one.mnemonic.starts_with("s_and"),
                );
                if one.mnemonic.starts_with('s') {
                    op.meaning.class = Class::Branch;
                }
            }
            Role::ScalarAdd => {
                if let Some((before, _)) = one.operands.split_once('@') {
                    lowered.references.extend(before.rsplit(' ').next());
                    operands = "";
                }
            }
            Role::Buffer if buffers_are_scratch && meaning.class == Class::LoadGlobal => {
                op.meaning.class = Class::LoadLocal
            }
            Role::Buffer if buffers_are_scratch && meaning.class == Class::StoreGlobal => {
                op.meaning.class = Class::StoreLocal
            }
            Role::Buffer => {}
        }
        lowered.hash ^= mnemonic_hash;
        lowered.absorb(operands);
        vocabulary.count(id, op.class());
        lowered.ops.push(op);
    }
    Lowered { opcodes: vocabulary.take_counts(), divergent_regions: Some(narrowings), ..lowered }
}

/// Whether scalar operands include `vcc` or `exec`.
fn names_mask(operands: &str) -> bool {
    taxonomy::parts(operands, b' ').any(|operand| operand.starts_with("vcc") || operand.starts_with("exec"))
}

/// Until gfx940 and gfx11 brought `scratch_` instructions into use, the stack was reached through a buffer.
fn buffers_are_scratch(function: &Function) -> bool {
    let has_flat_scratch =
        function.arch.as_deref().and_then(version).is_some_and(|arch| matches!(arch, (9, 4.., _) | (11.., ..)));
    !has_flat_scratch && (function.stated.scratch_bytes > Some(0) || !function.is_kernel)
}

struct Targets<'f, 'a> {
    instructions: &'f [Instruction<'a>],
    labels: FxHashMap<&'a str, usize>,
}

impl Targets<'_, '_> {
    fn of_branch(&self, index: usize) -> Option<Flow> {
        let branch = &self.instructions[index];
        if let Some(&target) = self.labels.get(branch.operands) {
            return Some(Flow::Jump(target.min(self.instructions.len()) as u32));
        }
        // llvm-objdump prints a count of words from the next instruction, as 16 unsigned bits.
        match (branch.operands.parse::<i32>(), branch.address()) {
            (Ok(words), Some(address)) => self.at_offset(address, 4 * i64::from(words as i16)),
            // Inline assembly may count words too, or use `1b` and `1f`; only an assembler could follow those.
            _ if branch.operands.starts_with(|c: char| c.is_ascii_digit() || c == '-') => Some(Flow::Next),
            _ => None,
        }
    }

    /// A branch of over 128 KiB is `s_getpc_b64`, `s_add_u32 s0, s0, (.LBB0_9-.Lpost_getpc0)&4294967295`, ..., `s_setpc_b64`.
    fn of_long_branch(&self, index: usize) -> Option<Flow> {
        let recent = &self.instructions[index.saturating_sub(8)..index];
        let get_pc = recent
            .iter()
            .rposition(|one| one.mnemonic == "s_getpc_b64" && one.operands == self.instructions[index].operands)?;
        let add = recent[get_pc..].iter().find(|one| matches!(one.mnemonic, "s_add_u32" | "s_add_co_u32"))?;
        let offset = add.operands.rsplit(' ').next()?;
        match offset.strip_prefix("0x") {
            Some(digits) => {
                self.at_offset(recent[get_pc].address()?, i64::from(u32::from_str_radix(digits, 16).ok()? as i32))
            }
            None => Some(Flow::Jump(*self.labels.get(offset.trim_start_matches('(').split('-').next()?)? as u32)),
        }
    }

    fn at_offset(&self, from: u64, offset: i64) -> Option<Flow> {
        let address = from.checked_add_signed(offset + 4);
        let index = self.instructions.partition_point(|one| one.address() < address);
        // A branch to code that is never reached may aim just past the end.
        self.instructions.get(index).is_none_or(|one| one.address() == address).then_some(Flow::Jump(index as u32))
    }
}
