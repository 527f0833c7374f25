//! Links the float arithmetic that has no twin of its own to arithmetic of the same expression.
//!
//! Each vendor has its own routine for a division or a sine, with other steps and other values. What the two routines
//! share is the linked operations that they start from and lead to, and their place in the kernel.

use rustc_hash::FxHashMap;
use warpwave_schema::ByVendor;
use warpwave_schema::record::{LinkBasis, Vendor};

use super::data_flow::{Operation, ValueSource};
use super::links::Links;
use super::work::Work;

/// An operation is compared with this many AMD operations on either side of the place where its twin is expected.
const WINDOW: usize = 1024;
/// A twin scores up to 1 for its inputs and 1 for its outputs, and these for its place and for as many FLOPs.
const PLACE_WEIGHT: f32 = 0.5;
const FLOPS_WEIGHT: f32 = 0.1;
/// A best twin with a lower score is no good twin. Place and FLOPs alone do not reach it.
const LEAST_SCORE: f32 = 0.8;
/// A twin that is this many steps from where it is expected gets half of the weight of its place.
const HALVING_DISTANCE: f32 = 20.0;

/// A set of linked operations and parameters, hashed into a few words.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Landmarks([u64; 8]);

impl Landmarks {
    fn insert(&mut self, name: u32) {
        self.0[name as usize / 64 % 8] |= 1 << (name % 64);
    }

    fn extend(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }

    fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

/// The distinct sets of landmarks of a kernel's steps. The steps of one expression mostly have the same.
#[derive(Default)]
struct Sets {
    numbers: FxHashMap<Landmarks, u32>,
    /// Each set with its size.
    all: Vec<(Landmarks, u32)>,
}

impl Sets {
    fn number(&mut self, set: Landmarks) -> u32 {
        *self.numbers.entry(set).or_insert_with(|| {
            self.all.push((set, set.count()));
            self.all.len() as u32 - 1
        })
    }
}

/// For each set, its Jaccard index with the set that it was last compared with.
struct Likenesses<'s> {
    sets: &'s Sets,
    last: Vec<(u32, f32)>,
}

impl<'s> Likenesses<'s> {
    fn new(sets: &'s Sets) -> Self {
        Self { sets, last: vec![(u32::MAX, 0.0); sets.all.len()] }
    }

    #[inline]
    fn of(&mut self, own: u32, other: u32) -> f32 {
        let (compared_with, likeness) = &mut self.last[other as usize];
        if *compared_with != own {
            let [(ours, our_size), (theirs, their_size)] = [own, other].map(|set| &self.sets.all[set as usize]);
            let shared = Landmarks(std::array::from_fn(|word| ours.0[word] & theirs.0[word])).count();
            *likeness = shared as f32 / (our_size + their_size - shared).max(1) as f32;
            *compared_with = own;
        }
        *likeness
    }
}

/// An arithmetic operation, with the set of the nearest landmarks in each direction of the data flow.
struct Step {
    operation: u32,
    work: Option<Work>,
    flops: u8,
    inputs: u32,
    outputs: u32,
}

/// Adds to `links`.
pub fn link(operations: ByVendor<&[Operation]>, links: &mut Links) {
    if !(0..).zip(operations.nvidia).any(|(index, it)| it.is_float_arithmetic() && !links.has_nvidia(index)) {
        return;
    }
    let mut sets = Sets::default();
    let steps = ByVendor {
        nvidia: steps(Vendor::Cuda, operations.nvidia, links, &mut sets),
        amd: steps(Vendor::Hip, operations.amd, links, &mut sets),
    };
    let mut inputs = Likenesses::new(&sets);
    let mut outputs = Likenesses::new(&sets);
    let expected = expected_places(&steps, links);
    let mut found = Vec::new();
    for (own, expected) in steps.nvidia.iter().zip(expected).filter(|(step, _)| !links.has_nvidia(step.operation)) {
        let first = (expected as usize).saturating_sub(WINDOW).min(steps.amd.len());
        let near = &steps.amd[first..steps.amd.len().min(first + 2 * WINDOW)];
        let mut best = None;
        let mut best_score = LEAST_SCORE;
        for (place, other) in (first..).zip(near) {
            if other.work != own.work {
                continue;
            }
            let shared = inputs.of(own.inputs, other.inputs) + outputs.of(own.outputs, other.outputs);
            if shared + PLACE_WEIGHT + FLOPS_WEIGHT < best_score {
                continue;
            }
            let nearness = 1.0 / (1.0 + (place as f32 - expected).abs() / HALVING_DISTANCE);
            let score = shared + PLACE_WEIGHT * nearness + FLOPS_WEIGHT * f32::from(own.flops == other.flops);
            if score >= best_score {
                best_score = score;
                best = Some(other.operation);
            }
        }
        found.extend(best.map(|amd| ByVendor { nvidia: own.operation, amd }));
    }
    found.into_iter().for_each(|ends| links.add(ends, LinkBasis::Expression));
}

fn steps(vendor: Vendor, operations: &[Operation], links: &Links, sets: &mut Sets) -> Vec<Step> {
    // A landmark goes by its AMD end. Two routines can agree in an integer by chance, so those are none.
    let landmark = |(index, operation): (u32, &Operation)| {
        let twins = &links.twins[vendor][index as usize];
        let mut names = Landmarks::default();
        twins.iter().for_each(|&twin| names.insert(if vendor == Vendor::Hip { index } else { twin }));
        (!twins.is_empty() && operation.work.is_some_and(Work::has_comparable_shape)).then_some(names)
    };
    let landmarks: Vec<Option<Landmarks>> = (0..).zip(operations).map(landmark).collect();
    let mut inputs = vec![Landmarks::default(); operations.len()];
    let mut outputs: Vec<Landmarks> = landmarks.iter().map(|own| own.unwrap_or_default()).collect();
    // The second pass carries them round loops.
    for _ in 0..2 {
        for (index, operation) in operations.iter().enumerate() {
            for source in &operation.values {
                match *source {
                    ValueSource::Result(from) => {
                        let reached = landmarks[from as usize].unwrap_or(inputs[from as usize]);
                        inputs[index].extend(reached);
                    }
                    ValueSource::Parameter(offset) => inputs[index].insert(u32::MAX - offset / 4),
                    ValueSource::Constant(_) => {}
                }
            }
        }
        for (index, operation) in operations.iter().enumerate().rev().filter(|(index, _)| landmarks[*index].is_none()) {
            for &user in &operation.users {
                let reached = outputs[user as usize];
                outputs[index].extend(reached);
            }
        }
    }
    let arithmetic = (0..).zip(operations).filter(|(_, operation)| operation.is_float_arithmetic());
    arithmetic
        .map(|(operation, &Operation { work, flops, .. })| Step {
            operation,
            work,
            flops,
            inputs: sets.number(inputs[operation as usize]),
            outputs: sets.number(outputs[operation as usize]),
        })
        .collect()
}

/// For each SASS step, where among the AMD steps the links on both sides of it would put its twin.
fn expected_places(steps: &ByVendor<Vec<Step>>, links: &Links) -> Vec<f32> {
    let place =
        |vendor: Vendor, operation: u32| steps[vendor].partition_point(|step| step.operation < operation) as f32;
    let places = |ends: ByVendor<u32>| ByVendor::from_fn(|vendor| place(vendor, ends[vendor]));
    let mut known: Vec<_> = links.all.iter().map(|link| (link.ends.nvidia, places(link.ends))).collect();
    known.sort_by_key(|(operation, _)| *operation);
    let start = ByVendor::default();
    let end = steps.as_ref().map(|steps| steps.len() as f32);
    let expected = |(own, step): (usize, &Step)| {
        let next = known.partition_point(|(operation, _)| *operation < step.operation);
        let before = next.checked_sub(1).map_or(start, |last| known[last].1);
        let after = known.get(next).map_or(end, |(_, places)| *places);
        let along = (own as f32 - before.nvidia) / (after.nvidia - before.nvidia).max(1.0);
        before.amd + along * (after.amd - before.amd)
    };
    steps.nvidia.iter().enumerate().map(expected).collect()
}
