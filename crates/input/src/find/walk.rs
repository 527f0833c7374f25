//! Walks folders and globs on disk, by name, through links, and past warpwave's own outputs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use walkdir::{DirEntry, WalkDir};
use warpwave_call::{Error, Result, is_output};

use crate::paths::slashed;

pub(super) const WILDCARDS: [char; 3] = ['*', '?', '['];

/// A glob in which only `**` crosses folders.
pub(super) fn glob(pattern: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(GlobBuilder::new(pattern).literal_separator(true).backslash_escape(false).build()?.compile_matcher())
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// The files and folders below `root`, without those that `admit` refuses and what they hold.
///
/// Each link is followed once. Folders that all link to each other would else be walked in every order.
fn walk(root: &Path, mut admit: impl FnMut(&DirEntry) -> bool) -> impl Iterator<Item = Result<PathBuf>> {
    let mut followed = HashSet::new();
    let is_new = move |entry: &DirEntry| {
        let is_linked_folder = entry.path_is_symlink() && entry.file_type().is_dir();
        admit(entry) && (!is_linked_folder || followed.insert(crate::paths::identity(entry.path())))
    };
    let entries = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(is_new).filter_map(move |entry| match entry {
        Ok(entry) => (entry.file_type().is_file() || entry.file_type().is_dir()).then(|| Ok(entry.into_path())),
        Err(cause) if cause.loop_ancestor().is_some() => None,
        // A link to nowhere is an input that cannot be read, and is named as one.
        Err(cause) => Some(match cause.path() {
            Some(path) if !path.is_dir() => Ok(path.into()),
            path => Err(Error::Io { path: path.unwrap_or(root).into(), cause: cause.into() }),
        }),
    })
}

/// Whether an entry is a folder that warpwave wrote.
fn is_ours(entry: &DirEntry) -> bool {
    entry.file_type().is_dir() && is_output(entry.path())
}

/// The paths of the files in an input folder.
pub(crate) fn folder_files(root: &Path) -> Result<Vec<String>> {
    let paths: Vec<PathBuf> = walk(root, |entry| !is_hidden(entry) && !is_ours(entry)).collect::<Result<_>>()?;
    let files = paths.iter().filter(|path| !path.is_dir());
    Ok(files.map(|path| slashed(path.strip_prefix(root).unwrap_or(path))).collect())
}

/// `place` if it is a file, and else every file below it that can be reached.
pub(crate) fn files_under(place: &Path) -> impl Iterator<Item = PathBuf> {
    std::iter::once(place.to_owned()).chain(walk(place, |_| true).flatten()).filter(|path| path.is_file())
}

/// The files and folders that a glob matches. As in a shell, a hidden name is matched only by a part that starts with a dot.
pub(super) fn matches(pattern: &str) -> Result<Vec<PathBuf>> {
    let (wants_folders, slashed_pattern) = (pattern.ends_with('/'), slashed(Path::new(pattern)));
    let first_wildcard = slashed_pattern.find(WILDCARDS).unwrap_or(slashed_pattern.len());
    let (root, rest) = slashed_pattern.split_at(crate::paths::folder(&slashed_pattern[..first_wildcard]).len());
    let root = Path::new(if root.is_empty() { "." } else { root });
    let mut parts: Vec<&str> = rest.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    // A folder is read with all that is below it anyway.
    let ends_deep = parts.pop_if(|last| *last == "**").is_some();
    if !root.is_dir() || parts.is_empty() {
        return Ok(Vec::from_iter(root.is_dir().then(|| root.into())));
    }

    let compile = |text: &str| glob(text).map_err(|cause| Error::Usage(format!("{pattern}: {cause}")));
    let whole = compile(&parts.join("/"))?;
    let leading = parts.iter().take_while(|part| **part != "**").map(|part| compile(part));
    let leading: Vec<GlobMatcher> = leading.collect::<Result<_>>()?;
    let dotted = parts.iter().filter(|part| part.starts_with('.')).map(|part| compile(part));
    let dotted: Vec<GlobMatcher> = dotted.collect::<Result<_>>()?;
    let admit = |entry: &DirEntry| {
        let name = entry.file_name();
        let may_match = leading.get(entry.depth() - 1).map_or(parts.contains(&"**"), |part| part.is_match(name));
        may_match && (!is_hidden(entry) || dotted.iter().any(|part| part.is_match(name))) && !is_ours(entry)
    };
    let mut found: Vec<PathBuf> = walk(root, admit).collect::<Result<_>>()?;
    found.retain(|path| path.strip_prefix(root).is_ok_and(|below| whole.is_match(below)));
    found.retain(|path| path.is_dir() || !(wants_folders || ends_deep));
    Ok(found)
}
