//! `warpwave show`.

mod pager;

use std::path::PathBuf;

use warpwave_index::Index;
use warpwave_index::show::{self, LoopName, Options};

use crate::arguments::MovedInputs;
use crate::{job, terminal};

/// Show one pair: its source, both listings in step, its verdict and its main figures
#[derive(clap::Args)]
#[command(after_help = "The code is read again from the indexed inputs, and is run and aligned on the spot.
Long output goes through $PAGER, or less. Set NO_COLOR for plain text.

Examples:
  warpwave show out matMulTiled
  warpwave show out matMulTiled --loop 0 --fold
  warpwave show out saxpy --row 12")]
pub struct Args {
    /// A folder that `warpwave index` wrote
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
    #[command(flatten)]
    moved: MovedInputs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut options = Options::default();
    options.row = args.row;
    options.only_loop = args.only_loop;
    options.fold = args.fold;
    options.width = args.width.map_or_else(terminal::width, usize::from);
    options.inputs = args.moved.inputs;
    let shown = show::show(&Index::open(&args.dir)?, &args.kernel, &options).map_err(job::blame_call)?;
    let text = terminal::ansi(&shown.lines);
    if args.no_pager {
        pager::print(&text)?
    } else {
        pager::page(&text)?
    }
    terminal::list_others(&shown.found, options.width);
    Ok(())
}
