//! A job's progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{DecimalBytes, HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use warpwave_index::{Event, Progress};

const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub struct Display {
    bar: ProgressBar,
    began: Instant,
    logged: Instant,
}

impl Display {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24.cyan} {percent:>3}% {wide_msg}").expect("a valid template");
        let bar = ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, began: Instant::now(), logged: Instant::now() }
    }

    pub fn show(&mut self, event: Event) {
        match event {
            Event::Notice(text) => self.log(&format!("note: {}", text.replace(char::is_control, " "))),
            Event::Progress(progress) => {
                self.bar.set_length(progress.total_bytes);
                self.bar.set_position(progress.done_bytes);
                let pace = pace(progress, self.began.elapsed());
                if self.bar.is_hidden() && self.logged.elapsed() >= LOG_INTERVAL {
                    self.logged = Instant::now();
                    self.log(&format!("{}% {pace}", progress.done_bytes * 100 / progress.total_bytes.max(1)));
                }
                self.bar.set_message(pace);
            }
            Event::Finishing => {
                self.bar.set_position(self.bar.length().unwrap_or(0));
                self.bar.set_message("finding duplicates and writing the report");
                self.bar.force_draw();
            }
        }
    }

    fn log(&self, line: &str) {
        // A closed log is no reason to lose the job.
        let _ = self.bar.suspend(|| writeln!(anstream::stderr(), "{line}"));
    }
}

fn pace(progress: Progress, elapsed: Duration) -> String {
    if progress.done_bytes == 0 {
        return "reading".into();
    }
    let speed = DecimalBytes((progress.text_bytes as f64 / elapsed.as_secs_f64()) as u64);
    let to_do = progress.total_bytes.saturating_sub(progress.done_bytes) as f64 / progress.done_bytes as f64;
    format!("{} rows, {speed}/s of text, {} left", HumanCount(progress.rows), HumanDuration(elapsed.mul_f64(to_do)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_left_follows_the_share_of_the_input_that_is_done() {
        let progress = Progress { rows: 4000, text_bytes: 500_000_000, done_bytes: 25, total_bytes: 100 };
        assert_eq!(pace(progress, Duration::from_secs(10)), "4,000 rows, 50.00 MB/s of text, 30 seconds left");
    }
}
