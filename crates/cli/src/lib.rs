//! The `warpwave` command line, as a function, so that the Python package can offer it too.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

#[cfg(target_os = "linux")]
mod allocator;
mod arguments;
mod clean;
mod compare;
mod compile;
mod completions;
mod export;
mod files;
mod index;
mod inspect;
mod job;
mod merge;
mod report;
mod run;
mod score;
mod serve;
mod show;
mod similar;
mod terminal;
mod verify;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

/// Indexes CUDA programs and their HIP twins, and tells without a GPU whether two kernels compute the same
#[derive(Parser)]
#[command(
    name = "warpwave",
    bin_name = "warpwave",
    version,
    after_help = "Try it: warpwave index --demo --verify -o out"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Compile(compile::Args),
    Index(index::Args),
    Merge(merge::Args),
    Inspect(inspect::Args),
    Verify(verify::Args),
    Run(run::Args),
    Show(show::Args),
    Report(report::Args),
    Serve(serve::Args),
    Export(export::Args),
    Score(score::Args),
    Clean(clean::Args),
    Compare(compare::Args),
    Similar(similar::Args),
    Completions(completions::Args),
}

/// Sets the allocator up for a job.
pub fn tune_allocator() {
    #[cfg(target_os = "linux")]
    allocator::keep_pages();
}

/// Runs a command line, the program's name first, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    tune_allocator();
    let outcome = Cli::try_parse_from(arguments).map_err(anyhow::Error::from).and_then(|cli| match cli.command {
        Command::Compile(args) => compile::run(args),
        Command::Index(args) => index::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Run(args) => run::run(args),
        Command::Show(args) => show::run(args),
        Command::Report(args) => report::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Export(args) => export::run(args),
        Command::Score(args) => score::run(args),
        Command::Clean(args) => clean::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Similar(args) => similar::run(args),
        Command::Completions(args) => completions::run(args),
    });
    let Err(error) = outcome else { return 0 };
    if let Some(wrong_call) = error.downcast_ref::<clap::Error>() {
        let _ = wrong_call.print();
        return wrong_call.exit_code() as u8;
    }
    // A reader such as `head` may close the pipe once it has enough.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
        return 0;
    }
    anstream::eprintln!("error: {error:#}");
    1
}
