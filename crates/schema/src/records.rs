//! The records of one row.

use crate::record::{self, Excerpt, Sketch};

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
    pub verdicts: Vec<record::Verdict>,
    pub alignments: Vec<record::Alignment>,
    pub block_alignments: Vec<record::BlockAlignment>,
    pub launches: Vec<record::Launch>,
    pub host_functions: Vec<record::HostFunction>,
    pub api_use: Vec<record::ApiUse>,
    pub findings: Vec<record::Finding>,
    pub sketches: Vec<Sketch>,
    pub excerpts: Vec<Excerpt>,
}

impl Records {
    /// A row's own record, and no other yet.
    pub fn new(row: record::Row) -> Self {
        Self {
            row,
            kernels: Vec::new(),
            pairs: Vec::new(),
            opcodes: Vec::new(),
            loops: Vec::new(),
            instructions: Vec::new(),
            verdicts: Vec::new(),
            alignments: Vec::new(),
            block_alignments: Vec::new(),
            launches: Vec::new(),
            host_functions: Vec::new(),
            api_use: Vec::new(),
            findings: Vec::new(),
            sketches: Vec::new(),
            excerpts: Vec::new(),
        }
    }
}
