//! What the corpus-wide passes need of `rows`.

use rustc_hash::FxHashMap;

use crate::tables::RowKey;
use crate::{Index, Result};

/// A text column, with each distinct value stored once.
#[derive(Default)]
pub(super) struct Labels {
    /// Per row, its value's place in `values`.
    codes: Vec<Option<u32>>,
    /// Each value and how many rows have it, in order of first appearance.
    pub values: Vec<(String, usize)>,
}

impl Labels {
    fn read(index: &Index, column: &str) -> Result<Self> {
        let (mut labels, mut known) = (Self::default(), FxHashMap::<String, u32>::default());
        for batch in index.scan("rows", &[column])? {
            for value in batch?.texts(column)? {
                let code = value.map(|value| {
                    known.get(value).copied().unwrap_or_else(|| {
                        known.insert(value.into(), labels.values.len() as u32);
                        labels.values.push((value.into(), 0));
                        labels.values.len() as u32 - 1
                    })
                });
                code.inspect(|&code| labels.values[code as usize].1 += 1);
                labels.codes.push(code);
            }
        }
        Ok(labels)
    }

    /// The value of the row at this place, and how many rows share it.
    pub(super) fn of(&self, place: usize) -> Option<(&str, usize)> {
        self.codes[place].map(|code| &self.values[code as usize]).map(|(value, rows)| (value.as_str(), *rows))
    }
}

/// The rows of an index, in order.
pub(super) struct Roster<'a> {
    index: &'a Index,
    pub ids: Vec<i64>,
    pub filenames: Labels,
}

impl<'a> Roster<'a> {
    pub(super) fn read(index: &'a Index) -> Result<Self> {
        let mut ids = Vec::new();
        for batch in index.scan("rows", &["row_id"])? {
            ids.extend(batch?.ints("row_id")?.values());
        }
        Ok(Self { index, ids, filenames: Labels::read(index, "filename")? })
    }

    pub(super) fn labels(&self, column: &str) -> Result<Labels> {
        Labels::read(self.index, column)
    }

    pub(super) fn place(&self, row_id: i64) -> Option<usize> {
        self.ids.binary_search(&row_id).ok()
    }

    pub(super) fn key(&self, row_id: i64) -> RowKey<'_> {
        let filename = self.place(row_id).and_then(|place| self.filenames.of(place));
        RowKey { row_id, filename: filename.map(|(name, _)| name) }
    }
}
