//! An index, with all that the report has worked out about it.

use warpwave_call::{Result, on_a_pool};
use warpwave_store::Index;

use crate::fates::FilterResults;
use crate::figures::Figures;

pub struct Study {
    pub index: Index,
    pub fates: FilterResults,
    pub figures: Figures,
}

impl Study {
    pub fn of(index: &Index, against: &[Index]) -> Result<Self> {
        on_a_pool(|| {
            let fates = FilterResults::read(index, against)?;
            let figures = Figures::of(index, &fates)?;
            Ok(Self { index: index.clone(), fates, figures })
        })
    }
}
