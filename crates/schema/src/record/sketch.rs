//! What is kept of a row's text, so that later passes need no input.

use crate::columns;

columns! {
    /// One record per row and per record of `pairs`: the fingerprints that the duplicate and overlap passes read.
    /// A row without any text has none.
    #[derive(Default, Eq, Hash)]
    pub struct Sketch in "sketches" {
        /// The record in `pairs`; null for the whole row.
        pub pair_id: Option<u32>,
        /// Whether the row has no `error` finding.
        pub usable: bool,
        /// Whether the kernel, or any kernel of the row, is paired.
        pub paired: bool,
        /// Whether it is a library kernel or has fewer than 20 instructions (40 tokens, if it was never compiled).
        pub trivial: bool,
        /// Whether the fingerprints below come from source; if not, from machine code.
        pub from_source: bool,
        /// Hash of the row's two architectures.
        pub targets_hash: i64,
        /// Hash of the text.
        pub text_hash: Option<i64>,
        /// Hash of the tokens, or of the machine code with its kernels' names.
        pub token_hash: Option<i64>,
        /// Hash of the tokens with the program's own names numbered, or of the machine code alone.
        pub shape_hash: Option<i64>,
        /// Hash of the NVIDIA code; for a row, of its user kernels' unless all are trivial.
        pub cuda_code_hash: Option<i64>,
        /// Hash of the AMD code, likewise.
        pub hip_code_hash: Option<i64>,
        /// For a usable row, a hash of all its kernels' machine code on both sides.
        pub build_hash: Option<i64>,
        /// The names of the user kernels, as a Bloom filter with three bits a name.
        pub name_bits: i64,
        /// For a kernel, its SASS instructions, or without those its like-for-like AMDGCN instructions.
        pub instructions: Option<u32>,
        /// The tokens, or opcode counts, behind `minhash`.
        pub size: usize,
        /// One-permutation MinHash, a byte per bin, of runs of four tokens or of opcode counts.
        pub minhash: Option<Vec<u8>>,
        /// The tokens behind `device_minhash`.
        pub device_size: usize,
        /// For a row, the MinHash of its kernels alone or, without any, of its device functions.
        pub device_minhash: Option<Vec<u8>>,
        /// For a kernel without a `minhash`, the MinHash of its NVIDIA opcodes and their counts. Null if that code is
        /// too small to tell kernels apart, or is mostly subroutines.
        pub cuda_code_minhash: Option<Vec<u8>>,
        /// The same for its AMD code; null also if that is mostly runtime code or calls.
        pub hip_code_minhash: Option<Vec<u8>>,
        /// The hashes of machine code as format 1 made them, for comparing with a folder of that format.
        pub format_1: Option<Format1Hashes> => "format_1_",
    }
}

columns! {
    /// The hashes of machine code as format 1 made them, without the guards and targets of branches.
    #[derive(Default, Eq, Hash)]
    pub struct Format1Hashes {
        /// `cuda_code_hash` as format 1 made it, for comparing with a folder of that format.
        pub cuda_code_hash: Option<i64>,
        /// `hip_code_hash` as format 1 made it.
        pub hip_code_hash: Option<i64>,
        /// `token_hash` as format 1 made it, where that comes from machine code.
        pub token_hash: Option<i64>,
        /// `shape_hash` as format 1 made it, where that comes from machine code.
        pub shape_hash: Option<i64>,
    }
}

columns! {
    /// The first lines of the code of a sample of pairs, which the report shows side by side.
    pub struct Excerpt in "excerpts" {
        /// The kernel's record in `pairs`.
        pub pair_id: u32,
        /// Its definition in the CUDA source, or else in the HIP source. A last line of `…` marks a cut.
        pub source: Option<String>,
        /// Its SASS, without encodings and closing NOPs.
        pub sass: Option<String>,
        /// Its AMDGCN, without directives and comments.
        pub amdgcn: Option<String>,
    }
}
