//! x86 host assembly from GCC and clang: functions, kernel stubs and registrations, runtime calls and fatbins.
//!
//! AT&T and Intel syntax are read alike, as are Compiler Explorer's demangled form and text collapsed onto one line.
//!
//! ```
//! let host = warpwave_formats::host::parse("main:\n\tcall\tcudaFree@PLT\n\tret\n");
//! assert_eq!((host.functions[0].symbol, host.functions[0].instructions), ("main", 2));
//! assert_eq!(host.runtime_calls, [("cudaFree", 1)]);
//! ```

mod collapsed;
mod reader;
mod registration;
mod statement;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use crate::Diagnostics;
use crate::lines::lines;
use crate::source::Platform;

/// A parsed host listing.
#[derive(Clone, Debug, Default)]
pub struct Host<'a> {
    /// Its functions, in order.
    pub functions: Vec<Function<'a>>,
    /// The device symbols of the kernels that it registers with the runtime, in order.
    pub registered: Vec<Cow<'a, str>>,
    /// Whose runtime it registers device code with.
    pub platform: Option<Platform>,
    /// The functions of the runtimes and their libraries that it calls, by name, and how often.
    pub runtime_calls: Vec<(&'a str, u32)>,
    /// The compiler, as `.ident` names it.
    pub compiler: Option<&'a str>,
    /// The bytes of each `fatbinData` block.
    pub fatbins: Vec<Vec<u8>>,
    /// Its lines; for text collapsed onto one line, its statements.
    pub lines: usize,
    /// Whether it was collapsed onto one line.
    pub one_line: bool,
    /// What could not be read.
    pub diagnostics: Diagnostics,
}

/// What a host function is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role<'a> {
    /// It launches the kernel with this device symbol.
    Stub(Cow<'a, str>),
    /// It sets up or tears down the runtime's view of the device code.
    Registration,
    /// Anything else.
    Other,
}

/// One function of a host listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function<'a> {
    /// Its label.
    pub symbol: &'a str,
    /// What it is for.
    pub role: Role<'a>,
    /// Its instructions.
    pub instructions: u32,
    /// Its calls, tail calls included, into the CUDA or HIP runtime.
    pub runtime_calls: u32,
    /// Its bytes, from its label to the end of its last instruction.
    pub span: Range<usize>,
}

/// Reads a host listing.
pub fn parse(text: &str) -> Host<'_> {
    if collapsed::is_one_line(text) {
        Host { one_line: true, ..reader::read(text, collapsed::statements) }
    } else {
        reader::read(text, lines)
    }
}
