//! `warpwave score`.

mod calls;
mod examples;
mod loading;
mod replies;
mod verdicts;

use serde_json::{Value, json};

use crate::harness::{Outcome, Sandbox, demo_index, demo_row, table};

const SAXPY: &str = "saxpy_bandwidth";

/// Runs `score` on the demo's index, with these records in `predictions.jsonl`.
fn run(sandbox: &Sandbox, records: &[Value], options: &[&str]) -> Outcome {
    sandbox.write("predictions.jsonl", records.iter().map(|record| format!("{record}\n")).collect::<String>());
    let call = ["score", demo_index().to_str().unwrap(), "predictions.jsonl", "-o", "scored"];
    sandbox.run(call.iter().chain(options))
}

#[track_caller]
fn scores(records: &[Value], options: &[&str]) -> Vec<Value> {
    let sandbox = Sandbox::new();
    run(&sandbox, records, options).succeeds();
    table(&sandbox.path("scored"), "scores")
}

fn for_saxpy(prediction: impl AsRef<str>) -> Value {
    json!({ "filename": SAXPY, "prediction": prediction.as_ref() })
}

/// One of saxpy's cells, with the first `from` replaced.
#[track_caller]
fn edited(column: &str, from: &str, to: &str) -> String {
    let text = &demo_row(SAXPY)[column];
    assert!(text.contains(from), "{from} in {text}");
    text.replacen(from, to, 1)
}

fn column<'a>(scores: &'a [Value], name: &str) -> Vec<&'a str> {
    scores.iter().map(|score| score[name].as_str().unwrap_or("")).collect()
}
