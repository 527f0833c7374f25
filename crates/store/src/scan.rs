//! Reads a table's parts as Arrow batches.

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, BinaryArray, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray};
use arrow_schema::{ArrowError, Field, Schema};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use warpwave_call::{Error, Result};

use crate::checksum::Unchecked;
use crate::folder::Folder;
use crate::reader::Index;

const BATCH_RECORDS: usize = 8192;
pub(crate) const MISCOUNTED: &str = "parts are missing or were added; run the same `warpwave index` command again";

pub(crate) fn open_part(
    unchecked: &Unchecked,
    path: &Path,
    skips_descriptions: bool,
) -> Result<ParquetRecordBatchReaderBuilder<File>> {
    unchecked.check(path)?;
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(skips_descriptions);
    let file = File::open(path).map_err(Error::io(path))?;
    let reader = ParquetRecordBatchReaderBuilder::try_new_with_options(file, options);
    reader.map_err(|cause| unchecked.folder.damaged(format!("{} is damaged: {cause}", path.display())))
}

/// The columns to read from a table.
#[derive(Clone, Default)]
pub(crate) struct ColumnSelection {
    /// Those that are stored; all of them if this is empty.
    pub stored: Vec<String>,
    /// Those that the table gained after the index was written. They read as null.
    pub absent: Vec<Field>,
    /// The columns' descriptions take longer to parse than all the rest of a part's footer.
    pub skips_descriptions: bool,
}

/// The batches of one table. It ends with an error if the parts do not hold what the manifest counts.
pub struct Scan {
    unchecked: Unchecked,
    table: String,
    selection: ColumnSelection,
    parts: std::vec::IntoIter<PathBuf>,
    reader: Option<ParquetRecordBatchReader>,
    /// Records still expected, if the scan is of a whole table.
    unread: Option<i64>,
    ended: bool,
}

impl Scan {
    pub(crate) fn new(
        index: &Index,
        table: &str,
        parts: Vec<PathBuf>,
        selection: ColumnSelection,
        records: Option<u64>,
    ) -> Self {
        Self {
            unchecked: index.unchecked.clone(),
            table: table.into(),
            selection,
            parts: parts.into_iter(),
            reader: None,
            unread: records.map(|records| records as i64),
            ended: false,
        }
    }

    fn damaged(&self, cause: impl Display) -> Error {
        self.unchecked.folder.damaged(format!("table {}: {cause}", self.table))
    }

    fn advance(&mut self) -> Result<Option<Batch>> {
        loop {
            if let Some(batch) = self.reader.as_mut().and_then(Iterator::next) {
                let records = batch.and_then(|batch| self.complete(batch)).map_err(|cause| self.damaged(cause))?;
                self.unread = self.unread.map(|unread| unread - records.num_rows() as i64);
                return Ok(Some(Batch { records, folder: self.unchecked.folder.clone() }));
            }
            match self.parts.next() {
                Some(path) => self.reader = Some(self.open(&path)?),
                None if self.unread.unwrap_or(0) == 0 => return Ok(None),
                None => return Err(self.damaged(MISCOUNTED)),
            }
        }
    }

    fn open(&self, path: &Path) -> Result<ParquetRecordBatchReader> {
        let mut part =
            open_part(&self.unchecked, path, self.selection.skips_descriptions)?.with_batch_size(BATCH_RECORDS);
        if !self.selection.stored.is_empty() {
            let place = |name| part.schema().index_of(name).map_err(|_| self.damaged(format!("no column {name:?}")));
            let places = self.selection.stored.iter().map(|name| place(name)).collect::<Result<Vec<_>>>()?;
            let mask = ProjectionMask::roots(part.parquet_schema(), places);
            part = part.with_projection(mask);
        }
        part.build().map_err(|cause| self.damaged(cause))
    }

    /// Adds the absent columns.
    fn complete(&self, batch: RecordBatch) -> Result<RecordBatch, ArrowError> {
        if self.selection.absent.is_empty() {
            return Ok(batch);
        }
        let (schema, mut columns, records) = batch.into_parts();
        let mut fields = schema.fields().to_vec();
        for field in &self.selection.absent {
            columns.push(arrow_array::new_null_array(field.data_type(), records));
            fields.push(Arc::new(field.clone().with_nullable(true)));
        }
        RecordBatch::try_new(Arc::new(Schema::new(fields)), columns)
    }
}

impl Iterator for Scan {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.ended { None } else { self.advance().transpose() };
        self.ended = !matches!(next, Some(Ok(_)));
        next
    }
}

/// Some records of a table, with typed access to their columns by name.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The records.
    pub records: RecordBatch,
    pub(crate) folder: Folder,
}

impl Batch {
    /// An integer column.
    pub fn ints(&self, name: &str) -> Result<&Int64Array> {
        self.column(name, |column| column.as_primitive_opt())
    }

    /// A float column.
    pub fn floats(&self, name: &str) -> Result<&Float64Array> {
        self.column(name, |column| column.as_primitive_opt())
    }

    /// A true-or-false column.
    pub fn bools(&self, name: &str) -> Result<&BooleanArray> {
        self.column(name, |column| column.as_boolean_opt())
    }

    /// A text column.
    pub fn texts(&self, name: &str) -> Result<&StringArray> {
        self.column(name, |column| column.as_string_opt())
    }

    /// A column of raw bytes.
    pub fn bytes(&self, name: &str) -> Result<&BinaryArray> {
        self.column(name, |column| column.as_binary_opt())
    }

    fn column<T>(&self, name: &str, typed: impl Fn(&ArrayRef) -> Option<&T>) -> Result<&T> {
        let column = self.records.column_by_name(name).and_then(typed);
        column.ok_or_else(|| self.folder.damaged(format!("column {name:?} is missing or has another type")))
    }
}
