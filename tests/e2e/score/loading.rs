//! Predictions whose instructions are right, and whose directives, descriptor or metadata may not be.

use super::{SAXPY, column, for_saxpy, scores};
use crate::harness::demo_row;

/// The verdict and the cause of each text.
fn rulings(row: &str, texts: &[String]) -> Vec<(String, String)> {
    let records: Vec<_> = texts.iter().map(|text| serde_json::json!({ "filename": row, "prediction": text })).collect();
    let scores = scores(&records, &["--task", "sass-to-amdgcn"]);
    let both = column(&scores, "verdict").into_iter().zip(column(&scores, "cause"));
    both.map(|(verdict, cause)| (verdict.into(), cause.into())).collect()
}

/// `text` with the rest of the line from the first `from` on replaced.
#[track_caller]
fn with_line(text: &str, from: &str, to: &str) -> String {
    let (before, rest) = text.split_once(from).unwrap_or_else(|| panic!("no {from}"));
    format!("{before}{to}{}", &rest[rest.find('\n').unwrap()..])
}

#[track_caller]
fn check(cases: &[(&str, &str, &str, &str)]) {
    let listing = &demo_row(SAXPY)["hip_device"];
    let texts: Vec<String> = cases.iter().map(|(from, to, ..)| with_line(listing, from, to)).collect();
    let found = rulings(SAXPY, &texts);
    assert_eq!(found.len(), cases.len());
    for ((from, to, verdict, cause), found) in cases.iter().zip(&found) {
        assert_eq!((&*found.0, &*found.1), (*verdict, *cause), "{from} as {to}");
    }
}

#[test]
fn what_the_assembler_refuses_is_invalid() {
    check(&[
        (".amdhsa_ieee_mode", ".amdhsa_iee_mode 1", "invalid", "bad descriptor"),
        (".amdhsa_ieee_mode", ".amdhsa_ieee_mode 2", "invalid", "bad descriptor"),
        (".amdhsa_ieee_mode", ".amdhsa_dx10_clamp 1", "invalid", "bad descriptor"),
        (".amdhsa_ieee_mode", ".amdhsa_accum_offset 4", "invalid", "bad descriptor"),
        (".amdhsa_ieee_mode", ".amdhsa_reserve_flat_scratch 0", "invalid", "bad descriptor"),
        (".amdhsa_next_free_sgpr", "", "invalid", "bad descriptor"),
        (".amdhsa_next_free_vgpr", ".amdhsa_next_free_vgpr unset", "invalid", "bad descriptor"),
        (".amdhsa_user_sgpr_count", ".amdhsa_user_sgpr_count 1", "invalid", "bad descriptor"),
        (".end_amdhsa_kernel", "", "invalid", "cut off"),
        (",@function", ",@kernel", "invalid", "bad directive"),
        (".end_amdgpu_metadata", "", "invalid", "cut off"),
        (".sgpr_count", "", "invalid", "bad metadata"),
        (".sgpr_count", ".sgpr_count: many", "invalid", "bad metadata"),
        (".sgpr_count", "  .sgpr_count: 18", "invalid", "bad metadata"),
        ("global_buffer", "pointer", "invalid", "bad metadata"),
        ("gfx1100\"", "gfx1030\"", "invalid", "wrong target"),
        (".amdhsa_code_object_version", ".amdhsa_code_object_version 9", "invalid", "bad directive"),
        (".p2align", ".p2align eight", "invalid", "bad directive"),
        (".globl", ".export k", "invalid", "unknown directive"),
        ("s_endpgm", "...\ns_endpgm", "invalid", "unknown directive"),
        ("s_endpgm", ".include \"rest.s\"\ns_endpgm", "invalid", "bad directive"),
        (".addrsig", ".if 1", "invalid", "cut off"),
        (".end_amdgpu_metadata", ".end_amdgpu_metadata\n/*", "invalid", "cut off"),
        (".Lfunc_end0:", "", "invalid", "undefined label"),
        (".addrsig", "and so on\n.addrsig", "invalid", "unknown mnemonic"),
    ]);
}

#[test]
fn what_the_runtime_cannot_launch_differs() {
    check(&[
        (".symbol", ".symbol: other.kd", "differs", "cannot be loaded"),
        (".name", ".name: other", "differs", "cannot be loaded"),
        (".globl", "", "differs", "cannot be loaded"),
        (".p2align\t8", "", "differs", "cannot be loaded"),
        (".p2align\t6", "", "differs", "cannot be loaded"),
        (".section\t.rodata", ".section .notes, \"\"", "differs", "cannot be loaded"),
        (".kernarg_segment_size", ".kernarg_segment_size: 8", "differs", "cannot be launched"),
        (".amdhsa_kernarg_size", ".amdhsa_kernarg_size 8", "differs", "cannot be launched"),
        (".amdhsa_group_segment_fixed_size", ".amdhsa_group_segment_fixed_size 65540", "differs", "cannot be launched"),
        (".max_flat_workgroup_size", ".max_flat_workgroup_size: 64", "differs", "cannot be launched"),
        ("global_buffer", "dynamic_shared_pointer", "differs", "cannot be launched"),
        ("s_endpgm", "v_mov_b32 v40, 0\ns_endpgm", "differs", "register beyond the descriptor"),
        ("s_endpgm", "scratch_store_b32 off, v0, off\ns_endpgm", "differs", "scratch not enabled"),
    ]);
}

#[test]
fn what_cannot_be_judged_is_not_the_same() {
    check(&[
        ("s_endpgm", ".long 0xbf930002\ns_endpgm", "unknown", "code given as numbers"),
        ("s_endpgm", ".p2alignl 8, 0xbf930002\ns_endpgm", "unknown", "code given as numbers"),
        ("; %bb.0", "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", "unknown", "registers released early"),
        ("s_endpgm", ".text 1\ns_endpgm", "unknown", "code in two sections"),
        ("s_endpgm", ".La: .Lb: s_trap 2\ns_endpgm", "unknown", "line not understood"),
        (".amdhsa_exception_fp_ieee_inexact", ".amdhsa_exception_fp_ieee_inexact 1", "unknown", "mode not judged"),
        (".kernarg_segment_align", ".kernarg_segment_align: 3", "unknown", "bad metadata"),
    ]);
}

#[test]
fn harmless_edits_stay_the_same() {
    check(&[
        (".amdhsa_next_free_vgpr", ".amdhsa_next_free_vgpr 0x10 + 2 * 4 // spare", "same", ""),
        (".amdhsa_next_free_vgpr", ".amdhsa_next_free_vgpr .amdgcn.next_free_vgpr", "same", ""),
        (".amdhsa_next_free_sgpr", ".amdhsa_next_free_sgpr 2", "same", ""),
        (".amdhsa_group_segment_fixed_size", ".amdhsa_group_segment_fixed_size 1024", "same", ""),
        (".amdhsa_system_sgpr_workgroup_id_y", ".amdhsa_system_sgpr_workgroup_id_y 1", "same", ""),
        (".amdhsa_ieee_mode", "", "same", ""),
        (".vgpr_count", ".vgpr_count: '1'\n    .note: [any, {key: 1}]", "same", ""),
        ("s_endpgm", ".p2align 4\ns_endpgm", "same", ""),
    ]);
}

#[test]
fn a_whole_file_borrows_nothing_and_bare_code_gets_the_registers_that_it_uses() {
    let listing = &demo_row(SAXPY)["hip_device"];
    let code = &listing[listing.find("; %bb.0").unwrap()..listing.find("\ts_endpgm").unwrap()];
    let texts = [
        listing[..listing.find(".amdgpu_metadata").unwrap()].into(),
        format!("v_mov_b32 v200, 0\n{code}s_endpgm"),
        listing.replace("\t.text\n", "\t.data\n"),
        with_line(listing, "hidden_group_size_x", "hidden_none"),
    ];
    let verdicts: Vec<String> = rulings(SAXPY, &texts).into_iter().map(|(verdict, _)| verdict).collect();
    assert_eq!(verdicts, ["differs", "same", "differs", "differs"]);
}

#[test]
fn the_same_instructions_need_as_much_memory_as_the_reference() {
    let listing = &demo_row("lab3_tiled_matmul")["hip_device"];
    let texts = [
        listing.replace(".amdhsa_group_segment_fixed_size ", ".amdhsa_group_segment_fixed_size 0 * "),
        listing.replace(".group_segment_fixed_size: ", ".group_segment_fixed_size: 0 # "),
    ];
    let verdicts: Vec<String> = rulings("lab3_tiled_matmul", &texts).into_iter().map(|(verdict, _)| verdict).collect();
    assert_eq!(verdicts, ["differs"; 2]);
}

#[test]
fn a_prediction_cannot_jump_into_the_reference() {
    let listing = &demo_row(SAXPY)["hip_device"];
    let symbol = listing.split(".amdhsa_kernel ").nth(1).unwrap().lines().next().unwrap();
    let jump = format!(
        "s_getpc_b64 s[90:91]\ns_add_u32 s90, s90, {symbol}@rel32@lo+4\ns_addc_u32 s91, s91, {symbol}@rel32@hi+12\n\
         s_setpc_b64 s[90:91]\ns_endpgm"
    );
    let scores = scores(&[for_saxpy(&jump), for_saxpy(format!("{symbol}:\n{jump}"))], &["--task", "sass-to-amdgcn"]);
    assert_eq!(column(&scores, "cause"), ["cannot be linked", "symbol not understood"]);
}
