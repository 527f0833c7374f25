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
mod declaration;
mod expression;
mod files;
mod function;
mod header;
mod lanes;
mod launch;
mod launcher;
mod lexer;
mod literal;
mod macros;
mod outline;
mod predefined;
mod preprocess;
mod reader;
mod signature;
mod size;
mod tables;
#[cfg(test)]
mod tests;
mod token;
mod types;
mod uses;
mod words;

pub use body::Body;
pub use function::{Function, LaneAssumption};
pub use header::{Header, includes};
pub use lanes::LaneHabit;
pub use launch::Launch;
pub use predefined::Platform;
pub use reader::{Source, parse, parse_with_headers};
pub use size::{Dependency, Size, Sizes};
pub use token::{Token, TokenKind};
