//! Runs a job on a thread of its own, so that the calling thread can show progress and hear an interrupt.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::prelude::*;
use warpwave_index::{Control, Error, Event, Progress, parse_size};

use crate::error::raise;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// As much as a main thread has, which is where the command line runs the same code.
const STACK_BYTES: usize = 8 << 20;

/// The fields of `warpwave._progress.Watch`.
#[derive(FromPyObject)]
pub struct Watch {
    threads: Option<i64>,
    memory: Option<String>,
    display: Option<Py<PyAny>>,
}

enum News {
    Notice(String),
    Progress(Progress),
    Finishing,
}

impl Watch {
    /// Runs `job` without the GIL. An exception from a signal handler or the display stops it, and is raised.
    pub fn run<T: Send>(&self, job: impl FnOnce(&mut Control) -> Result<T, Error> + Send) -> PyResult<T> {
        let positive = |count| usize::try_from(count).ok().and_then(NonZero::new);
        let too_few = || raise(Error::Usage("threads must be at least 1".into()));
        let threads = self.threads.map(|count| positive(count).ok_or_else(too_few)).transpose()?;
        let memory = self.memory.as_deref().map(parse_size).transpose().map_err(raise)?;
        let cancel = &AtomicBool::new(false);
        let supervise = || {
            std::thread::scope(|scope| {
                let (sender, news) = mpsc::channel();
                let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    let mut send = |event: Event| {
                        let _ = sender.send(match event {
                            Event::Notice(text) => News::Notice(text.into()),
                            Event::Progress(progress) => News::Progress(progress),
                            Event::Finishing => News::Finishing,
                        });
                    };
                    let mut control = Control::with_cancel(cancel);
                    control.threads = threads;
                    control.memory = memory;
                    control.observer = Some(&mut send);
                    job(&mut control)
                })?;
                let watched = self.watch(&news);
                cancel.store(true, Ordering::Relaxed);
                let outcome = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                watched.and_then(|()| outcome.map_err(raise))
            })
        };
        Python::attach(|py| py.detach(supervise))
    }

    fn watch(&self, news: &mpsc::Receiver<News>) -> PyResult<()> {
        loop {
            let latest = match news.recv_timeout(SIGNAL_INTERVAL) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                latest => latest.ok(),
            };
            Python::attach(|py| {
                py.check_signals()?;
                let Some((display, latest)) = self.display.as_ref().zip(latest) else { return Ok(()) };
                let shown = match latest {
                    News::Notice(text) => display.call_method1(py, "notice", (text,)),
                    News::Progress(now) => {
                        display.call_method1(py, "advance", (now.rows, now.done_bytes, now.total_bytes))
                    }
                    News::Finishing => display.call_method0(py, "finishing"),
                };
                shown.map(drop)
            })?;
        }
    }
}
