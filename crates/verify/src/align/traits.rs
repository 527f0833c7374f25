//! What identifies an operation without running it, and without any link: its own shape.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::data_flow::{Operation, ValueSource};
use super::work::Work;

/// Shapes take in this many steps of the data flow.
const SHAPE_DEPTH: usize = 3;

/// A fact about an operation that its twin is likely to share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Trait {
    /// Its block holds an operation that is linked to one in this AMD block.
    Block(u32),
    /// A hash of what it is computed from, to some depth.
    Inputs(u64),
    /// A hash of what is computed from it, to some depth.
    Outputs(u64),
    /// It uses this parameter or constant.
    Operand(ValueSource),
    /// Its address depends on the parameter with this word number.
    AddressFrom(u32),
    /// Its address depends on exactly these parameter words.
    Array(u64),
    /// The constant part of its address.
    Offset(i64),
    /// Its FLOPs and bytes.
    Size {
        flops: u8,
        bytes: u32,
    },
    LoopDepth(u32),
}

impl Trait {
    /// How much it says, if only one AMD operation has it.
    pub fn weight(self) -> f32 {
        match self {
            Self::Array(_) => 2.0,
            Self::Block(_) | Self::Operand(_) => 1.5,
            Self::Inputs(_) | Self::Outputs(_) | Self::AddressFrom(_) => 1.0,
            Self::Offset(_) | Self::Size { .. } | Self::LoopDepth(_) => 0.5,
        }
    }
}

/// One bit for each of the first 64 parameter words that any operation uses.
pub fn used_parameters(operations: &[Operation]) -> u64 {
    let sources = operations.iter().flat_map(|operation| operation.values.iter().chain(&operation.address));
    sources.fold(0, |words, source| words | parameter_bit(*source))
}

fn parameter_bit(source: ValueSource) -> u64 {
    match source {
        ValueSource::Parameter(offset) => 1u64.checked_shl(offset / 4).unwrap_or(0),
        _ => 0,
    }
}

/// The traits of a kernel's operations that do not depend on any link.
pub struct Shapes {
    /// In order, and only for the operations whose shapes can be compared.
    pub traits: Vec<Vec<Trait>>,
    /// A hash that the unrolled copies of an operation share.
    pub looks: Vec<u64>,
}

impl Shapes {
    /// Only the parameter words in `shared_parameters` count, which leaves out each vendor's hidden ones.
    pub fn new(operations: &[Operation], shared_parameters: u64) -> Self {
        let arrays: Vec<u64> = address_parameters(operations).iter().map(|words| words & shared_parameters).collect();
        let own: Vec<u64> =
            operations.iter().zip(&arrays).map(|(one, array)| hash((one.work, one.flops, array))).collect();
        let is_comparable = |index: u32| operations[index as usize].work.is_some_and(Work::has_comparable_shape);
        let comparable =
            || (0..).zip(operations).filter(|&(index, _)| is_comparable(index)).map(|(at, one)| (at as usize, one));
        let mut traits = vec![Vec::new(); operations.len()];
        comparable().for_each(|(index, operation)| traits[index] = own_traits(operation, arrays[index]));
        let mut inputs = own.clone();
        let mut outputs = own.clone();
        let mut looks = Vec::new();
        let mut members = Vec::new();
        for depth in 0..SHAPE_DEPTH {
            let shallower_inputs = inputs.clone();
            let shallower_outputs = outputs.clone();
            let input = |source: &ValueSource| match *source {
                ValueSource::Result(index) if is_comparable(index) => shallower_inputs[index as usize],
                ValueSource::Result(_) => 0,
                leaf => hash(leaf),
            };
            let output = |&user: &u32| if is_comparable(user) { shallower_outputs[user as usize] } else { 0 };
            for (index, operation) in comparable() {
                inputs[index] = hash((own[index], depth, as_set(operation.values.iter().map(input), &mut members)));
                outputs[index] = hash((own[index], depth, as_set(operation.users.iter().map(output), &mut members)));
                traits[index].extend([Trait::Inputs(inputs[index]), Trait::Outputs(outputs[index])]);
            }
            if depth == 0 {
                looks = inputs.iter().zip(&outputs).map(hash).collect();
            }
        }
        for traits in &mut traits {
            traits.sort_unstable();
            traits.dedup();
        }
        Self { traits, looks }
    }
}

fn own_traits(operation: &Operation, array: u64) -> Vec<Trait> {
    let mut traits = Vec::with_capacity(4 * SHAPE_DEPTH);
    traits.extend([
        Trait::Size { flops: operation.flops, bytes: operation.bytes },
        Trait::LoopDepth(operation.loop_depth),
    ]);
    let leaves = operation.values.iter().filter(|source| !matches!(source, ValueSource::Result(_)));
    traits.extend(leaves.map(|&leaf| Trait::Operand(leaf)));
    if operation.work.is_some_and(Work::is_access) {
        traits.extend([Trait::Array(array), Trait::Offset(operation.offset)]);
        traits.extend((0..64).filter(|word| (array >> word) & 1 == 1).map(Trait::AddressFrom));
    }
    traits
}

/// For each load, store and atomic, the parameter words that its address is computed from.
fn address_parameters(operations: &[Operation]) -> Vec<u64> {
    let mut in_result = vec![0u64; operations.len()];
    let words = |sources: &[ValueSource], in_result: &[u64]| {
        sources.iter().fold(0, |words, source| match *source {
            ValueSource::Result(index) => words | in_result[index as usize],
            leaf => words | parameter_bit(leaf),
        })
    };
    // The second pass carries them round loops.
    for _ in 0..2 {
        for (index, operation) in operations.iter().enumerate() {
            if operation.work == Some(Work::Integer) {
                in_result[index] = words(&operation.values, &in_result);
            }
        }
    }
    operations.iter().map(|operation| words(&operation.address, &in_result)).collect()
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// `members` without their order and their repeats, which unrolling changes.
fn as_set(members: impl Iterator<Item = u64>, set: &mut Vec<u64>) -> &[u64] {
    set.clear();
    set.extend(members);
    set.sort_unstable();
    set.dedup();
    set
}
