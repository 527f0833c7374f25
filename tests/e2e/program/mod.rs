//! Pairing, what source and host assembly add to a pair, and the checks across columns.

mod across_columns;
mod pairs;
mod translation;

use serde_json::Value;

use crate::harness::{Row, demo_row};

/// The demo's row `base`, renamed, with some cells replaced.
fn edited(base: &str, filename: &str, cells: &[(&str, &str)]) -> Row {
    let mut row = demo_row(base);
    row.extend([("filename", filename)].iter().chain(cells).map(|&(column, text)| (column.into(), text.into())));
    row
}

/// Some columns of a record.
fn pick(record: &Value, columns: &[&str]) -> Value {
    columns.iter().map(|&column| record.get(column).unwrap_or_else(|| panic!("no column {column}")).clone()).collect()
}
