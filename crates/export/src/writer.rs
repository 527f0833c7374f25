//! Writes the examples of each split, as parquet or as JSON Lines.

use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use arrow_array::RecordBatch;
use parquet::arrow::ArrowWriter;
use serde_json::Value;
use warpwave_call::{Error, Result};
use warpwave_schema::table::CarriedColumn;
use warpwave_store::RowKey;
use warpwave_store::output::{Output, TableWriter, parquet_writer};
use xxhash_rust::xxh3::Xxh3;

use crate::example::Example;
use crate::layout::Layout;
use crate::options::Format;

/// OpenAI takes a batch of up to 200 MB and 50,000 requests, and JSON's escapes add to the text.
const FILE_BYTES: usize = 150 << 20;
const FILE_RECORDS: usize = 50_000;
/// Bytes of text in a row group of nested records.
const GROUP_BYTES: usize = 16 << 20;

/// Every split has a file, even if it has no examples.
pub(crate) struct ExampleWriter<'a> {
    splits: Vec<SplitWriter<'a>>,
    /// Of every value written, with its split.
    digest: Xxh3,
}

enum SplitWriter<'a> {
    Flat(Box<TableWriter<'a, Example>>),
    Nested(Box<NestedWriter<'a>>),
}

impl<'a> ExampleWriter<'a> {
    pub fn new(output: &'a Output, names: &'a [String], layout: &'a Layout, carried: &[CarriedColumn]) -> Result<Self> {
        let writer = |split: &'a String| match layout.format() {
            Format::Parquet => Ok(SplitWriter::Flat(Box::new(output.table_carrying(split, carried)?))),
            _ => Ok(SplitWriter::Nested(Box::new(NestedWriter::new(output, layout, split)?))),
        };
        let mut digest = Xxh3::new();
        (names, layout.format()).hash(&mut digest);
        layout.described().for_each(|column| column.hash(&mut digest));
        Ok(Self { splits: names.iter().map(writer).collect::<Result<_>>()?, digest })
    }

    pub fn push(&mut self, split: usize, key: RowKey, example: &Example, carried: &[Value]) -> Result<()> {
        (split, key.row_id, key.filename, example, carried).hash(&mut self.digest);
        match &mut self.splits[split] {
            SplitWriter::Flat(table) => table.push_carrying(key, example, carried),
            SplitWriter::Nested(nested) => nested.push(key, example, carried),
        }
    }

    /// Ends the files, and returns a digest of all that they hold.
    pub fn close(self) -> Result<u64> {
        for writer in self.splits {
            match writer {
                SplitWriter::Flat(table) => table.close()?,
                SplitWriter::Nested(nested) => nested.part.close().map_err(Error::io(nested.output.path()))?,
            }
        }
        Ok(self.digest.digest())
    }
}

/// The numbered files of a split whose records have messages.
struct NestedWriter<'a> {
    output: &'a Output,
    layout: &'a Layout<'a>,
    split: &'a str,
    part: NestedPart,
    parts: usize,
    records: u64,
}

impl<'a> NestedWriter<'a> {
    fn new(output: &'a Output, layout: &'a Layout, split: &'a str) -> Result<Self> {
        Ok(Self { output, layout, split, part: NestedPart::create(output, layout, split, 0)?, parts: 1, records: 0 })
    }

    fn push(&mut self, key: RowKey, example: &Example, carried: &[Value]) -> Result<()> {
        let failed = Error::io(self.output.path());
        if self.part.bytes >= FILE_BYTES || self.part.records == FILE_RECORDS {
            let next = NestedPart::create(self.output, self.layout, self.split, self.parts)?;
            self.parts += 1;
            std::mem::replace(&mut self.part, next).close().map_err(&failed)?;
        }
        let record = self.layout.record(key, example, carried, self.records);
        self.records += 1;
        self.part.push(record, example.input.len() + example.output.len()).map_err(failed)
    }
}

/// One file.
struct NestedPart {
    sink: PartFile,
    bytes: usize,
    records: usize,
}

enum PartFile {
    Lines(BufWriter<File>),
    Parquet(Box<RowGroups>),
}

struct RowGroups {
    file: ArrowWriter<File>,
    schema: arrow_schema::SchemaRef,
    held: Vec<Value>,
    held_bytes: usize,
}

impl NestedPart {
    fn create(output: &Output, layout: &Layout, split: &str, number: usize) -> Result<Self> {
        let file = output.create(&format!("{split}/part-{number:05}.{}", layout.extension()))?;
        let sink = if matches!(layout.format(), Format::Chat | Format::Batch) {
            PartFile::Lines(BufWriter::new(file))
        } else {
            let schema = Arc::new(layout.nested_schema());
            let file = parquet_writer(file, schema.clone()).map_err(|cause| Error::io(output.path())(cause.into()))?;
            PartFile::Parquet(Box::new(RowGroups { file, schema, held: Vec::new(), held_bytes: 0 }))
        };
        Ok(Self { sink, bytes: 0, records: 0 })
    }

    fn push(&mut self, record: Value, bytes: usize) -> io::Result<()> {
        self.bytes += bytes;
        self.records += 1;
        match &mut self.sink {
            PartFile::Lines(file) => writeln!(file, "{record}"),
            PartFile::Parquet(groups) => {
                groups.held.push(record);
                groups.held_bytes += bytes;
                if groups.held_bytes >= GROUP_BYTES { groups.flush() } else { Ok(()) }
            }
        }
    }

    fn close(self) -> io::Result<()> {
        match self.sink {
            PartFile::Lines(mut file) => file.flush(),
            PartFile::Parquet(mut groups) => groups.flush().and_then(|()| Ok(groups.file.close().map(drop)?)),
        }
    }
}

impl RowGroups {
    fn flush(&mut self) -> io::Result<()> {
        let records = std::mem::take(&mut self.held);
        self.held_bytes = 0;
        let column = |field: &arrow_schema::FieldRef| {
            let values: Vec<&Value> = records.iter().map(|record| &record[field.name()]).collect();
            warpwave_input::array_of(&values, field.data_type())
        };
        let batch = RecordBatch::try_new(self.schema.clone(), self.schema.fields().iter().map(column).collect());
        self.file.write(&batch.map_err(io::Error::other)?)?;
        Ok(self.file.flush()?)
    }
}
