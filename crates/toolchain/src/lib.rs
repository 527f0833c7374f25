//! Finds and runs the vendors' compilers and disassemblers, and turns what they write into listings.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod binary;
mod compiler;
mod line_comments;
mod process;
mod tool;

pub use binary::{Binary, is_same_arch, newest_arch, vendor_of_arch};
pub use compiler::{Compiler, DEFAULT_ARCHS, DeviceBuild, Unit};
pub use process::{Failure, Limits};
pub use tool::{Tool, ToolKind};
