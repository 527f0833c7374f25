//! Predictions, and the kernels that each is for.

mod file;

use std::collections::BTreeMap;
use std::path::Path;

use warpwave_call::{Control, Error, Result};
use warpwave_export::Task;
use warpwave_formats::Kind;
use warpwave_store::PairKey;

use crate::judge::kind_of;
use crate::references::References;
use crate::test_set::TestSet;
pub(crate) use file::{Ending, ExampleTexts, MODEL, Record, Reply, number, read, refusal};

/// A prediction whose row is known.
pub(crate) struct Prediction {
    /// `None` for the stand-in of an example that has no prediction.
    pub id: Option<usize>,
    pub row_id: i64,
    pub pair_id: Option<u32>,
    pub task: Task,
    /// Whether the call, the examples or the record name the task.
    pub is_task_stated: bool,
    pub text: String,
    pub ending: Ending,
    /// Its values in the columns of the predictions that the score is broken down by.
    pub labels: Vec<Option<String>>,
}

/// Finds each record's row. A record's own task goes before `task`.
pub(crate) fn resolve(
    path: &Path,
    records: Vec<Record>,
    references: &References,
    task: Option<Task>,
    control: &mut Control,
) -> Result<Vec<Prediction>> {
    if records.is_empty() {
        return Err(Error::NotFound { input: path.display().to_string(), cause: "it holds no prediction".into() });
    }
    if task.is_none() && records.iter().any(|record| record.task.is_none()) {
        check_fit_the_default(&records)?;
        control.notice(&format!("the task is {}; --task or --examples names another", Task::default()));
    }
    let prediction = |(id, record): (usize, Record)| {
        let (row_id, pair_id) = references.find(&record.key).map_err(|cause| refusal(path, id, &cause))?;
        let stated = record.task.or(task);
        let Reply { text, ending } = record.reply;
        let task = stated.unwrap_or_default();
        let is_task_stated = stated.is_some();
        Ok(Prediction { id: Some(id), row_id, pair_id, task, is_task_stated, text, ending, labels: record.labels })
    };
    records.into_iter().enumerate().map(prediction).collect()
}

/// Fails if most predictions are in another language than the default task's.
///
/// The task is never told from that language. A model that repeats its input would then be judged against that input.
fn check_fit_the_default(records: &[Record]) -> Result<()> {
    let unstated = records.iter().filter(|record| record.task.is_none());
    let kinds: Vec<Kind> = unstated.filter_map(|record| kind_of(&record.reply.text)).collect();
    if 2 * kinds.iter().filter(|&&kind| kind == Kind::Amdgcn).count() >= kinds.len() {
        return Ok(());
    }
    let default = Task::default();
    let tasks = Task::ALL.map(Task::as_str).join(", ");
    Err(Error::Usage(format!(
        "most predictions are not AMDGCN, so the model had another task than {default}, or repeats its input; give \
         --examples, or say with --task what it was asked for: {tasks}"
    )))
}

/// What holding predictions to a test set showed.
pub(crate) struct Coverage {
    /// Predictions for kernels that are not in it, which were left out.
    pub outside: usize,
    /// The fewest replies that a model gave to an example that it answered. An unanswered one weighs as much.
    pub samples: usize,
}

/// Leaves the predictions for the test set's examples, and adds a stand-in wherever a run has none for an example.
///
/// A run is what shares its `model`, and its value in any other of the `columns` that differs within an example.
pub(crate) fn hold_to(test_set: &TestSet, predictions: &mut Vec<Prediction>, columns: &[&str]) -> Result<Coverage> {
    if let Some(other) = predictions.iter().find(|one| one.task != test_set.task) {
        return Err(Error::Usage(format!("the examples are for {}, and not for {}", test_set.task, other.task)));
    }
    let read = predictions.len();
    predictions.retain(|one| test_set.kernels_of(one.row_id, one.pair_id).next().is_some());
    if predictions.is_empty() {
        return Err(Error::Usage("no prediction is for one of the examples; give the split that was answered".into()));
    }
    let names_a_run = |(place, column): (usize, &&str)| {
        let mut seen = BTreeMap::new();
        *column == MODEL
            || predictions
                .iter()
                .any(|one| *seen.entry((one.row_id, one.pair_id)).or_insert(&one.labels[place]) != &one.labels[place])
    };
    let is_of_run: Vec<bool> = columns.iter().enumerate().map(names_a_run).collect();
    let mut answers: BTreeMap<Vec<Option<String>>, BTreeMap<PairKey, usize>> = BTreeMap::new();
    for one in predictions.iter() {
        let run = one.labels.iter().zip(&is_of_run).map(|(label, &is_of_run)| label.clone().filter(|_| is_of_run));
        let answers = answers.entry(run.collect()).or_default();
        test_set.kernels_of(one.row_id, one.pair_id).for_each(|key| *answers.entry(key).or_default() += 1);
    }
    let coverage = Coverage {
        outside: read - predictions.len(),
        samples: answers.values().flat_map(BTreeMap::values).copied().min().unwrap_or(1),
    };
    for (labels, answered) in answers {
        predictions.extend(test_set.keys().filter(|key| !answered.contains_key(key)).map(|key| Prediction {
            id: None,
            row_id: key.row_id,
            pair_id: Some(key.pair_id),
            task: test_set.task,
            is_task_stated: true,
            text: String::new(),
            ending: Ending::Absent,
            labels: labels.clone(),
        }));
    }
    Ok(coverage)
}
