//! Turns corpus files into warpwave's tables, and reads them back.
//!
//! [`index`] does a whole job. A cluster does its three steps apart: [`plan`], [`run`] for each piece, [`finish`].
//!
//! ```
//! use warpwave_index::{Control, Options, Source};
//!
//! let out = tempfile::tempdir()?;
//! let options = Options { limit: Some(2), ..Options::default() };
//! let index = warpwave_index::index(&[Source::Demo], out.path(), &options, &mut Control::default(), |_| Ok(()))?;
//! for batch in index.scan("rows", &["filename"])? {
//!     assert_eq!(batch?.texts("filename")?.iter().count(), 2);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod control;
pub mod corpus;
mod error;
pub mod export;
mod folder;
mod hub;
mod input;
mod job;
mod manifest;
mod options;
mod tables;

pub use control::{Control, Event, Progress, parse_size};
pub use error::{Error, Result};
pub use input::{Input, InputRow, Source};
pub use job::{Plan, ReportResult, Shard, finish, index, index_batches, index_shard, plan, run};
pub use manifest::{Counts, FORMAT_VERSION, Manifest};
pub use options::Options;
pub use tables::{Batch, Index, Scan, TableInfo, tables};
