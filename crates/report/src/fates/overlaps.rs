//! What the corpus shares with other indexes.

use serde::Serialize;
use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_schema::record::Pair;
use warpwave_store::corpus::Contaminated;
use warpwave_store::{Index, IndexedRow, PairKey};

use crate::wording::clip;

const EXAMPLES: usize = 20;

/// A row or kernel that has a copy in another index.
#[derive(Clone, Serialize)]
pub struct Shared {
    pub(crate) row_id: i64,
    pub(crate) filename: Option<String>,
    /// Null, like `kernel`, if the whole row is a copy.
    pub pair_id: Option<u32>,
    pub(crate) kernel: Option<String>,
    pub(crate) other_index: String,
    pub(crate) other_row_id: i64,
    pub(crate) other_filename: Option<String>,
    pub(crate) kind: String,
    pub(crate) similarity: f64,
}

impl Shared {
    /// Where the copy is, in words.
    pub fn other_place(&self) -> String {
        let row = self.other_filename.clone().unwrap_or_else(|| format!("row {}", self.other_row_id));
        format!("{}: {row} ({})", self.other_index, self.kind)
    }
}

/// All that the corpus shares with other indexes.
pub struct Overlaps {
    /// Whether the corpus was compared with another at all.
    is_compared: bool,
    /// In the order of their rows.
    pub(crate) all: Vec<Shared>,
}

/// The figures of `report.json`.
#[derive(Serialize)]
pub(crate) struct Contamination {
    /// Rows that are a copy of another index's, or share a kernel with it.
    pub(crate) rows: u64,
    pub(crate) whole_rows: u64,
    pub(crate) kernels: u64,
    pub(crate) examples: Vec<Shared>,
}

impl Overlaps {
    /// The overlaps with `against`, or without any those that the job stored.
    pub fn read(index: &Index, against: &[Index]) -> Result<Self> {
        // An index without rows shows nothing.
        let is_compared = match against {
            [] => !index.manifest().options.against.is_empty(),
            _ => against.iter().any(|other| other.count::<IndexedRow>() > 0),
        };
        Ok(Self { is_compared, all: if is_compared { find(index, against)? } else { Vec::new() } })
    }

    /// What one row, or a kernel of it, shares.
    pub fn of_row(&self, row_id: i64) -> &[Shared] {
        of_row(&self.all, row_id)
    }

    /// `None` if the corpus was compared with nothing.
    pub(crate) fn contamination(&self) -> Option<Contamination> {
        let distinct = || self.all.chunk_by(|a, b| (a.row_id, a.pair_id) == (b.row_id, b.pair_id));
        self.is_compared.then(|| Contamination {
            rows: self.all.chunk_by(|a, b| a.row_id == b.row_id).count() as u64,
            whole_rows: distinct().filter(|same| same[0].pair_id.is_none()).count() as u64,
            kernels: distinct().filter(|same| same[0].pair_id.is_some()).count() as u64,
            examples: self.all.iter().take(EXAMPLES).cloned().collect(),
        })
    }
}

fn of_row(overlaps: &[Shared], row_id: i64) -> &[Shared] {
    let before = overlaps.partition_point(|shared| shared.row_id < row_id);
    &overlaps[before..overlaps.partition_point(|shared| shared.row_id <= row_id)]
}

fn find(index: &Index, against: &[Index]) -> Result<Vec<Shared>> {
    let mut all = if against.is_empty() { index.fold(add_stored, Vec::extend)? } else { Vec::new() };
    for other in against {
        all.extend(warpwave_duplicates::overlap(index, other)?.into_iter().map(|overlap| Shared {
            row_id: overlap.row_id,
            filename: overlap.filename.as_deref().map(clip),
            pair_id: overlap.pair_id,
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
    Ok(all)
}

projection! {
    struct StoredOverlap from Contaminated {
        row_id: i64,
        filename: Option<String>,
        overlap: Contaminated => "",
    }

    struct NamedPair from Pair {
        key: PairKey => "",
        name: String,
    }
}

fn add_stored(all: &mut Vec<Shared>, StoredOverlap { row_id, filename, overlap }: StoredOverlap) {
    all.push(Shared {
        row_id,
        filename: filename.as_deref().map(clip),
        pair_id: overlap.pair_id,
        kernel: None,
        other_index: clip(&overlap.other_index),
        other_row_id: overlap.other_row_id,
        other_filename: overlap.other_filename.as_deref().map(clip),
        kind: overlap.kind.to_string(),
        similarity: overlap.similarity,
    });
}

fn name_kernels(index: &Index, all: &mut [Shared]) -> Result<()> {
    let note_name = |names: &mut Vec<NamedPair>, pair: NamedPair| {
        if !of_row(all, pair.key.row_id).is_empty() {
            names.push(pair);
        }
    };
    let names = index.fold(note_name, Vec::extend)?;
    for shared in all {
        if let Some(pair_id) = shared.pair_id
            && let Ok(place) = names.binary_search_by_key(&PairKey { row_id: shared.row_id, pair_id }, |pair| pair.key)
        {
            shared.kernel = Some(clip(&names[place].name));
        }
    }
    Ok(())
}
