//! Scores a few strings at a time, as a reward in training does.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use warpwave_call::{Control, Error, Result};
use warpwave_export::Task;
use warpwave_input::InputRow;
use warpwave_schema::Settings;
use warpwave_store::Index;

use crate::judging;
use crate::predictions::{Ending, Prediction};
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

/// One reply to judge.
#[derive(Clone, Debug, Deserialize)]
pub struct Request {
    /// What the model wrote.
    pub text: String,
    /// What it is for, named as in a file of predictions.
    #[serde(flatten)]
    pub key: Key,
    /// What the model was to translate; by default what the `example_id` says, or else SASS into AMDGCN.
    pub task: Option<Task>,
    /// How it is compared with its reference.
    #[serde(default)]
    pub settings: Settings,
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

    /// The records of each request. Several are judged side by side, on the threads of `control`.
    pub fn score(&self, requests: Vec<Request>, moved_to: &[PathBuf], control: &Control) -> Result<Vec<Vec<Score>>> {
        let judge = |Request { text, key, task, settings }: Request| {
            settings.checked().map_err(|error| Error::Usage(error.to_string()))?;
            let (row_id, pair_id) = self.references.find(&key).map_err(Error::Usage)?;
            let task = task.or(key.task()).unwrap_or_default();
            let ending = Ending::Usual;
            let labels = Vec::new();
            let prediction =
                Prediction { id: Some(0), row_id, pair_id, task, is_task_stated: true, text, ending, labels };
            let judged = judging::judge(
                &*self.row(row_id, moved_to)?,
                &Default::default(),
                &[prediction],
                &self.references,
                settings,
                &|_| false,
            );
            Ok(judged.into_iter().map(|(scored, _)| scored.score).collect())
        };
        if requests.len() < 2 {
            return requests.into_iter().map(judge).collect();
        }
        control.pool()?.install(|| requests.into_par_iter().with_max_len(1).map(judge).collect())
    }

    fn row(&self, row_id: i64, moved_to: &[PathBuf]) -> Result<Arc<InputRow>> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(row) = kept().rows.get(&row_id) {
            return Ok(row.clone());
        }
        // Other threads go on meanwhile.
        let first = row_id - row_id % NEIGHBOURS;
        let row_ids: Vec<i64> = (first..first + NEIGHBOURS).filter(|&id| self.references.has(id)).collect();
        let mut read = FxHashMap::default();
        self.index.read_rows(&row_ids, moved_to, |id, row| {
            read.insert(id, Arc::new(row.detached()));
            Ok::<_, Error>(())
        })?;
        let wanted = read[&row_id].clone();
        let mut kept = kept();
        if kept.bytes > KEPT_BYTES {
            *kept = Kept::default();
        }
        kept.bytes += read.values().map(|row| row.text_bytes()).sum::<u64>();
        kept.rows.extend(read);
        Ok(wanted)
    }
}
