//! Records into columns, and columns into a parquet part.

mod column;
mod pages;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::ArrowError;
use serde_json::Value;
use warpwave_call::{Error, Result};
use warpwave_schema::table::{ColumnType, Record, Sink};

use crate::folder::Folder;
use crate::table_info::TableInfo;
use column::Column;

/// On listings, level 3 takes longer and saves about 1% of the bytes.
pub(crate) const ZSTD_LEVEL: i32 = 1;

/// The row that a record belongs to.
#[derive(Clone, Copy, Debug)]
pub struct RowKey<'a> {
    /// The row's key.
    pub row_id: i64,
    /// The input's name for it.
    pub filename: Option<&'a str>,
}

/// Records of one table, held as columns.
pub struct TableBuilder {
    /// The table that it builds.
    pub table: TableInfo,
    columns: Vec<Column>,
    records: usize,
    /// Bytes of text and binary values pushed, each repeat counted.
    value_bytes: usize,
}

impl TableBuilder {
    /// An empty table of these records.
    pub fn of<R: Record>() -> Self {
        Self::new(TableInfo::of::<R>())
    }

    /// An empty table of these columns.
    pub fn new(table: TableInfo) -> Self {
        let columns = table.columns.iter().map(|column| Column::new(column.kind)).collect();
        Self { columns, table, records: 0, value_bytes: 0 }
    }

    /// Adds a record, which must be of this builder's table.
    pub fn push<R: Record>(&mut self, key: RowKey, record: &R) {
        self.extend(key, std::slice::from_ref(record));
    }

    /// Adds a record with the values of the carried columns, which end this builder's table.
    pub fn push_carrying<R: Record>(&mut self, key: RowKey, record: &R, carried: &[Value]) {
        self.push(key, record);
        let first = self.columns.len() - carried.len();
        let mut cursor = Cursor { columns: self.columns[first..].iter_mut(), value_bytes: 0 };
        for (value, column) in carried.iter().zip(&self.table.columns[first..]) {
            let written = match column.kind {
                ColumnType::Bool => value.as_bool().map(|value| cursor.bool(value)),
                ColumnType::Int => value.as_i64().map(|value| cursor.int(value)),
                ColumnType::Float => value.as_f64().map(|value| cursor.float(value)),
                ColumnType::Text | ColumnType::Bytes => value.as_str().map(|value| cursor.text(value)),
            };
            written.unwrap_or_else(|| cursor.nulls(1));
        }
        self.value_bytes += cursor.value_bytes;
    }

    /// Adds several records of one row.
    pub fn extend<R: Record>(&mut self, key: RowKey, records: &[R]) {
        debug_assert_eq!(R::TABLE, self.table.name);
        let Some(repeats) = records.len().checked_sub(1) else { return };
        let [row_id, filename, own @ ..] = &mut self.columns[..] else { unreachable!("every table has a key") };
        row_id.push_number(key.row_id as u64);
        match key.filename {
            Some(name) => filename.push_text(name),
            None => filename.push_null(),
        }
        row_id.repeat_last(repeats);
        filename.repeat_last(repeats);
        self.value_bytes += records.len() * key.filename.map_or(0, str::len);
        for record in records {
            let mut cursor = Cursor { columns: own.iter_mut(), value_bytes: 0 };
            record.write(&mut cursor);
            self.value_bytes += cursor.value_bytes;
        }
        self.records += records.len();
    }

    /// How many records it holds.
    pub fn records(&self) -> usize {
        self.records
    }

    /// How many values it holds, over all columns.
    pub fn values(&self) -> usize {
        self.records * self.columns.len()
    }

    /// About how large the records are as a batch.
    pub fn bytes(&self) -> usize {
        self.value_bytes + self.values() * size_of::<i64>()
    }

    /// The records, with exactly the table's schema.
    pub fn into_batch(self) -> Result<RecordBatch, ArrowError> {
        RecordBatch::try_new(self.table.schema(), self.columns.iter().map(Column::array).collect::<Result<_, _>>()?)
    }

    /// Writes the records as `<table>/<part>`, and returns the file's checksum.
    pub fn write(self, folder: &Folder, part: &str) -> Result<String> {
        let name = format!("{}/{part}", self.table.name);
        let file = pages::file(&self.table, &self.columns);
        let bytes = file.map_err(|cause| Error::io(&folder.join(&name))(cause.into()))?;
        folder.write(name, &bytes)?;
        Ok(crate::checksum::of_bytes(&bytes))
    }
}

/// The columns that one record has still to fill.
struct Cursor<'a> {
    columns: std::slice::IterMut<'a, Column>,
    value_bytes: usize,
}

impl Cursor<'_> {
    #[inline]
    fn next(&mut self) -> &mut Column {
        self.columns.next().expect("a field writes what it describes")
    }
}

impl Sink for Cursor<'_> {
    #[inline]
    fn nulls(&mut self, count: usize) {
        self.columns.by_ref().take(count).for_each(Column::push_null);
    }

    #[inline]
    fn bool(&mut self, value: bool) {
        self.next().push_number(value.into());
    }

    #[inline]
    fn int(&mut self, value: i64) {
        self.next().push_number(value as u64);
    }

    #[inline]
    fn float(&mut self, value: f64) {
        self.next().push_number(value.to_bits());
    }

    #[inline]
    fn text(&mut self, value: &str) {
        self.value_bytes += value.len();
        self.next().push_text(value);
    }

    #[inline]
    fn word(&mut self, place: usize, value: &str) {
        self.value_bytes += value.len();
        self.next().push_word(place, value);
    }

    #[inline]
    fn shared_text(&mut self, value: &Arc<str>) {
        self.value_bytes += value.len();
        self.next().push_shared_text(value);
    }

    fn bytes(&mut self, value: &[u8]) {
        self.value_bytes += value.len();
        self.next().push_bytes(value);
    }
}
