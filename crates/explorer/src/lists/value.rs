//! One value of a record.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde::{Serialize, Serializer};
use warpwave_report::wording::Number;

/// Integers are held as floats, as a browser holds them. That is exact for every column but the hashes, which no list has.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(crate) enum Value<'a> {
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    Unknown,
}

/// One name or message must not fill a page. What is cut ends in `…`.
const LONGEST_TEXT_BYTES: usize = 4000;

impl Value<'_> {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Its order against another value of its column.
    #[inline]
    pub fn order(&self, other: &Value) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Bool(truth) => Value::Bool(truth),
            Self::Number(number) => Value::Number(number),
            Self::Text(text) if text.len() > LONGEST_TEXT_BYTES => {
                Value::Text(format!("{}…", &text[..text.floor_char_boundary(LONGEST_TEXT_BYTES)]).into())
            }
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Unknown => Value::Unknown,
        }
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(truth) => out.serialize_bool(*truth),
            Self::Number(number) => Number(*number).serialize(out),
            Self::Text(text) => out.serialize_str(text),
            Self::Unknown => out.serialize_none(),
        }
    }
}

impl From<bool> for Value<'_> {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        if number.is_nan() { Self::Unknown } else { Self::Number(number) }
    }
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Self::Number(number as f64)
    }
}

impl From<u32> for Value<'_> {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Into::into)
    }
}
