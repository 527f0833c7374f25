//! Findings by check, with example rows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_analysis::checks;
use warpwave_call::Result;
use warpwave_schema::record::{Finding, Severity};
use warpwave_schema::{ColumnName, projection};
use warpwave_store::Index;

use super::table::fold;
use super::tally::{Lowest, Merge, entry, merged};
use crate::wording::clip;

#[derive(Serialize)]
pub struct CheckFindings {
    pub check: String,
    pub severity: &'static str,
    pub findings: u64,
    pub rows: u64,
    /// What the check finds, and what to do; null for one that this version does not know.
    pub finds: Option<&'static str>,
    pub remedy: Option<&'static str>,
    pub examples: Vec<FindingExample>,
}

#[derive(Serialize)]
pub struct FindingExample {
    pub row_id: i64,
    pub filename: Option<String>,
    pub column: Option<String>,
    pub message: String,
}

pub struct Findings {
    /// Errors first, and within a severity the commonest first.
    pub checks: Vec<CheckFindings>,
    /// The rows that each check found, at any severity.
    pub rows_by_check: BTreeMap<String, u64>,
    /// The rows with a `split_overlap` finding, in order.
    pub across_splits: Vec<i64>,
}

impl Findings {
    pub fn count(&self, severity: Severity) -> u64 {
        self.checks.iter().filter(|check| check.severity == severity.as_str()).map(|check| check.findings).sum()
    }
}

/// Counts rows whose records come one after another.
#[derive(Default)]
struct RowCounter {
    count: u64,
    last: Option<i64>,
}

impl RowCounter {
    fn add(&mut self, row_id: i64) {
        self.count += u64::from(self.last.replace(row_id) != Some(row_id));
    }
}

impl Merge for RowCounter {
    // No row's records span two parts.
    fn merge(&mut self, later: Self) {
        self.count += later.count;
    }
}

merged! {
    struct OfCheck {
        findings: u64,
        rows: RowCounter,
        examples: Lowest<i64, FindingExample, 5>,
    }
}

merged! {
    struct FindingTally {
        by_severity: [BTreeMap<String, OfCheck>; Severity::ALL.len()],
        by_check: BTreeMap<String, RowCounter>,
        across_splits: Vec<i64>,
    }
}

projection! {
    struct TalliedFinding from Finding {
        row_id: i64,
        filename: Option<String>,
        check: String,
        severity: Severity,
        column: Option<ColumnName>,
        message: String,
    }
}

fn add(
    tally: &mut FindingTally,
    TalliedFinding { row_id, filename, check, severity, column, message }: TalliedFinding,
) {
    let found = entry(&mut tally.by_severity[severity as usize], &check);
    found.findings += 1;
    found.rows.add(row_id);
    entry(&mut tally.by_check, &check).add(row_id);
    found.examples.offer(row_id, || FindingExample {
        row_id,
        filename: filename.as_deref().map(clip),
        column: column.map(|column| column.to_string()),
        message: clip(&message),
    });
    if check == "split_overlap" {
        tally.across_splits.push(row_id);
    }
}

pub fn read(index: &Index) -> Result<Findings> {
    let tally = fold(index, add)?;
    let mut all = Vec::new();
    for (severity, found) in Severity::ALL.into_iter().zip(tally.by_severity) {
        let first = all.len();
        all.extend(found.into_iter().map(|(name, found)| {
            let known = checks::ALL.iter().find(|check| check.name == name);
            CheckFindings {
                check: clip(&name),
                severity: severity.as_str(),
                findings: found.findings,
                rows: found.rows.count,
                finds: known.map(|check| check.finds),
                remedy: known.map(|check| check.remedy),
                examples: found.examples.0.into_values().collect(),
            }
        }));
        all[first..].sort_by_key(|check| Reverse(check.rows));
    }
    let rows_by_check = tally.by_check.into_iter().map(|(name, rows)| (clip(&name), rows.count)).collect();
    Ok(Findings { checks: all, rows_by_check, across_splits: tally.across_splits })
}
