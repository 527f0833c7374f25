//! Parsers for GPU listings, host assembly and CUDA or HIP source.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

pub mod amdgcn;
mod branches;
mod diagnostic;
mod dialect;
pub mod fatbin;
pub mod host;
mod kind;
mod launch_note;
pub mod limits;
mod line_table;
mod lines;
mod pattern;
pub mod ptx;
mod repair;
pub mod sass;
mod scan;
pub mod source;
pub mod symbol;
mod text;

pub use diagnostic::{Diagnostic, Diagnostics, Fault, excerpt};
pub use kind::{Kind, declined_dialect, detect};
pub use launch_note::LaunchNote;
pub use line_table::LineTable;
pub use lines::{count_lines, lines, offset_of, push_words};
pub use repair::{Repair, Repaired, repair};
pub use text::{decode, lossy_utf8};
