//! What source and host assembly say about a row's kernels.

mod api;
mod definitions;
mod link;
mod registry;
mod twin;
mod vocabulary;

pub use api::{cuda_leftovers, has_hip_twin};
pub use link::{Program, link};
pub use twin::{ListedKernel, Twin, VendorCells};
pub use vocabulary::Vocabulary;
