//! Parsers for GPU listings, host assembly and CUDA or HIP source.

mod diagnostic;
pub mod fatbin;
pub mod host;
pub mod limits;
mod lines;
pub mod ptx;
pub mod source;
pub mod symbol;

pub use diagnostic::{Diagnostic, Diagnostics, Fault, excerpt};
pub use lines::offset_of;
