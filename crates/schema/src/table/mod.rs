//! How one documented struct defines a table: its columns, their descriptions and its values.
//!
//! ```
//! use warpwave_schema::record::Opcode;
//! use warpwave_schema::table::Record;
//!
//! assert!(Opcode::columns().iter().any(|column| column.name == "count"));
//! ```

mod json;
mod read;

use std::sync::Arc;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use json::objects;
pub use read::{Projection, Read, ValueReader};
pub use warpwave_isa::word_enum;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnType {
    /// True or false.
    Bool,
    /// A signed 64-bit integer.
    Int,
    /// A 64-bit float.
    Float,
    /// UTF-8 text.
    Text,
    /// Raw bytes.
    Bytes,
}

/// One column of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub kind: ColumnType,
    /// Whether a value can be unknown.
    pub nullable: bool,
    /// Its description, from the field's doc comment.
    pub description: String,
}

/// One of the input's own columns, which `--carry` takes along. Its values are JSON's, of its type or null.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CarriedColumn {
    /// Its name in the call.
    pub name: String,
    /// What it holds.
    pub kind: ColumnType,
}

/// Receives a record's values, one call per column, in column order.
pub trait Sink {
    /// The next `count` columns are unknown.
    fn nulls(&mut self, count: usize);
    /// The next column's value.
    fn bool(&mut self, value: bool);
    /// The next column's value.
    fn int(&mut self, value: i64);
    /// The next column's value.
    fn float(&mut self, value: f64);
    /// The next column's value.
    fn text(&mut self, value: &str);
    /// The next column's value.
    fn bytes(&mut self, value: &[u8]);

    /// Text that is the word at `place` in its enum, and so can be told without reading it.
    fn word(&mut self, _place: usize, value: &str) {
        self.text(value);
    }

    /// Text that the next record may share.
    fn shared_text(&mut self, value: &Arc<str>) {
        self.text(value);
    }
}

/// Collects a record's values as JSON.
impl Sink for Vec<Value> {
    fn nulls(&mut self, count: usize) {
        self.extend(std::iter::repeat_n(Value::Null, count));
    }

    fn bool(&mut self, value: bool) {
        self.push(value.into());
    }

    fn int(&mut self, value: i64) {
        self.push(value.into());
    }

    fn float(&mut self, value: f64) {
        self.push(value.into());
    }

    fn text(&mut self, value: &str) {
        self.push(value.into());
    }

    fn bytes(&mut self, value: &[u8]) {
        self.push(value.into());
    }
}

/// A value that fills one column, or a group of them.
pub trait Field {
    /// How many columns it fills.
    const WIDTH: usize = 1;
    /// Appends its columns. For a group, `name` is the prefix of each.
    fn describe(name: &str, description: &str, nullable: bool, out: &mut Vec<Column>);
    /// Hands its values to `sink`.
    fn write(&self, sink: &mut impl Sink);
}

/// A struct that is one record of a table.
pub trait Record: Field {
    /// The table's name, and its folder's.
    const TABLE: &'static str;
    /// What the table holds.
    const DESCRIPTION: &'static str;

    /// Its columns, without the `row_id` and `filename` that every table starts with.
    fn columns() -> Vec<Column> {
        let mut out = Vec::new();
        Self::describe("", "", false, &mut out);
        out
    }
}

/// Appends the one column of a plain value.
pub fn describe_scalar(name: &str, kind: ColumnType, description: &str, nullable: bool, out: &mut Vec<Column>) {
    out.push(Column { name: name.into(), kind, nullable, description: description.trim().into() });
}

macro_rules! scalars {
    ($($type:ty: $kind:ident, |$value:ident, $sink:ident| $write:expr;)*) => {$(
        impl Field for $type {
            fn describe(name: &str, description: &str, nullable: bool, out: &mut Vec<Column>) {
                describe_scalar(name, ColumnType::$kind, description, nullable, out);
            }

            #[inline]
            fn write(&self, $sink: &mut impl Sink) {
                let $value = self;
                $write
            }
        }
    )*};
}

scalars! {
    bool: Bool, |value, sink| sink.bool(*value);
    i64: Int, |value, sink| sink.int(*value);
    u32: Int, |value, sink| sink.int(i64::from(*value));
    usize: Int, |value, sink| sink.int(*value as i64);
    f64: Float, |value, sink| sink.float(*value);
    &'static str: Text, |value, sink| sink.text(value);
    String: Text, |value, sink| sink.text(value);
    CompactString: Text, |value, sink| sink.text(value);
    Arc<str>: Text, |value, sink| sink.shared_text(value);
    Vec<u8>: Bytes, |value, sink| sink.bytes(value);
}

impl<T: Field> Field for Option<T> {
    const WIDTH: usize = T::WIDTH;

    fn describe(name: &str, description: &str, _: bool, out: &mut Vec<Column>) {
        T::describe(name, description, true, out);
    }

    #[inline]
    fn write(&self, sink: &mut impl Sink) {
        match self {
            Some(value) => value.write(sink),
            None => sink.nulls(T::WIDTH),
        }
    }
}

/// Defines a struct whose fields are columns, described by their doc comments.
///
/// `struct Name in "table"` makes it a [`Record`]. A field whose type is another such struct is flattened;
/// `field: Type => "prefix_"` says what its columns start with.
#[macro_export]
macro_rules! columns {
    (
        $(#[doc = $about:literal])+
        $(#[derive($($derive:path),*)])?
        $vis:vis struct $name:ident $(in $table:literal)? {
            $($(#[doc = $doc:literal])+ pub $field:ident: $type:ty $(=> $column:literal)?,)*
        }
    ) => {
        $(#[doc = $about])+
        #[derive(Clone, Debug, PartialEq $($(, $derive)*)?)]
        $vis struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)*
        }

        impl $crate::table::Field for $name {
            const WIDTH: usize = 0 $(+ <$type as $crate::table::Field>::WIDTH)*;

            fn describe(prefix: &str, _: &str, nullable: bool, out: &mut Vec<$crate::table::Column>) {
                $(
                    let name = format!("{prefix}{}", [$($column,)? stringify!($field)][0]);
                    <$type as $crate::table::Field>::describe(&name, concat!($($doc),+), nullable, out);
                )*
            }

            #[inline]
            fn write(&self, sink: &mut impl $crate::table::Sink) {
                $($crate::table::Field::write(&self.$field, sink);)*
            }
        }

        impl $crate::table::Read for $name {
            $crate::takes_what_it_writes!();

            fn read<'a>(source: &mut impl $crate::table::ValueReader<'a>) -> Option<Self> {
                Some(Self { $($field: $crate::table::Read::read(source)?,)* })
            }
        }

        $crate::columns!(@record $name, concat!($($about),+) $(, $table)?);
    };
    (@record $name:ident, $about:expr) => {};
    (@record $name:ident, $about:expr, $table:literal) => {
        impl $crate::table::Record for $name {
            const TABLE: &'static str = $table;
            const DESCRIPTION: &'static str = $about.trim_ascii();
        }
    };
}

/// Defines an enum that is stored as text: `Variant = "word"`.
#[macro_export]
macro_rules! words {
    ($(#[$about:meta])+ $vis:vis enum $name:ident { $($(#[$doc:meta])+ $variant:ident = $word:literal,)* }) => {
        $crate::table::word_enum! { $(#[$about])+ $vis enum $name { $($(#[$doc])+ $variant = $word,)* } }
        $crate::words!(@column $name);
    };
    (@column $name:ty) => {
        impl $crate::table::Field for $name {
            fn describe(name: &str, description: &str, nullable: bool, out: &mut Vec<$crate::table::Column>) {
                $crate::table::describe_scalar(name, $crate::table::ColumnType::Text, description, nullable, out);
            }

            #[inline]
            fn write(&self, sink: &mut impl $crate::table::Sink) {
                sink.word(*self as usize, self.as_str());
            }
        }

        impl $crate::table::Read for $name {
            $crate::takes_what_it_writes!();

            #[inline]
            fn read<'a>(source: &mut impl $crate::table::ValueReader<'a>) -> Option<Self> {
                Self::from_word(source.text()?)
            }
        }
    };
}
