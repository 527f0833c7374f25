//! What only PTX has. Its arithmetic is checked with SASS's, on the kernels of `data/sass`.

use warpwave_formats::ptx::modules;

use super::Program;
use crate::{Dimensions, Executable, HazardKind, Launch, Memory, PAGE_BYTES, Region, Run, Stop, Variable};

/// A module whose kernel gives each of 32 threads its number in `t`, and stores its `d`.
fn module_text(declarations: &str, body: &str) -> String {
    format!(
        ".version 8.7\n.target sm_90\n{declarations}\n.entry k(.param .u64 out, .param .align 4 .b8 extra[8]) {{
        .reg .b32 t, d, x, y; .reg .b64 at, w; .reg .pred p, q;
        mov.u32 t, %tid.x;\n{body}\nld.param.u64 at, [out]; mad.wide.u32 at, t, 4, at; st.global.u32 [at], d; }}"
    )
}

/// `extra` holds the bytes 1 to 8, and the variable `given` holds sevens.
fn run_text(text: &str) -> Option<(Run, Vec<u32>)> {
    let module = modules(text).pop()?;
    let program = Program::decode(module.functions.iter().find(|function| function.is_kernel)?, &module);
    let sevens = |_: Region, _: i64, page: &mut [u8; PAGE_BYTES]| page.fill(7);
    let mut memory = Memory::new(&sevens);
    let out = memory.add_region(0..128);
    let variables = [Variable { symbol: "given", region: memory.add_region(0..4) }];
    let arguments = [out.address().to_le_bytes(), [1, 2, 3, 4, 5, 6, 7, 8]];
    let launch = Launch::new(Dimensions::new(1, 1, 1), Dimensions::new(32, 1, 1), arguments.as_flattened());
    let limits = crate::Limits { steps: 1 << 16, ..launch.limits };
    let run =
        program.run(&Launch { variables: &variables, dynamic_shared_bytes: 8, limits, ..launch }, &mut memory, None);
    let mut words = [[0; 4]; 32];
    memory.read(out, 0, words.as_flattened_mut());
    Some((run, words.map(u32::from_le_bytes).into()))
}

fn run(declarations: &str, body: &str) -> Run {
    run_text(&module_text(declarations, body)).unwrap().0
}

#[track_caller]
fn check(declarations: &str, body: &str, expected: impl Fn(u32) -> u32) {
    let (run, words) = run_text(&module_text(declarations, body)).unwrap();
    assert_eq!((run.stop, run.hazards, words), (None, Vec::new(), (0..32).map(expected).collect()), "{body}");
}

fn hazards(declarations: &str, body: &str) -> Vec<HazardKind> {
    run(declarations, body).hazards.iter().map(|hazard| hazard.kind).collect()
}

const CALLS: &str = "
    .func (.param .b32 r) twice(.param .b32 n) { .reg .b32 x; ld.param.b32 x, [n]; add.u32 x, x, x; st.param.b32 [r], x; }
    .func (.param .b32 r) sum(.param .b32 n) {
        .local .b32 kept; .reg .b32 x, y; .reg .pred p;
        ld.param.b32 x, [n]; st.local.b32 [kept], x; setp.eq.u32 p, x, 0; @p bra END;
        { .param .b32 a; .param .b32 b; sub.u32 y, x, 1; st.param.b32 [a], y; call (b), sum, (a); ld.param.b32 y, [b]; }
        ld.local.b32 x, [kept]; add.u32 x, x, y;
        END: st.param.b32 [r], x; ret;
    }
    .global .u64 functions[2] = {twice, sum};";
const INDIRECT_CALL: &str = "and.b32 x, t, 1; mov.u64 w, functions; mad.wide.u32 w, x, 8, w; ld.global.u64 w, [w];
    { .param .b32 a; .param .b32 b; st.param.b32 [a], t;
      shape: .callprototype (.param .b32 _) _ (.param .b32 _);
      call (b), w, (a), shape; ld.param.b32 d, [b]; }";

#[test]
fn each_lane_has_its_own_calls_and_locals() {
    check(CALLS, INDIRECT_CALL, |t| if t % 2 == 0 { 2 * t } else { t * (t + 1) / 2 });
    let byte = ".func (.reg .b32 r) byte(.param .b8 s[6], .reg .b64 n) {
        .reg .b64 a; mov.u64 a, s; add.u64 a, a, n; ld.local.u8 r, [a]; }";
    let body = ".param .b8 s[6]; st.param.v4.b8 [s], {t, 11, 12, 13}; st.param.b8 [s+4], 14; st.param.b8 [s+5], 15;
        rem.u32 x, t, 6; cvt.u64.u32 w, x; call (d), byte, (s, w);";
    check(byte, body, |t| if t % 6 == 0 { t } else { 10 + t % 6 });
    assert_eq!(run(".func again() { call again; }", "call again;").stop, Some(Stop::MemoryLimit));
}

#[test]
fn lanes_meet_again_however_the_blocks_are_listed() {
    let all = |_| u32::MAX;
    check("", "setp.lt.u32 p, t, 9; @p bra LATE; JOIN: activemask.b32 d; bra END; LATE: bra JOIN; END:", all);
    let search = "mov.u32 x, 0; bra TOP; FOUND: activemask.b32 d; bra END;
        TOP: setp.eq.u32 p, x, 99; @p bra NEXT; setp.eq.u32 p, x, t; @p bra FOUND; NEXT: add.u32 x, x, 1; bra TOP; END:";
    check("", search, all);
    check(CALLS, &format!("{INDIRECT_CALL} activemask.b32 d;"), all);
    let table = "rem.u32 x, t, 3; cases: .branchtargets A, B, C; brx.idx x, cases;
        A: mov.u32 d, 5; bra END; B: mov.u32 d, 6; bra END; C: mov.u32 d, 7; END:";
    check("", table, |t| 5 + t % 3);
    let apart =
        "setp.lt.u32 p, t, 9; @p bra B; vote.sync.ballot.b32 d, p, -1; bra END; B: vote.sync.ballot.b32 d, p, -1; END:";
    assert_eq!(hazards("", apart), [HazardKind::DivergentBarrier]);
    let apart = "mov.u32 d, 0; setp.lt.u32 p, t, 9; @p bra B; bar.sync 0; bra END; B: bar.sync 0; END:";
    assert_eq!(hazards("", apart), [HazardKind::DivergentBarrier]);
}

#[test]
fn variables_and_parameters_are_found_in_every_space() {
    let variables = ".const .b16 table[4] = {1, // one\n /* two */ -2}; .global .u64 pointer = generic(table)+2; .global .u32 given = 1;
        .global .u32 absent; .shared .b8 first[3]; .extern .shared .align 8 .b8 rest[];";
    check(variables, "ld.const.s16 d, [table+2];", |_| -2_i32 as u32);
    check(variables, "ld.global.u64 w, [pointer]; ld.u16 d, [w];", |_| 0xfffe);
    check(variables, "ld.u32 d, [given];", |_| 0x0707_0707);
    check(variables, "mov.u32 x, first; mov.u32 y, rest; sub.u32 d, y, x;", |_| 16);
    check("", "ld.param.v2.u8 {x, d}, [extra+2];", |_| 4);
    check("", "mov.u64 w, extra; and.b32 x, t, 7; mad.wide.u32 w, x, 1, w; ld.param.u8 d, [w];", |t| 1 + t % 8);
    check("", "mov.u64 w, extra; cvta.param.u64 w, w; ld.u8 d, [w+5];", |_| 6);
    assert_eq!(run(variables, "ld.global.u32 d, [absent];").stop, Some(Stop::MissingSymbol("absent".into())));
    assert_eq!(hazards(variables, "st.shared.u32 [rest+8], 0; mov.u32 d, 0;"), [HazardKind::SharedOverrun]);
    assert_eq!(hazards("", ".local .b32 own; ld.local.u32 d, [own+4];"), [HazardKind::LocalOverrun]);
}

#[test]
fn registers_share_places_and_an_unwritten_one_is_still_noticed() {
    let chain: String = (1..500).map(|n| format!("add.u32 %r{n}, %r{}, 1;", n - 1)).collect();
    let body = format!(".reg .b32 %r<502>; mov.u32 %r0, t; {chain}");
    check("", &format!("{body} mov.u32 d, %r499;"), |t| t + 499);
    let text = module_text("", &body);
    let module = &modules(&text)[0];
    assert!(Program::decode(&module.functions[0], module).code().vectors < 20);
    for unwritten in
        ["mov.u32 d, %r500;", "add.u32 %r500, %r500, 1; mov.u32 d, %r500;", "setp.eq.u32 p, t, 0; @p mov.u32 d, 1;"]
    {
        assert_eq!(hazards("", &format!("{body} {unwritten}")), [HazardKind::UnwrittenValue], "{unwritten}");
    }
    check("", "mov.u32 d, t; { .reg .b32 d; mov.u32 d, 9; }", |t| t);
    check("", "mov.u32 %r1, t; cvt.u64.u32 %rd1, %r1; cvt.u32.u64 d, %rd1;", |t| t);
}

#[test]
fn rarer_instructions_follow_the_manual() {
    let set_bits =
        |bits: &mut dyn Iterator<Item = u32>, nth| bits.filter(|bit| (0xaaaa_0f0f_u32 >> bit) & 1 == 1).nth(nth);
    check("", "fns.b32 d, 0xaaaa0f0f, t, 3;", |t| set_bits(&mut (t..32), 2).unwrap_or(u32::MAX));
    check("", "fns.b32 d, 0xaaaa0f0f, t, -2;", |t| set_bits(&mut (0..=t).rev(), 1).unwrap_or(u32::MAX));
    check("", "fns.b32 d, 0xaaaa0f0f, t, 0;", |t| set_bits(&mut (t..=t), 0).unwrap_or(u32::MAX));
    check("", "sub.cc.u32 x, t, 16; subc.u32 d, 5, 0;", |t| 5 - u32::from(t < 16));
    check("", "mad.lo.cc.u32 x, t, 0x8000000, 0x80000000; madc.hi.u32 d, t, -1, 1;", |t| t.max(1) + u32::from(t >= 16));
    check("", "mov.u32 d, t + 3;", |t| t + 3);
    check("", "mul24.hi.s32 d, t, 0xff0000;", |t| t.wrapping_neg());
    check("", "sub.u32 x, t, 3; slct.u32.s32 d, 1, 2, x;", |t| if t >= 3 { 1 } else { 2 });
    check("", "setp.lt.u32 q, t, 20; setp.lt.and.u32 p|q, t, 9, q; selp.u32 d, 1, 0, q;", |t| {
        (9..20).contains(&t).into()
    });
    check("", "testp.subnormal.f32 p, t; selp.u32 d, 1, 0, p;", |t| (t > 0).into());
    check("", "vadd4.u32.u32.u32.sat d, t, 0x01f0, 0;", |t| 0x100 + (t + 0xf0).min(0xff));
    check("", "vavrg2.s32.s32.s32 d, t, 0xfff0, 0;", |t| (((f64::from(t) - 16.0) / 2.0).round() as i16 as u16).into());
    check("", "mov.u32 x, 0x80ff; vabsdiff.s32.s32.u32.add d, x.b1, t, 1;", |t| 129 + t);
    check("", "cvt.rn.satfinite.relu.f16x2.f32 d, 1e9, -1.0;", |_| 0x7bff_0000);
    check("", "max.xorsign.abs.f32 d, -3.0, 2.0;", |_| (-3.0_f32).to_bits());
    check("", "div.approx.f32 d, 0f7F000000, 0f7F000000;", |_| 0);
}

#[test]
fn what_is_not_known_stops_only_a_run_that_executes_it() {
    for (instruction, stop) in [
        ("tex.1d.v4.f32.s32 {d, x, y, t}, [w, {t}];", Stop::UnsupportedOpcode("tex".into())),
        ("add.u32.new d, t, t;", Stop::UnsupportedModifier("add.new".into())),
        ("add.u64 d, t, t;", Stop::UnsupportedOperand("add".into())),
        ("mov.u32 d, %clock;", Stop::UnsupportedOperand("%clock".into())),
        ("call elsewhere;", Stop::MissingSymbol("elsewhere".into())),
    ] {
        assert_eq!(run("", instruction).stop, Some(stop));
        check("", &format!("mov.u32 d, 1; setp.gt.u32 p, t, 99; @p {instruction}"), |_| 1);
    }
}

#[test]
fn no_run_passes_text_that_was_lost() {
    assert_eq!(
        run("", "mov.u32 d, 1;\nadd.u32 d, d, 1\nmov.u32 x, 1;").stop,
        Some(Stop::UnsupportedOpcode("add.u32".into()))
    );
    assert_eq!(run_text(".entry k() { .reg .b32 x; mov.u32 x, 1;").unwrap().0.stop, Some(Stop::BadJump));
}

#[test]
fn a_block_must_be_one_that_the_kernel_allows() {
    for (bound, stop) in
        [("reqntid 32", None), ("reqntid 16, 2", Some(Stop::BadLaunch)), ("maxntid 16", Some(Stop::BadLaunch))]
    {
        assert_eq!(run_text(&format!(".entry k() .{bound} {{ ret; }}")).unwrap().0.stop, stop);
    }
}

#[test]
fn a_warp_group_finds_its_matrices_by_their_descriptors() {
    let byte = |address: u32| address * address % 251 % 8;
    for (mode, row_bytes) in [(0_u64, 16), (1, 128), (2, 64), (3, 32)] {
        let element = |start: u32, row: u32, k: u32| {
            let plain = start + row % 8 * row_bytes + row / 8 * 1024 + k % row_bytes + k / row_bytes * 128;
            byte(plain ^ (plain / 128 % (row_bytes / 16) * 16))
        };
        let descriptor = |start: u64| (mode << 62) | (64 << 32) | (8 << 16) | (start / 16);
        let body = format!(
            "mov.u32 x, t; FILL: mul.lo.u32 y, x, x; rem.u32 y, y, 251; and.b32 y, y, 7; mov.u32 d, all; add.u32 d, d, x;
            st.shared.u8 [d], y; add.u32 x, x, 32; setp.lt.u32 p, x, 3072; @p bra FILL; bar.sync 0; mov.u32 d, 5;
            wgmma.mma_async.sync.aligned.m64n8k32.s32.u8.u8 {{x, y, %r1, d}}, {}, {}, 1;",
            descriptor(0),
            descriptor(2048)
        );
        let body = format!("mov.u32 %r1, 0; {body}");
        let product =
            |t: u32| (0..32).map(|k| element(0, 8 + t / 4, k) * element(2048, 2 * (t % 4) + 1, k)).sum::<u32>();
        check(".shared .align 1024 .b8 all[3072];", &body, |t| 5 + product(t));
    }
}

#[test]
fn no_change_of_one_word_panics() {
    let instructions = "ld.global.v4.u32 {d, x, y, t}, [w]; mov.b64 {x, y}, w; cvt.rn.f16x2.f32 d, x, y; atom.cas.b32 d, [w], x, y;
        shfl.sync.up.b32 d|p, t, 1, 0, -1; bar.red.popc.u32 d, 0, p; mad.hi.cc.u32 d, x, y, t; sad.u32 d, x, y, t;
        mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {x, y}, {t, t}, {t}, {t, t}; setp.lt.u32 p|q, x, y; st.param.b32 [extra], x;
        wmma.load.a.sync.aligned.row.m16n16k16.bf16 {x, y, d, t}, [w], 16; vadd2.u32.u32.u32.add d, x, y, t; selp.b32 d, x, y, p;
        cvt.s32.s8 d, x; shr.u32 d, x, y; div.u32 d, x, y; max.u32 d, x, y; cvt.pack.sat.u8.s32.b32 d, x, y, t; neg.f32 d, x;
        set.lt.u32.f32 d, x, y; addc.u32 d, x, y; lop3.b32 d, x, y, t, 3; redux.sync.add.u32 d, x, -1; copysign.f32 d, x, y";
    let words = [
        "b128", "pred", "s4", "f32x2", "f64", "u64", "u16x2", "b8", "e4m3x2", "tf32", "v8", "m8n8k1", "w", "p", "_",
        "-1", "{}",
    ];
    for instruction in instructions.split(';') {
        for word in instruction.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
            let start = warpwave_formats::offset_of(instruction, word);
            for other in words {
                let changed = format!("{}{other}{};", &instruction[..start], &instruction[start + word.len()..]);
                run_text(&module_text("", &changed));
            }
        }
    }
}
