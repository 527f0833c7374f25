//! A data set's card: the `configs` in the front matter of its `README.md`, or in `.huggingface.yaml`.

use std::path::PathBuf;

use globset::GlobMatcher;
use serde::Deserialize;
use serde_json::Value;
use warpwave_call::{Error, Result};

use super::splits::{SplitFile, TRAIN, infer, is_shown_by};
use super::walk::{WILDCARDS, glob};

pub(super) const CARD: &str = "README.md";
/// Its keys replace those of the card.
const SETTINGS: &str = ".huggingface.yaml";

/// One named set of a data set's files.
pub(super) struct Config {
    pub name: String,
    pub is_default: bool,
    /// Its `data_dir`, with a closing slash.
    folder: String,
    /// Its `data_files`; none if the files' names decide.
    patterns: Vec<Pattern>,
}

struct Pattern {
    split: String,
    glob: GlobMatcher,
}

impl Pattern {
    fn text(&self) -> &str {
        self.glob.glob().glob()
    }

    fn matches(&self, path: &str) -> bool {
        self.glob.is_match(path) && is_shown_by(self.text(), path)
    }
}

impl Config {
    /// Those of `files` that it has, once for each split that they are in.
    pub fn select<'a>(&self, files: &[&'a str]) -> Vec<SplitFile<'a>> {
        if self.patterns.is_empty() {
            return infer(files, &self.folder);
        }
        let mut selected = Vec::new();
        for &path in files {
            let patterns = self.patterns.iter().filter(|pattern| pattern.matches(path));
            selected.extend(patterns.map(|pattern| SplitFile::new(path, &pattern.split)));
        }
        selected.dedup();
        selected
    }

    /// Whether it names a file or folder that a walk of the data set would pass over.
    pub fn names_hidden_files(&self) -> bool {
        let texts = self.patterns.iter().map(Pattern::text).chain([self.folder.as_str()]);
        texts.flat_map(parts).any(|part| part.starts_with(['.', '_']))
    }

    /// The splits and the plain paths that it names, and that `taken` has no file for.
    pub fn unmet(&self, taken: &[SplitFile]) -> impl Iterator<Item = (&str, &str)> {
        let is_met = |pattern: &Pattern| {
            let mut files = taken.iter().filter(|file| file.split.as_ref() == Some(&pattern.split));
            files.any(|file| pattern.text().contains(WILDCARDS) || pattern.matches(file.path))
        };
        self.patterns.iter().filter(move |pattern| !is_met(pattern)).map(|pattern| (&*pattern.split, pattern.text()))
    }
}

/// The configs of a data set. `locate` gives the place on disk of one of its top files, if it has that file.
pub(super) fn read(mut locate: impl FnMut(&str) -> Result<Option<PathBuf>>) -> Result<Vec<Config>> {
    for name in [SETTINGS, CARD] {
        let Some(path) = locate(name)? else { continue };
        let bytes = std::fs::read(&path).map_err(Error::io(&path))?;
        let (text, _) = warpwave_formats::decode(&bytes);
        let yaml = if name == CARD { front_matter(&text) } else { text.into_owned() };
        let unclear = |cause| Error::Unclear {
            input: path.display().to_string(),
            cause: format!("its YAML cannot be read ({cause}); name the files instead"),
        };
        if let Some(configs) = configs(&yaml).map_err(unclear)? {
            return Ok(configs);
        }
    }
    Ok(vec![])
}

pub(super) fn front_matter(readme: &str) -> String {
    let mut lines = readme.trim_start().lines();
    if lines.next().map(str::trim_end) != Some("---") {
        return String::new();
    }
    lines.take_while(|line| line.trim_end() != "---").collect::<Vec<_>>().join("\n")
}

/// The configs of a YAML document, if it has that key.
pub(super) fn configs(yaml: &str) -> Result<Option<Vec<Config>>, String> {
    #[derive(Deserialize)]
    struct Document {
        configs: Option<Vec<Value>>,
    }

    let document: Option<Document> = yaml_serde::from_str(yaml).map_err(|cause| cause.to_string())?;
    let entries = document.and_then(|document| document.configs);
    entries.map(|entries| entries.into_iter().map(|entry| config(&merged(entry))).collect()).transpose()
}

/// Applies YAML's merge keys: `<<` gives a map, or a list of maps, whose entries count unless an earlier one does.
fn merged(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(merged).collect(),
        Value::Object(map) => {
            let mut map: serde_json::Map<_, _> = map.into_iter().map(|(key, value)| (key, merged(value))).collect();
            let bases = match map.shift_remove("<<") {
                Some(Value::Array(bases)) => bases,
                base => Vec::from_iter(base),
            };
            for (key, value) in bases.iter().filter_map(Value::as_object).flatten() {
                map.entry(key).or_insert_with(|| value.clone());
            }
            map.into()
        }
        scalar => scalar,
    }
}

fn config(entry: &Value) -> Result<Config, String> {
    let name = word(&entry["config_name"]).unwrap_or_else(|| "default".into());
    let is_default = name == "default" || entry["default"] == true;
    let folder = parts(entry["data_dir"].as_str().unwrap_or("")).map(|part| format!("{part}/")).collect();
    let mut config = Config { name, is_default, folder, patterns: vec![] };
    add_patterns(&mut config, &entry["data_files"], TRAIN)?;
    Ok(config)
}

/// `data_files` is a glob, a list, `{split: NAME, path: FILES}` or `{NAME: FILES}`.
fn add_patterns(config: &mut Config, files: &Value, split: &str) -> Result<(), String> {
    match files {
        Value::String(pattern) => {
            let pattern = format!("{}{}", config.folder, parts(pattern).collect::<Vec<_>>().join("/"));
            let glob = glob(&pattern).map_err(|cause| cause.to_string())?;
            config.patterns.push(Pattern { split: split.into(), glob });
            Ok(())
        }
        Value::Array(items) => items.iter().try_for_each(|item| add_patterns(config, item, split)),
        Value::Object(entry) if entry.contains_key("path") => {
            add_patterns(config, &files["path"], word(&files["split"]).as_deref().unwrap_or(TRAIN))
        }
        Value::Object(splits) => splits.iter().try_for_each(|(split, files)| add_patterns(config, files, split)),
        _ => Ok(()),
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !matches!(*part, "" | "."))
}

/// YAML reads a name such as `2024` as a number.
fn word(value: &Value) -> Option<String> {
    value.as_str().map(String::from).or_else(|| value.as_number().map(ToString::to_string))
}
