//! What the long commands share: their resources, their progress bar, and how they end.

mod progress;
mod summary;

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::SIGINT;
use warpwave_index::{Control, Error, Event};

pub use summary::{print_shard, print_summary};

use crate::terminal::printable;

#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Workers {
    /// Worker threads [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Show no progress and no notes
    #[arg(short, long, help_heading = None)]
    quiet: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    #[command(flatten)]
    workers: Workers,
    /// Input that may be in memory at once, such as 4G or 512M [default: 320M per thread]
    #[arg(long, value_name = "SIZE", value_parser = warpwave_index::parse_size)]
    memory: Option<u64>,
}

impl From<Workers> for Resources {
    fn from(workers: Workers) -> Self {
        Self { workers, memory: None }
    }
}

impl Resources {
    /// Runs a step of a job, and shows its progress.
    pub fn run<T>(&self, step: impl FnOnce(&mut Control) -> Result<T, Error>) -> anyhow::Result<T> {
        let mut display = progress::Display::new();
        let mut show = |event: Event| display.show(event);
        let observer = (!self.workers.quiet).then_some(&mut show as _);
        // The first Ctrl-C lets the parts that are being written land. The second ends the process at once.
        let cancel = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register_conditional_default(SIGINT, cancel.clone())?;
        signal_hook::flag::register(SIGINT, cancel.clone())?;
        let mut control = Control::with_cancel(&cancel);
        control.threads = self.workers.threads;
        control.memory = self.memory;
        control.observer = observer;
        let outcome = step(&mut control);
        drop(display);
        if let Err(cancelled @ Error::Cancelled) = &outcome {
            // A shell stops its script only if the command died of the signal.
            anstream::eprintln!("{cancelled}");
            signal_hook::low_level::emulate_default_handler(SIGINT)?;
        }
        outcome.map_err(explain)
    }

    /// The same for a command that writes its folder whole or not at all, and so cannot be resumed.
    pub fn run_whole<T>(&self, step: impl FnOnce(&mut Control) -> Result<T, Error>) -> anyhow::Result<T> {
        // The advice that `run` adds to an error is about indexing, so the error goes around it.
        let outcome = self.run(|control| Ok(step(control)))?;
        if let Err(Error::Cancelled) = outcome {
            anstream::eprintln!("interrupted; nothing was written");
            signal_hook::low_level::emulate_default_handler(SIGINT)?;
        }
        outcome.map_err(blame_call)
    }
}

/// Makes a wrong call exit with 2.
pub fn blame_call(error: Error) -> anyhow::Error {
    match error {
        Error::Usage(message) => wrong_call(printable(&message)),
        error => error.into(),
    }
}

/// Fails if any gate did, even where printing failed first: a reader that closes the pipe must not make a gate pass.
pub fn after_gates(
    who_fails: &str,
    failures: impl Iterator<Item = String>,
    printed: anyhow::Result<()>,
) -> anyhow::Result<()> {
    let failures: String = failures.map(|failure| format!("\n  {}", printable(&failure))).collect();
    anyhow::ensure!(failures.is_empty(), "{who_fails} these gates:{failures}");
    printed
}

pub fn wrong_call(message: String) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, message + "\n").into()
}

fn explain(error: Error) -> anyhow::Error {
    use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match error {
        Error::Usage(message) => wrong_call(message),
        Error::Io { ref cause, .. } if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) => {
            anyhow::anyhow!("{error}\nThe finished parts are kept: make room, and run the same command again.")
        }
        Error::Unreadable { .. } => {
            anyhow::anyhow!("{error} (among several files, --skip-unreadable leaves it out)")
        }
        error => error.into(),
    }
}
