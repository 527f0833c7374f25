//! Kernel-level training pairs, cut out of an index's inputs.
//!
//! The tables decide which kernels to take and how to split them, with under a hundred bytes held per kernel. The text
//! then streams through, a few megabytes at a time.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod card;
pub mod clean;
mod copies;
mod example;
mod example_id;
mod exporter;
mod layout;
mod maker;
mod options;
mod pieces;
mod reason;
mod select;
mod split;
mod summary;
mod task;
mod text;
mod tokenizer;
mod writer;

pub use example_id::ExampleId;
pub use exporter::export;
pub use options::{Cleaning, Format, Options};
pub use reason::Reason;
pub use summary::{SplitSummary, Summary};
pub use task::Task;
