//! Duplicates, overlap, the corpus-wide checks and the report.

mod duplicates;
mod overlap;
mod overview;
mod report;

use serde_json::Value;

use crate::harness::{Row, demo_row};

/// A demo row under another name, with `change` made to both sources.
fn variant(program: &str, name: &str, change: impl Fn(&str) -> String) -> Row {
    let mut row = demo_row(program);
    for column in ["cuda_source", "hip_source"] {
        row.insert(column.into(), change(&row[column]));
    }
    row.insert("filename".into(), name.into());
    row
}

fn row(cells: &[(&str, &str)]) -> Row {
    cells.iter().map(|&(column, text)| (column.into(), text.into())).collect()
}

/// The values of some columns, joined by spaces, for each record.
fn lines(records: &[Value], columns: &[&str]) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    records.iter().map(|record| columns.iter().map(|&it| cell(&record[it])).collect::<Vec<_>>().join(" ")).collect()
}
