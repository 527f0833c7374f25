//! Copies of rows and of kernels.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_index::corpus::Likeness;
use warpwave_index::{Batch, Index, Result};

use super::tally::{Counted, Lowest, entry, merged};
use super::{PairKey, fold, text};
use crate::wording::clip;

#[derive(Serialize)]
pub(crate) struct Duplicates {
    pub rows: Copies,
    pub kernels: Copies,
    /// Among the kernels that are copies.
    pub trivial_kernels: u64,
    pub largest_groups: Vec<Group>,
}

#[derive(Serialize)]
pub(crate) struct Copies {
    pub groups: u64,
    /// Members that a kept one stands for.
    pub copies: u64,
    pub by_kind: Vec<Counted>,
}

#[derive(Serialize)]
pub(crate) struct Group {
    pub group: i64,
    pub rows: u64,
    pub kept_row_id: i64,
    pub kept_filename: Option<String>,
}

/// The keys of what is not kept, in order.
pub(crate) struct Dropped {
    rows: Vec<i64>,
    kernels: Vec<PairKey>,
}

impl Dropped {
    pub fn has_row(&self, row_id: i64) -> bool {
        self.rows.binary_search(&row_id).is_ok()
    }

    /// Whether the kernel is a copy, or its row is.
    pub fn has_kernel(&self, key: PairKey) -> bool {
        self.has_row(key.0) || self.kernels.binary_search(&key).is_ok()
    }
}

merged! {
    struct Tally {
        sizes: BTreeMap<i64, u64>,
        kinds: BTreeMap<String, u64>,
        trivial: u64,
        dropped: Vec<PairKey>,
    }
}

impl Tally {
    fn add(&mut self, batch: &Batch, of_kernels: bool) -> Result<()> {
        let (row_id, group, keep) = (batch.ints("row_id")?, batch.ints("group")?, batch.bools("keep")?);
        let kind = batch.texts("kind")?;
        let kernel = if of_kernels { Some((batch.ints("pair_id")?, batch.bools("trivial")?)) } else { None };
        for at in 0..row_id.len() {
            *self.sizes.entry(group.value(at)).or_default() += 1;
            if !keep.value(at) {
                *entry(&mut self.kinds, kind.value(at)) += 1;
                self.trivial += u64::from(kernel.is_some_and(|(_, trivial)| trivial.value(at)));
                self.dropped.push((row_id.value(at), kernel.map_or(0, |(pair_id, _)| pair_id.value(at))));
            }
        }
        Ok(())
    }

    fn copies(&self) -> Copies {
        let counted = |kind: Likeness| Counted {
            name: kind.to_string(),
            count: self.kinds.get(kind.as_str()).copied().unwrap_or(0),
        };
        let by_kind = Likeness::ALL.map(counted).into();
        Copies { groups: self.sizes.len() as u64, copies: self.dropped.len() as u64, by_kind }
    }
}

pub(crate) fn read(index: &Index) -> Result<(Duplicates, Dropped)> {
    let columns = ["row_id", "group", "keep", "kind", "pair_id", "trivial"];
    let rows = fold(index, "duplicates", &columns[..4], |tally: &mut Tally, batch| tally.add(batch, false))?;
    let kernels = fold(index, "kernel_duplicates", &columns, |tally: &mut Tally, batch| tally.add(batch, true))?;
    let duplicates = Duplicates {
        rows: rows.copies(),
        kernels: kernels.copies(),
        trivial_kernels: kernels.trivial,
        largest_groups: largest(index, &rows.sizes)?,
    };
    let rows = rows.dropped.into_iter().map(|(row_id, _)| row_id).collect();
    Ok((duplicates, Dropped { rows, kernels: kernels.dropped }))
}

fn largest(index: &Index, sizes: &BTreeMap<i64, u64>) -> Result<Vec<Group>> {
    type Largest = Lowest<(Reverse<u64>, i64), Group, 6>;
    let columns = ["row_id", "filename", "group", "keep"];
    let step = |largest: &mut Largest, batch: &Batch| {
        let (row_id, filename, groups) = (batch.ints("row_id")?, batch.texts("filename")?, batch.ints("group")?);
        for at in batch.bools("keep")?.values().set_indices() {
            let (group, kept_row_id) = (groups.value(at), row_id.value(at));
            let rows = sizes.get(&group).copied().unwrap_or(0);
            let kept_filename = || text(filename, at).map(clip);
            largest.offer((Reverse(rows), group), || Group {
                group,
                rows,
                kept_row_id,
                kept_filename: kept_filename(),
            });
        }
        Ok(())
    };
    Ok(fold(index, "duplicates", &columns, step)?.0.into_values().collect())
}
