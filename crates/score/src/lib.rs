//! Judges a model's translations against an index's own.
//!
//! [`score`] does a file of predictions, which it holds in memory while the reference rows stream past. A [`Scorer`]
//! does one string at a time, and keeps the rows that it has read.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod breakdown;
mod causes;
mod judge;
mod judging;
mod measures;
mod page;
mod predictions;
mod record;
mod references;
mod scorer;
mod statistics;
mod summary;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
pub use record::Score;
pub use references::Key;
pub use scorer::Scorer;
use serde::Deserialize;
pub use statistics::Share;
pub use summary::{Summary, threshold};
use warpwave_call::{Control, Event, Progress, Result};
use warpwave_export::Task;
use warpwave_input::InputRow;
use warpwave_store::output::Output;
use warpwave_store::{Index, RowKey};

use causes::Causes;
use judging::Scored;
use predictions::Prediction;
use references::References;

/// Text of reference rows that is held while their predictions are judged.
const BATCH_BYTES: u64 = 16 << 20;
/// So many predictions share one parse of their row, and one thread.
const PREDICTIONS_AT_ONCE: usize = 8;
/// One more joins them for so many bytes of the row, or a row of many kernels would be parsed again for every few.
const ROW_BYTES_PER_PREDICTION: u64 = 32 << 10;

/// How predictions are scored.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// What the model was to translate. If unset, it is each record's `task`, or else SASS into AMDGCN.
    pub task: Option<Task>,
    /// Where to look for inputs that have moved since they were indexed.
    pub inputs: Vec<PathBuf>,
    /// The seed, the effort and the tolerance with which kernels are compared.
    pub settings: warpwave_schema::Settings,
}

/// Scores the predictions in a file or a folder, and writes `scores/`, `score.html` and `score.json` into `output`.
///
/// In its progress events, `done_bytes` and `total_bytes` count predictions.
pub fn score(index: &Index, path: &Path, output: &Path, options: &Options, control: &mut Control) -> Result<Summary> {
    options.settings.checked().map_err(|error| warpwave_call::Error::Usage(error.to_string()))?;
    let files = warpwave_input::table_files(path)?;
    let records = predictions::read(&files)?;
    let references = References::read(index, records.iter().map(|record| &record.key))?;
    let mut predictions = predictions::resolve(path, records, &references, options.task, control)?;
    let output = Output::begin(output, "score", &[files, index.input_files(), options.inputs.clone()].concat())?;

    predictions.sort_by_key(|prediction| (prediction.row_id, prediction.task));
    let (mut scores, causes) = judge_all(index, &predictions, &references, options, control)?;
    scores.sort_by_key(|scored| scored.score.prediction_id);
    let mut table = output.table::<Score>("scores")?;
    for Scored { row_id, score, .. } in &scores {
        table.push(RowKey { row_id: *row_id, filename: references.filename(*row_id) }, score)?;
    }
    table.close()?;

    let mut summary = Summary::of(&scores);
    // Examples of the opposite task show the model just these texts.
    summary.may_be_echoes = predictions.iter().all(|one| !one.is_task_stated && one.pair_id.is_some())
        && scores.iter().all(|scored| scored.score.exact_match == Some(true));
    if summary.may_be_echoes {
        control.notice(summary::ECHOES);
    }
    output.write("score.html", page::html(path, index, &summary, &scores, causes).as_bytes())?;
    output.commit(serde_json::json!({ "summary": summary }))?;
    Ok(summary)
}

/// `predictions` are in the order of their rows, and within a row of their tasks.
fn judge_all(
    index: &Index,
    predictions: &[Prediction],
    references: &References,
    options: &Options,
    control: &mut Control,
) -> Result<(Vec<Scored>, Causes)> {
    let pool = control.pool()?;
    let mut by_row = predictions.chunk_by(|a, b| a.row_id == b.row_id).peekable();
    let row_ids: Vec<i64> = by_row.clone().map(|some| some[0].row_id).collect();
    let mut progress = Progress { total_bytes: predictions.len() as u64, ..Progress::default() };
    let (mut scores, mut causes) = (Vec::new(), Causes::default());
    let (mut batch, mut batch_bytes): (Vec<(InputRow, &[Prediction])>, u64) = (Vec::new(), 0);
    index.read_rows(&row_ids, &options.inputs, |_, row| -> Result<()> {
        batch_bytes += row.text_bytes();
        batch.extend(by_row.next().map(|own| (row.detached(), own)));
        if batch_bytes < BATCH_BYTES.min(control.memory()) && by_row.peek().is_some() {
            return Ok(());
        }
        let tasks: Vec<(&InputRow, &[Prediction])> = (batch.iter())
            .flat_map(|(row, own)| own.chunk_by(|a, b| a.task == b.task).map(move |alike| (row, alike)))
            .flat_map(|(row, alike)| alike.chunks(at_once(row, alike)).map(move |some| (row, some)))
            .collect();
        for round in tasks.chunks(16 * pool.current_num_threads()) {
            control.check()?;
            let wants_example = |ruling: &_| causes.wants_example(ruling);
            let judge = |(row, some): &(&InputRow, &[Prediction])| {
                judging::judge(row, some, references, options.settings, &wants_example)
            };
            let judged: Vec<_> = pool.install(|| round.par_iter().flat_map_iter(judge).collect());
            for (scored, example) in judged {
                causes.add(&scored, example);
                scores.push(scored);
            }
            progress.done_bytes += round.iter().map(|(_, some)| some.len() as u64).sum::<u64>();
            control.tell(Event::Progress(progress));
        }
        progress.rows += batch.len() as u64;
        progress.text_bytes += std::mem::take(&mut batch_bytes);
        batch.clear();
        Ok(())
    })?;
    Ok((scores, causes))
}

/// How many of a row's predictions share one parse of it. One that is for the whole row costs as much as that parse.
fn at_once(row: &InputRow, predictions: &[Prediction]) -> usize {
    let is_by_kernel = predictions.iter().any(|prediction| prediction.pair_id.is_some());
    PREDICTIONS_AT_ONCE + if is_by_kernel { (row.text_bytes() / ROW_BYTES_PER_PREDICTION) as usize } else { 0 }
}
