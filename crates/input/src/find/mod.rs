//! From what the user named to a list of inputs.

mod card;
mod choose;
mod discover;
mod folder;
mod splits;
mod walk;

pub use discover::{Source, discover};
pub(crate) use walk::{files_under, folder_files};
