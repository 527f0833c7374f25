use serde_json::{Value, json};

use super::{SAXPY, column, edited, for_saxpy, scores};
use crate::harness::{Sandbox, demo_index, demo_row, table};

#[test]
fn every_exported_output_is_the_same_as_its_reference() {
    let sandbox = Sandbox::new();
    for (task, options) in [
        ("sass-to-amdgcn", "--clean raw"),
        ("sass-to-amdgcn", "--clean body --keep-descriptor --keep-helpers"),
        ("sass-to-amdgcn", "--clean body --standalone"),
        ("amdgcn-to-sass", "--clean no-encodings"),
        ("amdgcn-to-sass", "--clean body"),
        ("cuda-to-hip", "--clean body --keep-helpers"),
    ] {
        let call = ["export", demo_index().to_str().unwrap(), "-o", "pairs", "--split", "1,0,0", "--task", task];
        sandbox.run(call.into_iter().chain(options.split(' '))).succeeds();
        let record =
            |it: &Value| json!({ "row_id": it["row_id"], "pair_id": it["pair_id"], "prediction": it["output"] });
        let records: Vec<Value> = table(&sandbox.path("pairs"), "train").iter().map(record).collect();
        let scores = scores(&records, &["--task", task]);
        assert!(scores.len() == records.len() && scores.len() > 20);
        for score in scores {
            let found = ["task", "verdict", "exact_match", "chrf"].map(|name| score[name].clone());
            assert_eq!(found, [json!(task), json!("same"), json!(true), json!(100.0)], "{options}: {score}");
        }
    }
}

#[test]
fn each_kind_of_fault_has_its_verdict_and_cause() {
    let listing = &demo_row(SAXPY)["hip_device"];
    let amdgcn = |from, to| edited("hip_device", from, to);
    let release = "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)";
    let cases = [
        (format!("Here it is:\n```hipasm\n{listing}```\nDone."), "same", ""),
        (amdgcn("\ts_sendmsg", "\tv_mov_b32 v40, 0\n\ts_sendmsg").replace("_vgpr ", "_vgpr 40 + "), "same", ""),
        (amdgcn("v_fmac_f32", "v_mul_f32"), "differs", "different values"),
        (amdgcn("s_waitcnt vmcnt(0)", "s_nop 0"), "differs", "use of a load before its wait on one side"),
        (amdgcn(release, ".Lspin:\n\ts_branch .Lspin"), "unknown", "step limit on one side"),
        (amdgcn("v_fmac_f32", "v_invented_f32"), "invalid", "unknown mnemonic"),
        (amdgcn("\ts_endpgm", "\tv_mov_b32 v999, 0\n\ts_endpgm"), "invalid", "register out of range"),
        (amdgcn("global_store_b32", "global_store_b64"), "invalid", "wrong width of operand"),
        (amdgcn("s_cbranch_execz .LBB", "s_cbranch_execz .LBX"), "invalid", "undefined label"),
        (listing[..listing.find("\tglobal_store").unwrap()].into(), "invalid", "cut off"),
        (listing[..listing.find(".amdhsa_user_sgpr").unwrap()].into(), "invalid", "cut off"),
        (" \n".into(), "missing", "empty prediction"),
        ("I cannot translate that.".into(), "missing", "no AMDGCN in the prediction"),
        (demo_row(SAXPY)["cuda_device"].clone(), "missing", "no AMDGCN in the prediction"),
    ];
    let scores = scores(&cases.each_ref().map(|(text, ..)| for_saxpy(text)), &[]);
    let found: Vec<_> = column(&scores, "verdict").into_iter().zip(column(&scores, "cause")).collect();
    assert_eq!(found, cases.each_ref().map(|&(_, verdict, cause)| (verdict, cause)));

    let longer = &scores[1];
    assert_eq!((&longer["exact_match"], &longer["opcode_edit_distance"]), (&json!(false), &json!(1)));
    assert!(longer["register_ratio"].as_f64().unwrap() > 5.0 && longer["executed_ratio"].as_f64().unwrap() > 1.0);
    let line = cases[5].0.lines().position(|line| line.contains("v_invented")).unwrap() + 1;
    assert_eq!(scores[5]["line"], line);
    assert!(column(&scores, "reason")[5].contains(&format!("line {line}: `v_invented_f32")));
}

#[test]
fn a_line_is_counted_in_the_whole_reply_and_bare_code_hides_no_invented_start() {
    let replies = ["Sure.\n\n```\ns_nop 0\nv_invented v0\ns_endpgm\n```", "launch_wave v0, v1\ns_nop 0\ns_endpgm"];
    let scores = scores(&replies.map(for_saxpy), &[]);
    assert_eq!(column(&scores, "verdict"), ["invalid"; 2]);
    assert_eq!([&scores[0]["line"], &scores[1]["line"]], [5, 1]);
}

#[test]
fn sass_is_checked_and_run_too() {
    let sass = |from, to| for_saxpy(edited("cuda_device", from, to));
    let records = [
        sass("c[0x0][0x28]", "c[0x0][0x0]"),
        sass("ISETP.GE", "ISETP.LT"),
        sass("FFMA", "FMADD"),
        sass("FFMA", "ffma"),
    ];
    assert_eq!(
        column(&scores(&records, &["--task", "amdgcn-to-sass"]), "verdict"),
        ["same", "differs", "invalid", "invalid"]
    );
}

#[test]
fn a_reply_is_for_all_kernels_of_its_row_unless_it_names_one() {
    let listing = &demo_row("reduce_variants")["hip_device"];
    let first_only = &listing[..listing.find(".Lfunc_end0").unwrap()];
    let records = [
        json!({ "filename": "reduce_variants", "prediction": first_only }),
        json!({ "row_id": 2, "pair_id": 1.0, "prediction": listing }),
        json!({ "row_id": 2, "prediction": "s_nop 0\ns_endpgm" }),
        json!({ "row_id": 14, "prediction": listing }),
    ];
    let scores = scores(&records, &[]);
    let ids: Vec<_> = scores.iter().map(|score| score["prediction_id"].as_u64().unwrap()).collect();
    assert_eq!(ids, [0, 0, 1, 2, 2, 3]);
    let mut verdicts = column(&scores, "verdict");
    verdicts[..2].sort_unstable();
    assert_eq!(verdicts, ["missing", "same", "same", "missing", "missing", "unknown"]);
    assert_eq!(scores[2]["symbol"], "_Z15sum_interleavedPKiPij");
}

#[test]
fn source_gets_text_measures_and_its_leftovers() {
    let row = demo_row(SAXPY);
    let commented = format!("```cpp\n// Translated.\n{}```", row["hip_source"]);
    let scores = scores(&[&commented, &row["cuda_source"], "int main() {}"].map(for_saxpy), &["--task", "cuda-to-hip"]);
    assert_eq!(column(&scores, "verdict"), ["same", "unknown", "missing"]);
    assert!(scores[0]["cuda_leftovers"] == 0 && scores[1]["cuda_leftovers"].as_u64().unwrap() > 5);
    assert!((50.0..100.0).contains(&scores[1]["chrf"].as_f64().unwrap()));
}
