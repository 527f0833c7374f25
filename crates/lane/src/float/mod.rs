//! IEEE 754 arithmetic on one number, in four formats and four roundings.
//!
//! A number travels as its bits, in the low end of a `u64`. Results are the same on every host: transcendentals come
//! from `libm`, and every NaN that an operation makes is the format's one quiet NaN.

mod exact;
mod float8;
mod format;
mod operations;
#[cfg(test)]
mod tests;
mod transcendental;

pub use float8::Float8;
pub use format::{FloatMode, Format, Rounding};
pub use transcendental::Approximation;
