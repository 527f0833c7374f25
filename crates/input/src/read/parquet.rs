//! Parquet inputs.

use std::io;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{Field, FieldRef, Schema};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::ChunkReader;
use warpwave_call::{FIELDS, Options};
use warpwave_schema::ColumnName;

use super::buffers::Buffers;
use super::pages::ChunkCursor;
use super::parquet_carried::CarriedCursor;
use crate::carried::carried_places;
use crate::corpus::{Corpus, Reader, Span};
use crate::layout::Layout;
use crate::row::{InputRow, RawRow, Value};
use crate::whole::{BATCH_ROWS, WholeBatch, WholeRows, conform, plain_type, text_column};

/// Text that is worth a task, and a part in every table, of its own.
const SPAN_BYTES: u64 = 100 << 20;
/// pyarrow closes a page only at a multiple of this many values, so spans cut there share no page.
const PAGE_ROWS: u64 = 1024;

/// A parquet file whose footer has been read.
pub(super) struct Parquet<R> {
    /// Each reader gets a handle of its own, since a handle has one position.
    handle: Box<dyn Fn() -> io::Result<R> + Send + Sync>,
    footer: Arc<Footer>,
    buffers: Arc<Buffers>,
}

struct Footer {
    metadata: Arc<ParquetMetaData>,
    /// Places among the leaf columns.
    layout: Layout,
    /// Places among the top columns.
    carried: Vec<Option<usize>>,
    /// Each row group's first row, then the number of rows.
    starts: Vec<u64>,
}

impl<R: ChunkReader + 'static> Parquet<R> {
    pub fn open(handle: impl Fn() -> io::Result<R> + Send + Sync + 'static, options: &Options) -> io::Result<Self> {
        let metadata = ParquetMetaDataReader::new().parse_and_finish(&handle()?).and_then(without_false_dictionaries);
        let metadata = metadata.map(Arc::new).map_err(|cause| {
            io::Error::other(format!("it is cut short or damaged, so copy or download it again ({cause})"))
        })?;
        let schema = metadata.file_metadata().schema_descr();
        let fields = schema.root_schema().get_fields();
        let names: Vec<&str> = fields.iter().map(|field| field.name()).collect();
        let mut layout = Layout::new(&names, options)?;
        let carried = carried_places(&names, options)?;
        for place in layout.places.iter_mut().flatten() {
            let field = &fields[*place];
            let leaf = (0..schema.num_columns()).find(|&leaf| schema.get_column_root_idx(leaf) == *place);
            *place = leaf.filter(|&leaf| field.is_primitive() && schema.column(leaf).max_rep_level() == 0).ok_or_else(
                || io::Error::other(format!("its column {:?} holds lists or structs, not text", field.name())),
            )?;
        }
        let mut starts = vec![0];
        for group in metadata.row_groups() {
            let rows = u32::try_from(group.num_rows()).ok();
            let end = rows.and_then(|rows| rows.checked_add(starts[starts.len() - 1] as u32));
            starts.push(
                end.ok_or_else(|| io::Error::other("it claims 2³² rows or more; cut it into smaller files"))?.into(),
            );
        }
        let footer = Arc::new(Footer { metadata, layout, carried, starts });
        Ok(Self { handle: Box::new(handle), footer, buffers: Buffers::shared() })
    }

    fn arrow_reader(&self) -> io::Result<ParquetRecordBatchReaderBuilder<R>> {
        let metadata = ArrowReaderMetadata::try_new(self.footer.metadata.clone(), ArrowReaderOptions::new())?;
        Ok(ParquetRecordBatchReaderBuilder::new_with_metadata((self.handle)()?, metadata))
    }
}

/// Some writers give a column without a dictionary the offset 0, where only the file's `PAR1` can be.
fn without_false_dictionaries(metadata: ParquetMetaData) -> Result<ParquetMetaData, ParquetError> {
    let mut builder = metadata.into_builder();
    let mut groups = builder.take_row_groups();
    let chunks = groups.iter_mut().flat_map(|group| group.columns_mut());
    for chunk in chunks.filter(|chunk| chunk.dictionary_page_offset() == Some(0)) {
        *chunk = chunk.clone().into_builder().set_dictionary_page_offset(None).build()?;
    }
    Ok(builder.set_row_groups(groups).build())
}

impl Footer {
    fn rows(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// The row group that holds `row`.
    fn group_of(&self, row: u64) -> usize {
        self.starts.partition_point(|&start| start <= row) - 1
    }

    /// A size, summed over the columns that are read.
    fn size(&self, group: usize, size: impl Fn(&ColumnChunkMetaData) -> i64) -> u64 {
        let sizes = self.layout.places.iter().flatten().map(|&leaf| size(self.metadata.row_group(group).column(leaf)));
        sizes.fold(0, |sum, size| sum.saturating_add(size.unsigned_abs()))
    }
}

impl<R: ChunkReader + 'static> Corpus for Parquet<R> {
    fn layout(&self) -> &Layout {
        &self.footer.layout
    }

    /// Small row groups are gathered, and large ones cut.
    fn spans(&self) -> Vec<Span> {
        let (mut cuts, mut gathered) = (vec![0], 0u64);
        for (group, bounds) in self.footer.starts.windows(2).enumerate() {
            let bytes = self.footer.size(group, ColumnChunkMetaData::uncompressed_size);
            if bytes >= 4 * SPAN_BYTES {
                let step = ((bounds[1] - bounds[0]) / (bytes / SPAN_BYTES)).max(1).next_multiple_of(PAGE_ROWS);
                cuts.extend((bounds[0]..bounds[1]).step_by(step as usize));
            }
            gathered = gathered.saturating_add(bytes);
            if gathered >= SPAN_BYTES {
                cuts.push(bounds[1]);
                gathered = 0;
            }
        }
        cuts.push(self.footer.rows());
        cuts.dedup();
        cuts.windows(2).map(|cut| Span { start: cut[0], end: Some(cut[1]) }).collect()
    }

    /// The footer does not give the sizes of pages, and one page may be its whole column chunk.
    fn footprint(&self, span: Span) -> u64 {
        let end = span.end.unwrap_or(u64::MAX).min(self.footer.rows());
        let groups = (self.footer.group_of(span.start)..).take_while(|&group| self.footer.starts[group] < end);
        let both = |chunk: &ColumnChunkMetaData| chunk.uncompressed_size().saturating_add(chunk.compressed_size());
        groups.map(|group| self.footer.size(group, both)).max().unwrap_or(0)
    }

    fn reader(&self) -> io::Result<Box<dyn Reader>> {
        self.reader_of(&ColumnName::ALL)
    }

    fn reader_of(&self, cells: &[ColumnName]) -> io::Result<Box<dyn Reader>> {
        let layout = self.footer.layout.with_only(cells);
        let (file, footer, buffers) = (Arc::new((self.handle)()?), self.footer.clone(), self.buffers.clone());
        let carries = footer.carried.iter().any(Option::is_some);
        let carried =
            carries.then(|| self.arrow_reader()).transpose()?.map(|it| CarriedCursor::new(it, &footer.carried));
        Ok(Box::new(Rows { file, footer, layout, buffers, group: None, cursors: Default::default(), carried, next: 0 }))
    }

    fn whole_rows(&self) -> io::Result<WholeRows> {
        self.whole_rows_of(Vec::new())
    }

    /// The Arrow reader refuses a whole page for one byte that is not UTF-8, so the columns that a job reads as text
    /// come from the job's own reader.
    fn whole_rows_of(&self, wanted: Vec<bool>) -> io::Result<WholeRows> {
        let builder = self.arrow_reader()?;
        let (stored, leaves) = (builder.schema().clone(), builder.parquet_schema());
        let plain = |column: &FieldRef| column.as_ref().clone().with_data_type(plain_type(column.data_type()));
        let columns: Vec<Field> = stored.fields().iter().map(plain).collect();
        let field_of = |root: usize| {
            let is_root = |leaf: &Option<usize>| leaf.is_some_and(|leaf| leaves.get_column_root_idx(leaf) == root);
            self.footer.layout.places.iter().position(is_root).filter(|_| columns[root].data_type().is_string())
        };
        let fields: Vec<Option<usize>> = (0..columns.len()).map(field_of).collect();
        let others = ProjectionMask::roots(leaves, (0..columns.len()).filter(|&root| fields[root].is_none()));
        let others = builder.with_projection(others).with_batch_size(BATCH_ROWS).build()?;

        let schema = Arc::new(Schema::new_with_metadata(columns, stored.metadata().clone()));
        let (batch_schema, mut reader, mut next) = (schema.clone(), self.reader()?, 0);
        let batches = others.map(move |others| {
            let others = others.map_err(io::Error::other)?;
            let numbers = next..next + others.num_rows() as u64;
            next = numbers.end;
            let rows = numbers.filter_map(|number| match wanted.get(number as usize) {
                Some(false) => Some(Ok(InputRow::blank())),
                _ => reader.read(number).map(|row| row.map(RawRow::decode)).transpose(),
            });
            let rows: Vec<InputRow> = rows.collect::<io::Result<_>>()?;
            let mut losses = Vec::new();
            let columns = batch_schema.fields().iter().zip(&fields).map(|(column, field)| match *field {
                Some(field) => {
                    Ok(text_column(rows.iter().map(|row| row.values[field].clone().into_bytes()), column, &mut losses))
                }
                None => conform(others.column_by_name(column.name()), rows.len(), column.data_type()),
            });
            let records = RecordBatch::try_new(batch_schema.clone(), columns.collect::<io::Result<_>>()?);
            Ok(WholeBatch { records: records.map_err(io::Error::other)?, losses })
        });
        Ok(WholeRows { schema, batches: Box::new(batches) })
    }
}

struct Rows<R: ChunkReader> {
    file: Arc<R>,
    footer: Arc<Footer>,
    /// The columns that are read.
    layout: Layout,
    buffers: Arc<Buffers>,
    group: Option<usize>,
    cursors: [Option<ChunkCursor<R>>; FIELDS.len()],
    carried: Option<CarriedCursor<R>>,
    next: u64,
}

impl<R: ChunkReader> Rows<R> {
    fn row(&mut self, group: usize, row: usize) -> Result<InputRow, ParquetError> {
        if self.group.replace(group) != Some(group) {
            let group = self.footer.metadata.row_group(group);
            for (cursor, leaf) in self.cursors.iter_mut().zip(self.layout.places) {
                let open = |leaf| ChunkCursor::new(self.file.clone(), group, leaf, self.buffers.clone());
                *cursor = leaf.map(open).transpose()?;
            }
        }
        let mut values = [const { Value::NoColumn }; FIELDS.len()];
        for (value, cursor) in values.iter_mut().zip(&mut self.cursors) {
            if let Some(cursor) = cursor {
                *value = cursor.read(row)?;
            }
        }
        Ok(InputRow::new(values))
    }
}

impl<R: ChunkReader + 'static> Reader for Rows<R> {
    fn read(&mut self, number: u64) -> io::Result<Option<RawRow>> {
        if number >= self.footer.rows() {
            return Ok(None);
        }
        self.next = number + 1;
        let group = self.footer.group_of(number);
        match self.row(group, (number - self.footer.starts[group]) as usize) {
            Ok(row) => {
                let carried = self.carried.as_mut().map(|cursor| cursor.read(number)).transpose()?;
                Ok(Some(row.carrying(carried.unwrap_or_default()).into()))
            }
            Err(cause) => Err(io::Error::other(format!("row group {group} is damaged ({cause})"))),
        }
    }

    fn progress(&self, span: Span) -> f64 {
        span.share_before(self.next, self.footer.rows())
    }
}
