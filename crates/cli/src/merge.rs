//! `warpwave merge`.

use std::path::PathBuf;

use crate::job::{self, Resources};

/// Finish a sharded job: find duplicates, then write the report and the manifest
#[derive(clap::Args)]
pub struct Args {
    /// The folder that every `warpwave index --shard` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let index = args.resources.run(|control| warpwave_index::finish(&args.folder, control))?;
    job::print_summary(&index, &args.folder)
}
