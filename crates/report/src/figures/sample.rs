//! The pairs that the page shows side by side.

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_index::{Index, Result};

use super::duplicates::Dropped;
use super::tally::Lowest;
use super::{PairKey, fold, shuffled, text};

pub(crate) const SHOWN: usize = 120;
/// More are read than shown, because some will turn out to be in unusable rows.
const CANDIDATES: usize = 2 * SHOWN;

/// Source, SASS and AMDGCN.
pub(crate) type Code = [Option<String>; 3];

/// Figures that come in twos are NVIDIA's, then AMD's.
#[derive(Serialize)]
pub(crate) struct Shown {
    pub row_id: i64,
    pub pair_id: i64,
    pub filename: Option<String>,
    pub name: String,
    pub architectures: [Option<String>; 2],
    pub instructions: [Option<u64>; 2],
    pub like_for_like_ratio: Option<f64>,
    pub registers: [Option<u64>; 2],
    pub occupancy: [Option<f64>; 2],
    #[serde(skip)]
    pub code: Code,
}

/// The stored code of some pairs that are no copies.
pub(crate) fn read(index: &Index, dropped: &Dropped) -> Result<BTreeMap<PairKey, Code>> {
    let columns = ["row_id", "pair_id", "source", "sass", "amdgcn"];
    let chosen = fold(index, "excerpts", &columns, |chosen: &mut Lowest<_, Code, CANDIDATES>, batch| {
        let (row_id, pair_id) = (batch.ints("row_id")?, batch.ints("pair_id")?);
        let code = [batch.texts("source")?, batch.texts("sass")?, batch.texts("amdgcn")?];
        for at in 0..row_id.len() {
            let key = (row_id.value(at), pair_id.value(at));
            if !dropped.has_kernel(key) {
                chosen.offer(shuffled(key), || code.map(|column| text(column, at).map(Into::into)));
            }
        }
        Ok(())
    })?;
    Ok(chosen.0.into_iter().map(|((_, key), code)| (key, code)).collect())
}
