//! Written files as JSON values, read without warpwave's own reader.

use std::fs::File;
use std::path::Path;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_schema::DataType;
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use serde_json::Value;

/// Every record of `<folder>/<name>/*.parquet`, in order, as an object.
pub fn table(folder: &Path, name: &str) -> Vec<Value> {
    let mut parts: Vec<_> = folder.join(name).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    parts.sort();
    parts.iter().flat_map(|part| read_parquet(part)).collect()
}

pub fn read_parquet(path: &Path) -> Vec<Value> {
    let mut records = Vec::new();
    for batch in ParquetRecordBatchReader::try_new(File::open(path).unwrap(), 1024).unwrap() {
        let batch = batch.unwrap();
        let columns = || batch.schema_ref().fields().iter().zip(batch.columns());
        let record = |row| columns().map(|(field, column)| (field.name(), value(column, row))).collect::<Value>();
        records.extend((0..batch.num_rows()).map(record));
    }
    records
}

pub fn json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn value(column: &dyn Array, row: usize) -> Value {
    match column.data_type() {
        _ if column.is_null(row) => Value::Null,
        DataType::Boolean => column.as_boolean().value(row).into(),
        DataType::Int64 => column.as_primitive::<Int64Type>().value(row).into(),
        DataType::Float64 => column.as_primitive::<Float64Type>().value(row).into(),
        DataType::Utf8 => column.as_string::<i32>().value(row).into(),
        DataType::Binary => column.as_binary::<i32>().value(row).into(),
        other => panic!("no table has a column of type {other}"),
    }
}
