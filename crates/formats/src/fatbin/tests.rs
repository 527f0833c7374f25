use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::container::ENTRY_HEADER_BYTES;
use super::*;
use crate::Fault;

const LZ4: &[u8] = include_bytes!("../../../../data/fatbin/lz4.fatbin");
const ZSTD: &[u8] = include_bytes!("../../../../data/fatbin/zstd.fatbin");
const CONCAT: &[u8] = include_bytes!("../../../../data/fatbin/concat.fatbin");

fn faults(fatbin: &Fatbin) -> Vec<Fault> {
    fatbin.diagnostics.iter().map(|diagnostic| diagnostic.fault).collect()
}

#[test]
fn resources_are_cuobjdumps() {
    let printed = include_str!("../../../../data/fatbin/res-usage.txt");
    let fatbin = parse(&[LZ4, &[0; 8], ZSTD].concat());
    assert_eq!(faults(&fatbin), []);
    let blocks: Vec<&str> = printed.split("Fatbin ").skip(1).collect();
    assert_eq!(fatbin.entries.len(), blocks.len());
    for (entry, block) in fatbin.entries.iter().zip(blocks) {
        assert!(block.contains(&format!("arch = {}\n", entry.arch)));
        assert_eq!(entry.kind == Kind::Ptx, block.starts_with("ptx"));
        assert_eq!(entry.kernels.len(), if entry.kind == Kind::Cubin { 5 } else { 0 });
        for KernelResources { symbol, registers, shared_bytes, stack_bytes, .. } in &entry.kernels {
            let stack = stack_bytes.map_or("UNKNOWN".into(), |bytes| bytes.to_string());
            let line = format!("Function {symbol}:\n  REG:{registers} STACK:{stack} SHARED:{shared_bytes} ");
            assert!(block.contains(&line), "{line} for {}", entry.arch);
        }
    }
}

#[test]
fn both_codecs_give_ptx_whose_parameters_are_the_cubins() {
    for (bytes, compression) in [(LZ4, Compression::Lz4), (ZSTD, Compression::Zstd)] {
        let fatbin = parse(bytes);
        let entry = fatbin.entries.iter().find(|entry| entry.kind == Kind::Ptx).unwrap();
        assert_eq!(entry.compression, compression);
        let listing = crate::ptx::parse(entry.ptx.as_ref().unwrap());
        for kernel in fatbin.entries.iter().flat_map(|entry| &entry.kernels) {
            let function = listing.functions.iter().find(|function| function.symbol == kernel.symbol).unwrap();
            let sizes: Vec<u32> = function.parameters.iter().map(|parameter| parameter.bytes.unwrap()).collect();
            assert_eq!((&sizes, function.parameter_bytes()), (&kernel.parameter_sizes, Some(kernel.parameter_bytes)));
        }
    }
}

#[test]
fn concatenated_entries_give_what_separate_ones_do() {
    let (joined, apart) = (parse(CONCAT), parse(&[LZ4, ZSTD].concat()));
    let archs: Vec<&str> = joined.entries.iter().map(|entry| &*entry.arch).collect();
    assert_eq!((archs, faults(&joined)), (vec!["sm_120", "sm_80", "sm_90", "sm_80", "sm_90a"], vec![]));
    for entry in &joined.entries {
        match apart.entries.iter().find(|other| (other.kind, &other.arch) == (Kind::Cubin, &entry.arch)) {
            Some(other) if entry.kind == Kind::Cubin => assert_eq!(entry.kernels, other.kernels),
            _ => assert_eq!(crate::ptx::parse(entry.ptx.as_ref().unwrap()).functions.len(), 7),
        }
    }
}

#[test]
fn a_claimed_size_past_the_limit_is_refused() {
    let mut bytes = ZSTD.to_vec();
    bytes[16 + 56..][..8].copy_from_slice(&(1u64 << 40).to_le_bytes());
    let fatbin = parse(&bytes);
    assert_eq!((faults(&fatbin), fatbin.entries.len()), (vec![Fault::Limit], parse(ZSTD).entries.len()));
}

#[test]
fn every_prefix_is_cut_short() {
    for end in (1..200).chain((200..ZSTD.len()).step_by(37)) {
        assert_eq!(faults(&parse(&ZSTD[..end])), [Fault::CutShort], "cut at {end}");
    }
}

#[test]
fn other_data_is_no_fatbin() {
    assert_eq!(faults(&parse(b"__CLANG_OFFLOAD_BUNDLE__")), [Fault::Unparsed]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_mutation_panics(edits in prop::collection::vec((prop_oneof![0..160usize, 0..LZ4.len()], any::<u8>()), 1..30)) {
        for original in [LZ4, ZSTD, CONCAT] {
            let mut bytes = original.to_vec();
            edits.iter().for_each(|&(at, byte)| bytes[at % original.len()] = byte);
            prop_assert!(parse(&bytes).entries.len() <= bytes.len() / ENTRY_HEADER_BYTES);
        }
    }
}
