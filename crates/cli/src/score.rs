//! `warpwave score`.

use std::io::Write;
use std::path::{Path, PathBuf};

use warpwave_index::export::Task;
use warpwave_index::score::{Breakdown, Group, Options, Share, Summary};
use warpwave_index::{Index, Threshold};

use crate::arguments::{MovedInputs, Verification, bounded, one_of};
use crate::job::{self, Resources};
use crate::terminal::{self, printable};

const EXAMPLES: &str = "Examples:
  warpwave score out predictions.jsonl -o scored
  warpwave score out predictions.jsonl -o scored --examples pairs/test --by model,domain
  warpwave score out predictions.parquet -o scored --task amdgcn-to-sass
  warpwave score out predictions.parquet -o scored --min pass@1=60% --max invalid_share=5%";

/// Judge a model's translations against the index's own, by running them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that `warpwave index` wrote, and the examples were exported from
    #[arg(value_name = "DIR")]
    index: PathBuf,
    /// Parquet or JSON Lines with `prediction` and an `example_id`, a `row_id` or a unique `filename`; or the output of
    /// a vLLM or OpenAI batch, or of LLaMA-Factory
    predictions: PathBuf,
    /// The folder to write; an earlier output of `score` there is replaced
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The split of an export that was answered, such as pairs/test. An example without a prediction is then missing
    #[arg(long, value_name = "FOLDER")]
    examples: Option<PathBuf>,
    /// Break the score down by these carried columns, or columns of the predictions [default: all carried ones, and model]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    by: Vec<String>,
    /// What the model was to translate [default: that of --examples, each prediction's `task`, or sass-to-amdgcn]
    #[arg(long, value_parser = one_of!(Task))]
    task: Option<Task>,
    /// Compile predicted source with hipcc or nvcc, and run its kernels against the reference's
    #[arg(long)]
    compile: bool,
    #[command(flatten)]
    moved: MovedInputs,
    /// Exit with 1 if a figure is under this, such as same_share=80% or pass@5=90%
    #[arg(long, value_name = "NAME=VALUE", value_parser = warpwave_index::score::threshold, help_heading = "Gates")]
    min: Vec<Threshold>,
    /// Exit with 1 if a figure is over this, such as invalid_share=5%
    #[arg(long, value_name = "NAME=VALUE", value_parser = warpwave_index::score::threshold, help_heading = "Gates")]
    max: Vec<Threshold>,
    #[command(flatten)]
    verification: Verification,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let index = Index::open(&args.index)?;
    let mut options = Options::default();
    options.settings = args.verification.into();
    options.task = args.task;
    options.examples = args.examples;
    options.by = args.by;
    options.compile = args.compile;
    options.inputs = args.moved.inputs;
    let summary = (args.resources).run_whole(|control| {
        warpwave_index::score::score(&index, &args.predictions, &args.output, &options, control)
    })?;
    let printed = print(&summary, &args.output);
    let gates = bounded(&args.min, &args.max);
    job::after_gates("the predictions fail", gates.filter_map(|(gate, bound)| summary.failure(gate, bound)), printed)
}

fn with_interval(Share { share, low, high }: Share) -> String {
    format!("{:>5.1}%  ({:.1}% to {:.1}%)", 100.0 * share, 100.0 * low, 100.0 * high)
}

/// The largest groups of a breakdown, as a table. `score.json` has the others.
fn groups(breakdown: &Breakdown) -> String {
    const SHOWN: usize = 12;
    let row = |group: &Group| {
        let value = group.value.as_str().map_or_else(|| group.value.to_string(), String::from);
        vec![printable(&value), group.kernels.to_string(), with_interval(group.pass_at_1), group.cut_off.to_string()]
    };
    let rows: Vec<Vec<String>> = breakdown.groups.iter().take(SHOWN).map(row).collect();
    let more = breakdown.values - rows.len();
    let more = if more > 0 { format!("and {more} more\n") } else { String::new() };
    let column = printable(&breakdown.column);
    let heading = [column.as_str(), "Kernels", "pass@1", "Cut off"];
    format!("\n{}{more}\n", terminal::table(&heading, &rows, terminal::width()))
}

fn print(summary: &Summary, folder: &Path) -> anyhow::Result<()> {
    let mut out = anstream::stdout().lock();
    let count = |count: usize| terminal::count(count as u64);
    let tasks: Vec<&str> = summary.tasks.iter().map(|task| task.as_str()).collect();
    writeln!(out, "predictions {:>9}  {}", count(summary.predictions), tasks.join(", "))?;
    if summary.outside_examples > 0 {
        writeln!(out, "  left out  {:>9}  more, which are for none of the examples", count(summary.outside_examples))?;
    }
    let unanswered = count(summary.without_prediction);
    let coverage = match summary.examples {
        Some(_) => format!("all the examples; {unanswered} without a prediction"),
        None if summary.without_prediction == 0 => "every paired kernel of the index has a prediction".into(),
        None => format!("not counted: {unanswered} more in the index with no prediction; --examples counts a test set"),
    };
    writeln!(out, "kernels     {:>9}  {coverage}", count(summary.kernels))?;
    writeln!(out, "scores      {:>9}  with 95% confidence intervals", count(summary.scores))?;
    for one in &summary.verdicts {
        let cut_off =
            if one.cut_off > 0 { format!(", of which {} cut off", count(one.cut_off)) } else { String::new() };
        writeln!(out, "  {:<10}{:>9}  {}{cut_off}", one.verdict, count(one.count), with_interval(one.share))?;
    }
    writeln!(out, "wrong       {:>9}  whole replies that differ or are invalid", count(summary.wrong))?;
    writeln!(out, "cut off     {:>9}  replies that ended too soon to be right or wrong", count(summary.cut_off))?;
    for one in &summary.pass_at {
        let share = with_interval(one.share);
        let hopeful = 100.0 * one.with_unknown;
        writeln!(out, "pass@{:<18}{share}, or {hopeful:.1}% if every unknown is right", one.k)?;
    }
    let figures = [
        ("exact match", summary.exact_match.map(with_interval)),
        ("chrF", summary.chrf.map(|mean| format!("{mean:>5.1}"))),
        ("opcode edits", summary.opcode_edit_ratio.map(|mean| format!("{mean:>5.2} for each of the reference's"))),
        ("registers", summary.register_ratio.map(|it| format!("{it:>5.2} times the reference's (median of same)"))),
        ("executed", summary.executed_ratio.map(|it| format!("{it:>5.2} times the reference's (median of same)"))),
        ("CUDA leftovers", summary.leftover_share.map(|share| format!("{:>5.1}% have some", 100.0 * share))),
    ];
    for (name, figure) in figures.iter().filter_map(|(name, figure)| Some((name, figure.as_ref()?))) {
        writeln!(out, "{name:<23}{figure}")?;
    }
    summary.breakdowns.iter().try_for_each(|breakdown| write!(out, "{}", groups(breakdown)))?;
    Ok(writeln!(out, "page                   {}", folder.join("score.html").display())?)
}
