//! `warpwave report`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use warpwave_index::Index;
use warpwave_index::report::{Gate, Report};

use crate::arguments::bounded;
use crate::job;

const EXAMPLES: &str = "\
Examples:
  warpwave report out                                        rebuild report.html and report.json
  warpwave report out --min usable_share=95% --max errors=0  fail a CI job
  warpwave report out --drop > drop.jsonl                    the rows to drop, and why
  warpwave report out --against benchmark                    what a benchmark shares with it
  warpwave report out --compare last-week                    what changed";

/// Rebuild an index's quality report, fail a CI job on it, or compare it with an earlier one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that `warpwave index` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// List the rows and kernels that have a copy in this other index, such as a benchmark's
    #[arg(long, value_name = "OTHER")]
    against: Vec<PathBuf>,
    /// Exit with 1 if a figure is under this. NAME is a key of `summary` in report.json, or a check
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Gates")]
    min: Vec<Gate>,
    /// Exit with 1 if a figure is over this
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Gates")]
    max: Vec<Gate>,
    #[command(flatten)]
    print: Print,
}

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Print instead of writing the report")]
struct Print {
    /// A section for a data set card
    #[arg(long)]
    markdown: bool,
    /// All figures, as in report.json
    #[arg(long)]
    json: bool,
    /// The rows to drop (errors, duplicates and overlap), as JSON Lines
    #[arg(long)]
    drop: bool,
    /// This index's figures beside an earlier one's, given as its folder or its report.json
    #[arg(long, value_name = "EARLIER")]
    compare: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let index = Index::open(&args.folder)?;
    let against = args.against.iter().map(Index::open).collect::<Result<Vec<_>, _>>()?;
    let report = Report::of(&index, &against)?;
    let printed = print(&report, &args);
    let gates = bounded(&args.min, &args.max);
    job::after_gates("the corpus fails", gates.filter_map(|(gate, bound)| gate.failure(bound, &report)), printed)
}

fn print(report: &Report, args: &Args) -> anyhow::Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    match &args.print {
        Print { markdown: true, .. } => write!(out, "{}", report.markdown())?,
        Print { json: true, .. } => write!(out, "{}", report.json())?,
        Print { compare: Some(earlier), .. } => write!(out, "{}", report.compare(earlier)?)?,
        Print { drop: true, .. } => report.rows_to_drop(|line| Ok::<_, anyhow::Error>(writeln!(out, "{line}")?))?,
        _ => {
            warpwave_index::report::save(report)?;
            writeln!(out, "{}", report.text())?;
            match report.overlaps() {
                _ if args.against.is_empty() => {}
                table if table.is_empty() => writeln!(out, "No row or kernel has a copy in another index.\n")?,
                table => writeln!(out, "{table}")?,
            }
            writeln!(out, "Report: {}", args.folder.join("report.html").display())?;
        }
    }
    Ok(out.flush()?)
}
