//! One listing or source on its own, outside any row.

mod json;

use warpwave_features::device::{LaunchFacts, Place, Symbols};
use warpwave_features::lone_text::{InspectError, prepare};
use warpwave_features::program::{self, VendorCells};
use warpwave_formats::{Kind, excerpt, fatbin};
use warpwave_schema::record::{self, CellStatus, Vendor};
use warpwave_schema::{ByVendor, ColumnName, columns};

use crate::checks;

columns! {
    /// A kernel or device function that a source defines.
    pub struct Definition {
        /// Its name.
        pub name: String,
        /// True for a kernel, false for a device function.
        pub is_kernel: bool,
        /// False in a conditional branch that the compiler skips.
        pub active: bool,
        /// 1-based line of its name.
        pub line: Option<u32>,
        /// Byte offset where it starts.
        pub span_start: usize,
        /// Byte offset just past it.
        pub span_end: usize,
    }
}

/// What one text holds.
#[derive(Debug)]
pub struct Inspection {
    /// What the text is.
    pub kind: Kind,
    /// How far it could be read.
    pub status: CellStatus,
    /// The compiler that it names.
    pub compiler: Option<String>,
    /// Its kernels and device functions, a fatbin's PTX included.
    pub functions: Vec<record::Kernel>,
    /// Their opcodes.
    pub opcodes: Vec<record::Opcode>,
    /// A source's kernels and device functions.
    pub definitions: Vec<Definition>,
    /// A source's launches.
    pub launches: Vec<record::Launch>,
    /// The functions of host assembly.
    pub host_functions: Vec<record::HostFunction>,
    /// The CUDA and HIP names that source or host assembly uses.
    pub api_use: Vec<record::ApiUse>,
    /// The entries of the fatbins in host assembly.
    pub fatbin: Vec<fatbin::Entry>,
    /// What is wrong with it.
    pub findings: Vec<record::Finding>,
}

impl Inspection {
    /// What `warpwave inspect --json` prints.
    pub fn json(&self) -> serde_json::Value {
        json::of(self)
    }
}

/// Parses and measures one text of any known kind.
pub fn inspect(text: &str) -> Result<Inspection, InspectError> {
    let (prepared, kind) = prepare(text)?;
    let is_hip =
        ["hip_runtime", "__hipRegister", "hipLaunchKernel", "hipMalloc"].iter().any(|name| text.contains(name));
    let vendor = if is_hip { Vendor::Hip } else { Vendor::Cuda };
    let column = match kind {
        Kind::Source => ColumnName::SOURCES[vendor],
        Kind::Host => ColumnName::HOSTS[vendor],
        Kind::Sass | Kind::Ptx => ColumnName::CudaDevice,
        Kind::Amdgcn => ColumnName::HipDevice,
        Kind::ToolMessage => return Err(InspectError::ToolMessage(excerpt(text))),
    };
    let mut cell = prepared.parse(column, None, &mut Symbols::default());
    cell.listing.codes.iter_mut().for_each(|code| code.estimate_occupancy(LaunchFacts::default()));
    let mut sides = ByVendor::<VendorCells>::default();
    sides[vendor] = VendorCells { source: cell.source.as_ref(), host: cell.host.as_ref(), kernels: None };
    let program = program::link(sides);
    let codes = || (0..).zip(&cell.listing.codes);
    let place = |kernel_id, origin| Place { kernel_id, column, text: cell.listing_text(), pair_id: None, origin };
    let definition = |function: &warpwave_formats::source::Function| Definition {
        name: function.name.clone(),
        is_kernel: function.is_kernel,
        active: function.active,
        line: function.line,
        span_start: function.span.start,
        span_end: function.span.end,
    };
    let functions = cell.source.iter().flat_map(|source| &source.functions);
    Ok(Inspection {
        kind,
        status: cell.summary().status,
        compiler: cell.host.as_ref().map_or(cell.listing.compiler, |host| host.compiler).map(Into::into),
        functions: codes().map(|(id, code)| code.kernel_record(place(id, code.origin()))).collect(),
        opcodes: codes().flat_map(|(id, code)| code.opcode_records(id)).collect(),
        definitions: functions.filter(|function| function.is_kernel || function.is_device).map(definition).collect(),
        launches: program.launches,
        host_functions: program.host_functions,
        api_use: program.api_use,
        fatbin: cell.fatbin.map(|fatbin| fatbin.entries.clone()).unwrap_or_default(),
        findings: checks::run_on_cell(&cell),
    })
}
