//! Groups loose files into programs, each of which is a row.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use warpwave_call::{Error, Options, Result};
use warpwave_formats::{LaunchNote, decode, ptx};
use warpwave_schema::ColumnName;
use warpwave_schema::record::Vendor;

use super::binary::{BinaryChoice, note_on_archs};
use super::column::{Placed, Preference, place, read};
use super::headers::{Headers, Include, Tree};
use super::names::{ProgramFolder, binary_stem, stem};
use super::triton;
use crate::paths::{common_folder, describe, folder, identity, slashed};

/// The files of one row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramFiles {
    /// The row's name.
    pub filename: String,
    /// The headers of each source, and the PTX beside the SASS, by column.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, Vec<Include>>,
    /// For each column whose file is a binary, the architecture that is taken from it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub binaries: BTreeMap<String, String>,
    /// For a device column, the lines that are added to its listing to say how its kernels are launched.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub launch_notes: BTreeMap<String, String>,
    /// Paths under the root, by column.
    #[serde(flatten)]
    pub files: BTreeMap<String, String>,
}

impl ProgramFiles {
    /// Every file that its row is made of.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.values().chain(self.headers.values().flatten().map(|header| &header.path))
    }

    /// Gives a binary its device column, and its fatbin the host column if that is free.
    pub(super) fn add_binary(&mut self, path: String, binary: &BinaryChoice) {
        let host = ColumnName::HOSTS[binary.vendor];
        let has_host = binary.has_fatbin && !self.files.contains_key(host.as_str());
        for column in [ColumnName::DEVICES[binary.vendor]].into_iter().chain(has_host.then_some(host)) {
            self.files.insert(column.as_str().into(), path.clone());
            self.binaries.insert(column.as_str().into(), binary.arch.clone());
        }
    }
}

/// The folder that holds all of `paths`, and their programs. It adds to `notes` which files were left out or stand alone.
pub(crate) fn group(
    paths: &[PathBuf],
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<(PathBuf, Vec<ProgramFiles>)> {
    let root = common_folder(paths.iter().map(PathBuf::as_path));
    let mut names = names_under(&root, paths);
    let earlier_notes = notes.len();
    let mut programs = triton::take(&root, &mut names, options, notes);
    programs.extend(group_names(&root, &names, &names, options, notes));
    if programs.is_empty() {
        let reasons: String = notes[earlier_notes..].iter().map(|note| format!("; {note}")).collect();
        let cause = format!("it holds no source or listing that can be read{reasons}");
        return Err(Error::NotFound { input: root.display().to_string(), cause });
    }
    Ok((root, programs))
}

/// The paths of these files from `root`, each file once.
pub(super) fn names_under(root: &Path, paths: &[PathBuf]) -> BTreeSet<String> {
    let mut seen = HashSet::new();
    let distinct = paths.iter().filter(|path| seen.insert(identity(path)));
    distinct.map(|path| slashed(path.strip_prefix(root).unwrap_or(path))).collect()
}

/// The programs that the files `names` make. Their headers are looked for among `all`.
pub(super) fn group_names(
    root: &Path,
    names: &BTreeSet<String>,
    all: &BTreeSet<String>,
    options: &Options,
    notes: &mut Vec<String>,
) -> Vec<ProgramFiles> {
    let (mut placed, mut left) = place_all(root, names, options, notes);
    let binaries = || placed.iter().filter_map(|file| file.binary.as_ref());
    let other_archs = binaries().flat_map(|binary| binary.others.clone()).collect();
    notes.extend(note_on_archs(&binaries().map(|binary| binary.arch.clone()).collect(), &other_archs));
    let mut tree = Tree::new(root, all);
    let sources = placed.iter().filter(|file| is_source(file.column));
    let mut headers: BTreeMap<String, Headers> =
        sources.map(|it| (it.path.clone(), tree.headers_of(&it.path))).collect();
    let included = included_files(&headers);
    drop_included(&mut placed, &included);
    left.retain(|path| !included.contains(path));

    let Grouped { mut programs, alone, replaced } = programs(root, placed);
    let mut over_limit = Vec::new();
    for program in &mut programs {
        for (column, path) in &program.files {
            let Headers { found, is_cut } = headers.remove(path).unwrap_or_default();
            program.headers.extend((!found.is_empty()).then(|| (column.clone(), found)));
            over_limit.extend(is_cut.then(|| path.clone()));
        }
    }
    for (paths, fate) in [
        (left, "left out, as no GPU source or listing"),
        (alone, "in a row of its own, as its column is taken"),
        (replaced, "left out, as its program also has SASS or AMDGCN"),
        (over_limit, "read without some of its headers, which are too many or too large"),
    ] {
        notes.extend((!paths.is_empty()).then(|| format!("{fate}: {}", describe(paths.iter().map(String::as_str)))));
    }
    programs
}

fn is_source(column: ColumnName) -> bool {
    matches!(column, ColumnName::CudaSource | ColumnName::HipSource)
}

/// The files that are read as part of a source that nothing includes. Sources that only include each other are not.
fn included_files(headers: &BTreeMap<String, Headers>) -> HashSet<String> {
    let paths = |headers: &Headers| headers.found.iter().map(|header| header.path.clone()).collect::<Vec<_>>();
    let any: HashSet<String> = headers.values().flat_map(paths).collect();
    headers.iter().filter(|(source, _)| !any.contains(*source)).flat_map(|(_, headers)| paths(headers)).collect()
}

/// An included file is no program, unless it was also compiled by itself.
fn drop_included(placed: &mut Vec<Placed>, included: &HashSet<String>) {
    let program = |file: &Placed| (folder(&file.path).to_owned(), stem(&file.path).to_owned());
    let compiled: HashSet<_> = placed.iter().filter(|file| !is_source(file.column)).map(program).collect();
    let is_program = |file: &Placed| file.preference == Preference::Text && compiled.contains(&program(file));
    placed.retain(|file| !is_source(file.column) || !included.contains(&file.path) || is_program(file));
}

/// The files that have a column, and the names of those that have none. `notes` gets those that cannot be read.
fn place_all(
    root: &Path,
    names: &BTreeSet<String>,
    options: &Options,
    notes: &mut Vec<String>,
) -> (Vec<Placed>, Vec<String>) {
    let folders = names.iter().map(|name| ProgramFolder::of(name));
    let vendor_folders: HashSet<(String, Vendor)> = folders.filter_map(|it| Some((it.path, it.vendor?))).collect();
    let (mut placed, mut left) = (Vec::new(), Vec::new());
    let mut unreadable: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for name in names {
        let ProgramFolder { path, vendor, .. } = ProgramFolder::of(name);
        let twin_vendor = vendor
            .filter(|_| [Vendor::Cuda, Vendor::Hip].iter().all(|&it| vendor_folders.contains(&(path.clone(), it))));
        match place(&root.join(name), name.clone(), twin_vendor, options) {
            Ok(Some(file)) => placed.push(file),
            Ok(None) => left.push(name.clone()),
            Err(cause) => unreadable.entry(cause.to_string()).or_default().push(name),
        }
    }
    notes.extend(unreadable.into_iter().map(|(cause, names)| format!("left out {}: {cause}", describe(names))));
    (placed, left)
}

struct Grouped {
    /// In the order of their names.
    programs: Vec<ProgramFiles>,
    /// The files that found their column taken, and are programs by themselves.
    alone: Vec<String>,
    /// The PTX and the binaries of programs that have something better.
    replaced: Vec<String>,
}

fn programs(root: &Path, placed: Vec<Placed>) -> Grouped {
    let named_folders = placed.iter().map(|file| ProgramFolder::of(&file.path)).filter(|it| it.names_program);
    let folders_name_programs = named_folders.map(|it| it.path).collect::<HashSet<_>>().len() > 1;
    let mut programs = BTreeMap::<String, ProgramFiles>::new();
    let mut alone = Vec::new();
    let mut replaced = Vec::new();
    for (stem, mut files) in by_stem(placed) {
        files.sort_by_key(|file| file.preference);
        // One program may be spread over `src/` and `build/`. Folders that each have a `main.cu` are programs.
        let firsts = || files.iter().filter(|file| file.preference != Preference::Fallback);
        let kinds: BTreeSet<_> = firsts().map(|file| (file.column, file.preference)).collect();
        let places: BTreeSet<_> = firsts().map(|file| (file.column, file.preference, folder(&file.path))).collect();
        let by_folder = places.len() > kinds.len();
        let mut best = BTreeMap::new();
        for Placed { path, column, preference, binary } in files {
            let home = ProgramFolder::of(&path);
            let is_named_by_folder = by_folder || (folders_name_programs && home.names_program);
            let mut filename = format!("{}{stem}", if is_named_by_folder { home.path.as_str() } else { "" });
            if column.is_device() && *best.entry((filename.clone(), column)).or_insert(preference) < preference {
                if let Some(program) = programs.get_mut(&filename).filter(|_| preference == Preference::Fallback) {
                    program
                        .launch_notes
                        .extend(required_blocks(&root.join(&path)).map(|notes| (column.to_string(), notes)));
                    if column == ColumnName::CudaDevice && !program.headers.contains_key(column.as_str()) {
                        program.headers.insert(column.to_string(), vec![Include { name: path.clone(), path }]);
                        continue;
                    }
                }
                replaced.push(path);
                continue;
            }
            if programs.get(&filename).is_some_and(|program| program.files.contains_key(column.as_str())) {
                filename = format!("./{path}");
                alone.push(path.clone());
            }
            let program =
                programs.entry(filename.clone()).or_insert(ProgramFiles { filename, ..ProgramFiles::default() });
            match binary {
                Some(binary) => program.add_binary(path, &binary),
                None => drop(program.files.insert(column.as_str().into(), path)),
            }
        }
    }
    Grouped { programs: programs.into_values().collect(), alone, replaced }
}

/// A binary for each vendor, and nothing else, are one program whatever they are called.
fn by_stem(placed: Vec<Placed>) -> BTreeMap<String, Vec<Placed>> {
    let stem_of =
        |file: &Placed| if file.binary.is_some() { binary_stem(&file.path) } else { stem(&file.path) }.to_owned();
    if let [a, b] = &placed[..]
        && a.binary.is_some()
        && b.binary.is_some()
        && a.column != b.column
    {
        return [(stem_of(a), placed)].into();
    }
    let mut stems: BTreeMap<String, Vec<Placed>> = BTreeMap::new();
    for file in placed {
        stems.entry(stem_of(&file)).or_default().push(file);
    }
    stems
}

/// A launch note for each kernel of a PTX file that has `.reqntid`; `None` if there is none.
fn required_blocks(path: &Path) -> Option<String> {
    let bytes = read(path).ok()?;
    let (text, _) = decode(&bytes);
    let note = |function: &ptx::Function| {
        let threads = function.max_threads.filter(|_| text[function.span.clone()].contains(".reqntid"))?;
        Some(LaunchNote { symbol: function.symbol, threads, shared_bytes: None }.to_string())
    };
    let notes: String = ptx::parse(&text).functions.iter().filter_map(note).collect();
    (!notes.is_empty()).then_some(notes)
}
