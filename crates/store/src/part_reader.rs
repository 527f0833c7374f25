//! Reads one file of a table for a search: only some columns, only some records, and text as a dictionary.

use std::fmt::Display;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder, RowSelection,
};
use warpwave_call::{Error, Result};

use crate::checksum::Unchecked;
use crate::part_name::with_row;
use crate::reader::Index;

/// Large, since work that is done for each text of the dictionary is done again for each batch.
const BATCH_RECORDS: usize = 1 << 16;

/// One part of a table, not yet opened.
pub struct PartReader {
    unchecked: Unchecked,
    path: PathBuf,
}

impl Index {
    /// A table's parts, in the order of its records.
    pub fn part_readers(&self, table: &str) -> Result<Vec<PartReader>> {
        Ok(self.parts(table)?.into_iter().map(|path| PartReader { unchecked: self.unchecked.clone(), path }).collect())
    }

    /// The places, among a table's parts, of those that can hold records of one row.
    pub fn parts_with_row(&self, table: &str, row_id: i64) -> Result<Vec<usize>> {
        Ok(with_row(&self.parts(table)?, row_id))
    }
}

impl PartReader {
    /// The batches of all records, or of those whose numbers are in `only`, which rises.
    ///
    /// A text column is a dictionary with 32-bit keys. A column that the part is too old to have is left out.
    pub fn read(&self, columns: &[&str], only: Option<&[u32]>) -> Result<impl Iterator<Item = Result<RecordBatch>>> {
        self.unchecked.check(&self.path)?;
        let file = File::open(&self.path).map_err(Error::io(&self.path))?;
        let metadata = with_dictionaries(&file).map_err(|cause| self.damaged(cause))?;
        let places = columns.iter().filter_map(|name| metadata.schema().index_of(name).ok());
        let projection = ProjectionMask::roots(metadata.parquet_schema(), places);
        let records = metadata.metadata().file_metadata().num_rows() as usize;
        let mut reader = ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata)
            .with_projection(projection)
            .with_batch_size(BATCH_RECORDS);
        if let Some(numbers) = only {
            let ranges = numbers.iter().map(|&number| number as usize..number as usize + 1);
            reader = reader.with_row_selection(RowSelection::from_consecutive_ranges(ranges, records));
        }
        let batches = reader.build().map_err(|cause| self.damaged(cause))?;
        Ok(batches.map(|batch| batch.map_err(|cause| self.damaged(cause))))
    }

    /// The error for a part that has a value of a type or a word that is not known.
    pub fn unreadable(&self) -> Error {
        let cure = "upgrade warpwave, or index the inputs again";
        self.unchecked
            .folder
            .damaged(format!("{} has a value that this version cannot read; {cure}", self.path.display()))
    }

    fn damaged(&self, cause: impl Display) -> Error {
        self.unchecked.folder.damaged(format!("{} is damaged: {cause}", self.path.display()))
    }
}

fn with_dictionaries(file: &File) -> parquet::errors::Result<ArrowReaderMetadata> {
    // The stored Arrow schema adds only the columns' descriptions, which take longer to parse than all the rest.
    let plain = ArrowReaderMetadata::load(file, ArrowReaderOptions::new().with_skip_arrow_metadata(true))?;
    let dictionary = DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8));
    let as_read = |field: &Arc<Field>| match field.data_type() {
        DataType::Utf8 => Field::clone(field).with_data_type(dictionary.clone()),
        _ => Field::clone(field),
    };
    let schema = Schema::new(plain.schema().fields().iter().map(as_read).collect::<Vec<_>>());
    ArrowReaderMetadata::try_new(plain.metadata().clone(), ArrowReaderOptions::new().with_schema(Arc::new(schema)))
}
