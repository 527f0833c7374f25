use serde_json::{Value, json};

use super::{Workshop, tutorial_source};
use crate::harness::table;

/// An index of the tutorial's sound port, and that port's text.
fn indexed_port() -> (Workshop, String) {
    let workshop = Workshop::with_compilers();
    let port = tutorial_source("brighten.hip").replace("i <= count", "i < count");
    workshop.copy("tutorial/brighten.cu", "src/brighten.cu");
    workshop.0.write("src/brighten.hip", &port);
    workshop.run("compile src -o built").succeeds();
    workshop.run("index built -o out").succeeds();
    (workshop, port)
}

fn scores(workshop: &Workshop, predictions: &[Value], flags: &str) -> Vec<Value> {
    workshop.0.write("p.jsonl", predictions.iter().map(|one| format!("{one}\n")).collect::<String>());
    workshop.run(&format!("score out p.jsonl -o scored {flags}")).succeeds();
    table(&workshop.0.path("scored"), "scores")
}

fn verdicts(scores: &[Value]) -> Value {
    scores.iter().map(|score| score["verdict"].clone()).collect()
}

#[test]
fn a_kernel_is_compiled_in_its_program_and_run() {
    let (workshop, port) = indexed_port();
    let kernel = port.split("\n\n").nth(1).unwrap();
    let replies = [
        kernel.replace("step", "delta"),
        kernel.replace("i < count", "i <= count"),
        kernel.replace("255", "UNDECLARED"),
        "No.".into(),
    ];
    let predictions = replies.map(|reply| json!({ "row_id": 0, "pair_id": 1, "prediction": reply }));
    assert_eq!(
        verdicts(&scores(&workshop, &predictions, "--task cuda-to-hip")),
        json!(["unknown", "unknown", "unknown", "missing"])
    );
    let compiled = scores(&workshop, &predictions, "--task cuda-to-hip --compile");
    assert_eq!(verdicts(&compiled), json!(["same", "differs", "invalid", "missing"]));
    assert!(compiled[2]["reason"].as_str().unwrap().ends_with("error: UNDECLARED is undefined"));

    workshop.install("HIPCC", "#!/bin/sh\necho 'error: cannot find ROCm device library' >&2; exit 1");
    let broken = scores(&workshop, &predictions[2..3], "--task cuda-to-hip --compile");
    assert_eq!(
        (&broken[0]["verdict"], &broken[0]["cause"]),
        (&json!("unknown"), &json!("the reference does not compile"))
    );
    std::fs::remove_file(workshop.0.path("bin/HIPCC")).unwrap();
    workshop.run("score out p.jsonl -o scored --task cuda-to-hip --compile").fails(1, &["HIPCC"]);
}

#[test]
fn a_whole_file_is_one_example_and_is_judged_for_all_its_kernels() {
    let (workshop, port) = indexed_port();
    workshop.run("export out -o files --task cuda-to-hip-file --split 100,0,0").succeeds();
    let [example] = &table(&workshop.0.path("files"), "train")[..] else { panic!("one file is one example") };
    assert_eq!((&example["input"], &example["output"]), (&json!(tutorial_source("brighten.cu")), &json!(port)));
    let reply = port.replacen("i < count", "i <= count", 1);
    let prediction = json!({ "row_id": example["row_id"], "pair_id": example["pair_id"], "prediction": reply });
    assert_eq!(
        verdicts(&scores(&workshop, &[prediction], "--task cuda-to-hip-file --compile")),
        json!(["same", "differs"])
    );
}
