//! What `code_hash` covers, and what it leaves out.

use warpwave_analysis::sketch::format_1;
use warpwave_schema::Records;

use super::{amdgcn, ptx, records, sass};

fn hash(records: Records) -> i64 {
    records.kernels[0].features.code_hash
}

#[track_caller]
fn assert_all_differ(hashes: &[i64]) {
    let distinct: std::collections::BTreeSet<_> = hashes.iter().collect();
    assert_eq!(distinct.len(), hashes.len(), "{hashes:?}");
}

#[test]
fn guards_conditions_and_targets_count() {
    let branches =
        ["@P0 BRA 0x20", "@!P0 BRA 0x20", "@P0 BRA 0x30", "BRA P1, 0x20", "BRA P2, 0x20", "@P0 EXIT", "EXIT"];
    assert_all_differ(&branches.map(|branch| sass(&format!("{branch}; NOP; NOP; EXIT")).features.code_hash));
    let meetings = ["B0, 0x10", "B0, 0x20", "B1, 0x20"];
    assert_all_differ(&meetings.map(|meeting| sass(&format!("BSSY {meeting}; NOP; EXIT")).features.code_hash));
    let firsts = ["s_branch a", "s_branch b", "s_add_u32 s0, s0, t@rel32@lo+4", "s_add_u32 s0, s0, t@rel32@lo+8"];
    assert_all_differ(&firsts.map(|first| hash(amdgcn(&format!("{first}; a:; s_nop 0; b:; s_endpgm")))));
    let firsts = ["@%p1 bra A", "@!%p1 bra A", "@%p1 bra B", "ld.shared.u32 %r1, [s_a]", "ld.shared.u32 %r1, [s_a+4]"];
    assert_all_differ(&firsts.map(|first| hash(ptx(&format!("{first}; A: mov.b32 %r0, 1; B: ret")))));
}

#[test]
fn addresses_labels_and_symbols_do_not_count() {
    let at = |base: u32| {
        let (back, callee) = (base + 0x20, base + 0x30);
        let lines = [
            format!("MOV R2, {back:#x}"),
            format!("@P0 CALL.REL.NOINC {callee:#x}"),
            "EXIT".into(),
            "RET R2 0x0".into(),
        ];
        let lines = (base..).step_by(16).zip(lines).map(|(address, line)| format!("/*{address:04x}*/ {line} ;\n"));
        hash(records(&format!("Function : k\n{}", lines.collect::<String>()), ""))
    };
    let labelled = "Function : j\nMOV R2, .L0;\n@P0 CALL.REL.NOINC .L1;\n.L0:\nEXIT;\n.L1:\nRET R2 0x0;\n";
    assert_eq!([at(0x100), hash(records(labelled, ""))], [at(0); 2]);

    let far = |name: &str| {
        hash(amdgcn(&format!(
            "{name}:; s_cbranch_scc1 {name}; s_add_u32 s2, s2, {name}_table@rel32@lo+4; s_getpc_b64 s[0:1]; {name}_pc:; \
             s_add_u32 s0, s0, ({name}-{name}_pc)&4294967295; s_addc_u32 s1, s1, ({name}-{name}_pc)>>32; s_setpc_b64 s[0:1]"
        )))
    };
    assert_eq!(far(".LBB0_1"), far(".LBB7_3"));
    let named = |name: &str| hash(ptx(&format!("{name}: ld.shared.u32 %r1, [{name}_tile]; @%p1 bra {name}; ret")));
    assert_eq!(named("$L__BB0_1"), named("$L__BB7_3"));
}

#[test]
fn a_sketch_tells_callees_of_one_size_apart() {
    let sketch = |work: &str| {
        let call = "s_add_u32 s0, s0, f@rel32@lo+4; s_swappc_b64 s[30:31], s[0:1]; s_endpgm";
        amdgcn(&format!("{call}; .type f,@function; f:; {work} v0, v0, v0; s_setpc_b64 s[30:31]")).sketches.remove(1)
    };
    let (sum, product) = (sketch("v_add_f32"), sketch("v_mul_f32"));
    assert_ne!(sum.hip_code_hash, product.hip_code_hash);
    assert_eq!(format_1::convert(sum).hip_code_hash, format_1::convert(product).hip_code_hash);
}
