//! What SASS and PTX share once they are lowered: how a warp's lanes are steered, and the instructions that both have.

pub(crate) mod bits;
mod control;
pub(crate) mod matrix;
pub(crate) mod warp;

pub use control::{Callee, Control, Routine, Step, WarpProgram};
