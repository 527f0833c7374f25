//! What every call shares: its options, how it is watched and stopped, and why it can fail.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod control;
mod error;
mod options;
mod output;
mod threshold;

pub use control::{Control, Event, Progress, STACK_BYTES, on_a_pool, parse_size};
pub use error::{Error, Result};
pub use options::{FIELDS, Options};
pub use output::{COMPILE_RECORD, COMPILE_STATE, STATE, is_compiled, is_output};
pub use threshold::{Bound, Threshold};
