//! How the figures read a table.

use warpwave_call::Result;
use warpwave_schema::table::Projection;
use warpwave_store::{Index, PairKey};

use super::tally::Merge;

/// Reduces a table to one state.
pub(super) fn fold<P: Projection, S: Merge>(index: &Index, step: impl Fn(&mut S, P) + Sync) -> Result<S> {
    index.fold(step, S::merge)
}

/// A pair's place in a fixed shuffle. The first few in it are a sample that needs no seed and no second pass.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shuffled {
    place: u64,
    pub key: PairKey,
}

pub(super) fn shuffled(key: PairKey) -> Shuffled {
    let bytes = [key.row_id, key.pair_id.into()].map(i64::to_le_bytes);
    Shuffled { place: xxhash_rust::xxh3::xxh3_64(bytes.as_flattened()), key }
}
