//! The lines of a JSON Lines file, and each as an object.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde_json::{Map, Value as Json};

use super::text::{BUFFER_BYTES, ROW_BYTES, Text};
use crate::whole::NUMBER_MARK;

const BOM: &[u8] = "\u{feff}".as_bytes();
/// A few kilobytes of zstd can hold a terabyte of blank lines.
const BLANK_BYTES: u64 = 4 << 30;

pub(super) type Object = Map<String, Json>;

pub(super) struct Lines {
    text: BufReader<Text>,
    /// The last line read, from 1.
    pub number: u64,
}

impl Lines {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { text: BufReader::with_capacity(BUFFER_BYTES, Text::open(path)?), number: 0 })
    }

    pub fn text(&self) -> &Text {
        self.text.get_ref()
    }

    /// The next line that is not blank. Of a line past the limit, only enough is kept to show that it is.
    pub fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        let mut blanks_left = BLANK_BYTES;
        while line.trim_ascii().is_empty() {
            line.clear();
            self.skip_blanks(&mut blanks_left)?;
            let at = damaged_at(self.number + 1);
            self.number += 1;
            if self.text.by_ref().take(ROW_BYTES as u64 + 1).read_until(b'\n', &mut line).map_err(&at)? == 0 {
                return Ok(None);
            }
            if line.len() > ROW_BYTES && !line.ends_with(b"\n") {
                self.text.skip_until(b'\n').map_err(&at)?;
            }
            // Files joined with `cat` have one on later lines too. Such a line is slow to pass, and costs more.
            if line.starts_with(BOM) {
                line.drain(..BOM.len());
                blanks_left = blanks_left.saturating_sub(BUFFER_BYTES as u64);
            }
        }
        Ok(Some(line))
    }

    /// Passes over white space a buffer at a time, which is many times faster than a line at a time.
    fn skip_blanks(&mut self, left: &mut u64) -> io::Result<()> {
        const BLOCK: usize = 256;
        while *left > 0 {
            let buffer = self.text.fill_buf().map_err(damaged_at(self.number + 1))?;
            // Without an early exit, the compiler tests a whole block with vector instructions.
            let is_blank =
                |block: &&[u8]| block.iter().fold(true, |all, byte| all & matches!(byte, b'\t' | b'\n' | b'\r' | b' '));
            let blocks: usize = buffer.chunks(BLOCK).take_while(is_blank).map(<[u8]>::len).sum();
            let blanks = buffer.len() - buffer[blocks..].trim_ascii_start().len();
            if blanks == 0 {
                return Ok(());
            }
            self.number += memchr::memchr_iter(b'\n', &buffer[..blanks]).count() as u64;
            self.text.consume(blanks);
            *left = left.saturating_sub(blanks as u64);
        }
        Err(io::Error::other(format!("it has too long a run of blank lines, up to line {}", self.number)))
    }
}

fn damaged_at(line: u64) -> impl Fn(io::Error) -> io::Error {
    move |cause| io::Error::other(format!("it is cut short or damaged at line {line}: {cause}"))
}

/// A line's object, or the rest of a sentence that says why it has none.
pub(super) fn parse(line: &[u8]) -> Result<Object, String> {
    if line.len() > ROW_BYTES {
        return Err(format!("is longer than {} MiB", ROW_BYTES >> 20));
    }
    match serde_json::from_slice(line).or_else(|_| serde_json::from_slice(&without_pythonisms(line))) {
        Ok(Json::Object(object)) => Ok(object),
        Ok(_) => Err("is not a JSON object".into()),
        Err(fault) => Err(format!("is not valid JSON ({})", fault.to_string().replace(" line 1 ", " "))),
    }
}

/// Python's `json.dumps` writes `NaN` and `Infinity`, which become null, and lone surrogates, which become U+FFFD.
fn without_pythonisms(line: &[u8]) -> Vec<u8> {
    let numbers = replace(&UNUSUAL_NUMBER, line, |number| if is_long(number) { number.into() } else { b"null".into() });
    replace(&LONE_SURROGATE, &numbers, |_| br"\ufffd".into())
}

fn is_long(number: &[u8]) -> bool {
    number.last().is_some_and(u8::is_ascii_digit)
}

/// A line's values, for writing them out again.
#[derive(Default)]
pub(super) struct WholeLine {
    /// A number that JSON's usual types do not hold is a string after [`NUMBER_MARK`].
    pub object: Object,
    /// The keys whose values have a lone surrogate, which UTF-8 cannot hold.
    pub with_surrogates: Vec<String>,
}

impl WholeLine {
    /// A line that is no object has no values.
    pub fn of(line: &[u8]) -> Self {
        fn has_huge_number(value: &Json) -> bool {
            match value {
                Json::Array(items) => items.iter().any(has_huge_number),
                Json::Object(object) => object.values().any(has_huge_number),
                _ => value.as_f64().is_some_and(|number| number.abs() >= i64::MAX as f64),
            }
        }
        match serde_json::from_slice::<Object>(line) {
            _ if line.len() > ROW_BYTES => return Self::default(),
            Ok(object) if !object.values().any(has_huge_number) => return Self { object, with_surrogates: vec![] },
            _ => {}
        }
        let marked = replace(&UNUSUAL_NUMBER, line, |number| match str::from_utf8(number).map(str::parse::<i64>) {
            Ok(Ok(_)) => number.into(),
            _ => [b"\"", NUMBER_MARK.as_bytes(), number, b"\""].concat(),
        });
        let with = |stand_in: &[u8]| {
            serde_json::from_slice::<Object>(&replace(&LONE_SURROGATE, &marked, |_| stand_in.into()))
                .unwrap_or_default()
        };
        let (object, other) = (with(br"\ufffd"), with(b"?"));
        let changed = object.iter().filter(|(key, value)| other.get(*key) != Some(value));
        Self { with_surrogates: changed.map(|(key, _)| key.clone()).collect(), object }
    }
}

// Each pattern also matches what must stay as it is, so that the search never starts inside that.
static UNUSUAL_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s-u)"(?:[^"\\]|\\.)*"|-?[0-9]+[.eE][-+0-9eE]*|(NaN|-?Infinity|-?[0-9]{19,})"#));
static LONE_SURROGATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?is-u)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\."));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// Replaces what the pattern's first group matches.
fn replace(pattern: &Regex, text: &[u8], with: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let replacement = |found: &Captures| found.get(1).map_or_else(|| found[0].to_vec(), |it| with(it.as_bytes()));
    pattern.replace_all(text, replacement).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_json_forbids_is_replaced() {
        let object =
            parse(br#"{"a": "\ud83d \udc00 \ud83d\ude00 \\ud83d \" NaN", "b": NaN, "c": [-Infinity]}"#).unwrap();
        let expected = serde_json::json!({"a": "\u{fffd} \u{fffd} \u{1f600} \\ud83d \" NaN", "b": null, "c": [null]});
        assert_eq!(Json::Object(object), expected);
    }
}
