//! The `rows` table.

use compact_str::CompactString;

use super::Translation;
use crate::{columns, words};

words! {
    /// How far a cell could be read.
    pub enum CellStatus {
        /// The column is missing, or the cell is null or blank.
        Absent = "absent",
        /// Read whole; it holds no kernel.
        NoKernels = "no_kernels",
        /// Read whole.
        Complete = "complete",
        /// Cut short, or some lines could not be read.
        Partial = "partial",
        /// Not of a kind that belongs in its column, or past a limit.
        Unrecognised = "unrecognised",
    }
}

columns! {
    /// One cell of an input row.
    pub struct CellSummary {
        /// How far the cell could be read: `absent`, `no_kernels`, `complete`, `partial` or `unrecognised`.
        pub status: CellStatus,
        /// What the cell holds, judged by content: `source`, `host`, `sass`, `ptx`, `amdgcn` or `tool_message`.
        pub kind: Option<&'static str>,
        /// The cell's size in bytes.
        pub bytes: Option<usize>,
        /// The cell's lines; for a cell pasted onto one line, as repaired.
        pub lines: Option<usize>,
    }
}

columns! {
    /// One record per input row.
    pub struct Row in "rows" {
        /// Whether the row has no `error` finding.
        pub usable: bool,
        /// The checks that found an error, comma-separated; null for a usable row.
        pub unusable_because: Option<String>,
        /// Kernels in `cuda_device`, on the architecture that `pairs` uses; null if the cell could not be read.
        pub cuda_kernels: Option<usize>,
        /// Kernels in `hip_device`, on the architecture that `pairs` uses; null if the cell could not be read.
        pub hip_kernels: Option<usize>,
        /// Kernels paired across vendors.
        pub paired_kernels: usize,
        /// The NVIDIA architecture that `pairs` uses.
        pub sass_arch: Option<CompactString>,
        /// The AMD architecture that `pairs` uses.
        pub amdgcn_arch: Option<CompactString>,
        /// The compiler that `cuda_host` names.
        pub cuda_host_compiler: Option<String>,
        /// The compiler that `hip_host` names.
        pub hip_host_compiler: Option<String>,
        /// The compiler that `hip_device` names.
        pub hip_device_compiler: Option<String>,
        /// How the HIP source relates to the CUDA source.
        pub translation: Option<Translation> => "",
        /// The CUDA source.
        pub cuda_source: CellSummary => "cuda_source_",
        /// The CUDA host assembly.
        pub cuda_host: CellSummary => "cuda_host_",
        /// The NVIDIA device listing.
        pub cuda_device: CellSummary => "cuda_device_",
        /// The HIP source.
        pub hip_source: CellSummary => "hip_source_",
        /// The HIP host assembly.
        pub hip_host: CellSummary => "hip_host_",
        /// The AMD device listing.
        pub hip_device: CellSummary => "hip_device_",
    }
}
