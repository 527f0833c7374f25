//! Runs two kernels on the same made-up inputs, and says whether they compute the same.
//!
//! A [`Build`] is one listing with what its source and fatbin add, and a [`Subject`] is one of its kernels, decoded.
//! [`compare`] searches for inputs that tell two subjects apart. It is a pure function of them and the settings.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod align;
mod assessment;
mod build;
mod constant_names;
mod element;
mod given;
mod inputs;
mod judge;
pub mod launch_file;
mod listings;
mod pair;
mod policy;
mod reason;
mod records;
pub mod run;
mod runs;
mod saved;
mod search;
mod sides;
mod subject;
mod usage;

pub use align::{Aligned, Aligner};
pub use assessment::{Assessment, Cited, Counterexample, Shown, Watcher};
pub use build::{Build, KernelName};
pub use listings::{Compared, ListingsError, Request, compare_listings};
pub(crate) use records::{Cells, Verifier};
pub use records::{Verified, add_trips};
pub use runs::{Ran, Runner};
pub use search::compare;
pub use sides::{Side, Sides};
pub use subject::Subject;
