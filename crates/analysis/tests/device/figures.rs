//! Figures where one vendor's spelling misleads. The SASS and its resources are those of nvcc 12.8.

use warpwave_analysis::{Options, analyse};
use warpwave_schema::Cell;
use warpwave_schema::record::Class::*;

use super::{amdgcn, amdgcn_text, ptx, records, sass, sass_on, sass_text};

#[test]
fn flops_are_those_of_the_source() {
    for (code, flops) in [
        ("FADD R5, -R0, -RZ", 0),
        ("DADD R4, -RZ, -|R4|", 0),
        ("FADD.SAT R5, RZ, R0", 0),
        ("FADD R7, RZ, -R4", 1),
        ("FFMA R7, R1, R2, RZ", 2),
        ("HADD2 R5, -R0, -RZ.H0_H0", 0),
        ("HFMA2.BF16_V2 R5, -RZ.H0_H0, RZ.H0_H0, -R0.H0_H0", 0),
        ("HADD2 R0, R0.H0_H0, -c[0x0] [0x168].H0_H0", 1),
        ("HMUL2 R0, R0.H0_H0, 3, 3", 1),
        ("HMUL2 R0, R0.H0_H0, 3, 5", 2),
        ("HMUL2 R7, R0, R3.H0_H0", 2),
        ("HFMA2 R0, R0.H0_H0, R5.H0_H0, R4.H0_H0", 2),
        ("HFMA2.BF16_V2 R0, R0.H0_H0, 1, 1, R5.H0_H0", 1),
        ("HFMA2.MMA R5, R0, R5, -RZ", 2),
        ("HFMA2.MMA R5, R0, 1, 1, R5", 2),
    ] {
        assert_eq!(sass(code).features.flops, flops, "{code}");
    }
}

#[test]
fn a_copy_has_a_direction_and_a_size_where_the_code_shows_one() {
    let on_hopper = |code| sass_on("sm_90a", code);
    for (records, class, global, shared, without_size) in [
        (on_hopper("LDGSTS.E.BYPASS.128 [R9], desc[UR6][R2.64]"), LoadGlobal, 16, 16, 0),
        (on_hopper("UMOV UR8, 0x20; UBLKCP.S.G [UR6], [UR4], UR8"), LoadGlobal, 512, 512, 0),
        (on_hopper("UMOV UR8, 0x20; UBLKCP.S.S [UR6], [UR7], UR8"), StoreShared, 0, 512, 0),
        (on_hopper("UMOV UR8, 0x20; R2UR UR8, R0; UBLKCP.G.S [UR4], [UR6], UR8"), StoreGlobal, 0, 0, 1),
        (on_hopper("@P0 BRA 0x20; UMOV UR8, 0x20; UBLKCP.G.S [UR4], [UR6], UR8"), StoreGlobal, 0, 0, 1),
        (on_hopper("UTMASTG.1D [UR6], [UR8]"), StoreGlobal, 0, 0, 1),
        (ptx("cp.async.cg.shared.global [%r1], [%rd1], 16, %r2"), LoadGlobal, 16, 16, 0),
        (ptx("cp.async.bulk.global.shared::cta.bulk_group [%rd1], [%r1], 256"), StoreGlobal, 256, 256, 0),
        (
            ptx("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%r1], [%rd1], %r2, [%r3]"),
            LoadGlobal,
            0,
            0,
            1,
        ),
        (ptx("cp.async.bulk.prefetch.L2.global [%rd1], 256"), WaitHint, 0, 0, 0),
        (ptx("cp.async.wait_group 1"), WaitHint, 0, 0, 0),
        (ptx("st.bulk.weak.shared::cta [%r1], 32, 0"), StoreShared, 0, 32, 0),
        (amdgcn("buffer_load_dwordx4 v7, s[8:11], 0 offen lds; s_endpgm"), LoadGlobal, 16, 16, 0),
    ] {
        let features = &records.kernels[0].features;
        assert_eq!(
            (features.mix[class], features.global_bytes, features.shared_access_bytes, features.unsized_accesses),
            (1, global, shared, Some(without_size)),
            "{:?}",
            records.instructions.last()
        );
    }
}

#[test]
fn fences_are_no_matrix_work() {
    let fences = ptx("wgmma.fence.sync.aligned; wgmma.commit_group.sync.aligned; tcgen05.wait::ld.sync.aligned");
    assert_eq!(fences.kernels[0].features.mix[Barrier], 3);
    let mix =
        sass("HGMMA.64x8x16.F16 RZ, gdesc[URZ], RZ, !UPT, gsb0; HGMMA.64x8x16.F32 R24, gdesc[UR4], R24").features.mix;
    assert_eq!((mix[Barrier], mix[Matrix]), (1, 1));
}

#[test]
fn kepler_and_blackwell_opcodes_have_a_class() {
    let mix = sass("ISUB R2, R0, R1; UGETNEXTWORKID.SELFCAST [UR4], [UR5]; UMEMSETS.64 [UR4], URZ, UR5").features.mix;
    assert_eq!([Integer, Barrier, StoreShared].map(|class| mix[class]), [1; 3]);
}

#[test]
fn registers_are_unknown_with_setmaxnreg() {
    let kernel = sass_on("sm_90a", "USETMAXREG.DEALLOC.CTAPOOL 0x28; MOV R5, RZ; EXIT").kernels.remove(0);
    assert_eq!((kernel.sass.unwrap().registers, kernel.features.occupancy), (None, None));
}

#[test]
fn shared_bytes_are_right_or_unknown() {
    const OWN: &str = "__global__ void k() { __shared__ char s[5]; }";
    const DYNAMIC: &str = "__global__ void j() { extern __shared__ float d[]; }";
    let with_dynamic = format!("{OWN}\n{DYNAMIC}");
    let unused_dynamic = format!("{OWN}\ntemplate <int N> __global__ void t() {{ extern __shared__ float d[]; }}");
    let with_header = "#include \"reduce.h\"\n__global__ void k() { __shared__ float top[4]; }";
    for (arch, source, code, twin_bytes, expected) in [
        ("sm_89", OWN, "STS [R0], R1", None, Some(5)),
        // Under `-G`, shared memory is reached through generic addresses.
        ("sm_89", OWN, "MOV R8, c[0x0][0x18]; ST.E [R8.64], R3", None, Some(5)),
        ("sm_90", OWN, "S2R R8, SR_SWINHI; ST.E [R8.64], R3", None, Some(1029)),
        ("sm_89", "", "MOV R8, c[0x0][0x18]; ST.E [R8.64], R3", None, None),
        ("sm_89", "", "ST.E [R8.64], R3", None, Some(0)),
        ("sm_89", &with_dynamic, "STS [R0], R1", None, Some(16)),
        ("sm_90", &with_dynamic, "NOP", None, Some(1024)),
        ("sm_90", OWN, "NOP", None, Some(0)),
        ("sm_89", &unused_dynamic, "STS [R0], R1", None, None),
        ("sm_89", with_header, "STS [R0], R1", None, None),
        ("sm_89", with_header, "STS [R0], R1", Some(144), None),
        ("sm_89", with_header, "STS [R0], R1", Some(16), Some(16)),
    ] {
        let listing =
            sass_text(arch, &format!("{code}; EXIT")) + "Function : j\n/*0000*/ STS [R0], R1 ;\n/*0010*/ EXIT ;\n";
        let twin = twin_bytes.map_or(String::new(), |bytes| {
            amdgcn_text(&format!(
                "s_endpgm; .amdhsa_kernel k; .amdhsa_group_segment_fixed_size {bytes}; .end_amdhsa_kernel"
            ))
        });
        let none = Cell::NoColumn;
        let cells = [Cell::Text(source), none, Cell::Text(&listing), none, none, Cell::Text(&twin)];
        let kernel = analyse(cells, Options::default()).kernels.remove(0);
        assert_eq!(kernel.sass.unwrap().shared_bytes, expected, "{arch}: {source}: {code}");
    }
}

#[test]
fn only_arithmetic_is_one_sided_double_precision() {
    for (in_sass, in_amdgcn, is_reported) in [
        ("DMUL R2, R2, 0.5", "v_mul_f32 v0, 0.5, v0", true),
        ("F2F.F32.F64 R0, R2; FMUL R0, R0, R0", "v_mul_f64 v[0:1], v[0:1], v[0:1]", true),
        ("DADD R2, -RZ, -R2", "v_xor_b32 v1, 0x80000000, v1", false),
        ("DSETP.MAX.AND P0, P1, R2, R4, PT", "v_max_f64 v[0:1], v[0:1], v[2:3]", false),
        ("F2I.S64.F64.TRUNC R2, R2", "v_fma_f64 v[0:1], 0xc1f00000, v[2:3], v[0:1]", false),
        ("RED.E.ADD.F64.RN.STRONG.GPU [R2.64], R4", "v_add_f64 v[0:1], v[0:1], v[2:3]", false),
        ("I2F.F64.S64 R2, R2; DMUL R2, R2, c[0x2][0x0]; F2F.F32.F64 R0, R2", "v_mul_f32 v0, v0, v0", false),
        ("FMUL R0, R0, R0", "v_cvt_f64_f32 v[0:1], v0; v_frexp_exp_i32_f64 v0, v[0:1]", false),
    ] {
        let records =
            records(&sass_text("sm_89", &format!("{in_sass}; EXIT")), &amdgcn_text(&format!("{in_amdgcn}; s_endpgm")));
        assert_eq!(records.findings.iter().any(|one| one.check == "one_sided_fp64"), is_reported, "{in_sass}");
    }
}

#[test]
fn the_arithmetic_of_a_division_does_not_outvote_the_loads() {
    let unrolled = "MUFU.RCP R1, R1; LDG.E R0, [R2.64]; FADD R4, R4, R0; ".repeat(4) + &"MUFU.RCP R1, R1; ".repeat(8);
    let rolled = "v_fmac_f32 v1, v2, v3; ".repeat(4) + "v_rcp_f32 v1, v1; global_load_b32 v0, v[2:3], off";
    let records = records(
        &sass_text("sm_89", &format!("{unrolled}@P0 BRA 0x0; EXIT")),
        &amdgcn_text(&format!("a:; {rolled}; s_cbranch_scc1 a; s_endpgm")),
    );
    assert_eq!(records.loops.iter().map(|one| one.unroll_factor).collect::<Vec<_>>(), [Some(4.0), Some(1.0)]);
}

#[test]
fn instructions_list_what_they_read_and_write() {
    let effects = |records: warpwave_schema::Records| {
        (records.instructions[0].reads.clone(), records.instructions[0].writes.clone())
    };
    assert_eq!(effects(sass_on("sm_89", "@P0 STG.E [R2.64], R4")), (Some("R2 R3 R4 P0".into()), Some(String::new())));
    assert_eq!(effects(amdgcn("s_add_u32 s0, s1, 4")), (Some("s1".into()), Some("s0 scc".into())));
    assert_eq!(effects(sass_on("sm_89", "ZZTOP R0")), (None, None));
    assert_eq!(effects(ptx("mov.b32 %r0, %r1")), (None, None));
}
