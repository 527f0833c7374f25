use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Access, Addresses, Memory, PAGE_BYTES, Region, Space};
use crate::block::{Block, Layout, Votes};
use crate::lanes::{Register, each};
use crate::{Dimensions, Launch, Run};

/// An access whose addresses rise evenly.
#[derive(Clone, Debug)]
struct EvenAccess {
    is_shared: bool,
    is_store: bool,
    follows_barrier: bool,
    warp: u32,
    lanes: u32,
    offset: u64,
    step: u32,
    bytes: u32,
    value: u32,
}

fn even_access() -> impl Strategy<Value = EvenAccess> {
    let lanes = prop_oneof![Just(u32::MAX), (0..32, 0..32).prop_map(|(a, b)| u32::MAX >> a << b), 1..u32::MAX];
    let bytes = prop::sample::select(&[1, 2, 4, 4, 4, 8, 16][..]);
    let steps = prop::sample::select(&[0, 1, 1, 1, 1, 3][..]);
    (any::<[bool; 3]>(), 0..2_u32, lanes, 0..80_u64, steps, bytes, 0..3_u32).prop_map(
        |([is_shared, is_store, follows_barrier], warp, lanes, element, steps, bytes, value)| {
            let offset = element * u64::from(bytes);
            EvenAccess { is_shared, is_store, follows_barrier, warp, lanes, offset, step: steps * bytes, bytes, value }
        },
    )
}

#[derive(Debug, PartialEq)]
struct AfterAccesses {
    run: Run,
    loaded: Vec<[Register; 4]>,
    /// Each byte of global memory, with its writer.
    bytes: Vec<(u8, Option<u32>)>,
}

fn outcome(accesses: &[EvenAccess], are_listed: bool) -> AfterAccesses {
    let mut memory = Memory::new(&|_: Region, _: i64, _: &mut [u8; PAGE_BYTES]| {});
    let region = memory.add_region(0..1024);
    let launch = Launch::new(Dimensions::new(1, 1, 1), Dimensions::new(64, 1, 1), &[]);
    let mut block =
        Block::new(&launch, Layout { warp_size: 32, shared_bytes: 1024, ..Layout::default() }, &mut memory, None);
    block.begin(0);
    let mut loaded = Vec::new();
    for (instruction, one) in (0..).zip(accesses) {
        if one.follows_barrier {
            block.synchronise();
        }
        block.switch_to(32 * one.warp, Votes::default());
        block.come_to(instruction);
        let (space, start) = if one.is_shared { (Space::Shared, 0) } else { (Space::Global, region.address()) };
        let even = Addresses::Even { start: start + one.offset, step: one.step };
        let listed = even.all();
        let addresses = if are_listed { Addresses::Each(&listed) } else { even };
        let access = Access { space, half: 0, lanes: one.lanes, addresses, bytes: one.bytes, alignment: one.bytes };
        let mut registers =
            [1, 2, 3, 4].map(|word| Register { lanes: each(|lane| one.value * word * lane as u32), undefined: 0 });
        if one.is_store { block.store(&access, &registers) } else { block.load(&access, &mut registers) }.unwrap();
        loaded.push(registers);
    }
    let run = block.finish(None);
    let mut bytes = [0; 1024];
    memory.read(region, 0, &mut bytes);
    let bytes = (0..).zip(bytes).map(|(offset, byte)| (byte, memory.writer(region, offset))).collect();
    AfterAccesses { run, loaded, bytes }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1024, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn even_addresses_do_what_listed_ones_do(accesses in prop::collection::vec(even_access(), 1..6)) {
        prop_assert_eq!(outcome(&accesses, false), outcome(&accesses, true));
    }
}
