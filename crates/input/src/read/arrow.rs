//! Arrow IPC inputs: the file form, which Feather is, and the stream form, which `save_to_disk` writes.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::ArrowError;
use warpwave_call::{FIELDS, Options};

use super::column::ArrowColumn;
use crate::carried::{CarriedValues, carried_places};
use crate::corpus::{Corpus, Reader, Span};
use crate::layout::Layout;
use crate::row::{InputRow, RawRow, Value};
use crate::whole::{BATCH_ROWS, WholeBatch, WholeRows};

/// Without this at its end, a stream whose writer was killed would pass for a whole one with fewer rows.
const END_OF_STREAM: [u8; 8] = [0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0];

type Batches = Box<dyn RecordBatchReader + Send>;

/// A file whose schema has been read.
pub(super) struct ArrowIpc {
    path: PathBuf,
    bytes: u64,
    layout: Layout,
    carried: Vec<Option<usize>>,
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("it is cut short or damaged, so copy or download it again ({cause})"))
}

fn batches(mut file: File) -> io::Result<Batches> {
    let (mut start, mut end) = ([0; 6], [0; 8]);
    file.read_exact(&mut start).map_err(damaged)?;
    file.seek(SeekFrom::End(-8)).and_then(|_| file.read_exact(&mut end)).map_err(damaged)?;
    file.rewind()?;
    if start == *b"ARROW1" {
        Ok(Box::new(FileReader::try_new_buffered(file, None).map_err(damaged)?))
    } else if end == END_OF_STREAM {
        Ok(Box::new(StreamReader::try_new_buffered(file, None).map_err(damaged)?))
    } else {
        Err(damaged("the stream has no end marker"))
    }
}

impl ArrowIpc {
    pub fn open(path: PathBuf, options: &Options) -> io::Result<Self> {
        let schema = batches(File::open(&path)?)?.schema();
        let names: Vec<&str> = schema.fields().iter().map(|field| field.name().as_str()).collect();
        let layout = Layout::new(&names, options)?;
        if let Some(&place) = layout.places.iter().flatten().find(|&&it| schema.field(it).data_type().is_nested()) {
            return Err(io::Error::other(format!("its column {:?} holds lists or structs, not text", names[place])));
        }
        Ok(Self { bytes: path.metadata()?.len(), path, layout, carried: carried_places(&names, options)? })
    }
}

impl Corpus for ArrowIpc {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn spans(&self) -> Vec<Span> {
        vec![Span::WHOLE]
    }

    /// A batch is read whole, and one batch may be the whole file.
    fn footprint(&self, _: Span) -> u64 {
        self.bytes
    }

    fn reader(&self) -> io::Result<Box<dyn Reader>> {
        let file = File::open(&self.path)?;
        let (batches, layout) = (batches(file.try_clone()?)?, self.layout.clone());
        let carried = CarriedValues::new(self.carried.clone());
        Ok(Box::new(Rows { file, batches, layout, columns: Default::default(), carried, rows: 0..0, next: 0 }))
    }

    fn whole_rows(&self) -> io::Result<WholeRows> {
        let batches = batches(File::open(&self.path)?)?;
        let slices = |batch: Result<RecordBatch, ArrowError>| match batch {
            Ok(batch) => {
                let slice = |start| batch.slice(start, BATCH_ROWS.min(batch.num_rows() - start));
                let whole = |records| Ok(WholeBatch { records, losses: vec![] });
                (0..batch.num_rows()).step_by(BATCH_ROWS).map(slice).map(whole).collect()
            }
            Err(cause) => vec![Err(damaged(cause))],
        };
        Ok(WholeRows { schema: batches.schema(), batches: Box::new(batches.flat_map(slices)) })
    }
}

struct Rows {
    /// Shares its position with the handle under `batches`.
    file: File,
    batches: Batches,
    layout: Layout,
    /// The batch at hand, and the numbers of its rows.
    columns: [Option<ArrowColumn>; FIELDS.len()],
    carried: CarriedValues,
    rows: std::ops::Range<u64>,
    next: u64,
}

impl Rows {
    fn take(&mut self, batch: Result<RecordBatch, ArrowError>) -> io::Result<()> {
        let batch = batch.map_err(damaged)?;
        for (column, place) in self.columns.iter_mut().zip(self.layout.places) {
            *column = place.map(|place| ArrowColumn::new(batch.column(place))).transpose()?;
        }
        self.carried.take(&batch);
        self.rows = self.rows.end..self.rows.end + batch.num_rows() as u64;
        Ok(())
    }
}

impl Reader for Rows {
    fn read(&mut self, number: u64) -> io::Result<Option<RawRow>> {
        while number >= self.rows.end {
            // Two batches are never held at once.
            self.columns = Default::default();
            self.carried.clear();
            let Some(batch) = self.batches.next() else { return Ok(None) };
            self.take(batch)?;
        }
        self.next = number + 1;
        let row = (number - self.rows.start) as usize;
        let values = self.columns.each_ref().map(|column| column.as_ref().map_or(Value::NoColumn, |it| it.get(row)));
        Ok(Some(InputRow::new(values).carrying(self.carried.of(row)?).into()))
    }

    fn progress(&self, span: Span) -> f64 {
        span.progress_in(&self.file, self.next)
    }
}
