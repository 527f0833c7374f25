//! A sample of the surviving pairs, from among those whose first lines the index holds.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use warpwave_call::Result;
use warpwave_schema::record::Excerpt;
use warpwave_schema::{ByVendor, projection};
use warpwave_store::{Index, PairKey};

use super::table::{fold, shuffled};
use super::tally::Lowest;
use crate::fates::{Fate, FilterResults};

pub const SHOWN: usize = 120;

projection! {
    #[derive(Clone, Serialize)]
    pub struct PairExcerpt from Excerpt {
        #[serde(skip)]
        pub key: PairKey => "",
        pub source: Option<String>,
        pub sass: Option<String>,
        pub amdgcn: Option<String>,
    }
}

#[derive(Serialize)]
pub struct SampledPair {
    pub row_id: i64,
    pub pair_id: u32,
    pub filename: Option<String>,
    pub name: String,
    #[serde(serialize_with = "as_list")]
    pub architectures: ByVendor<Option<String>>,
    #[serde(serialize_with = "as_list")]
    pub instructions: ByVendor<Option<u64>>,
    pub like_for_like_ratio: Option<f64>,
    #[serde(serialize_with = "as_list")]
    pub registers: ByVendor<Option<u64>>,
    #[serde(serialize_with = "as_list")]
    pub occupancy: ByVendor<Option<f64>>,
    #[serde(skip)]
    pub code: PairExcerpt,
}

/// `report.json` has NVIDIA's figure and then AMD's.
fn as_list<S: Serializer>(values: &ByVendor<impl Serialize>, out: S) -> Result<S::Ok, S::Error> {
    [&values.nvidia, &values.amd].serialize(out)
}

/// The stored code of some surviving pairs.
pub fn read(index: &Index, fates: &FilterResults) -> Result<BTreeMap<PairKey, PairExcerpt>> {
    let chosen = fold(index, |chosen: &mut Lowest<_, PairExcerpt, SHOWN>, code: PairExcerpt| {
        if fates.of_row(code.key.row_id) == Fate::Kept && !fates.is_kernel_copy(code.key) {
            chosen.offer(shuffled(code.key), || code);
        }
    })?;
    Ok(chosen.0.into_values().map(|code| (code.key, code)).collect())
}
