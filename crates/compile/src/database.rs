//! `compile_commands.json`, in which a build system lists its commands. They are read, and never run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use warpwave_call::{Error, Result};
use warpwave_schema::record::Vendor;

use crate::flags::BuildFlags;

const FILE_NAME: &str = "compile_commands.json";

#[derive(Deserialize)]
struct DatabaseEntry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// How a build compiles one source.
pub(crate) struct BuildCommand {
    /// Whose compiler it uses; `None` for a plain C++ compiler.
    pub vendor: Option<Vendor>,
    pub flags: BuildFlags,
}

/// The databases in these source folders, and in their folders whose names have `build` in them.
pub(crate) fn find(sources: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for source in sources.iter().filter(|source| source.is_dir()) {
        let below = source.read_dir().into_iter().flatten().flatten();
        let mut builds: Vec<PathBuf> = below
            .filter(|entry| entry.file_name().to_string_lossy().contains("build"))
            .map(|entry| entry.path())
            .collect();
        builds.sort();
        folders.extend([source.clone()].into_iter().chain(builds));
    }
    folders.into_iter().map(|folder| folder.join(FILE_NAME)).filter(|path| path.is_file()).collect()
}

/// The commands of each source, by its real path.
pub(crate) fn read(databases: &[PathBuf]) -> Result<BTreeMap<PathBuf, Vec<BuildCommand>>> {
    let mut commands: BTreeMap<PathBuf, Vec<BuildCommand>> = BTreeMap::new();
    for given in databases {
        let path = if given.is_dir() { given.join(FILE_NAME) } else { given.clone() };
        let unreadable = |cause: String| Error::Unreadable { input: path.display().to_string(), cause };
        let bytes = std::fs::read(&path).map_err(Error::io(&path))?;
        let entries: Vec<DatabaseEntry> = serde_json::from_slice(&bytes)
            .map_err(|cause| unreadable(format!("it is no list of commands: {cause}")))?;
        let home = std::path::absolute(&path).map_err(Error::io(&path))?.with_file_name("");
        for entry in entries {
            let folder = home.join(&entry.directory);
            let Ok(source) = folder.join(&entry.file).canonicalize() else { continue };
            let words = entry.arguments.or_else(|| shlex::split(entry.command.as_deref()?));
            let words =
                words.ok_or_else(|| unreadable(format!("the command for {} cannot be read", entry.file.display())))?;
            let words = with_option_files(&words, &folder);
            commands
                .entry(source)
                .or_default()
                .push(BuildCommand { vendor: vendor_of(&words), flags: BuildFlags::of(&words, &folder) });
        }
    }
    Ok(commands)
}

/// CMake puts nvcc's include folders into a file, which it names with `--options-file`. Others write `@file`.
fn with_option_files(words: &[String], folder: &Path) -> Vec<String> {
    let mut all = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let file = match &**word {
            "--options-file" | "-optf" => words.next().map(String::as_str),
            _ => word.strip_prefix('@').or(word.strip_prefix("--options-file=")),
        };
        let path = file.map(|file| folder.join(file)).filter(|path| path.is_file());
        match path.and_then(|path| shlex::split(&std::fs::read_to_string(path).ok()?)) {
            Some(more) => all.extend(more),
            None => all.push(word.clone()),
        }
    }
    all
}

fn vendor_of(words: &[String]) -> Option<Vendor> {
    let is_program =
        |name: &str| words.iter().take(2).any(|word| Path::new(word).file_stem().is_some_and(|stem| stem == name));
    let names_hip = words.windows(2).any(|pair| pair[0] == "-x" && pair[1] == "hip");
    if is_program("nvcc") {
        Some(Vendor::Cuda)
    } else {
        (is_program("hipcc") || names_hip || words.iter().any(|word| word.starts_with("--offload-arch=gfx")))
            .then_some(Vendor::Hip)
    }
}
