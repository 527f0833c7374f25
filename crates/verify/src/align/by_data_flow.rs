//! Links the operations that no run has linked, by the traits that they share.
//!
//! Each round links the SASS operations that have one clearly best twin. Those links are traits of their neighbours in
//! the next round, so links spread outwards from what is certain.

use rustc_hash::FxHashMap;
use warpwave_schema::ByVendor;
use warpwave_schema::record::LinkBasis;

use super::data_flow::Operation;
use super::decode::Few;
use super::links::{Link, Links};
use super::surroundings::{Neighbour, NeighbourHolders, Surroundings};
use super::traits::{Shapes, Trait, used_parameters};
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
/// How much it says that an operation looks just like a SASS operation that is linked to this twin, and to no other.
const COPY_WEIGHT: f32 = 4.0;

/// Adds to `links`.
pub fn link(operations: ByVendor<&[Operation]>, links: &mut Links) {
    let shared_parameters = used_parameters(operations.nvidia) & used_parameters(operations.amd);
    let shapes = operations.map(|operations| Shapes::new(operations, shared_parameters));
    let holders = holders(operations.amd, &shapes.amd);
    let mut chooser = Chooser::new(operations, &shapes.nvidia, &holders, links);
    let mut choices = Vec::new();
    let mut links_seen = None;
    for lead in LEADS {
        // A round that linked nothing leaves every score as it was.
        if links_seen != Some(links.all.len()) {
            chooser.learn(&links.all[links_seen.unwrap_or(0)..]);
            choices = chooser.choices(links);
            links_seen = Some(links.all.len());
        }
        let is_clear = |choice: &&Choice| choice.is_clear(&operations.nvidia[choice.nvidia as usize], lead);
        for ends in resolve(choices.iter().filter(is_clear).collect()) {
            links.add(ends, LinkBasis::DataFlow);
        }
    }
}

/// The AMD operations that suit a SASS operation best, and equally well.
struct Choice {
    nvidia: u32,
    best: Few<u32>,
    /// Their score, and the next lower one.
    top: f32,
    second: f32,
}

impl Choice {
    fn is_clear(&self, operation: &Operation, lead: f32) -> bool {
        let (least, lead) = match operation.is_float_arithmetic() {
            true => (LEAST_ARITHMETIC_SCORE, lead.max(LEAST_ARITHMETIC_LEAD)),
            false => (LEAST_SCORE, lead),
        };
        self.top >= least && self.top >= lead * self.second
    }
}

/// Takes each single best twin. Where as many SASS operations as AMD ones are tied among themselves, their order decides.
fn resolve(mut choices: Vec<&Choice>) -> Vec<ByVendor<u32>> {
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

/// The AMD operations of each kind that have each trait, unless they are too many.
type Holders = FxHashMap<(Work, Trait), Few<u32>>;

fn holders(operations: &[Operation], shapes: &Shapes) -> Holders {
    let mut holders = Holders::with_capacity_and_hasher(operations.len(), Default::default());
    for ((index, operation), traits) in (0..).zip(operations).zip(&shapes.traits) {
        let Some(work) = comparable(operation) else { continue };
        for &one in traits.iter().chain([&Trait::Block(operation.block)]) {
            holders.entry((work, one)).or_default().push(index);
        }
    }
    holders.retain(|_, holders| holders.len() <= MOST_HOLDERS);
    holders
}

/// A SASS operation that has no link yet.
struct Unlinked<'k> {
    index: u32,
    work: Work,
    /// For each trait of its shape, the AMD operations that have it too, and what each of them gains.
    alike: Few<(&'k [u32], f32)>,
}

/// What each of so many rivals gains from a trait of this weight.
fn share(weight: f32, rivals: usize) -> f32 {
    weight / (rivals as f32).sqrt()
}

/// How well each AMD operation suits one SASS operation.
struct Scores {
    of: Vec<f32>,
    scored: Vec<u32>,
}

impl Scores {
    fn add(&mut self, holders: impl IntoIterator<Item = u32>, gain: f32) {
        for amd in holders {
            let score = &mut self.of[amd as usize];
            if *score == 0.0 {
                self.scored.push(amd);
            }
            *score += gain;
        }
    }

    /// The best, unless none is good. It leaves the scores at zero.
    fn take_choice(&mut self, nvidia: u32) -> Option<Choice> {
        let mut choice = Choice { nvidia, best: Few::new(), top: 0.0, second: 0.0 };
        for amd in self.scored.drain(..) {
            let score = std::mem::take(&mut self.of[amd as usize]);
            if score > choice.top {
                choice.second = std::mem::replace(&mut choice.top, score);
                choice.best.clear();
            }
            if score == choice.top {
                choice.best.push(amd);
            } else if score > choice.second {
                choice.second = score;
            }
        }
        choice.best.sort_unstable();
        (choice.top >= LEAST_SCORE).then_some(choice)
    }
}

/// Scores the twins of the unlinked operations, round after round.
struct Chooser<'k> {
    operations: ByVendor<&'k [Operation]>,
    looks: &'k [u64],
    holders: &'k Holders,
    /// By their kind of work.
    unlinked: Vec<Unlinked<'k>>,
    /// For each SASS block, the AMD blocks that it has links into.
    twin_blocks: FxHashMap<u32, Vec<u32>>,
    /// For each look of a linked SASS operation, the twins of all that have it.
    twins_by_look: FxHashMap<u64, Vec<u32>>,
    surroundings: ByVendor<Surroundings>,
    neighbour_holders: NeighbourHolders,
    scores: Scores,
}

impl<'k> Chooser<'k> {
    fn new(operations: ByVendor<&'k [Operation]>, shapes: &'k Shapes, holders: &'k Holders, links: &Links) -> Self {
        let unlinked = |(index, operation): (u32, &Operation)| {
            let work = comparable(operation).filter(|_| !links.has_nvidia(index))?;
            let alike = |&one: &Trait| holders.get(&(work, one)).map(|all| (&all[..], share(one.weight(), all.len())));
            Some(Unlinked { index, work, alike: shapes.traits[index as usize].iter().filter_map(alike).collect() })
        };
        let mut unlinked: Vec<Unlinked> = (0..).zip(operations.nvidia).filter_map(unlinked).collect();
        unlinked.sort_by_key(|one| one.work);
        Self {
            operations,
            looks: &shapes.looks,
            holders,
            unlinked,
            twin_blocks: FxHashMap::default(),
            twins_by_look: FxHashMap::default(),
            surroundings: ByVendor::from_fn(|vendor| Surroundings::new(vendor, operations[vendor])),
            neighbour_holders: NeighbourHolders::new(operations.amd.len()),
            scores: Scores { of: vec![0.0; operations.amd.len()], scored: Vec::new() },
        }
    }

    fn learn(&mut self, new_links: &[Link]) {
        for link in new_links {
            let ends = ByVendor::from_fn(|vendor| &self.operations[vendor][link.ends[vendor] as usize]);
            if comparable(ends.nvidia).is_some() {
                insert(self.twin_blocks.entry(ends.nvidia.block).or_default(), ends.amd.block);
                insert(self.twins_by_look.entry(self.looks[link.ends.nvidia as usize]).or_default(), link.ends.amd);
            }
        }
    }

    /// In the order of the SASS operations.
    fn choices(&mut self, links: &Links) -> Vec<Choice> {
        let mut unlinked = std::mem::take(&mut self.unlinked);
        unlinked.retain(|one| !links.has_nvidia(one.index));
        let mut choices = Vec::new();
        let mut neighbours = Vec::new();
        for alike in unlinked.chunk_by(|one, next| one.work == next.work) {
            self.neighbour_holders.clear();
            for (amd, _) in (0..).zip(self.operations.amd).filter(|(_, it)| it.work == Some(alike[0].work)) {
                self.surroundings.amd.find(amd, links, |neighbour| self.neighbour_holders.add(neighbour, amd));
            }
            for one in alike {
                neighbours.clear();
                self.surroundings.nvidia.find(one.index, links, |neighbour| neighbours.push(neighbour));
                neighbours.sort_unstable();
                neighbours.dedup();
                choices.extend(self.choose(one, &neighbours));
            }
        }
        self.unlinked = unlinked;
        choices.sort_unstable_by_key(|choice| choice.nvidia);
        choices
    }

    /// The gains are added in a fixed order, so that operations with the same traits have the very same score.
    fn choose(&mut self, one: &Unlinked, neighbours: &[Neighbour]) -> Option<Choice> {
        let copies = self.twins_by_look.get(&self.looks[one.index as usize]).map_or(&[][..], Vec::as_slice);
        let does_the_work = |&amd: &u32| self.operations.amd[amd as usize].work == Some(one.work);
        self.scores.add(copies.iter().copied().filter(does_the_work), share(COPY_WEIGHT, copies.len()));
        for &neighbour in neighbours {
            let rivals = self.neighbour_holders.count(neighbour);
            if (1..=MOST_HOLDERS).contains(&rivals) {
                self.scores.add(self.neighbour_holders.of(neighbour), share(neighbour.weight(), rivals));
            }
        }
        for &block in self.twin_blocks.get(&self.operations.nvidia[one.index as usize].block).into_iter().flatten() {
            if let Some(holders) = self.holders.get(&(one.work, Trait::Block(block))) {
                self.scores.add(holders.iter().copied(), share(Trait::Block(block).weight(), holders.len()));
            }
        }
        one.alike.iter().for_each(|&(holders, gain)| self.scores.add(holders.iter().copied(), gain));
        self.scores.take_choice(one.index)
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
