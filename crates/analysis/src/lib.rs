//! Turns one corpus row into kernel, pair and finding records, as a pure function.

mod pairing;
mod program;
pub mod record;
mod row;
pub mod sketch;
pub mod table;

pub use row::{Cell, ColumnName, Options, Records, analyse};
