//! Reads the records at some places.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use warpwave_call::Result;
use warpwave_report::study::Study;

use super::batch::ColumnValues;
use super::catalog::List;
use super::first::Place;
use super::value::Value;

type Record = Vec<Value<'static>>;

/// Some records. As JSON they are an object with a list of values for each column.
pub(crate) struct Records {
    names: Vec<String>,
    records: Vec<Record>,
}

impl Records {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn row_ids(&self) -> impl Iterator<Item = i64> {
        let column = self.names.iter().position(|name| name == "row_id");
        self.records.iter().filter_map(move |record| Some(record[column?].number()? as i64))
    }
}

impl Serialize for Records {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let values = |column: usize| self.records.iter().map(|record| &record[column]).collect::<Vec<_>>();
        out.collect_map(self.names.iter().enumerate().map(|(column, name)| (name, values(column))))
    }
}

/// The records at `places`, in that order, with the list's `columns`. It runs on the current rayon pool.
pub(crate) fn fetch(study: &Study, list: &List, places: &[Place], columns: &[usize]) -> Result<Records> {
    // By part: each record's number there, and its place in the answer.
    let mut wanted: BTreeMap<u32, BTreeMap<u32, usize>> = BTreeMap::new();
    for (order, place) in places.iter().enumerate() {
        wanted.entry(place.part).or_default().insert(place.record, order);
    }
    let (parts, stored) = (study.index.part_readers(list.table)?, list.stored_for(columns));
    let read_part = |(&part, wanted): (&u32, &BTreeMap<u32, usize>)| -> Result<Vec<(usize, Record)>> {
        let (numbers, mut records) = (Vec::from_iter(wanted.keys().copied()), Vec::new());
        for batch in parts[part as usize].read(&stored, Some(&numbers))? {
            let batch = batch?;
            let values: Vec<_> =
                columns.iter().map(|&column| ColumnValues::of(&list.columns[column], &batch, study)).collect();
            let record = |at| values.iter().map(|values| values.at(at).into_owned()).collect();
            records.extend((0..batch.num_rows()).map(record));
        }
        Ok(wanted.values().copied().zip(records).collect())
    };
    let read: Vec<_> = wanted.par_iter().map(read_part).collect::<Result<_>>()?;
    let mut records: Vec<(usize, Record)> = read.into_iter().flatten().collect();
    records.sort_unstable_by_key(|(order, _)| *order);
    Ok(Records {
        names: columns.iter().map(|&column| list.columns[column].name.clone()).collect(),
        records: records.into_iter().map(|(_, record)| record).collect(),
    })
}
