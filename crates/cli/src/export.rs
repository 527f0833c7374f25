//! `warpwave export`.

use std::io::Write;
use std::path::{Path, PathBuf};

use warpwave_index::Index;
use warpwave_index::export::{self, Cleaning, Format, Options, Summary, Task};

use crate::arguments::{MovedInputs, one_of};
use crate::job::Resources;
use crate::terminal::count;

const EXAMPLES: &str = "Examples:
  warpwave export out -o pairs
  warpwave export out -o pairs --standalone
  warpwave export out -o pairs --task cuda-to-hip --keep-helpers --format chat
  warpwave export out -o pairs --clean body --tokenizer Qwen/Qwen2.5-Coder-7B --max-tokens 16384
  warpwave export out -o pairs --split 80,10,10 --against benchmark-index
  warpwave export out -o pairs --split-by repo --format trl
  warpwave export out -o requests --format batch --model Qwen/Qwen2.5-Coder-7B-Instruct

In Python, datasets.load_dataset(\"pairs\") loads the result.";

/// Write one training example for each kernel, in splits that do not leak
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder that `warpwave index` wrote
    #[arg(value_name = "DIR")]
    index: PathBuf,
    /// The folder to write; an earlier export there is replaced
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What to translate
    #[arg(long, value_parser = one_of!(Task), default_value_t = Options::default().task)]
    task: Task,
    /// Parquet with input and output columns, JSON Lines with chat messages, the layout of TRL or verl, or a batch of
    /// requests for vLLM or OpenAI
    #[arg(long, value_parser = one_of!(Format), default_value_t = Options::default().format)]
    format: Format,
    /// The model that the requests of --format batch name
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    #[command(flatten)]
    moved: MovedInputs,

    /// How much of the text to keep: all, all but the encodings, or only the instructions and their labels
    #[arg(long, value_name = "LEVEL", value_parser = one_of!(Cleaning), help_heading = "Text")]
    #[arg(default_value_t = Options::default().cleaning)]
    clean: Cleaning,
    /// Add the AMD kernel descriptor
    #[arg(long, help_heading = "Text")]
    keep_descriptor: bool,
    /// Add the device functions that each kernel calls
    #[arg(long, help_heading = "Text")]
    keep_helpers: bool,
    /// Give AMDGCN its target, descriptor, metadata, callees and data, so that it assembles and links by itself
    #[arg(long, help_heading = "Text")]
    standalone: bool,
    /// Cut a kernel that is over --max-tokens or --max-lines into aligned pieces, instead of leaving it out
    #[arg(long, help_heading = "Text")]
    pieces: bool,
    /// Count tokens with a tokenizer.json, a folder that has one, or a Hub model's (OWNER/NAME[@REV])
    #[arg(long, value_name = "PATH|NAME", help_heading = "Text")]
    tokenizer: Option<String>,

    /// Make new splits, with these shares of train, validation and test [default: the input's own splits, or else 90,5,5]
    #[arg(long, value_name = "A,B,C", value_parser = shares, help_heading = "Splits")]
    split: Option<[f64; 3]>,
    /// Make new splits, and keep the rows that share a value of this carried column in one split
    #[arg(long, value_name = "COLUMN", help_heading = "Splits")]
    split_by: Option<String>,
    /// Decides which rows go where
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Splits")]
    seed: u64,
    /// Keep duplicate rows and kernels; copies still share a split
    #[arg(long, help_heading = "Splits")]
    keep_duplicates: bool,
    /// Leave out whatever overlaps another index, such as a benchmark's
    #[arg(long, value_name = "INDEX", help_heading = "Splits")]
    against: Vec<PathBuf>,

    /// Take only kernels of this origin
    #[arg(long, value_parser = ["user", "library"], help_heading = "Filters")]
    origin: Option<String>,
    /// Leave out what has a finding of these checks or severities, besides the rows with errors
    #[arg(long, value_name = "CHECK|SEVERITY", value_delimiter = ',', help_heading = "Filters")]
    drop_findings: Vec<String>,
    /// Leave out examples that use a function or variable that they do not define
    #[arg(long, help_heading = "Filters")]
    drop_outside_symbols: bool,
    /// Leave out examples whose output uses a function or variable that their input does not name
    #[arg(long, help_heading = "Filters")]
    drop_unseen_symbols: bool,
    /// Leave out examples whose output is the same text as their input
    #[arg(long, help_heading = "Filters")]
    drop_equal_sides: bool,
    /// Leave out examples whose output cannot be run, so that no translation could be judged against it
    #[arg(long, help_heading = "Filters")]
    drop_unjudgeable: bool,
    /// Take only pairs whose verdict is `same`; the index must be made with --verify
    #[arg(long, help_heading = "Filters")]
    verified: bool,
    /// Take only these architectures, such as sm_89,gfx1100
    #[arg(long, value_delimiter = ',', help_heading = "Filters")]
    arch: Vec<String>,
    /// The fewest instructions on either side
    #[arg(long, value_name = "N", help_heading = "Filters")]
    min_instructions: Option<u32>,
    /// The most instructions on either side
    #[arg(long, value_name = "N", help_heading = "Filters")]
    max_instructions: Option<u32>,
    /// The most lines on either side of an example
    #[arg(long, value_name = "N", help_heading = "Filters")]
    max_lines: Option<usize>,
    /// The most tokens of input and output together
    #[arg(long, value_name = "N", requires = "tokenizer", help_heading = "Filters")]
    max_tokens: Option<usize>,

    #[command(flatten)]
    resources: Resources,
}

fn shares(text: &str) -> Result<[f64; 3], &'static str> {
    let shares: Option<Vec<f64>> = text.split(',').map(|share| share.trim().parse().ok()).collect();
    shares.and_then(|shares| shares.try_into().ok()).ok_or("give three numbers, such as 90,5,5")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut options = Options::default();
    options.task = args.task;
    options.cleaning = args.clean;
    options.keep_descriptor = args.keep_descriptor;
    options.keep_helpers = args.keep_helpers;
    options.format = args.format;
    options.split = args.split;
    options.split_by = args.split_by;
    options.model = args.model;
    options.drop_unjudgeable = args.drop_unjudgeable;
    options.seed = args.seed;
    options.keep_duplicates = args.keep_duplicates;
    options.against = args.against;
    options.origin = args.origin;
    options.drop_findings = args.drop_findings;
    options.arch = args.arch;
    options.min_instructions = args.min_instructions;
    options.max_instructions = args.max_instructions;
    options.max_lines = args.max_lines;
    options.tokenizer = args.tokenizer;
    options.max_tokens = args.max_tokens;
    options.inputs = args.moved.inputs;
    options.verified = args.verified;
    options.pieces = args.pieces;
    options.standalone = args.standalone;
    options.drop_outside_symbols = args.drop_outside_symbols;
    options.drop_unseen_symbols = args.drop_unseen_symbols;
    options.drop_equal_sides = args.drop_equal_sides;
    let index = Index::open(&args.index)?;
    let summary = args.resources.run_whole(|control| export::export(&index, &args.output, &options, control))?;
    print(&summary, &options, &args.output)
}

fn print(summary: &Summary, options: &Options, folder: &Path) -> anyhow::Result<()> {
    let mut out = anstream::stdout().lock();
    writeln!(out, "rows        {:>9}  {} dropped for errors", count(summary.rows), count(summary.rows_with_errors))?;
    writeln!(out, "kernels     {:>9}", count(summary.kernels))?;
    for (reason, &kernels) in &summary.dropped {
        writeln!(out, "  dropped   {:>9}  {}", count(kernels), reason.description())?;
    }
    writeln!(out, "examples    {:>9}  {}, in {}", count(summary.examples()), options.task, folder.display())?;
    let origin = if summary.keeps_input_splits { "  as in the input" } else { "" };
    for held in summary.splits.iter().filter(|held| held.examples > 0 || !summary.keeps_input_splits) {
        let tokens = held.tokens.map(|tokens| format!("  {} tokens", count(tokens))).unwrap_or_default();
        writeln!(out, "  {:<10}{:>9}{tokens}{origin}", held.name, count(held.examples))?;
    }
    for (examples, mark) in summary.marks() {
        writeln!(out, "  of which  {:>9}  {mark}", count(examples))?;
    }
    if summary.pieces > 0 {
        writeln!(
            out,
            "  of which  {:>9}  are pieces of {} kernels",
            count(summary.pieces),
            count(summary.cut_kernels)
        )?;
    }
    for warning in &summary.warnings {
        anstream::eprintln!("warning: {warning}");
    }
    Ok(())
}
