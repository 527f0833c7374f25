//! `index --verify` and `verify`, on the programs in `data/verify/`.

mod job;
mod listings;
mod ptx;
mod run;
mod verdicts;

use crate::harness::{Row, data, read_parquet};

/// The row that was built from `sound.cu` or `faulty.cu`, with its fatbin.
fn row(program: &str) -> Row {
    let source = std::fs::read_to_string(data(&format!("verify/{program}.cu"))).unwrap();
    let mut rows = read_parquet(&data("verify/kernels.parquet")).into_iter();
    let mut row: Row = serde_json::from_value(rows.find(|row| row["cuda_source"] == source).unwrap()).unwrap();
    row.insert("filename".into(), program.into());
    row
}
