//! CUDA names that the translation left in HIP sources.

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_schema::record::ApiUse;
use warpwave_store::Index;

use super::table::fold;
use super::tally::{Counted, commonest};

const MOST_LISTED: usize = 24;

#[derive(Serialize)]
pub struct Leftovers {
    pub rows: u64,
    /// One for each row and name.
    #[serde(skip)]
    pub records: u64,
    pub distinct_names: usize,
    /// The commonest names, with the rows that have each.
    pub names: Vec<Counted>,
}

projection! {
    struct Name from ApiUse {
        name: String,
        leftover: bool,
    }
}

/// `rows` is how many rows have any; with none, the large `api_use` table is not read.
pub fn read(index: &Index, rows: u64) -> Result<Leftovers> {
    let mut names = BTreeMap::new();
    if rows > 0 {
        names = fold(index, |names: &mut BTreeMap<String, u64>, Name { name, leftover }| {
            if leftover {
                *names.entry(name).or_default() += 1;
            }
        })?;
    }
    Ok(Leftovers {
        rows,
        records: names.values().sum(),
        distinct_names: names.len(),
        names: commonest(names, MOST_LISTED),
    })
}
