//! NVIDIA's fat binaries: containers of PTX and cubins, which nvcc embeds in host code.
//!
//! NVIDIA does not document the layout. It was worked out from what `fatbinary` writes and `cuobjdump` prints.

mod container;
mod cubin;
mod data;
mod entry;
mod field;
#[cfg(test)]
mod tests;

pub use container::{around_cubin, parse};
pub use data::{Address, Data, Variable};
pub use entry::{Compression, Entry, Fatbin, KernelResources, Kind};
