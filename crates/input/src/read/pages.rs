//! Reads one parquet column chunk a value at a time.
//!
//! A cell is a view of its decompressed page. Unlike the Arrow reader, this holds one page and no more, lets go of a
//! dictionary once the writer has given up on it, and leaves UTF-8 to be judged cell by cell.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};
use parquet::file::reader::ChunkReader;
use parquet::file::serialized_reader::SerializedPageReader;

use super::buffers::Buffers;
use crate::row::Value;

/// Snappy's densest element makes 64 bytes of 3.
const SNAPPY_MOST_GROWTH: usize = 22;

/// A place in a column chunk whose values are not nested.
pub(super) struct ChunkCursor<R: ChunkReader> {
    file: Arc<R>,
    chunk: ColumnChunkMetaData,
    rows: usize,
    pages: SerializedPageReader<R>,
    /// Set for snappy, which the Hub's shards have. `pages` then leaves each page as it is stored.
    buffers: Option<Arc<Buffers>>,
    dictionary: Option<Page>,
    values: Option<ColumnReader>,
    /// The row that `values` gives next, and the row after its page.
    next: usize,
    page_end: usize,
}

impl<R: ChunkReader> ChunkCursor<R> {
    pub fn new(file: Arc<R>, group: &RowGroupMetaData, column: usize, buffers: Arc<Buffers>) -> Result<Self> {
        let (mut chunk, rows) = (group.column(column).clone(), usize::try_from(group.num_rows())?);
        let buffers = (chunk.compression() == Compression::SNAPPY).then_some(buffers);
        if buffers.is_some() {
            chunk = chunk.into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        }
        let pages = SerializedPageReader::new(file.clone(), &chunk, rows, None)?;
        Ok(Self { file, chunk, rows, pages, buffers, dictionary: None, values: None, next: 0, page_end: 0 })
    }

    /// The value in `row`, which must be past every row read before.
    pub fn read(&mut self, row: usize) -> Result<Value> {
        while row >= self.page_end {
            self.turn_page(row)?;
        }
        let skip = row - self.next;
        self.next = row + 1;
        let text = |bytes: parquet::data_type::ByteArray| Value::Text(Bytes::from_owner(bytes));
        match self.values.as_mut().ok_or_else(cut_short)? {
            ColumnReader::ByteArrayColumnReader(values) => one(values, skip, text),
            ColumnReader::FixedLenByteArrayColumnReader(values) => one(values, skip, |bytes| text(bytes.into())),
            ColumnReader::BoolColumnReader(values) => one(values, skip, scalar),
            ColumnReader::Int32ColumnReader(values) => one(values, skip, scalar),
            ColumnReader::Int64ColumnReader(values) => one(values, skip, scalar),
            ColumnReader::Int96ColumnReader(values) => one(values, skip, scalar),
            ColumnReader::FloatColumnReader(values) => one(values, skip, scalar),
            ColumnReader::DoubleColumnReader(values) => one(values, skip, scalar),
        }
    }

    /// Moves one page on, and decompresses it only if it holds `row`.
    fn turn_page(&mut self, row: usize) -> Result<()> {
        self.values = None;
        let header = self.pages.peek_next_page()?.ok_or_else(cut_short)?;
        self.next = self.page_end;
        self.page_end += if header.is_dict { 0 } else { header.num_rows.or(header.num_levels).unwrap_or(0) };
        if row >= self.page_end {
            return self.pages.skip_next_page();
        }
        let page = self.pages.get_next_page()?.ok_or_else(cut_short)?;
        let page = self.decompress(page)?;
        if !matches!(page.encoding(), Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY) {
            self.dictionary = None;
        } else if self.dictionary.is_none() {
            let mut from_start = SerializedPageReader::new(self.file.clone(), &self.chunk, self.rows, None)?;
            let first = from_start.get_next_page()?.filter(Page::is_dictionary_page);
            self.dictionary = first.map(|page| self.decompress(page)).transpose()?;
        }
        let pages: Vec<Page> = self.dictionary.iter().cloned().chain([page]).collect();
        self.values = Some(get_column_reader(self.chunk.column_descr_ptr(), Box::new(Loaded(pages.into_iter()))));
        Ok(())
    }

    fn decompress(&self, mut page: Page) -> Result<Page> {
        let Some(buffers) = &self.buffers else { return Ok(page) };
        // A page of version 2 starts with its levels, which are never compressed.
        let (stored, levels) = match &mut page {
            Page::DataPageV2 { is_compressed: false, .. } => return Ok(page),
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                (buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
        };
        let (levels, packed) = stored.split_at_checked(levels).ok_or_else(cut_short)?;
        let length = snap::raw::decompress_len(packed)?;
        if length / SNAPPY_MOST_GROWTH > packed.len() {
            return Err(ParquetError::General("a page claims more bytes than it can hold".into()));
        } else if length > 0 {
            *stored = buffers.fill(levels.len() + length, |page| {
                let (head, values) = page.split_at_mut(levels.len());
                head.copy_from_slice(levels);
                snap::raw::Decoder::new().decompress(packed, values).map(drop)
            })?;
        } else {
            stored.truncate(levels.len());
        }
        Ok(page)
    }
}

fn one<T: DataType>(reader: &mut ColumnReaderImpl<T>, skip: usize, wrap: impl Fn(T::T) -> Value) -> Result<Value> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    for _ in 0..=skip {
        levels.clear();
        values.clear();
        if reader.read_records(1, Some(&mut levels), None, &mut values)?.0 == 0 {
            return Err(cut_short());
        }
    }
    Ok(values.pop().map_or(Value::Null, wrap))
}

fn scalar(value: impl ToString) -> Value {
    Value::Scalar(value.to_string())
}

fn cut_short() -> ParquetError {
    ParquetError::EOF("a column has fewer values than its row group has rows".into())
}

/// Pages that are in memory already. They are only ever read in order.
struct Loaded(std::vec::IntoIter<Page>);

impl Iterator for Loaded {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(Ok)
    }
}

impl PageReader for Loaded {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        Ok(self.0.next())
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        let describe = |page: &Page| PageMetadata {
            num_rows: None,
            num_levels: Some(page.num_values() as usize),
            is_dict: page.is_dictionary_page(),
        };
        Ok(self.0.as_slice().first().map(describe))
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(drop)
    }
}
