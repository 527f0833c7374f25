//! Runs pieces: one thread fetches and opens them, the pool's threads read, analyse and write, and the caller watches.

use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use rayon::ThreadPool;
use warpwave_call::{Control, Error, Event, Progress, Result, STACK_BYTES};
use warpwave_input::RawRow;
use warpwave_store::folder::Folder;

use crate::analyse::Analysed;
use crate::cursor::{Cursor, OpenInput};
use crate::part::Collector;
use crate::piece::{Piece, Position, Segment};
use crate::plan::Plan;
use crate::receipt::Receipt;
use crate::schedule::Schedule;

const TICK: Duration = Duration::from_millis(100);

/// A piece that is not done, and the row at which it goes on.
struct Undone<'a> {
    piece: &'a Piece,
    from: Position,
}

/// A piece that is being run.
struct Task {
    id: usize,
    collector: Mutex<Collector>,
}

struct Pipeline<'a> {
    plan: &'a Plan,
    folder: Folder,
    schedule: Schedule<Arc<Task>, Cursor<'a>>,
}

/// Does whatever is not yet done of these pieces.
pub(crate) fn run(plan: &Plan, pieces: Vec<usize>, pool: &ThreadPool, control: &mut Control) -> Result<Progress> {
    let undone = undone(plan, pieces, control)?;
    if undone.is_empty() {
        return Ok(Progress::default());
    }
    control.check()?;
    plan.folder().unfinish()?;
    let total_bytes = segments(&undone).map(|segment| segment.bytes).sum();
    let schedule = Schedule::new(undone.len(), total_bytes, pool.current_num_threads(), control.memory());
    let pipeline = &Pipeline { plan, folder: plan.folder(), schedule };
    let (stopped, (notify, notices)) = (AtomicBool::new(false), mpsc::channel());
    thread::scope(|scope| {
        // Downloads wait for the network, so they have a thread outside the pool.
        let feeder = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
            let mut forward = |event: Event| {
                if let Event::Notice(text) = event {
                    let _ = notify.send(text.to_owned());
                }
            };
            let mut control = Control::with_cancel(&stopped);
            control.observer = Some(&mut forward);
            pipeline.attempt(|| pipeline.feed(&undone, &mut control));
        });
        if let Err(cause) = feeder {
            pipeline.schedule.fail(Error::Usage(format!("cannot start a thread ({cause}); lower --threads")));
        }
        pool.in_place_scope(|workers| {
            workers.spawn_broadcast(|_, worker| {
                pipeline.attempt(|| pipeline.work(worker.index()));
                pipeline.schedule.leave();
            });
            pipeline.watch(&notices, control);
        });
        stopped.store(true, Ordering::Relaxed);
    });
    pipeline.schedule.outcome()
}

/// What is left of these pieces. An input that was skipped is tried again.
fn undone<'a>(plan: &'a Plan, pieces: Vec<usize>, control: &mut Control) -> Result<Vec<Undone<'a>>> {
    let (folder, mut undone, mut kept_rows) = (plan.folder(), Vec::new(), 0);
    for piece in pieces.into_iter().map(|id| &plan.pieces[id]) {
        let mut chain = Receipt::chain(&folder, piece);
        if let Some(skipping) = chain.iter().position(Receipt::has_skipped) {
            chain.drain(skipping..).try_for_each(|receipt| receipt.remove(&folder))?;
        }
        kept_rows += chain.iter().flat_map(|receipt| receipt.inputs.values()).map(|read| read.rows).sum::<u64>();
        undone.extend(Receipt::resumption(&chain, piece).map(|from| Undone { piece, from }));
    }
    if kept_rows > 0 {
        control.notice(&format!("resuming: {kept_rows} rows are indexed already"));
    }
    Ok(undone)
}

fn segments(undone: &[Undone]) -> impl Iterator<Item = Segment> {
    undone.iter().flat_map(|undone| undone.piece.rest(undone.from))
}

impl Pipeline<'_> {
    /// Runs a thread's loop. However it fails, the other threads are stopped rather than left waiting.
    fn attempt(&self, step: impl FnOnce() -> Result<()>) {
        let bug = |_| Err(Error::io(&self.folder.0)(io::Error::other("a thread failed, which is a bug in warpwave")));
        catch_unwind(AssertUnwindSafe(step)).unwrap_or_else(bug).unwrap_or_else(|error| self.schedule.fail(error));
    }

    /// Tells the caller of progress and notices until the workers have ended.
    fn watch(&self, notices: &mpsc::Receiver<String>, control: &mut Control) {
        loop {
            control.check().unwrap_or_else(|cancelled| self.schedule.fail(cancelled));
            let (progress, ended) = self.schedule.watch(TICK);
            notices.try_iter().for_each(|text| control.notice(&text));
            control.tell(Event::Progress(progress));
            if ended {
                return;
            }
        }
    }

    /// Opens each piece, and offers it to the workers. Neighbouring pieces of one input open it once.
    fn feed(&self, undone: &[Undone], control: &mut Control) -> Result<()> {
        let mut segments_of = BTreeMap::<usize, usize>::new();
        segments(undone).for_each(|segment| *segments_of.entry(segment.input).or_default() += 1);
        let mut last: Option<Arc<OpenInput>> = None;
        for (id, &Undone { piece, from }) in undone.iter().enumerate() {
            let mut cursor = Cursor::default();
            for segment in piece.rest(from) {
                control.check()?;
                let place = segment.input;
                let open = match last.take().filter(|open| open.place() == place) {
                    Some(open) => open,
                    None => {
                        let input = &self.plan.inputs[place];
                        let open = OpenInput::new(input, place, segments_of[&place], &self.plan.options, control)?;
                        Arc::new(if piece.is_shared() { open.for_sharing(segment.span)? } else { open })
                    }
                };
                cursor.push(segment, open.clone());
                last = Some(open);
            }
            let task = Arc::new(Task { id, collector: Mutex::new(Collector::new(from, &self.plan.carried)) });
            let footprint = cursor.footprint();
            if !self.schedule.offer(id, task, cursor, footprint) {
                break;
            }
        }
        Ok(())
    }

    fn work(&self, worker: usize) -> Result<()> {
        while let Some((task, mut cursor)) = self.schedule.take(worker) {
            let (batch, rows) = cursor.draw()?;
            let text_bytes = rows.iter().map(|row| row.bytes).sum();
            let progress =
                Progress { rows: rows.len() as u64, text_bytes, done_bytes: batch.input_bytes, total_bytes: 0 };
            self.schedule.drew(task.id, (!batch.ends_piece).then_some(cursor), text_bytes);

            let rows = Vec::from_iter(rows.into_iter().map(RawRow::decode));
            let analysed = Analysed::all(&rows, batch.first_row, &self.plan.options, &self.plan.carried)
                .map_err(|cause| Error::Unreadable { input: self.plan.inputs[batch.origin.place].address(), cause })?;
            drop(rows);
            let (parts, stored) = task.collector.lock().unwrap_or_else(PoisonError::into_inner).add(batch, analysed);
            self.schedule.analysed(task.id, progress, stored);
            parts.into_iter().try_for_each(|part| part.write(&self.folder))?;
        }
        Ok(())
    }
}
