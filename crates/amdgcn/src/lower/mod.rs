//! Lowers a kernel into lane operations, and into [`Step`]s that say what a wave does between them.

mod alu;
pub(super) mod bits;
mod buffer;
pub(super) mod control;
pub(super) mod convert;
mod dpp;
mod expression;
pub(super) mod float;
pub(super) mod indexed;
pub(super) mod integer;
pub(super) mod lanes;
mod lowering;
pub(super) mod matrix;
pub(super) mod memory;
pub mod registers;
mod spacing;
mod step;

pub use buffer::SCRATCH_OPTIONS;
pub(super) use lowering::Lowering;
use rustc_hash::FxHashMap;
pub use step::{Control, Counter, Issue, LdsCopy, Step, Wait};
use warpwave_formats::amdgcn::Function;
use warpwave_lane::{Dst, Emitter, LaneCode, Mask, Unsupported, Width};

use super::form::Form;
use super::generation::Generation;
use super::instruction::Instruction;
use super::operand::Symbol;
use super::table::{self, Opcode, Quirk, Semantics, Use};
use lowering::Surroundings;
use registers::{Declared, EXEC, MODE, RegisterSet, SCC, SGPRS, VectorFile, WIDE_MODE};
use spacing::Timed;
use warpwave_isa::Class;
use warpwave_isa::{File, Registers};

/// What a kernel's descriptor says, as far as that changes what its instructions mean.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// The processor's generation.
    pub generation: Generation,
    /// 32 or 64.
    pub warp_size: u32,
    /// The lowest byte of the MODE register: two bits of rounding for f32 and two for f16 and f64, then two bits each
    /// that keep subnormal sources and results.
    pub mode: u8,
    /// Whether signalling NaNs follow IEEE 754-2008.
    pub is_ieee: bool,
    /// Whether a buffer descriptor may lead to scratch memory.
    pub has_scratch_buffer: bool,
    /// The registers that a wave is given.
    pub declared: Declared,
}

/// Where code and symbols lie.
pub trait Link {
    /// The address of an instruction.
    fn address(&self, instruction: u32) -> u64;

    /// The value of a symbol that this instruction has as its literal, unless the relocation is unknown.
    fn relocate(&self, symbol: Symbol<'_>, instruction: u32) -> Option<Relocation>;
}

/// A sum of which a literal is one word.
#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    /// The number of a symbol whose address is added. It is in [`registers::symbol`], or is zero there if it has none.
    pub symbol: Option<u16>,
    /// The rest of the sum.
    pub addend: u64,
    /// Whether the literal is the upper word.
    pub is_upper: bool,
}

/// A kernel and the functions that it can reach, with their instructions numbered in a row.
#[derive(Debug, Default)]
pub struct LoweredKernel {
    /// What each instruction computes.
    pub code: LaneCode,
    /// What else each does.
    pub steps: Vec<Step>,
}

/// An instruction, with its opcode if its generation has that.
struct Decoded<'a> {
    instruction: Instruction<'a>,
    opcode: Option<Opcode>,
}

/// Lowers `functions`, of which the first is the kernel. `prologue` sets up a wave's registers.
pub fn lower(
    functions: &[&Function<'_>],
    setup: &Setup,
    link: &dyn Link,
    prologue: impl FnOnce(&mut Emitter),
) -> LoweredKernel {
    let decoded: Vec<_> =
        functions.iter().flat_map(|function| &function.instructions).map(|parsed| decode(parsed, setup)).collect();
    let forms: Vec<_> = decoded.iter().map(|one| Some(Form::new(&one.instruction, one.opcode?))).collect();
    let mask_words = (setup.warp_size / 32) as u16;
    let mut timed: Vec<_> = forms.iter().map(|form| Timed::new(form.as_ref(), mask_words)).collect();
    let is_scc_read = scc_liveness(&timed);
    let mut around = Surroundings {
        setup,
        link,
        labels: FxHashMap::default(),
        vectors: VectorFile::new(forms.iter().flatten(), setup.declared),
        is_mode_variable: forms.iter().flatten().any(|form| form.opcode.entry().quirk == Quirk::SetsMode),
    };

    let mut emitter = Emitter::new(setup.warp_size);
    emitter.reserve(decoded.len());
    emitter.code.scalars = registers::symbol(0);
    emitter.code.number_scalars = 0..SGPRS;
    emitter.begin(Mask::TRUE);
    prologue(&mut emitter);
    if around.is_mode_variable {
        emitter.assign(Dst::Scalar(MODE), u32::from(setup.mode).into(), Width::Word);
        emitter.assign(Dst::Scalar(WIDE_MODE), u32::from(setup.mode >> 2).into(), Width::Word);
    }
    emitter.end_prologue();

    let mut steps = Vec::with_capacity(decoded.len());
    for function in functions {
        let start = steps.len();
        around.labels = function.labels.iter().map(|&(name, at)| (name, (start + at) as u32)).collect();
        let mut indexing = None;
        for (index, parsed) in (start..).zip(&function.instructions) {
            emitter.begin(Mask::of(EXEC));
            let mut step = Step::default();
            let outcome =
                forms[index].as_ref().ok_or_else(|| Unsupported::Opcode(parsed.opcode().into())).and_then(|form| {
                    let mut lowering = Lowering::new(&mut emitter, &around, form, &mut timed[index].delay, indexing);
                    lowering.wants_flag = is_scc_read[index];
                    lowering.hold_for_dual_issue(&forms, index);
                    lowering.run()?;
                    indexing = lowering.indexing;
                    step = lowering.step;
                    Ok(())
                });
            emitter.end(outcome);
            steps.push(described(step, &timed[index], setup));
        }
    }
    spacing::mark(&timed, &mut steps, setup);
    let mut code = emitter.finish();
    code.has_barrier = steps.iter().any(|step| matches!(step.control, Control::Barrier { .. }));
    code.named_vectors = code.named_vectors.min(around.vectors.held());
    LoweredKernel { code, steps }
}

fn decode<'a>(parsed: &warpwave_formats::amdgcn::Instruction<'a>, setup: &Setup) -> Decoded<'a> {
    let opcode = table::find(parsed.mnemonic, setup.generation).map(|(opcode, _)| opcode);
    // A quarter of all instructions are hints, whose operands do not matter.
    let is_hint = opcode.is_some_and(|opcode| matches!(opcode.entry().semantics, Semantics::Hint));
    let instruction = match is_hint {
        true => Instruction {
            opcode: parsed.mnemonic,
            encoding: "",
            operands: Vec::new(),
            modifiers: Vec::new(),
            is_second_half: false,
        },
        false => Instruction::decode(parsed),
    };
    Decoded { instruction, opcode }
}

/// For each instruction, whether SCC may be read before the next one that writes it. Most sums never need theirs.
fn scc_liveness(timed: &[Timed<'_>]) -> Vec<bool> {
    let mut is_live = true;
    let mut after = vec![true; timed.len()];
    for (one, after) in timed.iter().zip(&mut after).rev() {
        *after = is_live;
        let leaves = one.form.is_none_or(|form| matches!(form.opcode.class(), Class::Branch | Class::Call));
        is_live = leaves || one.reads.has(SCC) || is_live && !one.writes.has(SCC);
    }
    after
}

/// Adds to a step what follows from the registers that its instruction names.
fn described(step: Step, timed: &Timed<'_>, setup: &Setup) -> Step {
    let Some(form) = timed.form else { return step };
    let mut uses = timed.reads.union(&timed.writes);
    let is_undeclared = !setup.declared.covers(&uses);
    if step.issue.is_some() {
        // One load may follow another into the same registers, which is judged by their counters.
        uses = RegisterSet::default();
        let is_half = form.opcode.entry().quirk == Quirk::Half;
        form.visit_registers((setup.warp_size / 32) as u16, |used| {
            if matches!(used.usage, Use::Read | Use::Address) || used.usage == Use::Updated && !is_half {
                uses.add(used.registers);
            }
        });
    }
    let writes_exec = timed.writes.meets(&RegisterSet::of(Registers::new(File::Exec, 0, 2)));
    Step {
        uses,
        digest: uses.digest(),
        is_masked: form.opcode.reads().exec && !form.opcode.unit.is_uniform(),
        writes_exec,
        is_undeclared,
        ..step
    }
}
