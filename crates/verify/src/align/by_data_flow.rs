//! Links the operations that no run has linked, by the traits that they share.
//!
//! Each round links the SASS operations that have one clearly best twin. Those links are traits of their neighbours in
//! the next round, so links spread outwards from what is certain.

use rustc_hash::FxHashMap;
use warpwave_schema::ByVendor;
use warpwave_schema::record::{LinkBasis, Vendor};

use super::data_flow::Operation;
use super::links::Links;
use super::traits::{Shapes, Surroundings, Trait, used_parameters};
use super::work::Work;

/// For each round, how many times the second best's score the best must have.
const LEADS: [f32; 8] = [3.0, 2.0, 2.0, 1.5, 1.5, 1.25, 1.25, 1.1];
/// A best twin with a lower score is no good twin.
const LEAST_SCORE: f32 = 1.0;
/// One multiply-add looks much like the next, so arithmetic needs more. The rest of it is linked by its expression.
const LEAST_ARITHMETIC_SCORE: f32 = 6.0;
const LEAST_ARITHMETIC_LEAD: f32 = 1.5;
/// A trait that more AMD operations share identifies none of them.
const MOST_HOLDERS: usize = 64;
/// An operation with more twins says little about its neighbours.
const MOST_NAMES: usize = 16;

/// Adds to `links`.
pub fn link(operations: ByVendor<&[Operation]>, links: &mut Links) {
    let shared_parameters = used_parameters(operations.nvidia) & used_parameters(operations.amd);
    let shapes = operations.map(|operations| Shapes::new(operations, shared_parameters));
    for lead in LEADS {
        let round = Round::new(operations, &shapes, links);
        let choices: Vec<Choice> = round.unlinked().filter_map(|nvidia| round.choose(nvidia, lead)).collect();
        if choices.is_empty() && round.unlinked().next().is_none() {
            break;
        }
        for ends in resolve(choices) {
            links.add(ends, LinkBasis::DataFlow);
        }
    }
}

/// The AMD operations that suit a SASS operation best, and equally well.
struct Choice {
    nvidia: u32,
    best: Vec<u32>,
}

/// Takes each single best twin. Where as many SASS operations as AMD ones are tied among themselves, their order decides.
fn resolve(mut choices: Vec<Choice>) -> Vec<ByVendor<u32>> {
    choices.sort_by(|a, b| a.best.cmp(&b.best));
    let mut found = Vec::new();
    for tied in choices.chunk_by(|a, b| a.best == b.best) {
        let best = &tied[0].best;
        if tied.len() % best.len() == 0 {
            found.extend(tied.iter().zip(best.iter().cycle()).map(|(one, &amd)| ByVendor { nvidia: one.nvidia, amd }));
        }
    }
    found
}

/// What is known at the start of a round.
struct Round<'k> {
    operations: ByVendor<&'k [Operation]>,
    shapes: &'k ByVendor<Shapes>,
    surroundings: ByVendor<Surroundings<'k>>,
    /// For each SASS block, the AMD blocks that it has links into.
    twin_blocks: FxHashMap<u32, Vec<u32>>,
    /// For each look of a linked SASS operation, the twins of all that have it.
    twins_by_look: FxHashMap<u64, Vec<u32>>,
    /// The AMD operations of each kind that have each trait.
    holders: FxHashMap<(Work, Trait), Vec<u32>>,
}

impl<'k> Round<'k> {
    fn new(operations: ByVendor<&'k [Operation]>, shapes: &'k ByVendor<Shapes>, links: &Links) -> Self {
        let names = ByVendor {
            nvidia: links.twins.nvidia.iter().map(|twins| twins.iter().take(MOST_NAMES).copied().collect()).collect(),
            amd: (0..)
                .zip(&links.twins.amd)
                .map(|(own, twins)| twins.first().map(|_| own).into_iter().collect())
                .collect(),
        };
        let surroundings = ByVendor {
            nvidia: Surroundings { operations: operations.nvidia, names: names.nvidia },
            amd: Surroundings { operations: operations.amd, names: names.amd },
        };
        let mut round = Self {
            operations,
            shapes,
            surroundings,
            twin_blocks: FxHashMap::default(),
            twins_by_look: FxHashMap::default(),
            holders: FxHashMap::default(),
        };
        for link in &links.all {
            let ends = ByVendor::from_fn(|vendor| &operations[vendor][link.ends[vendor] as usize]);
            if comparable(ends.nvidia).is_some() {
                insert(round.twin_blocks.entry(ends.nvidia.block).or_default(), ends.amd.block);
                insert(
                    round.twins_by_look.entry(shapes.nvidia.looks[link.ends.nvidia as usize]).or_default(),
                    link.ends.amd,
                );
            }
        }
        for (index, operation) in (0..).zip(operations.amd) {
            let Some(work) = comparable(operation) else { continue };
            for one in round.traits(Vendor::Hip, index, vec![Trait::CopyOf(index), Trait::Block(operation.block)]) {
                round.holders.entry((work, one)).or_default().push(index);
            }
        }
        round
    }

    fn unlinked(&self) -> impl Iterator<Item = u32> {
        let all = (0..).zip(self.operations.nvidia).zip(&self.surroundings.nvidia.names);
        all.filter(|((_, operation), names)| names.is_empty() && comparable(operation).is_some())
            .map(|((index, _), _)| index)
    }

    fn traits(&self, vendor: Vendor, index: u32, mut traits: Vec<Trait>) -> Vec<Trait> {
        traits.extend(&self.shapes[vendor].traits[index as usize]);
        self.surroundings[vendor].add_traits(index as usize, &mut traits);
        traits.sort_unstable();
        traits.dedup();
        traits
    }

    fn choose(&self, nvidia: u32, lead: f32) -> Option<Choice> {
        let operation = &self.operations.nvidia[nvidia as usize];
        let work = operation.work?;
        let copies = self.twins_by_look.get(&self.shapes.nvidia.looks[nvidia as usize]).map_or(&[][..], Vec::as_slice);
        let blocks = self.twin_blocks.get(&operation.block).into_iter().flatten();
        let linked = copies.iter().map(|&amd| Trait::CopyOf(amd)).chain(blocks.map(|&block| Trait::Block(block)));
        let mut scores: FxHashMap<u32, f32> = FxHashMap::default();
        for one in self.traits(Vendor::Cuda, nvidia, linked.collect()) {
            let holders = self.holders.get(&(work, one)).filter(|holders| holders.len() <= MOST_HOLDERS);
            let Some(holders) = holders else { continue };
            let rivals = if matches!(one, Trait::CopyOf(_)) { copies.len() } else { holders.len() };
            for &amd in holders {
                *scores.entry(amd).or_default() += one.weight() / (rivals as f32).sqrt();
            }
        }
        let top = scores.values().copied().fold(0.0, f32::max);
        let second = scores.values().copied().filter(|&score| score < top).fold(0.0, f32::max);
        let mut best: Vec<u32> = scores.iter().filter(|&(_, &score)| score == top).map(|(&amd, _)| amd).collect();
        best.sort_unstable();
        let (least, lead) = match operation.is_float_arithmetic() {
            true => (LEAST_ARITHMETIC_SCORE, lead.max(LEAST_ARITHMETIC_LEAD)),
            false => (LEAST_SCORE, lead),
        };
        (top >= least && top >= lead * second).then_some(Choice { nvidia, best })
    }
}

fn comparable(operation: &Operation) -> Option<Work> {
    operation.work.filter(|work| work.has_comparable_shape())
}

fn insert(set: &mut Vec<u32>, member: u32) {
    if set.len() < MOST_HOLDERS && !set.contains(&member) {
        set.push(member);
    }
}
