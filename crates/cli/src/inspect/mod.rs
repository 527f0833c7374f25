//! `warpwave inspect`.

mod text;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use warpwave_index::inspect::{Options, inspect};

use crate::files;

/// Parse one listing, source or binary, of any supported kind, and list its kernels
#[derive(clap::Args)]
#[command(after_help = "The kind is told from the content: SASS, PTX, AMDGCN, host assembly, or CUDA or HIP source.
A .cubin, .hsaco, .o or .so needs cuobjdump or llvm-objdump.

Examples:
  warpwave inspect kernel.s
  cuobjdump -sass app | warpwave inspect - --json")]
pub struct Args {
    /// The file, or `-` for standard input
    file: PathBuf,
    /// Of a binary, list only the code for these targets, such as sm_90 or gfx942
    #[arg(long = "arch", value_name = "ARCH", value_delimiter = ',')]
    archs: Vec<String>,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut options = Options::default();
    options.archs = args.archs;
    let inspection = files::bytes_of(&args.file)
        .and_then(|bytes| Ok(inspect(&bytes, &options)?))
        .with_context(|| format!("cannot inspect {}", files::name(&args.file)))?;
    let output = match args.json {
        true => format!("{:#}\n", inspection.json()),
        false => text::of(&inspection, crate::terminal::width()),
    };
    Ok(anstream::stdout().write_all(output.as_bytes())?)
}
