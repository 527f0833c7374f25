//! CUDA, HIP and OpenCL source: tokens, definitions and launches.
//!
//! The text is preprocessed as the platform's compiler would, without its headers; definitions are then found by
//! matching brackets.
//!
//! ```
//! use warpwave_formats::source::{Platform, parse};
//!
//! let text = "#define N 64\n__global__ void fill(int *v) {}\nvoid run(int *v) { fill<<<1, dim3(N, 2)>>>(v); }\n";
//! let source = parse(text, Platform::Cuda, None);
//! assert_eq!((source.functions[0].name.as_str(), source.functions[0].line), ("fill", Some(2)));
//! assert_eq!(source.launches[0].block_threads, Some(128));
//! ```

mod body;
mod collapsed;
mod constants;
mod expression;
mod function;
mod launch;
mod macros;
mod outline;
mod predefined;
mod preprocess;
mod reader;
#[cfg(test)]
mod tests;
mod token;
mod types;
mod words;

pub use body::Body;
pub use function::Function;
pub use launch::Launch;
pub use reader::parse;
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
    /// Its function definitions in order, and then the kernels of its skipped branches.
    pub functions: Vec<Function>,
    /// Its kernel launches, in order.
    pub launches: Vec<Launch>,
    /// The headers that it includes, with their `<>` or quotes.
    pub includes: Vec<&'a str>,
    /// Whether it includes a header that is not the language's or the toolkit's, and so may define anything.
    pub has_private_header: bool,
    /// Whether it lost its line ends, so that where its comments and directives end is an estimate.
    pub one_line: bool,
    /// Its lines.
    pub lines: usize,
    /// What could not be read.
    pub diagnostics: Diagnostics,
}
