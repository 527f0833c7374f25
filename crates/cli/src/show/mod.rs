//! `warpwave show`.

mod figures;
mod json;
mod layout;
mod listings;
mod pager;
mod selection;
mod styled;
mod verdict;

use std::path::PathBuf;

use anyhow::Context;
use warpwave_analysis::view::{self, Links, PairView};
use warpwave_index::{Error, Index};
use warpwave_schema::record::Verdict;
use warpwave_store::PairKey;

use crate::find::find;
use crate::{job, terminal};
use selection::{LoopName, Selection};

/// Show one pair: its source, both listings in step, its verdict and its main figures
#[derive(clap::Args)]
#[command(after_help = "The code is read again from the indexed inputs, and is run and aligned on the spot.
Long output goes through $PAGER, or less. Set NO_COLOR for plain text.

Examples:
  warpwave show out matMulTiled
  warpwave show out matMulTiled --loop 0 --fold
  warpwave show out saxpy --row 12")]
pub struct Args {
    /// A folder that `index` wrote
    dir: PathBuf,
    /// The kernel: its name, its symbol, or a part of either
    kernel: String,
    /// Look only in the rows with this `row_id` or `filename`
    #[arg(long)]
    row: Option<String>,
    /// Show only this SASS loop and its twin; `amdgcn:N` names an AMDGCN loop
    #[arg(long = "loop", value_name = "N")]
    only_loop: Option<LoopName>,
    /// Leave out waits, and give each stretch of runtime code one line
    #[arg(long)]
    fold: bool,
    /// Print everything at once, even on a terminal
    #[arg(long)]
    no_pager: bool,
    /// Columns to fill [default: the terminal's]
    #[arg(long, value_parser = clap::value_parser!(u16).range(40..))]
    width: Option<u16>,
    /// A file or folder in which to look for inputs that have moved since they were indexed
    #[arg(long, value_name = "PATH")]
    inputs: Vec<PathBuf>,
}

/// What [`show_json`] is to show. The fields are the arguments of `warpwave show`.
#[doc(hidden)]
pub struct ShowRequest<'a> {
    pub kernel: &'a str,
    pub row: Option<&'a str>,
    pub only_loop: Option<&'a str>,
    pub fold: bool,
    pub width: usize,
    pub inputs: &'a [PathBuf],
}

/// The pair that matches best as data, with the lines that `warpwave show` prints for it.
pub fn show_json(index: &Index, request: &ShowRequest) -> anyhow::Result<serde_json::Value> {
    let only_loop = request.only_loop.map(str::parse).transpose().map_err(|cure: &str| Error::Usage(cure.into()))?;
    let found = find(index, request.kernel, request.row)?;
    let view = read(index, found.first.key, request.inputs)?;
    let selection = Selection::new(&view, only_loop, request.fold).map_err(Error::Usage)?;
    Ok(json::of(&view, &found, &layout::lines(&view, &found.first, &selection, request.width.max(40))))
}

/// What `warpwave show` prints for the pair that matches `kernel` best, in at least 40 columns.
pub fn show_text(
    index: &Index,
    kernel: &str,
    row: Option<&str>,
    inputs: &[PathBuf],
    width: usize,
) -> anyhow::Result<String> {
    let found = find(index, kernel, row)?.first;
    let view = read(index, found.key, inputs)?;
    let selection = Selection::new(&view, None, false).map_err(Error::Usage)?;
    Ok(styled::ansi(&layout::lines(&view, &found, &selection, width.max(40))))
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let index = Index::open(&args.dir)?;
    let found = find(&index, &args.kernel, args.row.as_deref())?;
    let view = read(&index, found.first.key, &args.inputs)?;
    let selection = Selection::new(&view, args.only_loop, args.fold).map_err(job::wrong_call)?;
    let width = args.width.map_or_else(terminal::width, usize::from);
    let text = styled::ansi(&layout::lines(&view, &found.first, &selection, width));
    if args.no_pager {
        pager::print(&text)?
    } else {
        pager::page(&text)?
    }
    found.list_others(width);
    Ok(())
}

/// Reads a pair's row again. Inputs are looked for where they were indexed, then in `moved_to`.
fn read(index: &Index, PairKey { row_id, pair_id }: PairKey, moved_to: &[PathBuf]) -> anyhow::Result<PairView> {
    let mut view = None;
    index.read_rows(&[row_id], moved_to, |_, row| {
        let headers = row.headers();
        view = view::pairs(row.cells(), headers.as_ref().map(Vec::as_slice), Some(pair_id), Links::Runs).pop();
        anyhow::Ok(())
    })?;
    let mut view = view.with_context(|| {
        format!("row {row_id} has no pair {pair_id}; if `pairs` lists it, index the inputs again with this version")
    })?;
    // Another release may have made the index, and what is shown must agree with its table.
    let stored = index.records_of_row::<Verdict>(row_id)?.into_iter().find(|verdict| verdict.pair_id == pair_id);
    view.verdict = stored.or(view.verdict);
    Ok(view)
}
