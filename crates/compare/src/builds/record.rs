//! The joined table, and the figures that it compares.

use warpwave_schema::record::Isa;
use warpwave_schema::{columns, words};

words! {
    /// What became of a kernel between two builds.
    pub enum Status {
        /// Both have it, with other instructions or figures.
        Changed = "changed",
        /// Both have it, with the same instructions and figures.
        Unchanged = "unchanged",
        /// Only B has it.
        Appeared = "appeared",
        /// Only A has it.
        Vanished = "vanished",
    }
}

columns! {
    /// One build of a kernel.
    pub struct Built {
        /// Its row in that build's index; null if that build lacks the kernel.
        pub row_id: i64,
        /// Its record in that index's `pairs`.
        pub pair_id: u32,
        /// Its symbol.
        pub symbol: String,
        /// Its architecture.
        pub arch: Option<String>,
        /// Its `code_hash`.
        pub code_hash: i64,
        /// Its instructions.
        pub instructions: u32,
        /// Its registers: `sass_registers` or `amdgcn_vgprs`.
        pub registers: Option<u32>,
        /// The registers that it spills, vector and scalar. Only AMDGCN states them.
        pub spills: Option<u32>,
        /// Its bytes of stack for spills and local arrays: `sass_stack_bytes` or `amdgcn_scratch_bytes`.
        pub stack_bytes: Option<u32>,
        /// Its bytes of static shared memory.
        pub shared_bytes: Option<u32>,
        /// Its theoretical occupancy, from 0 to 1.
        pub occupancy: Option<f64>,
        /// Its loops.
        pub loops: u32,
    }
}

columns! {
    /// One record per kernel and instruction set that either build has. `row_id` is B's, or A's if B lacks the kernel.
    pub struct Change in "changes" {
        /// The kernel's demangled, vendor-neutral name.
        pub name: String,
        /// `sass` or `amdgcn`.
        pub isa: Isa,
        /// `changed`, `unchanged`, `appeared` (only B has it) or `vanished` (only A has it).
        pub status: Status,
        /// Build A.
        pub a: Option<Built> => "a_",
        /// Build B.
        pub b: Option<Built> => "b_",
    }
}

words! {
    /// A figure that can get better or worse.
    pub enum Figure {
        /// Size.
        Instructions = "instructions",
        /// Registers.
        Registers = "registers",
        /// Spilled registers.
        Spills = "spills",
        /// Stack.
        StackBytes = "stack_bytes",
        /// Static shared memory.
        SharedBytes = "shared_bytes",
        /// Occupancy, which alone is worse when it falls.
        Occupancy = "occupancy",
        /// Loops.
        Loops = "loops",
    }
}

impl Figure {
    pub(super) fn of(self, built: &Built) -> Option<f64> {
        match self {
            Self::Instructions => Some(built.instructions.into()),
            Self::Registers => built.registers.map(Into::into),
            Self::Spills => built.spills.map(Into::into),
            Self::StackBytes => built.stack_bytes.map(Into::into),
            Self::SharedBytes => built.shared_bytes.map(Into::into),
            Self::Occupancy => built.occupancy,
            Self::Loops => Some(built.loops.into()),
        }
    }
}

/// A figure in both builds.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Values {
    /// In build A.
    pub a: f64,
    /// In build B.
    pub b: f64,
}

impl Change {
    /// A figure, if both builds have it.
    pub fn values(&self, figure: Figure) -> Option<Values> {
        Some(Values { a: figure.of(self.a.as_ref()?)?, b: figure.of(self.b.as_ref()?)? })
    }
}
