use serde_json::json;

use super::{SAXPY, edited, for_saxpy, run};
use crate::harness::{Sandbox, demo_index, demo_row, json, table};

#[test]
fn the_summary_has_pass_at_k_and_gates_a_job() {
    let (sandbox, right) = (Sandbox::new(), &demo_row(SAXPY)["hip_device"]);
    let hostile = edited("hip_device", "v_fmac_f32", "v_x</script><b>");
    let records = [right, &hostile, "", ""].map(for_saxpy);
    let printed = run(&sandbox, &records, &["--min", "pass@2=50%", "--max", "invalid=1"]).succeeds().stdout;
    assert!(printed.contains("unknown           0") && printed.contains("pass@4"), "{printed}");
    let summary = &json(&sandbox.path("scored/score.json"))["summary"];
    let passes: Vec<_> =
        summary["pass_at"].as_array().unwrap().iter().map(|it| it["share"].as_f64().unwrap()).collect();
    assert_eq!(passes, [0.25, 0.5, 1.0]);
    let page = std::fs::read_to_string(sandbox.path("scored/score.html")).unwrap();
    assert!(page.contains("unknown mnemonic") && !page.contains("</script><b>"));

    let gates = ["--min", "same_share=26%", "--min", "pass@5=0.1"];
    run(&sandbox, &records, &gates).fails(1, &["same_share is 0.25", "pass@5 is unknown"]);
    run(&sandbox, &records, &["--min", "sameness=1"]).fails(2, &["same_share"]);
}

#[test]
fn csv_may_have_spaces_after_its_commas_and_a_broken_json_line_is_named() {
    let (sandbox, index) = (Sandbox::new(), demo_index().to_str().unwrap());
    sandbox.write("spaced.csv", "prediction, row_id, pair_id\nno idea, 1, 0\n");
    sandbox.run(["score", index, "spaced.csv", "-o", "scored"]).succeeds();
    assert_eq!(table(&sandbox.path("scored"), "scores")[0]["row_id"], 1);
    sandbox.write("broken.jsonl", format!("{}\n{{\"row_id\": 0,}}\n", for_saxpy("")));
    sandbox.run(["score", index, "broken.jsonl", "-o", "scored"]).fails(1, &["prediction 1", "not one JSON object"]);
}

#[test]
fn a_record_that_names_nothing_is_an_error_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    for (record, words) in [
        (json!({ "row_id": 99, "prediction": "" }), "no row with the row_id 99"),
        (json!({ "row_id": 0, "pair_id": 7, "prediction": "" }), "no kernel with the pair_id 7"),
        (json!({ "row_id": 1, "filename": SAXPY, "prediction": "" }), "row 1 is `lab3_tiled_matmul`"),
        (json!({ "filename": "nonesuch", "prediction": "" }), "nonesuch"),
        (json!({ "prediction": "" }), "neither a row_id nor a filename"),
        (json!({ "row_id": 0.5, "prediction": "" }), "not a whole number"),
        (json!({ "row_id": 0, "piece": 1, "prediction": "" }), "piece of a kernel"),
        (json!({ "row_id": 0, "output": "" }), "no column \"prediction\"; its columns are row_id, output"),
    ] {
        run(&sandbox, &[record], &[]).fails(1, &[words]);
    }
    assert!(!sandbox.path("scored").exists());
}

#[test]
fn a_filename_that_repeats_is_ambiguous() {
    let sandbox = Sandbox::indexed(&[demo_row(SAXPY), demo_row(SAXPY)]);
    sandbox.write("p.jsonl", for_saxpy("").to_string());
    sandbox.run(["score", "out", "p.jsonl", "-o", "scored"]).fails(1, &["ambiguous", "give a row_id"]);
}

#[test]
fn a_spreadsheet_of_predictions_is_read_too() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", "\u{feff}Row ID,pair_id,Prediction\r\n0,,\"s_nop 0\ns_endpgm\"\r\n");
    sandbox.run(["score", demo_index().to_str().unwrap(), "p.csv", "-o", "scored"]).succeeds();
    assert_eq!(table(&sandbox.path("scored"), "scores")[0]["verdict"], "differs");
}

#[test]
fn a_model_that_repeats_its_input_passes_no_gate_in_any_task() {
    let (sandbox, row) = (Sandbox::new(), demo_row(SAXPY));
    let echo = |column: &str| [json!({ "row_id": 0, "pair_id": 0, "prediction": row[column] })];
    for column in ["cuda_device", "cuda_source", "hip_source"] {
        run(&sandbox, &echo(column), &["--min", "pass@1=1%"]).fails(2, &["--task"]);
    }
    run(&sandbox, &echo("hip_device"), &["--min", "pass@1=1%"]).fails(1, &["--task"]);
    run(&sandbox, &echo("hip_device"), &["--min", "pass@1=1%", "--task", "amdgcn-to-sass"]).fails(1, &["pass@1 is 0"]);
    run(&sandbox, &echo("hip_device"), &["--min", "pass@1=100%", "--task", "sass-to-amdgcn"]).succeeds();
}

#[test]
fn a_gate_on_faults_fails_if_no_prediction_could_have_shown_one() {
    let sandbox = Sandbox::new();
    let gates = ["--max", "differs=0", "--max", "invalid_share=0", "--max", "unknown=0"];
    let words = ["differs is unknown", "invalid_share is unknown", "unknown is unknown"];
    run(&sandbox, &[for_saxpy("I cannot help with that.")], &gates).fails(1, &words);
    run(&sandbox, &[for_saxpy(""), for_saxpy(&demo_row(SAXPY)["hip_device"])], &gates).succeeds();
}
