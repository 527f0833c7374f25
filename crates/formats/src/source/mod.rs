//! CUDA, HIP and OpenCL source: tokens, definitions and launches.

mod collapsed;
mod token;

pub use token::{Token, TokenKind};

use crate::Diagnostics;

/// Whose compiler reads the source, which decides its vendor conditionals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// nvcc.
    Cuda,
    /// clang, for AMD.
    Hip,
}

/// A parsed source file.
#[derive(Clone, Debug, Default)]
pub struct Source<'a> {
    /// The text that was parsed.
    pub text: &'a str,
    /// Its tokens as written, directives and skipped branches included.
    pub tokens: Vec<Token>,
    /// Its kernel and device-function definitions, in order.
    pub functions: Vec<Function>,
    /// Its lines.
    pub lines: usize,
    /// What could not be read.
    pub diagnostics: Diagnostics,
}

/// The definition of a kernel or device function.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Its unqualified name, after macro expansion.
    pub name: String,
    /// True for a kernel, false for a device function.
    pub is_kernel: bool,
    /// False in a conditional branch that this platform's compiler skips.
    pub active: bool,
    /// 1-based line of its name, or of the macro use that makes it. `None` in source that lost its line ends.
    pub line: Option<u32>,
    /// Its bytes, with the template head.
    pub span: std::ops::Range<usize>,
}

/// Reads `text` as the device pass of `platform`'s compiler does, for `arch` (`sm_89`, `gfx1100`) if that is known.
pub fn parse<'a>(text: &'a str, _platform: Platform, _arch: Option<&str>) -> Source<'a> {
    let mut diagnostics = Diagnostics::default();
    let tokens = token::lex(text, collapsed::is_one_line(text), &mut diagnostics);
    Source { text, tokens, functions: Vec::new(), lines: text.lines().count(), diagnostics }
}
