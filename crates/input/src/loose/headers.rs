//! Finds the headers that a source includes from its own tree.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde::{Deserialize, Serialize};
use warpwave_formats::{decode, source};

use super::column::read;
use super::names::ProgramFolder;
use crate::paths::{file_name, folder};

/// The most headers that are read for one source, and the most bytes that they may have together.
const HEADERS: usize = 256;
const HEADER_BYTES: u64 = 16 << 20;

/// One header of a source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Include {
    /// As the `#include` writes it.
    pub name: String,
    /// Its path under the root.
    pub path: String,
}

/// A source's headers, the nearest first.
#[derive(Default)]
pub(super) struct Headers {
    pub found: Vec<Include>,
    /// Whether one was left unread for the limits.
    pub is_cut: bool,
}

/// The files under one root. No path outside it is ever opened.
pub(super) struct Tree<'a> {
    root: &'a Path,
    /// The folders of each program: `sort-cuda/` and `sort-hip/` for `sort/`.
    twins: HashMap<String, BTreeSet<&'a str>>,
    by_file_name: HashMap<&'a str, Vec<&'a str>>,
    /// What each file includes, since many sources share a header.
    includes: HashMap<String, Vec<String>>,
}

impl<'a> Tree<'a> {
    pub fn new(root: &'a Path, paths: &'a BTreeSet<String>) -> Self {
        let mut tree = Self { root, twins: HashMap::new(), by_file_name: HashMap::new(), includes: HashMap::new() };
        for path in paths {
            tree.twins.entry(ProgramFolder::of(path).path).or_default().insert(folder(path));
            tree.by_file_name.entry(file_name(path)).or_default().push(path);
        }
        tree
    }

    /// The headers that `source` includes, directly or through one another.
    pub fn headers_of(&mut self, source: &str) -> Headers {
        let (mut headers, mut bytes) = (Headers::default(), 0);
        let mut includer = Some(source.to_owned());
        for next in 0.. {
            let Some(path) = includer else { break };
            for name in self.includes_in(&path) {
                let is_known = headers.found.iter().any(|header| header.name == name);
                let Some(found) = self.resolve(&name, &path, source).filter(|found| !is_known && found != source)
                else {
                    continue;
                };
                let size = self.root.join(&found).metadata().map_or(0, |file| file.len());
                if headers.found.len() < HEADERS && bytes + size <= HEADER_BYTES {
                    bytes += size;
                    headers.found.push(Include { name, path: found });
                } else {
                    headers.is_cut = true;
                }
            }
            includer = headers.found.get(next).map(|header| header.path.clone());
        }
        headers
    }

    fn includes_in(&mut self, path: &str) -> Vec<String> {
        let scan = || {
            let bytes = read(&self.root.join(path)).unwrap_or_default();
            let (text, _) = decode(&bytes);
            // Only these lines are split into tokens, as a source may hold a table of many megabytes.
            let directives = text.lines().filter(|line| line.trim_start().starts_with('#') && line.contains("include"));
            directives.flat_map(source::includes).map(|name| name.trim_matches(['<', '>', '"']).to_owned()).collect()
        };
        self.includes.entry(path.into()).or_insert_with(scan).clone()
    }

    /// The file that `includer` means by `name`. The compiler's `-I` options are unknown, so the usual ones are tried.
    fn resolve(&self, name: &str, includer: &str, source: &str) -> Option<String> {
        let home = folder(source);
        let twins = self.twins.get(&ProgramFolder::of(source).path).into_iter().flatten();
        let beside = [folder(includer), home].into_iter().chain(twins.copied()).map(String::from);
        let above = home.rmatch_indices('/').map(|(slash, _)| &home[..=slash]).chain([""]);
        let above = above.flat_map(|up| ["", "include/", "inc/"].map(|below| format!("{up}{below}")));
        let mut places = beside.chain(above).filter_map(|folder| join(&folder, name));
        places.find(|path| self.root.join(path).is_file()).or_else(|| self.only_one_below(home, name))
    }

    /// The file `name` anywhere below a folder, if there is just one.
    fn only_one_below(&self, folder: &str, name: &str) -> Option<String> {
        let namesakes = self.by_file_name.get(file_name(name))?.iter();
        let mut below = namesakes.filter(|path| path.starts_with(folder) && Path::new(path).ends_with(name));
        below.next().filter(|_| below.next().is_none()).map(|path| path.to_string())
    }
}

/// `name` as seen from `folder`; none if it is absolute or leads out of the root.
fn join(folder: &str, name: &str) -> Option<String> {
    if name.starts_with(['/', '\\']) || name.contains(':') {
        return None;
    }
    let mut parts: Vec<&str> = folder.split_terminator('/').collect();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
