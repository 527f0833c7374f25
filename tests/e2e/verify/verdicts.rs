//! What the runs say of sound and of faulty pairs.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::row;
use crate::harness::{Row, Sandbox, write_parquet};

fn verified(row: Row) -> Sandbox {
    let sandbox = Sandbox::new();
    write_parquet(&sandbox.path("in.parquet"), &[row]);
    sandbox.run(["index", "in.parquet", "-o", "out", "--verify"]).succeeds();
    sandbox
}

/// The verdicts by the kernel's base name.
fn verdicts(sandbox: &Sandbox) -> BTreeMap<String, Value> {
    let name = |verdict: &Value| verdict["name"].as_str().unwrap().split('(').next().unwrap().to_owned();
    sandbox.table("verdicts").into_iter().map(|verdict| (name(&verdict), verdict)).collect()
}

/// `name: verdict, reason` for each kernel whose verdict is not `usual`.
fn exceptions(row: Row, usual: &str) -> Vec<String> {
    let verdicts = verdicts(&verified(row)).into_iter().filter(|(_, verdict)| verdict["verdict"] != usual);
    let word = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    verdicts.map(|(name, it)| format!("{name}: {}, {}", word(&it["verdict"]), word(&it["reason"]))).collect()
}

fn without(mut row: Row, columns: &[&str]) -> Row {
    row.retain(|column, _| !columns.contains(&column.as_str()));
    row
}

#[test]
fn sound_pairs_are_the_same_whatever_their_arguments_rounding_and_order() {
    let expected = ["never_ends: unknown, step limit", "writes_nothing: unknown, wrote nothing"];
    assert_eq!(exceptions(row("sound"), "same"), expected);
}

#[test]
fn listings_alone_lack_only_the_bank_of_literals() {
    let expected = [
        "double_literal: unknown, missing constant bank 2",
        "never_ends: unknown, step limit",
        "writes_nothing: unknown, wrote nothing",
    ];
    assert_eq!(exceptions(without(row("sound"), &["cuda_host"]), "same"), expected);
    assert_eq!(exceptions(without(row("sound"), &["cuda_host", "cuda_source", "hip_source"]), "same"), expected);
}

#[test]
fn each_fault_is_found_and_named() {
    for row in [row("faulty"), without(row("faulty"), &["cuda_host"])] {
        for (name, verdict) in verdicts(&verified(row)) {
            let reason = match name.as_str() {
                "lost_atomic" => "race in global memory on one side",
                "lost_barrier" => "race in shared memory on one side",
                "lost_initialisation" => "use of an unwritten value on one side",
                _ => "different values",
            };
            assert_eq!([&verdict["verdict"], &verdict["reason"]], ["differs", reason], "{name}");
        }
    }
}

#[test]
fn a_guessed_layout_of_constants_accuses_nobody() {
    let row = without(row("faulty"), &["cuda_host", "cuda_source", "hip_source"]);
    assert_eq!(exceptions(row, "differs"), ["wrong_weight: unknown, variables could not be matched"]);
}

#[test]
fn a_difference_has_its_counterexample_and_a_warning() {
    let sandbox = verified(row("faulty"));
    let verdict = &verdicts(&sandbox)["wrong_bound"];
    let bound = verdict["arguments"].as_str().unwrap().strip_prefix("int32*, ").unwrap();
    assert_eq!(verdict["element"], format!("element {bound} of argument 1"));
    assert_eq!([&verdict["launch"], &verdict["amdgcn_value"]], ["<<<1, 64>>>", "-1"]);
    assert!(verdict["amdgcn_instruction"].as_str().unwrap().starts_with("global_store_b32"));
    assert!(verdict["sass_instruction"].is_null() && verdict["sass_value"] != "-1");

    let mut findings = sandbox.table("findings");
    findings.retain(|finding| finding["check"] == "different_results");
    assert_eq!(findings.len(), sandbox.table("verdicts").len());
    assert!(findings.iter().all(|finding| finding["severity"] == "warning"));
    assert_eq!(sandbox.table("rows")[0]["usable"], true);
}

#[test]
fn the_counts_are_those_of_the_launch_shown() {
    let sandbox = verified(row("sound"));
    let verdicts = verdicts(&sandbox);
    assert_eq!(verdicts["assumes_its_block"]["launch"], "<<<4, 96>>>");

    // Each thread adds `n` floats and stores one.
    let sum = &verdicts["reordered_sum"];
    let n: i64 = sum["arguments"].as_str().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    let threads = sum["threads"].as_i64().unwrap();
    for side in ["sass", "amdgcn"] {
        assert_eq!(sum[format!("{side}_executed_flops")], json!(threads * n));
        assert_eq!(sum[format!("{side}_executed_global_bytes")], json!(threads * 4 * (n + 1)));
        assert!(sum[format!("{side}_coverage")].as_f64().unwrap() > 0.9);
    }
    assert_eq!(sum["amdgcn_loop_trips"], json!(threads * n));
    assert!(sum["sass_loop_trips"].as_i64().unwrap() < threads * n / 2, "nvcc unrolls the loop");

    // The unrolled loops and their remainders together make the rolled loop's trips.
    let mut loops = sandbox.table("loops");
    loops.retain(|it| it["symbol"] == sum["cuda_symbol"] && it["isa"] == "sass");
    let copies = loops.iter().map(|it| it["trips"].as_f64().unwrap() * it["unroll_factor"].as_f64().unwrap());
    let outside_loops = (threads * n) as f64 - copies.sum::<f64>();
    assert!((0.0..(16 * threads) as f64).contains(&outside_loops), "{loops:?}");
}

#[test]
fn an_unknown_opcode_is_named_and_not_guessed() {
    let mut row = row("sound");
    row.insert("cuda_device".into(), row["cuda_device"].replace("DMUL", "DMAGIC"));
    let verdict = &verdicts(&verified(row))["no_signature"];
    assert_eq!([&verdict["verdict"], &verdict["reason"]], ["unknown", "unsupported opcode DMAGIC"]);
}
