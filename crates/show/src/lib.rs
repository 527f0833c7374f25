//! Finds one pair of an index by its name, and lays it out as lines that a terminal or a notebook can colour.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod figures;
mod find;
mod json;
mod layout;
mod listings;
mod selection;
mod styled;
pub mod text;
mod verdict;

use std::path::PathBuf;

use warpwave_analysis::view::{self, Links, PairView};
use warpwave_call::{Error, Result};
use warpwave_schema::record::Verdict;
use warpwave_store::{Index, PairKey};

pub use find::{Found, Match, find};
pub use selection::LoopName;
use selection::Selection;
pub use styled::{Line, Role, Span};

/// Two listings do not fit side by side in fewer columns.
const LEAST_WIDTH: usize = 40;

/// What to show of a pair.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Look only in the rows with this `row_id` or `filename`.
    pub row: Option<String>,
    /// Show only this loop and its twin.
    pub only_loop: Option<LoopName>,
    /// Leave out waits, and give each stretch of runtime code one line.
    pub fold: bool,
    /// Columns to fill; at least 40 are.
    pub width: usize,
    /// Where to look for inputs that have moved since they were indexed.
    pub inputs: Vec<PathBuf>,
}

/// A pair, laid out.
pub struct Shown {
    /// The pair, and the others that match its name as well.
    pub found: Found,
    /// Its source, both listings in step, its verdict and its main figures.
    pub lines: Vec<Line>,
    view: PairView,
}

impl Shown {
    /// The lines, with the figures, instructions and links behind them.
    pub fn json(&self) -> serde_json::Value {
        json::of(&self.view, &self.found, &self.lines)
    }
}

/// Lays out the pair whose name or symbol matches `kernel` best. Its code is read again from the indexed inputs.
pub fn show(index: &Index, kernel: &str, options: &Options) -> Result<Shown> {
    let found = find(index, kernel, options.row.as_deref())?;
    let view = read(index, found.first.key, &options.inputs)?;
    let selection = Selection::new(&view, options.only_loop, options.fold).map_err(Error::Usage)?;
    let lines = layout::lines(&view, &found.first, &selection, options.width.max(LEAST_WIDTH));
    Ok(Shown { found, lines, view })
}

/// Reads a pair's row again. Inputs are looked for where they were indexed, then in `moved_to`.
fn read(index: &Index, PairKey { row_id, pair_id }: PairKey, moved_to: &[PathBuf]) -> Result<PairView> {
    let mut view = None;
    index.read_rows(&[row_id], moved_to, |_, row| {
        let headers = row.headers();
        view = view::pairs(row.cells(), headers.as_ref().map(Vec::as_slice), Some(pair_id), Links::Runs).pop();
        Ok::<_, Error>(())
    })?;
    let mut view = view.ok_or_else(|| {
        Error::NoSuchKernel(format!(
            "row {row_id} has no pair {pair_id}; if `pairs` lists it, index the inputs again with this version"
        ))
    })?;
    // Another release may have made the index, and what is shown must agree with its table.
    let stored = index.records_of_row::<Verdict>(row_id)?.into_iter().find(|verdict| verdict.pair_id == pair_id);
    view.verdict = stored.or(view.verdict);
    Ok(view)
}
