//! `warpwave inspect`.

mod text;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use warpwave_index::inspect::{InspectError, MOST_BYTES, Options, inspect};

/// Parse one listing, source or binary, of any supported kind, and list its kernels.
#[derive(clap::Args)]
#[command(
    after_help = "The kind is told from the content: SASS, PTX, AMDGCN, x86 host assembly, or CUDA or HIP source.
A .cubin, .hsaco, .o or .so needs cuobjdump or llvm-objdump.

Examples:
  warpwave inspect kernel.s
  cuobjdump -sass app | warpwave inspect - --json"
)]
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
    let name = if args.file.as_os_str() == "-" { "standard input".into() } else { args.file.display().to_string() };
    let mut options = Options::default();
    options.archs = args.archs;
    let inspection = read(&args.file)
        .and_then(|bytes| Ok(inspect(&bytes, &options)?))
        .with_context(|| format!("cannot inspect {name}"))?;
    let output = match args.json {
        true => format!("{:#}\n", inspection.json()),
        false => text::of(&inspection, crate::terminal::width()),
    };
    Ok(anstream::stdout().write_all(output.as_bytes())?)
}

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let input: Box<dyn Read> = if path.as_os_str() == "-" {
        Box::new(std::io::stdin())
    } else {
        let file = std::fs::File::open(path)?;
        anyhow::ensure!(!file.metadata()?.is_dir(), "it is a folder; name one file, or give the folder to `index`");
        anyhow::ensure!(file.metadata()?.len() <= MOST_BYTES as u64, InspectError::TooLarge);
        Box::new(file)
    };
    let mut bytes = Vec::new();
    input.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
