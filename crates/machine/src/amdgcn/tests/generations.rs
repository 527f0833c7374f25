//! What sets CDNA, gfx10 and gfx12 apart from gfx11.

use super::{Case, on};
use crate::Stop;

fn pair(lower: f32, upper: f32) -> u64 {
    u64::from(lower.to_bits()) | (u64::from(upper.to_bits()) << 32)
}

#[track_caller]
fn check(arch: &str, inputs: [u64; 3], cases: &[(&str, u64)]) {
    for &(code, expected) in cases {
        let got = Case { inputs: &[inputs], ..on(arch, code) }.results()[0];
        assert!(got == expected, "{code} on {arch} is {got:#x}, not {expected:#x}");
    }
}

#[test]
fn sdwa_selects_parts_of_words() {
    for arch in ["gfx90a", "gfx942", "gfx1030"] {
        let cases = [
            (
                "v_or_b32_sdwa v8, v2, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_1 src1_sel:WORD_1",
                0xaabb | 0x83,
            ),
            ("v_mov_b32_sdwa v8, sext(v2) dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_1", 0xffff_ff83),
            ("v_mov_b32_sdwa v8, v2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_0", 0xffff_8400),
            (
                "v_mov_b32 v8, v4 |> v_mov_b32_sdwa v8, v2 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE src0_sel:DWORD",
                0xaa84_ccdd,
            ),
            ("v_cvt_f32_f16_sdwa v8, -v6 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1", 0xc000_0000),
            (
                "v_add_f16_sdwa v8, v6, v6 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD",
                0x4200_0000,
            ),
        ];
        check(arch, [0x1122_8384, 0xaabb_ccdd, 0x4000_3c00], &cases);
    }
}

#[test]
fn cdna_has_packed_floats_pairs_and_accumulators() {
    let cases = [
        ("v_pk_add_f32 v[8:9], v[2:3], v[4:5]", pair(4.0, 7.0)),
        ("v_pk_mul_f32 v[8:9], v[2:3], 0.5 op_sel_hi:[1,0]", pair(0.5, 1.0)),
        ("v_pk_fma_f32 v[8:9], v[2:3], v[4:5], v[2:3] op_sel:[1,0,0] op_sel_hi:[0,1,1] neg_hi:[0,0,1]", pair(7.0, 3.0)),
        ("v_pk_mov_b32 v[8:9], v[2:3], v[4:5] op_sel:[1,0]", pair(2.0, 3.0)),
        ("v_lshl_add_u64 v[8:9], v[6:7], 2, -1", 0x3_ffff_fffb),
        ("v_mov_b64 v[8:9], v[4:5]", pair(3.0, 5.0)),
        ("v_accvgpr_write_b32 a2, v6 |> v_accvgpr_mov_b32 a0, a2 |> v_accvgpr_read_b32 v9, a0", 0xffff_ffff << 32),
        ("v_add_co_u32 v8, vcc, v6, v6 |> s_nop 1 |> v_addc_co_u32 v9, vcc, 0, v7, vcc", 0x1_ffff_fffe),
        ("v_mov_b32 v8, -1 |> v_add_u16 v8, 2, v6", 1),
        ("v_mov_b32 v8, -1 |> v_mad_u16 v8, v6, 2, 3", 0xffff_0001),
        ("v_mov_b32 v8, -1 |> v_mad_legacy_u16 v8, v6, 2, 3", 1),
        ("v_cmpx_eq_u32_e64 s[4:5], v2, v2 |> s_nop 4 |> v_mov_b32 v8, s4", 1),
        (
            "s_set_gpr_idx_on 2, gpr_idx(SRC0) |> v_mov_b32 v8, v2 |> s_set_gpr_idx_off |> v_mov_b32 v9, v2",
            pair(3.0, 1.0),
        ),
        ("s_set_gpr_idx_on 1, gpr_idx(DST) |> v_mov_b32 v8, v2 |> s_set_gpr_idx_off", pair(0.0, 1.0)),
        (
            "v_mov_b32 v2, 5 |> ds_write_b32 v1, v2 |> ds_cmpst_b32 v1, v2, v6 |> ds_read_b32 v8, v1 |> s_waitcnt 0",
            0xffff_ffff,
        ),
    ];
    check("gfx942", [pair(1.0, 2.0), pair(3.0, 5.0), 0xffff_ffff], &cases);
    // The product is 1 + 2^-11 + 2^-24, whose last term only a fused operation keeps.
    let factor = pair(1.0 + 1.0 / 4096.0, 0.0);
    check(
        "gfx90a",
        [factor, 0, 0],
        &[("v_mad_f32 v8, v2, v2, -1.0 |> v_fma_f32 v9, v2, v2, -1.0", 0x3a00_0400_3a00_0000)],
    );
}

#[test]
fn cdna_moves_values_across_all_64_lanes() {
    let lanes = |arch, code: &str, expected: fn(u64) -> u64| {
        let code = &format!("v_add_u32 v2, 100, v0 |> v_lshlrev_b32 v3, 2, v0 |> s_nop 4 |> {code} |> s_waitcnt 0");
        assert_eq!(on(arch, code).results(), (0..64).map(expected).collect::<Vec<_>>(), "{code}");
    };
    lanes("gfx90a", "ds_bpermute_b32 v8, v3, v2 offset:128", |lane| 100 + (lane ^ 32));
    lanes("gfx90a", "v_mov_b32_dpp v8, v2 row_bcast:15 row_mask:0xa", |lane| {
        if lane / 16 % 2 == 1 { 99 + lane / 16 * 16 } else { 0 }
    });
    lanes("gfx90a", "v_mov_b32_dpp v8, v2 row_bcast:31 row_mask:0xc", |lane| if lane < 32 { 0 } else { 131 });
    lanes("gfx90a", "v_mov_b32_dpp v8, v2 wave_shr:1", |lane| if lane == 0 { 0 } else { 99 + lane });
    lanes("gfx950", "v_permlane32_swap_b32 v8, v2", |lane| if lane < 32 { 0 } else { 68 + lane });
}

#[test]
fn eight_bit_floats_follow_the_generation() {
    // 0x40 is 2 in the Open Compute Project's formats, and 1 in MI300's.
    let inputs = [0x0040_4800, pair(2.0, -1.0), 0];
    let narrowed = "v_mov_b32 v8, 7 |> v_cvt_pk_fp8_f32 v8, v4, v5 op_sel:[0,0,1]";
    check("gfx942", inputs, &[("v_cvt_f32_fp8_sdwa v8, v2 src0_sel:BYTE_2", pair(1.0, 0.0)), (narrowed, 0xc048_0007)]);
    check("gfx950", inputs, &[("v_cvt_pk_f32_bf8 v[8:9], v2", pair(0.0, 8.0)), (narrowed, 0xb840_0007)]);
    check(
        "gfx1201",
        inputs,
        &[
            ("v_cvt_f32_fp8 v8, v2 byte_sel:1", pair(4.0, 0.0)),
            ("v_cvt_pk_f32_fp8 v[8:9], v2 op_sel:[1,0]", pair(2.0, 0.0)),
        ],
    );
    check(
        "gfx950",
        inputs,
        &[("v_cvt_pk_bf16_f32 v8, v4, v5", 0xbf80_4000), ("v_bitop3_b32 v8, v2, v4, -1 bitop3:0x02", 0xbfbf_b7ff)],
    );
}

#[test]
fn gfx12_has_scalar_pairs_and_ids_in_trap_registers() {
    let cases = [
        (
            "s_mov_b64 s[4:5], -1 |> s_add_nc_u64 s[4:5], s[4:5], 4 |> s_mul_u64 s[4:5], s[4:5], -2 |> v_mov_b32 v9, s5",
            0xffff_ffff << 32,
        ),
        ("v_s_rcp_f32 s4, 4.0 |> v_mov_b32 v8, s4", pair(0.25, 0.0)),
        ("s_load_i16 s4, s[2:3], 10 |> s_wait_kmcnt 0 |> v_mov_b32 v8, s4", 0xffff_8000),
        ("v_max_num_f32 v8, v2, 1.0 |> v_maximum_f32 v9, v2, 1.0", 0x7fc0_0000_3f80_0000),
        ("v_add_f32 v8, 1.0, 0.5 mul:2", pair(3.0, 0.0)),
        ("v_add_nc_u32_e64 v8, ttmp9, 5", 5),
        (
            "global_atomic_add_u32 v8, v1, v2, s[2:3] th:TH_ATOMIC_RETURN scope:SCOPE_DEV |> s_wait_loadcnt 0",
            0x7f80_0001,
        ),
    ];
    check("gfx1201", [0x7f80_0001, 0x8000_0000, 0], &cases);
    let code = "s_getpc_b64 s[4:5] |> s_sext_i32_i16 s5, s5 |> s_add_co_u32 s4, s4, table@rel32@lo+8 |> \
                s_add_co_ci_u32 s5, s5, table@rel32@hi+16 |> global_load_b32 v8, v1, s[4:5] |> s_wait_loadcnt 0";
    let rest = ".type table,@object |> .section .rodata,\"a\" |> table: |> .long 11";
    assert_eq!(Case { inputs: &[[0; 3]], rest, ..on("gfx1201", code) }.results(), [11]);
    assert_eq!(on("gfx1201", "s_barrier_wait -1").run().run.stop, Some(Stop::Deadlock));
}

#[test]
fn a_generation_runs_only_its_own_opcodes() {
    assert_eq!(on("gfx1201", "s_barrier").run().run.stop, Some(Stop::UnsupportedOpcode("s_barrier".into())));
    assert_eq!(on("gfx906", "").run().run.stop, Some(Stop::UnsupportedArchitecture("gfx906".into())));
}

#[test]
fn gfx12_numbers_the_waves_of_a_block() {
    let numbered = Case { inputs: &[[0; 3]; 96], ..on("gfx1201", "s_bfe_u32 s4, ttmp8, 0x50019 |> v_mov_b32 v8, s4") };
    assert_eq!(numbered.results(), (0..96).map(|thread| thread / 32).collect::<Vec<_>>());
}

#[test]
fn a_copy_reaches_lds_with_its_wait() {
    let inputs = &(0..64).map(|lane| [100 + lane, 0, 0]).collect::<Vec<_>>();
    let code = "s_mov_b32 m0, 16 |> s_nop 0 |> global_load_lds_dword v1, s[2:3] |> v_lshlrev_b32 v2, 2, v0 |> s_waitcnt vmcnt(0) |> \
                ds_read_b32 v8, v2 offset:16 |> s_waitcnt lgkmcnt(0)";
    assert_eq!(Case { inputs, ..on("gfx942", code) }.results(), (100..164).collect::<Vec<_>>());
    let early = Case { inputs, ..on("gfx942", &code.replace("vmcnt(0)", "vmcnt(1)")) }.run();
    assert_eq!(early.hazards(), [crate::HazardKind::UnwrittenValue]);
}

#[test]
fn gfx950_loads_the_columns_of_a_tile() {
    let halves = |first: u64, step: u64| (0..4).map(|at| (first + step * at) << (16 * at)).sum();
    let inputs = &(0..64).map(|lane| [halves(4 * lane, 1), 0, 0]).collect::<Vec<_>>();
    let code = "v_lshlrev_b32 v4, 3, v0 |> ds_write_b64 v4, v[2:3] |> ds_read_b64_tr_b16 v[8:9], v4 |> s_waitcnt 0";
    let expected: Vec<u64> = (0..64).map(|lane| halves(lane / 16 * 64 + lane % 16, 16)).collect();
    assert_eq!(Case { inputs, ..on("gfx950", code) }.results(), expected);
}
