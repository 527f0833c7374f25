//! The kinds of memory, and the checked accesses to them.

mod access;
mod address;
mod constants;
mod global;
pub(crate) mod host_calls;
mod listed;
mod local;
mod page;
mod paged;
mod race;
mod shared;
mod spaces;
#[cfg(test)]
mod tests;

pub(crate) use access::{Access, Part};
pub use access::{Addresses, KeptAddresses};
pub(crate) use address::{LAUNCH_DATA, LOCAL_WINDOW, PROGRAM_DATA, SHARED_WINDOW, Space};
pub use address::{PAGE_BYTES, Region, Service, UNBOUND_ADDRESS};
pub(crate) use constants::Constants;
pub use global::{Contents, Difference, KeptPages, Memory, WrittenPage};
pub(crate) use spaces::{Spaces, UnfinishedStores};
