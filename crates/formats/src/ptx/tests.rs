use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Fault;

const COMPILED: &str = include_str!("../../../../data/fatbin/resources.ptx");

fn counts<'a>(listing: &PtxListing<'a>) -> Vec<(&'a str, usize)> {
    listing.functions.iter().map(|function| (function.symbol, function.instructions.len())).collect()
}

fn faults(listing: &PtxListing) -> Vec<Fault> {
    listing.diagnostics.iter().map(|diagnostic| diagnostic.fault).collect()
}

fn only(text: &str) -> Function<'_> {
    let mut listing = parse(text);
    assert_eq!((listing.functions.len(), faults(&listing)), (1, vec![]), "{listing:?}");
    listing.functions.remove(0)
}

#[test]
fn reads_what_nvcc_writes() {
    let listing = parse(COMPILED);
    assert_eq!(faults(&listing), []);
    let kernels: Vec<_> = listing.functions.iter().filter(|f| f.is_kernel).map(|f| f.symbol).collect();
    assert_eq!(kernels, ["staged", "calls", "recurses", "waits", "wide"]);
    for function in &listing.functions {
        let text = &COMPILED[function.span.clone()];
        assert!((text.starts_with(".visible .entry") || text.starts_with(".func")) && text.ends_with('}'));
        // nvcc ends every statement's last line with its `;`, and starts every declaration with a dot.
        let statements = text.lines().map(str::trim).filter(|line| line.ends_with(';') && !line.starts_with('.'));
        assert_eq!((function.instructions.len(), function.arch), (statements.count(), Some("sm_80")));
    }
    let [pick, _, staged, calls, .., wide] = &listing.functions[..] else { panic!() };
    assert_eq!((pick.bytes_in(Space::Local), pick.registers(), pick.parameters.len()), (Some(96), 18, 1));
    assert_eq!((staged.max_threads, staged.bytes_in(Space::Shared)), (Some(128), Some(512)));
    assert_eq!((staged.parameter_bytes(), wide.parameter_bytes()), (Some(24), Some(5008)));
    assert_eq!(calls.instructions.iter().filter_map(Instruction::callee).collect::<Vec<_>>(), ["_Z4picki"]);
}

#[test]
fn splits_an_instruction() {
    let function = only(".entry k { @!%p1 ld.global.L1::no_allocate.v2.f32 {%f1, %f2}, [%rd1+4] ; }");
    let Instruction { guard, opcode, modifiers, operands, .. } = function.instructions[0];
    assert_eq!((guard, opcode, modifiers), (Some("!%p1"), "ld", "global.L1::no_allocate.v2.f32"));
    assert_eq!(operands, "{%f1, %f2}, [%rd1+4]");
}

#[test]
fn a_repeated_label_belongs_to_its_scope() {
    let function = only(".entry k {\n{ A: bra A; bra OUT; }\n{ bra A; A: { bra A; } }\nOUT: bra A;\n}");
    let targets: Vec<_> = function.instructions.iter().map(|instruction| instruction.target).collect();
    let to = Target::Instruction;
    assert_eq!(targets, [to(0), to(4), to(3), to(3), Target::Missing]);
}

#[test]
fn tables_and_prototypes_are_no_code_labels() {
    let function = only(
        ".func f(.reg .b32 i) {\nT: .branchtargets\n A,\n B;\nbrx.idx i, T;\nA: ret;\n\
         p : .callprototype (.param .b32 _) _ (.param .b64 _);\nB: call (r), %rd1, (a), p;\n}",
    );
    assert_eq!((function.instructions[0].target, &function.tables), (Target::Table(0), &vec![vec![1, 2]]));
    assert_eq!((&function.labels, function.instructions[2].callee()), (&vec![("A", 1), ("B", 2)], Some("%rd1")));
}

#[test]
fn directives_without_a_semicolon_swallow_nothing() {
    let function = only(
        ".extern .func (.param .b32 r) probe\n(\n.param .b32 a\n)\n.noreturn;\n\
         .entry k(.param .u8 a, .param .u64 .ptr .global .align 1 b) // @k\n.reqntid 16, 8\n.pragma \"a;b\";\n{\n\
         .loc 1 2 3, function_name $L__info_string0+4, inlined_at 1 5 1\nret;\n.loc 1 2 0\n$L__end:\n}\n\
         .section .debug_str { $L__info_string0: .b8 95, 0 }",
    );
    assert_eq!((function.instructions.len(), function.max_threads), (1, Some(128)));
    assert_eq!((function.parameter_bytes(), function.labels), (Some(16), vec![("$L__end", 1)]));
}

#[test]
fn sizes_follow_types_vectors_and_bounds() {
    let function =
        only(".entry k {\n.reg.b32 a, b<3>;\n.shared .u8 c;\n.shared .v4 .f32 t[2][0x8];\n.local .b8 d[];\n}");
    assert_eq!((function.registers(), function.bytes_in(Space::Shared)), (4, Some(272)));
    assert_eq!(function.bytes_in(Space::Local), None);
}

#[test]
fn surroundings_and_comments_are_passed_over() {
    let text = "See src/*.cu — the .entry directive makes a kernel.\n.version 7.0\n.target sm_70, debug\n\
                // .entry old() { ret; }\n/* .entry older() { ret; } */\n.entry a() { ret; /* exit; */ } // done\n\
                Function : a\n/*0000*/ EXIT ;\n.version 8.0\n.target sm_90a\n.entry a() {\r\n\u{a0}trap;\r\nret; }\nShare";
    let listing = parse(text);
    assert_eq!((counts(&listing), faults(&listing)), (vec![("a", 1), ("a", 2)], vec![]));
    assert_eq!([listing.functions[0].arch, listing.functions[1].arch], [Some("sm_70"), Some("sm_90a")]);
}

#[test]
fn one_line_reads_like_many() {
    let collapsed = COMPILED.split_whitespace().collect::<Vec<_>>().join(" ");
    let targets = |listing: &PtxListing| -> Vec<Target> {
        listing.functions.iter().flat_map(|function| &function.instructions).map(|i| i.target).collect()
    };
    for text in [collapsed.clone(), format!("Output\n{collapsed}\nCopy")] {
        let (one, many) = (parse(&text), parse(COMPILED));
        assert_eq!((counts(&one), targets(&one), faults(&one)), (counts(&many), targets(&many), vec![]));
    }
}

#[test]
fn a_persons_comment_on_one_line_is_ambiguous() {
    let listing = parse(".entry k() { // add one, e.g. here add.s32 a, a, 1; ret; }");
    assert_eq!((counts(&listing), faults(&listing)), (vec![("k", 2)], vec![Fault::Ambiguous]));
}

#[test]
fn whatever_follows_an_inline_asm_comment_is_code() {
    let function = only(".entry k() { // begin inline asm spin: // end inline asm @done bra spin; }");
    assert_eq!(
        (function.instructions[0].guard, function.instructions[0].target),
        (Some("done"), Target::Instruction(0))
    );
}

#[test]
fn quoted_source_on_one_line_is_no_code() {
    let text = "//a.cu:2 void k() { .entry k() { //a.cu:3 if (v.local) { //a.cu:4 t.sync(); .loc 1 4 2 tex.1d.v4.f32.s32 {a}, [b]; }";
    let opcodes: Vec<_> = only(text).instructions.iter().map(|one| (one.opcode, one.modifiers)).collect();
    assert_eq!(opcodes, [("tex", "1d.v4.f32.s32")]);
}

#[test]
fn an_unknown_line_costs_only_itself() {
    let listing = parse(".entry k() {\nShow more\nadd.s32 a, a, 1\nnew.op a;\n…\nret;\n}\n");
    assert_eq!(counts(&listing), [("k", 2)]);
    assert_eq!(listing.diagnostics.get(Fault::Unparsed).unwrap().count, 3);
}

#[test]
fn a_body_that_never_closes_leaves_the_next_alone() {
    let listing = parse(".entry a() {\nret;\n.visible .entry b() {\nret;\n}");
    assert_eq!((counts(&listing), faults(&listing)), (vec![("a", 1), ("b", 1)], vec![Fault::CutShort]));
}

#[test]
fn every_cut_inside_a_function_is_noticed() {
    let whole = parse(COMPILED);
    for end in 0..COMPILED.len() {
        let inside =
            |function: &Function| (function.span.start + ".visible .entry".len()..function.span.end).contains(&end);
        let listing = parse(&COMPILED[..end]);
        if whole.functions.iter().any(inside) {
            assert_eq!(faults(&listing), [Fault::CutShort], "cut at {end}");
        }
    }
}

#[test]
fn deep_scopes_are_refused() {
    assert_eq!(faults(&parse(&format!(".entry k() {}", "{".repeat(1000)))), [Fault::Limit]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_mutation_panics(edits in prop::collection::vec((0..COMPILED.len(), "[{}();:@./*\"\n,<\\[é9]{0,3}"), 1..40), one_line: bool) {
        let mut text = if one_line { COMPILED.replace('\n', " ") } else { COMPILED.to_owned() };
        for (at, insert) in edits {
            let range = text.floor_char_boundary(at)..text.floor_char_boundary(at + 2);
            text.replace_range(range, &insert);
        }
        for function in parse(&text).functions {
            prop_assert!(text.get(function.span).is_some());
        }
    }
}

#[test]
fn modules_keep_their_variables_and_scopes() {
    let text = ".version 8.0\n.global .attribute(.managed) .align 4 .b8 table[4] = {1,\n2};\n.extern .shared .b8 all[];
        .func (.param .b32 out) f() { .reg .b32 x; mov.b32 x, 1; { .reg .b16 x; mov.b16 x, 2; } ret; }
        .version 8.0 .const .u32 table; .entry k(.param .u64 .ptr .global p) .reqntid 8, 4 { ret; }";
    let [first, second] = &modules(text)[..] else { panic!("there are two modules") };
    let declared: Vec<_> = first.variables.iter().map(|it| (it.name, it.element, it.bytes, it.initialiser)).collect();
    assert_eq!(declared, [("table", "b8", Some(4), "{1,\n2}"), ("all", "b8", None, "")]);
    let scopes: Vec<_> = first.functions[0].variables.iter().map(|it| it.scope_start..it.scope_end).collect();
    assert_eq!((scopes, first.functions[0].results[0].name), (vec![0..3, 1..2], "out"));
    let kernel = &second.functions[0];
    assert_eq!(
        (second.variables.len(), kernel.required_block, kernel.parameters[0].is_pointer),
        (1, Some([8, 4, 1]), true)
    );
}
