//! Writes the examples of each split, as parquet or as JSON Lines.

use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufWriter, Write};

use serde_json::{Value, json};
use warpwave_call::{Error, Result};
use warpwave_schema::table::Field;
use warpwave_store::output::{Output, TableWriter};
use warpwave_store::{RowKey, TableInfo};
use xxhash_rust::xxh3::Xxh3;

use crate::example::Example;
use crate::options::Format;

/// Bytes of text in a JSON Lines file.
const FILE_BYTES: usize = 512 << 20;

/// What the files of a split end in.
pub(crate) fn extension(format: Format) -> &'static str {
    match format {
        Format::Parquet => "parquet",
        Format::Chat => "jsonl",
    }
}

/// Every split has a file, even if it has no examples.
pub(crate) struct Writer<'a> {
    splits: Vec<SplitWriter<'a>>,
    /// Of every value written, with its split.
    digest: Xxh3,
}

enum SplitWriter<'a> {
    Parquet(Box<TableWriter<'a, Example>>),
    Chat(ChatWriter<'a>),
}

impl<'a> Writer<'a> {
    pub fn new(output: &'a Output, names: &'a [String], format: Format) -> Result<Self> {
        let mut splits = Vec::new();
        for split in names {
            let writer = match format {
                Format::Parquet => SplitWriter::Parquet(Box::new(output.table(split)?)),
                Format::Chat => SplitWriter::Chat(ChatWriter::new(output, split, 0)?),
            };
            splits.push(writer);
        }
        let mut digest = Xxh3::new();
        names.hash(&mut digest);
        Ok(Self { splits, digest })
    }

    pub fn push(&mut self, split: usize, key: RowKey, example: &Example) -> Result<()> {
        (split, key.row_id, key.filename, example).hash(&mut self.digest);
        match &mut self.splits[split] {
            SplitWriter::Parquet(table) => table.push(key, example),
            SplitWriter::Chat(chat) => chat.push(key, example),
        }
    }

    /// Ends the files, and returns a digest of all that they hold.
    pub fn close(self) -> Result<u64> {
        for writer in self.splits {
            match writer {
                SplitWriter::Parquet(table) => table.close()?,
                SplitWriter::Chat(mut chat) => chat.flush()?,
            }
        }
        Ok(self.digest.digest())
    }
}

/// One of the numbered JSON Lines files of a split.
struct ChatWriter<'a> {
    output: &'a Output,
    split: &'a str,
    number: usize,
    file: BufWriter<File>,
    bytes: usize,
    columns: Vec<String>,
}

impl<'a> ChatWriter<'a> {
    fn new(output: &'a Output, split: &'a str, number: usize) -> Result<Self> {
        let file = BufWriter::new(output.create(&format!("{split}/part-{number:05}.{}", extension(Format::Chat)))?);
        let columns = TableInfo::of::<Example>().columns.into_iter().map(|column| column.name).collect();
        Ok(Self { output, split, number, file, bytes: 0, columns })
    }

    fn push(&mut self, key: RowKey, example: &Example) -> Result<()> {
        if self.bytes >= FILE_BYTES {
            self.flush()?;
            *self = Self::new(self.output, self.split, self.number + 1)?;
        }
        self.bytes += example.input.len() + example.output.len();
        self.write_line(key, example).map_err(Error::io(self.output.path()))
    }

    fn write_line(&mut self, key: RowKey, example: &Example) -> io::Result<()> {
        let mut values: Vec<Value> = vec![key.row_id.into(), key.filename.into()];
        example.write(&mut values);
        let mut line: serde_json::Map<_, _> = self.columns.iter().cloned().zip(values).collect();
        let said = [("user", "input"), ("assistant", "output")];
        let messages = said.map(|(role, column)| json!({ "role": role, "content": line.shift_remove(column) }));
        line.insert("messages".into(), messages.into());
        serde_json::to_writer(&mut self.file, &line)?;
        self.file.write_all(b"\n")
    }

    fn flush(&mut self) -> Result<()> {
        self.file.flush().map_err(Error::io(self.output.path()))
    }
}
