//! AMDGCN, from gfx90a to gfx12, in waves of 32 or 64 lanes.
//!
//! `warpwave_isa` lowers the instructions. What is left here is the linking of a kernel, what its descriptor gives a
//! wave at the start, the wave's way from one instruction to the next, and its waits.

mod copy;
mod descriptor;
mod dispatch;
mod link;
mod program;
mod straight;
#[cfg(test)]
mod tests;
mod waits;
mod wave;

pub use program::Program;
