//! Holds kernels against each other by their tables alone: [`builds`] sets two indexes of the same programs side by
//! side, [`vendors`] reviews a port, and [`similar`] finds the kernels whose machine code is most like one's.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

pub mod builds;
pub mod similar;
pub mod vendors;
