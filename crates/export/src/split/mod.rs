//! Puts each row in a split: the one that the input gives it, or one that is dealt by shares.

mod deal;
mod names;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use warpwave_call::{Error, Result};
use warpwave_schema::{projection, words};
use warpwave_store::{Index, IndexedRow};

use crate::copies::Copies;
use crate::options::Options;
pub(crate) use names::{SplitNames, UNSPLIT};

/// For an input that has no splits of its own.
const DEFAULT_SHARES: [f64; 3] = [90.0, 5.0, 5.0];

words! {
    /// The splits that every export has, in the order of their shares.
    pub(crate) enum Split {
        /// To train on.
        Train = "train",
        /// To tune on.
        Validation = "validation",
        /// To report on.
        Test = "test",
    }
}

projection! {
    struct SplitRow from IndexedRow {
        row_id: i64,
        split: Option<Arc<str>>,
    }
}

/// An export's splits, which go by their numbers.
pub(crate) struct Splits {
    /// Those of [`Split`], and then any others of the input's.
    pub names: Vec<String>,
    /// The shares by which the rows were dealt; `None` if they have kept the input's splits.
    pub shares: Option<[f64; 3]>,
    /// Whether the input has any split besides `train`.
    pub input_has_splits: bool,
    /// For each split, whether it is one of the input's that no model may train on.
    is_held_out: Vec<bool>,
    of_row: FxHashMap<i64, usize>,
}

impl Splits {
    pub fn assign(index: &Index, copies: &Copies, options: &Options) -> Result<Self> {
        let mut input_has_splits = false;
        for row in index.records::<SplitRow>()? {
            input_has_splits |= row?.split.is_some_and(|name| !name.eq_ignore_ascii_case(Split::Train.as_str()));
        }
        let mut names = SplitNames::default();
        Split::ALL.into_iter().try_for_each(|split| names.number(split.as_str()).map(drop))?;
        let shares = options.split.or((!input_has_splits || options.split_by.is_some()).then_some(DEFAULT_SHARES));
        let of_row = match shares {
            Some(shares) => {
                let links = options.split_by.as_deref().map(|column| links_by(index, column)).transpose()?;
                deal::assign(index, copies, &links.unwrap_or_default(), shares, options.seed)?
            }
            None => of_input(index, &mut names)?,
        };
        let is_held_out = names.names.iter().map(|name| shares.is_none() && !is_for_training(name)).collect();
        Ok(Self { names: names.names, shares, input_has_splits, is_held_out, of_row })
    }

    /// The split of a row that has something to export.
    pub fn of(&self, row_id: i64) -> usize {
        self.of_row[&row_id]
    }

    /// A row's split, if the input holds that out.
    pub fn held_out(&self, row_id: i64) -> Option<usize> {
        self.of_row.get(&row_id).copied().filter(|&split| self.is_held_out[split])
    }

    pub fn is_for_training(&self, row_id: i64) -> bool {
        is_for_training(&self.names[self.of(row_id)])
    }

    /// Whether the user expects a split to have examples.
    pub fn is_expected(&self, split: usize) -> bool {
        self.shares.map_or_else(|| self.of_row.values().any(|&own| own == split), |shares| shares[split] > 0.0)
    }
}

/// Links each row to the first that has the same value in a carried column. Null is no value.
fn links_by(index: &Index, column: &str) -> Result<Vec<(i64, i64)>> {
    let place = index.manifest().carried.iter().position(|carried| carried.name.eq_ignore_ascii_case(column));
    let place = place.ok_or_else(|| {
        Error::Usage(format!("the index has no column {column:?} to split by; make it with `index --carry {column}`"))
    })?;
    let carried = index.carried_rows(|_| true)?;
    let (mut first_rows, mut links) = (FxHashMap::default(), Vec::new());
    for row in index.records::<SplitRow>()? {
        let row_id = row?.row_id;
        if let Some(value) = carried.of(row_id).get(place).filter(|value| !value.is_null()) {
            links.push((*first_rows.entry(value).or_insert(row_id), row_id));
        }
    }
    Ok(links)
}

fn of_input(index: &Index, names: &mut SplitNames) -> Result<FxHashMap<i64, usize>> {
    let numbered = |row: Result<SplitRow>| {
        let SplitRow { row_id, split } = row?;
        let name = split.as_deref().unwrap_or(UNSPLIT);
        let usual = Split::from_word(&name.to_ascii_lowercase());
        Ok((row_id, names.number(usual.map_or(name, |usual| usual.as_str()))?))
    };
    index.records::<SplitRow>()?.map(numbered).collect()
}

/// `train`, `train_sft` and `training2` are, and so are rows without a split. `train_dev` is not.
fn is_for_training(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let has = |wanted: &[&str]| name.split(|it: char| !it.is_alphabetic()).any(|word| wanted.contains(&word));
    has(&["train", "training", UNSPLIT]) && !has(&["test", "validation", "valid", "val", "dev", "eval"])
}
