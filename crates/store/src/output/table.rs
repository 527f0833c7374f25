//! A table of any size, written as numbered parquet parts.

use std::fs::File;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use serde_json::Value;
use warpwave_call::{Error, Result};
use warpwave_schema::table::{CarriedColumn, Record};

use crate::builder::{RowKey, TableBuilder, ZSTD_LEVEL};
use crate::table_info::TableInfo;

/// Bytes of values in a row group, and in a part.
const GROUP_BYTES: usize = 4 << 20;
const PART_BYTES: usize = 512 << 20;

/// Starts a parquet file, compressed as all of an output's are.
///
/// Nearly all its bytes are long texts, for which a dictionary and the least and greatest value would be wasted work.
pub fn parquet_writer<W: Write + Send>(file: W, schema: SchemaRef) -> Result<ArrowWriter<W>, ParquetError> {
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL)?))
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_column_statistics_enabled("row_id".into(), EnabledStatistics::Chunk);
    ArrowWriter::try_new(file, schema, Some(properties.build()))
}

/// Starts the file with this path in the output folder.
type Create<'a> = Box<dyn Fn(&str) -> Result<File> + Send + Sync + 'a>;

/// Writes the records of one table. It leaves one part even if there are none, from which readers learn the columns.
pub struct TableWriter<'a, R> {
    name: String,
    /// The table's folder, for errors.
    path: PathBuf,
    create: Create<'a>,
    part: Option<ArrowWriter<File>>,
    parts: usize,
    part_bytes: usize,
    table: TableInfo,
    group: TableBuilder,
    writes: PhantomData<fn(R)>,
}

impl<'a, R: Record> TableWriter<'a, R> {
    pub(super) fn new(name: &str, folder: &Path, carried: &[CarriedColumn], create: Create<'a>) -> Result<Self> {
        let table = TableInfo::of::<R>().carrying(carried);
        let mut writer = Self {
            name: name.into(),
            path: folder.join(name),
            create,
            part: None,
            parts: 0,
            part_bytes: 0,
            group: TableBuilder::new(table.clone()),
            table,
            writes: PhantomData,
        };
        writer.part = Some(writer.next_part()?);
        Ok(writer)
    }

    /// Adds a record of the row `key`.
    pub fn push(&mut self, key: RowKey, record: &R) -> Result<()> {
        self.push_carrying(key, record, &[])
    }

    /// The same for a table with carried columns.
    pub fn push_carrying(&mut self, key: RowKey, record: &R, carried: &[Value]) -> Result<()> {
        self.group.push_carrying(key, record, carried);
        if self.group.bytes() >= GROUP_BYTES { self.flush() } else { Ok(()) }
    }

    /// Writes what is still held. The table is whole only after this.
    pub fn close(mut self) -> Result<()> {
        if self.group.records() > 0 {
            self.flush()?;
        }
        self.part.take().map_or(Ok(()), |part| part.close().map(drop)).map_err(|cause| self.failed(cause))
    }

    fn next_part(&mut self) -> Result<ArrowWriter<File>> {
        let file = (self.create)(&format!("{}/part-{:05}.parquet", self.name, self.parts))?;
        self.parts += 1;
        self.part_bytes = 0;
        parquet_writer(file, self.table.schema()).map_err(|cause| self.failed(cause))
    }

    fn flush(&mut self) -> Result<()> {
        let mut part = match self.part.take() {
            Some(part) => part,
            None => self.next_part()?,
        };
        let group = std::mem::replace(&mut self.group, TableBuilder::new(self.table.clone()));
        self.part_bytes += group.bytes();
        let write = || {
            part.write(&group.into_batch()?)?;
            part.flush()?;
            if self.part_bytes < PART_BYTES { Ok(Some(part)) } else { part.close().map(|_| None) }
        };
        self.part = write().map_err(|cause| self.failed(cause))?;
        Ok(())
    }

    fn failed(&self, cause: ParquetError) -> Error {
        let cause = match cause {
            ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
            cause => cause.into(),
        };
        Error::Io { path: self.path.clone(), cause }
    }
}
