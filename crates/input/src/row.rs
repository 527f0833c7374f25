//! One row as an input holds it.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use warpwave_call::FIELDS;
use warpwave_formats::source::Header;
use warpwave_schema::{ByVendor, Cell, ColumnName};

/// One field of a row.
#[derive(Clone, Debug)]
pub enum Value {
    /// The input has no such column.
    NoColumn,
    /// The value is null.
    Null,
    /// Usually a view of a decompressed page, which it keeps alive.
    Text(Bytes),
    /// A number or the like, written out: good as a label, but no cell.
    Scalar(String),
    /// No text could be had, for this reason.
    Unreadable(String),
}

impl Value {
    /// Its text, or its number written out.
    pub(crate) fn into_bytes(self) -> Option<Bytes> {
        match self {
            Self::Text(bytes) => Some(bytes),
            Self::Scalar(text) => Some(text.into()),
            Self::NoColumn | Self::Null | Self::Unreadable(_) => None,
        }
    }

    /// The same as a string.
    pub fn text(&self) -> Option<String> {
        self.clone().into_bytes().map(|bytes| warpwave_formats::lossy_utf8(&bytes).into_owned())
    }
}

/// One row of an input, as it was indexed.
#[derive(Clone, Debug)]
pub struct InputRow {
    /// One for each of [`FIELDS`].
    pub(crate) values: [Value; FIELDS.len()],
    /// What its sources include, if they are or were loose files.
    pub(crate) headers: Vec<HeaderFile>,
    /// The values of the columns that the job carries, as the input has them; none if it has no such columns.
    pub(crate) carried: Vec<serde_json::Value>,
}

/// A header that one of a row's sources includes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HeaderFile {
    /// The column of that source.
    pub source: String,
    pub name: String,
    pub path: String,
    pub text: String,
}

impl InputRow {
    /// A row with a value for each of [`FIELDS`].
    pub fn new(mut values: [Value; FIELDS.len()]) -> Self {
        let [.., included_headers] = &mut values;
        let Value::Text(json) = std::mem::replace(included_headers, Value::NoColumn) else {
            return Self { values, headers: Vec::new(), carried: Vec::new() };
        };
        match serde_json::from_slice(&json) {
            Ok(headers) => Self { values, headers, carried: Vec::new() },
            Err(cause) => Self::unreadable(&format!("its included_headers are not as `clean` writes them ({cause})")),
        }
    }

    /// The same row with these values of the carried columns.
    pub fn carrying(self, carried: Vec<serde_json::Value>) -> Self {
        Self { carried, ..self }
    }

    /// The headers of each vendor's source.
    pub fn headers(&self) -> ByVendor<Vec<Header<'_>>> {
        ByVendor { nvidia: ColumnName::CudaSource, amd: ColumnName::HipSource }.map(|source| {
            let files = self.headers.iter().filter(|file| file.source == source.as_str());
            files.map(|HeaderFile { name, path, text, .. }| Header { name, path, text }).collect()
        })
    }

    /// The PTX that lay beside its SASS. It is kept as a header of that column.
    pub fn ptx(&self) -> Option<&str> {
        self.headers.iter().find(|file| file.source == ColumnName::CudaDevice.as_str()).map(|file| file.text.as_str())
    }

    /// A row of which nothing could be read.
    pub fn unreadable(cause: &str) -> Self {
        Self::new(std::array::from_fn(|_| Value::Unreadable(cause.into())))
    }

    /// A row whose every field is an empty text.
    pub(crate) fn blank() -> Self {
        Self { values: std::array::from_fn(|_| Value::Text(Bytes::new())), headers: Vec::new(), carried: Vec::new() }
    }

    /// Its cells, ready for [`warpwave_analysis::analyse`].
    pub fn cells(&self) -> [Cell<'_>; ColumnName::ALL.len()] {
        std::array::from_fn(|place| match &self.values[place] {
            Value::NoColumn => Cell::NoColumn,
            Value::Null => Cell::Null,
            Value::Text(bytes) => Cell::Bytes(bytes),
            Value::Scalar(_) => Cell::Unreadable("it holds a number or a truth value, not text"),
            Value::Unreadable(cause) => Cell::Unreadable(cause),
        })
    }

    /// One cell's bytes, if it has text.
    pub fn bytes(&self, column: ColumnName) -> Option<&[u8]> {
        match &self.values[column as usize] {
            Value::Text(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Its `filename`.
    pub fn filename(&self) -> Option<String> {
        let [.., filename, _split, _included_headers] = &self.values;
        filename.text()
    }

    /// Its `split`, without the blanks that a typed table leaves around it.
    pub fn split(&self) -> Option<String> {
        let [.., split, _included_headers] = &self.values;
        split.text().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty())
    }

    /// A copy that keeps no page of its input alive.
    pub fn detached(mut self) -> Self {
        for value in &mut self.values {
            if let Value::Text(bytes) = value {
                *bytes = Bytes::copy_from_slice(bytes);
            }
        }
        self
    }

    /// Bytes of text in its cells and their headers.
    pub fn text_bytes(&self) -> u64 {
        let cells = self.values.iter().map(|value| if let Value::Text(bytes) = value { bytes.len() } else { 0 });
        cells.chain(self.headers.iter().map(|header| header.text.len())).sum::<usize>() as u64
    }
}

/// A row whose costly decoding is left to whichever thread analyses it, so that one reader can feed many.
pub struct RawRow {
    /// About how much text it holds.
    pub bytes: u64,
    decode: Box<dyn FnOnce() -> InputRow + Send>,
}

impl RawRow {
    /// A row of about so many bytes, which `decode` makes when it is needed.
    pub fn new(bytes: u64, decode: impl FnOnce() -> InputRow + Send + 'static) -> Self {
        Self { bytes, decode: Box::new(decode) }
    }

    /// Makes the row.
    pub fn decode(self) -> InputRow {
        (self.decode)()
    }
}

impl From<InputRow> for RawRow {
    fn from(row: InputRow) -> Self {
        Self::new(row.text_bytes(), || row)
    }
}
