//! Grouped loose files as rows.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::Arc;

use warpwave_call::FIELDS;
use warpwave_formats::decode;
use warpwave_schema::ColumnName;
use warpwave_toolchain::Binary;

use super::column::read;
use super::group::ProgramFiles;
use super::headers::Include;
use crate::corpus::{Corpus, Reader, Span};
use crate::layout::Layout;
use crate::row::{HeaderFile, InputRow, RawRow, Value};
use crate::whole::{Loss, WholeRows, text_column, text_schema};

const SPAN_ROWS: usize = 1000;
/// A listing has about so many bytes for each of its binary.
const LISTING_GROWTH: u64 = 10;
const HEADER_NOT_UTF8: &str = "a header with bytes that are not UTF-8; convert the header to UTF-8";

struct LooseRow {
    row: InputRow,
    /// Whether a header has bytes that were read as U+FFFD.
    has_replaced_bytes: bool,
}

/// Grouped files, as a corpus and as its reader.
#[derive(Clone)]
pub(crate) struct Loose {
    root: Arc<Path>,
    programs: Arc<[ProgramFiles]>,
    layout: Layout,
    next: u64,
}

impl Loose {
    pub fn new(root: &Path, programs: &[ProgramFiles]) -> Self {
        let has = |field| field == "filename" || programs.iter().any(|program| program.files.contains_key(field));
        let layout = Layout { places: FIELDS.map(|field| has(field).then_some(0)) };
        Self { root: root.into(), programs: programs.into(), layout, next: 0 }
    }

    fn row(&self, program: &ProgramFiles) -> LooseRow {
        let mut loose = LooseRow { row: self.cells(program), has_replaced_bytes: false };
        for (source, includes) in &program.headers {
            for Include { name, path } in includes.iter().cloned() {
                // A header that has gone changes the input's fingerprint, which ends the job.
                let bytes = read(&self.root.join(&path)).unwrap_or_default();
                let (text, is_replaced) = decode(&bytes);
                loose.has_replaced_bytes |= is_replaced;
                loose.row.headers.push(HeaderFile { source: source.clone(), name, path, text: text.into_owned() });
            }
        }
        loose
    }

    fn cell(&self, program: &ProgramFiles, column: &str, path: &str) -> io::Result<Vec<u8>> {
        let path = self.root.join(path);
        let mut bytes = match program.binaries.get(column) {
            Some(arch) => {
                let binary = Binary::open(&path)?.ok_or_else(|| io::Error::other("it has no device code"))?;
                if column == ColumnName::CudaHost.as_str() { binary.host_assembly() } else { binary.listing(arch)? }
                    .into_bytes()
            }
            None => {
                let bytes = read(&path)?;
                match decode(&bytes) {
                    (Cow::Owned(from_utf16), false) => from_utf16.into(),
                    _ => bytes,
                }
            }
        };
        if let Some(notes) = program.launch_notes.get(column) {
            bytes.extend(format!("\n{notes}").bytes());
        }
        Ok(bytes)
    }

    fn cells(&self, program: &ProgramFiles) -> InputRow {
        InputRow::new(std::array::from_fn(|field| match program.files.get(FIELDS[field]) {
            _ if FIELDS[field] == "filename" => Value::Text(program.filename.clone().into()),
            _ if self.layout.places[field].is_none() => Value::NoColumn,
            None => Value::Null,
            Some(path) => match self.cell(program, FIELDS[field], path) {
                Ok(bytes) => Value::Text(bytes.into()),
                Err(cause) => Value::Unreadable(format!("{path}: {cause}")),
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

    fn reader_of(&self, cells: &[ColumnName]) -> io::Result<Box<dyn Reader>> {
        Ok(Box::new(Self { layout: self.layout.with_only(cells), ..self.clone() }))
    }

    /// The columns are `filename`, those that some program has a file for, and the headers as JSON if there are any.
    fn whole_rows(&self) -> io::Result<WholeRows> {
        let mut fields: Vec<usize> = (0..FIELDS.len()).filter(|&field| self.layout.places[field].is_some()).collect();
        fields.sort_by_key(|&field| FIELDS[field] != "filename");
        let [.., included_headers] = FIELDS;
        let has_headers = self.programs.iter().any(|program| !program.headers.is_empty());
        let names = fields.iter().map(|&field| FIELDS[field]).chain(has_headers.then_some(included_headers));
        let schema = text_schema(names);
        let (loose, mut numbers) = (self.clone(), 0..self.programs.len());
        let next_row = move || Ok(numbers.next().map(|number| loose.row(&loose.programs[number])));
        Ok(WholeRows::gather(schema, next_row, move |rows, place, column, losses| {
            if let Some(&field) = fields.get(place) {
                return text_column(rows.iter().map(|it| it.row.values[field].clone().into_bytes()), column, losses);
            }
            let replaced = (0..rows.len()).filter(|&row| rows[row].has_replaced_bytes);
            losses.extend(replaced.map(|row| Loss::new(row, column, HEADER_NOT_UTF8)));
            let json = |it: &LooseRow| serde_json::to_vec(&it.row.headers).ok().filter(|_| !it.row.headers.is_empty());
            text_column(rows.iter().map(json), column, losses)
        }))
    }
}

impl Reader for Loose {
    fn read(&mut self, number: u64) -> io::Result<Option<RawRow>> {
        self.next = number + 1;
        let Some(program) = self.programs.get(number as usize) else { return Ok(None) };
        if program.binaries.is_empty() {
            return Ok(Some(self.row(program).row.into()));
        }
        // The disassemblers run on whichever thread takes the row.
        let binary_bytes =
            program.files.values().map(|path| self.root.join(path).metadata().map_or(0, |file| file.len()));
        let loose = self.clone();
        Ok(Some(RawRow::new(LISTING_GROWTH * binary_bytes.sum::<u64>(), move || {
            loose.row(&loose.programs[number as usize]).row
        })))
    }

    fn progress(&self, span: Span) -> f64 {
        span.share_before(self.next, self.programs.len() as u64)
    }
}

/// Fails if these programs need a disassembler that is not installed, as on another machine than the one that planned.
pub(crate) fn check_disassemblers(root: &Path, programs: &[ProgramFiles]) -> io::Result<()> {
    for (_, column) in ColumnName::DEVICES.iter() {
        let first = programs.iter().find(|program| program.binaries.contains_key(column.as_str()));
        if let Some(path) = first.and_then(|program| program.files.get(column.as_str())) {
            Binary::open(&root.join(path))?
                .map(|binary| binary.disassembler())
                .transpose()
                .map_err(io::Error::other)?;
        }
    }
    Ok(())
}
