//! The JSON form of a launch.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use warpwave_machine::Dimensions;

use super::buffer::{Buffer, Pointee, StoredPointer};
use super::number::{Literal, Number, NumberType};
use super::{Argument, GivenVariable, LaunchError, LaunchFile, Passed};

const POINTER: &str = "pointer";

/// An argument, a buffer or a variable as the file has it. Its keys tell which.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bank3_offset: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bank4_offset: Option<u32>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plus_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<Vec<Argument>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Vec<Literal>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ranges: Option<Vec<Stretch>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointers: Option<Vec<StoredPointer>>,
}

/// Some elements of a buffer, from the index `start` on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stretch {
    start: i64,
    values: Vec<Literal>,
}

impl Entry {
    fn take_type(&mut self) -> Result<NumberType, String> {
        let name = self.kind.take().ok_or("a buffer needs a `type`, such as \"float32\"")?;
        let known = || NumberType::ALL.map(NumberType::as_str).join(", ");
        NumberType::from_word(&name).ok_or_else(|| format!("{name:?} is no type; the types are {}", known()))
    }

    fn take_buffer(&mut self) -> Result<Buffer, String> {
        let element = self.take_type()?;
        let first = self.first.take().unwrap_or(0);
        let values = self.values.take();
        let count = self.count.take().or(values.as_ref().map(|values| values.len() as u64));
        let count = count.ok_or("give a `value`, or for a buffer its `values` or a `count` of zeros")?;
        let mut buffer = Buffer::zeros(element, first..first.saturating_add_unsigned(count));
        let extent = buffer.extent();
        if extent.start < -Buffer::MOST_BYTES || extent.end > Buffer::MOST_BYTES {
            return Err(format!("a buffer can be at most {} GiB long", Buffer::MOST_BYTES >> 30));
        }
        let listed = values.map(|values| Stretch { start: first, values });
        for Stretch { start, values } in listed.into_iter().chain(self.ranges.take().unwrap_or_default()) {
            if start < first || start.saturating_add(values.len() as i64) > buffer.indices.end {
                return Err(format!("{} values from index {start} do not fit a `count` of {count}", values.len()));
            }
            let mut bytes = Vec::with_capacity(values.len() * element.bytes());
            for literal in values {
                bytes.extend(Number::from_literal(element, literal)?.to_bytes());
            }
            buffer.write(start * element.bytes() as i64, &bytes);
        }
        buffer.name = self.name.take();
        buffer.pointers = self.pointers.take().unwrap_or_default();
        let is_outside = |at: &i64| *at < extent.start || at.saturating_add(size_of::<u64>() as i64) > extent.end;
        match buffer.pointers.iter().map(|pointer| pointer.at_byte).find(is_outside) {
            Some(at) => Err(format!("the pointer at byte {at} lies outside its buffer")),
            None => Ok(buffer),
        }
    }

    fn take_named_buffer(&mut self) -> Result<Buffer, String> {
        if self.name.is_none() {
            return Err("each of `buffers` and `variables` needs a `name`".into());
        }
        self.take_buffer()
    }

    /// `made`, if no key is left that it has no use for.
    fn finish<T>(self, made: T) -> Result<T, String> {
        let left = serde_json::to_value(self).unwrap_or_default();
        match left.as_object().and_then(|keys| keys.keys().next()) {
            Some(key) => Err(format!("`{key}` does not go with the other keys here")),
            None => Ok(made),
        }
    }
}

impl TryFrom<Entry> for Argument {
    type Error = String;

    fn try_from(mut entry: Entry) -> Result<Self, String> {
        let passed = if let Some(fields) = entry.fields.take() {
            Passed::Struct(fields)
        } else if entry.kind.take_if(|kind| kind == POINTER).is_some() {
            let pointee = |name| Pointee { name, plus_bytes: entry.plus_bytes.take().unwrap_or(0) };
            Passed::Pointer(entry.to.take().map(pointee))
        } else {
            match entry.value.take() {
                Some(literal) if entry.kind.is_none() => Passed::Untyped(literal),
                Some(literal) => Passed::Number(Number::from_literal(entry.take_type()?, literal)?),
                None => Passed::Buffer(entry.take_buffer()?),
            }
        };
        // Only a buffer's name has a use, but any argument may have one for the reader.
        entry.name = None;
        let argument = Self { offset: entry.offset.take(), passed };
        entry.finish(argument)
    }
}

impl TryFrom<Entry> for Buffer {
    type Error = String;

    fn try_from(mut entry: Entry) -> Result<Self, String> {
        let buffer = entry.take_named_buffer()?;
        entry.finish(buffer)
    }
}

impl TryFrom<Entry> for GivenVariable {
    type Error = String;

    fn try_from(mut entry: Entry) -> Result<Self, String> {
        if let Some(value) = entry.value.take_if(|_| entry.values.is_none()) {
            entry.values = Some(vec![value]);
        }
        let variable = Self {
            buffer: entry.take_named_buffer()?,
            bank3_offset: entry.bank3_offset.take(),
            bank4_offset: entry.bank4_offset.take(),
        };
        entry.finish(variable)
    }
}

impl From<Argument> for Entry {
    fn from(argument: Argument) -> Self {
        let entry = match argument.passed {
            Passed::Number(number) => {
                Self { kind: Some(number.kind.to_string()), value: Some(number.literal()), ..Self::default() }
            }
            Passed::Untyped(literal) => Self { value: Some(literal), ..Self::default() },
            Passed::Buffer(buffer) => buffer.into(),
            Passed::Pointer(pointee) => Self {
                kind: Some(POINTER.into()),
                plus_bytes: pointee.as_ref().map(|pointee| pointee.plus_bytes).filter(|&bytes| bytes != 0),
                to: pointee.map(|pointee| pointee.name),
                ..Self::default()
            },
            Passed::Struct(fields) => Self { fields: Some(fields), ..Self::default() },
        };
        Self { offset: argument.offset, ..entry }
    }
}

impl From<Buffer> for Entry {
    fn from(buffer: Buffer) -> Self {
        let element = buffer.element;
        let stretch = |(start, bytes): (i64, &[u8])| {
            let numbers = bytes.chunks(element.bytes()).map(|bytes| Number::read(element, bytes));
            Stretch { start, values: numbers.map(Number::literal).collect() }
        };
        let mut ranges: Vec<Stretch> = buffer.stretches().map(stretch).collect();
        let count = buffer.indices.end.saturating_sub(buffer.indices.start).max(0) as u64;
        let whole = ranges.pop_if(|stretch| stretch.values.len() as u64 == count).map(|stretch| stretch.values);
        let values = whole.or((count == 0).then(Vec::new));
        Self {
            name: buffer.name,
            kind: Some(element.to_string()),
            first: Some(buffer.indices.start).filter(|&first| first != 0),
            count: values.is_none().then_some(count),
            values,
            ranges: Some(ranges).filter(|ranges| !ranges.is_empty()),
            pointers: Some(buffer.pointers).filter(|pointers| !pointers.is_empty()),
            ..Self::default()
        }
    }
}

impl From<GivenVariable> for Entry {
    fn from(variable: GivenVariable) -> Self {
        Self { bank3_offset: variable.bank3_offset, bank4_offset: variable.bank4_offset, ..variable.buffer.into() }
    }
}

/// One number, or a list of up to three.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected one to three whole numbers, such as [256] or [16, 16]")]
enum Axes {
    One(Literal),
    List(Vec<Literal>),
}

impl Axes {
    fn of(size: Dimensions) -> Self {
        Self::List([size.x, size.y, size.z].map(|extent| Literal::Integer(extent.into())).into())
    }

    fn padded<E: de::Error>(self, absent: u32) -> Result<Dimensions, E> {
        let list = match self {
            Self::One(x) => vec![x],
            Self::List(list) => list,
        };
        // A size that was worked out with `ceil` is a float.
        let whole = |literal| Number::from_literal(NumberType::Uint32, literal).map(|number| number.bits as u32);
        match list.into_iter().map(whole).collect::<Result<Vec<u32>, _>>().map_err(E::custom)?[..] {
            [x] => Ok(Dimensions::new(x, absent, absent)),
            [x, y] => Ok(Dimensions::new(x, y, absent)),
            [x, y, z] => Ok(Dimensions::new(x, y, z)),
            ref others => Err(E::invalid_length(others.len(), &"one to three numbers")),
        }
    }
}

pub(super) mod size {
    use super::*;

    pub fn serialize<S: Serializer>(size: &Dimensions, serializer: S) -> Result<S::Ok, S::Error> {
        Axes::of(*size).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Dimensions, D::Error> {
        let size = Axes::deserialize(deserializer)?.padded(1)?;
        if size.count() == 0 { Err(de::Error::custom("a grid or a block cannot be empty")) } else { Ok(size) }
    }
}

pub(super) mod positions {
    use super::*;

    pub fn serialize<S: Serializer>(positions: &Option<Vec<Dimensions>>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(positions.iter().flatten().copied().map(Axes::of))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<Dimensions>>, D::Error> {
        let listed = Option::<Vec<Axes>>::deserialize(deserializer)?;
        listed.map(|listed| listed.into_iter().map(|axes| axes.padded(0)).collect()).transpose()
    }
}

impl FromStr for LaunchFile {
    type Err = LaunchError;

    fn from_str(text: &str) -> Result<Self, LaunchError> {
        serde_json::from_str(&with_quoted_words(text)).map_err(|error| LaunchError(error.to_string()))
    }
}

/// Python's `json` writes `NaN`, `Infinity` and `-Infinity` without quotes, which is no JSON.
fn with_quoted_words(text: &str) -> Cow<'_, str> {
    const WORDS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];
    if !WORDS.iter().any(|word| text.contains(word)) {
        return text.into();
    }
    let mut quoted = String::with_capacity(text.len());
    let mut rest = text;
    let mut is_in_string = false;
    while let Some(next) = rest.chars().next() {
        let word = WORDS.into_iter().find(|word| !is_in_string && rest.starts_with(word));
        let is_escape = rest.starts_with("\\\"") || rest.starts_with("\\\\");
        let taken = word.unwrap_or(&rest[..if is_escape { 2 } else { next.len_utf8() }]);
        let quote = if word.is_some() { "\"" } else { "" };
        quoted.extend([quote, taken, quote]);
        is_in_string ^= next == '"';
        rest = &rest[taken.len()..];
    }
    quoted.into()
}

/// JSON with a line for each key, argument, buffer and variable.
impl fmt::Display for LaunchFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Ok(serde_json::Value::Object(keys)) = serde_json::to_value(self) else { return Err(fmt::Error) };
        let line = |(key, value): (&String, &serde_json::Value)| match value.as_array() {
            Some(entries) if entries.first().is_some_and(serde_json::Value::is_object) => {
                let entries: Vec<String> = entries.iter().map(|entry| format!("    {entry}")).collect();
                format!("  {key:?}: [\n{}\n  ]", entries.join(",\n"))
            }
            _ => format!("  {key:?}: {value}"),
        };
        writeln!(out, "{{\n{}\n}}", keys.iter().map(line).collect::<Vec<_>>().join(",\n"))
    }
}
