//! Which of a data set's files are its rows, and in which split. It knows paths only, on the Hub or on disk.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use warpwave_call::{Error, Result};

use super::card::Config;
use super::splits::{SplitFile, infer, is_shown_by, split_by_name, split_of_word};
use crate::paths::{common_folder, describe, file_name, slashed};
use crate::read::Format;

/// How the user pointed at the files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// By a data set's name alone, which means what it means to `load_dataset`.
    Repository,
    /// By a folder on disk, which is taken whole unless its card says otherwise.
    Folder,
    /// By a path or a glob within a data set, which outranks its default config.
    Files,
}

/// The data files of one thing that the user named.
pub(super) struct DataSet<'a> {
    /// As the user wrote it.
    pub source: &'a str,
    pub scope: Scope,
    pub files: &'a [&'a str],
    pub configs: &'a [Config],
    /// The splits that the user asked for; none for all.
    pub wanted_splits: &'a [String],
}

impl<'a> DataSet<'a> {
    /// Chooses among the files, and adds to `notes` those that are left out.
    pub fn choose(&self, wanted_config: Option<&str>, notes: &mut Vec<String>) -> Result<Vec<SplitFile<'a>>> {
        let config = self.config(wanted_config)?;
        let (mut taken, reason) = match (config, wanted_config, self.scope) {
            (Some(config), ..) => (config.select(self.files), format!("not in config {}", config.name)),
            (None, _, Scope::Repository) => {
                let base = wanted_config.map_or(String::new(), |folder| format!("{folder}/"));
                (infer(self.files, &base), "`load_dataset` would leave them out".into())
            }
            (None, ..) => (self.whole(wanted_config), "not in the chosen folder".into()),
        };
        if self.scope == Scope::Repository {
            self.keep_commonest_format(&mut taken)?;
        }
        let paths: HashSet<&str> = taken.iter().map(|file| file.path).collect();
        let left = describe(self.files.iter().copied().filter(|path| !paths.contains(path) && is_shown_by("", path)));
        if taken.is_empty() {
            return Err(
                self.unclear(format!("its config names none of its files; add the path of those you want: {left}"))
            );
        }
        if let Some(config) = config.filter(|_| self.scope != Scope::Files)
            && let Some((split, pattern)) = config.unmet(&taken).find(|(split, _)| self.is_wanted(split))
        {
            let cause = format!("its split {split} has no readable file for {pattern}");
            return Err(self.unclear(format!("{cause}; choose other splits with --split, or name the files")));
        }
        if !left.is_empty() {
            notes.push(format!("{}: left out, as {reason}: {left}", self.source));
        }
        if paths.iter().any(|path| path.split('/').any(|part| part.starts_with("partial-"))) {
            notes.push(format!("{}: a partial-* folder holds only the first 5 GB of its split", self.source));
        }
        Ok(taken)
    }

    /// The card's config that applies. A data set without any has its top folders for configs.
    fn config(&self, wanted: Option<&str>) -> Result<Option<&Config>> {
        let names: BTreeSet<&str> = match self.configs {
            [] => self.files.iter().filter_map(|path| top_folder(path)).collect(),
            configs => configs.iter().map(|config| config.name.as_str()).collect(),
        };
        let listed = match self.configs {
            [] => Vec::from_iter(names.iter().copied()).join(", "),
            configs => Vec::from_iter(configs.iter().map(|config| config.name.as_str())).join(", "),
        };
        match (wanted, self.configs) {
            (Some(name), _) if !names.contains(name) => {
                Err(self.unclear(format!("it has no config {name:?}; it has [{listed}]")))
            }
            (Some(name), configs) => Ok(configs.iter().find(|config| config.name == name)),
            (None, _) if self.scope == Scope::Files => Ok(None),
            (None, [] | [_]) => Ok(self.configs.first()),
            (None, configs) => configs.iter().find(|config| config.is_default).map(Some).ok_or_else(|| {
                self.unclear(format!("it has the configs {listed} and no default; choose one with --config"))
            }),
        }
    }

    /// Every file, or every file of one top folder, in the split that any config or its name gives it.
    fn whole(&self, folder: Option<&str>) -> Vec<SplitFile<'a>> {
        let mut given = BTreeMap::new();
        for file in self.configs.iter().flat_map(|config| config.select(self.files)) {
            given.entry(file.path).or_insert(file.split);
        }
        let files = self.files.iter().filter(|path| folder.is_none() || top_folder(path) == folder);
        files
            .map(|&path| SplitFile { path, split: given.remove(path).unwrap_or_else(|| split_by_name(path)) })
            .collect()
    }

    /// `datasets` reads one format. To it, `.json` and `.jsonl` files are of the same, and metadata has no vote.
    fn keep_commonest_format(&self, files: &mut Vec<SplitFile>) -> Result<()> {
        let mut counts: BTreeMap<(bool, Option<Format>), usize> = BTreeMap::new();
        for file in files.iter() {
            *counts.entry((is_metadata(file.path), Format::of_name(file.path))).or_default() += 1;
        }
        let family = |format| if format == Some(Format::Json) { Some(Format::JsonLines) } else { format };
        let rank =
            |&((is_metadata, format), count): &((bool, Option<Format>), usize)| (is_metadata, Reverse(count), format);
        let commonest = counts.into_iter().min_by_key(rank).and_then(|((_, format), _)| family(format));
        let others: Vec<_> = files.extract_if(.., |file| family(Format::of_name(file.path)) != commonest).collect();
        let kept: HashSet<_> = files.iter().map(|file| &file.split).collect();
        let is_lost = |file: &&SplitFile| !is_metadata(file.path) && !kept.contains(&file.split);
        let mut lost = others.iter().filter(is_lost).filter_map(|file| Some((file.split.as_deref()?, file.path)));
        match lost.find(|(split, _)| self.is_wanted(split)) {
            Some((split, path)) => Err(self.unclear(format!(
                "its split {split} ({path}) is in another format than the others; name the files with a path or a glob"
            ))),
            None => Ok(()),
        }
    }

    fn is_wanted(&self, split: &str) -> bool {
        self.wanted_splits.is_empty() || self.wanted_splits.iter().any(|wanted| wanted == split)
    }

    fn unclear(&self, cause: String) -> Error {
        Error::Unclear { input: self.source.into(), cause }
    }
}

fn top_folder(path: &str) -> Option<&str> {
    path.split_once('/').map(|(top, _)| top)
}

/// Whether a file has a name that `datasets` keeps for a table about other files.
pub(super) fn is_metadata(path: &str) -> bool {
    matches!(file_name(path), "metadata.csv" | "metadata.jsonl" | "metadata.parquet")
}

/// A warning if some of the files look like a second copy of the others: in another tree, in another format, or
/// outside the splits that the others are in.
pub(super) fn repeat_warning(files: &[SplitFile]) -> Option<String> {
    let root = slashed(&common_folder(files.iter().map(|file| Path::new(file.path))));
    let is_partition = |folder: &str| folder.contains('=') || split_of_word(&folder.to_lowercase()).is_some();
    let mut trees: BTreeMap<Option<&str>, BTreeSet<&str>> = BTreeMap::new();
    let mut formats: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for file in files {
        let below = file.path.strip_prefix(&root).unwrap_or(file.path).trim_start_matches('/');
        let tree = top_folder(below).filter(|top| !is_partition(top)).unwrap_or(".");
        trees.entry(file.split.as_deref()).or_default().insert(tree);
        let extensions = file_name(file.path).find('.').map_or(0, |dot| file_name(file.path).len() - dot);
        let (stem, extension) = file.path.split_at(file.path.len() - extensions);
        formats.entry(stem).or_default().extend(extension.rsplit('.').next());
    }
    let is_named_all = |file: &SplitFile| {
        matches!(file_name(file.path).split('.').next(), Some("all" | "full" | "merged" | "combined"))
    };
    let kinds = if trees.values().any(|trees| trees.len() > 1) {
        "several folders"
    } else if trees.len() > 1 && trees.contains_key(&None) {
        "files in a split and files in none"
    } else if formats.values().any(|formats| formats.len() > 1) {
        "files of one name in two formats"
    } else if formats.len() > 1 && files.iter().any(is_named_all) {
        "a file that is named as if it held the others"
    } else {
        return None;
    };
    let paths: BTreeSet<&str> = files.iter().map(|file| file.path).collect();
    Some(format!("taking {kinds}, which may repeat each other, so that rows count twice: {}", describe(paths)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::find::card::{configs, front_matter};

    const FILES: [&str; 3] = ["data/train-00000-of-00001.parquet", "more/a/test.parquet", "more/b.parquet"];

    fn chosen(card: &str, files: &[&str], config: Option<&str>) -> Result<Vec<String>> {
        let configs = configs(&front_matter(card)).unwrap().unwrap_or_default();
        let data_set = DataSet { source: "it", scope: Scope::Repository, files, configs: &configs, wanted_splits: &[] };
        let chosen = data_set.choose(config, &mut Vec::new())?;
        Ok(chosen.into_iter().map(|file| format!("{} {}", file.path, file.split.unwrap_or_default())).collect())
    }

    #[test]
    fn every_form_of_data_files_is_followed() {
        for (files, expected) in [
            ("data_files: more/*.parquet", "more/b.parquet train"),
            ("data_files: [./more/a/*]", "more/a/test.parquet train"),
            ("data_dir: more/", "more/a/test.parquet test"),
            ("description: none", "data/train-00000-of-00001.parquet train"),
            ("data_files: [{split: 2024, path: [more/b.*]}]", "more/b.parquet 2024"),
            ("data_files: {held_out: '**/test.*'}", "more/a/test.parquet held_out"),
        ] {
            let card = format!("---\r\nconfigs:\r\n- config_name: only\r\n  {files}\r\n---\r\n# Text: [");
            assert_eq!(chosen(&card, &FILES, None).unwrap(), [expected], "{files}");
        }
    }

    #[test]
    fn a_config_is_the_cards_or_a_top_folder() {
        assert_eq!(chosen("", &FILES, Some("more")).unwrap(), ["more/a/test.parquet test"]);
        let card = "---\nconfigs:\n- {config_name: a, data_dir: data}\n- {config_name: b, data_dir: more}\n---";
        assert!(chosen(card, &FILES, None).unwrap_err().to_string().contains("configs a, b"));
    }

    #[test]
    fn only_the_commonest_format_is_taken() {
        assert_eq!(chosen("", &["a.csv", "a.parquet"], None).unwrap(), ["a.parquet train"]);
        assert_eq!(chosen("", &["a.csv", "b.csv", "c.parquet"], None).unwrap(), ["a.csv train", "b.csv train"]);
        let described = ["a/metadata.jsonl", "b/metadata.jsonl", "c.parquet.gzip"];
        assert_eq!(chosen("", &described, None).unwrap(), ["c.parquet.gzip train"]);
        assert!(chosen("", &["train.parquet", "test.csv"], None).unwrap_err().to_string().contains("split test"));
    }

    #[test]
    fn merge_keys_are_applied_to_any_depth() {
        let card = "---\na: &a {data_dir: more, data_files: '*'}\nb: &b {<<: *a, data_files: 'a/*'}\nconfigs: [{<<: [*b]}]\n---";
        assert_eq!(chosen(card, &FILES, None).unwrap(), ["more/a/test.parquet train"]);
    }

    #[test]
    fn a_hidden_folder_opens_only_to_a_config_that_names_it() {
        let files = [".a/x.parquet", ".a/.y.parquet", "__b/x.parquet", "c/x.parquet"];
        for (entry, expected) in
            [("data_files: '*/*'", 3), ("data_files: .a/*", 0), ("data_dir: .a", 0), ("data_dir: __b", 2)]
        {
            let card = format!("---\nconfigs:\n- {entry}\n---");
            assert_eq!(chosen(&card, &files, None).unwrap(), [format!("{} train", files[expected])], "{entry}");
        }
    }

    #[test]
    fn a_split_or_a_named_file_that_is_missing_is_refused() {
        let choose = |files| chosen(&format!("---\nconfigs:\n- data_files: {files}\n---"), &FILES, None);
        assert!(choose("{train: data/*, test: gone/*}").unwrap_err().to_string().contains("split test"));
        assert!(choose("[data/*, gone.parquet]").unwrap_err().to_string().contains("gone.parquet"));
        assert!(choose("[data/*, gone/*]").is_ok());
    }

    #[test]
    fn what_may_be_a_second_copy_is_warned_of() {
        let warns = |paths: &[&str]| {
            let files: Vec<_> = paths.iter().map(|&path| SplitFile { path, split: split_by_name(path) }).collect();
            repeat_warning(&files).is_some()
        };
        for paths in [
            ["a/x.pq", "b/x.pq"],
            ["d/a/train.pq", "d/train.pq"],
            ["train.pq", "x.pq"],
            ["x.pq", "x.jsonl"],
            ["0.pq", "all.pq"],
        ] {
            assert!(warns(&paths), "{paths:?}");
        }
        for paths in [["train/x.pq", "test/x.pq"], ["d/0.pq", "d/1.pq"], ["k=1/x.pq", "k=2/x.pq"], ["x.0.pq", "x.1.pq"]]
        {
            assert!(!warns(&paths), "{paths:?}");
        }
    }
}
