//! CSV and TSV inputs, quoted as RFC 4180 says. The header is the first record that names a known column.

use std::io::{self, Chain, Read, Take};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use csv::{ByteRecord, ReaderBuilder};
use warpwave_call::Options;

use super::spaced::Unspaced;
use super::text::{BUFFER_BYTES, FOOTPRINT, ROW_BYTES, Text};
use crate::carried::carried_places;
use crate::corpus::{Corpus, Reader, Span};
use crate::layout::{Layout, has_cell};
use crate::row::{InputRow, RawRow, Value};
use crate::whole::{WholeRows, text_column, text_schema};

const DELIMITERS: [u8; 4] = *b",\t;|";
/// A title, comments or Excel's `sep=;` may stand above the header, within these bounds.
const TITLE_RECORDS: usize = 20;
const HEAD_BYTES: u64 = 1 << 20;
/// A record that is read after the file's last. The library ends an open quote at the end of the text without a word,
/// but that quote then swallows this record.
const END: &[u8] = b"\n\0end\0";

/// A file whose header has been read.
pub(super) struct Csv {
    path: PathBuf,
    header: Header,
    layout: Layout,
    carried: Vec<Option<usize>>,
}

#[derive(Clone)]
struct Header {
    delimiter: u8,
    /// Whether a space follows its first delimiter, and so belongs to no field of the file.
    is_spaced: bool,
    /// Records above it.
    titles: usize,
    names: Vec<String>,
}

fn parser<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).buffer_capacity(BUFFER_BYTES).from_reader(text)
}

fn is_blank(field: &[u8]) -> bool {
    field.trim_ascii().is_empty()
}

impl Header {
    /// Each of the first records of `head`, read with each delimiter.
    fn candidates(head: &[u8], records: usize) -> Vec<Self> {
        let mut candidates = Vec::new();
        for delimiter in DELIMITERS {
            for (titles, record) in parser(head, delimiter).byte_records().flatten().take(records).enumerate() {
                let is_spaced = record.get(1).is_some_and(|name| name.starts_with(b" "));
                let name = |name| match String::from_utf8_lossy(name) {
                    name if is_spaced => name.trim().trim_matches('"').to_owned(),
                    name => name.into_owned(),
                };
                candidates.push(Self { delimiter, is_spaced, titles, names: record.iter().map(name).collect() });
            }
        }
        candidates.sort_by_key(|header| (header.titles, std::cmp::Reverse(header.names.len())));
        candidates
    }

    fn columns(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }
}

/// Whether text that is not named like a table starts as one: with known columns, or with three or more bare words.
pub(super) fn starts_with_header(head: &[u8], options: &Options) -> bool {
    let is_word =
        |name: &&str| name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    Header::candidates(head, 1).iter().any(|header| {
        let columns = header.columns();
        has_cell(&columns, options) || (columns.len() >= 3 && columns.iter().all(is_word))
    })
}

impl Csv {
    pub fn open(path: PathBuf, options: &Options) -> io::Result<Self> {
        let mut head = Vec::new();
        let read = Text::open(&path)?.take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|cause| io::Error::other(format!("it is cut short or damaged: {cause}")))?;
        let candidates = Header::candidates(&head, TITLE_RECORDS);
        let header = candidates.iter().find(|header| has_cell(&header.columns(), options)).or(candidates.first());
        let header = header.ok_or_else(|| io::Error::other("it holds no rows"))?.clone();
        let layout = Layout::new(&header.columns(), options)?;
        let carried = carried_places(&header.columns(), options)?;
        Ok(Self { path, header, layout, carried })
    }
}

impl Corpus for Csv {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn spans(&self) -> Vec<Span> {
        vec![Span::WHOLE]
    }

    fn footprint(&self, _: Span) -> u64 {
        FOOTPRINT
    }

    fn reader(&self) -> io::Result<Box<dyn Reader>> {
        let records = Records::open(&self.path, &self.header)?;
        Ok(Box::new(Rows { records, layout: self.layout.clone(), carried: self.carried.clone(), next: 0 }))
    }

    /// Every column is text. One without a name is called as pandas would call it.
    fn whole_rows(&self) -> io::Result<WholeRows> {
        let name =
            |(place, name): (usize, &String)| if name.is_empty() { format!("Unnamed: {place}") } else { name.clone() };
        let names: Vec<String> = self.header.names.iter().enumerate().map(name).collect();
        let mut records = Records::open(&self.path, &self.header)?;
        let next_row = move || {
            let sound =
                |records: &Records| if records.fault().is_none() { records.record.clone() } else { ByteRecord::new() };
            Ok(records.advance()?.then(|| sound(&records)))
        };
        Ok(WholeRows::gather(text_schema(names.iter().map(String::as_str)), next_row, |rows, place, column, losses| {
            text_column(rows.iter().map(|record| field(record, place)), column, losses)
        }))
    }
}

/// The records below the header.
struct Records {
    parser: csv::Reader<Take<Chain<Unspaced<Text>, &'static [u8]>>>,
    header: ByteRecord,
    record: ByteRecord,
    has_ended: bool,
}

impl Records {
    fn open(path: &Path, header: &Header) -> io::Result<Self> {
        let text = Unspaced::new(Text::open(path)?, header.is_spaced.then_some(header.delimiter));
        let mut parser = parser(text.chain(END).take(ROW_BYTES as u64), header.delimiter);
        let mut record = ByteRecord::new();
        for _ in 0..=header.titles {
            parser.read_byte_record(&mut record)?;
        }
        Ok(Self { parser, header: record, record: ByteRecord::new(), has_ended: false })
    }

    /// Moves to the next row. Empty records are none, and neither is the header again, as in files joined with `cat`.
    fn advance(&mut self) -> io::Result<bool> {
        self.parser.get_mut().set_limit(ROW_BYTES as u64);
        while !self.has_ended {
            let line = self.parser.position().line();
            let fail = |cause: String| io::Error::other(format!("it is cut short or damaged at line {line}: {cause}"));
            self.parser.read_byte_record(&mut self.record).map_err(|cause| fail(cause.to_string()))?;
            if self.parser.get_ref().limit() == 0 {
                return Err(fail(format!("no row ends within {} MiB", ROW_BYTES >> 20)));
            } else if self.record.as_slice() == &END[1..] {
                self.has_ended = true;
            } else if self.record.is_empty() || self.record.as_slice().ends_with(END) {
                return Err(fail("a quote in the row that starts there is never closed".into()));
            } else if !is_blank(self.record.as_slice()) && !self.is_header() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_header(&self) -> bool {
        let text = self.record.as_slice();
        text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text) == self.header.as_slice()
    }

    /// Why the record's fields cannot be told apart, if they cannot. Empty fields may be added at the end.
    fn fault(&self) -> Option<String> {
        let (fields, columns) = (self.record.len(), self.header.len());
        let is_sound = self.record.iter().skip(columns).all(is_blank) && self.header.iter().skip(fields).all(is_blank);
        let line = self.record.position().map_or(0, |position| position.line());
        let cure = "quote each cell, and double the quotes within it";
        (!is_sound).then(|| format!("the row at line {line} has {fields} fields, and the header {columns}; {cure}"))
    }
}

/// A field's text. CSV has one way to write both null and no text, and pandas and `datasets` read it as null.
fn field(record: &ByteRecord, place: usize) -> Option<&[u8]> {
    record.get(place).filter(|field| !field.is_empty())
}

struct Rows {
    records: Records,
    layout: Layout,
    carried: Vec<Option<usize>>,
    next: u64,
}

impl Reader for Rows {
    fn read(&mut self, number: u64) -> io::Result<Option<RawRow>> {
        while self.next <= number {
            if !self.records.advance()? {
                return Ok(None);
            }
            self.next += 1;
        }
        if let Some(fault) = self.records.fault() {
            return Ok(Some(InputRow::unreadable(&fault).into()));
        }
        let value = |place| {
            field(&self.records.record, place).map_or(Value::Null, |it| Value::Text(Bytes::copy_from_slice(it)))
        };
        let row = InputRow::new(self.layout.places.map(|place| place.map_or(Value::NoColumn, value)));
        let carried = self.carried.iter().map(|place| place.and_then(|place| value(place).text()).into());
        Ok(Some(row.carrying(carried.collect()).into()))
    }

    fn progress(&self, span: Span) -> f64 {
        let (Unspaced { text, .. }, _) = self.records.parser.get_ref().get_ref().get_ref();
        text.progress(span, self.next)
    }
}
