//! The API names that a row's cells use, and how the HIP source translates the CUDA source.

mod irregular;
mod names;
mod renames;
mod rewrites;
mod similarity;
mod uses;

pub use renames::has_hip_twin;
pub use uses::cuda_leftovers;
pub(super) use uses::uses;
