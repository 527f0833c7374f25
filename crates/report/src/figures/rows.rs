//! What the `rows` table says: the funnel, sizes, splits and toolchains.

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_call::Result;
use warpwave_schema::{ColumnName, projection};
use warpwave_store::{Index, IndexedRow};

use super::spread::{Distribution, ValueCounts};
use super::table::fold;
use super::tally::{Counted, commonest, entry, merged};
use crate::fates::{Fate, FilterResults};
use crate::wording::clip;

/// The order in which the report lists them.
const TOOLCHAINS: [&str; 5] =
    ["sass_arch", "amdgcn_arch", "cuda_host_compiler", "hip_host_compiler", "hip_device_compiler"];
const MOST_LISTED: usize = 12;
/// The list of losses must fit the first screen.
const ERRORS_LISTED: usize = 6;

merged! {
    pub struct RowCounts {
        pub by_fate: [u64; Fate::ALL.len()],
        /// Usable, and with a paired kernel.
        pub paired: u64,
        /// Of those, the ones that are no copy.
        pub distinct: u64,
        /// Of those, the ones that survive.
        pub surviving_paired: u64,
        pub across_splits: u64,
        pub with_leftovers: u64,
    }
}

#[derive(Serialize)]
pub struct ColumnSizes {
    pub column: &'static str,
    pub total_bytes: u64,
    pub bytes: Distribution,
}

#[derive(Serialize)]
pub struct SplitCounts {
    pub split: String,
    pub rows: u64,
    pub usable_rows: u64,
    pub overlapping_rows: u64,
}

#[derive(Serialize)]
pub struct ToolchainCounts {
    pub column: &'static str,
    pub distinct: usize,
    pub rows: Vec<Counted>,
}

pub struct RowFigures {
    pub counts: RowCounts,
    pub sizes: Vec<ColumnSizes>,
    pub splits: Vec<SplitCounts>,
    pub toolchains: Vec<ToolchainCounts>,
    /// The commonest values of `unusable_because`.
    pub errors: Vec<Counted>,
}

projection! {
    struct MeasuredRow from IndexedRow {
        row_id: i64,
        usable: bool,
        unusable_because: Option<String>,
        paired_kernels: usize,
        split: Option<String>,
        cuda_leftovers: Option<u32>,
        cuda_source_bytes: Option<usize>,
        cuda_host_bytes: Option<usize>,
        cuda_device_bytes: Option<usize>,
        hip_source_bytes: Option<usize>,
        hip_host_bytes: Option<usize>,
        hip_device_bytes: Option<usize>,
        sass_arch: Option<String>,
        amdgcn_arch: Option<String>,
        cuda_host_compiler: Option<String>,
        hip_host_compiler: Option<String>,
        hip_device_compiler: Option<String>,
    }
}

impl MeasuredRow {
    fn bytes(&self, column: ColumnName) -> Option<usize> {
        match column {
            ColumnName::CudaSource => self.cuda_source_bytes,
            ColumnName::CudaHost => self.cuda_host_bytes,
            ColumnName::CudaDevice => self.cuda_device_bytes,
            ColumnName::HipSource => self.hip_source_bytes,
            ColumnName::HipHost => self.hip_host_bytes,
            ColumnName::HipDevice => self.hip_device_bytes,
        }
    }
}

merged! {
    struct SplitTally {
        rows: u64,
        usable: u64,
        overlapping: u64,
    }
}

merged! {
    struct RowTally {
        counts: RowCounts,
        splits: BTreeMap<String, SplitTally>,
        errors: BTreeMap<String, u64>,
        bytes: [ValueCounts; ColumnName::ALL.len()],
        total_bytes: [u64; ColumnName::ALL.len()],
        toolchains: [BTreeMap<String, u64>; TOOLCHAINS.len()],
    }
}

impl RowTally {
    fn add(&mut self, row: MeasuredRow, fates: &FilterResults, across_splits: &[i64]) {
        let (usable, fate) = (row.usable, fates.of_row(row.row_id));
        let paired = usable && row.paired_kernels > 0;
        let crosses = across_splits.binary_search(&row.row_id).is_ok();
        let counts = &mut self.counts;
        counts.by_fate[fate as usize] += 1;
        counts.paired += u64::from(paired);
        counts.distinct += u64::from(paired && fate != Fate::Copy);
        counts.surviving_paired += u64::from(paired && fate == Fate::Kept);
        counts.across_splits += u64::from(crosses);
        counts.with_leftovers += u64::from(row.cuda_leftovers > Some(0));
        if let Some(errors) = &row.unusable_because {
            *entry(&mut self.errors, errors) += 1;
        }
        for column in ColumnName::ALL {
            if let Some(bytes) = row.bytes(column) {
                self.bytes[column as usize].add(bytes as u64);
                self.total_bytes[column as usize] += bytes as u64;
            }
        }
        if let Some(split) = row.split {
            let split = self.splits.entry(split).or_default();
            split.rows += 1;
            split.usable += u64::from(usable);
            split.overlapping += u64::from(crosses);
        }
        let toolchain =
            [row.sass_arch, row.amdgcn_arch, row.cuda_host_compiler, row.hip_host_compiler, row.hip_device_compiler];
        for (counts, value) in self.toolchains.iter_mut().zip(toolchain) {
            if let Some(value) = value {
                *counts.entry(value).or_default() += 1;
            }
        }
    }
}

pub fn read(index: &Index, fates: &FilterResults, across_splits: &[i64]) -> Result<RowFigures> {
    let tally = fold(index, |tally: &mut RowTally, row| tally.add(row, fates, across_splits))?;
    let size = |column: ColumnName| ColumnSizes {
        column: column.as_str(),
        total_bytes: tally.total_bytes[column as usize],
        bytes: tally.bytes[column as usize].distribution(),
    };
    let mut splits: Vec<_> = tally.splits.iter().collect();
    splits.sort_by_key(|(_, split)| std::cmp::Reverse(split.rows));
    let split = |(name, split): (&String, &SplitTally)| SplitCounts {
        split: clip(name),
        rows: split.rows,
        usable_rows: split.usable,
        overlapping_rows: split.overlapping,
    };
    let toolchain = |(column, counts): (_, BTreeMap<_, _>)| ToolchainCounts {
        column,
        distinct: counts.len(),
        rows: commonest(counts, MOST_LISTED),
    };
    Ok(RowFigures {
        sizes: ColumnName::ALL.map(size).into(),
        splits: splits.into_iter().take(MOST_LISTED).map(split).collect(),
        toolchains: TOOLCHAINS.into_iter().zip(tally.toolchains).map(toolchain).collect(),
        counts: tally.counts,
        errors: commonest(tally.errors, ERRORS_LISTED),
    })
}
