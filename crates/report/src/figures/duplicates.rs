//! Copies of rows and of kernels.

use serde::Serialize;
use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_store::Index;
use warpwave_store::corpus::{Duplicate, Likeness};

use super::table::fold;
use super::tally::Counted;
use crate::fates::groups::Groups;
use crate::fates::{Fate, FilterResults};
use crate::wording::clip;

const LARGEST_LISTED: usize = 6;

/// Copies, by how they differ from the member that stands for them.
pub type ByKind = [u64; Likeness::ALL.len()];

#[derive(Serialize)]
pub struct Duplicates {
    pub rows: CopyCounts,
    pub kernels: CopyCounts,
    /// Among the kernels that are copies.
    pub trivial_kernels: u64,
    pub largest_groups: Vec<LargeGroup>,
}

#[derive(Serialize)]
pub struct CopyCounts {
    pub groups: u64,
    /// Members that a kept one stands for.
    pub copies: u64,
    pub by_kind: Vec<Counted>,
    /// Those that the funnel counts as copies. The rest have an earlier reason.
    pub dropped_by_kind: Vec<Counted>,
}

#[derive(Serialize)]
pub struct LargeGroup {
    pub group: u32,
    pub rows: u64,
    /// Null if no member survives.
    pub kept_row_id: Option<i64>,
    pub kept_filename: Option<String>,
}

projection! {
    struct NamedRow from Duplicate {
        row_id: i64,
        filename: Option<String>,
    }
}

impl CopyCounts {
    fn of(groups: &Groups, dropped: ByKind) -> Self {
        let mut all = ByKind::default();
        groups.members.iter().filter(|member| !member.keep).for_each(|member| all[member.kind as usize] += 1);
        let named = |counts: ByKind| Counted::each(Likeness::ALL, counts);
        Self {
            groups: groups.groups.len() as u64,
            copies: all.iter().sum(),
            by_kind: named(all),
            dropped_by_kind: named(dropped),
        }
    }
}

/// `dropped_kernels` are the pairs whose fate is to be a copy.
pub fn read(index: &Index, fates: &FilterResults, dropped_kernels: ByKind) -> Result<Duplicates> {
    let mut dropped_rows = ByKind::default();
    for member in fates.row_groups.members.iter().filter(|member| fates.of_row(member.row_id) == Fate::Copy) {
        dropped_rows[member.kind as usize] += 1;
    }
    let kernels = &fates.kernel_groups;
    Ok(Duplicates {
        rows: CopyCounts::of(&fates.row_groups, dropped_rows),
        kernels: CopyCounts::of(kernels, dropped_kernels),
        trivial_kernels: kernels.members.iter().filter(|member| member.trivial && !member.keep).count() as u64,
        largest_groups: largest(index, fates)?,
    })
}

fn largest(index: &Index, fates: &FilterResults) -> Result<Vec<LargeGroup>> {
    let groups = &fates.row_groups;
    let unnamed = |group| {
        let kept_row_id = Some(groups.leader(group).row_id).filter(|&row_id| fates.of_row(row_id) == Fate::Kept);
        LargeGroup { group, rows: groups.size(group).into(), kept_row_id, kept_filename: None }
    };
    let mut largest: Vec<LargeGroup> = groups.largest(LARGEST_LISTED).into_iter().map(unnamed).collect();
    let kept = fold(index, |kept: &mut Vec<NamedRow>, row: NamedRow| {
        if largest.iter().any(|group| group.kept_row_id == Some(row.row_id)) {
            kept.push(row);
        }
    })?;
    for group in &mut largest {
        let row = kept.iter().find(|row| group.kept_row_id == Some(row.row_id));
        group.kept_filename = row.and_then(|row| row.filename.as_deref().map(clip));
    }
    Ok(largest)
}
