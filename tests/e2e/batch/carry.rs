//! The user's own columns.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::{ArrayRef, Date32Array, RecordBatch, StringArray, UInt32Array};
use parquet::file::properties::WriterProperties;
use serde_json::{Value, json};

use super::{column, run};
use crate::harness::{Sandbox, write_parquet_with};

const SOURCE: &str = "__global__ void k() {}";

#[test]
fn they_reach_rows_and_overview_from_every_format_with_one_type() {
    let mut licenses = ListBuilder::new(StringBuilder::new());
    [vec![Some("MIT"), Some("BSD")], vec![]].into_iter().for_each(|list| licenses.append_value(list));
    let columns: [(&str, ArrayRef); 5] = [
        ("license", Arc::new(licenses.finish())),
        ("stars", Arc::new(UInt32Array::from(vec![Some(u32::MAX), None]))),
        ("cuda_source", Arc::new(StringArray::from(vec![SOURCE; 2]))),
        ("day", Arc::new(Date32Array::from(vec![0, 31]))),
        ("status", Arc::new(StringArray::from(vec!["new", "old"]))),
    ];
    let sandbox = Sandbox::new();
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(1)).build();
    write_parquet_with(&sandbox.path("a.parquet"), &RecordBatch::try_from_iter(columns).unwrap(), properties);
    sandbox.write("b.jsonl", json!({"cuda_source": SOURCE, "Stars": 7, "license": "GPL"}).to_string());
    sandbox.write("c.csv", format!("license,cuda_source\nZlib,{SOURCE}\n"));
    sandbox.write("d.cu", SOURCE);
    run(&sandbox, "index a.parquet b.jsonl c.csv d.cu -o out --carry stars,license,day,status").succeeds();

    let overview = sandbox.table("overview");
    let in_overview = |name: &str| overview.iter().map(|record| record[name].clone()).collect::<Value>();
    for (name, wanted) in [
        ("stars", json!([u32::MAX, null, 7, null, null])),
        ("license", json!(["MIT,BSD", "", "GPL", "Zlib", null])),
        ("day", json!(["1970-01-01", "1970-02-01", null, null, null])),
    ] {
        assert_eq!([column(&sandbox, name), in_overview(name)], [wanted.clone(), wanted], "{name}");
    }
    assert_eq!([&overview[0]["status"], &overview[0]["carried_status"]], ["source_only", "new"]);

    run(&sandbox, "index a.parquet b.jsonl c.csv d.cu -o out").fails(1, &["--carry", "--overwrite"]);
    run(&sandbox, "index a.parquet -o other --carry licence").fails(2, &["\"licence\"", "license"]);
    run(&sandbox, "index a.parquet -o other --carry day,day").fails(2, &["once"]);
}

#[test]
fn an_integer_is_never_rounded() {
    let sandbox = Sandbox::new();
    let line = |id: Value| json!({"cuda_source": SOURCE, "id": id}).to_string();
    sandbox.write("in.jsonl", [json!(3), json!(0.5), json!(i64::MAX - 1)].map(line).join("\n"));
    run(&sandbox, "index in.jsonl -o out --carry id").fails(1, &["\"id\"", "one type"]);
    run(&sandbox, "index in.jsonl -o out --carry id --limit 2").succeeds();
    assert_eq!(column(&sandbox, "id"), json!([3.0, 0.5]));
}
