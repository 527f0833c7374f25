//! `<command>.json`, which marks a folder as that command's output and lists the files that it wrote.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use warpwave_call::{Error, Result};

use crate::checksum::{self, Checksums};
use crate::folder::Folder;
use crate::manifest::TOOL_VERSION;
use crate::stage::is_inside;

#[derive(Deserialize)]
struct StoredRecord {
    #[serde(rename = "warpwave_version")]
    _version: String,
    files: Option<Checksums>,
}

pub(super) fn name(command: &str) -> String {
    format!("{command}.json")
}

pub(super) fn json(details: Value, files: &Checksums) -> String {
    let mut record = Map::from_iter([("warpwave_version".to_owned(), json!(TOOL_VERSION))]);
    if let Value::Object(details) = details {
        record.extend(details);
    }
    record.insert("files".into(), json!(files));
    format!("{:#}\n", Value::Object(record))
}

/// The files that the folder's record lists; `None` if it has no record of this command.
pub(super) fn read(folder: &Folder, command: &str) -> Result<Option<Checksums>> {
    let Ok(Some(stored)) = folder.read::<StoredRecord>(&name(command)) else { return Ok(None) };
    let mut files = match stored.files {
        Some(files) => files,
        None => unlisted_export(folder)?,
    };
    files.retain(|name, _| is_inside(name));
    Ok(Some(files))
}

/// Version 0.1.0 did not list the files of an export, so they are told by their names and contents.
fn unlisted_export(folder: &Folder) -> Result<Checksums> {
    let mut names = Vec::new();
    for split in ["train", "validation", "test"] {
        for extension in ["parquet", "jsonl"] {
            let numbered = (0..).map(|number| format!("{split}/part-{number:05}.{extension}"));
            names.extend(numbered.take_while(|name| holds_examples(&folder.join(name))));
        }
    }
    let card = fs::read_to_string(folder.join("README.md")).unwrap_or_default();
    let card_ends = ["| Its translation. |\n", "answer with the output. |\n"];
    if card.starts_with("---\ntask_categories:") && card_ends.iter().any(|end| card.ends_with(end)) {
        names.push("README.md".into());
    }
    let with_checksum = |name: String| {
        let path = folder.join(&name);
        Ok((name, checksum::of_file(&path).map_err(Error::io(&path))?))
    };
    names.into_iter().map(with_checksum).collect()
}

fn holds_examples(path: &Path) -> bool {
    const LINE_START: &[u8] = b"{\"row_id\":";
    let Ok(file) = File::open(path) else { return false };
    if path.extension().is_some_and(|extension| extension == "jsonl") {
        let mut start = Vec::new();
        return file.take(LINE_START.len() as u64).read_to_end(&mut start).is_ok() && LINE_START.starts_with(&start);
    }
    // A table that another tool has saved again keeps its description, but not its writer's name.
    ParquetRecordBatchReaderBuilder::try_new(file).is_ok_and(|part| {
        let writer = part.metadata().file_metadata().created_by().unwrap_or_default();
        writer.starts_with("parquet-rs") && part.schema().metadata().get("description").is_some()
    })
}
