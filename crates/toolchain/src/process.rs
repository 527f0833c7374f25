//! Runs a tool under limits, and ends it with all that it started.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use warpwave_formats::limits::CELL_BYTES;

use crate::tool::Tool;

/// How often a running tool is looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The first error comes early, and a compiler can print gigabytes after it.
const LOG_BYTES: u64 = 1 << 20;
/// The characters of a message that are kept.
const MESSAGE_LENGTH: usize = 400;
/// What the compilers and their runtimes say when an allocation fails, in lower case.
const OUT_OF_MEMORY: [&str; 5] =
    ["out of memory", "bad_alloc", "cannot allocate memory", "memory exhausted", "memory allocation failure"];

/// What the tools that work on one file may use together.
#[derive(Clone, Copy, Debug)]
pub struct Limits<'a> {
    began: Instant,
    time: Duration,
    /// The address space of each process, and the size of each file that it writes.
    pub memory_bytes: Option<u64>,
    /// Ends them once it is set.
    pub cancel: Option<&'a AtomicBool>,
}

impl Limits<'_> {
    /// A time that counts from now, and no other limit.
    pub fn of_time(time: Duration) -> Self {
        Self { began: Instant::now(), time, memory_bytes: None, cancel: None }
    }

    pub(crate) fn for_a_question() -> Self {
        Self::of_time(Duration::from_secs(60))
    }
}

/// Why a tool gave no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// It refused its input, with this first error.
    Refused(String),
    /// It passed a limit, crashed, or could not be started. That says nothing of its input.
    Stopped(String),
    /// The caller asked to stop.
    Cancelled,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Refused(message) | Self::Stopped(message) => out.write_str(message),
            Self::Cancelled => out.write_str("interrupted"),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Stopped(cause.to_string())
    }
}

/// A file that a tool wrote, as text.
pub(crate) fn read_output(path: &Path) -> Result<String, Failure> {
    let file = File::open(path).map_err(|cause| Failure::Stopped(format!("the tool left no output: {cause}")))?;
    if file.metadata()?.len() > CELL_BYTES as u64 {
        return Err(Failure::Stopped(format!("its listing is over the limit of {} MiB", CELL_BYTES >> 20)));
    }
    Ok(read_start(file, CELL_BYTES as u64)?)
}

fn read_start(file: File, most_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl Tool {
    /// Runs it in `folder`, and returns its standard output.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>], folder: &Path, limits: &Limits) -> Result<String, Failure> {
        // A tool that is ended cannot remove its temporary files, so they get a folder that is removed for it.
        let scratch = tempfile::tempdir()?;
        let output = scratch.path().join("output");
        let log = scratch.path().join("log");
        let mut command = limited_command(&self.program, limits);
        command.args(&self.arguments).args(arguments).current_dir(folder);
        command.env("PATH", self.search_path()).env("TMPDIR", scratch.path()).env("LC_ALL", "C");
        command.stdin(Stdio::null()).stdout(File::create(&output)?).stderr(File::create(&log)?);
        let child =
            command.spawn().map_err(|cause| Failure::Stopped(format!("cannot run {}: {cause}", self.name())))?;
        let status = self.wait(child, limits)?;
        if status.success() {
            return read_output(&output);
        }
        let log = read_start(File::open(&log)?, LOG_BYTES)? + &read_start(File::open(&output)?, LOG_BYTES)?;
        Err(self.explain(status, &log))
    }

    fn wait(&self, mut child: Child, limits: &Limits) -> Result<ExitStatus, Failure> {
        let failure = loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            } else if limits.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                break Failure::Cancelled;
            } else if limits.began.elapsed() > limits.time {
                break Failure::Stopped(format!("{} passed the time limit of {:?}", self.name(), limits.time));
            }
            std::thread::sleep(POLL_INTERVAL);
        };
        end_group(&mut child);
        child.wait()?;
        Err(failure)
    }

    fn explain(&self, status: ExitStatus, log: &str) -> Failure {
        // An indented line quotes the source, which may say anything.
        let lines = || log.lines().filter(|line| !line.is_empty() && !line.starts_with(char::is_whitespace));
        let says = |line: &str, words: &[&str]| words.iter().any(|word| line.to_lowercase().contains(word));
        let is_error = |line: &&str| says(line, &["error:", "error #", "error  ", "fatal"]);
        let Some(first) = lines().find(is_error).or(lines().next()) else {
            return Failure::Stopped(format!("{} failed without a message ({status})", self.name()));
        };
        let message = first.chars().take(MESSAGE_LENGTH).collect();
        if says(first, &OUT_OF_MEMORY) && !says(first, &["#error", "static assert"]) {
            Failure::Stopped(format!("{} ran out of memory", self.name()))
        } else if status.code().is_none()
            || says(first, &["died due to signal", "failed due to signal", "unable to execute"])
        {
            Failure::Stopped(message)
        } else {
            Failure::Refused(message)
        }
    }
}

/// A command in a process group of its own. The shell only sets the limits, and reads none of the arguments.
#[cfg(unix)]
fn limited_command(program: &Path, limits: &Limits) -> Command {
    use std::os::unix::process::CommandExt;
    let mut script = String::from("ulimit -c 0; ");
    if let Some(bytes) = limits.memory_bytes {
        script += &format!("ulimit -v {} 2>/dev/null; ulimit -f {} 2>/dev/null; ", bytes / 1024, bytes / 1024);
    }
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(script + r#"exec "$0" "$@""#).arg(program).process_group(0);
    command
}

#[cfg(not(unix))]
fn limited_command(program: &Path, _: &Limits) -> Command {
    Command::new(program)
}

fn end_group(child: &mut Child) {
    // A process that has just ended by itself needs no signal.
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
}
