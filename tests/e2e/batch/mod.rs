//! `index` and `merge`: inputs, the output folder, resuming, shards and the Hub.

mod carry;
mod folder;
mod formats;
mod hub;
mod jsonl;
mod loose;
mod overwrite;
mod parquet;
mod resume;
mod selection;
mod shards;
mod tiny;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::harness::{Row, Sandbox, demo_rows, json, table, write_parquet};

/// The demo's smallest rows, which keep a debug build quick.
fn small_rows(count: usize) -> Vec<Row> {
    let mut rows = demo_rows();
    rows.sort_by_key(|row| row.values().map(String::len).sum::<usize>());
    rows.truncate(count);
    rows
}

/// A sandbox whose folder `in` has this many files of two rows.
fn corpus(files: usize) -> Sandbox {
    let (sandbox, rows) = (Sandbox::new(), small_rows(5));
    for file in 0..files {
        write_parquet(
            &sandbox.path(format!("in/{file:02}.parquet")),
            &[rows[file % 5].clone(), rows[file % 3].clone()],
        );
    }
    sandbox
}

/// Every table of an index, without the columns in `ignored`.
fn tables(folder: &Path, ignored: &[&str]) -> BTreeMap<String, Vec<Value>> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap()).filter(|entry| entry.path().is_dir());
    let names = entries.map(|entry| entry.file_name().into_string().unwrap()).filter(|name| !name.starts_with('.'));
    let read = |name: String| {
        let mut records = table(folder, &name);
        for record in &mut records {
            record.as_object_mut().unwrap().retain(|column, _| !ignored.contains(&column.as_str()));
        }
        (name, records)
    };
    names.map(read).collect()
}

/// Asserts that two indexes have the same records in the same order, and the same totals.
#[track_caller]
fn assert_same(a: &Path, b: &Path, ignored: &[&str]) {
    let (first, second) = (tables(a, ignored), tables(b, ignored));
    assert!(first.keys().eq(second.keys()));
    assert!(!first["rows"].is_empty());
    for (name, records) in &first {
        assert_eq!(records.len(), second[name].len(), "{name}");
        records.iter().zip(&second[name]).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{name}"));
    }
    assert_eq!(json(&a.join("manifest.json"))["counts"], json(&b.join("manifest.json"))["counts"]);
}

/// One column of the `rows` table of `out`.
fn column(sandbox: &Sandbox, name: &str) -> Value {
    sandbox.table("rows").iter().map(|row| row[name].clone()).collect()
}

/// Runs a command line whose arguments have no spaces.
fn run(sandbox: &Sandbox, line: &str) -> crate::harness::Outcome {
    sandbox.run(line.split(' '))
}
