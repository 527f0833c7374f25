//! Records into columns, and columns into a parquet part.

mod column;
mod entries;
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
use column::{Column, NULL};
use entries::{Encoder, Entries};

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

/// Records of one table, on their way into columns.
pub struct TableBuilder {
    /// The table that it builds.
    pub table: TableInfo,
    entries: Entries,
    /// One for each column.
    encoders: Vec<Encoder>,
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
        let encoders = table.columns.iter().map(|column| Encoder::new(column.kind)).collect();
        Self { entries: Entries::new(table.columns.len()), encoders, table, records: 0, value_bytes: 0 }
    }

    /// Adds a record, which must be of this builder's table.
    pub fn push<R: Record>(&mut self, key: RowKey, record: &R) {
        self.extend(key, std::slice::from_ref(record));
    }

    /// Adds a record with the values of the carried columns, which end this builder's table.
    pub fn push_carrying<R: Record>(&mut self, key: RowKey, record: &R, carried: &[Value]) {
        self.push(key, record);
        let first = self.encoders.len() - carried.len();
        let mut cursor = Cursor::new(&mut self.entries.last_mut()[first..], &mut self.encoders[first..]);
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
        if records.is_empty() {
            return;
        }
        let [row_id, filename, own @ ..] = &mut self.encoders[..] else { unreachable!("every table has a key") };
        let key_entries = [row_id.number(key.row_id as u64), key.filename.map_or(NULL, |name| filename.text(name))];
        self.value_bytes += records.len() * key.filename.map_or(0, str::len);
        for (record, entries) in records.iter().zip(self.entries.add(records.len())) {
            let (key, entries) = entries.split_at_mut(key_entries.len());
            key.copy_from_slice(&key_entries);
            // With a known width, the compiler leaves out the check of each value's place.
            let mut cursor = Cursor::new(&mut entries[..R::WIDTH], &mut own[..R::WIDTH]);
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
        self.records * self.encoders.len()
    }

    /// About how large the records are as a batch.
    pub fn bytes(&self) -> usize {
        self.value_bytes + self.values() * size_of::<i64>()
    }

    /// The records, with exactly the table's schema.
    pub fn into_batch(self) -> Result<RecordBatch, ArrowError> {
        let arrays = columns(self.encoders, self.entries).map(|column| column.array());
        RecordBatch::try_new(self.table.schema(), arrays.collect::<Result<_, _>>()?)
    }

    /// Writes the records as `<table>/<part>`, and returns the file's checksum.
    pub fn write(self, folder: &Folder, part: &str) -> Result<String> {
        let name = format!("{}/{part}", self.table.name);
        let file = pages::file(&self.table, columns(self.encoders, self.entries));
        let bytes = file.map_err(|cause| Error::io(&folder.join(&name))(cause.into()))?;
        folder.write(name, &bytes)?;
        Ok(crate::checksum::of_bytes(&bytes))
    }
}

/// Makes each column when it is asked for, so that it is still in the cache when it is used.
fn columns(encoders: Vec<Encoder>, entries: Entries) -> impl Iterator<Item = Column> {
    encoders.into_iter().zip(entries.into_columns()).map(|(encoder, entries)| encoder.finish(entries))
}

/// The entries of one record, as they are filled in.
struct Cursor<'a> {
    entries: &'a mut [u32],
    encoders: &'a mut [Encoder],
    next: usize,
    value_bytes: usize,
}

impl<'a> Cursor<'a> {
    #[inline]
    fn new(entries: &'a mut [u32], encoders: &'a mut [Encoder]) -> Self {
        Self { entries, encoders, next: 0, value_bytes: 0 }
    }

    #[inline(always)]
    fn put(&mut self, encode: impl FnOnce(&mut Encoder) -> u32) {
        self.entries[self.next] = encode(&mut self.encoders[self.next]);
        self.next += 1;
    }
}

impl Sink for Cursor<'_> {
    #[inline]
    fn nulls(&mut self, count: usize) {
        self.next += count;
    }

    #[inline]
    fn bool(&mut self, value: bool) {
        self.put(|encoder| encoder.number(value.into()));
    }

    #[inline]
    fn int(&mut self, value: i64) {
        self.put(|encoder| encoder.number(value as u64));
    }

    #[inline]
    fn float(&mut self, value: f64) {
        self.put(|encoder| encoder.number(value.to_bits()));
    }

    #[inline]
    fn text(&mut self, value: &str) {
        self.value_bytes += value.len();
        self.put(|encoder| encoder.text(value));
    }

    #[inline]
    fn word(&mut self, place: usize, value: &str) {
        self.value_bytes += value.len();
        self.put(|encoder| encoder.word(place, value));
    }

    #[inline]
    fn shared_text(&mut self, value: &Arc<str>) {
        self.value_bytes += value.len();
        self.put(|encoder| encoder.shared_text(value));
    }

    fn bytes(&mut self, value: &[u8]) {
        self.value_bytes += value.len();
        self.put(|encoder| encoder.bytes(value));
    }
}
