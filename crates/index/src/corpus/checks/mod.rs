//! The checks that need the whole corpus. Each gives one finding per row concerned.

mod mixed;
mod repeated_filename;
mod split_overlap;

use warpwave_analysis::ColumnName;
use warpwave_analysis::record::{Finding, Severity};

use super::groups::Grouped;
use super::population::Population;
use super::roster::Roster;
use crate::Result;

/// The findings with their rows' `row_id`, in its order. `groups` are those of the rows and of the kernels.
pub(super) fn run(roster: &Roster, groups: [(&Population, &[Grouped]); 2]) -> Result<Vec<(i64, Finding)>> {
    let mut findings = Vec::new();
    repeated_filename::check(roster, &mut findings);
    mixed::check(roster, &mut findings)?;
    split_overlap::check(roster, groups, &mut findings)?;
    findings.sort_by_key(|(row_id, _)| *row_id);
    Ok(findings)
}

fn finding(check: &'static str, severity: Severity, column: Option<ColumnName>, message: String) -> Finding {
    Finding { check, severity, column, symbol: None, offset: None, message }
}
