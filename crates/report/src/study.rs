//! An index, with all that the report has worked out about it.

use warpwave_call::{Result, on_a_pool};
use warpwave_store::Index;

use crate::fates::FilterResults;
use crate::figures::Figures;

/// An index, its fates and its figures.
pub struct Study {
    /// The index.
    pub index: Index,
    /// What becomes of each row and kernel.
    pub fates: FilterResults,
    /// The totals.
    pub figures: Figures,
}

impl Study {
    /// Reads the tables. Overlap is looked for in `against`; with none, it is what the job itself found.
    pub fn of(index: &Index, against: &[Index]) -> Result<Self> {
        on_a_pool(|| {
            let fates = FilterResults::read(index, against)?;
            let figures = Figures::of(index, &fates)?;
            Ok(Self { index: index.clone(), fates, figures })
        })
    }
}
