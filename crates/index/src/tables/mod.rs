//! The tables on disk: which there are, how records become parts, and how parts are read.

mod builder;
mod catalog;
mod reader;

pub(crate) use builder::{RowKey, TableBuilder};
pub(crate) use catalog::{Provenance, RowTables};
pub use catalog::{TableInfo, tables};
pub use reader::{Batch, Index, Scan};

/// The part that the corpus-wide passes write. It sorts after the numbered parts.
pub(crate) const CORPUS_PART: &str = "part-corpus.parquet";
