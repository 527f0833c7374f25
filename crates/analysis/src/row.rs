//! One input row in, its records out.

use crate::record::{self, CellStatus, CellSummary};
use crate::sketch::{Excerpt, Sketch};
use crate::words;

words! {
    /// The six text columns of a row.
    pub enum ColumnName {
        /// CUDA source.
        CudaSource = "cuda_source",
        /// x86 assembly of the CUDA program.
        CudaHost = "cuda_host",
        /// SASS or PTX.
        CudaDevice = "cuda_device",
        /// HIP source.
        HipSource = "hip_source",
        /// x86 assembly of the HIP program.
        HipHost = "hip_host",
        /// AMDGCN.
        HipDevice = "hip_device",
    }
}

/// One cell, as the input holds it.
#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    /// The input has no such column.
    NoColumn,
    /// The cell is null.
    Null,
    /// Text.
    Text(&'a str),
    /// Bytes that should be UTF-8.
    Bytes(&'a [u8]),
    /// The reader could not get text out of it, for this reason.
    Unreadable(&'a str),
}

/// What to produce beyond the usual tables.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Also make one record per instruction.
    pub instructions: bool,
    /// Also keep the start of the row's code, for the report's sample.
    pub excerpts: bool,
}

/// Everything that one row adds to the tables.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each field is the table of its name")]
pub struct Records {
    pub row: record::Row,
    pub kernels: Vec<record::Kernel>,
    pub pairs: Vec<record::Pair>,
    pub opcodes: Vec<record::Opcode>,
    pub loops: Vec<record::Loop>,
    pub instructions: Vec<record::Instruction>,
    pub launches: Vec<record::Launch>,
    pub host_functions: Vec<record::HostFunction>,
    pub api_use: Vec<record::ApiUse>,
    pub findings: Vec<record::Finding>,
    pub sketches: Vec<Sketch>,
    pub excerpts: Vec<Excerpt>,
}

/// Analyses one row, whose cells are in the order of [`ColumnName::ALL`].
pub fn analyse(cells: [Cell; 6], _options: Options) -> Records {
    let [cuda_source, cuda_host, cuda_device, hip_source, hip_host, hip_device] = cells.map(|cell| CellSummary {
        status: CellStatus::Unrecognised,
        kind: None,
        bytes: if let Cell::Text(text) = cell { Some(text.len()) } else { None },
        lines: None,
    });
    let row = record::Row {
        usable: false,
        unusable_because: None,
        cuda_kernels: None,
        hip_kernels: None,
        paired_kernels: 0,
        sass_arch: None,
        amdgcn_arch: None,
        cuda_host_compiler: None,
        hip_host_compiler: None,
        hip_device_compiler: None,
        translation: None,
        cuda_source,
        cuda_host,
        cuda_device,
        hip_source,
        hip_host,
        hip_device,
    };
    Records {
        row,
        kernels: vec![],
        pairs: vec![],
        opcodes: vec![],
        loops: vec![],
        instructions: vec![],
        launches: vec![],
        host_functions: vec![],
        api_use: vec![],
        findings: vec![],
        sketches: vec![],
        excerpts: vec![],
    }
}
