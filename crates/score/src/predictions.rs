//! A file of predictions, and the kernels that each is for.

use std::path::{Path, PathBuf};

use warpwave_call::{Control, Error, Result};
use warpwave_export::Task;
use warpwave_formats::{Kind, excerpt};
use warpwave_input::Value;

use crate::judge::kind_of;
use crate::references::{Key, References};

/// That of an export, too.
const DEFAULT_TASK: Task = Task::SassToAmdgcn;

/// A record as its file has it.
pub(crate) struct Record {
    pub key: Key,
    task: Option<Task>,
    text: String,
}

/// A prediction whose row is known.
pub(crate) struct Prediction {
    pub id: usize,
    pub row_id: i64,
    pub pair_id: Option<u32>,
    pub task: Task,
    /// Whether the call or the record names the task.
    pub is_task_stated: bool,
    pub text: String,
}

pub(crate) fn read(files: &[PathBuf]) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for path in files {
        let columns = ["prediction", "row_id", "filename", "pair_id", "task", "piece"];
        for values in warpwave_input::read_table(path, columns)? {
            records.push(record(values).map_err(|cause| refusal(path, records.len(), &cause))?);
        }
    }
    Ok(records)
}

fn refusal(path: &Path, id: usize, cause: &str) -> Error {
    Error::Unreadable { input: path.display().to_string(), cause: format!("prediction {id}: {cause}") }
}

fn record([prediction, row_id, filename, pair_id, task, piece]: [Value; 6]) -> Result<Record, String> {
    if [&prediction, &row_id, &filename].into_iter().all(|value| value.text().is_none()) {
        return Err("it is empty, or its line is not one JSON object".into());
    }
    if number(&piece, "piece")?.is_some() {
        return Err("it is for a piece of a kernel, which cannot be run; score whole kernels".into());
    }
    let pair_id = number(&pair_id, "pair_id")?.map(|id| id.try_into().map_err(|_| format!("{id} is no pair_id")));
    let task = stated(&task).map(|word| {
        Task::from_word(&word).ok_or_else(|| format!("`{}` is no task, such as sass-to-amdgcn", excerpt(&word)))
    });
    Ok(Record {
        key: Key { row_id: number(&row_id, "row_id")?, filename: stated(&filename), pair_id: pair_id.transpose()? },
        task: task.transpose()?,
        text: prediction.text().unwrap_or_default(),
    })
}

fn stated(value: &Value) -> Option<String> {
    value.text().filter(|text| !text.is_empty())
}

/// pandas makes floats of a column of whole numbers that has a gap, and NaN of the gap.
fn number(value: &Value, column: &str) -> Result<Option<i64>, String> {
    match value.text().unwrap_or_default().trim() {
        "" | "NaN" => Ok(None),
        text => {
            let whole = text.strip_suffix(".0").unwrap_or(text).parse();
            whole.map(Some).map_err(|_| format!("its {column}, `{}`, is not a whole number", excerpt(text)))
        }
    }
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
        control.notice(&format!("the task is {DEFAULT_TASK}; --task names another"));
    }
    let usual = task;
    let prediction = |(id, Record { key, task, text })| {
        let row_id = references.find(&key).map_err(|cause| refusal(path, id, &cause))?;
        let task = task.or(usual);
        let (task, is_task_stated) = (task.unwrap_or(DEFAULT_TASK), task.is_some());
        Ok(Prediction { id, row_id, pair_id: key.pair_id, task, is_task_stated, text })
    };
    records.into_iter().enumerate().map(prediction).collect()
}

/// Fails if most predictions are in another language than the default task's.
///
/// The task is never told from that language. A model that repeats its input would then be judged against that input.
fn check_fit_the_default(records: &[Record]) -> Result<()> {
    let kinds: Vec<Kind> = records.iter().filter(|it| it.task.is_none()).filter_map(|it| kind_of(&it.text)).collect();
    if 2 * kinds.iter().filter(|&&kind| kind == Kind::Amdgcn).count() >= kinds.len() {
        return Ok(());
    }
    let tasks = Task::ALL.map(Task::as_str).join(", ");
    Err(Error::Usage(format!(
        "most predictions are not AMDGCN, so the model had another task than {DEFAULT_TASK}, or repeats its input; say \
         with --task what it was asked for: {tasks}"
    )))
}
