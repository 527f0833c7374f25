//! The `overview` table.

use std::sync::Arc;

use super::{Conclusion, PairStatus};
use crate::columns;

columns! {
    /// One record per kernel, with its main figures for both vendors: start here. `pairs` has the same records with
    /// every figure. The kernels to train on are those with `kept`, and with `--verify` a `verdict` of `same`.
    pub struct Overview in "overview" {
        /// The kernel's number within its row, from 0. With `row_id`, it joins `pairs`.
        pub pair_id: u32,
        /// The kernel's name without its parameters, and without its template arguments if those are long.
        pub kernel: String,
        /// `paired`, `cuda_only`, `hip_only`, `ambiguous`, or `source_only` (defined, never compiled).
        pub status: PairStatus,
        /// The row's split in the input; null if it has none.
        pub split: Option<Arc<str>>,
        /// Whether both sides compute the same: `same`, `differs` or `unknown`. Null without `--verify` or a twin.
        pub verdict: Option<Conclusion>,
        /// Why the verdict is not `same`.
        pub verdict_reason: Option<String>,
        /// Whether it survives: it is paired, in a usable row, and not a library's, a copy or an overlap. The verdict
        /// plays no part.
        pub kept: bool,
        /// The first reason why it is not kept: `not_compiled`, `unpaired`, `library`, `error` (in its row), `copy` (its
        /// row is one), `kernel_copy`, or `overlap` (its row shares something with an index given by `--against`).
        pub dropped_because: Option<&'static str>,
        /// NVIDIA's side.
        pub sass: Option<MainFigures> => "sass_",
        /// AMD's side.
        pub amdgcn: Option<MainFigures> => "amdgcn_",
        /// AMD's static size over NVIDIA's, without waits and inlined runtime code, and with what each side calls.
        pub like_for_like_ratio: Option<f64>,
    }
}

columns! {
    /// One vendor's side of `overview`.
    pub struct MainFigures {
        /// The architecture, such as `sm_89` or `gfx1100`.
        pub arch: Option<Arc<str>>,
        /// Static instructions: each counts once, however often it runs, so an unrolled loop counts more.
        pub instructions: u32,
        /// Static loops in the machine code.
        pub loops: u32,
        /// Registers per thread: SASS's, inferred unless a cubin states them, and AMD's vector registers.
        pub registers: Option<u32>,
        /// Bytes of static shared memory (LDS) per block.
        pub shared_bytes: Option<u32>,
        /// Static bytes of registers that one thread spills to local memory.
        pub spill_bytes: Option<u32>,
        /// Theoretical occupancy, from 0 to 1.
        pub occupancy: Option<f64>,
        /// Floating-point operations for each byte of global memory that was read or written, as executed in the launch
        /// in `verdicts`. Null if the pair was not run.
        pub flops_per_byte: Option<f64>,
    }
}
