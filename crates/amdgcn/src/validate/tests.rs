//! llvm-mc 19, or for gfx950 22, takes or refuses each of these lines as the test says.

use warpwave_formats::amdgcn::parse;

use super::*;
use warpwave_isa::refusal::Cause::*;

fn refusal(arch: &str, code: &str) -> Option<Refusal> {
    let text = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{arch}\"\n.type k,@function\nk:\n{code}\ns_endpgm\n.Lfunc_end0:\n\
         .amdhsa_kernel k\n.amdhsa_wavefront_size32 1\n.end_amdhsa_kernel\n"
    );
    let listing = parse(&text);
    validate(&DefinedNames::of(&text), &listing.functions[0], &listing.functions[0])
}

#[test]
fn what_the_assembler_takes_is_never_refused() {
    for code in [
        "V_ADD_F32_E32 v0, 0x3f800000, v1",
        "v_add_f32 v0, v1, -|s1| clamp",
        "global_load_dwordx2 v[0:1], v2, s[2:3] offset:-4096 glc",
        "global_atomic_add_u32 v[0:1], v2, off",
        "v_cmp_eq_u32 v1, v2",
        "v_fma_f32 v0, 0x1234, s0, 0x1234",
        "v_fma_f32 v0, 0x3f800000, s0, s1",
        "v_fma_f64 v[0:1], s[6:7], s[4:5], -v[6:7]",
        "v_dual_cndmask_b32 v0, s2, v4 :: v_dual_cndmask_b32 v1, v3, v5",
        ".set four, 4\ns_movk_i32 s0, four",
        "v_mov_b32 v0, (1 << 4) + 2",
        "v_add_nc_u32 v0, 3 -1, v1",
        "s_load_b32 s0, s[0:1]",
        "s_waitcnt vmcnt(0) & lgkmcnt(0)",
        "v_dual_fmamk_f32 v0, v1, 0x1234, v2 :: v_dual_and_b32 v1, 0x1234, v2",
        "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:1",
        "s_branch k",
        "1:\n1:\ns_branch 1b",
    ] {
        assert_eq!(refusal("gfx1100", code), None, "{code}");
    }
    assert_eq!(refusal("gfx1150", "s_add_f32 s0, s1, 1.0"), None);
    assert_eq!(refusal("gfx90a", "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[0:15]"), None);
    assert_eq!(refusal("gfx1250", "v_new_thing v300"), None);
}

#[test]
fn each_fault_has_its_cause() {
    for (code, cause) in [
        ("v_add_xy_b32 v0, v1, v2", UnknownMnemonic),
        ("v_fma_f32_e32 v0, v1, v2, v3", UnknownMnemonic),
        ("s_add_f32 s0, s1, s2", UnknownMnemonic),
        ("s_nop 0\nIMAD R0, R1, R2, R3", UnknownMnemonic),
        ("v_add_f32_e32 v0, v1", OperandCount),
        ("global_atomic_add_u32 v0, v[0:1], v2, off", OperandCount),
        ("v_add_f32_e32 v0, v1, s2", OperandKind),
        ("s_mov_b32 s0, v1", OperandKind),
        ("v_mov_b32 v0, v[1:", OperandKind),
        ("global_load_b64 v0, v[2:3], off", OperandWidth),
        ("global_load_b32 v0, v[2:3], s[0:1]", OperandWidth),
        ("v_cmp_eq_u32_e64 s[0:1], v1, v2", OperandWidth),
        ("v_mov_b32 v999, 0", RegisterRange),
        ("v_add_f16_e32 v200, v1, v2", RegisterRange),
        ("s_load_b128 s[2:5], s[0:1], 0", RegisterAlignment),
        ("global_load_b32 v0, v[0:1], off offset:4096", Modifier),
        ("v_add_nc_u32 v0, -v1, v2", Modifier),
        ("s_delay_alu instid0(VALU_DEP_9)", Modifier),
        ("v_fma_f32 v0, 0x1234, v1, 0x1235", Literal),
        ("s_mov_b64 s[0:1], 0x100000000", Literal),
        ("v_fma_f32 v0, s0, s1, s2", ConstantBus),
        ("v_lshlrev_b64 v[0:1], s0, s[2:3]", ConstantBus),
        ("v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v2", DualIssue),
        ("v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v5", DualIssue),
        ("s_cbranch_execz .LBB999_9", UndefinedLabel),
        (".LBB0_1:\n.LBB0_1:", RepeatedLabel),
    ] {
        assert_eq!(refusal("gfx1100", code).map(|refusal| refusal.cause), Some(cause), "{code}");
    }
    for (code, cause) in [
        ("v_add_xy_b32 v0, v1, v2", UnknownMnemonic),
        ("v_mul_f32 v0, v1", OperandCount),
        ("s_mov_b32 s200, 0", RegisterRange),
    ] {
        assert_eq!(refusal("gfx906", code).map(|refusal| refusal.cause), Some(cause), "{code}");
    }
}

#[test]
fn a_refusal_names_the_first_fault() {
    let refusal = refusal("gfx1100", "s_nop 0\nglobal_store_b64 v[0:1], v2, off\nv_mov_b32 v999, 0").unwrap();
    assert_eq!(refusal.message, "`v2` stands where `global_store_b64` takes 2 vector registers");
}

#[test]
fn each_generation_has_its_own_rules() {
    const ARCHITECTURES: [&str; 6] = ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"];
    for (code, cause, taken_by) in [
        ("v_fma_f32 v0, s0, s1, v2", ConstantBus, "gfx1030 gfx1100 gfx1201"),
        ("v_fma_f32 v0, 0x1234, v1, v2", Literal, "gfx1030 gfx1100 gfx1201"),
        ("v_add_f64 v[1:2], v[2:3], v[4:5]", RegisterAlignment, "gfx1030 gfx1100 gfx1201"),
        ("s_mov_b32 s104, 0", RegisterRange, "gfx1030 gfx1100 gfx1201"),
        ("v_mad_f32 v0, v1, v2, v3", UnknownMnemonic, "gfx90a"),
        ("v_bitop3_b32 v0, v1, v2, v3 bitop3:0x96", UnknownMnemonic, "gfx950"),
        ("s_barrier", UnknownMnemonic, "gfx90a gfx942 gfx950 gfx1030 gfx1100"),
        ("v_add_f64_e32 v[0:1], v[2:3], v[4:5]", UnknownMnemonic, "gfx1201"),
        ("v_or_b32_sdwa v0, v1, v2 src0_sel:BYTE_1", UnknownMnemonic, "gfx90a gfx942 gfx950 gfx1030"),
        ("global_load_dword a0, v[2:3], off", OperandKind, "gfx90a gfx942 gfx950"),
        ("global_load_dword v0, v[2:3], off sc1", Modifier, "gfx942 gfx950"),
        ("global_load_dword v0, v[2:3], off offset:2048", Modifier, "gfx90a gfx942 gfx950 gfx1100 gfx1201"),
        ("global_load_dword v0, v[2:3], off th:TH_LOAD_NT", Modifier, "gfx1201"),
        ("v_mov_b32_dpp v0, v1 row_bcast:15", Modifier, "gfx90a gfx942 gfx950"),
    ] {
        for arch in ARCHITECTURES {
            let expected = (!taken_by.contains(arch)).then_some(cause);
            assert_eq!(refusal(arch, code).map(|refusal| refusal.cause), expected, "{code} on {arch}");
        }
    }
    let narrow = refusal("gfx942", "v_mfma_f32_32x32x8_f16 a[0:7], v[0:1], v[2:3], 0");
    assert_eq!(narrow.map(|refusal| refusal.cause), Some(OperandWidth));
}
