//! The figures of device code, as a row's records give them.

mod figures;
mod hashes;

use warpwave_analysis::{Options, analyse};
use warpwave_schema::record::{Class, Kernel};
use warpwave_schema::{Cell, Records};

fn records(sass: &str, amdgcn: &str) -> Records {
    let cell = |text| Some(text).filter(|text: &&str| !text.is_empty()).map_or(Cell::NoColumn, Cell::Text);
    let none = Cell::NoColumn;
    analyse([none, none, cell(sass), none, none, cell(amdgcn)], Options { instructions: true, ..Options::default() })
}

/// A kernel of `;`-separated instructions, 16 bytes apart.
fn sass_text(arch: &str, code: &str) -> String {
    let lines: String =
        code.split("; ").enumerate().map(|(n, line)| format!("/*{:04x}*/ {line} ;\n", 16 * n)).collect();
    format!("code for {arch}\nFunction : k\n{lines}.....\n")
}

fn sass_on(arch: &str, code: &str) -> Records {
    records(&sass_text(arch, code), "")
}

fn sass(code: &str) -> Kernel {
    sass_on("sm_89", code).kernels.remove(0)
}

fn amdgcn_text(code: &str) -> String {
    format!(".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n.type k,@function\nk:\n{}\n", code.replace("; ", "\n"))
}

fn amdgcn(code: &str) -> Records {
    records("", &amdgcn_text(code))
}

fn ptx(code: &str) -> Records {
    records(&format!(".version 8.0\n.target sm_80\n.entry k()\n{{\n{code};\n}}\n"), "")
}

#[test]
fn the_three_instruction_sets_agree_on_classes_and_widths() {
    use Class::*;
    for (in_sass, in_amdgcn, in_ptx, class, bytes, flops) in [
        ("IMAD.MOV.U32 R0, RZ, RZ, R1", "v_mov_b32_e32 v0, v1", "mov.b32 %r0, %r1", Move, None, 0),
        ("HFMA2.MMA R0, -RZ, RZ, 0, 0", "s_movk_i32 s0, 0x100", "mov.f32 %f0, 0f00000000", Move, None, 0),
        ("IMAD R0, R1, R2, R3", "v_mad_u32_u24 v0, v1, v2, v3", "mad.lo.s32 %r0, %r1, %r2, %r3", Integer, None, 0),
        ("HFMA2 R0, R1, R2, R3", "v_pk_fma_f16 v0, v1, v2, v3", "fma.rn.f16x2 %r0, %r1, %r2, %r3", Fp16, None, 4),
        ("FFMA R0, R1, R2, R3", "v_fmac_f32_e32 v0, v1, v2", "fma.rn.f32 %f0, %f1, %f2, %f3", Fp32, None, 2),
        ("DMUL R0, R2, R4", "v_mul_f64 v[0:1], v[2:3], v[4:5]", "mul.f64 %fd0, %fd1, %fd2", Fp64, None, 1),
        ("MUFU.RSQ R0, R1", "v_rsq_f32_e32 v0, v1", "rsqrt.approx.f32 %f0, %f1", Transcendental, None, 1),
        ("HADD2.F32 R0, -RZ, R1.H0_H0", "v_cvt_f32_f16_e32 v0, v1", "cvt.f32.f16 %f0, %h1", Conversion, None, 0),
        (
            "HMMA.16816.F32 R0, R4, R8, R0",
            "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15]",
            "mma.sync.aligned.m16n8k16 {%f0}",
            Matrix,
            None,
            0,
        ),
        (
            "PLOP3.LUT P0, PT, P1, P2, PT, 0x80, 0x0",
            "s_and_b32 s1, vcc_lo, s1",
            "and.pred %p0, %p1, %p2",
            CompareSelect,
            None,
            0,
        ),
        ("BSYNC B0", "s_or_b32 exec_lo, exec_lo, s1", "trap", Branch, None, 0),
        ("BAR.SYNC 0x0", "s_barrier", "bar.sync 0", Barrier, None, 0),
        (
            "SHFL.IDX PT, R0, R1, R2, 0x1f",
            "ds_bpermute_b32 v0, v1, v2",
            "shfl.sync.idx.b32 %r0, %r1, 0, 31, -1",
            CrossLane,
            None,
            0,
        ),
        (
            "RED.E.ADD.64 [R2.64], R4",
            "global_atomic_add_u64 v0, v[2:3], s[0:1]",
            "red.global.add.u64 [%rd0], %rd1",
            Atomic,
            Some(8),
            0,
        ),
        ("NANOSLEEP 0x10", "s_waitcnt vmcnt(0)", "nanosleep.u32 16", WaitHint, None, 0),
        (
            "LDG.E.128 R4, [R2.64]",
            "global_load_dwordx4 v[4:7], v[0:1], off",
            "ld.global.v4.f32 {%f0}, [%rd0]",
            LoadGlobal,
            Some(16),
            0,
        ),
        (
            "STG.E.U8 [R2.64], R4",
            "global_store_d16_hi_b8 v[0:1], v2, off",
            "st.global.u8 [%rd0], %rs1",
            StoreGlobal,
            Some(1),
            0,
        ),
        (
            "LDS.64 R0, [R2]",
            "ds_load_2addr_b32 v[0:1], v2 offset1:4",
            "ld.shared::cta.f64 %fd0, [%r1]",
            LoadShared,
            Some(8),
            0,
        ),
        ("STL [R1], R0", "scratch_store_b32 off, v0, s32", "st.local.u32 [%rd0], %r0", StoreLocal, Some(4), 0),
        (
            "ULDC.64 UR4, c[0x0][0x160]",
            "s_load_b64 s[2:3], s[0:1], 0x0",
            "ld.param.u64 %rd0, [p]",
            LoadConstant,
            Some(8),
            0,
        ),
        ("LD.E.S16 R0, [R2.64]", "flat_load_sshort v0, v[0:1]", "ld.s16 %rs0, [%rd0]", LoadGeneric, Some(2), 0),
        (
            "TEX.LZ RZ, R0, R0, 0x0, 0x58, 2D, 0x1",
            "image_sample v0, v[0:1], s[0:7], s[8:11]",
            "tex.2d.v4.f32.f32 {%f0}, [t]",
            LoadTexture,
            None,
            0,
        ),
        ("ZZTOP R0", "v_zztop_b32 v0", "zztop.b32 %r0", Unclassified, None, 0),
    ] {
        for records in [sass_on("sm_89", in_sass), amdgcn(in_amdgcn), ptx(in_ptx)] {
            let one = records.instructions.first().unwrap_or_else(|| panic!("{in_sass}: {:?}", records.findings));
            assert_eq!(
                (one.class, one.access_bytes, records.kernels[0].features.flops),
                (class, bytes, flops),
                "{one:?}"
            );
        }
    }
}

#[test]
fn an_opcode_has_the_class_of_most_of_its_uses_and_the_mix_has_each_use() {
    let records = sass_on("sm_89", "IMAD R0, R1, R2, R3; IMAD.MOV R0, RZ, RZ, R1; IMAD.MOV.U32 R0, RZ, RZ, R1");
    assert_eq!(records.opcodes.iter().map(|it| (it.class, it.count)).collect::<Vec<_>>(), [(Class::Move, 3)]);
    assert_eq!([Class::Move, Class::Integer].map(|class| records.kernels[0].features.mix[class]), [2, 1]);
}

#[test]
fn a_dual_issue_line_is_one_instruction_and_two_operations() {
    let records =
        amdgcn("v_dual_mul_f32 v0, v1, v2 :: v_dual_fmac_f32 v3, v4, v5; s_delay_alu instid0(VALU_DEP_1); s_endpgm");
    let (features, figures) = (&records.kernels[0].features, records.kernels[0].amdgcn.as_ref().unwrap());
    assert_eq!((features.instructions, features.effective_instructions, features.flops), (3, 3, 3));
    assert_eq!((figures.dual_issues, figures.delays), (1, 1));
    assert_eq!(records.instructions.iter().map(|one| one.index).collect::<Vec<_>>(), [0, 0, 1, 2]);
}

#[test]
fn an_operand_can_span_several_registers() {
    for (code, highest) in [
        ("MOV R9, RZ", 9),
        ("LDG.E R0, [R8.64]", 9),
        ("LDG.E.128 R8, desc[UR4][R2.64]", 11),
        ("STS.64 [R9.X8], R2", 9),
        ("DADD R2, R8, 1", 9),
        ("IMAD.WIDE.U32 R2, P0, R4, R5, R8", 9),
        ("IMAD.WIDE R2, R9, R5, c[0x0][0x160]", 9),
        ("F2F.F32.F64 R9, R2", 9),
        ("F2F.F64.F32 R8, R2", 9),
        ("I2F.S64 R2, R8", 9),
        ("CS2R R8, SRZ", 9),
        ("HMMA.16816.F32 R8, R0, R4, R8", 11),
        ("HMMA.16816.F16 R8, R0, R4, R8", 9),
    ] {
        assert_eq!(sass(code).sass.unwrap().registers, Some(highest + 3), "{code}");
    }
}

#[test]
fn the_frame_and_the_parameters_read_are_inferred() {
    let figures = sass("MOV R1, c[0x0][0x28]; IADD3 R1, R1, -0x18, RZ; ULDC.64 UR6, c[0x0][0x168]; ISETP.GE.AND P2, PT, R0.reuse, c[0x3][0x400], PT; EXIT").sass.unwrap();
    assert_eq!((figures.stack_bytes, figures.parameter_bytes_read), (24, Some(16)));
    assert_eq!((figures.uniform_registers, figures.predicates, figures.reuses, figures.stall_cycles), (8, 3, 1, None));
    assert_eq!(sass_on("sm_90", "VIADD R1, R1, 0xffffffe0; EXIT").kernels[0].sass.as_ref().unwrap().stack_bytes, 32);
}

#[test]
fn loops_are_natural_loops_and_calls_are_no_edges() {
    for (code, loops, depth, subroutines) in [
        // Two back edges to one header, around an inner loop.
        ("NOP; NOP; @P0 BRA 0x10; @P1 BRA 0x0; @P2 BRA 0x0; EXIT", 2, 2, 0),
        // A backward jump that closes no cycle.
        ("BRA 0x20; EXIT; BRA 0x10", 0, 0, 0),
        // A cycle with two entries has no header.
        ("@P0 BRA 0x20; NOP; NOP; @P1 BRA 0x10; EXIT", 0, 0, 0),
        // Recursion.
        (
            "MOV R2, 0x20; CALL.REL.NOINC 0x30; EXIT; MOV R2, 0x50; @P0 CALL.REL.NOINC 0x30; RET.REL.NODEC R2 0x0",
            0,
            0,
            1,
        ),
        // A guarded call with no return address leaves a loop.
        ("NOP; @P0 CALL.REL.NOINC 0x30; BRA 0x0; EXIT", 1, 1, 0),
        // A case of a jump table holds a loop.
        ("BRX R2 -0x10; BRA 0x40; NOP; @P0 BRA 0x20; EXIT", 1, 1, 0),
        // A function that is only called through a pointer.
        ("CALL.REL.NOINC R4 0x0; EXIT; NOP; @P0 BRA 0x20; RET.REL.NODEC R20 0x0", 1, 1, 1),
        // Before sm_70, `SYNC` and `BRK` go where `SSY` and `PBK` said.
        ("PBK 0x60; SSY 0x40; @P0 BRK; SYNC; NOP; BRA 0x10; @P1 BRA 0x60; EXIT", 2, 1, 0),
    ] {
        let kernel = sass(code);
        assert_eq!(
            (kernel.features.loops, kernel.features.loop_depth, kernel.sass.unwrap().subroutines),
            (loops, depth, subroutines),
            "{code}"
        );
    }
}

#[test]
fn a_loop_has_the_size_and_mix_of_all_it_holds() {
    let records = amdgcn(
        ".LBB0_1:; v_add_f32 v0, v0, v0; .LBB0_2:; v_mul_f64 v[0:1], v[0:1], 2.0; s_cbranch_scc1 .LBB0_2; s_cbranch_vccz .LBB0_1; s_endpgm",
    );
    let loops: Vec<_> = records
        .loops
        .iter()
        .map(|it| (it.parent_loop_id, it.depth, it.blocks, it.instructions, it.mix[Class::Fp64]))
        .collect();
    assert_eq!(loops, [(None, 1, 3, 4, 1), (Some(0), 2, 1, 2, 1)]);
    let features = &records.kernels[0].features;
    assert_eq!((features.blocks, features.edges, features.conditional_branches), (4, 5, 2));
}

#[test]
fn a_long_branch_can_close_a_loop() {
    let code = ".LBB0_1:; s_cbranch_scc1 .LBB0_2; s_getpc_b64 s[0:1]; .Lpost_getpc0:; s_add_u32 s0, s0, (.LBB0_1-.Lpost_getpc0)&4294967295; \
        s_addc_u32 s1, s1, (.LBB0_1-.Lpost_getpc0)>>32; s_setpc_b64 s[0:1]; .LBB0_2:; s_endpgm";
    assert_eq!(amdgcn(code).kernels[0].features.loops, 1);
}

#[test]
fn each_callee_counts_once() {
    let call = |name: &str| format!("s_add_u32 s0, s0, {name}@rel32@lo+4; s_swappc_b64 s[30:31], s[0:1]");
    let (f, g) = (call("f"), call("g"));
    let records = amdgcn(&format!(
        "{f}; {g}; s_endpgm; .type f,@function; f:; {g}; {f}; s_setpc_b64 s[30:31]; .type g,@function; g:; s_setpc_b64 s[30:31]"
    ));
    let sizes: Vec<_> = records
        .kernels
        .iter()
        .map(|it| (it.is_kernel, it.features.own_instructions, it.features.instructions_with_callees))
        .collect();
    assert_eq!(sizes, [(true, 5, 11), (false, 5, 6), (false, 1, 1)]);
}

#[test]
fn pairs_use_the_newest_architecture_and_kernels_lists_all() {
    let function = |arch: &str| format!("code for {arch}\nFunction : k\n/*0000*/ EXIT ;\n.....\n");
    let records = records(&["sm_90", "sm_120", "sm_52"].map(function).concat(), ".type k,@function\nk:\ns_endpgm\n");
    assert_eq!(
        records.pairs.iter().map(|pair| pair.sass.as_ref().unwrap().arch.as_deref()).collect::<Vec<_>>(),
        [Some("sm_120")]
    );
    assert_eq!(records.kernels.iter().map(|kernel| kernel.pair_id).collect::<Vec<_>>(), [None, Some(0), None, Some(0)]);
}
