//! AMD's AMDGCN: one definition for each opcode, and the outline, effects, validation and lane operations that follow.
//!
//! ```
//! use warpwave_amdgcn::{Instruction, Value};
//! use warpwave_isa::{File, Registers};
//!
//! let text = ".type k,@function\nk:\n global_load_b64 v[6:7], v[8:9], off offset:-4 glc\n s_endpgm\n";
//! let listing = warpwave_formats::amdgcn::parse(text);
//! let load = Instruction::decode(&listing.functions[0].instructions[0]);
//! assert_eq!(load.operands[0].value, Value::Registers(Registers::new(File::Vector, 6, 2)));
//! assert_eq!((load.integer("offset"), load.has("glc")), (Some(-4), true));
//! ```
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod branches;
mod decode;
mod effects;
mod facts;
mod form;
mod generation;
mod instruction;
mod lower;
mod operand;
mod outline;
mod runtime;
mod table;
#[cfg(test)]
mod tests;
mod validate;

pub use facts::Facts;
pub use generation::Generation;
pub use instruction::Instruction;
pub use lower::{
    Control, Counter, Issue, LdsCopy, Link, LoweredKernel, Relocation, SCRATCH_OPTIONS, Setup, Step, Wait, lower,
    registers,
};
pub use operand::{Half, Modifier, Operand, Setting, Symbol, Value};
pub use outline::{Scheduling, control_flow, outline};
pub use table::help;
pub use validate::{DefinedNames, validate};
