//! One cell of a row, before anything is read from it.

/// One cell, as the input holds it.
#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    /// The input has no such column.
    NoColumn,
    /// The cell is null.
    Null,
    /// Text.
    Text(&'a str),
    /// Bytes that should be UTF-8.
    Bytes(&'a [u8]),
    /// The reader could not get text out of it, for this reason.
    Unreadable(&'a str),
}
