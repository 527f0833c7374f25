//! NVIDIA's PTX: its classes and control flow, and on request its meaning as lane operations.

mod addresses;
mod classes;
mod data;
mod effects;
mod kernel;
mod link;
mod lowering;
mod meanings;
mod names;
mod opcodes;
mod operand;
mod outline;
mod registers;
mod steps;
#[cfg(test)]
mod tests;
mod types;

pub use data::{InitialData, InitialPointer};
pub use effects::{OperandUse, operand_uses};
pub use kernel::{
    DYNAMIC_SHARED_BYTES_FIELD, DYNAMIC_SHARED_START_FIELD, LoweredEntry, VARIABLES_FIELD, lower, validate,
};
pub use link::parameter_offsets;
pub use opcodes::help;
pub use outline::outline;
