//! Scores one string at a time, as a reward in training does.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use warpwave_call::{Error, Result};
use warpwave_export::Task;
use warpwave_input::InputRow;
use warpwave_store::Index;

use crate::judging;
use crate::predictions::Prediction;
use crate::record::Score;
use crate::references::{Key, References};

/// The text of the rows that are kept. When there is more, all are dropped.
const KEPT_BYTES: u64 = 1 << 30;
/// Reading a row decodes a whole page of its input, so this many of its neighbours are kept with it.
const NEIGHBOURS: i64 = 64;

/// An index whose kernels are known. Any number of threads may share it.
pub struct Scorer {
    index: Index,
    references: References,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    rows: FxHashMap<i64, Arc<InputRow>>,
    bytes: u64,
}

impl Scorer {
    /// Reads the names of all rows and kernels.
    pub fn new(index: Index) -> Result<Self> {
        Ok(Self { references: References::read_all(&index)?, index, kept: Mutex::default() })
    }

    /// The records of one prediction. Its row is named as in a file of predictions.
    pub fn score(
        &self,
        text: String,
        key: Key,
        task: Task,
        moved_to: &[PathBuf],
        settings: warpwave_schema::Settings,
    ) -> Result<Vec<Score>> {
        settings.checked().map_err(|error| Error::Usage(error.to_string()))?;
        let row_id = self.references.find(&key).map_err(Error::Usage)?;
        let prediction = Prediction { id: 0, row_id, pair_id: key.pair_id, task, is_task_stated: true, text };
        let judged =
            judging::judge(&*self.row(row_id, moved_to)?, &[prediction], &self.references, settings, &|_| false);
        Ok(judged.into_iter().map(|(scored, _)| scored.score).collect())
    }

    fn row(&self, row_id: i64, moved_to: &[PathBuf]) -> Result<Arc<InputRow>> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if !kept.rows.contains_key(&row_id) {
            if kept.bytes > KEPT_BYTES {
                *kept = Kept::default();
            }
            let first = row_id - row_id % NEIGHBOURS;
            let row_ids: Vec<i64> = (first..first + NEIGHBOURS).filter(|&id| self.references.has(id)).collect();
            self.index.read_rows(&row_ids, moved_to, |id, row| {
                kept.bytes += row.text_bytes();
                kept.rows.insert(id, Arc::new(row.detached()));
                Ok::<_, Error>(())
            })?;
        }
        Ok(kept.rows[&row_id].clone())
    }
}
