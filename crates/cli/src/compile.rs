//! `warpwave compile`.

use std::io::Write;
use std::path::{Path, PathBuf};

use warpwave_index::compile::{self, Options, SourceStatus, Summary, split_flags};

use crate::job::{self, Resources, Workers};
use crate::terminal::printable;

const ABOUT: &str =
    "It needs nvcc with cuobjdump, and hipcc or clang, but no GPU. NVCC and HIPCC name the compilers, and HIPIFY the
tool that makes a twin for a CUDA source without one. The sources are never changed, and nothing that is built is run.
The same command again compiles only what failed or has changed.

Examples:
  warpwave compile src -o built
  warpwave compile src -o built --cuda-arch sm_90 --hip-arch gfx942 --cuda-flags '--use_fast_math -DN=4'
  warpwave index built -o out --verify";

/// Build CUDA and HIP sources into a corpus that `index` reads
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// Folders or files of CUDA and HIP source
    #[arg(required = true)]
    sources: Vec<PathBuf>,
    /// The folder to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// NVIDIA's target [default: that in compile_commands.json, or sm_89]
    #[arg(long, value_name = "ARCH")]
    cuda_arch: Option<String>,
    /// AMD's target [default: that in compile_commands.json, or gfx1100]
    #[arg(long, value_name = "ARCH")]
    hip_arch: Option<String>,
    /// Further arguments for nvcc
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    cuda_flags: Vec<String>,
    /// Further arguments for hipcc
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    hip_flags: Vec<String>,
    /// Take each source's flags from this compile_commands.json [default: those in SOURCES and its build folders]
    #[arg(long, value_name = "FILE")]
    compile_commands: Vec<PathBuf>,
    /// The time that one source may take
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().timeout)]
    timeout: f64,
    #[command(flatten)]
    workers: Workers,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut options = Options::default();
    options.cuda_arch = args.cuda_arch;
    options.hip_arch = args.hip_arch;
    options.cuda_flags = split_flags(&args.cuda_flags.join(" ")).map_err(job::blame_call)?;
    options.hip_flags = split_flags(&args.hip_flags.join(" ")).map_err(job::blame_call)?;
    options.compile_commands = args.compile_commands;
    options.timeout = args.timeout;
    let summary = Resources::from(args.workers)
        .run(|control| compile::compile(&args.sources, &args.output, &options, control))?;
    let printed = print(&summary, &args.output);
    anyhow::ensure!(summary.with_status(SourceStatus::Failed).count() < summary.sources.len(), "no source compiled");
    printed
}

fn print(summary: &Summary, folder: &Path) -> anyhow::Result<()> {
    let mut out = anstream::stdout().lock();
    for source in summary.with_status(SourceStatus::Failed) {
        writeln!(
            out,
            "failed    {}",
            printable(&format!("{}: {}", source.path, source.error.as_deref().unwrap_or_default()))
        )?;
    }
    for (role, tool) in &summary.tools {
        let version = tool.version.as_ref().map_or(String::new(), |version| format!(" ({version})"));
        writeln!(out, "{role:<10}{}", printable(&(tool.command.join(" ") + &version)))?;
    }
    let compiled = summary.with_status(SourceStatus::Compiled).count();
    let unchanged = summary.with_status(SourceStatus::Unchanged).count();
    let failed = summary.with_status(SourceStatus::Failed).count();
    writeln!(out, "sources   {compiled} compiled, {unchanged} unchanged, {failed} failed")?;
    writeln!(out, "rows      {}, of which {} built for both vendors", summary.rows, summary.rows_with_both)?;
    Ok(writeln!(out, "next      warpwave index {} -o out --verify", folder.display())?)
}
