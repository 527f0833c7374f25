//! How a caller sizes, watches and stops a job.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// The default budget for each thread: room for one row group of a thousand long listings.
const MEMORY_PER_THREAD: u64 = 320 << 20;
/// Parsers recurse as deep as their stated limits allow.
pub const STACK_BYTES: usize = 16 << 20;

/// How a job runs. Nothing here changes its tables.
#[derive(Default)]
#[non_exhaustive]
pub struct Control<'a> {
    /// Worker threads; one per core if unset. They live only as long as the call.
    pub threads: Option<NonZero<usize>>,
    /// Bytes of input that may be in flight; 320 MiB per thread if unset.
    pub memory: Option<u64>,
    /// Set it to end the job with [`Error::Cancelled`].
    pub cancel: Option<&'a AtomicBool>,
    /// Hears of the job's progress, always on the calling thread.
    pub observer: Option<&'a mut (dyn FnMut(Event) + Send)>,
}

/// What a job tells its observer.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Something that the user should read once, such as which files were chosen.
    Notice(&'a str),
    /// Sent about ten times a second while rows are indexed.
    Progress(Progress),
    /// Every row is indexed; the corpus-wide passes begin.
    Finishing,
}

/// How far one call has come. Work that an earlier try finished is not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Rows indexed.
    pub rows: u64,
    /// Bytes of text in those rows.
    pub text_bytes: u64,
    /// Bytes of input files indexed.
    pub done_bytes: u64,
    /// Bytes of input files to index in all.
    pub total_bytes: u64,
}

/// Reads a size such as `512M`, `1.5GiB` or `4 GB`. Units are powers of 1,024, as Slurm's and Docker's are.
pub fn parse_size(text: &str) -> Result<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.trim().to_ascii_uppercase();
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit);
    let bytes = number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024f64.powi(power as i32));
    let wrong = || Error::Usage("a size is a number and a unit, such as 512M or 4G, and at least 1M".into());
    bytes.map(|bytes| bytes as u64).filter(|&bytes| bytes >= 1 << 20).ok_or_else(wrong)
}

/// Runs parallel work on the job's pool, or outside a job on one of its own, and never on the global one.
pub fn on_a_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if rayon::current_thread_index().is_some() { work() } else { Control::default().pool()?.install(work) }
}

impl<'a> Control<'a> {
    /// The default, but with a flag that stops the job.
    pub fn with_cancel(cancel: &'a AtomicBool) -> Self {
        Self { cancel: Some(cancel), ..Self::default() }
    }

    /// How many threads work.
    pub fn threads(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }

    /// A pool of this call's own: the global one would deadlock in a forked process.
    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads()).stack_size(STACK_BYTES).build();
        pool.map_err(|cause| Error::Usage(format!("cannot start the threads ({cause}); lower --threads")))
    }

    /// The bytes of input that may be in flight.
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or(MEMORY_PER_THREAD.saturating_mul(self.threads() as u64))
    }

    /// Tells the observer, if there is one.
    pub fn tell(&mut self, event: Event) {
        if let Some(observer) = &mut self.observer {
            observer(event);
        }
    }

    /// Tells the observer something that the user should read.
    pub fn notice(&mut self, text: &str) {
        self.tell(Event::Notice(text));
    }

    /// Fails once the caller has asked to stop.
    pub fn check(&self) -> Result<()> {
        if self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
