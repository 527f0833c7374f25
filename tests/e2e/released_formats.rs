//! Every reading command opens the folders that released format versions wrote.

use std::path::Path;

use serde_json::json;
use warpwave_index::Index;

use crate::harness::{Sandbox, data, demo_index, demo_row, json, table};

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else {
            std::fs::copy(from, to).unwrap();
        }
    }
}

/// For each version, a sandbox with its fixture in `old`, since `report` writes into its folder. The input of
/// format 1 is no longer embedded, and lies in `moved`.
fn fixtures() -> impl Iterator<Item = Sandbox> {
    (1..=3).map(|version| {
        let sandbox = Sandbox::new();
        copy(&data(&format!("format-{version}")), &sandbox.path("old"));
        std::fs::copy(data("first-demo.parquet"), sandbox.path("moved")).unwrap();
        assert_eq!(json(&sandbox.path("old/manifest.json"))["format_version"], version);
        sandbox
    })
}

#[test]
fn their_tables_read_whole_and_their_columns_still_exist() {
    let today = warpwave_index::tables();
    for sandbox in fixtures() {
        let old = Index::open(sandbox.path("old")).unwrap();
        for (name, &count) in &old.manifest().counts.tables {
            let read: usize = old.scan(name, &[]).unwrap().map(|batch| batch.unwrap().records.num_rows()).sum();
            assert_eq!(read as u64, count, "{name}");
            let schema = today.iter().find(|table| table.name == name).unwrap().schema();
            for field in old.schema(name).unwrap().fields() {
                assert_eq!(schema.field_with_name(field.name()).unwrap().data_type(), field.data_type(), "{name}");
            }
        }
    }
}

#[test]
fn report_rebuilds_gates_and_compares_them() {
    for sandbox in fixtures() {
        let then = json(&sandbox.path("old/report.json"));
        sandbox.run(["report", "old"]).succeeds();
        assert!(sandbox.path("old/report.html").exists());
        let now = json(&sandbox.path("old/report.json"));
        let overview = table(&sandbox.path("old"), "overview");
        assert_eq!(json(&sandbox.path("old/manifest.json"))["counts"]["overview"], overview.len());
        assert_eq!(now["summary"]["surviving_pairs"], overview.iter().filter(|record| record["kept"] == true).count());
        for figure in ["rows", "usable_rows", "distinct_rows", "paired_kernels", "distinct_pairs", "errors"] {
            assert_eq!(now["summary"][figure].as_u64().unwrap(), then["summary"][figure], "{figure}");
        }
        sandbox.run(["report", "old", "--max", "errors=0"]).fails(1, &["errors is 2"]);
        assert_eq!(sandbox.run(["report", "old", "--drop"]).succeeds().stdout.lines().count(), 4);
        let compared = sandbox.run(["report", "old", "--compare", data("format-1").to_str().unwrap()]).succeeds();
        assert!(compared.stdout.contains("usable_rows"), "{}", compared.stdout);
    }
}

#[test]
fn show_and_export_find_their_kernels() {
    for sandbox in fixtures() {
        assert!(
            sandbox.run(["show", "old", "matMulTiled", "--inputs", "moved"]).succeeds().stdout.contains("s_barrier")
        );
        sandbox.run(["export", "old", "--inputs", "moved", "-o", "pairs", "--split", "100,0,0"]).succeeds();
        let examples = table(&sandbox.path("pairs"), "train");
        assert!(examples.iter().any(|example| example["filename"] == "lab3_tiled_matmul"));
    }
}

#[test]
fn score_clean_compare_and_similar_read_them() {
    for sandbox in fixtures() {
        let prediction = json!({ "row_id": 0, "prediction": demo_row("saxpy_bandwidth")["hip_device"] });
        sandbox.write("predictions.jsonl", prediction.to_string());
        sandbox
            .run(["score", "old", "predictions.jsonl", "--inputs", "moved", "-o", "scored", "--min", "same_share=100%"])
            .succeeds();
        sandbox.run(["clean", "old", "--inputs", "moved", "-o", "cleaned"]).succeeds();
        assert_eq!(table(&sandbox.path("cleaned"), "train").len(), 15);
        let gates = ["--max", "instructions=0", "--max", "vanished=0"];
        sandbox.run([&["compare", "old", demo_index().to_str().unwrap()], &gates[..]].concat()).succeeds();
        let nearest = sandbox.run(["similar", "old", "matMulTiled", "--top", "1"]).succeeds().stdout;
        assert!(nearest.contains("fir("), "{nearest}");
    }
}

#[test]
fn their_sketches_still_match_a_new_index_of_the_same_rows() {
    for sandbox in fixtures() {
        sandbox.run(["index", "--demo", "--limit", "2", "-o", "out", "--against", "old"]).succeeds();
        let rows: Vec<_> = sandbox.table("overlaps").into_iter().filter(|found| found["pair_id"].is_null()).collect();
        assert_eq!(rows.len(), 2);
        assert!(rows.iter().all(|found| found["kind"] == "exact" && found["filename"] == found["other_filename"]));
    }
}

#[test]
fn the_code_of_an_earlier_sample_is_never_taken_from_todays() {
    let sandbox = fixtures().next().unwrap();
    sandbox.run(["show", "old", "BuildLookupTable"]).fails(1, &["sample of an earlier release", "--inputs"]);
    let shown = sandbox.run(["show", "old", "BuildLookupTable", "--inputs", "moved", "--width", "300"]).succeeds();
    assert!(shown.stdout.contains("0x437f0000"));
}
