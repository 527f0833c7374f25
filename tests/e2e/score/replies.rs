//! Which part of a reply is judged.

use super::{SAXPY, column, for_saxpy, scores};
use crate::harness::demo_row;

#[test]
fn the_final_answer_counts_and_never_a_draft() {
    let listing = &demo_row(SAXPY)["hip_device"];
    let right = &listing[listing.find("\n_Z").unwrap() + 1..listing.find("\t.section").unwrap()];
    let wrong = &right.replace("v_fmac_f32", "v_mul_f32");
    let bare = |code: &str| code.split_once('\n').unwrap().1.to_owned();
    let fenced = |code: &str| format!("```asm\n{code}```\n");
    let lines: Vec<&str> = right.split_inclusive('\n').collect();
    let (first_lines, last_lines) = (lines[..6].concat(), lines[lines.len() - 3..].concat());
    let without_wait = right.replacen("\ts_waitcnt vmcnt(0)\n", "", 1);
    let cases = [
        (format!("<|channel|>analysis<|message|>{}<|end|><|channel|>final<|message|>{right}", fenced(wrong)), "same"),
        (format!("analysisOne try:\n{}assistantfinal{}", fenced(right), fenced(wrong)), "differs"),
        (format!("analysisOne try:\n{}", fenced(right)), "missing"),
        (format!("<think>\n{}", fenced(right)), "missing"),
        (format!("{}<think>{}</think>", fenced(right), fenced(wrong)), "same"),
        (format!("{}<answer>{}</answer>", fenced(right), wrong.trim()), "differs"),
        (format!("{}No, this:\n{}", fenced(right), fenced(&bare(wrong))), "differs"),
        (format!("{}No, this:\n{}", fenced(&bare(right)), fenced(&bare(&without_wait))), "differs"),
        (format!("{}No, this:\n{}", fenced(right), fenced(&without_wait)), "differs"),
        (format!("{}Final answer:\n\n{wrong}", fenced(right)), "differs"),
        (format!("{}Again:\n```asm\n{first_lines}", fenced(right)), "unknown"),
        (format!("{}It starts so:\n{}", fenced(right), fenced(&first_lines)), "same"),
        (format!("{}It ends so:\n{}", fenced(right), fenced(&last_lines)), "same"),
        (format!("{}In short:\n{}", fenced(right), fenced(&format!("{first_lines}\t...\n{last_lines}"))), "same"),
        (fenced(listing).lines().map(|line| format!("> {line}\n")).collect(), "same"),
        (fenced(listing).lines().map(|line| format!("   {line}\n")).collect(), "same"),
        ("```\ns_endpgm\n```\n".repeat(20_000) + &fenced(right), "same"),
        (format!("{right};{}", " ".repeat(32 << 20)), "invalid"),
        (format!("{right}{}", ";\n".repeat(1_000_000)), "invalid"),
    ];
    let scores = scores(&cases.each_ref().map(|(reply, _)| for_saxpy(reply)), &["--task", "sass-to-amdgcn"]);
    let cut_off = scores.iter().map(|score| score["cut_off"] == true && score["verdict"] != "missing");
    let found =
        column(&scores, "verdict").into_iter().zip(cut_off).map(|(it, cut_off)| if cut_off { "unknown" } else { it });
    assert_eq!(found.collect::<Vec<_>>(), cases.each_ref().map(|(_, verdict)| *verdict));
}

#[test]
fn source_cannot_change_what_its_tokens_mean() {
    let source = &demo_row(SAXPY)["hip_source"];
    let start = source.find("__global__").unwrap();
    let kernel = &source[start..start + source[start..].find("\n}").unwrap() + 2];
    let replies = [
        format!("#include <hip/hip_runtime.h>\n{kernel}"),
        format!("#define float int\n{kernel}"),
        format!("#if 0\n{kernel}\n#endif"),
    ];
    let record = |reply: &String| serde_json::json!({ "filename": SAXPY, "pair_id": 0, "prediction": reply });
    let scores = scores(&replies.each_ref().map(record), &["--task", "cuda-to-hip"]);
    assert_eq!(column(&scores, "verdict"), ["same", "unknown", "missing"]);
}
