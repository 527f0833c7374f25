//! `warpwave run`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use warpwave_index::run::{self, Buffer, Finished, LaunchFile, Met, Options, Passed, RunError, USUAL_MOST_STEPS};

use crate::files;
use crate::terminal::printable;

const ABOUT: &str = r#"A launch is a JSON file. An argument has a `value`, or is a buffer with `values` or a `count` of zeros:

  {"kernel": "saxpy", "grid": [2], "block": [64], "arguments": [
    {"type": "int32", "value": 3}, {"type": "float32", "value": 2},
    {"type": "float32", "values": [1, 2, 3]}, {"type": "float32", "count": 3}]}

The exit status is 0 if the kernel ran, also if it met a hazard, trapped or did not end."#;

/// How many values of each buffer are shown without `--json`.
const SHOWN_VALUES: usize = 8;

/// Run one kernel on the CPU, on your own values
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// The listing that holds the kernel
    listing: PathBuf,
    /// The launch's sizes and arguments, or `-` for standard input
    launch: PathBuf,
    /// Host assembly that still has its fatbin, for the constant banks that SASS reads
    #[arg(long, value_name = "FILE")]
    host: Option<PathBuf>,
    /// Stop after so many instructions, counted once for each warp
    #[arg(long, value_name = "N", default_value_t = USUAL_MOST_STEPS)]
    max_steps: u64,
    /// Print the launch with every final value, and the hazards, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let listing = files::read(&args.listing)?;
    let launch = run::read_launch(&files::read(&args.launch)?).map_err(safe_to_print);
    let launch = launch.with_context(|| format!("cannot read {}", files::name(&args.launch)))?;
    let host = files::read_if_named(args.host.as_deref())?;
    let mut options = Options::default();
    options.host = host.as_deref();
    options.max_steps = Some(args.max_steps);
    let finished = run::run(&listing, &launch, &options).map_err(|error| {
        let path =
            if matches!(error, RunError::Launch(_) | RunError::WhichKernel(_)) { &args.launch } else { &args.listing };
        safe_to_print(error).context(format!("cannot run {}", files::name(path)))
    })?;
    let mut out = BufWriter::new(std::io::stdout().lock());
    if args.json {
        serde_json::to_writer(&mut out, &finished).map_err(std::io::Error::from)?;
        writeln!(out)?;
    } else {
        lines(&launch, &finished).iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    }
    out.flush()?;
    match finished.stop {
        Some(stop) if finished.could_not_run => bail!("the kernel cannot be run: {}", printable(&stop)),
        _ => Ok(()),
    }
}

fn safe_to_print(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow::anyhow!(printable(&error.to_string()))
}

fn lines(before: &LaunchFile, finished: &Finished) -> Vec<String> {
    let after = &finished.launch;
    let ending = if finished.stop.is_some() { "stopped" } else { "ended" };
    let mut lines =
        vec![format!("{} {ending} after {} steps", after.kernel.as_deref().unwrap_or_default(), finished.steps)];
    let earlier = before.all_buffers();
    for (index, buffer) in after.all_buffers().into_iter().enumerate() {
        let is_it = |passed: &Passed| matches!(passed, Passed::Buffer(own) if std::ptr::eq(own, buffer));
        let argument = after.arguments.iter().position(|argument| is_it(&argument.passed));
        let label = buffer.name.clone().or(argument.map(|at| format!("argument {}", at + 1)));
        let label = label.unwrap_or_else(|| "in a struct".into());
        lines.push(format!("{label:12} {}", summary(buffer, earlier.get(index).copied())));
    }
    let hazard = |label: &str, met: &Met| {
        let earlier = met.earlier.as_ref().map_or(String::new(), |earlier| format!(", after `{earlier}`"));
        format!("{label:12} {} at `{}`{earlier}", met.kind, met.instruction)
    };
    lines.extend(finished.hazards.iter().map(|met| hazard("hazard", met)));
    lines.extend(finished.possible_hazards.iter().map(|met| hazard("possible", met)));
    lines.extend(finished.has_printed.then(|| format!("{:12} it called printf, whose text is not shown", "note")));
    lines.extend(finished.stop.iter().map(|stop| format!("{:12} {stop}", "stop")));
    lines
}

/// A buffer's type and length, and its values from the first that changed. `before` is `None` if it was not given.
fn summary(buffer: &Buffer, before: Option<&Buffer>) -> String {
    let zeros = Buffer::zeros(buffer.element, buffer.indices.clone());
    let mut changes = buffer.changes(before.unwrap_or(&zeros)).peekable();
    let shape = format!("{}[{}]", buffer.element, buffer.indices.end - buffer.indices.start);
    let Some(&first) = changes.peek() else { return format!("{shape}, unchanged") };
    let mut shown = first..buffer.indices.end;
    let values: Vec<String> =
        shown.by_ref().take(SHOWN_VALUES).map(|index| buffer.get(index).literal().to_string()).collect();
    let more = if shown.is_empty() { "" } else { ", ..." };
    format!("{shape}, {} changed; from element {first}: {}{more}", changes.count(), values.join(", "))
}
