//! One split of an export, as the examples that predictions are to answer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};
use warpwave_call::{Error, Result};
use warpwave_export::{ExampleId, Task};
use warpwave_store::{Index, PairKey};

use crate::predictions::{ExampleTexts, Record, number};
use crate::references::{Key, OTHER_INDEX, References};

/// The column by which each of an export's layouts is known.
const KINDS: [&str; 3] = ["row_id", "custom_id", "data_source"];
const COLUMNS: [&str; 12] = [
    "row_id",
    "pair_id",
    "filename",
    "name",
    "custom_id",
    "extra_info",
    "input",
    "output",
    "messages",
    "prompt",
    "completion",
    "reward_model",
];

pub(crate) struct TestSet {
    pub task: Task,
    pub files: Vec<PathBuf>,
    /// In the order of the files.
    examples: Vec<Example>,
    /// The place of each kernel's first example. A kernel that was cut into pieces has several.
    by_key: BTreeMap<PairKey, usize>,
}

struct Example {
    key: PairKey,
    filename: Option<String>,
    name: Option<String>,
    /// Without white space, which a tokenizer may change. Empty unless a prediction has only texts to be found by.
    input: String,
    output: String,
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

impl TestSet {
    /// `folder` is a split of an export of `index`, or the export itself, whose `test` is then meant.
    pub fn read(folder: &Path, index: &Index, needs_texts: bool) -> Result<Self> {
        const RECORD: &str = "export.json";
        let unusable = |cause: &str| Error::Unreadable { input: folder.display().to_string(), cause: cause.into() };
        let split = if folder.join(RECORD).exists() { folder.join("test") } else { folder.into() };
        let record = std::fs::read(split.join("..").join(RECORD)).ok();
        let record: Json = (record.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
            .ok_or_else(|| unusable("it is no split of an export; give a folder such as pairs/test"))?;
        // An export of version 0.1.0 names no index. Its examples' filenames and kernels must then agree.
        if record["index"].as_str().is_some_and(|identity| identity != index.manifest().identity()) {
            return Err(unusable(&format!("it {OTHER_INDEX}")));
        }
        let task = record["options"]["task"].as_str().and_then(Task::from_word);
        let task = task.ok_or_else(|| unusable("its export.json names no task"))?;

        let mut files = warpwave_input::table_files(&split)?;
        files.retain(|file| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"part-")));
        let mut examples = Vec::new();
        for file in files.iter().filter(|file| file.metadata().is_ok_and(|file| file.len() > 0)) {
            warpwave_input::read_table(file, &KINDS, &COLUMNS, |values| {
                examples.push(Example::of(values, needs_texts).ok_or_else(|| unusable("an example names no kernel"))?);
                Ok(())
            })?;
        }
        if examples.is_empty() {
            return Err(unusable("it has no examples"));
        }
        let by_key = examples.iter().enumerate().rev().map(|(place, example)| (example.key, place)).collect();
        Ok(Self { task, files, examples, by_key })
    }

    /// Its kernels, in order.
    pub fn keys(&self) -> impl Iterator<Item = PairKey> {
        self.by_key.keys().copied()
    }

    /// Those that a prediction is for: one, or without a `pair_id` all of a row's.
    pub fn kernels_of(&self, row_id: i64, pair_id: Option<u32>) -> impl Iterator<Item = PairKey> {
        let key = |pair_id| PairKey { row_id, pair_id };
        self.by_key.range(key(pair_id.unwrap_or(0))..=key(pair_id.unwrap_or(u32::MAX))).map(|(&key, _)| key)
    }

    /// Fails unless the index has each example's kernel, in a row of the same name.
    pub fn check_against(&self, references: &References) -> Result<()> {
        for Example { key, filename, name, .. } in &self.examples {
            let own = references.name_of(*key);
            let is_renamed = filename.is_some() && filename.as_deref() != references.filename(key.row_id);
            if own.is_none() || is_renamed || name.as_deref().is_some_and(|name| Some(name) != own) {
                let cause = format!("that of row {} {OTHER_INDEX}", key.row_id);
                return Err(Error::Unreadable { input: "the examples".into(), cause });
            }
        }
        Ok(())
    }

    /// Gives a key to each record that has only the texts of its example. The error is the place of one that fits none.
    pub fn identify(&self, records: &mut [Record]) -> Result<(), usize> {
        let mut by_output: FxHashMap<&str, Vec<&Example>> = FxHashMap::default();
        self.examples.iter().for_each(|example| by_output.entry(&example.output).or_default().push(example));
        for (place, record) in records.iter_mut().enumerate() {
            let Some(ExampleTexts { prompt, label }) = &record.texts else { continue };
            let prompt = squeezed(prompt);
            let label = squeezed(label);
            let is_asked = |example: &&Example| !example.input.is_empty() && prompt.contains(&example.input);
            // LLaMA-Factory keeps the examples' order, and cuts both texts at its limit of tokens.
            let in_turn = &self.examples[place % self.examples.len()];
            let is_cut_from = |example: &&Example| !label.is_empty() && example.output.starts_with(&label);
            let alike = by_output.get(label.as_str()).map_or(&[][..], Vec::as_slice);
            let found = (Some(in_turn).filter(|it| is_asked(it) && (label.is_empty() || is_cut_from(it))))
                .or_else(|| alike.iter().copied().find(is_asked))
                .or_else(|| self.examples.iter().filter(is_asked).max_by_key(|example| example.input.len()))
                .or_else(|| Some(in_turn).filter(is_cut_from))
                .or(if let [only] = alike { Some(*only) } else { None });
            let PairKey { row_id, pair_id } = found.ok_or(place)?.key;
            record.key = Key { row_id: Some(row_id), pair_id: Some(pair_id), ..Key::default() };
        }
        Ok(())
    }
}

impl Example {
    fn of(values: Map<String, Json>, keeps_texts: bool) -> Option<Self> {
        let record = Json::Object(values);
        let own = if record["extra_info"].is_object() { &record["extra_info"] } else { &record };
        let id = |name: &str| number(&own[name], name).ok().flatten();
        let key = match record["custom_id"].as_str().and_then(ExampleId::parse) {
            Some(id) => id.key,
            None => PairKey { row_id: id("row_id")?, pair_id: id("pair_id")?.try_into().ok()? },
        };
        let text = |pointers: &[&str]| {
            let found = pointers.iter().find_map(|pointer| record.pointer(pointer)?.as_str());
            found.filter(|_| keeps_texts).map(squeezed).unwrap_or_default()
        };
        Some(Self {
            key,
            filename: own["filename"].as_str().map(Into::into),
            name: own["name"].as_str().map(Into::into),
            input: text(&["/input", "/messages/0/content", "/prompt/0/content"]),
            output: text(&["/output", "/messages/1/content", "/completion/0/content", "/reward_model/ground_truth"]),
        })
    }
}
