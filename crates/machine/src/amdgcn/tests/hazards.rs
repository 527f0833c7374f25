use super::{Case, case, on};
use crate::HazardKind::{self, *};

#[test]
fn a_load_must_be_waited_for() {
    let globals = "global_load_b32 v10, v1, s[2:3] |> global_load_b32 v11, v1, s[2:3]";
    let shared = "ds_store_b32 v1, v2 |> ds_load_b32 v10, v1 |> s_load_b32 s4, s[0:1], 0x0 |> ds_store_b32 v1, v2";
    for (loads, then, is_hazard) in [
        (globals, "v_mov_b32 v8, v10", true),
        (globals, "s_waitcnt vmcnt(1) |> v_mov_b32 v8, v10", false),
        (globals, "s_waitcnt vmcnt(1) |> v_mov_b32 v8, v11", true),
        (globals, "s_waitcnt lgkmcnt(0) |> v_mov_b32 v10, 0", true),
        (globals, "global_store_b32 v1, v2, s[2:3] |> s_waitcnt vmcnt(1) |> v_mov_b32 v8, v11", true),
        (globals, "global_load_b32 v10, v1, s[2:3] |> s_waitcnt 0 |> v_mov_b32 v8, v10", false),
        (shared, "s_waitcnt lgkmcnt(1) |> v_mov_b32 v8, v10", false),
        (shared, "s_waitcnt lgkmcnt(2) |> v_mov_b32 v8, v10", true),
        (shared, "s_waitcnt lgkmcnt(1) |> v_mov_b32 v8, s4", true),
        (shared, "s_waitcnt lgkmcnt(0) |> v_mov_b32 v8, s4", false),
    ] {
        assert_eq!(case(&format!("{loads} |> {then}")).run().hazards().contains(&MissingWait), is_hazard, "{then}");
    }
}

#[test]
fn an_unwritten_register_matters_only_where_its_bits_are_used() {
    for (code, is_hazard) in [
        ("v_add_f32 v8, v20, v2", true),
        ("v_mov_b32 v8, s20", true),
        ("v_cmpx_eq_u32 5, v20", true),
        ("s_cmp_eq_u32 s20, 5 |> s_cbranch_scc1 .LBB0_1 |> .LBB0_1:", true),
        ("v_mov_b32 v20, 1 |> v_mad_u64_u32 v[8:9], null, v2, v4, v[20:21]", true),
        ("v_mov_b32 v20, 1 |> v_mad_u64_u32 v[10:11], null, v2, v4, v[20:21] |> v_mov_b32 v8, v10", false),
        ("v_cndmask_b32_e64 v8, v20, v2, exec_lo", false),
        ("s_and_not1_b32 s20, s20, exec_lo |> s_or_b32 exec_lo, s20, exec_lo", false),
    ] {
        assert_eq!(case(code).run().hazards().contains(&UnwrittenValue), is_hazard, "{code}");
    }
}

/// `code` has the hazard, and has none with `cure` in place of its `@`.
#[track_caller]
fn check_cure(case: Case<'_>, kind: HazardKind, cure: &str) {
    for (between, expected) in [("", vec![kind]), (cure, vec![])] {
        let code = &case.code.replace('@', &format!("|> {between} |>"));
        let outcome = Case { code, ..case }.run();
        assert_eq!((&outcome.run.stop, outcome.hazards()), (&None, expected), "{:?}: {code}", case.arch);
    }
}

#[test]
fn each_generation_has_its_own_counters() {
    for (arch, code, cure) in [
        ("gfx1100", "s_load_b32 vcc_lo, s[0:1], 0 @ s_cbranch_vccz .L |> .L:", "s_waitcnt lgkmcnt(0)"),
        ("gfx1100", "s_load_b32 vcc_lo, s[0:1], 0 @ v_cndmask_b32 v8, v2, v3", "s_waitcnt_lgkmcnt null, 0"),
        ("gfx1100", "s_load_b32 s4, s[0:1], 0 @ s_load_b32 s4, s[0:1], 4", "s_waitcnt 0xfc07"),
        ("gfx1100", "global_load_b32 v10, v1, s[2:3] @ ds_load_b32 v10, v1", "s_waitcnt vmcnt(0)"),
        ("gfx1100", "ds_load_b32 v10, v1 @ global_load_b32 v10, v1, s[2:3]", "s_waitcnt lgkmcnt(0)"),
        ("gfx1030", "global_load_dword v10, v1, s[2:3] @ v_mov_b32 v8, v10", "s_waitcnt 0x3f70"),
        (
            "gfx942",
            "global_load_dword a0, v1, s[2:3] |> global_store_dword v1, v2, s[2:3] @ v_accvgpr_read_b32 v8, a0",
            "s_waitcnt vmcnt(1)",
        ),
        ("gfx1201", "s_load_b32 s4, s[0:1], 0 |> s_wait_dscnt 0 @ v_mov_b32 v8, s4", "s_wait_kmcnt 0"),
        ("gfx1201", "ds_swizzle_b32 v8, v2 |> s_wait_kmcnt 0 @", "s_wait_loadcnt_dscnt 0x100"),
        ("gfx1201", "global_load_b32 v10, v1, s[2:3] @ global_load_b32 v10, v1, s[2:3]", "s_wait_loadcnt 0"),
    ] {
        check_cure(on(arch, code), MissingWait, cure);
    }
}

#[test]
fn a_barrier_orders_only_the_stores_that_were_waited_for() {
    let through_lds = "v_lshlrev_b32 v2, 2, v0 |> ds_write_b32 v2, v0 @ BARRIER |> v_xor_b32 v2, 0x100, v2 |> ds_read_b32 v8, v2 |> s_waitcnt 0";
    let through_memory = "global_store_dword v1, v1, s[2:3] @ BARRIER |> v_xor_b32 v2, 0x800, v1 |> global_load_dword v8, v2, s[2:3] |> s_waitcnt 0";
    let inputs = &[[1; 3]; 128];
    for (arch, code, cure) in [
        ("gfx1100", through_lds, "s_waitcnt lgkmcnt(0)"),
        ("gfx942", through_lds, "s_waitcnt lgkmcnt(0)"),
        ("gfx1201", through_lds, "s_wait_dscnt 0"),
        ("gfx1100", through_memory, "s_waitcnt_vscnt null, 0"),
        ("gfx1201", through_memory, "s_wait_storecnt 0"),
    ] {
        let code = &code.replace(
            "BARRIER",
            if arch == "gfx1201" { "s_barrier_signal -1 |> s_barrier_wait -1" } else { "s_barrier" },
        );
        let stores = Case { inputs, ..on(arch, code) };
        // What is read too early may also be unwritten.
        assert!(
            Case { code: &code.replace('@', "|>"), ..stores }.run().hazards().contains(&UnfinishedStore),
            "{arch}: {code}"
        );
        Case { code: &code.replace('@', &format!("|> {cure} |>")), ..stores }.results();
    }
    // The waves of a block share one cache here, and a store that nobody reads harms nothing.
    let unwaited = &through_memory.replace("@ BARRIER", "|> s_barrier");
    Case { inputs, ..on("gfx942", unwaited) }.results();
    Case { inputs, descriptor: ".amdhsa_workgroup_processor_mode 0", ..on("gfx1100", unwaited) }.results();
    Case { inputs, ..on("gfx1100", "v_lshlrev_b32 v2, 2, v0 |> ds_store_b32 v2, v0 |> s_barrier") }.results();
}

#[test]
fn the_pipeline_needs_its_delays() {
    let matrix = "v_mfma_f32_16x16x16f16 v[10:13], v[2:3], v[4:5], 0 |> s_nop 5 @ v_mov_b32 v8, v10";
    for (arch, code, cure) in [
        ("gfx1100", "v_rcp_f32 v3, v2 @ v_add_f32 v8, v3, v3", "s_waitcnt_depctr 0xfff"),
        ("gfx1100", "v_exp_f32 v3, v2 |> v_log_f32 v5, v2 @ v_mov_b32 v8, v3", "v_sqrt_f32 v7, v2"),
        (
            "gfx1100",
            "v_rcp_f32 v3, v2 |> s_branch .L |> s_endpgm |> .L: |> v_nop |> v_nop |> v_nop |> v_nop |> v_nop @ v_mov_b32 v8, v3",
            "v_nop",
        ),
        ("gfx1100", "v_cmpx_le_u32 0, v0 |> v_nop @ v_permlane16_b32 v8, v0, 1, 0", "v_mov_b32 v0, v0"),
        ("gfx90a", "v_cmp_eq_u32 vcc, v2, v3 |> s_nop 2 @ v_div_fmas_f32 v8, v2, v3, v4", "s_nop 0"),
        ("gfx90a", "v_mov_b32 v10, 0 |> v_readfirstlane_b32 s4, v10 |> s_nop 2 @ v_readlane_b32 s5, v2, s4", "s_nop 0"),
        ("gfx90a", "v_mov_b32 v10, s2 |> v_readfirstlane_b32 s2, v10 |> s_nop 3 @", "s_nop 0 |> s_nop 0"),
        ("gfx90a", "v_mov_b32 v10, 1 |> s_nop 0 @ v_mov_b32_dpp v8, v10 row_shr:1", "s_nop 0"),
        ("gfx90a", "global_store_dwordx3 v1, v[2:4], s[2:3] @ v_mov_b32 v4, 0", "s_nop 0"),
        ("gfx90a", matrix, "s_nop 4"),
        ("gfx942", matrix, "s_nop 0"),
        ("gfx950", matrix, "s_nop 1"),
        ("gfx942", "v_rcp_f32 v3, v2 @ v_mov_b32 v8, v3", "s_nop 0"),
        ("gfx942", "v_cmp_eq_u32 vcc, v2, v3 |> s_nop 0 @ v_cndmask_b32 v8, v2, v3, vcc", "s_nop 0"),
        ("gfx942", "v_mov_b32_sdwa v3, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD @ v_mov_b32 v8, v3", "s_nop 0"),
        ("gfx942", "v_dot4_u32_u8 v3, v2, v2, 0 |> s_nop 1 @ v_mov_b32 v8, v3", "s_nop 0"),
    ] {
        let code = &code.replace("s_nop 3 @", "s_nop 3 @ global_store_dword v1, v2, s[2:3]");
        check_cure(on(arch, code), MissingDelay, cure);
    }
    for code in [
        "s_mov_b64 s[4:5], 1 |> v_cndmask_b32 v8, v2, v3, s[4:5] |> s_mov_b64 s[4:5], 2 @ s_mov_b64 s[6:7], s[4:5]",
        "v_mov_b32 v10, 1 |> s_mov_b64 exec, -1 |> v_mov_b32 v11, 2 @ v_add_nc_u32 v8, v10, v11",
    ] {
        check_cure(
            Case { is_wave64: true, ..on("gfx1100", code) },
            MissingDelay,
            "s_waitcnt_depctr depctr_va_vdst(0) depctr_sa_sdst(0)",
        );
    }
    for arch in ["gfx90a", "gfx1030", "gfx1150", "gfx1201"] {
        on(arch, "v_rcp_f32 v3, v2 |> v_mov_b32 v8, v3").results();
    }
}

#[test]
fn a_wave_has_only_what_its_descriptor_asks_for() {
    let cdna = ".amdhsa_next_free_vgpr 32 |> .amdhsa_accum_offset 16 |> .amdhsa_next_free_sgpr 18";
    for (arch, descriptor, code, expected) in [
        ("gfx1100", ".amdhsa_next_free_vgpr 10", "v_mov_b32 v15, 0 |> s_mov_b32 s100, 0", None),
        ("gfx1100", ".amdhsa_next_free_vgpr 10", "v_mov_b32 v16, 0", Some(UndeclaredRegister)),
        ("gfx942", cdna, "v_accvgpr_write_b32 a15, 0 |> s_mov_b32 s17, 0", None),
        ("gfx942", cdna, "v_accvgpr_write_b32 a16, 0", Some(UndeclaredRegister)),
        ("gfx942", cdna, "v_mov_b32 v16, 0", Some(UndeclaredRegister)),
        ("gfx942", cdna, "s_mov_b32 s40, 0", Some(UndeclaredRegister)),
        ("gfx1100", ".amdhsa_enable_private_segment 0", "scratch_store_b32 off, v2, off", Some(LocalOverrun)),
    ] {
        assert_eq!(Case { descriptor, ..on(arch, code) }.run().hazards(), Vec::from_iter(expected), "{code}");
    }
}
