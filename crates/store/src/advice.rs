//! What to tell a user whose job found no kernel.

use warpwave_schema::ColumnName;
use warpwave_schema::record::PairStatus;

use crate::manifest::Manifest;

const COMPILE: &str = "\
Compile the programs, and index the result. That needs nvcc and hipcc, but no GPU:
  warpwave compile SOURCES -o built
  warpwave index built -o out --verify";

impl Manifest {
    /// What was found and what to do next, if no listing had a kernel.
    pub fn advice(&self) -> Option<String> {
        if self.counts.kernels() > 0 || self.counts.tables.get("rows").is_none_or(|&rows| rows == 0) {
            return None;
        }
        let read = || self.inputs.iter().filter(|input| input.skipped.is_none());
        let is_there = |column: &&str| read().any(|input| !input.absent_columns.iter().any(|absent| absent == column));
        let columns: Vec<&str> = ColumnName::ALL.into_iter().map(ColumnName::as_str).filter(is_there).collect();
        let defined = match self.counts.pairs_by_status.get(PairStatus::SourceOnly.as_str()) {
            None | Some(0) => String::new(),
            Some(1) => " The sources define 1 kernel, which is in pairs as source_only.".into(),
            Some(count) => format!(" The sources define {count} kernels, which are in pairs as source_only."),
        };
        let found = format!("Found {}", columns.join(", "));
        Some(if columns.iter().any(|column| column.ends_with("_device")) {
            format!(
                "{found}, but no kernel in any device listing.{defined}\nThe report's findings say why, row by row."
            )
        } else {
            format!(
                "{found}, but no device listing (SASS, PTX or AMDGCN), which kernels are counted and paired by.{defined}\n\
                 {COMPILE}\nIf the listings are in a column of another name, give it with --column cuda_device=NAME."
            )
        })
    }
}
