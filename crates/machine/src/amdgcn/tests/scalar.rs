use super::{Case, case, one, stop};
use crate::Stop;

#[test]
fn results_and_scc_follow_the_manual() {
    for (code, result, scc) in [
        ("s_add_u32 s4, -1, 2", 1, 1),
        ("s_add_i32 s4, -1, 2", 1, 0),
        ("s_sub_i32 s4, 0x80000000, 1", 0x7fff_ffff, 1),
        ("s_sub_u32 s4, 1, 2 |> s_subb_u32 s5, 5, 5", u64::MAX, 1),
        ("s_add_u32 s4, -1, 1 |> s_addc_u32 s5, 2, 3", 6 << 32, 0),
        ("s_movk_i32 s4, 0xfffe |> s_addk_i32 s4, 0x8000", 0xffff_7ffe, 0),
        ("s_lshl2_add_u32 s4, 0x40000001, 1", 5, 1),
        ("s_min_i32 s4, -1, 1", 0xffff_ffff, 1),
        ("s_max_u32 s4, 1, -1", 0xffff_ffff, 0),
        ("s_mul_hi_i32 s4, -2, 0x40000000", 0xffff_ffff, 0),
        ("s_mul_hi_u32 s4, -2, -2", 0xffff_fffc, 0),
        ("s_lshl_b32 s4, 2, 63", 0, 0),
        ("s_lshl_b64 s[4:5], 3, 31", 3 << 31, 1),
        ("s_ashr_i64 s[4:5], -16, 2", -4_i64 as u64, 1),
        ("s_bfe_i32 s4, 0xf80, 0x80004", 0xffff_fff8, 1),
        ("s_bfe_u32 s4, 0xf80, 4", 0, 0),
        ("s_mov_b32 s4, 0x80000000 |> s_bfe_i64 s[4:5], s[4:5], 0x200000", 0xffff_ffff_8000_0000, 1),
        ("s_and_not1_b64 s[4:5], -1, 0xff", !0xff, 1),
        ("s_clz_i32_u32 s4, 1 |> s_ctz_i32_b32 s5, 0", 0xffff_ffff_0000_001f, 0),
        ("s_cls_i32 s4, -4 |> s_brev_b32 s5, 1", 0x8000_0000_0000_001e, 0),
        ("s_sext_i32_i8 s4, 0x180 |> s_bitset0_b32 s4, 31", 0x7fff_ff80, 0),
        ("s_abs_i32 s4, -5 |> s_bcnt1_i32_b64 s5, -1", (64 << 32) | 5, 1),
        ("s_pack_lh_b32_b16 s4, 0x11112222, 0x33334444", 0x3333_2222, 0),
        ("s_cmp_lt_i32 -1, 0", 0, 1),
        ("s_cmp_lt_u32 -1, 0", 0, 0),
        ("s_mov_b32 s4, -1 |> s_cmpk_eq_i32 s4, 0xffff", 0xffff_ffff, 1),
        ("s_mov_b32 s4, -1 |> s_cmpk_eq_u32 s4, 0xffff", 0xffff_ffff, 0),
        ("s_bitcmp1_b32 4, 34", 0, 1),
        ("s_cmp_gt_f32 2.0, 1.0", 0, 1),
        ("s_or_saveexec_b32 s4, 6 |> s_and_not1_saveexec_b32 s5, 15 |> s_mov_b32 exec_lo, 1", (7 << 32) | 1, 1),
    ] {
        let code = format!("s_mov_b64 s[4:5], 0 |> s_cmp_eq_u32 0, 1 |> {code}");
        assert_eq!(one(&format!("{code} |> v_mov_b32 v8, s4 |> v_mov_b32 v9, s5"), [0; 3]), result, "{code}");
        assert_eq!(one(&format!("{code} |> s_cselect_b32 s4, 1, 0 |> v_mov_b32 v8, s4"), [0; 3]), scc, "{code}");
    }
}

#[test]
fn lanes_leave_a_loop_one_by_one() {
    let code = "s_mov_b64 s[4:5], exec |> .LBB0_1: |> v_add_nc_u32 v8, 2, v8 |> v_cmpx_lt_u32 v8, v0 |> \
                s_cbranch_execnz .LBB0_1 |> s_mov_b64 exec, s[4:5]";
    let expected: Vec<_> = (0..64_u64).map(|lane| lane.next_multiple_of(2).max(2)).collect();
    assert_eq!(Case { is_wave64: true, ..case(code) }.results(), expected);
}

#[test]
fn a_long_branch_reaches_its_label() {
    let code = "s_getpc_b64 s[4:5] |> .Lpost_getpc0: |> s_add_u32 s4, s4, (.LBB0_2-.Lpost_getpc0)&4294967295 |> \
                s_addc_u32 s5, s5, (.LBB0_2-.Lpost_getpc0)>>32 |> s_setpc_b64 s[4:5] |> s_trap 2 |> .LBB0_2: |> v_mov_b32 v8, 3";
    assert_eq!(one(code, [0; 3]), 3);
}

#[test]
fn a_call_goes_through_a_table_of_functions() {
    let code = "s_getpc_b64 s[4:5] |> s_add_u32 s4, s4, table@rel32@lo+12 |> s_addc_u32 s5, s5, table@rel32@hi+20 |> \
                s_load_b64 s[4:5], s[4:5], 0x0 |> s_waitcnt lgkmcnt(0) |> s_swappc_b64 s[30:31], s[4:5]";
    let rest = ".type f,@function |> f: |> v_mov_b32 v8, 9 |> s_setpc_b64 s[30:31] |> .Lfunc_end1: |> \
                .type table,@object |> .data |> table: |> .quad 0 |> .quad f";
    assert_eq!(Case { rest, ..case(code) }.results()[0], 9);
}

#[test]
fn what_is_unknown_stops_a_run_only_when_reached() {
    assert_eq!(stop("s_branch .LBB0_1 |> v_add_xy_b32 v8, v2, v4 |> .LBB0_1:"), None);
    assert_eq!(stop("v_add_xy_b32 v8, v2, v4"), Some(Stop::UnsupportedOpcode("v_add_xy_b32".into())));
    assert_eq!(stop("v_add_f32_e64 v8, v2, v4 fast"), Some(Stop::UnsupportedModifier("v_add_f32.fast".into())));
    assert_eq!(stop("v_add_f32 v8, v2"), Some(Stop::UnsupportedOperand("v_add_f32".into())));
    assert_eq!(stop("v_mov_b32 v999, v2"), Some(Stop::UnsupportedOperand("v_mov_b32".into())));
    assert_eq!(stop("s_add_u32 s4, 0, lost@rel32@lo+4"), Some(Stop::MissingSymbol("lost".into())));
    assert_eq!(stop("s_branch .LBB9_9"), Some(Stop::BadJump));
    assert_eq!(stop(".LBB0_1: |> s_branch .LBB0_1"), Some(Stop::StepLimit));
}
