//! What source and host assembly say: the `launches`, `host_functions` and `api_use` tables.

use compact_str::CompactString;

use crate::vendor::Vendor;
use crate::{ColumnName, columns};

columns! {
    /// A kernel's definition in the source.
    #[derive(Default)]
    pub struct SourceFeatures {
        /// 1-based line of the kernel's name in its definition; for a macro-made kernel, the line that uses the macro.
        pub line: Option<u32>,
        /// The header that holds the definition, as a path among the loose files; null if the source cell holds it.
        /// The line and the offsets are then in that header.
        pub header: Option<String>,
        /// Byte offset in the source cell where the definition starts, with its template head.
        pub start: usize,
        /// Byte offset just past the definition.
        pub end: usize,
        /// Declared parameters.
        pub parameters: u32,
        /// Whether the definition is a template.
        pub is_template: bool,
        /// The first argument of `__launch_bounds__`, where it is a constant.
        pub launch_bounds: Option<u32>,
        /// `__shared__` declarations in the body.
        pub shared_declarations: u32,
        /// Block barriers in the body.
        pub barriers: u32,
        /// Atomic calls in the body.
        pub atomics: u32,
        /// Shuffles, votes and other warp intrinsics in the body.
        pub warp_intrinsics: u32,
        /// Inline assembly statements in the body.
        pub inline_asm: u32,
        /// Places in the body that assume a warp of 32 lanes.
        pub hard_coded_warp_sizes: u32,
    }
}

impl SourceFeatures {
    /// Where the source cell holds the definition; `None` if a header does.
    pub fn span_in_cell(&self) -> Option<std::ops::Range<usize>> {
        self.header.is_none().then_some(self.start..self.end)
    }
}

columns! {
    /// How the HIP source relates to the CUDA source.
    pub struct Translation {
        /// Similarity of the two sources' tokens once vendor spellings are neutral, from 0 to 1.
        pub source_similarity: f64,
        /// Uses of CUDA names whose HIP twin the HIP source uses.
        pub api_renames: u32,
        /// Uses of CUDA names left in the HIP source, outside comments, strings and the user's own names.
        pub cuda_leftovers: u32,
    }
}

columns! {
    /// One record per kernel launch in a source.
    pub struct Launch in "launches" {
        /// `cuda` or `hip`: whose source it is in.
        pub vendor: Vendor,
        /// The launched kernel, as written.
        pub kernel: String,
        /// `chevrons`, or the function or macro that launches.
        pub form: CompactString,
        /// 1-based line of the launch.
        pub line: Option<u32>,
        /// The header that holds the launch and its line, as a path among the loose files; null if the source cell does.
        pub header: Option<String>,
        /// The grid size, as written.
        pub grid: Option<String>,
        /// The block size, as written.
        pub block: Option<String>,
        /// Threads per block, where that is a constant.
        pub block_threads: Option<u32>,
        /// The dynamic shared memory size, as written.
        pub shared: Option<String>,
        /// Bytes of dynamic shared memory, where that is a constant.
        pub shared_bytes: Option<u32>,
        /// The stream, as written.
        pub stream: Option<String>,
    }
}

columns! {
    /// One record per function in a host listing.
    pub struct HostFunction in "host_functions" {
        /// `cuda` or `hip`: whose host assembly it is in.
        pub vendor: Vendor,
        /// Its label.
        pub symbol: String,
        /// `stub` (launches a kernel), `registration` (the runtime's set-up and tear-down) or `other`.
        pub role: &'static str,
        /// For a stub, the device symbol of its kernel.
        pub kernel_symbol: Option<String>,
        /// Its x86 instructions.
        pub instructions: u32,
        /// Its calls into the CUDA or HIP runtime.
        pub runtime_calls: u32,
        /// Byte offset in the cell where it starts.
        pub start: usize => "span_start",
        /// Byte offset just past it.
        pub end: usize => "span_end",
    }
}

columns! {
    /// One record per cell and CUDA or HIP name that it uses.
    pub struct ApiUse in "api_use" {
        /// The source or host column.
        pub column: ColumnName,
        /// The name.
        pub name: CompactString,
        /// Its uses; in host assembly, its calls.
        pub count: u32,
        /// How many of the uses are calls.
        pub calls: u32,
        /// For a name in `cuda_source`, the HIP name that stands for it in `hip_source`.
        pub renamed_to: Option<CompactString>,
        /// Whether it is a CUDA name left behind in `hip_source`.
        pub leftover: bool,
    }
}
