//! Loose sources, listings and binaries, grouped into rows by their names. A file's content decides its column.

mod binary;
mod column;
mod compiled;
mod group;
mod headers;
mod names;
mod reader;
mod sources;
mod triton;

pub(crate) use binary::check_named;
pub(crate) use column::is_code;
pub(crate) use compiled::compiled_programs;
pub use group::ProgramFiles;
pub(crate) use group::group;
pub use headers::Include;
pub(crate) use reader::{Loose, check_disassemblers};
pub use sources::SourceTree;
