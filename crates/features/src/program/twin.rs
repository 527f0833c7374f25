//! What linking takes for each vendor, and what it gives for each kernel.

use std::sync::Arc;

use warpwave_formats::host::Host;
use warpwave_formats::source::{LaneAssumption, Source};
use warpwave_formats::symbol::Symbol;
use warpwave_schema::ByVendor;
use warpwave_schema::record::{Match, Origin, PairStatus, SourceFeatures};

/// A kernel in a device listing.
#[derive(Clone, Copy)]
pub struct ListedKernel<'a> {
    /// Its symbol, as the listing has it.
    pub symbol: &'a str,
    /// That symbol, demangled.
    pub parsed: &'a Symbol,
}

/// One vendor's cells; `None` where a cell could not be read.
#[derive(Clone, Copy, Default)]
pub struct VendorCells<'a> {
    /// Its source.
    pub source: Option<&'a Source<'a>>,
    /// Its host assembly.
    pub host: Option<&'a Host<'a>>,
    /// The kernels of the one architecture that `pairs` uses.
    pub kernels: Option<&'a [ListedKernel<'a>]>,
}

/// What one vendor's cells say about a kernel.
#[derive(Clone, Debug, Default)]
pub struct TwinSide {
    /// Its index in [`VendorCells::kernels`].
    pub kernel: Option<usize>,
    pub source: Option<SourceFeatures>,
    /// The line on which that definition starts.
    pub first_line: Option<u32>,
    /// Whether the source defines a function of its name that takes as many parameters.
    pub is_defined: bool,
    pub registered: Option<bool>,
    pub stub: Option<String>,
    /// Threads per block, where all its launches have the same constant.
    pub block_threads: Option<u32>,
    /// Dynamic shared memory, where all its launches have the same constant.
    pub dynamic_shared_bytes: Option<u32>,
    /// What its `__shared__` declarations add up to, where every size is known.
    pub static_shared_bytes: Option<u32>,
    /// How its HIP source assumes that a wave has 32 lanes.
    pub lane_assumption: Option<LaneAssumption>,
}

/// One kernel on both sides: a record of `pairs` without the device's figures.
#[derive(Clone, Debug)]
pub struct Twin {
    /// Its demangled name, in neither vendor's spelling.
    pub name: Arc<str>,
    /// Which sides have it.
    pub status: PairStatus,
    /// The rule that paired it.
    pub rule: Option<Match>,
    /// Who wrote it.
    pub origin: Origin,
    /// What each vendor's cells say about it.
    pub sides: ByVendor<TwinSide>,
}
