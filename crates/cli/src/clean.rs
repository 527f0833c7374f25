//! `warpwave clean`.

use std::io::Write;
use std::path::{Path, PathBuf};

use warpwave_index::Index;
use warpwave_index::clean::{self, Options, Summary};

use crate::arguments::MovedInputs;
use crate::job::Resources;
use crate::terminal::count;

const EXAMPLES: &str = "Examples:
  warpwave clean out -o cleaned
  warpwave clean out -o cleaned --drop-unpaired --drop-findings cuda_leftovers --redact
  warpwave clean out -o cleaned --drop-verdicts differs --against benchmark-index

By default it drops the rows that `warpwave report out --drop` lists.
In Python, datasets.load_dataset(\"cleaned\") loads the result.";

/// Write the corpus again without its bad rows and copies, with all its original columns
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder that `warpwave index` wrote
    #[arg(value_name = "DIR")]
    index: PathBuf,
    /// The folder to write; an earlier output of `clean` there is replaced
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Blank e-mail addresses, and users' names in home paths
    #[arg(long)]
    redact: bool,
    #[command(flatten)]
    moved: MovedInputs,

    /// Also drop the rows with a finding of these checks or severities
    #[arg(long, value_name = "CHECK|SEVERITY", value_delimiter = ',', help_heading = "Rows")]
    drop_findings: Vec<String>,
    /// Also drop the rows without a paired kernel
    #[arg(long, help_heading = "Rows")]
    drop_unpaired: bool,
    /// Also drop the rows with a kernel of these verdicts: differs, or differs,unknown
    #[arg(long, value_name = "VERDICT", value_delimiter = ',', help_heading = "Rows")]
    drop_verdicts: Vec<String>,
    /// Also drop the rows that overlap another index, such as a benchmark's
    #[arg(long, value_name = "INDEX", help_heading = "Rows")]
    against: Vec<PathBuf>,
    /// Keep the rows that are copies of others
    #[arg(long, help_heading = "Rows")]
    keep_duplicates: bool,

    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut options = Options::default();
    options.drop_findings = args.drop_findings;
    options.drop_unpaired = args.drop_unpaired;
    options.drop_verdicts = args.drop_verdicts;
    options.against = args.against;
    options.keep_duplicates = args.keep_duplicates;
    options.redact = args.redact;
    options.inputs = args.moved.inputs;
    let index = Index::open(&args.index)?;
    let summary = args.resources.run_whole(|control| clean::clean(&index, &args.output, &options, control))?;
    print(&summary, &args.output)
}

fn print(summary: &Summary, folder: &Path) -> anyhow::Result<()> {
    let mut out = anstream::stdout().lock();
    writeln!(out, "rows        {:>9}", count(summary.rows))?;
    for (reason, rows) in &summary.dropped {
        let others = rows.rows - rows.first;
        let also =
            if others > 0 { format!(" (and {} counted under another reason)", count(others)) } else { "".into() };
        writeln!(out, "  dropped   {:>9}  {reason}{also}", count(rows.first))?;
    }
    writeln!(out, "kept        {:>9}  in {}", count(summary.kept), folder.display())?;
    for (split, &rows) in &summary.splits {
        writeln!(out, "  {split:<10}{:>9}", count(rows))?;
    }
    if let Some(redacted) = &summary.redacted {
        writeln!(out, "redacted    {:>9}  e-mail addresses", count(redacted.email_addresses))?;
        writeln!(out, "            {:>9}  names in home paths", count(redacted.home_paths))?;
    }
    if summary.kept == 0 {
        anstream::eprintln!("warning: no row is left, so the data set is empty and `datasets` cannot load it");
    }
    Ok(())
}
