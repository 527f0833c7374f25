//! What the corpus shares with other indexes.

use serde::Serialize;
use warpwave_index::{Batch, Index, Result, corpus};

use super::{PairKey, fold, int, text};
use crate::wording::clip;

const EXAMPLES: usize = 20;

/// A row or kernel that has a copy in another index.
#[derive(Clone, Serialize)]
pub(crate) struct Shared {
    pub row_id: i64,
    pub filename: Option<String>,
    /// Null, like `kernel`, if the whole row is a copy.
    pub pair_id: Option<i64>,
    pub kernel: Option<String>,
    pub other_index: String,
    pub other_row_id: i64,
    pub other_filename: Option<String>,
    pub kind: String,
    pub similarity: f64,
}

#[derive(Serialize)]
pub(crate) struct Contamination {
    /// Rows that are a copy of another index's, or share a kernel with it.
    pub rows: u64,
    pub whole_rows: u64,
    pub kernels: u64,
    pub examples: Vec<Shared>,
}

impl Contamination {
    pub fn of(overlaps: &[Shared]) -> Self {
        let distinct = || overlaps.chunk_by(|a, b| (a.row_id, a.pair_id) == (b.row_id, b.pair_id));
        Self {
            rows: overlaps.chunk_by(|a, b| a.row_id == b.row_id).count() as u64,
            whole_rows: distinct().filter(|same| same[0].pair_id.is_none()).count() as u64,
            kernels: distinct().filter(|same| same[0].pair_id.is_some()).count() as u64,
            examples: overlaps.iter().take(EXAMPLES).cloned().collect(),
        }
    }
}

pub(crate) fn of_row(overlaps: &[Shared], row_id: i64) -> &[Shared] {
    let before = overlaps.partition_point(|shared| shared.row_id < row_id);
    &overlaps[before..overlaps.partition_point(|shared| shared.row_id <= row_id)]
}

/// The overlaps with `against`, or without any those that the job stored, by row. `None` if there was no comparison.
pub(crate) fn read(index: &Index, against: &[Index]) -> Result<Option<Vec<Shared>>> {
    if against.is_empty() && index.manifest().options.against.is_empty() {
        return Ok(None);
    }
    let mut all = if against.is_empty() { fold(index, "overlaps", &[""; 0], add_stored)? } else { Vec::new() };
    for other in against {
        all.extend(corpus::overlap(index, other)?.into_iter().map(|overlap| Shared {
            row_id: overlap.row_id,
            filename: overlap.filename.as_deref().map(clip),
            pair_id: overlap.pair_id.map(i64::from),
            kernel: None,
            other_index: clip(&other.path().display().to_string()),
            other_row_id: overlap.other_row_id,
            other_filename: overlap.other_filename.as_deref().map(clip),
            kind: overlap.kind.to_string(),
            similarity: overlap.similarity,
        }));
    }
    all.sort_by_key(|shared| (shared.row_id, shared.pair_id));
    name_kernels(index, &mut all)?;
    Ok(Some(all))
}

fn add_stored(all: &mut Vec<Shared>, batch: &Batch) -> Result<()> {
    let (row_id, filename, pair_id) = (batch.ints("row_id")?, batch.texts("filename")?, batch.ints("pair_id")?);
    let (other_index, other_row_id) = (batch.texts("other_index")?, batch.ints("other_row_id")?);
    let (other_filename, kind) = (batch.texts("other_filename")?, batch.texts("kind")?);
    all.extend(batch.floats("similarity")?.values().iter().enumerate().map(|(at, &similarity)| Shared {
        row_id: row_id.value(at),
        filename: text(filename, at).map(clip),
        pair_id: int(pair_id, at).map(|id| id as i64),
        kernel: None,
        other_index: clip(other_index.value(at)),
        other_row_id: other_row_id.value(at),
        other_filename: text(other_filename, at).map(clip),
        kind: clip(kind.value(at)),
        similarity,
    }));
    Ok(())
}

fn name_kernels(index: &Index, all: &mut [Shared]) -> Result<()> {
    let names = fold(index, "pairs", &["row_id", "pair_id", "name"], |names: &mut Vec<(PairKey, String)>, batch| {
        let (row_id, pair_id, name) = (batch.ints("row_id")?, batch.ints("pair_id")?, batch.texts("name")?);
        let shared = (0..name.iter().len()).filter(|&at| !of_row(all, row_id.value(at)).is_empty());
        names.extend(shared.map(|at| ((row_id.value(at), pair_id.value(at)), clip(name.value(at)))));
        Ok(())
    })?;
    for shared in all {
        let place = |pair_id| names.binary_search_by_key(&(shared.row_id, pair_id), |(key, _)| *key).ok();
        shared.kernel = shared.pair_id.and_then(place).map(|place| names[place].1.clone());
    }
    Ok(())
}
