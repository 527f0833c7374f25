//! `warpwave completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

const EXAMPLES: &str = "Examples:
  source <(warpwave completions bash)   in ~/.bashrc
  source <(warpwave completions zsh)    in ~/.zshrc, after compinit
  warpwave completions fish > ~/.config/fish/completions/warpwave.fish";

/// Print a script that makes a shell complete warpwave's commands and options
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // `generate` panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "warpwave", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
