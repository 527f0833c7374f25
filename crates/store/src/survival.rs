//! Which rows survive: the one rule behind `report --drop`, the report's funnel and `clean`.

use warpwave_call::Result;
use warpwave_schema::projection;

use crate::corpus::{Contaminated, Duplicate};
use crate::reader::Index;

/// Why a row is dropped. A row can have several reasons, and every total counts it under the first in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropReason {
    /// It has an `error` finding.
    Error,
    /// A kept row stands for it.
    Duplicate,
    /// It, or one of its kernels, has a copy in another index.
    Overlap,
}

/// The rows that are dropped for what other rows hold, at 8 bytes each.
pub struct Survival {
    copies: Vec<i64>,
    overlapping: Vec<i64>,
}

projection! {
    struct KeptRow from Duplicate {
        row_id: i64,
        keep: bool,
    }

    struct Overlapping from Contaminated {
        row_id: i64,
    }
}

impl Survival {
    /// `overlapping` are the rows that overlap another index, in any order. `None` takes those that the job stored.
    pub fn read(index: &Index, overlapping: Option<Vec<i64>>) -> Result<Self> {
        let mut overlapping = match overlapping {
            Some(given) => given,
            None => index.records::<Overlapping>()?.map(|stored| Ok(stored?.row_id)).collect::<Result<_>>()?,
        };
        let note_copy = |copies: &mut Vec<i64>, member: KeptRow| copies.extend((!member.keep).then_some(member.row_id));
        let copies = index.fold(note_copy, |copies, later| copies.extend(later))?;
        overlapping.sort_unstable();
        overlapping.dedup();
        Ok(Self { copies, overlapping })
    }

    /// Whether a row is dropped as the copy of another.
    pub fn is_copy(&self, row_id: i64) -> bool {
        self.copies.binary_search(&row_id).is_ok()
    }

    fn overlaps(&self, row_id: i64) -> bool {
        self.overlapping.binary_search(&row_id).is_ok()
    }

    /// The reason that a row counts under; `None` if it survives.
    pub fn first_reason(&self, row_id: i64, usable: bool) -> Option<DropReason> {
        if !usable {
            Some(DropReason::Error)
        } else if self.is_copy(row_id) {
            Some(DropReason::Duplicate)
        } else {
            self.overlaps(row_id).then_some(DropReason::Overlap)
        }
    }

    /// All of a row's reasons in words: the checks in its `unusable_because`, then `duplicate`, then `overlap`.
    pub fn reasons<'a>(&self, row_id: i64, unusable_because: Option<&'a str>) -> Vec<&'a str> {
        let mut reasons: Vec<&str> = unusable_because.into_iter().flat_map(|checks| checks.split(',')).collect();
        reasons.extend(self.is_copy(row_id).then_some("duplicate"));
        reasons.extend(self.overlaps(row_id).then_some("overlap"));
        reasons
    }
}
