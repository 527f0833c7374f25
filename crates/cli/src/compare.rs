//! `warpwave compare`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use warpwave_index::Index;
use warpwave_index::compare::{self, Comparison, Figure, Gate, Joined, Status, Values};

use crate::job;
use crate::terminal::{self, printable};

const EXAMPLES: &str = "Examples:
  warpwave compare before after
  warpwave compare before after -o changes
  warpwave compare before after --max instructions=10% --max spills=0 --max vanished=0";

/// Set two builds of the same programs side by side, kernel by kernel
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The index of the earlier build
    a: PathBuf,
    /// The index of the later build
    b: PathBuf,
    /// Write the joined table into this folder
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// How many kernels each list shows
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Exit with 1 if a kernel gets worse by more than this, as in registers=8 or instructions=10%, or if more
    /// kernels have a status, as in vanished=0
    #[arg(long, value_name = "NAME=LIMIT", help_heading = "Gates")]
    max: Vec<Gate>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let comparison = compare::compare(&Index::open(&args.a)?, &Index::open(&args.b)?)?;
    let mut text = overview(&comparison) + &lists(&comparison, args.top);
    if let Some(folder) = &args.output {
        comparison.write(folder).map_err(job::blame_call)?;
        text += &format!("\nTable: {}\n", folder.join("changes").display());
    }
    let printed = anstream::stdout().write_all(text.as_bytes()).map_err(Into::into);
    job::after_gates("B fails", args.max.iter().flat_map(|gate| gate.failures(&comparison)), printed)
}

fn overview(Comparison { summary, .. }: &Comparison) -> String {
    let (both, only_a, only_b) = (summary.programs, summary.programs_only_in_a, summary.programs_only_in_b);
    let mut text = format!("programs   {both} in both, {only_a} only in A, {only_b} only in B\n");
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
        let (name, Values { a, b }) = (format!("{} {}", total.isa, total.figure), total.mean);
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
