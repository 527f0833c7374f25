//! What is measured on device code.
//!
//! The `isa` crate outlines each function in one form for all instruction sets. `sass` and `amdgcn` add the figures
//! that only their vendor has. Everything else here works on outlines, so both vendors are measured by the same code.

mod amdgcn;
mod callees;
mod code;
mod denormals;
mod dynamic_shared;
mod features;
mod listing;
mod local_memory;
mod occupancy;
mod reach;
mod records;
mod sass;
mod shared_memory;
mod stride;
mod unroll;
mod work;
mod written;

pub use amdgcn::wavefront_size;
pub use code::{Code, RequiredLaunch, Symbols};
pub use dynamic_shared::dynamic_alignment;
pub use listing::DeviceCode;
pub use occupancy::LaunchFacts;
pub use records::Place;
pub use shared_memory::Declared;
pub use unroll::{LoopLinks, link_loops};
