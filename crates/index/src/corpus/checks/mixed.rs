//! Rows built for another architecture, or by another compiler, than most.

use warpwave_analysis::ColumnName;
use warpwave_analysis::record::Finding;

use super::{Roster, finding};
use crate::Result;

/// The check, the column of `rows` that it reads, and the input column behind that.
const COMPARED: [(&str, &str, ColumnName); 5] = [
    ("mixed_architectures", "sass_arch", ColumnName::CudaDevice),
    ("mixed_architectures", "amdgcn_arch", ColumnName::HipDevice),
    ("mixed_compilers", "cuda_host_compiler", ColumnName::CudaHost),
    ("mixed_compilers", "hip_host_compiler", ColumnName::HipHost),
    ("mixed_compilers", "hip_device_compiler", ColumnName::HipDevice),
];

pub(super) fn check(roster: &Roster, out: &mut Vec<(i64, Finding)>) -> Result<()> {
    for (check, field, column) in COMPARED {
        let labels = roster.labels(field)?;
        // Of equally common values, the first is the usual one.
        let Some((usual, most)) = labels.values.iter().rev().max_by_key(|(_, rows)| *rows) else { continue };
        for (place, &row_id) in roster.ids.iter().enumerate() {
            if let Some((value, _)) = labels.of(place).filter(|(value, _)| value != usual) {
                let message = format!("{value}, where the most common is {usual} ({most} of {})", roster.ids.len());
                out.push((row_id, finding(check, Some(column), message)));
            }
        }
    }
    Ok(())
}
