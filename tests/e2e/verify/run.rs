//! `warpwave run`.

use serde_json::{Value, json};

use super::row;
use crate::harness::{Outcome, Sandbox};

const LISTINGS: [&str; 2] = ["cuda_device", "hip_device"];

fn run(program: &str, listing: &str, launch: &Value, options: &[&str]) -> Outcome {
    let sandbox = Sandbox::new();
    let row = row(program);
    sandbox.write("listing", &row[listing]);
    sandbox.write("host.s", &row["cuda_host"]);
    sandbox.write("launch.json", format!("\u{feff}{launch}"));
    sandbox.run(["run", "listing", "launch.json"].iter().chain(options))
}

#[track_caller]
fn printed(program: &str, listing: &str, launch: &Value, options: &[&str]) -> Value {
    serde_json::from_str(&run(program, listing, launch, &[options, &["--json"]].concat()).succeeds().stdout).unwrap()
}

fn launch(kernel: &str, threads: u32, arguments: Value) -> Value {
    json!({"kernel": kernel, "grid": [1.0], "block": [threads], "arguments": arguments})
}

#[test]
fn both_vendors_give_the_values_that_the_source_computes() {
    let view = json!([{"fields": [
        {"type": "float32", "values": [1.5, "inf", "nan"]}, {"type": "uint64", "value": 3}, {"type": "float64", "count": 4},
        {"type": "float32", "value": 2}, {"type": "bool", "value": true}]}]);
    let vectors = json!([
        {"type": "float32", "values": [2, 0, 0, 1]}, {"type": "uint8", "count": 2},
        {"fields": [{"type": "int32", "value": 3}, {"type": "int32", "value": 4}]}]);
    let rows = json!([{"type": "uint64", "count": 1, "pointers": [{"at_byte": 0, "to": "row", "plus_bytes": 4}]}, {"value": 1}]);
    let mut rows = launch("pointer_to_pointers", 32, rows);
    rows["buffers"] = json!([{"name": "row", "type": "float32", "values": [1, 2, 4]}]);
    for listing in LISTINGS {
        let ran = printed("sound", listing, &launch("struct_with_pointers", 64, view.clone()), &[]);
        let values = &ran["arguments"][0]["fields"][2]["values"];
        assert_eq!([&values[0], &values[1], &values[3]], [&json!(-3.0), &json!("-inf"), &json!(0.0)]);
        assert_eq!([&ran["hazards"], &ran["stop"]], [&json!([]), &Value::Null]);
        let ran = printed("sound", listing, &launch("vectors", 1, vectors.clone()), &[]);
        assert_eq!(ran["arguments"][1], json!({"type": "uint8", "values": [1, 7]}));
        assert_eq!(printed("sound", listing, &rows, &[])["buffers"][0]["values"], json!([1.0, 2.0, 6.0]));
    }
}

#[test]
fn variables_start_as_the_program_defines_them() {
    let mut constants = launch("constants", 2, json!([{"type": "float32", "count": 2}]));
    constants["variables"] = json!([{"name": "taps", "type": "float32", "values": [1, 2, 4, 8, 16]}]);
    let mut variables = launch("variables", 3, json!([{"type": "float32", "values": [5, 6, 7]}]));
    variables["variables"] = json!([{"name": "limit", "type": "int32", "value": 0}]);
    for listing in LISTINGS {
        let ran = printed("sound", listing, &constants, &["--host", "host.s"]);
        assert_eq!(ran["arguments"][0]["values"], json!([20.0, 17.0]), "{listing}");
        let ran = printed("sound", listing, &variables, &["--host", "host.s"]);
        assert_eq!(ran["variables"][1], json!({"name": "counted", "type": "uint32", "values": [3]}), "{listing}");
    }
    run("sound", "cuda_device", &constants, &[]).fails(1, &["missing constant bank 3", "`bank3_offset`"]);
    constants["variables"][0]["name"] = "tabs".into();
    run("sound", "hip_device", &constants, &[]).fails(1, &["no variable \"tabs\"; it has taps"]);
}

#[test]
fn one_far_block_of_a_huge_grid_touches_little() {
    let arguments = json!([{"type": "int32", "count": 2_000_000_000}, {"type": "int32", "value": 1_999_999_937}]);
    let far = json!({"kernel": "wrong_bound", "grid": 31_250_000, "block": 64, "blocks": [31_249_999], "arguments": arguments});
    let ranges = &printed("faulty", "cuda_device", &far, &[])["arguments"][0]["ranges"];
    assert_eq!([&ranges[0]["start"], &ranges[0]["values"][0], &ranges[0]["values"][1]], [1_999_999_936, -1, 0]);
}

#[test]
fn what_the_kernel_does_wrong_is_a_result_and_a_wrong_launch_is_an_error() {
    let overrun = launch("wrong_bound", 32, json!([{"type": "int32", "count": 3}, {"value": 3}]));
    let text = run("faulty", "hip_device", &overrun, &[]).succeeds().stdout;
    for part in
        ["argument 1   int32[3], 3 changed; from element 0: -1, -1, -1\n", "overrun of global memory at `global_store"]
    {
        assert!(text.contains(part), "{text}");
    }
    let endless = launch("never_ends", 1, json!([{"type": "int32", "count": 1}]));
    let ran = printed("sound", "hip_device", &endless, &["--max-steps", "1000"]);
    assert!(ran["stop"].as_str().unwrap().starts_with("step limit at"), "{ran}");
    run("faulty", "hip_device", &launch("wrong", 1, json!([])), &[]).fails(1, &["must name one of", "wrong_axis"]);
    run("faulty", "cuda_device", &launch("wrong_bound", 1, json!([])), &[]).fails(1, &["takes 2 arguments"]);
    run("faulty", "hip_device", &launch("wrong_axis", 2000, json!([{"type": "pointer"}])), &[])
        .fails(1, &["1,024 threads"]);
    run("faulty", "hip_device", &json!({"grid": [0]}), &[]).fails(1, &["cannot read launch.json", "cannot be empty"]);
}
