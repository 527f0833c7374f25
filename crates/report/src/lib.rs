//! Turns warpwave's tables into a quality report: its figures as text and JSON, and gates on them.
//!
//! ```no_run
//! let index = warpwave_store::Index::open("out")?;
//! let report = warpwave_report::Report::of(&index, &[])?;
//! println!("{}", report.markdown());
//! # Ok::<(), warpwave_call::Error>(())
//! ```
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod compare;
mod drop_list;
pub mod fates;
pub mod figures;
mod gate;
pub mod overview;
pub mod study;
pub mod text;
pub mod wording;

use std::path::Path;

pub use gate::Gate;
pub use warpwave_call::Bound;
use warpwave_call::{Error, Result};
use warpwave_store::Index;

use study::Study;

/// The figures of one index.
pub struct Report {
    /// The index, with all that is worked out about it.
    pub study: Study,
}

impl Report {
    /// Works out the figures. Overlap is looked for in `against`; with none, it is what the job itself found.
    pub fn of(index: &Index, against: &[Index]) -> Result<Self> {
        index.check(None)?;
        Ok(Self { study: Study::of(index, against)? })
    }

    /// The page's figures.
    pub fn json(&self) -> String {
        serde_json::to_string_pretty(&self.study.figures).expect("figures have only numbers and text as keys") + "\n"
    }

    /// A section for a data set card.
    pub fn markdown(&self) -> String {
        text::markdown(&self.study.figures)
    }

    /// The fitness, the funnel and the findings, for a terminal.
    pub fn text(&self) -> String {
        text::plain(&self.study.figures)
    }

    /// A table of every row and kernel that has a copy in another index; empty if there is none.
    pub fn overlaps(&self) -> String {
        text::overlaps(&self.study.fates.overlaps.all)
    }

    /// A table of this run's figures beside an earlier run's, given as its folder or its `report.json`.
    pub fn compare(&self, earlier: &Path) -> Result<String> {
        compare::table(&self.study.figures, earlier)
    }

    /// Hands `emit` a line of JSON for each row to drop, with the reasons.
    pub fn rows_to_drop<E: From<Error>>(&self, emit: impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
        drop_list::rows_to_drop(&self.study, emit)
    }
}
