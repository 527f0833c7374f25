use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Symbol;

/// nvcc's symbol, clang's, and the name of both.
#[rustfmt::skip]
const TWINS: &[(&str, &str, &str)] = &[
    ("_Z4seedPjj", "_ZL4seedPjj.intern.5f3a", "seed(unsigned int*, unsigned int)"),
    ("__nv_static_26__85b0a1ab_7_main_cu_c0ffee__Z1kPf", "_Z1kPf.kd", "k(float*)"),
    ("_ZN35_GLOBAL__N__1286534a_7_main_cu_main1kEv", "_ZN12_GLOBAL__N_11kEv", "(anonymous namespace)::k()"),
    ("_Z1kI3BoxI6uchar4EEvT_", "_Z1kI3BoxI15HIP_vector_typeIhLj4EEEEvT_", "k<Box<uchar4>>(Box<uchar4>)"),
    ("_Z1k10cudaExtentP9cudaError", "_Z1k9hipExtentP10hipError_t", "k(Extent, Error*)"),
    ("_Z1kP13__nv_bfloat16", "_Z1kP14__hip_bfloat16", "k(bfloat16*)"),
    ("_Z1kPy", "_Z1kPP13__hip_texture", "k(unsigned long long*)"),
    ("_Z1kP17curandStateXORWOW", "_Z1kP12hiprandState", "k(randStateXORWOW*)"),
    ("_Z1kILy42EEvv", "_Z1kITnDaLy42EEvv", "k<42ull>()"),
    ("_Z1kIJEEvPiDpT_", "_Z1kIJEEvPiDpT_", "k<>(int*)"),
];

#[test]
fn twins_have_one_name() {
    for &(cuda, hip, name) in TWINS {
        assert_eq!([&*Symbol::parse(cuda).name, &*Symbol::parse(hip).name], [name; 2]);
    }
}

#[test]
fn the_users_own_names_stay() {
    assert_eq!(&*Symbol::parse("_Z7cudaAddP8hipJoint").name, "cudaAdd(hipJoint*)");
    for plain in ["f", "_Zero"] {
        let symbol = Symbol::parse(plain);
        assert_eq!((&*symbol.name, symbol.base(), symbol.parameter_count), (plain, plain, None));
    }
}

#[test]
fn a_name_comes_apart() {
    let symbol = Symbol::parse("_ZN2ns1kIZ4mainEUliiE_Li3EEEvPFviiET_");
    assert_eq!((symbol.qualified(), symbol.base(), symbol.parameter_count), ("ns::k", "k", Some(2)));
    assert_eq!(symbol.template_arguments().unwrap().collect::<Vec<_>>(), ["main::{lambda(int, int)#1}", "3"]);
}

#[test]
fn a_library_is_told_by_the_kernels_own_namespace() {
    let cub = Symbol::parse("_ZN3cub17CUB_200700_890_NS11EmptyKernelIvEEvv");
    assert_eq!((&*cub.name, cub.is_library), ("cub::EmptyKernel<void>()", true));
    assert!(!Symbol::parse("_Z1kN6thrust7complexIfEE").is_library);
    assert!(!Symbol::parse("_ZN4cuda3addEPf").is_library);
}

#[test]
fn deep_templates_are_demangled() {
    let symbol = Symbol::parse(&format!("_Z1kI1WI{}f{}EEvv", "S0_I".repeat(199), "E".repeat(199)));
    assert_eq!(&*symbol.name, format!("k<{}float{}>()", "W<".repeat(200), ">".repeat(200)));
    let symbol = Symbol::parse(&format!("_Z1kISt1WI{}f{}EEvS1_", "St1WI".repeat(19), "E".repeat(19)));
    assert!(symbol.name.starts_with(&format!("k<{}float{}>(", "std::W<".repeat(20), ">".repeat(20))));
}

#[test]
fn past_a_limit_the_qualified_name_is_left() {
    let deep = format!("_ZN2ns1kE{}i", "P".repeat(5000));
    let doubling: String = "123456789ABCDEFGHIJKLMNO".chars().map(|n| format!("S0_IS{n}_S{n}_E")).collect();
    let unclosed = |opener: &str| format!("_ZN2ns1kI{}i", opener.repeat(60));
    for symbol in [deep, unclosed("S_I"), unclosed("St1aI"), unclosed("LZ1aI"), format!("_ZN2ns1kE1PIiiE{doubling}")] {
        let symbol = Symbol::parse(&symbol);
        assert_eq!((&*symbol.name, symbol.is_complete, symbol.parameter_count), ("ns::k", false, None));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_prefix_or_mutation_panics(twins in prop::sample::select(TWINS), at in 0..50usize, noise in "[_ZNIELS0-9é()<>:]{0,6}") {
        for symbol in [twins.0, twins.1, twins.2] {
            let (head, tail) = symbol.split_at(at.min(symbol.len()));
            for text in [head, &[head, &noise, tail].concat()] {
                let parsed = Symbol::parse(text);
                prop_assert!(parsed.qualified().ends_with(parsed.base()));
            }
        }
    }
}

#[test]
fn a_short_name_keeps_only_short_template_arguments() {
    for (name, short) in [
        ("fill", "fill"),
        ("(anonymous namespace)::a::scale<float4, 8>(float4*, void (*)(int))", "a::scale<float4, 8>"),
        ("each<main::{lambda(int)#1}>(int)", "each"),
        ("cub::Reduce<cub::Policy<int, unsigned int>::Policy600, int*, int*>(int*)", "cub::Reduce"),
    ] {
        assert_eq!(super::short_name(name), short);
    }
}
