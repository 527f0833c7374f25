//! The records of a file of predictions: warpwave's own, a batch's output, or LLaMA-Factory's.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json};
use warpwave_call::{Error, Result};
use warpwave_export::{ExampleId, Task};
use warpwave_formats::excerpt;
use warpwave_input::as_text;

use crate::references::Key;

/// The column by which each kind of file is known.
const KINDS: [&str; 3] = ["prediction", "custom_id", "predict"];
const COLUMNS: [&str; 14] = [
    "prediction",
    "example_id",
    "row_id",
    "filename",
    "pair_id",
    "task",
    "piece",
    "finish_reason",
    "custom_id",
    "response",
    "error",
    "predict",
    "prompt",
    "label",
];
/// The column that a score is broken down by without being asked.
pub(crate) const MODEL: &str = "model";

/// One reply, as its file has it.
#[derive(Clone)]
pub(crate) struct Record {
    pub key: Key,
    /// LLaMA-Factory's, which writes these in place of a key.
    pub texts: Option<ExampleTexts>,
    pub task: Option<Task>,
    pub reply: Reply,
    /// Its values in the columns that were asked for.
    pub labels: Vec<Option<String>>,
}

#[derive(Clone)]
pub(crate) struct ExampleTexts {
    pub prompt: String,
    pub label: String,
}

#[derive(Clone, Default)]
pub(crate) struct Reply {
    pub text: String,
    pub ending: Ending,
}

/// How a reply came to its end.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Ending {
    #[default]
    Usual,
    /// The server stopped it at its limit of tokens.
    Length,
    /// The server gave an error in its place.
    Failed,
    /// There is no reply for the example.
    Absent,
}

/// `labels` are further columns to read.
pub(crate) fn read(files: &[PathBuf], labels: &[&str]) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for path in files {
        warpwave_input::read_table(path, &KINDS, &[&COLUMNS, labels].concat(), |values| {
            records.extend(replies(&values, labels).map_err(|cause| refusal(path, records.len(), &cause))?);
            Ok(())
        })?;
    }
    Ok(records)
}

pub(crate) fn refusal(path: &Path, id: usize, cause: &str) -> Error {
    Error::Unreadable { input: path.display().to_string(), cause: format!("prediction {id}: {cause}") }
}

/// A record for each reply on one line: a request for several samples has several.
fn replies(values: &Map<String, Json>, labels: &[&str]) -> Result<Vec<Record>, String> {
    if values.is_empty() {
        return Err("it is empty, or its line is not one JSON object".into());
    }
    let value = |name: &str| values.get(name).unwrap_or(&Json::Null);
    let stated = |name: &str| as_text(value(name)).filter(|text| !text.is_empty());
    let example_id = stated("example_id").or_else(|| stated("custom_id").filter(|_| stated("row_id").is_none()));
    if number(value("piece"), "piece")?.is_some() {
        return Err(crate::references::PIECE.into());
    }
    let pair_id = number(value("pair_id"), "pair_id")?;
    let pair_id = pair_id.map(|id| id.try_into().map_err(|_| format!("{id} is no pair_id"))).transpose()?;
    let task = stated("task").map(|word| {
        Task::from_word(&word).ok_or_else(|| format!("`{}` is no task, such as sass-to-amdgcn", excerpt(&word)))
    });
    let task = task.transpose()?.or_else(|| Some(ExampleId::parse(example_id.as_deref()?)?.task));
    let key = Key { row_id: number(value("row_id"), "row_id")?, filename: stated("filename"), pair_id, example_id };
    let has_key = key.row_id.is_some() || key.filename.is_some() || key.example_id.is_some();
    let texts = (!has_key && (values.contains_key("predict") || values.contains_key("label"))).then(|| ExampleTexts {
        prompt: stated("prompt").unwrap_or_default(),
        label: stated("label").unwrap_or_default(),
    });
    let body = &value("response")["body"];
    let label = |&name: &&str| stated(name).or_else(|| as_text(&body[name]).filter(|_| name == MODEL));
    let record = Record { key, texts, task, reply: Reply::default(), labels: labels.iter().map(label).collect() };

    let ending = |reason: &Json| if reason == "length" { Ending::Length } else { Ending::Usual };
    let replies = match values.get("prediction").or(values.get("predict")) {
        None if values.contains_key("custom_id") => {
            let reply = |choice: &Json| Reply {
                text: text_of(if choice["message"].is_null() { &choice["text"] } else { &choice["message"] }),
                ending: ending(&choice["finish_reason"]),
            };
            let choices = body["choices"].as_array().filter(|choices| !choices.is_empty());
            let failed = || vec![Reply { text: String::new(), ending: Ending::Failed }];
            choices.map_or_else(failed, |choices| choices.iter().map(reply).collect())
        }
        written => {
            vec![Reply { text: written.map(text_of).unwrap_or_default(), ending: ending(value("finish_reason")) }]
        }
    };
    Ok(replies.into_iter().map(|reply| Record { reply, ..record.clone() }).collect())
}

/// A string, a message's content, or that of the last of some messages.
fn text_of(value: &Json) -> String {
    match value {
        Json::Object(message) => message.get("content").map(text_of).unwrap_or_default(),
        Json::Array(messages) if messages.last().is_some_and(Json::is_object) => text_of(&messages[messages.len() - 1]),
        _ => as_text(value).unwrap_or_default(),
    }
}

/// pandas makes floats of a column of whole numbers that has a gap, and NaN of the gap.
pub(crate) fn number(value: &Json, column: &str) -> Result<Option<i64>, String> {
    match as_text(value).unwrap_or_default().trim() {
        "" | "NaN" => Ok(None),
        text => {
            let whole = text.strip_suffix(".0").unwrap_or(text).parse();
            whole.map(Some).map_err(|_| format!("its {column}, `{}`, is not a whole number", excerpt(text)))
        }
    }
}
