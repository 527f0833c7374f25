//! The arithmetic of the instructions that are not lowered to lane operations.

pub(crate) use warpwave_lane::{Approximation as Function, Atomic, Format, Rounding};

pub(crate) use crate::interpreter::nearest as warp;
