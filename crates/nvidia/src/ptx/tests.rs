use warpwave_formats::ptx::parse;

use super::{help, operand_uses, validate};
use warpwave_isa::Registers;

fn kernel_text(body: &str) -> String {
    format!(".entry k(.param .u32 n, .param .u64 p) {{ .reg .b32 t, d; .reg .b64 w;\n{body}\n}}")
}

#[test]
fn the_usual_slips_are_refused_as_ptxas_refuses_them() {
    for slip in [
        "add.b32 d, t, t;",
        "and.u32 d, t, t;",
        "shl.u32 d, t, 1;",
        "mul.u32 d, t, t;",
        "fma.f32 d, t, t, t;",
        "div.f32 d, t, t;",
        "sqrt.f32 d, t;",
        "ex2.f32 d, t;",
        "cvt.f32.u32 d, t;",
        "cvt.u32.f32 d, t;",
        "cvt.f32.f64 d, w;",
        "add.f32 d, t, 1;",
        "add.u64 w, w, t;",
        "add.u32 w, t, t;",
        "add.u32 d, t;",
        "add.u32 d, t, %tid.x;",
        ".reg .f32 f; add.u32 d, t, f;",
        ".reg .u32 u; add.f32 d, t, u;",
        "mov.u32 %r7, 1;",
        "bra NOWHERE;",
        "load.u32 d, [w];",
        "barrier 0;",
    ] {
        let text = kernel_text(slip);
        assert_eq!(validate(&text, &parse(&text).functions[0]).map(|refusal| refusal.line(&text)), Some(2), "{slip}");
    }
}

#[test]
fn compiled_code_is_not_refused() {
    let text = include_str!("../../../../data/fatbin/resources.ptx");
    parse(text).functions.iter().for_each(|function| assert_eq!(validate(text, function), None));
}

#[test]
fn operands_are_told_apart_by_their_roles() {
    let text = kernel_text(
        "ld.param.u64 w, [p]; tex.1d.v2.f32.s32 {t, d}, [w]; st.global.f32 [w+8], t; add.f32 d, t, 0f40000000;",
    );
    let uses = operand_uses(&parse(&text).functions[0]);
    let words = |all: &[Registers]| all.iter().flat_map(|it| it.first..it.end()).collect::<Vec<_>>();
    assert_eq!((uses[0].parameter, words(&uses[0].writes), words(&uses[1].writes)), (Some(8), vec![0, 1], vec![2, 3]));
    assert_eq!((words(&uses[2].address), words(&uses[2].values), uses[2].offset), (vec![0, 1], vec![2], 8));
    assert_eq!((words(&uses[3].writes), &uses[3].floats[..]), (vec![3], &[2.0_f32.to_bits()][..]));
    assert_eq!((help("rem"), help("new")), (Some("Takes the remainder of a divided by b."), None));
}
