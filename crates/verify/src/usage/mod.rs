//! What a kernel does with its inputs, read from its lane operations in one pass from top to bottom.
//!
//! This types the words that no signature types, and tells which launch shapes and numbers are worth trying. It is
//! only a guide: a wrong guess makes poor inputs, which both kernels get alike.

mod flow;
mod operations;

pub(super) use flow::{Axes, BankRead, Usage, Use};
