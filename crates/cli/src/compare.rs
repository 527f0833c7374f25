//! `warpwave compare`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use warpwave_index::Index;
use warpwave_index::compare::{self, Comparison, Figure, Gate, Joined, Review, Status, Values};

use crate::job;
use crate::terminal::{self, printable};

const EXAMPLES: &str = "Examples:
  warpwave compare out
  warpwave compare out --markdown --max different_results=0 --max warp_size=0
  warpwave compare before after
  warpwave compare before after -o changes
  warpwave compare before after --max instructions=10% --max spills=0 --max vanished=0";

/// Compare two vendors' builds of each kernel to review a port, or two builds of the same programs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The index whose two vendors are compared, or with B that of the earlier build
    a: PathBuf,
    /// The index of the later build
    b: Option<PathBuf>,
    /// Write the joined table into this folder
    #[arg(short, long, value_name = "OUT", requires = "b")]
    output: Option<PathBuf>,
    /// With one index, print every kernel as JSON
    #[arg(long, conflicts_with = "b")]
    json: bool,
    /// With one index, print a comment for a pull request
    #[arg(long, conflicts_with_all = ["b", "json"])]
    markdown: bool,
    /// How many kernels each list shows
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Exit with 1 if more kernels have a reason, as in different_results=0. With B: if a kernel gets worse by more
    /// than this, as in registers=8 or instructions=10%, or if more kernels have a status, as in vanished=0
    #[arg(long, value_name = "NAME=LIMIT", help_heading = "Gates")]
    max: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Some(later) = &args.b else { return review(&args) };
    let gates = gates(&args, str::parse::<Gate>)?;
    let comparison = compare::compare(&Index::open(&args.a)?, &Index::open(later)?)?;
    let mut text = overview(&comparison) + &lists(&comparison, args.top);
    if let Some(folder) = &args.output {
        comparison.write(folder).map_err(job::blame_call)?;
        text += &format!("\nTable: {}\n", folder.join("changes").display());
    }
    let printed = anstream::stdout().write_all(text.as_bytes()).map_err(Into::into);
    job::after_gates("B fails", gates.iter().flat_map(|gate| gate.failures(&comparison)), printed)
}

fn gates<T>(args: &Args, parse: fn(&str) -> Result<T, String>) -> anyhow::Result<Vec<T>> {
    let wrong = |cause: String| job::wrong_call(format!("--max: {}", printable(&cause)));
    args.max.iter().map(|gate| parse(gate).map_err(wrong)).collect()
}

fn review(args: &Args) -> anyhow::Result<()> {
    let gates = gates(args, Review::gate)?;
    let review = compare::review(&Index::open(&args.a)?)?;
    let text = if args.json {
        format!("{:#}\n", serde_json::json!(review))
    } else if args.markdown {
        review.markdown(args.top)
    } else {
        review_text(&review, args.top)
    };
    let printed = anstream::stdout().write_all(text.as_bytes()).map_err(Into::into);
    job::after_gates("the port fails", gates.iter().filter_map(|gate| review.failure(gate)), printed)
}

fn review_text(review: &Review, top: usize) -> String {
    let bold = anstyle::Style::new().bold();
    let mut text = format!("{}.\n", review.headline());
    for kernel in review.flagged_kernels().take(top) {
        let program = kernel.filename.clone().unwrap_or_else(|| format!("row {}", kernel.row_id));
        let name = terminal::fit(&kernel.name, terminal::width() / 2);
        text += &format!("\n{bold}{}{bold:#} in {}\n", name.trim_end(), printable(&program));
        text.extend(kernel.reasons.iter().map(|reason| format!("  {}\n", printable(reason))));
    }
    if review.flagged > top {
        text += &format!("\nand {} more; --top shows them\n", review.flagged - top);
    }
    review.gaps().iter().fold(text, |text, gap| format!("{text}\n{gap}\n"))
}

fn overview(Comparison { summary, .. }: &Comparison) -> String {
    let mut text = format!(
        "programs   {} in both, {} only in A, {} only in B\n",
        summary.programs, summary.programs_only_in_a, summary.programs_only_in_b
    );
    for (isa, counts) in summary.kernels.iter().rev() {
        let counts = Status::ALL.map(|status| format!("{} {status}", counts.get(status.as_str()).unwrap_or(&0)));
        text += &format!("{isa:<11}{}\n", counts.join(", "));
    }
    let values = |rows: &BTreeMap<String, u64>| match rows.is_empty() {
        true => "none".to_owned(),
        false => printable(&rows.keys().map(String::as_str).collect::<Vec<_>>().join(" and ")),
    };
    for tool in &summary.toolchains {
        text += &format!("toolchain  {}: {} → {}\n", tool.column, values(&tool.a), values(&tool.b));
    }
    if summary.toolchains.is_empty() {
        text += "toolchain  the same compilers and targets; listings do not state flags or nvcc's version\n";
    }
    let moved = summary.figures.iter().filter(|total| total.rose + total.fell > 0).map(|total| {
        let name = format!("{} {}", total.isa, total.figure);
        let Values { a, b } = total.mean;
        vec![name, format!("{a:.2}"), format!("{b:.2}"), total.rose.to_string(), total.fell.to_string()]
    });
    text + &table(&["Figure", "Mean in A", "Mean in B", "Rose", "Fell"], moved.collect(), usize::MAX)
}

fn lists(comparison: &Comparison, top: usize) -> String {
    let with_status = |status| comparison.changes.iter().filter(move |joined| joined.change.status == status);
    let mut moved: Vec<&Joined> = with_status(Status::Changed).filter(|joined| joined.movement() > 0.0).collect();
    moved.sort_by(|a, b| b.movement().total_cmp(&a.movement()));
    let row = |joined: &Joined, what: String| vec![joined.label(), what];
    let size = |joined: &Joined| {
        let built = joined.change.a.iter().chain(&joined.change.b);
        row(joined, built.map(|built| built.instructions.to_string()).collect())
    };
    table(&["Moved most", "Change"], moved.into_iter().map(|joined| row(joined, changes(joined))).collect(), top)
        + &table(&["Appeared", "Instructions"], with_status(Status::Appeared).map(size).collect(), top)
        + &table(&["Vanished", "Instructions"], with_status(Status::Vanished).map(size).collect(), top)
}

fn changes(joined: &Joined) -> String {
    let change = |figure: Figure| {
        let Values { a, b } = joined.change.values(figure).filter(|values| values.a != values.b)?;
        Some(match figure {
            Figure::Occupancy => format!("{figure} {:.0}% → {:.0}%", 100.0 * a, 100.0 * b),
            _ => format!("{figure} {a} → {b}"),
        })
    };
    Figure::ALL.into_iter().filter_map(change).collect::<Vec<_>>().join(", ")
}

/// Nothing, if there are no rows.
fn table(heading: &[&str], mut rows: Vec<Vec<String>>, most: usize) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let left_out = rows.len().saturating_sub(most);
    rows.truncate(most);
    let more = if left_out > 0 { format!("and {left_out} more\n") } else { String::new() };
    format!("\n{}{more}", terminal::table(heading, &rows, terminal::width()))
}
