//! What a job is asked to do.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use warpwave_schema::{ColumnName, Settings};

use crate::{Error, Result};

/// What a row can have: its cells, its labels, and the headers that `clean` has kept of loose files.
pub const FIELDS: [&str; ColumnName::ALL.len() + 3] = {
    let [a, b, c, d, e, f] = ColumnName::ALL;
    [a.as_str(), b.as_str(), c.as_str(), d.as_str(), e.as_str(), f.as_str(), "filename", "split", "included_headers"]
};

/// What a job is asked to do. How fast, and in how much memory, is up to [`Control`](crate::Control).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// The input's names for warpwave's columns, such as `cuda_device` → `cuda`.
    pub columns: BTreeMap<String, String>,
    /// The input's own columns to take into `rows`, `overview`, exports and scores.
    pub carry: Vec<String>,
    /// Index only this many rows, from the start.
    pub limit: Option<u64>,
    /// Also write one record per instruction.
    pub instructions: bool,
    /// Also run both sides of each pair, and write whether they compute the same.
    pub verify: bool,
    /// The seed, the effort and the tolerance of those runs.
    #[serde(skip_serializing_if = "Settings::is_default")]
    pub settings: Settings,
    /// Also link the instructions of each pair that do the same work.
    pub align: bool,
    /// The config of a Hub data set.
    pub config: Option<String>,
    /// The splits to take; all of them if empty.
    pub splits: Vec<String>,
    /// The architectures to take from binaries and from Triton's cache. Of a vendor that has none here, the newest is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub archs: Vec<String>,
    /// Leave out a file that cannot be read, and record that, instead of failing.
    pub skip_unreadable: bool,
    /// Other indexes, such as a benchmark's, whose overlap with this one is listed.
    pub against: Vec<PathBuf>,
    /// Discard whatever job the output folder holds.
    #[serde(skip)]
    pub overwrite: bool,
}

impl Options {
    /// Fails if they name a column that there is not.
    pub fn check(&self) -> Result<()> {
        self.settings.checked().map_err(|error| Error::Usage(error.to_string()))?;
        if !self.settings.is_default() && !self.verify && !self.align {
            return Err(Error::Usage("the seed, the effort and the tolerance are for --verify; add that".into()));
        }
        for (place, name) in self.carry.iter().enumerate() {
            if name.trim().is_empty() || self.carry[..place].iter().any(|earlier| earlier.eq_ignore_ascii_case(name)) {
                return Err(Error::Usage(format!("--carry takes each column's name once, and has {name:?}")));
            }
        }
        match self.columns.keys().find(|name| !FIELDS.contains(&name.as_str())) {
            Some(name) => Err(Error::Usage(format!("no column is called {name:?}; they are {}", FIELDS.join(", ")))),
            None => Ok(()),
        }
    }

    /// The input's name for each of [`FIELDS`].
    pub fn names(&self) -> [&str; FIELDS.len()] {
        FIELDS.map(|field| self.columns.get(field).map_or(field, String::as_str))
    }

    /// The first option that would make the parts of two jobs differ.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let options = [
            ("--column", self.names() == other.names()),
            ("--carry", self.carry == other.carry),
            ("--limit", self.limit == other.limit),
            ("--instructions", self.instructions == other.instructions),
            ("--verify", self.verify == other.verify),
            ("--seed", self.settings.seed == other.settings.seed),
            ("--effort", self.settings.effort == other.settings.effort),
            ("--tolerance", self.settings.tolerance == other.settings.tolerance),
            ("--align", self.align == other.align),
            ("--arch", self.archs == other.archs),
            ("--config", self.config == other.config),
        ];
        options.into_iter().find(|(_, same)| !same).map(|(name, _)| name)
    }
}
