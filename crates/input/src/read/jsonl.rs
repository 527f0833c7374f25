//! JSON Lines inputs. Each line that is not blank is a row, whatever it holds.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};
use serde_json::Value as Json;
use warpwave_call::{FIELDS, Options};

use super::lines::{Lines, Object, WholeLine, parse};
use super::text::{FOOTPRINT, Text};
use crate::corpus::{Corpus, Reader, Span};
use crate::layout::{Layout, is_called};
use crate::row::{InputRow, RawRow, Value};
use crate::whole::{Loss, ROUNDED, WholeRows, array_of, common_type, is_rounded, type_of};

/// The file's columns are the keys of this many lines from its start, or of as many as fill `SAMPLE_BYTES`.
const SAMPLE_LINES: usize = 100;
const SAMPLE_BYTES: usize = 4 << 20;
/// The most keys that become columns when whole rows are written out.
const COLUMNS: usize = 4096;
const LONE_SURROGATE: &str = r"half of a surrogate pair, such as \ud83d, which UTF-8 cannot hold; remove it";
const CURE: &str = "each line must be one UTF-8 JSON object, as from pandas' to_json(orient=\"records\", lines=True)";

/// A file whose first lines have been read.
pub(super) struct JsonLines {
    path: PathBuf,
    keys: Arc<Keys>,
}

struct Keys {
    /// The key of each of [`FIELDS`].
    names: [String; FIELDS.len()],
    carried: Vec<String>,
    layout: Layout,
}

impl JsonLines {
    pub fn open(path: PathBuf, options: &Options) -> io::Result<Self> {
        if is_array(&path) {
            return Err(io::Error::other(format!("it is a JSON array, not JSON Lines; {CURE}")));
        }
        let mut lines = Lines::open(&path)?;
        let (mut sample, mut bytes, mut first_fault) = (Vec::new(), 0, None);
        for _ in 0..SAMPLE_LINES {
            let Some(line) = lines.next()? else { break };
            match parse(&line) {
                Ok(object) => sample.push(object),
                Err(fault) => first_fault = first_fault.or(Some(format!("line {} {fault}", lines.number))),
            }
            bytes += line.len();
            if bytes > SAMPLE_BYTES && !sample.is_empty() {
                break;
            }
        }
        let keys: Object = sample.iter().flat_map(Object::keys).map(|key| (key.clone(), Json::Null)).collect();
        if keys.is_empty() {
            let fault = first_fault.unwrap_or_else(|| "it holds no rows".into());
            let formats = "neither parquet, Arrow, CSV nor JSON Lines";
            return Err(io::Error::other(format!("it is {formats}: {fault}; {CURE}")));
        }
        if matches!(&sample[..], [only] if only.values().all(|value| value.is_array() || value.is_object())) {
            return Err(io::Error::other(format!("it is one JSON object of lists or columns, not JSON Lines; {CURE}")));
        }
        let layout = Layout::new(&keys.keys().map(String::as_str).collect::<Vec<_>>(), options)?;
        let keys = Keys { names: options.names().map(String::from), carried: options.carry.clone(), layout };
        Ok(Self { path, keys: Arc::new(keys) })
    }
}

/// Whether a file starts as an array of objects does. Its first line may be all of it, so lines are not read.
fn is_array(path: &Path) -> bool {
    let mut head = Vec::new();
    let _ = Text::open(path).and_then(|text| text.take(256).read_to_end(&mut head));
    head.retain(|byte| !byte.is_ascii_whitespace());
    head.starts_with(b"[{") || head == b"[]"
}

impl Corpus for JsonLines {
    fn layout(&self) -> &Layout {
        &self.keys.layout
    }

    fn spans(&self) -> Vec<Span> {
        vec![Span::WHOLE]
    }

    fn footprint(&self, _: Span) -> u64 {
        FOOTPRINT
    }

    fn reader(&self) -> io::Result<Box<dyn Reader>> {
        Ok(Box::new(Rows { lines: Lines::open(&self.path)?, keys: self.keys.clone(), next: 0 }))
    }

    /// JSON has no schema, so the file is read twice: first for the keys and their types.
    fn whole_rows(&self) -> io::Result<WholeRows> {
        let (mut keys, mut lines) = (Vec::<Key>::new(), Lines::open(&self.path)?);
        while let Some(line) = lines.next()? {
            let object = WholeLine::of(&line).object;
            for (name, value) in &object {
                let place = keys.iter().position(|key| key.name == *name).unwrap_or(keys.len());
                if place == COLUMNS {
                    return Err(io::Error::other(format!("its lines have more than {COLUMNS} different keys")));
                } else if place == keys.len() {
                    let earlier = keys.iter().position(|key| is_called(&key.name, name));
                    keys.push(Key { name: name.clone(), kind: DataType::Null, spelling_of: earlier });
                }
                keys[place].kind = type_of(value, &keys[place].kind);
            }
            for place in 0..keys.len() {
                let Some(first) = keys[place].spelling_of else { continue };
                let is_alike = |name: &&String| is_called(name, &keys[first].name);
                if object.keys().filter(is_alike).count() > 1 {
                    keys[place].spelling_of = None;
                }
            }
        }
        let (mut columns, mut spellings) = (Vec::new(), Vec::new());
        for (place, key) in keys.iter().enumerate().filter(|(_, key)| key.spelling_of.is_none()) {
            let all = || keys.iter().filter(|other| other.name == key.name || other.spelling_of == Some(place));
            let common = |known, other: &Key| common_type(&known, &other.kind).unwrap_or(DataType::Utf8);
            columns.push(Field::new(&key.name, all().fold(DataType::Null, common), true));
            spellings.push(all().map(|key| key.name.clone()).collect::<Vec<_>>());
        }
        let mut lines = Lines::open(&self.path)?;
        let next_row = move || Ok(lines.next()?.map(|line| WholeLine::of(&line)));
        Ok(WholeRows::gather(Schema::new(columns), next_row, move |lines, place, column, losses| {
            let mut values = Vec::new();
            for (row, line) in lines.iter().enumerate() {
                let value = spellings[place].iter().find_map(|name| line.object.get(name)).unwrap_or(&Json::Null);
                if spellings[place].iter().any(|name| line.with_surrogates.contains(name)) {
                    losses.push(Loss::new(row, column, LONE_SURROGATE));
                }
                losses.extend(is_rounded(value, column.data_type()).then(|| Loss::new(row, column, ROUNDED)));
                values.push(value);
            }
            array_of(&values, column.data_type())
        }))
    }
}

/// A key that some line has.
struct Key {
    name: String,
    kind: DataType,
    /// The place of an earlier key that is spelled like it. Unless a line has both, they are one column.
    spelling_of: Option<usize>,
}

impl Keys {
    fn row(&self, mut object: Object) -> InputRow {
        let value_of = |name: &String| {
            let alike = || object.iter().find(|(key, _)| is_called(key, name)).map(|(_, value)| value);
            object.get(name).or_else(alike).cloned().unwrap_or_default()
        };
        let carried = self.carried.iter().map(value_of).collect();
        let row = InputRow::new(std::array::from_fn(|field| {
            let name = &self.names[field];
            let value = match object.contains_key(name) {
                true => object.get_mut(name),
                false => object.iter_mut().find(|(key, _)| is_called(key, name)).map(|(_, value)| value),
            };
            let is_needed_again = self.names[field + 1..].iter().any(|later| is_called(later, name));
            match value.map(|value| if is_needed_again { value.clone() } else { value.take() }) {
                None if self.layout.places[field].is_none() => Value::NoColumn,
                None | Some(Json::Null) => Value::Null,
                Some(Json::String(text)) => Value::Text(text.into()),
                Some(Json::Array(_) | Json::Object(_)) => {
                    Value::Unreadable("it holds a list or an object, not text".into())
                }
                Some(scalar) => Value::Scalar(scalar.to_string()),
            }
        }));
        row.carrying(carried)
    }
}

struct Rows {
    lines: Lines,
    keys: Arc<Keys>,
    next: u64,
}

impl Reader for Rows {
    fn read(&mut self, number: u64) -> io::Result<Option<RawRow>> {
        while let Some(line) = self.lines.next()? {
            self.next += 1;
            if self.next > number {
                let (keys, line_number) = (self.keys.clone(), self.lines.number);
                return Ok(Some(RawRow::new(line.len() as u64, move || match parse(&line) {
                    Ok(object) => keys.row(object),
                    Err(fault) => InputRow::unreadable(&format!("line {line_number} {fault}")),
                })));
            }
        }
        Ok(None)
    }

    fn progress(&self, span: Span) -> f64 {
        self.lines.text().progress(span, self.next)
    }
}
