//! What identifies an operation without running it: its own shape, and the linked operations around it.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::data_flow::{Operation, Source};
use super::work::Work;

/// Shapes take in this many steps of the data flow.
const SHAPE_DEPTH: usize = 3;
/// The search for the nearest linked operations visits this many.
const MOST_VISITS: usize = 48;

/// A fact about an operation that its twin is likely to share. Linked operations go by the index of their AMD end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Trait {
    /// It is this AMD operation, or looks just like a SASS operation that is linked to it.
    CopyOf(u32),
    /// It uses this operation's result.
    Uses(u32),
    /// This operation uses its result.
    UsedBy(u32),
    /// It depends on this operation, through unlinked ones.
    After(u32),
    /// This operation depends on it, through unlinked ones.
    Before(u32),
    /// Its block holds an operation that is linked to one in this AMD block.
    Block(u32),
    /// A hash of what it is computed from, to some depth.
    Inputs(u64),
    /// A hash of what is computed from it, to some depth.
    Outputs(u64),
    /// It uses this parameter or constant.
    Operand(Source),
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
            Self::CopyOf(_) => 4.0,
            Self::Uses(_) | Self::UsedBy(_) | Self::Array(_) => 2.0,
            Self::After(_) | Self::Before(_) | Self::Block(_) | Self::Operand(_) => 1.5,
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

fn parameter_bit(source: Source) -> u64 {
    match source {
        Source::Parameter(offset) => 1u64.checked_shl(offset / 4).unwrap_or(0),
        _ => 0,
    }
}

/// The traits of a kernel's operations that do not depend on any link.
pub struct Shapes {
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
        let mut traits: Vec<_> = operations.iter().zip(arrays).map(|(one, array)| own_traits(one, array)).collect();
        let (mut inputs, mut outputs) = (own.clone(), own.clone());
        let mut looks = Vec::new();
        for depth in 0..SHAPE_DEPTH {
            let is_comparable = |index: u32| operations[index as usize].work.is_some_and(Work::has_comparable_shape);
            let input = |source: &Source| match *source {
                Source::Result(index) if is_comparable(index) => inputs[index as usize],
                Source::Result(_) => 0,
                leaf => hash(leaf),
            };
            let output = |&user: &u32| if is_comparable(user) { outputs[user as usize] } else { 0 };
            let both = || operations.iter().zip(&own);
            (inputs, outputs) = (
                both().map(|(one, own)| hash_set(*own, depth, one.values.iter().map(input))).collect(),
                both().map(|(one, own)| hash_set(*own, depth, one.users.iter().map(output))).collect(),
            );
            for (index, traits) in traits.iter_mut().enumerate() {
                traits.extend([Trait::Inputs(inputs[index]), Trait::Outputs(outputs[index])]);
            }
            if depth == 0 {
                looks = inputs.iter().zip(&outputs).map(hash).collect();
            }
        }
        Self { traits, looks }
    }
}

fn own_traits(operation: &Operation, array: u64) -> Vec<Trait> {
    let mut traits =
        vec![Trait::Size { flops: operation.flops, bytes: operation.bytes }, Trait::LoopDepth(operation.loop_depth)];
    let leaves = operation.values.iter().filter(|source| !matches!(source, Source::Result(_)));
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
    let words = |sources: &[Source], in_result: &[u64]| {
        sources.iter().fold(0, |words, source| match *source {
            Source::Result(index) => words | in_result[index as usize],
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

/// The linked operations around each one of a kernel.
pub struct Surroundings<'k> {
    pub operations: &'k [Operation],
    /// For each operation, the AMD operations that stand for it; none if it is not linked.
    pub names: Vec<Vec<u32>>,
}

impl Surroundings<'_> {
    pub fn add_traits(&self, index: usize, traits: &mut Vec<Trait>) {
        let producers = |index: usize| self.operations[index].producers().collect();
        let users = |index: usize| self.operations[index].users.iter().take(MOST_VISITS).copied().collect();
        self.add_nearest(index, producers, Trait::Uses, Trait::After, traits);
        self.add_nearest(index, users, Trait::UsedBy, Trait::Before, traits);
    }

    /// Walks outwards by `neighbours`, and stops at each linked operation.
    fn add_nearest(
        &self,
        start: usize,
        neighbours: impl Fn(usize) -> Vec<u32>,
        adjacent: fn(u32) -> Trait,
        reached: fn(u32) -> Trait,
        traits: &mut Vec<Trait>,
    ) {
        let mut queue = neighbours(start);
        let direct = queue.len();
        let mut seen: FxHashSet<u32> = queue.iter().copied().collect();
        for visit in 0..MOST_VISITS {
            let Some(&index) = queue.get(visit) else { break };
            let names = &self.names[index as usize];
            traits.extend(names.iter().map(|&name| reached(name)));
            if visit < direct {
                traits.extend(names.iter().map(|&name| adjacent(name)));
            }
            if names.is_empty() {
                queue.extend(neighbours(index as usize).into_iter().filter(|&next| seen.insert(next)));
            }
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// A hash that ignores order and repeats, which unrolling changes.
fn hash_set(own: u64, depth: usize, members: impl Iterator<Item = u64>) -> u64 {
    let mut members: Vec<u64> = members.collect();
    members.sort_unstable();
    members.dedup();
    hash((own, depth, members))
}
