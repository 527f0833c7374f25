//! Opens a piece's inputs, and draws batches of rows from them.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use warpwave_call::{Control, Error, Options, Result};
use warpwave_input::{Corpus, Input, RawRow, Reader, Span};

use crate::analyse::Origin;
use crate::piece::Segment;

/// A batch is some milliseconds of work: enough rows for each step's code to stay in the cache, and short beside the
/// job's tail.
const BATCH_BYTES: u64 = 2 << 20;
/// Running the kernels takes about ten times as long.
const RUNNING_BATCH_BYTES: u64 = 512 << 10;
const BATCH_ROWS: usize = 256;

/// Says where a batch of rows belongs. All its rows are of one input.
pub(crate) struct Batch {
    /// Its number among the batches of its cursor.
    pub number: u64,
    pub origin: Origin,
    pub first_row: u64,
    pub absent_columns: Vec<String>,
    /// Why the rest of the input is left out, if it is.
    pub skipped: Option<String>,
    pub ends_piece: bool,
    /// The bytes of the input file that it stands for.
    pub input_bytes: u64,
}

/// An input that is being read.
pub(crate) struct OpenInput<'a> {
    input: &'a Input,
    origin: Origin,
    /// Or else why it is skipped.
    corpus: Result<Box<dyn Corpus>, String>,
    /// How many of its segments this call has still to read.
    unread: AtomicUsize,
    may_skip: bool,
    batch_bytes: u64,
}

impl<'a> OpenInput<'a> {
    /// Opens the input at `place`, of which `segments` will be read.
    pub fn new(
        input: &'a Input,
        place: usize,
        segments: usize,
        options: &Options,
        control: &mut Control,
    ) -> Result<Self> {
        let origin = Origin { place, name: input.name.as_str().into(), split: input.split.as_deref().map(Arc::from) };
        let may_skip = options.skip_unreadable;
        check_unchanged(input)?;
        let corpus = match input.open(options, control) {
            Ok(corpus) => Ok(corpus),
            Err(error) => Err(excuse(input, error, may_skip)?),
        };
        let batch_bytes = if options.verify || options.align { RUNNING_BATCH_BYTES } else { BATCH_BYTES };
        Ok(Self { input, origin, corpus, unread: segments.into(), may_skip, batch_bytes })
    }

    pub fn place(&self) -> usize {
        self.origin.place
    }

    /// Readies an input whose records share parts with other inputs'. They cannot be taken out again, so an input that
    /// may be skipped is read through once beforehand.
    pub fn for_sharing(mut self, span: Span) -> Result<Self> {
        if let Ok(corpus) = &self.corpus
            && self.may_skip
            && let Err(error) = self.input.guard(|| count_rows(&**corpus, span.end.unwrap_or(u64::MAX)))
        {
            self.corpus = Err(excuse(self.input, error, true)?);
        }
        Ok(Self { may_skip: false, ..self })
    }
}

/// Counts an input's rows by reading them, up to `most`.
pub(crate) fn count_rows(corpus: &dyn Corpus, most: u64) -> io::Result<u64> {
    let (mut reader, mut rows) = (corpus.reader()?, 0);
    while rows < most && reader.read(rows)?.is_some() {
        rows += 1;
    }
    Ok(rows)
}

/// The cause for which an input is skipped after this error. An input that has changed is never skipped.
fn excuse(input: &Input, error: Error, may_skip: bool) -> Result<String> {
    check_unchanged(input)?;
    match error {
        Error::Unreadable { cause, .. } if may_skip => Ok(cause),
        error => Err(error),
    }
}

fn check_unchanged(input: &Input) -> Result<()> {
    input.verify().map_err(|error| match error {
        Error::Unreadable { input, cause } => {
            Error::InputChanged { input, cause: format!("could be read when the job began, but not now: {cause}") }
        }
        error => error,
    })
}

/// What is left to read of a piece.
#[derive(Default)]
pub(crate) struct Cursor<'a> {
    /// The first is being read, and its span starts at the next row.
    segments: VecDeque<Unread<'a>>,
    reading: Option<Reading>,
    batches: u64,
}

#[derive(Clone)]
struct Unread<'a> {
    segment: Segment,
    open: Arc<OpenInput<'a>>,
}

struct Reading {
    reader: Box<dyn Reader>,
    span: Span,
    done_bytes: u64,
}

impl<'a> Cursor<'a> {
    pub fn push(&mut self, segment: Segment, open: Arc<OpenInput<'a>>) {
        self.segments.push_back(Unread { segment, open });
    }

    /// The most memory that reading it can hold at once.
    pub fn footprint(&self) -> u64 {
        let of = |Unread { segment, open }: &Unread| Some(open.corpus.as_ref().ok()?.footprint(segment.span));
        self.segments.iter().filter_map(of).max().unwrap_or(0)
    }

    /// The next rows. It must not be called again after the batch that ends the piece.
    pub fn draw(&mut self) -> Result<(Batch, Vec<RawRow>)> {
        let Unread { segment, open } = self.segments[0].clone();
        let bytes_before = self.reading.as_ref().map_or(0, |reading| reading.done_bytes);
        let mut rows = Vec::new();
        let (skipped, goes_on) = match &open.corpus {
            Err(cause) => (Some(cause.clone()), false),
            Ok(corpus) => match open.input.guard(|| self.read(&**corpus, segment, open.batch_bytes, &mut rows)) {
                Ok(goes_on) => (None, goes_on),
                Err(error) => (Some(excuse(open.input, error, open.may_skip)?), false),
            },
        };
        if goes_on {
            self.segments[0].segment.span.start += rows.len() as u64;
        } else {
            self.segments.pop_front();
            self.reading = None;
            // A file that is cut while it is read seems only to end early.
            if open.unread.fetch_sub(1, Ordering::Relaxed) == 1 {
                check_unchanged(open.input)?;
            }
        }
        let batch = Batch {
            number: self.batches,
            origin: open.origin.clone(),
            first_row: segment.span.start,
            absent_columns: open.corpus.as_ref().map(|corpus| corpus.layout().absent()).unwrap_or_default(),
            skipped,
            ends_piece: self.segments.is_empty(),
            input_bytes: self.reading.as_ref().map_or(segment.bytes, |reading| reading.done_bytes) - bytes_before,
        };
        self.batches += 1;
        Ok((batch, rows))
    }

    /// Fills `rows` up to about `most_bytes`, and says whether the segment may have more.
    fn read(
        &mut self,
        corpus: &dyn Corpus,
        segment: Segment,
        most_bytes: u64,
        rows: &mut Vec<RawRow>,
    ) -> io::Result<bool> {
        let reading = match &mut self.reading {
            Some(reading) => reading,
            none => none.insert(Reading { reader: corpus.reader()?, span: segment.span, done_bytes: 0 }),
        };
        let mut bytes = 0;
        while bytes < most_bytes && rows.len() < BATCH_ROWS {
            let next = segment.span.start + rows.len() as u64;
            let row = if segment.span.end == Some(next) { None } else { reading.reader.read(next)? };
            let Some(row) = row else { return Ok(false) };
            bytes += row.bytes;
            rows.push(row);
        }
        let done_bytes = (reading.reader.progress(reading.span) * segment.bytes as f64) as u64;
        reading.done_bytes = done_bytes.clamp(reading.done_bytes, segment.bytes);
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use warpwave_input::{Source, discover};

    use super::*;

    #[test]
    fn an_input_that_is_cut_while_it_is_read_is_an_error() {
        let scratch = tempfile::tempdir().unwrap();
        let (path, line) = (scratch.path().join("in.jsonl"), "{\"cuda_device\": \"\"}\n");
        std::fs::write(&path, line.repeat(9)).unwrap();
        let mut options = Options::default();
        options.skip_unreadable = true;
        let control = &mut Control::default();
        let mut input = discover(&[Source::Path(path.clone())], &options, &[], control).unwrap().remove(0);
        input.measure().unwrap();
        let mut cursor = Cursor::default();
        let open = OpenInput::new(&input, 0, 1, &options, control).unwrap();
        cursor.push(Segment { input: 0, span: Span::WHOLE, bytes: input.bytes }, Arc::new(open));
        std::fs::write(&path, line.repeat(8)).unwrap();
        assert!(matches!(cursor.draw(), Err(Error::InputChanged { .. })));
    }
}
