//! What the reader of every format offers.

use std::fs::File;
use std::io::{self, Seek};

use serde::{Deserialize, Serialize};
use warpwave_schema::ColumnName;

use crate::layout::Layout;
use crate::row::RawRow;
use crate::whole::WholeRows;

/// An open input.
pub trait Corpus: Send + Sync {
    /// Which columns it has.
    fn layout(&self) -> &Layout;

    /// Runs of rows, in order, that are each worth a task of their own.
    fn spans(&self) -> Vec<Span>;

    /// The most memory that reading these rows can hold at once.
    fn footprint(&self, span: Span) -> u64;

    /// A reader at the first row.
    fn reader(&self) -> io::Result<Box<dyn Reader>>;

    /// A reader that may leave out all cells but these.
    fn reader_of(&self, _cells: &[ColumnName]) -> io::Result<Box<dyn Reader>> {
        self.reader()
    }

    /// Its rows with every column, also those that a job does not read.
    fn whole_rows(&self) -> io::Result<WholeRows>;

    /// The same, but a row may have empty cells if `wanted` is false at its number.
    fn whole_rows_of(&self, _wanted: Vec<bool>) -> io::Result<WholeRows> {
        self.whole_rows()
    }
}

/// Reads an input's rows, forwards only.
pub trait Reader: Send {
    /// Row `number`, which must be past every row read before; none if the input ends first.
    fn read(&mut self, number: u64) -> io::Result<Option<RawRow>>;

    /// How much of `span` lies behind the last row read, from 0 to 1.
    fn progress(&self, span: Span) -> f64;
}

/// A run of an input's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// Its first byte.
    pub start: u64,
    /// Unset if the rows have not been counted.
    pub end: Option<u64>,
}

impl Span {
    /// All of an input.
    pub const WHOLE: Self = Self { start: 0, end: None };

    /// The share of it that lies before row `number`, in an input of `rows` rows.
    pub(crate) fn share_before(self, number: u64, rows: u64) -> f64 {
        number.saturating_sub(self.start) as f64 / self.end.unwrap_or(rows).saturating_sub(self.start).max(1) as f64
    }

    /// The same for a file that is read from end to end. Where its rows have not been counted, its position tells.
    pub(crate) fn progress_in(self, mut file: &File, number: u64) -> f64 {
        match (self.end, file.stream_position(), file.metadata()) {
            (None, Ok(position), Ok(metadata)) => position as f64 / metadata.len().max(1) as f64,
            _ => self.share_before(number, u64::MAX),
        }
    }
}
