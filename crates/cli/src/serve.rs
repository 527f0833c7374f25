//! `warpwave serve`.

use std::io::Write;
use std::path::PathBuf;

use warpwave_index::Index;
use warpwave_index::serve::{Options, Server};

use crate::arguments::MovedInputs;

/// Explore a whole index in a browser: search, filter and sort it, and read the code behind every figure
#[derive(clap::Args)]
#[command(
    after_help = "It listens on 127.0.0.1 only and writes nothing. The address that it prints holds a secret, without which it
answers nobody. Ctrl-C stops it.

Examples:
  warpwave serve out
  warpwave serve out --port 0 --inputs /data/moved"
)]
pub struct Args {
    /// The folder that `warpwave index` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The port to listen on; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8642)]
    port: u16,
    /// Count the rows that overlap this other index as dropped
    #[arg(long, value_name = "OTHER")]
    against: Vec<PathBuf>,
    #[command(flatten)]
    moved: MovedInputs,
}

pub fn run(Args { folder, port, against, moved }: Args) -> anyhow::Result<()> {
    let mut options = Options::default();
    options.port = port;
    options.against = against;
    options.inputs = moved.inputs;
    let server = Server::start(&Index::open(&folder)?, &options)?;
    server.notices().iter().for_each(|notice| anstream::eprintln!("note: {notice}"));
    anstream::eprintln!("Serving {} until Ctrl-C, at", folder.display());
    writeln!(std::io::stdout(), "{}", server.url())?;
    // There is nothing to save, so the signal may end the process.
    loop {
        std::thread::park();
    }
}
