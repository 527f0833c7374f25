use super::*;

fn cut(text: &str, language: Language, options: &Options) -> String {
    let span = match language {
        Language::Sass => warpwave_formats::sass::parse(text).functions.into_iter().find(|f| f.is_kernel).unwrap().span,
        Language::Amdgcn => {
            warpwave_formats::amdgcn::parse(text).functions.into_iter().find(|f| f.is_kernel).unwrap().span
        }
        _ => {
            let source = warpwave_formats::source::parse(text, Platform::Cuda, None);
            source.functions.into_iter().find(|f| f.is_kernel).unwrap().span
        }
    };
    Cutter::new(text, language, None, options).cut(&span, "k").unwrap()
}

fn at(cleaning: Cleaning) -> Options {
    Options { cleaning, ..Options::default() }
}

const CUOBJDUMP: &str = "\tcode for sm_89\r\n\t\tFunction : k\r
        /*0000*/                   MOV R1, c[0x0][0x28] ;   /* 0x00000a0000017a02 */\r
                                                            /* 0x000fe40000000f00 */\r
        /*0010*/                   MOV R4, 0x30 ;\r
        /*0020*/                   CALL.REL.NOINC 0x60 ;\r
        /*0030*/                   MOV R5, 0x30 ;\r
        /*0040*/              @!P0 BRA 0x10 ;\r
        /*0050*/                   EXIT ;\r
        /*0060*/                   RET.REL.NODEC R4 0x0 ;\r
        /*0070*/                   BRA 0x70;\r
        /*0080*/                   NOP;\r\n\t\t..........\r\n";

#[test]
fn sass_at_each_level() {
    let raw = cut(CUOBJDUMP, Language::Sass, &at(Cleaning::Raw));
    assert!(CUOBJDUMP.contains(raw.trim_end()) && raw.starts_with("Function : k") && raw.ends_with("NOP;\n"));
    let plain = cut(CUOBJDUMP, Language::Sass, &at(Cleaning::NoEncodings));
    assert!(plain.starts_with("Function : k\n/*0000*/ MOV R1, c[0x0][0x28] ;\n/*0010*/ MOV R4, 0x30 ;\n"), "{plain}");
    assert_eq!(
        cut(CUOBJDUMP, Language::Sass, &at(Cleaning::Body)),
        "MOV R1, c[0x0][0x28];\n.L0:\nMOV R4, .L1;\nCALL.REL.NOINC .L2;\n.L1:\nMOV R5, 0x30;\n@!P0 BRA .L0;\nEXIT;\n\
         .L2:\nRET.REL.NODEC R4 0x0;\n"
    );
}

#[test]
fn a_branch_to_a_control_word_lands_on_the_instruction_after_it() {
    let text = "code for sm_52\nFunction : k\n/*0008*/ { MOV R0, RZ ;\n/*0010*/ S2R R2, SR_TID.X }\n\
                /*0018*/ @P0 BRA 0x20 ;\n/*0028*/ EXIT ;\n";
    let body = cut(text, Language::Sass, &at(Cleaning::Body));
    assert_eq!(body, "{ MOV R0, RZ;\nS2R R2, SR_TID.X; }\n@P0 BRA .L0;\n.L0:\nEXIT;\n");
}

#[test]
fn nvdisasm_labels_are_renumbered() {
    let text = ".section .text.k,\"ax\",@progbits\n.other k,@\"STO_CUDA_ENTRY\"\nk:\n.text.k:\n.L_x_9:\n\
                /*0000*/ @P0 BRA `(.L_x_9) ;\n.L_x_3:\n/*0010*/ EXIT ;\n";
    assert_eq!(cut(text, Language::Sass, &at(Cleaning::Body)), ".L0:\n@P0 BRA .L0;\nEXIT;\n");
}

const CLANG: &str =
    "\t.type leaf,@function\nleaf:\n.LBB0_1:\n\ts_cbranch_execnz .LBB0_1\n\ts_setpc_b64 s[30:31]\n.Lfunc_end0:
\t.type idle,@function\nidle:\n\ts_setpc_b64 s[30:31]\n.Lfunc_end1:
\t.type mid,@function\nmid:\n\ts_add_u32 s0, s0, leaf@rel32@lo+4\n\ts_setpc_b64 s[30:31]\n.Lfunc_end2:
\t.type k,@function\nk:    ; @k\n; %bb.0:\n\ts_add_u32 s0, s0, mid@rel32@lo+4\n.LBB3_10:
\tv_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0\n.LBB3_1:  ; loop\n\ts_cbranch_scc1 .LBB3_10\n\ts_endpgm
\t.amdhsa_kernel k\n\t\t.amdhsa_next_free_vgpr 2\n\t.end_amdhsa_kernel\n.Lfunc_end3:\n";

#[test]
fn amdgcn_helpers_and_descriptor_come_on_request() {
    let kernel = "s_add_u32 s0, s0, mid@rel32@lo+4\n.L0:\nv_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0\n\
                  s_cbranch_scc1 .L0\ns_endpgm\n";
    assert_eq!(cut(CLANG, Language::Amdgcn, &at(Cleaning::Body)), kernel);
    let rest = "leaf:\n.L1:\ns_cbranch_execnz .L1\ns_setpc_b64 s[30:31]\n\
                mid:\ns_add_u32 s0, s0, leaf@rel32@lo+4\ns_setpc_b64 s[30:31]\n\
                .amdhsa_kernel k\n.amdhsa_next_free_vgpr 2\n.end_amdhsa_kernel\n";
    let options = Options { keep_helpers: true, keep_descriptor: true, ..at(Cleaning::Body) };
    assert_eq!(cut(CLANG, Language::Amdgcn, &options), [kernel, rest].concat());
}

#[test]
fn objdump_distances_become_labels_and_calls() {
    let text = "0000000000001000 <f>:\n\ts_setpc_b64 s[30:31] // 000000001000: BE80481E\n\n0000000000001100 <k>:
\ts_getpc_b64 s[0:1] // 000000001100: BE804700\n\ts_add_u32 s0, s0, 0xfffffefc // 000000001104: 8000FF00 FFFFFEFC
\ts_cbranch_scc1 65533 // 00000000110C: BFA2FFFD <k+0x4>\n\ts_endpgm // 000000001110: BFB00000\n";
    assert_eq!(
        cut(text, Language::Amdgcn, &Options { keep_helpers: true, ..at(Cleaning::Body) }),
        "s_getpc_b64 s[0:1]\n.L0:\ns_add_u32 s0, s0, 0xfffffefc\ns_cbranch_scc1 .L0\ns_endpgm\nf:\ns_setpc_b64 s[30:31]\n"
    );
    assert!(cut(text, Language::Amdgcn, &at(Cleaning::NoEncodings)).ends_with("\ns_cbranch_scc1 65533\ns_endpgm\n"));
}

#[test]
fn source_keeps_strings_and_loses_comments() {
    let text = "__device__ int one() { return 1; }\n__device__ int idle() { return 0; }\n\
                __device__ int two() { return one()/* a */+one(); }\n\
                __global__ void k() { // idle()\r\n\r\n  #pragma unroll\n  printf(\"// %d\", two());\n}\nint main() {}";
    assert_eq!(
        cut(text, Language::Cuda, &Options { keep_helpers: true, ..at(Cleaning::Body) }),
        "__device__ int one() { return 1; }\n\n__device__ int two() { return one() +one(); }\n\n\
         __global__ void k() {\n  #pragma unroll\n  printf(\"// %d\", two());\n}\n"
    );
    assert!(cut(text, Language::Cuda, &at(Cleaning::Raw)).starts_with("__global__ void k() { // idle()\r\n"));
}
