//! What becomes of each row and kernel. The figures count these fates and the lists filter by them, so the two agree.

pub mod groups;
pub mod overlaps;

use warpwave_call::Result;
use warpwave_schema::record::{Conclusion, Origin, PairStatus, Verdict};
use warpwave_schema::{projection, words};
use warpwave_store::survival::{DropReason, Survival};
use warpwave_store::{Index, IndexedRow, PairKey};

use groups::Groups;
use overlaps::Overlaps;

words! {
    /// Whether a row or kernel survives, or else the first reason why not. Kernels meet the reasons in this order.
    pub enum Fate {
        /// It survives.
        Kept = "kept",
        /// A source defines the kernel, and no listing has it.
        NotCompiled = "not_compiled",
        /// The kernel has no certain twin.
        Unpaired = "unpaired",
        /// A library brought the kernel in.
        Library = "library",
        /// The row has an error.
        Error = "error",
        /// The row is a copy of a kept row.
        Copy = "copy",
        /// The kernel is a copy of a kept kernel.
        KernelCopy = "kernel_copy",
        /// The row overlaps another index.
        Overlap = "overlap",
    }
}

impl Fate {
    /// The fates that a row can have.
    pub const OF_ROWS: [Self; 4] = [Self::Kept, Self::Error, Self::Copy, Self::Overlap];
}

/// What a kernel's fate depends on, besides the other rows.
pub struct Standing {
    /// Its record in `pairs`.
    pub key: PairKey,
    /// Whether it has a twin.
    pub status: PairStatus,
    /// Whether a library brought it in.
    pub origin: Origin,
    /// Whether its row is free of errors.
    pub usable: bool,
}

/// What the fates are decided from.
pub struct FilterResults {
    pub(crate) survival: Survival,
    /// The rows that have copies.
    pub row_groups: Groups,
    /// The kernels that have copies.
    pub kernel_groups: Groups,
    /// What other indexes share.
    pub overlaps: Overlaps,
    /// The rows with an error, in order.
    unusable: Vec<i64>,
    /// In order, and empty without `--verify`.
    verdicts: Vec<PairVerdict>,
}

projection! {
    struct UsableRow from IndexedRow {
        row_id: i64,
        usable: bool,
    }

    struct PairVerdict from Verdict {
        row_id: i64,
        pair_id: u32,
        verdict: Conclusion,
    }
}

impl FilterResults {
    /// Overlap is looked for in `against`; with none, it is what the job itself found.
    pub fn read(index: &Index, against: &[Index]) -> Result<Self> {
        let overlaps = Overlaps::read(index, against)?;
        let survival = Survival::read(index, Some(overlaps.all.iter().map(|shared| shared.row_id).collect()))?;
        let note_unusable = |ids: &mut Vec<i64>, row: UsableRow| ids.extend((!row.usable).then_some(row.row_id));
        let unusable = index.fold(note_unusable, |ids, later| ids.extend(later))?;
        let survives = |row_id| survival.first_reason(row_id, unusable.binary_search(&row_id).is_err()).is_none();
        let (row_groups, kernel_groups) = (Groups::of_rows(index, survives)?, Groups::of_kernels(index, survives)?);
        let verdicts = index.fold(Vec::push, Vec::extend)?;
        Ok(Self { survival, row_groups, kernel_groups, overlaps, unusable, verdicts })
    }

    /// A row's fate.
    pub fn of_row(&self, row_id: i64) -> Fate {
        self.of_known_row(row_id, self.unusable.binary_search(&row_id).is_err())
    }

    fn of_known_row(&self, row_id: i64, usable: bool) -> Fate {
        match self.survival.first_reason(row_id, usable) {
            None => Fate::Kept,
            Some(DropReason::Error) => Fate::Error,
            Some(DropReason::Duplicate) => Fate::Copy,
            Some(DropReason::Overlap) => Fate::Overlap,
        }
    }

    /// A kernel's fate.
    pub fn of_kernel(&self, Standing { key, status, origin, usable }: Standing) -> Fate {
        match (status, origin) {
            (PairStatus::SourceOnly, _) => Fate::NotCompiled,
            (PairStatus::Paired, Origin::Library) => Fate::Library,
            (PairStatus::Paired, Origin::User) => match self.of_known_row(key.row_id, usable) {
                Fate::Kept | Fate::Overlap if self.is_kernel_copy(key) => Fate::KernelCopy,
                of_row => of_row,
            },
            _ => Fate::Unpaired,
        }
    }

    /// What running a pair showed, if it was run.
    pub fn verdict(&self, key: PairKey) -> Option<Conclusion> {
        let place = self.verdicts.binary_search_by_key(&(key.row_id, key.pair_id), |one| (one.row_id, one.pair_id));
        Some(self.verdicts[place.ok()?].verdict)
    }

    pub(crate) fn is_kernel_copy(&self, key: PairKey) -> bool {
        self.kernel_groups.member(key).is_some_and(|member| !member.keep)
    }
}
