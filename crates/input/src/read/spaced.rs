//! CSV that has a space after each comma, as people type it.

use std::io::{self, Read};

/// Where the last byte left a CSV text.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    FieldStart,
    Unquoted,
    Quoted,
    /// After a quote within quotes, which either ends them or is the first of two.
    AfterQuote,
}

/// A text without the spaces at the start of its fields, which hide a field's opening quote from the `csv` crate.
pub(super) struct Unspaced<R> {
    pub text: R,
    /// None leaves the text as it is.
    delimiter: Option<u8>,
    place: Place,
}

impl<R> Unspaced<R> {
    pub fn new(text: R, delimiter: Option<u8>) -> Self {
        Self { text, delimiter, place: Place::FieldStart }
    }

    /// Moves past `byte`, and says whether it stays.
    fn keeps(&mut self, byte: u8) -> bool {
        self.place = match (self.place, byte) {
            (Place::FieldStart, b' ') => return false,
            (Place::Quoted, b'"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::FieldStart | Place::AfterQuote, b'"') => Place::Quoted,
            _ if Some(byte) == self.delimiter || matches!(byte, b'\r' | b'\n') => Place::FieldStart,
            _ => Place::Unquoted,
        };
        true
    }
}

impl<R: Read> Read for Unspaced<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.text.read(buffer)?;
            if count == 0 || self.delimiter.is_none() {
                return Ok(count);
            }
            let mut kept = 0;
            for at in 0..count {
                buffer[kept] = buffer[at];
                kept += usize::from(self.keeps(buffer[at]));
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
