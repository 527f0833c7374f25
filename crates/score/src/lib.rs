//! Judges a model's translations against an index's own.
//!
//! [`score`] does a file of predictions, which it holds in memory while the reference rows stream past. A [`Scorer`]
//! does a few strings at a time, and keeps the rows that it has read.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod breakdown;
mod causes;
mod groups;
mod judge;
mod judging;
mod measures;
mod page;
mod predictions;
mod record;
mod references;
mod reward;
mod scorer;
mod statistics;
mod summary;
mod test_set;

use std::path::{Path, PathBuf};

pub use groups::{Breakdown, Group};
use rayon::prelude::*;
pub use record::Score;
pub use references::Key;
use rustc_hash::FxHashSet;
pub use scorer::{Request, Scorer};
use serde::Deserialize;
pub use statistics::Share;
pub use summary::{Summary, threshold};
use warpwave_call::{Control, Event, Progress, Result};
use warpwave_export::Task;
use warpwave_input::InputRow;
use warpwave_schema::record::PairStatus;
use warpwave_store::output::Output;
use warpwave_store::{Index, PairKey, RowKey};

use causes::Causes;
use groups::OwnColumns;
use judging::Scored;
use predictions::{Coverage, Prediction, Record};
use references::References;
use test_set::TestSet;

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
    /// One split of an export. It gives the task, and an example without a prediction counts as `missing`.
    pub examples: Option<PathBuf>,
    /// The columns to break the score down by: carried ones, or the predictions' own. By default, every carried one
    /// and `model`.
    pub by: Vec<String>,
    /// Compile predicted source, and run its kernels against the reference's. That needs the vendor's compiler.
    pub compile: bool,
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
    let mut columns = OwnColumns::new(index, &options.by);
    let mut records = predictions::read(&files, &columns.of_predictions)?;
    columns.keep_present(&mut records)?;
    let test_set = test_set(index, path, &mut records, options)?;
    let of_examples = test_set.iter().flat_map(TestSet::keys).map(|key| key.row_id).collect();
    let references = References::read(index, records.iter().map(|record| &record.key), of_examples)?;
    test_set.as_ref().map_or(Ok(()), |test_set| test_set.check_against(&references))?;
    let task = options.task.or(test_set.as_ref().map(|test_set| test_set.task));
    let mut predictions = predictions::resolve(path, records, &references, task, control)?;
    let Coverage { outside, samples } = match &test_set {
        Some(test_set) => predictions::hold_to(test_set, &mut predictions, &columns.of_predictions)?,
        None => Coverage { outside: 0, samples: 1 },
    };
    let example_files = test_set.iter().flat_map(|test_set| test_set.files.clone()).collect();
    let output =
        Output::begin(output, "score", &[files, example_files, index.input_files(), options.inputs.clone()].concat())?;

    predictions.sort_by_key(|prediction| (prediction.row_id, prediction.task));
    let (mut scores, causes) = judge_all(index, &predictions, &references, options, control)?;
    if let Some(test_set) = test_set.as_ref().filter(|test_set| !test_set.task.is_whole_file()) {
        // A prediction for a whole row is judged for all its kernels.
        scores.retain(|it| {
            it.score.pair_id.is_some() && test_set.kernels_of(it.row_id, it.score.pair_id).next().is_some()
        });
    }
    scores.sort_by_key(|scored| scored.score.prediction_id.unwrap_or(usize::MAX));
    let carried = index.carried_rows(|row_id| references.has(row_id))?;
    let mut table = output.table_carrying::<Score>("scores", &columns.columns())?;
    for scored @ Scored { row_id, score, .. } in &scores {
        let key = RowKey { row_id: *row_id, filename: references.filename(*row_id) };
        table.push_carrying(key, score, &OwnColumns::values(scored, &carried))?;
    }
    table.close()?;

    let mut summary = Summary::of(&scores, samples);
    summary.examples = test_set.as_ref().map(|test_set| test_set.keys().count());
    summary.without_prediction = without_prediction(index, summary.examples, &scores, &references);
    summary.outside_examples = outside;
    summary.breakdowns = columns.breakdowns(&scores, &carried, samples);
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

/// The examples that `options` names, if any. They give their keys to the records that have none.
fn test_set(index: &Index, path: &Path, records: &mut [Record], options: &Options) -> Result<Option<TestSet>> {
    let keyless = records.iter().position(|record| record.texts.is_some());
    let Some(folder) = &options.examples else {
        let cause = "it names no example, as LLaMA-Factory's do not; give the examples with --examples";
        return keyless.map_or(Ok(None), |id| Err(predictions::refusal(path, id, cause)));
    };
    let test_set = TestSet::read(folder, index, keyless.is_some())?;
    test_set.identify(records).map_err(|id| predictions::refusal(path, id, "its prompt and label are no example's"))?;
    Ok(Some(test_set))
}

/// How many of the `examples`, or without any of the index's paired kernels, no prediction is for.
fn without_prediction(index: &Index, examples: Option<usize>, scores: &[Scored], references: &References) -> usize {
    let answered = scores.iter().filter(|scored| scored.score.prediction_id.is_some());
    let keys = answered.filter_map(|it| Some(PairKey { row_id: it.row_id, pair_id: it.score.pair_id? }));
    let paired: FxHashSet<PairKey> = keys.filter(|&key| references.is_paired(key)).collect();
    let of_index = index.manifest().counts.pairs_by_status.get(PairStatus::Paired.as_str()).copied().unwrap_or(0);
    examples.unwrap_or(of_index as usize).saturating_sub(paired.len())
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
    let is_compiled = |vendor| {
        options.compile && predictions.iter().any(|one| one.task.is_source() && one.task.output_vendor() == vendor)
    };
    let compilers = judge::SourceCompilers::find(is_compiled, control.cancel)?;
    let mut by_row = predictions.chunk_by(|a, b| a.row_id == b.row_id).peekable();
    let row_ids: Vec<i64> = by_row.clone().map(|some| some[0].row_id).collect();
    let mut progress = Progress { total_bytes: predictions.len() as u64, ..Progress::default() };
    let mut scores = Vec::new();
    let mut causes = Causes::default();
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
                judging::judge(row, &compilers, some, references, options.settings, &wants_example)
            };
            let judged: Vec<_> = pool.install(|| round.par_iter().flat_map_iter(judge).collect());
            for (scored, example) in judged {
                causes.add(&scored, example);
                scores.push(scored);
            }
            progress.done_bytes += round.iter().map(|(_, some)| some.len() as u64).sum::<u64>();
            control.tell(Event::Progress(progress));
        }
        // A compiler that was ended has judged nothing.
        control.check()?;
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
