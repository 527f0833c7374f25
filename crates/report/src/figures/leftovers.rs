//! CUDA names that the translation left in HIP sources.

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_index::{Index, Result};

use super::fold;
use super::tally::{Counted, commonest, entry};

const MOST_LISTED: usize = 24;

#[derive(Serialize)]
pub(crate) struct Leftovers {
    pub rows: u64,
    pub distinct_names: usize,
    /// The commonest names, with the rows that have each.
    pub names: Vec<Counted>,
}

/// `rows` is how many rows have any; with none, the large `api_use` table is not read.
pub(crate) fn read(index: &Index, rows: u64) -> Result<Leftovers> {
    let mut names = BTreeMap::new();
    if rows > 0 {
        names = fold(index, "api_use", &["name", "leftover"], |names: &mut BTreeMap<String, u64>, batch| {
            let name = batch.texts("name")?;
            batch.bools("leftover")?.values().set_indices().for_each(|at| *entry(names, name.value(at)) += 1);
            Ok(())
        })?;
    }
    Ok(Leftovers { rows, distinct_names: names.len(), names: commonest(names, MOST_LISTED) })
}
