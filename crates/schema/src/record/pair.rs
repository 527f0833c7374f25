//! The `pairs` table.

use std::sync::Arc;

use super::{AmdgcnFigures, Features, LinkedShares, Origin, SassFigures, SourceFeatures};
use crate::{columns, words};

words! {
    /// Whether a kernel found its twin.
    pub enum PairStatus {
        /// It is on both sides.
        Paired = "paired",
        /// Only NVIDIA's listing has it.
        CudaOnly = "cuda_only",
        /// Only AMD's listing has it.
        HipOnly = "hip_only",
        /// It has more than one possible twin.
        Ambiguous = "ambiguous",
        /// A source defines it, and neither listing has it.
        SourceOnly = "source_only",
    }
}

words! {
    /// The rule that paired two kernels, strictest first.
    pub enum Match {
        /// The same symbol.
        Symbol = "symbol",
        /// The same signature once vendor spellings are neutral.
        Signature = "signature",
        /// The same template, with lambdas matched by enclosing function and order.
        Lambda = "lambda",
        /// A name that is unique on both sides.
        Name = "name",
    }
}

columns! {
    /// AMD's figure over NVIDIA's.
    pub struct Ratios {
        /// `amdgcn_instructions` over `sass_instructions`.
        pub instruction_ratio: Option<f64>,
        /// `amdgcn_effective_instructions` over `sass_effective_instructions`.
        pub effective_ratio: Option<f64>,
        /// The same ratio without inlined runtime code and with what each side calls.
        pub like_for_like_ratio: Option<f64>,
        /// `amdgcn_flops` over `sass_flops`.
        pub flop_ratio: Option<f64>,
        /// `amdgcn_global_bytes` over `sass_global_bytes`.
        pub global_bytes_ratio: Option<f64>,
        /// `amdgcn_vgprs` over `sass_registers`.
        pub register_ratio: Option<f64>,
        /// Loops that are linked across vendors.
        pub linked_loops: u32,
        /// The estimated unroll factor of SASS relative to AMDGCN in the linked loop where they differ most: 4 means
        /// that one SASS trip does the work of four AMDGCN trips, 0.25 the reverse.
        pub unroll_ratio: Option<f64>,
    }
}

columns! {
    /// One record per kernel, both vendors side by side, with every figure. `overview` has the main ones.
    pub struct Pair in "pairs" {
        /// The pair's number within its row, from 0. With `row_id`, the key.
        pub pair_id: u32,
        /// Demangled, vendor-neutral name.
        pub name: Arc<str>,
        /// `paired`, `cuda_only`, `hip_only`, `ambiguous`, or `source_only` (defined, never compiled).
        pub status: PairStatus,
        /// The rule that paired it: `symbol`, `signature`, `lambda` or `name`.
        pub rule: Option<Match> => "match",
        /// `user`, or `library` for a kernel that CUB, Thrust, rocPRIM or the like brought in.
        pub origin: Origin,
        /// Whether the row has no `error` finding.
        pub usable: bool,
        /// The symbol in NVIDIA's listing.
        pub cuda_symbol: Option<Arc<str>>,
        /// The symbol in AMD's listing.
        pub hip_symbol: Option<Arc<str>>,
        /// Whether the CUDA host assembly registers this kernel.
        pub cuda_host_registered: Option<bool>,
        /// Whether the HIP host assembly registers this kernel.
        pub hip_host_registered: Option<bool>,
        /// The CUDA host function that launches it, unless that was inlined away.
        pub cuda_host_stub: Option<String>,
        /// The HIP host function that launches it, unless that was inlined away.
        pub hip_host_stub: Option<String>,
        /// AMD's figures over NVIDIA's.
        pub ratios: Option<Ratios> => "",
        /// How much of it is linked.
        pub linked: LinkedShares => "",
        /// The definition in the CUDA source.
        pub cuda_source: Option<SourceFeatures> => "cuda_source_",
        /// The definition in the HIP source.
        pub hip_source: Option<SourceFeatures> => "hip_source_",
        /// NVIDIA's side of the shared features.
        pub sass: Option<Features> => "sass_",
        /// What only SASS has.
        pub sass_figures: Option<SassFigures> => "sass_",
        /// AMD's side of the shared features.
        pub amdgcn: Option<Features> => "amdgcn_",
        /// What only AMDGCN has.
        pub amdgcn_figures: Option<AmdgcnFigures> => "amdgcn_",
    }
}
