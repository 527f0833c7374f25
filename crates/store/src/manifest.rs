//! `manifest.json`: what was indexed, how, and what came of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use warpwave_call::Options;
use warpwave_input::Input;
use warpwave_schema::ColumnName;
use warpwave_schema::record::PairStatus;
use warpwave_schema::table::CarriedColumn;

use crate::checksum::Checksums;

/// The version of the folder's layout, and of what its values mean. Every earlier version can be read.
pub const FORMAT_VERSION: u32 = 3;
/// The version of warpwave.
pub const TOOL_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The last file that a job writes: a folder is finished when it has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The [`FORMAT_VERSION`] of the writer.
    pub format_version: u32,
    /// The version of warpwave that wrote it.
    pub tool_version: String,
    /// The inputs, in order: a row's `row_id` is its input's place here times 2³², plus its number in that input.
    pub inputs: Vec<Input>,
    /// The job's options.
    pub options: Options,
    /// The input's own columns that end `rows` and `overview`.
    #[serde(default)]
    pub carried: Vec<CarriedColumn>,
    /// What was written.
    pub counts: Counts,
    /// The checksum of each part of each table. Formats 1 and 2 list none.
    #[serde(default)]
    pub files: Checksums,
}

impl Manifest {
    /// The manifest of a job that this version ran.
    pub fn new(
        inputs: Vec<Input>,
        options: Options,
        carried: Vec<CarriedColumn>,
        counts: Counts,
        files: Checksums,
    ) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            tool_version: TOOL_VERSION.into(),
            inputs,
            options,
            carried,
            counts,
            files,
        }
    }

    /// A digest that is the same for two indexes if their `row_id`s name the same rows: that of the inputs' content in
    /// their order, and of which columns were read.
    pub fn identity(&self) -> String {
        let fingerprints: Vec<&str> = self.inputs.iter().map(|input| input.fingerprint.as_str()).collect();
        let named = serde_json::json!([fingerprints, self.options.names()[..ColumnName::ALL.len()]]);
        format!("{:08x}", xxhash_rust::xxh3::xxh3_64(named.to_string().as_bytes()) as u32)
    }
}

impl Counts {
    /// Kernels that a listing has, a pair counting once. One that only a source defines is not among them.
    pub fn kernels(&self) -> u64 {
        let compiled = self.pairs_by_status.iter().filter(|(status, _)| *status != PairStatus::SourceOnly.as_str());
        compiled.map(|(_, count)| count).sum()
    }
}

/// The totals of a job.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// Records in each table that the folder has.
    #[serde(flatten)]
    pub tables: BTreeMap<String, u64>,
    /// Rows without an `error` finding.
    pub usable_rows: u64,
    /// Records of `pairs`, by `status`.
    pub pairs_by_status: BTreeMap<String, u64>,
    /// Records of `findings`, by `severity`.
    pub findings_by_severity: BTreeMap<String, u64>,
    /// Records of `verdicts`, by `verdict`; empty without that table.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub verdicts_by_verdict: BTreeMap<String, u64>,
    /// Those that are `unknown`, by `reason`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unknowns_by_reason: BTreeMap<String, u64>,
}
