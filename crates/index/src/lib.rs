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

pub use warpwave_call::{Control, Error, Event, Options, Progress, Result, parse_size};
pub use warpwave_duplicates as corpus;
#[doc(inline)]
pub use warpwave_export as export;
pub use warpwave_input::{Input, InputRow, Source};
pub use warpwave_job::{Plan, ReportResult, Shard, finish, index, index_batches, index_shard, plan, run};
#[doc(hidden)]
pub use warpwave_job::{link, partition};
pub use warpwave_store::{Batch, Counts, FORMAT_VERSION, Index, Manifest, Scan, TableInfo, tables};
