//! A function in one form for all instruction sets. It is made without decoding the operands, so it is cheap.

use crate::fingerprint::Fingerprint;
use crate::flow::ControlFlow;
use crate::meaning::Meaning;
use crate::mnemonics::OpcodeCount;

/// What each instruction of a function does, and how control passes between them.
#[derive(Debug)]
pub struct Outline<'a> {
    /// One for each of the parsed function's instructions, in order.
    pub operations: Vec<Operation>,
    /// How often it uses each opcode, in order of first use.
    pub opcodes: Vec<OpcodeCount>,
    /// Its branches, blocks and loops.
    pub flow: ControlFlow<'a>,
    /// The instructions that are under a guard, or in AMDGCN that write the exec mask.
    pub predicated: u32,
    /// The regions where lanes may part. PTX does not show them.
    pub divergent_regions: Option<u32>,
    /// The hashes of its code.
    pub fingerprint: Fingerprint,
}

/// An instruction, or half of a dual-issue line.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    /// What it does.
    pub meaning: Meaning,
    /// Whether it stands after the `::` of an AMDGCN dual-issue line.
    pub is_second_half: bool,
    /// Whether it belongs to AMD's `printf`, `assert` or `malloc`.
    pub is_runtime: bool,
}

impl Operation {
    /// An instruction that stands alone, and is no runtime code.
    #[inline]
    pub fn new(meaning: Meaning) -> Self {
        Self { meaning, is_second_half: false, is_runtime: false }
    }
}
