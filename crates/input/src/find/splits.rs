//! The splits that files' names put them in, by the rules of the `datasets` library.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::paths::{file_name, folder};

pub(super) const TRAIN: &str = "train";

/// A file's path in its data set, and its split.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SplitFile<'a> {
    pub path: &'a str,
    pub split: Option<String>,
}

impl<'a> SplitFile<'a> {
    pub fn new(path: &'a str, split: &str) -> Self {
        Self { path, split: Some(split.into()) }
    }
}

pub(super) fn split_of_word(word: &str) -> Option<&'static str> {
    match word {
        "train" | "training" => Some(TRAIN),
        "validation" | "valid" | "val" | "dev" => Some("validation"),
        "test" | "testing" | "eval" | "evaluation" => Some("test"),
        _ => None,
    }
}

/// The splits whose words stand in `text`, between the characters that `datasets` takes to end a word.
fn splits_in(text: &str) -> BTreeSet<&'static str> {
    text.split(|c: char| c.is_ascii_digit() || "-._ /".contains(c)).filter_map(split_of_word).collect()
}

/// `test_easy` of `test_easy-00000-of-00004.parquet`.
fn shard_prefix(name: &str) -> Option<&str> {
    static SHARD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^([^/]+)-[0-9]{5}-of-[0-9]{5}[^/]*\.[^/]*$").expect("a valid pattern"));
    Some(SHARD.captures(name)?.get(1)?.as_str())
}

/// Dotted names, and folders that start with `__`, are hidden unless the `pattern` that matched `path` names them.
pub(super) fn is_shown_by(pattern: &str, path: &str) -> bool {
    let dotted = |text: &str| text.split('/').filter(|part| part.starts_with('.')).count();
    let special = |text: &str| folder(text).split('/').filter(|part| part.starts_with("__")).count();
    dotted(path) <= dotted(pattern) && special(path) <= special(pattern)
}

/// The files below the folder `base` that `load_dataset` takes when no card names them: those of the first rule that
/// finds any. A file whose name has the words of two splits is in both.
pub(super) fn infer<'a>(files: &[&'a str], base: &str) -> Vec<SplitFile<'a>> {
    let rules: [fn(&str) -> Vec<&str>; 4] = [
        |path| Vec::from_iter(path.strip_prefix("data/").and_then(shard_prefix)),
        |path| Vec::from_iter(splits_in(folder(path))),
        |path| Vec::from_iter(splits_in(file_name(path))),
        |_| vec![TRAIN],
    ];
    for rule in rules {
        let mut taken = Vec::new();
        for &path in files.iter().filter(|path| is_shown_by(base, path)) {
            let splits = path.strip_prefix(base).map(rule).unwrap_or_default();
            taken.extend(splits.into_iter().map(|split| SplitFile::new(path, split)));
        }
        if !taken.is_empty() {
            return taken;
        }
    }
    vec![]
}

/// The split of a file that is taken whatever its neighbours are called. Its name counts before its folders'.
pub(super) fn split_by_name(path: &str) -> Option<String> {
    if let Some(prefix) = shard_prefix(file_name(path)) {
        let is_variant = prefix.split_once('_').is_some_and(|(word, _)| split_of_word(word).is_some());
        if is_variant || folder(path) == "data/" {
            return Some(prefix.into());
        }
    }
    path.to_lowercase().rsplit('/').find_map(|part| {
        let mut splits: BTreeSet<_> = part.split(|c: char| !c.is_alphabetic()).filter_map(split_of_word).collect();
        splits.pop_first().filter(|_| splits.is_empty()).map(String::from)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inferred(files: &[&str]) -> Vec<String> {
        infer(files, "").into_iter().map(|file| format!("{} {}", file.path, file.split.unwrap())).collect()
    }

    #[test]
    fn the_first_rule_that_finds_files_leaves_out_the_rest() {
        let mut files = vec!["all.pq", "dev.pq", "my-test/train.pq", "data/x_y-00000-of-00001-ab.pq"];
        for expected in
            ["data/x_y-00000-of-00001-ab.pq x_y", "my-test/train.pq test", "dev.pq validation", "all.pq train"]
        {
            assert_eq!(inferred(&files), [expected]);
            files.pop();
        }
    }

    #[test]
    fn a_split_is_a_whole_word() {
        for (path, split) in [
            ("x/val/0.parquet", Some("validation")),
            ("test/Train2.jsonl", Some("train")),
            ("latest.parquet", None),
            ("train_test.parquet", None),
            ("data/x-00000-of-00001.pq", Some("x")),
            ("test_easy-00000-of-00001.pq", Some("test_easy")),
            ("test/data-00000-of-00001.arrow", Some("test")),
        ] {
            assert_eq!(split_by_name(path).as_deref(), split, "{path}");
        }
    }
}
