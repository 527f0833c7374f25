//! AMDGCN, as clang, Triton and llvm-objdump print it, for code objects v2 to v6.
//!
//! ```
//! let text = ".type k,@function\nk:\n s_load_b32 s2, s[0:1], 0x0\n s_endpgm\n; NumVgprs: 3\n";
//! let listing = warpwave_formats::amdgcn::parse(text);
//! assert_eq!(listing.functions[0].instructions[0].mnemonic, "s_load_b32");
//! assert_eq!(listing.functions[0].stated.vgprs, Some(3));
//! ```

mod data;
mod ending;
mod expression;
mod instruction;
mod listing;
mod macros;
mod metadata;
mod module;
mod reader;
mod stated;
#[cfg(test)]
mod tests;
mod usual;

pub use data::{DataObject, DataPointer, objects};
pub use ending::has_stopped;
pub use expression::Assignments;
pub use instruction::{Instruction, is_mnemonic};
pub use listing::{AmdgcnListing, Function, version};
pub use metadata::Argument;
pub use reader::{parse, parse_expanded};
pub use stated::{Stated, descriptor_fields};
