//! Grouped loose files as rows.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::Arc;

use warpwave_call::FIELDS;
use warpwave_formats::decode;
use warpwave_schema::ColumnName;

use super::column::read;
use super::group::Program;
use super::headers::Include;
use crate::corpus::{Corpus, Reader, Span};
use crate::layout::Layout;
use crate::row::{HeaderFile, InputRow, RawRow, Value};
use crate::whole::{WholeRows, text_array, text_schema};

const SPAN_ROWS: usize = 1000;

/// Grouped files, as a corpus and as its reader.
#[derive(Clone)]
pub(crate) struct Loose {
    root: Arc<Path>,
    programs: Arc<[Program]>,
    layout: Layout,
    next: u64,
}

impl Loose {
    pub fn new(root: &Path, programs: &[Program]) -> Self {
        let has = |field| field == "filename" || programs.iter().any(|program| program.files.contains_key(field));
        let layout = Layout { places: FIELDS.map(|field| has(field).then_some(0)) };
        Self { root: root.into(), programs: programs.into(), layout, next: 0 }
    }

    fn row(&self, program: &Program) -> InputRow {
        let mut row = self.cells(program);
        for (column, includes) in &program.headers {
            let Some(source) = ColumnName::from_word(column) else { continue };
            for Include { name, path } in includes.iter().cloned() {
                // A header that has gone changes the input's fingerprint, which ends the job.
                let text = decode(&read(&self.root.join(&path)).unwrap_or_default()).0.into_owned();
                row.headers.push(HeaderFile { source, name, path, text });
            }
        }
        row
    }

    fn cells(&self, program: &Program) -> InputRow {
        InputRow::new(std::array::from_fn(|field| match program.files.get(FIELDS[field]) {
            _ if FIELDS[field] == "filename" => Value::Text(program.filename.clone().into()),
            None if self.layout.places[field].is_none() => Value::NoColumn,
            None => Value::Null,
            Some(path) => match read(&self.root.join(path)) {
                Err(cause) => Value::Unreadable(format!("{path}: {cause}")),
                Ok(bytes) => Value::Text(match decode(&bytes) {
                    (Cow::Owned(from_utf16), false) => from_utf16.into(),
                    _ => bytes.into(),
                }),
            },
        }))
    }
}

impl Corpus for Loose {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn spans(&self) -> Vec<Span> {
        let span =
            |start: usize| Span { start: start as u64, end: Some(self.programs.len().min(start + SPAN_ROWS) as u64) };
        (0..self.programs.len()).step_by(SPAN_ROWS).map(span).collect()
    }

    fn footprint(&self, _: Span) -> u64 {
        0
    }

    fn reader(&self) -> io::Result<Box<dyn Reader>> {
        Ok(Box::new(self.clone()))
    }

    /// The columns are `filename` and those that some program has a file for.
    fn whole_rows(&self) -> io::Result<WholeRows> {
        let mut fields: Vec<usize> = (0..FIELDS.len()).filter(|&field| self.layout.places[field].is_some()).collect();
        fields.sort_by_key(|&field| FIELDS[field] != "filename");
        let schema = text_schema(fields.iter().map(|&field| FIELDS[field]));
        let mut loose = self.clone();
        let next_row = move || Ok(loose.read(loose.next)?.map(RawRow::decode));
        Ok(WholeRows::gather(schema, next_row, move |rows, place, column| {
            text_array(rows.iter().map(|row| row.values[fields[place]].clone().into_bytes()), column.data_type())
        }))
    }
}

impl Reader for Loose {
    fn read(&mut self, number: u64) -> io::Result<Option<RawRow>> {
        self.next = number + 1;
        Ok(self.programs.get(number as usize).map(|program| self.row(program).into()))
    }

    fn progress(&self, span: Span) -> f64 {
        span.share_before(self.next, self.programs.len() as u64)
    }
}
