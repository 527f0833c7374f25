use serde_json::Value;

use super::{lines, variant};
use crate::harness::{Row, Sandbox, demo_row, json, write_parquet};

/// `out` has a copy of one of `benchmark`'s programs, and a program of its own.
fn corpus_and_benchmark() -> Sandbox {
    let copy = variant("floyd_warshall", "leaked", |source| format!("// mine\n{source}"));
    let sandbox = Sandbox::indexed(&[demo_row("lab3_tiled_matmul"), copy]);
    write_parquet(&sandbox.path("benchmark.parquet"), &["saxpy_bandwidth", "floyd_warshall"].map(demo_row));
    sandbox.run(["index", "benchmark.parquet", "-o", "benchmark"]).succeeds();
    sandbox
}

#[test]
fn report_lists_and_gates_what_a_benchmark_shares() {
    let sandbox = corpus_and_benchmark();
    let listed = sandbox.run(["report", "out", "--against", "benchmark"]).succeeds().stdout;
    let leaked: Vec<&str> = listed.lines().filter(|line| line.contains("leaked")).collect();
    assert!(leaked[0].contains("(whole row)") && leaked[0].contains("reformatted"), "{listed}");
    assert!(leaked[1].contains("floyd_warshall") && leaked[1].contains("exact"), "{listed}");
    assert!(!listed.contains("lab3"), "{listed}");
    assert_eq!(json(&sandbox.path("out/report.json"))["summary"]["contaminated_rows"], 1);

    let gate = ["report", "out", "--max", "contaminated_rows=0", "--against", "benchmark"];
    sandbox.run(gate).fails(1, &["contaminated_rows is 1, over 0"]);
    sandbox.run(&gate[..4]).fails(1, &["unknown without --against"]);
    let dropped = sandbox.run(["report", "out", "--drop", "--against", "benchmark"]).succeeds().stdout;
    assert_eq!(lines(&[serde_json::from_str(&dropped).unwrap()], &["filename", "reasons"]), [r#"leaked ["overlap"]"#]);
    assert!(sandbox.run(["report", "out", "--against", "out"]).succeeds().stdout.starts_with("Not fit"));
    sandbox.run(["report", "out", "--against", "nowhere"]).fails(1, &["nowhere", "no such folder"]);
}

#[test]
fn index_stores_the_overlap_for_later_reports() {
    let sandbox = corpus_and_benchmark();
    sandbox.run(["index", "in.parquet", "-o", "out", "--against", "benchmark"]).succeeds();
    let stored = lines(&sandbox.table("overlaps"), &["filename", "pair_id", "other_index", "other_filename", "kind"]);
    assert_eq!(stored[0], "leaked null benchmark floyd_warshall reformatted");
    assert!(stored.len() > 1 && stored.iter().all(|line| line.starts_with("leaked")));
    sandbox.run(["report", "out", "--max", "contaminated_rows=0"]).fails(1, &["contaminated_rows is 1"]);
}

fn findings(sandbox: &Sandbox, check: &str) -> Vec<Value> {
    sandbox.table("findings").into_iter().filter(|finding| finding["check"] == check).collect()
}

#[test]
fn a_copy_of_a_training_row_in_another_split_is_reported_there() {
    let in_split = |(program, split): (&str, &str)| {
        let mut row = demo_row(program);
        row.insert("split".into(), split.into());
        row
    };
    let rows = [
        ("floyd_warshall", "test"),
        ("floyd_warshall", "train"),
        ("floyd_warshall", "train"),
        ("saxpy_bandwidth", "test"),
    ];
    let sandbox = Sandbox::indexed(&rows.map(in_split));
    assert_eq!(lines(&findings(&sandbox, "split_overlap"), &["row_id", "severity"]), ["0 warning"]);
    assert_eq!(lines(&findings(&sandbox, "repeated_filename"), &["row_id"]), ["0", "1", "2"]);
    let report = json(&sandbox.path("out/report.json"));
    let splits = lines(report["splits"].as_array().unwrap(), &["split", "rows", "overlapping_rows"]);
    assert_eq!(splits, ["test 2 1", "train 2 0"]);
}

#[test]
fn rows_from_the_rarer_toolchain_are_reported_and_kept() {
    let mut older: Row = variant("floyd_warshall", "older", str::to_owned);
    older.insert("cuda_device".into(), older["cuda_device"].replace("sm_89", "sm_86"));
    older.insert("cuda_host".into(), older["cuda_host"].replace("12.2.0", "11.4.0"));
    let sandbox = Sandbox::indexed(&[older, demo_row("floyd_warshall"), demo_row("saxpy_bandwidth")]);
    let found = |check| lines(&findings(&sandbox, check), &["filename", "column"]);
    assert_eq!(found("mixed_architectures"), ["older cuda_device"]);
    assert_eq!(found("mixed_compilers"), ["older cuda_host"]);
    assert_eq!(lines(&sandbox.table("duplicates"), &["group", "keep"]), ["0 true", "0 true"]);
}
