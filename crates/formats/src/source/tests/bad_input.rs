use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{cuda, kernels};
use crate::Fault;
use crate::symbol::Symbol;

const FIXTURE: &str = include_str!("../../../../../data/program/overloads.cu");

fn fault(text: &str) -> Option<Fault> {
    cuda(text).diagnostics.iter().next().map(|diagnostic| diagnostic.fault)
}

#[test]
fn a_cut_source_says_so() {
    for text in
        ["void f() {\n if (x) { }\n", "int x;\n/* note", "#ifdef A\nint x;\n", "int x;\n__global__ void k", "R\"(\n"]
    {
        assert_eq!(fault(text), Some(Fault::CutShort), "{text}");
    }
    for text in
        ["", "// placeholder", "#include \"ns.h\"\nnamespace a {\nint x;\nEND_NAMESPACE\n", "int x;\nREGISTER(x)\n"]
    {
        assert_eq!(fault(text), None, "{text}");
    }
}

#[test]
fn one_line_source_is_recovered_without_line_numbers() {
    let text = "#include <stdio.h> #define N 16 #define K __global__ void #if 0 K dead() {} #endif \
        // sets y = the sum of x __global__ void a(int *v) { // for each row int i = 0; if (i) { v[i] = 1; } } \
        // __global__ void old() { // } K b() {} int main() { //printf(\"x\"); a<<<1, N * N>>>(0); // done }";
    let source = cuda(text);
    assert_eq!(kernels(&source), ["a@0", "b@0"]);
    assert!(text[source.functions[0].span.clone()].ends_with("v[i] = 1; } }"));
    assert_eq!((source.launches[0].block_threads, source.launches[0].line), (Some(256), None));
    assert_eq!(fault(text), Some(Fault::Ambiguous));
    assert_eq!(kernels(&cuda("__global__ void k() {} // short")), ["k@1"]);
}

#[test]
fn runaway_macros_and_brackets_meet_a_limit() {
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    assert_eq!(fault(&format!("{doubling}M40\n")), Some(Fault::Limit));
    assert_eq!(fault(&format!("#define F(x) x\n{}1{};\n", "F(".repeat(400), ")".repeat(400))), Some(Fault::Limit));
    assert_eq!(fault(&format!("int x;\n{}", "(".repeat(9999))), Some(Fault::Limit));
}

#[test]
fn runaway_constants_are_unknown() {
    let chain: String = (0..60).map(|n| format!("const int c{} = {}c{n} + c{n};\n", n + 1, "- ".repeat(120))).collect();
    let text = format!("const int c0 = 1;\n{chain}void f() {{ k<<<1, c60>>>(); }}");
    assert_eq!(cuda(&text).launches[0].block_threads, None);
}

fn read_all_of(text: &str) {
    let symbol = Symbol::parse("_Z5lanesIdLi32EEvPT_");
    for function in cuda(text).functions {
        assert!(text.get(function.span.clone()).is_some());
        let _ = (function.fit(&symbol), function.static_shared_bytes(Some(&symbol)));
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "(", ")", "{", "}", "[", "]", "<", ">", "<<<", ">>>(", ",", ";", "=", "::", ".", "\n", "\n#define F(a, ...) ",
    "\n#define k ", "\n#if ", "\n#else\n", "\n#endif\n", "#", "##", "F(", "a", "k", "n", "1", "32", "\"", "'", "\\", "//",
    "/*", "é", "R\"", "__global__ void k(", "__shared__ ", "template <", "const int n = ", "dim3 ", "enum ", "sizeof(",
    "operator", "typedef ", "hipLaunchKernelGGL(", "__launch_bounds__(", "sync(", "is_same<", "enable_if<", "*", " ",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_prefix_or_mutation_panics(
        at in 0..FIXTURE.len(),
        dropped in 0..40usize,
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..60),
    ) {
        let soup = pieces.concat();
        let mutated = [&FIXTURE[..at], &pieces[..pieces.len().min(3)].concat(), &FIXTURE[FIXTURE.len().min(at + dropped)..]].concat();
        for text in [&FIXTURE[..at], &mutated, &soup, &format!("template <class a> __global__ void k() {{{soup}}}")] {
            read_all_of(text);
            read_all_of(&text.replace('\n', " "));
        }
    }
}
