//! warpwave's Rust interface. The command and the Python package make every call through it. It is the only crate
//! that is meant for other programs: the others are internal, and change freely.
//!
//! [`index`] turns corpus files into tables, and [`Index`] reads them back. A cluster does a job's three steps apart:
//! [`plan`], [`run()`] for each piece, and [`finish`]. Every other command has the module of its name.
//!
//! Options gain fields, so start from their default and set what you need.
//!
//! ```
//! use warpwave_index::{Control, Options, Source};
//!
//! let out = tempfile::tempdir()?;
//! let mut options = Options::default();
//! options.limit = Some(2);
//! let index = warpwave_index::index(&[Source::Demo], out.path(), &options, &mut Control::default())?;
//! for batch in index.scan("rows", &["filename"])? {
//!     assert_eq!(batch?.texts("filename")?.iter().count(), 2);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod inspect;
mod job;
pub mod run;
pub mod similar;
pub mod verify;

pub use job::{finish, index, saved_inputs};
pub use warpwave_call::{Bound, Control, Error, Event, Options, Progress, Result, Threshold, parse_size};
pub use warpwave_input::{Input, InputRow, Source, hub_environment};
pub use warpwave_job::{Plan, Shard, index_batches, index_shard, link, partition, plan, run};
pub use warpwave_schema::table::objects;
pub use warpwave_schema::{Settings, record};
pub use warpwave_store::{Batch, Counts, FORMAT_VERSION, Index, Manifest, Scan, TableInfo, tables};

/// The rows that survive, with all their original columns.
pub mod clean {
    pub use warpwave_export::clean::{Options, ReasonCount, Redactions, Summary, clean};
}

/// Two builds of the same programs, or the two vendors of one build, kernel by kernel.
pub mod compare {
    pub use warpwave_compare::builds::{
        Built, Change, Comparison, Figure, Gate, Joined, Status, Summary, Values, compare,
    };
    pub use warpwave_compare::vendors::{ReasonKind, Review, ReviewedKernel, review};
}

/// A source tree, built into a corpus.
pub mod compile {
    pub use warpwave_compile::{Options, SourceRecord, SourceStatus, Summary, ToolRecord, compile, split_flags};
}

/// Training examples.
pub mod export {
    pub use warpwave_export::{Cleaning, ExampleId, Format, Options, Reason, SplitSummary, Summary, Task, export};
}

/// An index's figures, the gates on them, and its page.
pub mod report {
    pub use warpwave_explorer::{html, save};
    pub use warpwave_report::overview::batches as overview;
    pub use warpwave_report::{Gate, Report};
}

/// A model's translations, judged against an index's own.
pub mod score {
    pub use warpwave_score::{
        Breakdown, Group, Key, Options, Request, Score, Scorer, Share, Summary, score, threshold,
    };
}

/// A whole index in a browser.
pub mod serve {
    pub use warpwave_serve::{Options, Server};
}

/// One pair, side by side.
pub mod show {
    pub use warpwave_show::{Found, Line, LoopName, Match, Options, Role, Shown, Span, show, text};
}
