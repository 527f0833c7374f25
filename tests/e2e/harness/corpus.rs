//! Rows to index.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;
use serde_json::Value;

/// Text by column. A column that one row lacks and another has is null there.
pub type Row = BTreeMap<String, String>;

/// A path under `data/`.
pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data").join(name)
}

pub fn demo_rows() -> Vec<Row> {
    let rows = super::read_parquet(&data("demo.parquet"));
    rows.into_iter().map(|row| serde_json::from_value(row).unwrap()).collect()
}

/// The demo's row with this `filename`.
pub fn demo_row(filename: &str) -> Row {
    demo_rows().into_iter().find(|row| row["filename"] == filename).unwrap()
}

/// What the vendors' tools say of each of the demo's sound rows.
pub fn demo_key() -> Vec<Value> {
    let key = std::fs::read_to_string(data("demo.key.jsonl")).unwrap();
    key.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn write_parquet(path: &Path, rows: &[Row]) {
    let names: BTreeSet<&String> = rows.iter().flat_map(Row::keys).collect();
    let column = |name| Arc::new(rows.iter().map(|row| row.get(name)).collect::<StringArray>()) as ArrayRef;
    let batch = RecordBatch::try_from_iter(names.into_iter().map(|name| (name, column(name)))).unwrap();
    write_parquet_with(path, &batch, WriterProperties::new());
}

pub fn write_parquet_with(path: &Path, batch: &RecordBatch, properties: WriterProperties) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut writer = ArrowWriter::try_new(File::create(path).unwrap(), batch.schema(), Some(properties)).unwrap();
    writer.write(batch).unwrap();
    writer.close().unwrap();
}
