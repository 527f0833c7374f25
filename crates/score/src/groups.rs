//! A score, broken down by the values of a column: one that the index carries, or one of the predictions'.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value as Json;
use warpwave_call::{Error, Result};
use warpwave_input::as_text;
use warpwave_schema::table::{CarriedColumn, ColumnType};
use warpwave_store::{CarriedRows, Index};

use crate::judge::Outcome;
use crate::judging::Scored;
use crate::predictions::{MODEL, Record};
use crate::statistics::Share;
use crate::summary::Passes;

/// Only the largest groups are listed. `scores` has the column for any others.
const MOST_GROUPS: usize = 1000;

/// The scores by one column.
#[derive(Clone, Debug, Serialize)]
pub struct Breakdown {
    /// The column.
    pub column: String,
    /// How many values it has.
    pub values: usize,
    /// Those with the most kernels come first.
    pub groups: Vec<Group>,
}

/// The scores that have one value in a column.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    /// The value.
    pub value: Json,
    /// The reference kernels among them.
    pub kernels: usize,
    /// pass@1 over those kernels.
    pub pass_at_1: Share,
    /// Their records, by verdict.
    pub verdicts: BTreeMap<&'static str, usize>,
    /// Their records whose reply was cut off.
    pub cut_off: usize,
}

/// The user's own columns of `scores`: those that the index carries, and then those of the predictions.
pub(crate) struct OwnColumns<'a> {
    carried: &'a [CarriedColumn],
    pub of_predictions: Vec<&'a str>,
    /// Those to break the score down by; all of them if this is empty.
    by: &'a [String],
}

impl<'a> OwnColumns<'a> {
    pub fn new(index: &'a Index, by: &'a [String]) -> Self {
        let carried = &index.manifest().carried;
        let is_carried = |name: &str| carried.iter().any(|column| column.name.eq_ignore_ascii_case(name));
        let mut of_predictions = vec![MODEL];
        for name in by.iter().filter(|name| !is_carried(name)) {
            if !of_predictions.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                of_predictions.push(name);
            }
        }
        Self { carried, of_predictions, by }
    }

    fn is_asked_for(&self, name: &str) -> bool {
        self.by.iter().any(|asked| asked.eq_ignore_ascii_case(name))
    }

    /// Drops `model` if no record has it, and fails if that is so for a column that was asked for.
    pub fn keep_present(&mut self, records: &mut [Record]) -> Result<()> {
        for place in (0..self.of_predictions.len()).rev() {
            if records.iter().any(|record| record.labels[place].is_some()) {
                continue;
            }
            let name = self.of_predictions.remove(place);
            if self.is_asked_for(name) && !self.carried.iter().any(|column| column.name.eq_ignore_ascii_case(name)) {
                let cure = format!("if the corpus has it, make the index with --carry {name}");
                return Err(Error::Usage(format!("no prediction has the column {name:?} to break down by; {cure}")));
            }
            records.iter_mut().for_each(|record| drop(record.labels.remove(place)));
        }
        Ok(())
    }

    pub fn columns(&self) -> Vec<CarriedColumn> {
        let of_predictions = |&name: &&str| CarriedColumn { name: name.into(), kind: ColumnType::Text };
        self.carried.iter().cloned().chain(self.of_predictions.iter().map(of_predictions)).collect()
    }

    /// A record's value in each of the columns.
    pub fn values(scored: &Scored, rows: &CarriedRows) -> Vec<Json> {
        rows.of(scored.row_id).iter().cloned().chain(scored.labels.iter().cloned().map(Json::from)).collect()
    }

    /// `samples` is what an example without a prediction weighs.
    pub fn breakdowns(&self, scores: &[Scored], rows: &CarriedRows, samples: usize) -> Vec<Breakdown> {
        let by_column = |(place, column): (usize, CarriedColumn)| {
            let mut members: BTreeMap<Option<String>, (Json, Vec<&Scored>)> = BTreeMap::new();
            for scored in scores {
                let value = Self::values(scored, rows).swap_remove(place);
                members.entry(as_text(&value)).or_insert((value, Vec::new())).1.push(scored);
            }
            let mut groups: Vec<Group> =
                members.into_values().filter_map(|(value, members)| group(value, &members, samples)).collect();
            groups.sort_by_key(|group| std::cmp::Reverse(group.kernels));
            let values = groups.len();
            groups.truncate(MOST_GROUPS);
            Breakdown { column: column.name, values, groups }
        };
        let is_wanted = |(_, column): &(usize, CarriedColumn)| self.by.is_empty() || self.is_asked_for(&column.name);
        self.columns().into_iter().enumerate().filter(is_wanted).map(by_column).collect()
    }
}

fn group(value: Json, members: &[&Scored], samples: usize) -> Option<Group> {
    let passes = Passes::of(members.iter().copied(), samples);
    let count = |verdict: Outcome| (verdict.as_str(), members.iter().filter(|it| it.score.verdict == verdict).count());
    Some(Group {
        value,
        kernels: passes.len(),
        pass_at_1: Passes::share(&passes, 1)?,
        verdicts: Outcome::ALL.map(count).into(),
        cut_off: members.iter().filter(|scored| scored.score.cut_off).count(),
    })
}
