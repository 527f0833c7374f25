//! What a folder on disk holds: corpus files, or loose sources and listings.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde_json::Value;
use warpwave_call::{Options, STATE};

use super::card::Config;
use super::choose::is_metadata;
use super::walk::files_under;
use crate::paths::{file_name, folder, slashed};
use crate::read::{self, Format};
use crate::{loose, panics};

/// A folder is read in the first of these that it has a corpus in, since CSV and JSON files often lie beside one.
const FORMATS: [&[Format]; 4] =
    [&[Format::Parquet, Format::JsonLines], &[Format::Arrow], &[Format::Json], &[Format::Csv]];

pub(super) enum Content<'a> {
    CorpusFiles(Vec<&'a str>),
    LooseFiles,
    Nothing,
}

pub(super) fn is_index(root: &Path) -> bool {
    root.join(STATE).join("plan.json").exists() || json(&root.join("manifest.json"))["tool_version"].is_string()
}

fn json(path: &Path) -> Value {
    std::fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// Looks at the files `paths` of the folder `root`.
pub(super) fn content<'a>(root: &Path, paths: &[&'a str], options: &Options) -> Content<'a> {
    let mut visible = paths.to_vec();
    visible.retain(|path| !is_passed_over(path));
    let opens = |path: &str| panics::as_error(|| read::open(&root.join(path), options)).is_ok();
    visible.retain(|path| !is_metadata(path) || opens(path));
    drop_unsaved(root, &mut visible);
    let of_formats = |formats: &[Format]| {
        let is_of = |path: &&str| Format::of_name(path).is_some_and(|format| formats.contains(&format));
        visible.iter().copied().filter(is_of).collect::<Vec<_>>()
    };
    let is_corpus = |path: &&str| Format::of_name(path) == Some(Format::Parquet) || opens(path);
    let choices = FORMATS.map(of_formats);
    if let Some(files) = choices.iter().find(|files| files.iter().any(is_corpus)) {
        Content::CorpusFiles(files.clone())
    } else if paths.iter().any(|path| loose::is_code(&root.join(path), options)) {
        Content::LooseFiles
    } else {
        // Opening them will say what is wrong with them.
        choices.into_iter().find(|files| !files.is_empty()).map_or(Content::Nothing, Content::CorpusFiles)
    }
}

/// Besides dotted names, Spark keeps its unfinished files under `_temporary`.
fn is_passed_over(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with(['.', '_']))
}

/// The corpus files that [`content`] passes over, and that one of `configs` asks for by name.
pub(super) fn hidden_files(root: &Path, configs: &[Config]) -> Vec<String> {
    let asking: Vec<&Config> = configs.iter().filter(|config| config.names_hidden_files()).collect();
    if asking.is_empty() {
        return vec![];
    }
    let all = files_under(root).map(|path| slashed(path.strip_prefix(root).unwrap_or(&path)));
    let is_asked_for = |path: &str| asking.iter().any(|config| !config.select(&[path]).is_empty());
    all.filter(|path| is_passed_over(path) && Format::of_name(path).is_some() && is_asked_for(path)).collect()
}

/// `save_to_disk` lists its files in `state.json`. Other Arrow files beside them are caches of `map` and `filter`.
fn drop_unsaved(root: &Path, paths: &mut Vec<&str>) {
    let mut saved: BTreeMap<&str, HashSet<String>> = BTreeMap::new();
    for state in paths.iter().filter(|path| file_name(path) == "state.json") {
        if let Some(files) = json(&root.join(state))["_data_files"].as_array() {
            saved.insert(
                folder(state),
                files.iter().filter_map(|it| it["filename"].as_str()).map(String::from).collect(),
            );
        }
    }
    paths.retain(|path| {
        let is_unsaved = saved.get(folder(path)).is_some_and(|names| !names.contains(file_name(path)));
        !(is_unsaved && Format::of_name(path) == Some(Format::Arrow))
    });
}

/// The split of a file of a `DatasetDict`, which `save_to_disk` writes with a folder for each split.
pub(super) fn saved_split(root: &Path, path: &str) -> Option<String> {
    let file = root.join(path);
    let folder = file.parent().filter(|_| Format::of_name(path) == Some(Format::Arrow))?;
    let is_split = folder.parent()?.join("dataset_dict.json").is_file();
    is_split.then(|| folder.file_name()?.to_str().map(String::from))?
}
