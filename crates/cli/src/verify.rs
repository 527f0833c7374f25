//! `warpwave verify`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use warpwave_index::record::Conclusion;
use warpwave_index::verify::{self, Compared, Options, Sides, Verified, block_size};

use crate::arguments::Verification;
use crate::terminal::printable;
use crate::{files, job};

const ABOUT: &str = "Each listing is PTX, SASS (sm_70 to sm_120) or AMDGCN (gfx90a to gfx950, gfx10.3 to gfx12).
They may be of one vendor or of both.
The exit status is 1 if a kernel differs. `same` is evidence from made-up inputs, not proof.

Examples:
  warpwave verify saxpy.sass saxpy.s
  warpwave verify before.s after.s --kernel reduce --block 256
  warpwave verify saxpy.sass wrong.s --save launch.json";

/// Run the kernels of two listings on the CPU, and say whether they compute the same
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// The reference listing, whose code decides which inputs are valid
    a: PathBuf,
    /// The candidate listing, or `-` for standard input
    b: PathBuf,
    /// Verify only the kernels whose name contains this
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The program's source, for its launch shapes and its __constant__ variables
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// B's own source, if that launches the kernels in another way
    #[arg(long, value_name = "FILE", requires = "source")]
    source_b: Option<PathBuf>,
    /// Host assembly that still has its fatbin, for the constant banks that SASS reads
    #[arg(long, value_name = "FILE")]
    host: Option<PathBuf>,
    /// The block size to launch with, such as 256 or 16,16
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = block)]
    block: Option<[u32; 3]>,
    /// Try this launch alone, which is a JSON file as `warpwave run` takes it
    #[arg(long, value_name = "FILE", conflicts_with = "block")]
    launch: Option<PathBuf>,
    /// Save the first counterexample as such a launch, in a new file
    #[arg(long, value_name = "FILE", conflicts_with = "launch")]
    save: Option<PathBuf>,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    verification: Verification,
}

fn block(text: &str) -> Result<[u32; 3], &'static str> {
    let extents: Option<Vec<i64>> = text.split([',', 'x']).map(|extent| extent.trim().parse().ok()).collect();
    block_size(&extents.unwrap_or_default())
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let a = files::read(&args.a)?;
    let b = files::read(&args.b)?;
    let source = files::read_if_named(args.source.as_deref())?;
    let source_b = files::read_if_named(args.source_b.as_deref())?;
    let host = files::read_if_named(args.host.as_deref())?;
    let launch = files::read_if_named(args.launch.as_deref())?;
    let mut options = Options::default();
    options.kernel = args.kernel.as_deref();
    options.source = source.as_deref();
    options.host = host.as_deref();
    options.block = args.block;
    options.source_b = source_b.as_deref();
    options.launch = launch.as_deref();
    options.settings = args.verification.into();
    let paths = Sides { reference: &args.a, candidate: &args.b };
    let compared = verify::verify(&a, &b, &options).map_err(|error| match error.side() {
        Some(side) => anyhow::Error::new(error).context(format!("cannot verify {}", paths[side].display())),
        None if error.is_wrong_call() => job::wrong_call(printable(&error.to_string())),
        None => error.into(),
    })?;
    let output = match args.json {
        true => format!("{:#}\n", verify::json(&compared)),
        false => compared.pairs.iter().map(text).chain(unpaired(&compared)).collect(),
    };
    // A reader that closes the pipe early must not turn a difference into a pass.
    let printed = anstream::stdout().write_all(output.as_bytes());
    if let Some(path) = &args.save {
        save(&compared, path)?;
    }
    match compared.pairs.iter().filter(|pair| pair.verdict.verdict == Conclusion::Differs).count() {
        0 => Ok(printed?),
        1 => bail!("1 kernel differs"),
        count => bail!("{count} kernels differ"),
    }
}

/// Writes the launch of the first kernel that differs, or else of one with a fault that may not be its own.
fn save(compared: &Compared, path: &Path) -> anyhow::Result<()> {
    let saved = compared.pairs.iter().map(|pair| &pair.verdict).filter(|verdict| verdict.counterexample.is_some());
    let first = saved.min_by_key(|verdict| verdict.verdict != Conclusion::Differs);
    let Some(launch) = first.and_then(|verdict| verdict.counterexample.as_ref()) else {
        anstream::eprintln!("nothing was saved: there is no counterexample, or it has too many values");
        return Ok(());
    };
    let written = std::fs::File::create_new(path).and_then(|mut file| writeln!(file, "{}", launch.trim_end()));
    written.with_context(|| format!("cannot save the counterexample as the new file {}", path.display()))
}

fn text(Verified { verdict, difference, .. }: &Verified) -> String {
    let mut lines: Vec<String> = verdict.reason.iter().chain(difference).chain(&verdict.explanation).cloned().collect();
    let known = |text: &Option<String>| text.clone().unwrap_or_default();
    if let Some(kind) = verdict.input_kind {
        let launch = known(&verdict.launch);
        let arguments = known(&verdict.arguments);
        let inputs = known(&verdict.inputs);
        lines.push(format!("launched as {launch}({arguments}) with {inputs}"));
        lines.push(format!("kind of input: {kind}{}", if kind.is_extreme() { " (extreme)" } else { "" }));
    } else if let Some((a, b)) = verdict.sass.coverage.zip(verdict.amdgcn.coverage) {
        let agreeing = format!("{} of {} runs wrote something and agreed", verdict.agreeing_runs, verdict.runs);
        lines.push(format!("{agreeing}; they ran {}% of A and {}% of B", (100.0 * a).floor(), (100.0 * b).floor()));
    }
    let details: String = lines.iter().map(|line| format!("         {}\n", printable(line))).collect();
    format!("{:8} {}\n{details}", verdict.verdict, printable(&verdict.name))
}

fn unpaired(compared: &Compared) -> impl Iterator<Item = String> {
    let sides = [("A", &compared.unpaired.reference), ("B", &compared.unpaired.candidate)];
    sides.into_iter().flat_map(|(side, names)| names.iter().map(move |it| format!("only {side}   {}\n", printable(it))))
}
