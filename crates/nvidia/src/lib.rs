//! NVIDIA's SASS and PTX: one definition for each opcode, and the outline, effects, validation and lane operations that
//! follow. The two share how a warp's lanes are steered, and the instructions that both have.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod bits;
mod control;
mod matrix;
pub mod ptx;
pub mod sass;
mod warp;

pub use control::{Callee, Control, Routine, Step, WarpProgram};
