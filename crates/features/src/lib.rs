//! Turns one row's cells into measured, paired kernels. It runs nothing, and knows nothing of Arrow, files or threads.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

pub mod cell;
pub mod device;
pub mod lone_text;
pub mod pairing;
pub mod pairs;
pub mod program;
pub mod row;
