//! Which files and rows are taken, and what they are called.

use serde_json::json;

use super::{assert_same, column, corpus, run, small_rows};
use crate::harness::{Sandbox, write_parquet};

#[test]
fn a_folder_a_glob_and_a_list_agree_wherever_the_files_lie() {
    let sandbox = corpus(2);
    sandbox.write("in/_SUCCESS", "");
    sandbox.write("in/.cache/00.parquet", "");
    run(&sandbox, "index in -o out --threads 1").succeeds();
    assert_eq!(column(&sandbox, "row_id"), json!([0, 1, 1i64 << 32, (1i64 << 32) + 1]));
    assert_eq!(column(&sandbox, "input"), json!(["00.parquet", "00.parquet", "01.parquet", "01.parquet"]));
    assert_eq!(column(&sandbox, "input_row"), json!([0, 1, 0, 1]));
    std::fs::rename(sandbox.path("in"), sandbox.path("test")).unwrap();
    for inputs in ["test/*.parquet", "test/00.parquet test/01.parquet ./test/00.parquet", "test"] {
        run(&sandbox, &format!("index {inputs} -o other --overwrite --threads 5 --memory 1M")).succeeds();
        assert_same(&sandbox.path("out"), &sandbox.path("other"), &[]);
    }
}

#[test]
fn an_output_inside_the_input_is_no_input() {
    let sandbox = corpus(1);
    for inputs in ["in", "in", "in/**/*.parquet"] {
        assert!(run(&sandbox, &format!("index {inputs} -o in/out")).succeeds().stdout.starts_with("rows      2,"));
    }
}

#[test]
fn a_limit_counts_rows_across_files_and_formats() {
    let sandbox = corpus(3);
    sandbox.write("in/00b.jsonl", "{\"cuda_device\": \"\"}\n\n{\"cuda_device\": \"\"}");
    for (limit, last) in [(3, "00b.jsonl"), (5, "01.parquet")] {
        run(&sandbox, &format!("index in -o out --overwrite --limit {limit}")).succeeds();
        let rows = sandbox.table("rows");
        assert_eq!((rows.len(), &rows[limit - 1]["input"]), (limit, &json!(last)));
    }
}

#[test]
fn splits_come_from_names_or_from_a_column() {
    let (sandbox, mut rows) = (Sandbox::new(), small_rows(1));
    write_parquet(&sandbox.path("in/train-0.parquet"), &rows);
    write_parquet(&sandbox.path("in/val/0.parquet"), &rows);
    rows[0].insert("split".into(), "held_out".into());
    write_parquet(&sandbox.path("in/z.parquet"), &rows);
    run(&sandbox, "index in -o out").succeeds();
    assert_eq!(column(&sandbox, "split"), json!(["train", "validation", "held_out"]));
    run(&sandbox, "index in -o out --overwrite --split validation").succeeds();
    assert_eq!(column(&sandbox, "input"), json!(["val/0.parquet"]));
    run(&sandbox, "index in -o other --split test").fails(1, &["train, validation"]);
}

#[test]
fn inputs_that_are_not_there_and_wrong_calls_write_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/todo.txt", "buy milk");
    run(&sandbox, "index gone.parquet -o out").fails(1, &["gone.parquet", "no such file"]);
    run(&sandbox, "index *.parquet -o out").fails(1, &["no file matches"]);
    run(&sandbox, "index notes -o out").fails(1, &["notes", "holds no parquet"]);
    for flags in ["--threads 0", "--memory lots", "--memory 512", "--shard 4/4", "--limit 0", "extra.parquet"] {
        run(&sandbox, &format!("index --demo -o out {flags}")).fails(2, &[]);
    }
    assert!(!sandbox.path("out").exists());
}
