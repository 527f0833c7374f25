//! NVIDIA's SASS.
//!
//! ```
//! use warpwave_nvidia::sass::{Instruction, Register, Value};
//!
//! let listing = warpwave_formats::sass::parse("Function : k\n/*0000*/ @!P0 LDG.E.64 R4, [R2.64+0x10] ;\n");
//! let load = Instruction::decode(&listing.functions[0].instructions[0]);
//! assert!(load.modifiers.has("64") && load.guard.is_some_and(|guard| guard.negated));
//! let Value::Memory(address) = load.operands[1].value else { panic!() };
//! assert_eq!((address.base, address.offset), (Register(2), 16));
//! ```

mod block;
mod branches;
mod convention;
mod decode;
mod definition;
mod effects;
mod facts;
mod idioms;
mod instruction;
mod lower;
mod modifiers;
mod opcodes;
mod operand;
mod outline;
mod routines;
mod signature;
#[cfg(test)]
mod tests;
mod usage;
mod validate;
mod widths;

pub use branches::index_at;
pub use convention::{Convention, LaunchField, parameters_start, reserved_shared_bytes};
pub use definition::help;
pub use facts::Facts;
pub use instruction::{Instruction, Modifiers};
pub use lower::lower;
pub use operand::{Address, BaseWidth, Constant, Operand, Predicate, Register, Value};
pub use outline::{control_flow, outline};
pub use usage::Usage;
pub use validate::validate;
