//! One input of a job, as the manifest records it.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use warpwave_call::{Control, Error, Options, Result};

use crate::corpus::Corpus;
use crate::hub::Repo;
use crate::{loose, panics, read};

pub(crate) const DEMO: &[u8] = include_bytes!("../../../data/demo.parquet");
/// The low bits of a `row_id` are the row's number in its input.
pub(crate) const ROW_BITS: u32 = 32;

/// One file of rows, or one group of loose files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Its path within the folder or data set that was indexed.
    pub name: String,
    /// Where it lies.
    #[serde(flatten)]
    pub location: Location,
    /// Its size.
    pub bytes: u64,
    /// A digest of its content, wherever it lies.
    pub fingerprint: String,
    /// When a file too large to digest whole was last written, in nanoseconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub modified: Option<u64>,
    /// The split that the data set's card, or the file's name, puts it in.
    pub split: Option<String>,
    /// Rows indexed.
    pub rows: Option<u64>,
    /// Which of warpwave's columns it lacks.
    pub absent_columns: Vec<String>,
    /// Why it was left out, if it was.
    pub skipped: Option<String>,
}

/// Where an input lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the manifest shows each variant as it stands here")]
pub enum Location {
    Demo,
    File { path: PathBuf },
    Loose { root: PathBuf, programs: Vec<loose::ProgramFiles> },
    Hub { repo: String, revision: String, commit: String },
}

/// The `row_id` of a row, from its input's place in the job and its own place in that input.
pub fn row_id(input: usize, row: u64) -> i64 {
    ((input as i64) << ROW_BITS) + row as i64
}

impl Input {
    pub(crate) fn new(name: String, location: Location) -> Self {
        Self {
            name,
            location,
            bytes: 0,
            fingerprint: String::new(),
            modified: None,
            split: None,
            rows: None,
            absent_columns: vec![],
            skipped: None,
        }
    }

    /// Where it is, as a user would write it.
    pub fn address(&self) -> String {
        match &self.location {
            Location::Demo => self.name.clone(),
            Location::File { path } => path.display().to_string(),
            Location::Loose { root, .. } => root.display().to_string(),
            Location::Hub { repo, commit, .. } => format!("hf://datasets/{repo}@{commit}/{}", self.name),
        }
    }

    /// Whether opening it may take a download.
    pub fn is_remote(&self) -> bool {
        matches!(self.location, Location::Hub { .. })
    }

    /// Whether it can be opened without a download.
    pub fn is_at_hand(&self) -> bool {
        match &self.location {
            Location::Hub { repo, commit, .. } => Repo::Dataset(repo).is_cached(commit, &self.name, self.bytes),
            _ => true,
        }
    }

    /// Opens it for reading, after downloading it if it is on the Hub.
    pub fn open(&self, options: &Options, control: &mut Control) -> Result<Box<dyn Corpus>> {
        let path = match &self.location {
            Location::Demo => return self.guard(|| read::open_embedded(DEMO, options)),
            Location::Loose { root, programs } => {
                self.guard(|| loose::check_disassemblers(root, programs))?;
                return Ok(Box::new(loose::Loose::new(root, programs)));
            }
            Location::File { path } => path.clone(),
            Location::Hub { repo, commit, .. } => {
                Repo::Dataset(repo).fetch(commit, &self.name, Some(self.bytes), control)?
            }
        };
        self.guard(|| read::open(&path, options))
    }

    /// Runs a step of reading, and blames this input if it fails.
    pub fn guard<T>(&self, step: impl FnOnce() -> io::Result<T>) -> Result<T> {
        let outcome = panics::as_error(step);
        let printable = |cause: io::Error| cause.to_string().replace(char::is_control, " ");
        outcome.map_err(|cause| Error::Unreadable { input: self.address(), cause: printable(cause) })
    }
}
