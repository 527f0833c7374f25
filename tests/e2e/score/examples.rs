//! Scoring against an export: its denominator, its identity, and the files that servers and trainers write.

use serde_json::{Value, json};

use super::{SAXPY, column, edited, for_saxpy, scores};
use crate::harness::{Outcome, Row, Sandbox, demo_row, json, table, write_parquet};

fn rows() -> Vec<Row> {
    let in_domain = |(name, domain): (&str, &str)| {
        let mut row = demo_row(name);
        row.insert("domain".into(), domain.into());
        row
    };
    [(SAXPY, "algebra"), ("floyd_warshall", "graphs"), ("lab3_tiled_matmul", "algebra")].map(in_domain).into()
}

/// The three rows in `out`, with all their kernels in `pairs/test`.
fn exported(options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write_parquet(&sandbox.path("in.parquet"), &rows());
    sandbox.run(["index", "in.parquet", "-o", "out", "--carry", "domain"]).succeeds();
    sandbox.run(format!("export out -o pairs --split 0,0,1 {options}").split_whitespace()).succeeds();
    sandbox
}

fn lines(sandbox: &Sandbox) -> Vec<Value> {
    let text = std::fs::read_to_string(sandbox.path("pairs/test/part-00000.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn score(sandbox: &Sandbox, index: &str, records: &[Value], options: &str) -> Outcome {
    sandbox.write("p.jsonl", records.iter().map(|record| format!("{record}\n")).collect::<String>());
    sandbox.run(format!("score {index} p.jsonl -o scored {options}").split_whitespace())
}

fn summary(sandbox: &Sandbox) -> Value {
    json(&sandbox.path("scored/score.json"))["summary"].take()
}

#[test]
fn the_examples_give_the_task_the_denominator_and_the_index() {
    let sandbox = exported("--task amdgcn-to-sass");
    let examples = table(&sandbox.path("pairs"), "test");
    let (first, count) = (&examples[0], examples.len());
    let answer = json!({ "row_id": first["row_id"], "pair_id": first["pair_id"], "prediction": first["output"] });
    let answers = [answer.clone(), answer];

    let printed = score(&sandbox, "out", &answers, "--task amdgcn-to-sass").succeeds().stdout;
    assert!(printed.contains(&format!("{} more in the index with no prediction", count - 1)), "{printed}");
    score(&sandbox, "out", &answers, "--examples pairs/test --min pass@1=60%").fails(1, &["pass@1"]);
    let found = summary(&sandbox);
    let share = json!(1.0 / count as f64);
    assert_eq!(
        [&found["pass_at"][0]["share"], &found["pass_at"][1]["share"], &found["verdicts"][0]["share"]],
        [&share; 3]
    );
    assert_eq!([&found["examples"], &found["without_prediction"]], [count, count - 1]);
    let last = table(&sandbox.path("scored"), "scores").pop().unwrap();
    assert!(last["prediction_id"].is_null() && last["verdict"] == "missing" && last["domain"] == "algebra");
    score(&sandbox, "out", &answers, "--examples pairs --task sass-to-amdgcn").fails(2, &["amdgcn-to-sass"]);

    write_parquet(&sandbox.path("turned.parquet"), &rows().into_iter().rev().collect::<Vec<_>>());
    sandbox.run(["index", "turned.parquet", "-o", "turned"]).succeeds();
    score(&sandbox, "turned", &answers, "--examples pairs/test").fails(1, &["another order"]);
    let by_id = [json!({ "example_id": first["example_id"], "prediction": first["output"] })];
    score(&sandbox, "turned", &by_id, "").fails(1, &["another order"]);
    sandbox.run(["index", "in.parquet", "-o", "again"]).succeeds();
    score(&sandbox, "again", &by_id, "--min same_share=100%").succeeds();
}

#[test]
fn a_score_breaks_down_by_carried_columns_and_by_the_predictions_own() {
    let sandbox = exported("");
    let examples = table(&sandbox.path("pairs"), "test");
    let answer = |it: &Value, model: &str| json!({ "example_id": it["example_id"], "prediction": it["output"], "model": model, "heat": 1 });
    let answers: Vec<Value> =
        examples.iter().map(|it| answer(it, "large")).chain([answer(&examples[0], "small")]).collect();
    assert!(score(&sandbox, "out", &answers, "--examples pairs/test").succeeds().stdout.contains("graphs"));
    let shares = |place: usize| {
        let found = summary(&sandbox)["breakdowns"][place]["groups"].take();
        found.as_array().unwrap().iter().map(|it| json!([it["value"], it["pass_at_1"]["share"]])).collect::<Vec<_>>()
    };
    assert!(shares(0).contains(&json!(["graphs", 0.5])));
    assert_eq!(shares(1), [json!(["large", 1.0]), json!(["small", 1.0 / examples.len() as f64])]);
    score(&sandbox, "out", &answers, "--by heat").succeeds();
    assert_eq!(shares(0), [json!(["1", 1.0])]);
    score(&sandbox, "out", &answers, "--by typo").fails(2, &["typo"]);
}

#[test]
fn a_batch_goes_out_and_its_output_comes_back_in_any_order() {
    let sandbox = exported("--format batch --model tiny");
    let requests = lines(&sandbox);
    assert!(requests[0]["url"] == "/v1/chat/completions" && requests[0]["body"]["model"] == "tiny");
    assert!(requests[0]["body"]["messages"][0]["content"].as_str().unwrap().contains("FFMA"));
    let choice = |text: &str, reason: &str| json!({ "message": { "role": "assistant", "content": text }, "finish_reason": reason });
    let choices = [choice(&demo_row(SAXPY)["hip_device"], "stop"), choice("Let me think", "length")];
    let output = [
        json!({ "custom_id": requests[1]["custom_id"], "response": null, "error": { "message": "overloaded" } }),
        json!({ "custom_id": requests[0]["custom_id"], "response": { "status_code": 200, "body": { "choices": choices } }, "error": null }),
    ];
    score(&sandbox, "out", &output, "--examples pairs/test").succeeds();
    let scores = table(&sandbox.path("scored"), "scores");
    assert_eq!(column(&scores, "cause")[..4], ["the request failed", "", "cut off", "no prediction"]);
    assert_eq!([&summary(&sandbox)["cut_off"], &summary(&sandbox)["wrong"]], [1, 0]);
    sandbox.run("export out -o pairs --format batch".split(' ')).fails(2, &["--model"]);
}

#[test]
fn llama_factorys_predictions_find_their_examples_by_their_texts() {
    let sandbox = exported("--format chat");
    let written = |example: &Value| {
        let [request, answer] = [0, 1].map(|turn| example["messages"][turn]["content"].as_str().unwrap());
        json!({ "prompt": format!("user\n{request}\nassistant\n"), "predict": answer, "label": format!("{answer}\n") })
    };
    let records: Vec<Value> = lines(&sandbox).iter().rev().map(written).collect();
    score(&sandbox, "out", &records, "--examples pairs/test --min pass@1=100%").succeeds();
    score(&sandbox, "out", &records, "").fails(1, &["--examples"]);
    let foreign = [json!({ "prompt": "Hello", "predict": "Hi", "label": "Hi" })];
    score(&sandbox, "out", &foreign, "--examples pairs/test").fails(1, &["no example's"]);
}

#[test]
fn the_trainers_layouts_serve_as_examples_too() {
    for format in ["trl", "verl"] {
        let sandbox = exported(&format!("--format {format}"));
        score(&sandbox, "out", &[for_saxpy(&demo_row(SAXPY)["hip_device"])], "--examples pairs/test").succeeds();
        let found = summary(&sandbox);
        assert!(found["verdicts"][0]["count"] == 1 && found["without_prediction"].as_u64() > Some(1), "{found}");
    }
}

#[test]
fn a_reply_that_was_cut_off_counts_apart_and_the_reward_orders_the_verdicts() {
    let right = demo_row(SAXPY)["hip_device"].clone();
    let short = format!("```hipasm\n{}", &right[..right.find("global_load").unwrap()]);
    let replies =
        [right, edited("hip_device", "v_fmac_f32", "v_mul_f32"), short, "<think>First, the index".into(), "No.".into()];
    let scores = scores(&replies.map(for_saxpy), &[]);
    assert_eq!(scores.iter().map(|it| it["cut_off"] == true).collect::<Vec<_>>(), [false, false, true, true, false]);
    let tenths: Vec<u32> = scores.iter().map(|it| (10.0 * it["reward"].as_f64().unwrap()) as u32).collect();
    assert_eq!(tenths, [10, 3, 1, 0, 0]);
}
