//! The tables about one listing: `kernels`, `opcodes`, `loops` and `instructions`.

use std::sync::Arc;

use compact_str::CompactString;

use super::{AmdgcnFigures, Class, Features, Mix, PtxFigures, SassFigures};
use crate::{ColumnName, columns, words};

words! {
    /// An instruction set.
    pub enum Isa {
        /// NVIDIA machine code.
        Sass = "sass",
        /// NVIDIA's virtual instruction set.
        Ptx = "ptx",
        /// AMD machine code.
        Amdgcn = "amdgcn",
    }
}

words! {
    /// Who wrote a kernel.
    pub enum Origin {
        /// The program's author.
        User = "user",
        /// CUB, Thrust, rocPRIM or the like.
        Library = "library",
    }
}

columns! {
    /// One record per compiled function, ISA and architecture. A kernel has one for each side, and device functions are
    /// here too. For one record per kernel, use `overview` or `pairs`.
    pub struct Kernel in "kernels" {
        /// The function's number within its row, from 0. With `row_id`, the key.
        pub kernel_id: u32,
        /// `sass`, `ptx` or `amdgcn`.
        pub isa: Isa,
        /// The symbol, as in the listing.
        pub symbol: Arc<str>,
        /// Demangled, vendor-neutral name.
        pub name: Arc<str>,
        /// True for a kernel, false for a device function.
        pub is_kernel: bool,
        /// `user` or `library`.
        pub origin: Origin,
        /// Its record in `pairs`; null for a device function or an architecture that `pairs` does not use.
        pub pair_id: Option<u32>,
        /// The input column that holds it.
        pub column: ColumnName,
        /// The features that every ISA has.
        pub features: Features => "",
        /// What only SASS has.
        pub sass: Option<SassFigures> => "sass_",
        /// What only AMDGCN has.
        pub amdgcn: Option<AmdgcnFigures> => "amdgcn_",
        /// What only PTX has.
        pub ptx: Option<PtxFigures> => "ptx_",
    }
}

columns! {
    /// One record per function, ISA and opcode. An opcode whose uses differ in meaning (`IMAD` and `IMAD.MOV`) has
    /// one record, with the class of most of its uses; the mix in `kernels` counts each use by its own class.
    pub struct Opcode in "opcodes" {
        /// The function's record in `kernels`.
        pub kernel_id: u32,
        /// `sass`, `ptx` or `amdgcn`.
        pub isa: Isa,
        /// The function's symbol.
        pub symbol: Arc<str>,
        /// The SASS or PTX mnemonic without modifiers, or the AMDGCN mnemonic without its encoding suffix.
        pub opcode: CompactString,
        /// Its class in the shared taxonomy.
        pub class: Class,
        /// Its uses. Each half of a dual-issue line counts.
        pub count: u32,
    }
}

columns! {
    /// One record per natural loop.
    pub struct Loop in "loops" {
        /// The function's record in `kernels`.
        pub kernel_id: u32,
        /// `sass`, `ptx` or `amdgcn`.
        pub isa: Isa,
        /// The function's symbol.
        pub symbol: Arc<str>,
        /// The loop's number within its function, from 0, in listing order of the headers.
        pub loop_id: u32,
        /// The loop around it.
        pub parent_loop_id: Option<u32>,
        /// 1 for an outermost loop.
        pub depth: u32,
        /// Index of its header's first instruction within the function.
        pub header_instruction: u32,
        /// Its basic blocks, inner loops included.
        pub blocks: u32,
        /// Its instructions, inner loops included.
        pub instructions: u32,
        /// The `loop_id` of the loop that does the same work in the paired kernel.
        pub twin_loop_id: Option<u32>,
        /// How many copies of the twin's body this loop's body is estimated to hold; 1 on the less unrolled side.
        pub unroll_factor: Option<f64>,
        /// For a loop that the other compiler unrolled whole: how many copies of its body the paired kernel is estimated
        /// to hold.
        pub flattened_in_twin: Option<f64>,
        /// With `--verify`, how often a thread began the loop's body in the `launch` of `verdicts`, summed over threads.
        pub trips: Option<i64>,
        /// Its instructions by class, inner loops included.
        pub mix: Mix => "",
    }
}

columns! {
    /// One record per instruction, written on request.
    pub struct Instruction in "instructions" {
        /// The function's record in `kernels`.
        pub kernel_id: u32,
        /// `sass`, `ptx` or `amdgcn`.
        pub isa: Isa,
        /// The function's symbol.
        pub symbol: Arc<str>,
        /// Its index within the function, from 0. The halves of an AMD dual-issue line share one.
        pub index: u32 => "instruction_index",
        /// Its address, where the listing gives one.
        pub address: Option<i64>,
        /// The predicate that guards it, such as `!P0`.
        pub guard: Option<CompactString>,
        /// The mnemonic, as in `opcodes`.
        pub opcode: CompactString,
        /// Its modifiers or encoding suffix.
        pub modifiers: Option<CompactString>,
        /// Its operands, as written.
        pub operands: String,
        /// Its encoding as hexadecimal words, where the listing gives it.
        pub encoding: Option<String>,
        /// Its class in the shared taxonomy.
        pub class: Class,
        /// For a load, store or atomic, the bytes that one thread moves.
        pub access_bytes: Option<u32>,
        /// The registers that it reads, with spaces between them: `R4 R5 P0`, or `v2 vcc_lo exec_lo`. A wide operand
        /// gives each of its registers. Null in PTX, and for an unclassified opcode.
        pub reads: Option<String>,
        /// The registers that it writes, likewise.
        pub writes: Option<String>,
        /// Its basic block's number within the function.
        pub block: u32,
        /// The innermost loop that holds it.
        pub loop_id: Option<u32>,
        /// How many loops hold it.
        pub loop_depth: u32,
        /// Whether it is inlined runtime code.
        pub is_runtime: bool,
        /// Byte offset of its text in the cell; null inside a fatbin.
        pub offset: Option<usize> => "byte_offset",
    }
}
