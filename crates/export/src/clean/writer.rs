//! The files of a cleaned data set: numbered parquet parts in a folder for each split, and the list of dropped rows.

use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufWriter, Write};

use arrow_array::{Array, RecordBatch};
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::errors::ParquetError;
use serde_json::json;
use warpwave_call::{Error, Result};
use warpwave_store::output::{Output, parquet_writer};
use xxhash_rust::xxh3::Xxh3;

use super::reasons::RowToClean;
use crate::split::{SplitNames, UNSPLIT};

const DROPPED: &str = "dropped.jsonl";
/// Bytes of values that all the splits together hold before the largest row group is written.
const HELD_BYTES: usize = 32 << 20;
/// Bytes of values in a part.
const PART_BYTES: usize = 1 << 30;

pub(super) struct RowWriter<'a> {
    output: &'a Output,
    schema: SchemaRef,
    names: SplitNames,
    splits: Vec<OpenSplit>,
    /// The split of rows that have none.
    default_split: &'static str,
    dropped: BufWriter<File>,
    digest: Xxh3,
}

/// What was written.
pub(super) struct WrittenRows {
    pub splits: Vec<WrittenSplit>,
    /// Of the parts' content.
    pub digest: u64,
}

pub(super) struct WrittenSplit {
    /// Its name as `datasets` allows it, which is also its folder's.
    pub name: String,
    pub rows: u64,
}

struct OpenSplit {
    written: WrittenSplit,
    part: Option<ArrowWriter<DigestedFile>>,
    parts: usize,
    part_bytes: usize,
    group_bytes: usize,
}

struct DigestedFile {
    file: File,
    digest: Xxh3,
}

impl Write for DigestedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|&count| self.digest.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl<'a> RowWriter<'a> {
    pub fn new(output: &'a Output, schema: SchemaRef, has_splits: bool) -> Result<Self> {
        let default_split = if has_splits { UNSPLIT } else { "train" };
        let dropped = BufWriter::new(output.create(DROPPED)?);
        Ok(Self {
            output,
            schema,
            names: SplitNames::default(),
            splits: vec![],
            default_split,
            dropped,
            digest: Xxh3::new(),
        })
    }

    pub fn note_dropped(&mut self, row: &RowToClean, input: &str, reasons: &[&str]) -> Result<()> {
        let line = json!({ "row_id": row.row_id, "input": input, "input_row": row.input_row, "reasons": reasons });
        writeln!(self.dropped, "{line}").map_err(Error::io(self.output.path()))
    }

    pub fn push(&mut self, split: Option<&str>, rows: &RecordBatch) -> Result<()> {
        let place = self.place_of(split)?;
        let size = |column: &dyn Array| column.to_data().get_slice_memory_size().unwrap_or(0);
        let bytes: usize = rows.columns().iter().map(|column| size(column)).sum();
        let mut part = self.take_part(place)?;
        part.write(rows).map_err(|cause| self.failed(cause))?;
        let split = &mut self.splits[place];
        split.written.rows += rows.num_rows() as u64;
        split.part_bytes += bytes;
        split.group_bytes += bytes;
        if split.part_bytes >= PART_BYTES {
            return self.close_part(place, part);
        }
        split.part = Some(part);
        if self.splits.iter().map(|split| split.group_bytes).sum::<usize>() >= HELD_BYTES
            && let Some(largest) = self.splits.iter_mut().max_by_key(|split| split.group_bytes)
        {
            largest.group_bytes = 0;
            largest.part.as_mut().map_or(Ok(()), ArrowWriter::flush).map_err(|cause| self.failed(cause))?;
        }
        Ok(())
    }

    pub fn close(mut self) -> Result<WrittenRows> {
        // Without rows there is still one part, from which readers learn the columns.
        if self.splits.is_empty() {
            self.push(None, &RecordBatch::new_empty(self.schema.clone()))?;
        }
        for place in 0..self.splits.len() {
            if let Some(part) = self.splits[place].part.take() {
                self.close_part(place, part)?;
            }
        }
        self.dropped.flush().map_err(Error::io(self.output.path()))?;
        let splits = self.splits.into_iter().map(|split| split.written).collect();
        Ok(WrittenRows { splits, digest: self.digest.digest() })
    }

    /// A split's place, which is new if no row was in it yet.
    fn place_of(&mut self, original: Option<&str>) -> Result<usize> {
        let place = self.names.number(original.unwrap_or(self.default_split))?;
        if place == self.splits.len() {
            let written = WrittenSplit { name: self.names.names[place].clone(), rows: 0 };
            self.splits.push(OpenSplit { written, part: None, parts: 0, part_bytes: 0, group_bytes: 0 });
        }
        Ok(place)
    }

    /// A split's open part, or its next.
    fn take_part(&mut self, place: usize) -> Result<ArrowWriter<DigestedFile>> {
        let split = &mut self.splits[place];
        if let Some(part) = split.part.take() {
            return Ok(part);
        }
        let file = self.output.create(&format!("{}/part-{:05}.parquet", split.written.name, split.parts))?;
        split.parts += 1;
        parquet_writer(DigestedFile { file, digest: Xxh3::new() }, self.schema.clone())
            .map_err(|cause| self.failed(cause))
    }

    fn close_part(&mut self, place: usize, part: ArrowWriter<DigestedFile>) -> Result<()> {
        let file = part.into_inner().map_err(|cause| self.failed(cause))?;
        let split = &mut self.splits[place];
        (&split.written.name, file.digest.digest()).hash(&mut self.digest);
        (split.part_bytes, split.group_bytes) = (0, 0);
        Ok(())
    }

    fn failed(&self, cause: ParquetError) -> Error {
        Error::io(self.output.path())(cause.into())
    }
}
