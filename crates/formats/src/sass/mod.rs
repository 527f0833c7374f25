//! SASS, as cuobjdump, nvdisasm, Triton and Compiler Explorer print it.
//!
//! ```
//! let text = "code for sm_89\nFunction : k\n/*0000*/ @P0 LDG.E R0, [R2.64] ;\n/*0010*/ EXIT ;\n";
//! let listing = warpwave_formats::sass::parse(text);
//! let load = &listing.functions[0].instructions[0];
//! assert_eq!((load.guard(), load.opcode(), load.modifiers()), (Some("P0"), "LDG", "E"));
//! ```

mod ending;
mod instruction;
mod listing;
mod reader;
mod resources;
#[cfg(test)]
mod tests;
mod usual;

pub use ending::stops;
pub use instruction::{Control, Instruction, Target};
pub use listing::{Function, SassListing, generation};
pub use reader::parse;
