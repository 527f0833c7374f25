//! The carried columns of a parquet file. They may have any type, so the Arrow reader decodes them.

use std::io;
use std::ops::Range;

use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::file::reader::ChunkReader;
use serde_json::Value as Json;

use crate::carried::CarriedValues;

/// Reads them forwards, from the first row that is asked for.
pub(super) struct CarriedCursor<R: ChunkReader> {
    unopened: Option<ParquetRecordBatchReaderBuilder<R>>,
    batches: Option<ParquetRecordBatchReader>,
    values: CarriedValues,
    /// The rows of the batch at hand.
    rows: Range<u64>,
}

impl<R: ChunkReader + 'static> CarriedCursor<R> {
    /// `places` are among the file's top columns.
    pub fn new(file: ParquetRecordBatchReaderBuilder<R>, places: &[Option<usize>]) -> Self {
        let present = || places.iter().flatten().copied();
        let projection = ProjectionMask::roots(file.parquet_schema(), present());
        let place_in_batch = |place: usize| (0..place).filter(|earlier| present().any(|it| it == *earlier)).count();
        let values = CarriedValues::new(places.iter().map(|place| place.map(place_in_batch)).collect());
        Self { unopened: Some(file.with_projection(projection)), batches: None, values, rows: 0..0 }
    }

    pub fn read(&mut self, number: u64) -> io::Result<Vec<Json>> {
        if let Some(file) = self.unopened.take() {
            self.batches = Some(file.with_offset(number as usize).build()?);
            self.rows = number..number;
        }
        while number >= self.rows.end {
            let batch = self.batches.as_mut().and_then(Iterator::next);
            let batch = batch.ok_or_else(|| io::Error::other("a column ends early"))?.map_err(io::Error::other)?;
            self.values.take(&batch);
            self.rows = self.rows.end..self.rows.end + batch.num_rows() as u64;
        }
        self.values.of((number - self.rows.start) as usize)
    }
}
