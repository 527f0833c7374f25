//! How a record is read back from its columns, whole or in part.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use compact_str::CompactString;

use super::{Column, Record};

/// Hands out a stored record's values, one call per column, in column order. A null value is `None`.
pub trait ValueReader<'a> {
    /// Passes over the next `count` columns if all of them are null, and says whether it did.
    fn skip_nulls(&mut self, count: usize) -> bool;
    /// The next column's value.
    fn bool(&mut self) -> Option<bool>;
    /// The next column's value.
    fn int(&mut self) -> Option<i64>;
    /// The next column's value.
    fn float(&mut self) -> Option<f64>;
    /// The next column's value.
    fn text(&mut self) -> Option<&'a str>;
    /// The next column's value.
    fn bytes(&mut self) -> Option<&'a [u8]>;
}

/// A value that is read from one column, or from a group of them.
pub trait Read: Sized {
    /// How many columns it takes.
    const TAKES: usize;
    /// Appends the columns that it takes. For a group, `name` is the prefix of each.
    fn want(name: &str, nullable: bool, out: &mut Vec<Column>);
    /// Takes its values from `source`. It is `None` if the last one taken was null or is no value of its type.
    fn read<'a>(source: &mut impl ValueReader<'a>) -> Option<Self>;
}

/// A struct of the columns that one reader needs from a table. [`projection!`](crate::projection) declares one.
pub trait Projection: Read {
    /// The record that defines the table.
    type Table: Record;
}

impl<R: Record + Read> Projection for R {
    type Table = R;
}

/// Implements the part of [`Read`] that a [`Field`] knows already.
#[macro_export]
macro_rules! takes_what_it_writes {
    () => {
        const TAKES: usize = <Self as $crate::table::Field>::WIDTH;

        fn want(name: &str, nullable: bool, out: &mut Vec<$crate::table::Column>) {
            <Self as $crate::table::Field>::describe(name, "", nullable, out);
        }
    };
}

macro_rules! scalars {
    ($($type:ty: |$source:ident| $read:expr;)*) => {$(
        impl Read for $type {
            takes_what_it_writes!();

            #[inline]
            fn read<'a>($source: &mut impl ValueReader<'a>) -> Option<Self> {
                $read
            }
        }
    )*};
}

scalars! {
    bool: |source| source.bool();
    i64: |source| source.int();
    u32: |source| source.int()?.try_into().ok();
    usize: |source| source.int()?.try_into().ok();
    f64: |source| source.float();
    &'static str: |source| source.text().map(interned);
    String: |source| source.text().map(Into::into);
    CompactString: |source| source.text().map(Into::into);
    Arc<str>: |source| source.text().map(Into::into);
    Vec<u8>: |source| source.bytes().map(Into::into);
}

/// A `&'static str` column holds one of a few words, such as a check's name, so each is kept for good.
fn interned(word: &str) -> &'static str {
    static WORDS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut words = WORDS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = words.get(word) {
        return known;
    }
    let kept = String::from(word).leak();
    words.insert(kept);
    kept
}

impl<T: Read> Read for Option<T> {
    const TAKES: usize = T::TAKES;

    fn want(name: &str, _: bool, out: &mut Vec<Column>) {
        T::want(name, true, out);
    }

    #[inline]
    fn read<'a>(source: &mut impl ValueReader<'a>) -> Option<Self> {
        if source.skip_nulls(T::TAKES) { Some(None) } else { T::read(source).map(Some) }
    }
}

/// Declares a struct of the columns that a reader needs. Only those columns are decoded.
///
/// `struct Name from Table` makes it a [`Projection`] of that record's table, whose `row_id` and `filename` it may also
/// name. Without `from` it is a group to use inside one. `field: Type => "name"` gives a column's name or a group's
/// prefix. Every read first checks the names and types against the table's definition.
///
/// ```
/// use warpwave_schema::projection;
/// use warpwave_schema::record::{Pair, PairStatus};
///
/// projection! {
///     struct Size {
///         instructions: u32,
///     }
///
///     struct SizedPair from Pair {
///         row_id: i64,
///         status: PairStatus,
///         nvidia: Option<Size> => "sass_",
///     }
/// }
/// ```
#[macro_export]
macro_rules! projection {
    ($(
        $(#[$about:meta])*
        $vis:vis struct $name:ident $(from $table:ty)? {
            $($(#[$doc:meta])* $access:vis $field:ident: $type:ty $(=> $column:literal)?,)*
        }
    )*) => {$(
        $(#[$about])*
        $vis struct $name {
            $($(#[$doc])* $access $field: $type,)*
        }

        impl $crate::table::Read for $name {
            const TAKES: usize = 0 $(+ <$type as $crate::table::Read>::TAKES)*;

            fn want(prefix: &str, nullable: bool, out: &mut Vec<$crate::table::Column>) {
                $(
                    let name = format!("{prefix}{}", [$($column,)? stringify!($field)][0]);
                    <$type as $crate::table::Read>::want(&name, nullable, out);
                )*
            }

            #[inline]
            fn read<'a>(source: &mut impl $crate::table::ValueReader<'a>) -> Option<Self> {
                Some(Self { $($field: $crate::table::Read::read(source)?,)* })
            }
        }

        $(impl $crate::table::Projection for $name {
            type Table = $table;
        })?
    )*};
}
