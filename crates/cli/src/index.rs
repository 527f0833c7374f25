//! `warpwave index`.

use std::path::PathBuf;

use warpwave_index::{Options, Shard, Source};

use crate::arguments::Verification;
use crate::job::{self, Resources};

const EXAMPLES: &str = "Examples:
  warpwave index --demo --verify -o out
  warpwave index hf://datasets/MBZUAI/cass/data -o out
  warpwave index 'data/*.parquet' -o out --limit 1000
  warpwave index pairs.jsonl.gz -o out --column cuda_device=cuda --column hip_device=hip

A job that was stopped goes on where it left off when the same command is run again.";

/// Index a corpus: write its tables, manifest and report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Parquet, Arrow, JSON Lines or CSV files; sources, listings or binaries; folders or globs of them; Triton's cache;
    /// or hf://datasets/OWNER/NAME[@REV][/PATH]
    #[arg(value_name = "INPUT", required_unless_present = "demo")]
    inputs: Vec<PathBuf>,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Index the built-in sample
    #[arg(long, conflicts_with = "inputs")]
    demo: bool,
    /// Also write one record per instruction
    #[arg(long)]
    instructions: bool,
    /// Run both sides of each pair on the CPU, and write a verdict on whether they compute the same
    #[arg(long)]
    verify: bool,
    /// Link the instructions of each pair that do the same work
    #[arg(long)]
    align: bool,
    /// List the rows and kernels that overlap another index, such as a benchmark's
    #[arg(long, value_name = "INDEX")]
    against: Vec<PathBuf>,
    /// Discard the job that DIR holds, instead of resuming it
    #[arg(long, conflicts_with = "shard")]
    overwrite: bool,

    /// Read one of warpwave's columns from a column of another name, as in cuda_device=cuda
    #[arg(long = "column", value_name = "OURS=THEIRS", value_parser = mapping, help_heading = "Input")]
    columns: Vec<(String, String)>,
    /// Take these columns of the input into rows, overview, exports and scores, as in domain,license
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = "Input")]
    carry: Vec<String>,
    /// Index only the first N rows
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), help_heading = "Input")]
    limit: Option<u64>,
    /// The config of a Hub data set
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    config: Option<String>,
    /// Take only the files of these splits
    #[arg(long = "split", value_name = "NAME", value_delimiter = ',', help_heading = "Input")]
    splits: Vec<String>,
    /// Of a binary or a Triton cache, take the code for these targets, such as sm_90,gfx942 [default: the newest]
    #[arg(long = "arch", value_name = "ARCH", value_delimiter = ',', help_heading = "Input")]
    archs: Vec<String>,
    /// Leave out a file that cannot be read, and record that in the manifest
    #[arg(long, help_heading = "Input")]
    skip_unreadable: bool,

    /// Do only shard I of N, counted from 0; `warpwave merge` then finishes the job
    #[arg(long, value_name = "I/N", help_heading = "Resources")]
    shard: Option<Shard>,
    #[command(flatten)]
    verification: Verification,
    #[command(flatten)]
    resources: Resources,
}

fn mapping(text: &str) -> Result<(String, String), &'static str> {
    let (ours, theirs) = text.split_once('=').ok_or("write it as OURS=THEIRS, such as cuda_device=cuda")?;
    Ok((ours.into(), theirs.into()))
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let sources = if args.demo { vec![Source::Demo] } else { args.inputs.into_iter().map(Source::Path).collect() };
    let output = args.output;
    let mut options = Options::default();
    options.settings = args.verification.into();
    options.instructions = args.instructions;
    options.verify = args.verify;
    options.align = args.align;
    options.against = args.against;
    options.overwrite = args.overwrite;
    options.carry = args.carry;
    options.limit = args.limit;
    options.config = args.config;
    options.archs = args.archs;
    options.splits = args.splits;
    options.skip_unreadable = args.skip_unreadable;
    for (ours, theirs) in args.columns {
        if options.columns.insert(ours.clone(), theirs).is_some() {
            return Err(job::wrong_call(format!("--column maps {ours} twice")));
        }
    }
    match args.shard {
        Some(shard) => {
            let done = args
                .resources
                .run(|control| warpwave_index::index_shard(&sources, &output, &options, shard, control))?;
            job::print_shard(shard, done, &output)
        }
        None => {
            let index = args.resources.run(|control| warpwave_index::index(&sources, &output, &options, control))?;
            job::print_summary(&index, &output)
        }
    }
}
