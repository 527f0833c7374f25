use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Pairs symbols; `symbol@2` comes from the third definition of its name.
fn pairings(cuda: &[&str], hip: &[&str]) -> Vec<Pairing> {
    let parsed = ByVendor { nvidia: cuda, amd: hip }.map(|side| {
        let split = side.iter().map(|text| text.split_once('@').unwrap_or((text, "")));
        split.map(|(symbol, definition)| (symbol, Symbol::parse(symbol), definition.parse().ok())).collect::<Vec<_>>()
    });
    let candidates = parsed.as_ref().map(|side| {
        let each = side.iter().map(|(symbol, parsed, definition)| Candidate {
            symbol,
            parsed,
            is_library: parsed.is_library,
            definition: *definition,
        });
        each.collect::<Vec<_>>()
    });
    pair(candidates.as_ref().map(Vec::as_slice))
}

/// Each pairing as `0=1 rule`, or as its status.
#[track_caller]
fn check(cuda: &[&str], hip: &[&str], wanted: &[&str]) {
    let describe = |pairing: Pairing| match (pairing.kernels.nvidia, pairing.kernels.amd, pairing.rule) {
        (Some(cuda), Some(hip), Some(rule)) => format!("{cuda}={hip} {rule}"),
        _ => pairing.status.to_string(),
    };
    assert_eq!(pairings(cuda, hip).into_iter().map(describe).collect::<Vec<_>>(), wanted);
}

#[test]
fn the_strictest_rule_is_stored() {
    let hip = ["plain", "_Z1bP15HIP_vector_typeIfLj2EE", "_Z1aPf"];
    check(&["_Z1aPf", "_Z1bP6float2", "_Z5plainPf"], &hip, &["0=2 symbol", "1=1 signature", "2=0 name"]);
}

#[test]
fn lambdas_pair_by_function_and_order() {
    let cuda = ["_Z1kIZ4mainEUliE0_EvT_", "_Z1kIZ4mainEUliE_EvT_"];
    check(&cuda, &["_Z1kIZ4mainEUliE7_EvT_", "_Z1kIZ4mainEUliE8_EvT_"], &["0=1 lambda", "1=0 lambda"]);
    check(&cuda, &["_Z1kIZ4mainEUliE7_EvT_"], &["ambiguous"; 3]);
}

#[test]
fn warp_sizes_pair_only_where_one_twin_is_nearest() {
    check(&["k<int, 32>()", "k<float, 32>()"], &["k<float, 64>()", "k<int, 64>()"], &["0=1 name", "1=0 name"]);
    check(&["k<32>()", "k<16>()"], &["k<64>()", "k<128>()"], &["ambiguous"; 4]);
}

#[test]
fn leftovers_of_different_definitions_stay_apart() {
    check(&["k(int)@0", "k(char)@1"], &["k(int)@0", "k(long)@2"], &["0=0 symbol", "cuda_only", "hip_only"]);
    check(&["k(int)", "k(char)"], &["k(int)", "k(long, long)"], &["0=0 symbol", "ambiguous", "ambiguous"]);
}

#[test]
fn library_kernels_never_pair_by_name() {
    check(&["cub::scan<int>(int*)"], &["rocprim::scan<int>(int*)"], &["cuda_only", "hip_only"]);
}

#[test]
fn a_repeated_symbol_is_ambiguous() {
    check(&["_Z1kv@0", "_Z1kv@0"], &["_Z1kv@0"], &["ambiguous"; 3]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_kernel_appears_once(sides in prop::array::uniform2(prop::collection::vec("(cub::)?[ab](<[12](#[12])?>)?\\((int)?\\)(@[01])?", 0..8))) {
        let [cuda, hip] = sides.each_ref().map(|side| side.iter().map(String::as_str).collect::<Vec<_>>());
        let found = pairings(&cuda, &hip);
        for (vendor, kernels) in Vendor::ALL.into_iter().zip(&sides) {
            let mut indices: Vec<usize> = found.iter().filter_map(|pairing| pairing.kernels[vendor]).collect();
            indices.sort_unstable();
            prop_assert_eq!(indices, (0..kernels.len()).collect::<Vec<_>>());
        }
    }
}
