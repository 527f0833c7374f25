//! Runs two kernels on the same made-up inputs, and says whether they compute the same.
//!
//! A [`Build`] is one listing with what its source and fatbin add, and a [`Subject`] is one of its kernels, decoded.
//! [`compare`] searches for inputs that tell two subjects apart. The seeds are fixed, so it is a pure function.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

#![allow(clippy::precedence_bits)]

mod align;
mod build;
mod comparison;
mod constant_names;
mod element;
mod evidence;
mod inputs;
pub mod launch_file;
mod listings;
mod mismatch;
mod planner;
mod records;
mod rig;
pub mod run;
mod runs;
mod search;
mod sides;
mod subject;
mod trial;
mod usage;

pub use align::{Aligned, Aligner};
pub use build::{Build, KernelName};
pub use comparison::{Cited, Comparison, Counterexample, Shown, Watcher};
pub use listings::{Compared, ListingsError, Request, compare_listings};
pub(crate) use records::{Cells, Verifier};
pub use records::{Verified, add_trips};
pub use runs::{Ran, Runner};
pub use search::compare;
pub use sides::{Side, Sides};
pub use subject::Subject;
