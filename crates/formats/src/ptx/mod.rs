//! PTX, read by statements, wherever it stands in a text.
//!
//! ```
//! let listing = warpwave_formats::ptx::parse(".target sm_80\n.entry fill(.param .u64 out) { ret; }");
//! let kernel = &listing.functions[0];
//! assert_eq!((kernel.symbol, kernel.arch, kernel.instructions.len()), ("fill", Some("sm_80"), 1));
//! ```

mod body;
mod collapsed;
mod cursor;
mod declaration;
mod demangled;
mod listing;
mod module;
mod syntax;
#[cfg(test)]
mod tests;

pub use declaration::element_bytes;
pub use listing::{Function, Instruction, Module, PtxListing, Space, Target, Variable};
pub use module::{modules, parse};
