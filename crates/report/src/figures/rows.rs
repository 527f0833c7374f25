//! What the `rows` table says: the funnel, sizes, splits and toolchains.

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_analysis::ColumnName;
use warpwave_index::{Batch, Index, Result};

use super::contamination::{Shared, of_row};
use super::duplicates::Dropped;
use super::tally::{Counted, Distribution, Values, commonest, entry, merged};
use super::{fold, int, text};
use crate::wording::clip;

const TOOLCHAINS: [&str; 5] =
    ["sass_arch", "amdgcn_arch", "cuda_host_compiler", "hip_host_compiler", "hip_device_compiler"];
const MOST_LISTED: usize = 12;

merged! {
    pub(crate) struct Counts {
        pub all: u64,
        pub usable: u64,
        /// Usable, and with a paired kernel.
        pub paired: u64,
        /// Of those, the ones that are no copy.
        pub distinct: u64,
        /// Of those, the ones that overlap no other index.
        pub left: u64,
        /// Usable, but a copy.
        pub usable_copies: u64,
        pub to_drop: u64,
        pub across_splits: u64,
        pub with_leftovers: u64,
    }
}

#[derive(Serialize)]
pub(crate) struct Size {
    pub column: &'static str,
    pub total_bytes: u64,
    pub bytes: Distribution,
}

#[derive(Serialize)]
pub(crate) struct Split {
    pub split: String,
    pub rows: u64,
    pub usable_rows: u64,
    pub overlapping_rows: u64,
}

#[derive(Serialize)]
pub(crate) struct Toolchain {
    pub column: &'static str,
    pub distinct: usize,
    pub rows: Vec<Counted>,
}

pub(crate) struct Rows {
    pub counts: Counts,
    pub sizes: Vec<Size>,
    pub splits: Vec<Split>,
    pub toolchains: Vec<Toolchain>,
}

merged! {
    struct Tally {
        counts: Counts,
        splits: BTreeMap<String, [u64; 3]>,
        bytes: [Values; 6],
        total_bytes: [u64; 6],
        toolchains: [BTreeMap<String, u64>; TOOLCHAINS.len()],
    }
}

pub(crate) fn read(index: &Index, dropped: &Dropped, overlaps: &[Shared], across_splits: &[i64]) -> Result<Rows> {
    let sizes = ColumnName::ALL.map(|column| format!("{column}_bytes"));
    let mut columns = vec!["row_id", "usable", "paired_kernels", "split", "cuda_leftovers"];
    columns.extend(sizes.iter().map(String::as_str).chain(TOOLCHAINS));
    let tally = fold(index, "rows", &columns, |tally: &mut Tally, batch: &Batch| {
        let (usable, paired) = (batch.bools("usable")?, batch.ints("paired_kernels")?);
        let (split, leftovers) = (batch.texts("split")?, batch.ints("cuda_leftovers")?);
        for (at, &row_id) in batch.ints("row_id")?.values().iter().enumerate() {
            let (usable, is_copy) = (usable.value(at), dropped.has_row(row_id));
            let paired = usable && paired.value(at) > 0;
            let overlaps = !of_row(overlaps, row_id).is_empty();
            let crosses = u64::from(across_splits.binary_search(&row_id).is_ok());
            let counts = &mut tally.counts;
            counts.all += 1;
            counts.usable += u64::from(usable);
            counts.paired += u64::from(paired);
            counts.distinct += u64::from(paired && !is_copy);
            counts.left += u64::from(paired && !is_copy && !overlaps);
            counts.usable_copies += u64::from(usable && is_copy);
            counts.to_drop += u64::from(!usable || is_copy || overlaps);
            counts.across_splits += crosses;
            counts.with_leftovers += u64::from(int(leftovers, at) > Some(0));
            if let Some(split) = text(split, at) {
                super::Merge::merge(entry(&mut tally.splits, split), [1, usable.into(), crosses]);
            }
        }
        for (place, column) in sizes.iter().enumerate() {
            for bytes in batch.ints(column)?.iter().flatten() {
                tally.bytes[place].add(bytes as u64);
                tally.total_bytes[place] += bytes as u64;
            }
        }
        for (counts, column) in tally.toolchains.iter_mut().zip(TOOLCHAINS) {
            batch.texts(column)?.iter().flatten().for_each(|value| *entry(counts, value) += 1);
        }
        Ok(())
    })?;

    let size = |column: ColumnName| Size {
        column: column.as_str(),
        total_bytes: tally.total_bytes[column as usize],
        bytes: tally.bytes[column as usize].distribution(),
    };
    let mut splits: Vec<_> = tally.splits.iter().collect();
    splits.sort_by_key(|(_, [rows, ..])| std::cmp::Reverse(*rows));
    let split = |(name, &[rows, usable_rows, overlapping_rows]): (&String, &[u64; 3])| Split {
        split: clip(name),
        rows,
        usable_rows,
        overlapping_rows,
    };
    let toolchain = |(column, counts): (_, BTreeMap<_, _>)| Toolchain {
        column,
        distinct: counts.len(),
        rows: commonest(counts, MOST_LISTED),
    };
    Ok(Rows {
        sizes: ColumnName::ALL.map(size).into(),
        splits: splits.into_iter().take(MOST_LISTED).map(split).collect(),
        toolchains: TOOLCHAINS.into_iter().zip(tally.toolchains).map(toolchain).collect(),
        counts: tally.counts,
    })
}
