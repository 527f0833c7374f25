//! Reads the user's own columns back from `rows`.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde_json::Value;
use warpwave_call::Result;
use warpwave_input::CarriedValues;
use warpwave_schema::table::Record;

use crate::catalog::IndexedRow;
use crate::reader::Index;
use crate::scan::{ColumnSelection, Scan};
use crate::table_info::TableInfo;

/// The values of the carried columns in some rows.
#[derive(Default)]
pub struct CarriedRows(FxHashMap<i64, Vec<Value>>);

impl CarriedRows {
    /// The values of one of those rows, in the order of the manifest's columns.
    pub fn of(&self, row_id: i64) -> &[Value] {
        self.0.get(&row_id).map_or(&[], Vec::as_slice)
    }
}

impl Index {
    /// The carried values of the rows that are wanted.
    pub fn carried_rows(&self, is_wanted: impl Fn(i64) -> bool) -> Result<CarriedRows> {
        self.carried_in(self.parts(IndexedRow::TABLE)?, is_wanted)
    }

    /// Those of the rows in the part of this name.
    pub fn carried_in_part(&self, part: &str) -> Result<CarriedRows> {
        self.carried_in(vec![self.folder.join(IndexedRow::TABLE).join(part)], |_| true)
    }

    fn carried_in(&self, parts: Vec<PathBuf>, is_wanted: impl Fn(i64) -> bool) -> Result<CarriedRows> {
        let (carried, mut rows) = (&self.manifest.carried, CarriedRows::default());
        if carried.is_empty() {
            return Ok(rows);
        }
        let columns = TableInfo::of::<IndexedRow>().carrying(carried).columns;
        let names = columns[columns.len() - carried.len()..].iter().map(|column| column.name.clone());
        let stored = ["row_id".into()].into_iter().chain(names).collect();
        let selection = ColumnSelection { stored, absent: Vec::new(), skips_descriptions: true };
        let mut values = CarriedValues::new((1..=carried.len()).map(Some).collect());
        for batch in Scan::new(self, IndexedRow::TABLE, parts, selection, None) {
            let batch = batch?;
            values.take(&batch.records);
            for (row, &row_id) in batch.ints("row_id")?.values().iter().enumerate().filter(|(_, id)| is_wanted(**id)) {
                rows.0.insert(row_id, values.of(row).map_err(|cause| self.folder.damaged(cause.to_string()))?);
            }
        }
        Ok(rows)
    }
}
