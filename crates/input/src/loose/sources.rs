//! The programs of a source tree, for a compiler.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use warpwave_call::{Error, Options, Result};

use super::column::{HEADERS, extension_is, read};
use super::group::{ProgramFiles, group_names, names_under};
use crate::find::folder_files;
use crate::paths::common_folder;

const GPU_SOURCES: [&str; 2] = ["cu", "hip"];
/// These are compiled only if they define a kernel.
const PLAIN_SOURCES: [&str; 4] = ["cpp", "cc", "cxx", "c"];

/// Sources that belong together across vendors, each with the headers that it includes.
pub struct SourceTree {
    /// The folder that the programs' paths start from.
    pub root: PathBuf,
    /// They have only their source columns.
    pub programs: Vec<ProgramFiles>,
    /// What a user should know of how they were found.
    pub notes: Vec<String>,
}

impl SourceTree {
    /// Finds the sources among these files and folders. Those in `listed` are compiled whatever their names.
    pub fn find(paths: &[PathBuf], listed: &BTreeSet<PathBuf>) -> Result<Self> {
        let mut files = Vec::new();
        let mut anchors = Vec::new();
        for given in paths {
            let not_found =
                |_| Error::NotFound { input: given.display().to_string(), cause: "no such file or folder".into() };
            let path = given.canonicalize().map_err(not_found)?;
            if path.is_dir() {
                files.extend(folder_files(&path)?.iter().map(|name| path.join(name)));
                anchors.push(path.join("any"));
            } else {
                files.push(path.clone());
                anchors.push(path);
            }
        }
        let root = common_folder(anchors.iter().map(PathBuf::as_path));
        let all = names_under(&root, &files);
        let is_source = |name: &&String| is_source(&root.join(name), listed);
        let sources: BTreeSet<String> = all.iter().filter(is_source).cloned().collect();
        let mut notes = Vec::new();
        let programs = group_names(&root, &sources, &all, &Options::default(), &mut notes);
        if programs.is_empty() {
            let cause = "it holds no CUDA or HIP source: no .cu or .hip file, and no C++ file with a kernel".into();
            return Err(Error::NotFound { input: root.display().to_string(), cause });
        }
        Ok(Self { root, programs, notes })
    }
}

fn is_source(path: &Path, listed: &BTreeSet<PathBuf>) -> bool {
    let mentions_kernels = || {
        let bytes = read(path).unwrap_or_default();
        ["__global__", "<<<", "hipLaunchKernelGGL"]
            .iter()
            .any(|mark| memchr::memmem::find(&bytes, mark.as_bytes()).is_some())
    };
    extension_is(path, &GPU_SOURCES)
        || listed.contains(path) && !extension_is(path, &HEADERS)
        || extension_is(path, &PLAIN_SOURCES) && mentions_kernels()
}
