//! What an example holds.

use super::Export;
use crate::harness::{Sandbox, demo_key, demo_row};

/// One token per run of characters between white space, with settings that must not reach the counts.
const TOKENIZER: &str = r#"{
    "version": "1.0", "added_tokens": [], "normalizer": null, "post_processor": null, "decoder": null,
    "truncation": {"direction": "Right", "max_length": 8, "strategy": "LongestFirst", "stride": 0}, "padding": null,
    "pre_tokenizer": {"type": "WhitespaceSplit"},
    "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}
}"#;

#[test]
fn a_body_has_the_instructions_that_the_vendors_tools_count() {
    let export = Export::of_demo(&["--clean", "body"]);
    let key = demo_key();
    assert!(export.examples.len() >= 25);
    for example in &export.examples {
        let row = key.iter().find(|row| row["filename"] == example["filename"]).unwrap();
        let kernels = row["kernels"].as_array().unwrap();
        let kernel = kernels.iter().find(|kernel| kernel["cuda"]["symbol"] == example["cuda_symbol"]).unwrap();
        for (column, side) in [("input", "cuda"), ("output", "hip")] {
            let text = example[column].as_str().unwrap();
            let (labels, instructions): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.ends_with(':'));
            assert_eq!(kernel[side]["instructions"], instructions.len(), "{}", example["name"]);
            assert!(labels.iter().enumerate().all(|(number, label)| *label == format!(".L{number}:")));
            let mut branches = instructions.iter().filter(|line| line.contains("BRA") || line.contains("branch"));
            assert!(branches.all(|branch| labels.contains(&&*format!("{}:", last_word(branch)))), "{text}");
        }
    }
}

fn last_word(line: &str) -> &str {
    line.trim_end_matches(';').rsplit(' ').next().unwrap()
}

#[test]
fn raw_text_is_a_stretch_of_its_cell_in_either_direction() {
    let row = demo_row("reduce_variants");
    let sandbox = Sandbox::indexed(std::slice::from_ref(&row));
    for (task, columns) in [
        ("sass-to-amdgcn", ["cuda_device", "hip_device"]),
        ("amdgcn-to-sass", ["hip_device", "cuda_device"]),
        ("cuda-to-hip", ["cuda_source", "hip_source"]),
        ("hip-to-cuda", ["hip_source", "cuda_source"]),
    ] {
        let export = Export::of(&sandbox, "out", &["--task", task, "--clean", "raw"]);
        assert!(export.examples.len() > 1);
        for (side, column) in ["input", "output"].into_iter().zip(columns) {
            for (text, name) in export.column(side).into_iter().zip(export.column("name")) {
                assert!(row[column].contains(text.trim_end()) && text.contains(name.split(['(', '<']).next().unwrap()));
                let starts: usize = ["Function :", "__global__", "; @"].iter().map(|it| text.matches(it).count()).sum();
                assert_eq!(starts, 1, "one kernel in {text}");
            }
        }
    }
}

#[test]
fn encodings_go_by_default_and_the_descriptor_comes_on_request() {
    let sandbox = Sandbox::indexed(&[demo_row("saxpy_bandwidth")]);
    let plain = Export::of(&sandbox, "out", &[]);
    assert!(plain.column("input")[0].contains("/*0000*/ MOV R1") && !plain.column("input")[0].contains("/* 0x"));
    assert!(plain.column("output")[0].ends_with("s_endpgm\n"));
    let described = Export::of(&sandbox, "out", &["--keep-descriptor"]);
    let descriptor = described.column("output")[0].strip_prefix(plain.column("output")[0]).unwrap();
    assert!(descriptor.starts_with(".amdhsa_kernel ") && descriptor.ends_with(".end_amdhsa_kernel\n"));
}

#[test]
fn chat_lines_have_the_fences_of_cass() {
    let sandbox = Sandbox::indexed(&[demo_row("saxpy_bandwidth")]);
    let (plain, chat) = (Export::of(&sandbox, "out", &[]), Export::of(&sandbox, "out", &["--format", "chat"]));
    let (input, output) = (plain.column("input")[0], plain.column("output")[0]);
    let request = format!("Convert the following CUDA assembly to HIP assembly:\n```cudaasm\n{input}```");
    let messages = serde_json::json!([
        { "role": "user", "content": request },
        { "role": "assistant", "content": format!("```hipasm\n{output}```") },
    ]);
    assert_eq!((&chat.examples[0]["messages"], chat.column("filename")[0]), (&messages, "saxpy_bandwidth"));
    assert!(!sandbox.path("pairs/train/part-00000.parquet").exists(), "the earlier export is gone");
}

#[test]
fn a_budget_takes_what_fits_to_the_token() {
    let sandbox = Sandbox::indexed(&[demo_row("reduce_variants")]);
    sandbox.write("model/tokenizer.json", TOKENIZER);
    let all = Export::of(&sandbox, "out", &["--tokenizer", "model"]);
    let totals = all.examples.iter().map(|example| {
        let words = ["input", "output"].map(|side| example[side].as_str().unwrap().split_whitespace().count());
        assert_eq!([&example["input_tokens"], &example["output_tokens"]], words);
        words[0] + words[1]
    });
    let longest = totals.max().unwrap();
    for (budget, dropped) in [(longest, 0), (longest - 1, 1)] {
        let options = ["--tokenizer", "model/tokenizer.json", "--max-tokens", &budget.to_string()];
        assert_eq!(Export::of(&sandbox, "out", &options).dropped("tokens"), dropped);
    }
    sandbox.run(["export", "out", "-o", "x", "--tokenizer", "gone.json"]).fails(1, &["gone.json", "no such file"]);
    sandbox.run(["export", "out", "-o", "x", "--tokenizer", "out/manifest.json"]).fails(1, &["a tokenizer.json"]);
}

#[test]
fn pasted_listings_and_a_byte_order_mark_give_the_same_bodies() {
    let row = demo_row("floyd_warshall");
    let mut pasted = row.clone();
    pasted.insert("hip_device".into(), row["hip_device"].split_whitespace().collect::<Vec<_>>().join(" "));
    pasted.insert("cuda_device".into(), format!("\u{feff}{}", row["cuda_device"].replace('\n', "\r\n")));
    let [sound, pasted] = [row, pasted].map(|row| Export::of(&Sandbox::indexed(&[row]), "out", &["--clean", "body"]));
    assert!(!sound.examples.is_empty());
    assert_eq!(sound.examples, pasted.examples);
}
