//! What a kernel does with its inputs, read from its code in one pass from top to bottom.
//!
//! This types the words that no signature types, and tells which launch shapes and numbers are worth trying. It is
//! only a guide: a wrong guess makes poor inputs, which both kernels get alike.

mod amdgcn;
mod flow;
mod sass;

pub(super) use amdgcn::of_amdgcn;
pub(super) use flow::{Axes, BankRead, Usage, Use};
pub(super) use sass::of_sass;
