//! `warpwave verify`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use warpwave_index::record::Conclusion;
use warpwave_index::verify::{self, Compared, Options, Sides, Verified, block_size};

use crate::terminal::printable;
use crate::{inspect, job};

const ABOUT: &str = "Each listing is SASS (sm_70 to sm_90) or AMDGCN (gfx11); they may be of one vendor or of both.
The exit status is 1 if a kernel differs. `same` is evidence from made-up inputs, not proof.

Examples:
  warpwave verify saxpy.sass saxpy.s
  warpwave verify before.s after.s --kernel reduce --block 256";

/// Run the kernels of two listings on the CPU, and say whether they compute the same
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// The first listing, whose code shapes the inputs
    a: PathBuf,
    /// The second listing, or `-` for standard input
    b: PathBuf,
    /// Compare only the kernels whose name contains this
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The program's source, for its launch shapes and its __constant__ variables
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// Host assembly that still has its fatbin, for the constant banks that SASS reads
    #[arg(long, value_name = "FILE")]
    host: Option<PathBuf>,
    /// The block size to launch with, such as 256 or 16,16
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = block)]
    block: Option<[u32; 3]>,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
}

fn block(text: &str) -> Result<[u32; 3], &'static str> {
    let extents: Option<Vec<i64>> = text.split([',', 'x']).map(|extent| extent.trim().parse().ok()).collect();
    block_size(&extents.unwrap_or_default())
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let read = |path: &Path| inspect::read(path).with_context(|| format!("cannot read {}", path.display()));
    let (a, b) = (read(&args.a)?, read(&args.b)?);
    let (source, host) = (args.source.as_deref().map(read).transpose()?, args.host.as_deref().map(read).transpose()?);
    let mut options = Options::default();
    options.kernel = args.kernel.as_deref();
    options.source = source.as_deref();
    options.host = host.as_deref();
    options.block = args.block;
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
    match compared.pairs.iter().filter(|pair| pair.verdict.verdict == Conclusion::Differs).count() {
        0 => Ok(printed?),
        1 => bail!("1 kernel differs"),
        count => bail!("{count} kernels differ"),
    }
}

fn text(Verified { verdict, difference, .. }: &Verified) -> String {
    let mut lines: Vec<String> = verdict.reason.iter().chain(difference).cloned().collect();
    let known = |text: &Option<String>| text.clone().unwrap_or_default();
    if verdict.verdict == Conclusion::Differs {
        let (launch, arguments, inputs) = (known(&verdict.launch), known(&verdict.arguments), known(&verdict.inputs));
        lines.push(format!("launched as {launch}({arguments}) with {inputs}"));
    } else if let Some((a, b)) = verdict.sass.coverage.zip(verdict.amdgcn.coverage) {
        let (a, b, runs, agreeing) = ((100.0 * a).floor(), (100.0 * b).floor(), verdict.runs, verdict.agreeing_runs);
        lines.push(format!("{agreeing} of {runs} runs wrote something and agreed; they ran {a}% of A and {b}% of B"));
    }
    let details: String = lines.iter().map(|line| format!("         {}\n", printable(line))).collect();
    format!("{:8} {}\n{details}", verdict.verdict, printable(&verdict.name))
}

fn unpaired(compared: &Compared) -> impl Iterator<Item = String> {
    let sides = [("A", &compared.unpaired.reference), ("B", &compared.unpaired.candidate)];
    sides.into_iter().flat_map(|(side, names)| names.iter().map(move |it| format!("only {side}   {}\n", printable(it))))
}
