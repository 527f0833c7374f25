//! A text that stands in no row.

use std::fmt;

use warpwave_formats::{Kind, declined_dialect, limits};
use warpwave_schema::Cell;

use crate::cell::Prepared;

/// Why a text cannot be inspected.
#[derive(Debug, PartialEq, Eq)]
pub enum InspectError {
    /// It is past the size limit.
    TooLarge,
    /// It holds only white space.
    Empty,
    /// It is a tool's message, which starts like this.
    ToolMessage(String),
    /// It is binary.
    Binary,
    /// It is a binary whose device code cannot be listed, for this reason.
    Disassembly(String),
    /// It is in the dialect of this name, which is not read.
    Dialect(&'static str),
    /// It is of no known kind.
    Unknown,
}

impl fmt::Display for InspectError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const KINDS: &str = "SASS, PTX, AMDGCN, host assembly, or CUDA or HIP source";
        match self {
            Self::TooLarge => {
                write!(
                    out,
                    "it is over the limit of {} MiB; cut it into files of fewer functions",
                    limits::CELL_BYTES >> 20
                )
            }
            Self::Empty => write!(out, "it is empty; give {KINDS}"),
            Self::ToolMessage(start) => {
                write!(out, "it is a tool's message, not a listing (`{start}`); mend that and run the tool again")
            }
            Self::Binary => write!(
                out,
                "it is binary, not text; `inspect` and `index` read a binary that has device code, and `index` reads a corpus"
            ),
            Self::Disassembly(cause) => out.write_str(cause),
            Self::Dialect(name) => write!(
                out,
                "it is {name}, which warpwave does not read; disassemble the binary with cuobjdump, nvdisasm or llvm-objdump"
            ),
            Self::Unknown => write!(out, "it is of no known kind; give {KINDS}"),
        }
    }
}

impl std::error::Error for InspectError {}

/// Prepares a text that stands in no row, and tells its kind.
pub fn prepare(text: &str) -> Result<(Prepared<'_>, Kind), InspectError> {
    if text.len() > limits::CELL_BYTES {
        return Err(InspectError::TooLarge);
    } else if text.trim().is_empty() {
        return Err(InspectError::Empty);
    } else if text.bytes().take(1024).filter(|&byte| byte == 0).count() > 4 {
        return Err(InspectError::Binary);
    }
    let prepared = Prepared::new(Cell::Text(text));
    let kind =
        prepared.kind().ok_or_else(|| declined_dialect(text).map_or(InspectError::Unknown, InspectError::Dialect))?;
    Ok((prepared, kind))
}
