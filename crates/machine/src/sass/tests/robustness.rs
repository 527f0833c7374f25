//! No mixture of real instructions, however senseless, makes the decoder or the machine panic.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::compiled::LISTINGS;
use super::written::{launch, memory, program};
use crate::{Bank, Dimensions, Executable, Launch, Limits};

const STRANGE_OPERANDS: &[&str] = &[
    "R0",
    "R2",
    "R254",
    "RZ",
    "UR4",
    "-R2",
    "~R3",
    "|R0|",
    "0x0",
    "0x40",
    "-0x1",
    "0x7fffffffffffffff",
    "+INF",
    "-QNAN",
    "P0",
    "!PT",
    "UP1",
    "B15",
    "c[0x0][0xfffc]",
    "c[0x3][R0+-0x1]",
    "[R2.64]",
    "[R2.64+0x1]",
    "[R0.X16+-0x1]",
    "[RZ]",
];

#[test]
fn nothing_panics() {
    let instructions =
        LISTINGS.iter().flat_map(|listing| &listing.functions).flat_map(|function| &function.instructions);
    let by_mnemonic: BTreeMap<_, _> = instructions.map(|it| (it.mnemonic, it.operands)).collect();
    let change = proptest::option::of((any::<Index>(), select(STRANGE_OPERANDS)));
    let guard = select(&["", "", "@P0", "@!P1"][..]);
    let instruction =
        (guard, select(Vec::from_iter(by_mnemonic)), change).prop_map(|(guard, (mnemonic, operands), change)| {
            let mut operands: Vec<_> = operands.split(',').collect();
            if let Some((at, operand)) = change {
                *at.get_mut(&mut operands) = operand;
            }
            format!("{guard} {mnemonic} {}", operands.join(","))
        });
    let case = (proptest::collection::vec(instruction, 1..8), 1..70_u32, any::<u32>(), any::<Option<u32>>());
    let config = Config { cases: 3000, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&case, |(body, threads, garbage, noise)| {
        let program = program(&format!("ISETP.LT.AND P0, PT, R0, 0x5, PT; {}", body.join(";")));
        let (block, limits) = (Dimensions::new(threads, 1, 1), Limits { steps: 200, memory_bytes: 1 << 16 });
        let launch =
            Launch { block, limits, garbage, noise, banks: &[Bank { number: 3, bytes: &[9; 10] }], ..launch() };
        let [first, second] = [(); 2].map(|()| program.run(&launch, &mut memory(), None));
        prop_assert!(first.steps <= limits.steps);
        prop_assert_eq!(first, second);
        Ok(())
    });
    outcome.unwrap();
}
