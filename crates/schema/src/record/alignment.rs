//! The tables about the inside of a pair: `alignments` and `block_alignments`.

use std::sync::Arc;

use compact_str::CompactString;

use crate::{columns, words};

words! {
    /// How it is known that two instructions do the same work, from the strongest evidence to the weakest.
    pub enum LinkBasis {
        /// In runs, the same threads touched the same addresses with both.
        Address = "address",
        /// In runs, the same threads computed or moved the same values with both.
        Value = "value",
        /// In runs, the same threads arrived at both barriers in the same order.
        Arrival = "arrival",
        /// They have the same place in the flow of data, among instructions that are linked.
        DataFlow = "data_flow",
        /// They are steps of one expression, such as a sine, for which each vendor has its own routine.
        Expression = "expression",
    }
}

columns! {
    /// One record per link between a SASS instruction and an AMDGCN instruction that do the same work, written with
    /// `--align`. An instruction has several links where the other compiler unrolled, divided or repeated its work.
    /// In a row that has PTX and no SASS, the `sass_` columns are about the PTX.
    pub struct Alignment in "alignments" {
        /// The kernel's record in `pairs`.
        pub pair_id: u32,
        /// The symbol in NVIDIA's listing.
        pub cuda_symbol: Arc<str>,
        /// The SASS instruction's `instruction_index`.
        pub sass_index: u32,
        /// The AMDGCN instruction's `instruction_index`.
        pub amdgcn_index: u32,
        /// The evidence. From runs: `address`, `value`, or `arrival` at a barrier. Without them: `data_flow`, or
        /// `expression` for two steps of one expression that need not compute the same value.
        pub basis: LinkBasis,
        /// The SASS opcode, as in `opcodes`.
        pub sass_opcode: CompactString,
        /// The AMDGCN opcode, as in `opcodes`. On a dual-issue line it is that of the linked half.
        pub amdgcn_opcode: CompactString,
        /// The SASS instruction.
        pub sass_text: String,
        /// The AMDGCN instruction, or the linked half of a dual-issue line.
        pub amdgcn_text: String,
    }
}

columns! {
    /// One record per link between two basic blocks, written with `--align`. Two blocks are linked if at least half of
    /// the links of either one lead to the other.
    pub struct BlockAlignment in "block_alignments" {
        /// The kernel's record in `pairs`.
        pub pair_id: u32,
        /// The symbol in NVIDIA's listing.
        pub cuda_symbol: Arc<str>,
        /// The SASS block, as in `instructions.block`.
        pub sass_block: u32,
        /// The AMDGCN block, as in `instructions.block`.
        pub amdgcn_block: u32,
        /// The links between their instructions.
        pub links: u32,
    }
}

columns! {
    /// How much of a pair is linked.
    #[derive(Default)]
    pub struct LinkedShares {
        /// With `--align`, the share of the SASS instructions that have a link, from 0 to 1. Moves, waits, branches,
        /// calls, parameter loads and runtime code are never linked, and do not count.
        pub sass_linked_share: Option<f64>,
        /// The same share of the AMDGCN instructions.
        pub amdgcn_linked_share: Option<f64>,
    }
}
