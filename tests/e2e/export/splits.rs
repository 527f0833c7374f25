//! An input's own splits.

use std::collections::BTreeSet;

use super::Export;
use crate::harness::{Row, Sandbox, demo_row};

fn row(program: &str, split: Option<&str>) -> Row {
    let mut row = demo_row(program);
    row.extend(split.map(|split| ("split".to_owned(), split.to_owned())));
    row
}

/// Each row that has examples, with their split.
fn placed(export: &Export) -> Vec<(i64, &str)> {
    let place = |example: &'_ serde_json::Value| example["row_id"].as_i64().unwrap();
    let all: BTreeSet<_> = export.examples.iter().map(place).zip(export.column("split")).collect();
    all.into_iter().collect()
}

#[test]
fn they_are_kept_and_training_loses_what_copies_a_held_out_row() {
    let sandbox = Sandbox::indexed(&[
        row("saxpy_bandwidth", Some("train")),
        row("floyd_warshall", Some("train")),
        row("saxpy_bandwidth", Some("Test")),
        row("saxpy_bandwidth", Some("test-hard")),
        row("lab3_tiled_matmul", None),
        row("saxpy_bandwidth", None),
    ]);
    for options in [&[][..], &["--keep-duplicates"], &["--task", "cuda-to-hip", "--format", "chat"]] {
        let export = Export::of(&sandbox, "out", options);
        assert_eq!(placed(&export), [(1, "train"), (2, "test"), (3, "test_hard"), (4, "unsplit")], "{options:?}");
        assert_eq!(export.dropped("copies_held_out"), 2);
        assert!(export.stdout.contains("as in the input") && export.summary["warnings"] == serde_json::json!([]));
    }
    let card = std::fs::read_to_string(sandbox.path("pairs/README.md")).unwrap();
    assert!(card.contains("path: test_hard/*.jsonl") && !card.contains("path: validation"), "{card}");

    let anew = Export::of(&sandbox, "out", &["--split", "100,0,0"]);
    assert_eq!(placed(&anew), [(0, "train"), (1, "train"), (4, "train")]);
    assert!(anew.summary["warnings"][0].as_str().unwrap().contains("has made new ones"));
    assert!(!sandbox.path("pairs/test_hard").exists());
}

#[test]
fn a_training_row_that_shares_one_kernel_with_a_held_out_row_loses_that_kernel() {
    let (mut both, other) = (row("floyd_warshall", Some("train")), row("saxpy_bandwidth", Some("validation")));
    both.retain(|column, _| column == "split" || column.ends_with("_device"));
    for column in ["cuda_device", "hip_device"] {
        *both.get_mut(column).unwrap() += &other[column];
    }
    let export = Export::of(&Sandbox::indexed(&[both, other]), "out", &[]);
    assert_eq!(placed(&export), [(0, "train"), (1, "validation")]);
    let of_saxpy = export.examples.iter().filter(|example| example["name"].as_str().unwrap().contains("saxpy"));
    assert_eq!(of_saxpy.map(|example| &example["split"]).collect::<Vec<_>>(), ["validation"]);
}

#[test]
fn an_input_that_is_all_train_is_split_by_shares() {
    let rows = ["saxpy_bandwidth", "floyd_warshall", "lab3_tiled_matmul"].map(|name| row(name, Some("train")));
    let export = Export::of(&Sandbox::indexed(&rows), "out", &[]);
    assert_eq!(export.column("split").into_iter().collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn rows_that_share_a_carried_value_share_a_split() {
    let rows = crate::harness::demo_rows().into_iter().take(12).zip(["a", "b", "c"].into_iter().cycle());
    let with_repo = |(mut row, repo): (Row, &str)| {
        row.extend([("repo".into(), repo.into()), ("name".into(), "mine".into())]);
        row
    };
    let sandbox = Sandbox::new();
    crate::harness::write_parquet(&sandbox.path("in.parquet"), &rows.map(with_repo).collect::<Vec<_>>());
    sandbox.run(["index", "in.parquet", "-o", "out", "--carry", "repo,name"]).succeeds();
    let places = |options: &[&str]| {
        let export = Export::of(&sandbox, "out", &[&["--task", "cuda-to-hip", "--split", "1,1,1"], options].concat());
        assert!(export.column("carried_name").iter().all(|name| *name == "mine"));
        export.column("repo").into_iter().zip(export.column("split")).collect::<BTreeSet<_>>().len()
    };
    assert!(places(&[]) > 3);
    assert_eq!([places(&["--split-by", "repo"]), places(&["--split-by", "repo", "--format", "chat"])], [3, 3]);
    sandbox.run(["export", "out", "-o", "pairs", "--split-by", "owner"]).fails(2, &["--carry owner"]);
}
