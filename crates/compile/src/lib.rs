//! Builds a source tree into a corpus: each source's listings, beside copies of the sources and their headers.
//!
//! The compilers read the sources where they are, and write only into temporary folders. Nothing is linked or run.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod build;
mod database;
mod flags;
mod folder;
mod hipify;
mod plan;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use warpwave_call::{Control, Error, Event, Progress, Result};
use warpwave_input::ProgramFiles;

use build::{Builder, BuiltProgram};
pub use build::{SourceRecord, SourceStatus};
use folder::CorpusFolder;
use plan::CompilePlan;

/// How often the caller's observer and cancel flag are served.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// How the sources are compiled.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// NVIDIA's target. If unset, it is the one in `compile_commands.json`, or else `sm_89`.
    pub cuda_arch: Option<String>,
    /// AMD's target. If unset, it is the one in `compile_commands.json`, or else `gfx1100`.
    pub hip_arch: Option<String>,
    /// Further arguments for nvcc.
    pub cuda_flags: Vec<String>,
    /// Further arguments for hipcc.
    pub hip_flags: Vec<String>,
    /// The `compile_commands.json` files to take flags from. If empty, those in the sources and their `build*` folders.
    pub compile_commands: Vec<PathBuf>,
    /// The seconds that one source may take.
    pub timeout: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cuda_arch: None,
            hip_arch: None,
            cuda_flags: Vec::new(),
            hip_flags: Vec::new(),
            compile_commands: Vec::new(),
            timeout: 300.0,
        }
    }
}

/// What became of the sources. `compile.json` holds the same.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The rows of the corpus.
    pub rows: usize,
    /// Those with a listing for both vendors.
    pub rows_with_both: usize,
    /// The programs that were used, by `cuda`, `hip` and `hipify`.
    pub tools: BTreeMap<&'static str, ToolRecord>,
    /// Each source, in the order of its row.
    pub sources: Vec<SourceRecord>,
}

/// A compiler, as `compile.json` records it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ToolRecord {
    /// Its path, and the arguments that its environment variable gives it.
    pub command: Vec<String>,
    /// What it says its version is.
    pub version: Option<String>,
}

impl Summary {
    /// The sources of which this became.
    pub fn with_status(&self, status: SourceStatus) -> impl Iterator<Item = &SourceRecord> {
        self.sources.iter().filter(move |source| source.status == status)
    }
}

/// Splits flags as a shell would, without expanding anything.
pub fn split_flags(text: &str) -> Result<Vec<String>> {
    shlex::split(text).ok_or_else(|| Error::Usage(format!("the flags {text:?} have a quote that is never closed")))
}

/// Compiles the CUDA and HIP sources among these files and folders into `output`, or what is left of them.
///
/// A source that does not compile is no error: the summary has its message. In the progress events, `done_bytes` and
/// `total_bytes` count rows.
pub fn compile(sources: &[PathBuf], output: &Path, options: &Options, control: &mut Control) -> Result<Summary> {
    let plan = CompilePlan::new(sources, options, control)?;
    let folder = CorpusFolder::claim(output, sources)?;
    let built = build_all(&plan, &folder, control)?;
    let programs: Vec<&ProgramFiles> = built.iter().map(|built| &built.program).collect();
    let summary = Summary {
        rows: built.len(),
        rows_with_both: built.iter().filter(|built| built.has_both_listings()).count(),
        tools: plan.tools,
        sources: built.iter().flat_map(|built| built.sources.clone()).collect(),
    };
    folder.finish(&summary, &programs)?;
    Ok(summary)
}

/// Builds on the call's pool, while this thread tells of the progress and passes on a wish to stop.
fn build_all(plan: &CompilePlan, folder: &CorpusFolder, control: &mut Control) -> Result<Vec<BuiltProgram>> {
    let pool = control.pool()?;
    let stop = AtomicBool::new(false);
    let builder = Builder { plan, folder, stop: &stop };
    let (sender, finished) = mpsc::channel();
    let mut progress = Progress { total_bytes: plan.tree.programs.len() as u64, ..Progress::default() };
    std::thread::scope(|scope| {
        let build = move |program| builder.build(program).inspect(|built| _ = sender.send(built.text_bytes));
        let worker =
            scope.spawn(move || pool.install(|| plan.tree.programs.par_iter().with_max_len(1).map(build).collect()));
        loop {
            match finished.recv_timeout(WATCH_INTERVAL) {
                Ok(text_bytes) => {
                    progress.rows += 1;
                    progress.done_bytes += 1;
                    progress.text_bytes += text_bytes;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            stop.store(control.check().is_err(), Ordering::Relaxed);
            control.tell(Event::Progress(progress));
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
