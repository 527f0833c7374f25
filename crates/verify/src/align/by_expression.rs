//! Links the float arithmetic that has no twin of its own to arithmetic of the same expression.
//!
//! Each vendor has its own routine for a division or a sine, with other steps and other values. What the two routines
//! share is the linked operations that they start from and lead to, and their place in the kernel.

use warpwave_schema::ByVendor;
use warpwave_schema::record::{LinkBasis, Vendor};

use super::data_flow::{Operation, Source};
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
#[derive(Clone, Copy, Default)]
struct Landmarks([u64; 8]);

impl Landmarks {
    fn insert(&mut self, name: u32) {
        self.0[name as usize / 64 % 8] |= 1 << (name % 64);
    }

    fn extend(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }

    /// The Jaccard index.
    fn likeness(self, other: Self) -> f32 {
        let count =
            |join: fn(u64, u64) -> u64| self.0.iter().zip(other.0).map(|(&a, b)| join(a, b).count_ones()).sum::<u32>();
        count(|a, b| a & b) as f32 / count(|a, b| a | b).max(1) as f32
    }
}

/// An arithmetic operation, with the nearest landmarks in each direction of the data flow.
struct Step {
    operation: u32,
    inputs: Landmarks,
    outputs: Landmarks,
}

/// Adds to `links`.
pub fn link(operations: ByVendor<&[Operation]>, links: &mut Links) {
    let steps = ByVendor::from_fn(|vendor| steps(vendor, operations[vendor], links));
    let expected = expected_places(&steps, links);
    let mut found = Vec::new();
    for (step, expected) in steps.nvidia.iter().zip(expected).filter(|(step, _)| !links.has_nvidia(step.operation)) {
        let own = &operations.nvidia[step.operation as usize];
        let near = steps.amd.iter().enumerate().skip((expected as usize).saturating_sub(WINDOW)).take(2 * WINDOW);
        let scored = near.filter_map(|(place, other)| {
            let theirs = &operations.amd[other.operation as usize];
            let nearness = 1.0 / (1.0 + (place as f32 - expected).abs() / HALVING_DISTANCE);
            let score = step.inputs.likeness(other.inputs)
                + step.outputs.likeness(other.outputs)
                + PLACE_WEIGHT * nearness
                + FLOPS_WEIGHT * f32::from(own.flops == theirs.flops);
            (theirs.work == own.work).then_some((score, other.operation))
        });
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(score, _)| score >= LEAST_SCORE);
        found.extend(best.map(|(_, amd)| ByVendor { nvidia: step.operation, amd }));
    }
    found.into_iter().for_each(|ends| links.add(ends, LinkBasis::Expression));
}

fn steps(vendor: Vendor, operations: &[Operation], links: &Links) -> Vec<Step> {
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
                    Source::Result(from) => {
                        let reached = landmarks[from as usize].unwrap_or(inputs[from as usize]);
                        inputs[index].extend(reached);
                    }
                    Source::Parameter(offset) => inputs[index].insert(u32::MAX - offset / 4),
                    Source::Constant(_) => {}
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
        .map(|(operation, _)| Step {
            operation,
            inputs: inputs[operation as usize],
            outputs: outputs[operation as usize],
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
    let (start, end) = (ByVendor::default(), steps.as_ref().map(|steps| steps.len() as f32));
    let expected = |(own, step): (usize, &Step)| {
        let next = known.partition_point(|(operation, _)| *operation < step.operation);
        let before = next.checked_sub(1).map_or(start, |last| known[last].1);
        let after = known.get(next).map_or(end, |(_, places)| *places);
        let along = (own as f32 - before.nvidia) / (after.nvidia - before.nvidia).max(1.0);
        before.amd + along * (after.amd - before.amd)
    };
    steps.nvidia.iter().enumerate().map(expected).collect()
}
