//! Groups loose files into programs, each of which is a row.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use warpwave_call::{Error, Options, Result};
use warpwave_schema::ColumnName;
use warpwave_schema::record::Vendor;

use super::column::{Placed, place};
use super::headers::{Headers, Include, Tree};
use super::names::{ProgramFolder, stem};
use crate::paths::{common_folder, describe, folder, identity, slashed};

/// The files of one row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub filename: String,
    /// The headers of each source, by column.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, Vec<Include>>,
    /// Paths under the root, by column.
    #[serde(flatten)]
    pub files: BTreeMap<String, String>,
}

impl Program {
    /// Every file that its row is made of.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.values().chain(self.headers.values().flatten().map(|header| &header.path))
    }
}

/// The folder that holds all of `paths`, and their programs. It adds to `notes` which files were left out or stand alone.
pub(crate) fn group(paths: &[PathBuf], options: &Options, notes: &mut Vec<String>) -> Result<(PathBuf, Vec<Program>)> {
    let root = common_folder(paths.iter().map(PathBuf::as_path));
    let mut seen = HashSet::new();
    let distinct = paths.iter().filter(|path| seen.insert(identity(path)));
    let names: BTreeSet<String> = distinct.map(|path| slashed(path.strip_prefix(&root).unwrap_or(path))).collect();
    let (mut placed, mut left) = place_all(&root, &names, options);
    if placed.is_empty() {
        return Err(Error::NotFound {
            input: root.display().to_string(),
            cause: "it holds no source or listing".into(),
        });
    }
    let mut tree = Tree::new(&root, &names);
    let sources = placed.iter().filter(|file| is_source(file.column));
    let mut headers: BTreeMap<String, Headers> =
        sources.map(|it| (it.path.clone(), tree.headers_of(&it.path))).collect();
    let included = included_files(&headers);
    drop_included(&mut placed, &included);
    left.retain(|path| !included.contains(path));

    let Grouped { mut programs, alone, replaced } = programs(placed);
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
        (replaced, "left out, as its program also has SASS"),
        (over_limit, "read without some of its headers, which are too many or too large"),
    ] {
        notes.extend((!paths.is_empty()).then(|| format!("{fate}: {}", describe(paths.iter().map(String::as_str)))));
    }
    Ok((root, programs))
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
    let is_program = |file: &Placed| !file.is_second_choice && compiled.contains(&program(file));
    placed.retain(|file| !is_source(file.column) || !included.contains(&file.path) || is_program(file));
}

/// The files that have a column, and the names of the others.
fn place_all(root: &Path, names: &BTreeSet<String>, options: &Options) -> (Vec<Placed>, Vec<String>) {
    let folders = names.iter().map(|name| ProgramFolder::of(name));
    let vendor_folders: HashSet<(String, Vendor)> = folders.filter_map(|it| Some((it.path, it.vendor?))).collect();
    let (mut placed, mut left) = (Vec::new(), Vec::new());
    for name in names {
        let ProgramFolder { path, vendor, .. } = ProgramFolder::of(name);
        let twin_vendor = vendor
            .filter(|_| [Vendor::Cuda, Vendor::Hip].iter().all(|&it| vendor_folders.contains(&(path.clone(), it))));
        match place(&root.join(name), name.clone(), twin_vendor, options) {
            Ok(Some(file)) => placed.push(file),
            Ok(None) => left.push(name.clone()),
            Err(cause) => left.push(format!("{name} ({cause})")),
        }
    }
    (placed, left)
}

struct Grouped {
    /// In the order of their names.
    programs: Vec<Program>,
    /// The files that found their column taken, and are programs by themselves.
    alone: Vec<String>,
    /// The PTX of programs that have SASS.
    replaced: Vec<String>,
}

fn programs(placed: Vec<Placed>) -> Grouped {
    let named_folders = placed.iter().map(|file| ProgramFolder::of(&file.path)).filter(|it| it.names_program);
    let folders_name_programs = named_folders.map(|it| it.path).collect::<HashSet<_>>().len() > 1;
    let mut stems: BTreeMap<String, Vec<Placed>> = BTreeMap::new();
    for file in placed {
        stems.entry(stem(&file.path).into()).or_default().push(file);
    }
    let (mut programs, mut alone) = (BTreeMap::<String, Program>::new(), Vec::new());
    let (mut with_sass, mut replaced) = (HashSet::new(), Vec::new());
    for (stem, mut files) in stems {
        files.sort_by_key(|file| file.is_second_choice);
        // One program may be spread over `src/` and `build/`. Folders that each have a `main.cu` are programs.
        let firsts = || files.iter().filter(|file| !file.is_second_choice);
        let columns: BTreeSet<_> = firsts().map(|file| file.column).collect();
        let by_folder =
            firsts().map(|file| (file.column, folder(&file.path))).collect::<BTreeSet<_>>().len() > columns.len();
        for Placed { path, column, is_second_choice } in files {
            let home = ProgramFolder::of(&path);
            let is_named_by_folder = by_folder || (folders_name_programs && home.names_program);
            let mut filename = format!("{}{stem}", if is_named_by_folder { home.path.as_str() } else { "" });
            if column == ColumnName::CudaDevice && !is_second_choice {
                with_sass.insert(filename.clone());
            } else if column == ColumnName::CudaDevice && with_sass.contains(&filename) {
                replaced.push(path);
                continue;
            }
            if programs.get(&filename).is_some_and(|program| program.files.contains_key(column.as_str())) {
                filename = format!("./{path}");
                alone.push(path.clone());
            }
            let program = programs.entry(filename.clone()).or_insert(Program { filename, ..Program::default() });
            program.files.insert(column.as_str().into(), path);
        }
    }
    Grouped { programs: programs.into_values().collect(), alone, replaced }
}
