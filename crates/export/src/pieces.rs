//! Cuts a kernel that is over the budget into pieces whose two sides do the same work.
//!
//! A cut goes just after two linked instructions that stand in step. Of those near the middle, the best is the one that
//! the fewest links cross, and then the one that is outside loops and between blocks.

use std::ops::Range;

use warpwave_analysis::view::{InstructionView, PairView};
use warpwave_call::Result;
use warpwave_formats::{amdgcn, offset_of, sass};
use warpwave_schema::ByVendor;
use warpwave_schema::record::{Class, Vendor};

use crate::reason::Reason;

/// What a cut costs beside the links that cross it: for each loop around it, and for each side's block that it parts.
const LOOP_COST: f64 = 4.0;
const BLOCK_COST: f64 = 2.0;
/// What it costs to cut at a piece's very end, and not in its middle.
const IMBALANCE_COST: f64 = 24.0;

/// A place to cut both texts.
#[derive(Clone, Copy)]
struct Cut {
    bytes: ByVendor<usize>,
    cost: f64,
}

/// The pieces of a pair's two texts in order, each made by `make`, which also tells if it is over the budget.
pub(crate) fn cut<T>(
    view: &PairView,
    texts: ByVendor<&str>,
    make: impl Fn(ByVendor<&str>) -> Result<Result<T, Reason>>,
) -> Result<Result<Vec<T>, Reason>> {
    let cuts = cuts(view, texts);
    let mut pieces = Vec::new();
    let mut to_do: Vec<(ByVendor<Range<usize>>, &[Cut])> = vec![(texts.map(|text| 0..text.len()), &cuts)];
    while let Some((spans, cuts)) = to_do.pop() {
        match make(ByVendor::from_fn(|vendor| &texts[vendor][spans[vendor].clone()]))? {
            Ok(piece) => pieces.push(piece),
            Err(Reason::Lines | Reason::Tokens) => {
                let Some(best) = best_cut(&spans, cuts) else { return Ok(Err(Reason::NoPieces)) };
                let at = cuts[best].bytes;
                to_do.push((ByVendor::from_fn(|vendor| at[vendor]..spans[vendor].end), &cuts[best + 1..]));
                to_do.push((ByVendor::from_fn(|vendor| spans[vendor].start..at[vendor]), &cuts[..best]));
            }
            Err(reason) => return Ok(Err(reason)),
        }
    }
    Ok(Ok(pieces))
}

fn best_cut(spans: &ByVendor<Range<usize>>, cuts: &[Cut]) -> Option<usize> {
    let cost = |cut: &Cut| {
        let before: usize = spans.iter().map(|(vendor, span)| cut.bytes[vendor] - span.start).sum();
        let share = before as f64 / (spans.nvidia.len() + spans.amd.len()) as f64;
        cut.cost + IMBALANCE_COST * (2.0 * share - 1.0).powi(2)
    };
    (0..cuts.len()).min_by(|&a, &b| cost(&cuts[a]).total_cmp(&cost(&cuts[b])))
}

/// The places to cut, rising on both sides. There is one between every two links that are in step.
fn cuts(view: &PairView, texts: ByVendor<&str>) -> Vec<Cut> {
    let starts = ByVendor::from_fn(|vendor| instruction_starts(vendor, texts[vendor]));
    let Some(listings) = view.listings.as_ref().map(Option::as_ref).both() else { return Vec::new() };
    let instructions = listings.map(|listing| &listing.instructions[..]);
    if starts.iter().any(|(vendor, starts)| starts.len() < instructions[vendor].len()) {
        return Vec::new();
    }
    // Address arithmetic is hoisted freely, so it is no reason against a cut.
    let work = view.links.iter().filter(|link| instructions.nvidia[link.sass_index as usize].class != Class::Integer);
    let work: Vec<ByVendor<usize>> = work.map(|link| link.indices().map(|index| index as usize)).collect();
    let linked = view.steps.iter().filter(|step| step.is_linked).filter_map(|step| step.indices().both());
    let linked: Vec<ByVendor<usize>> = linked.map(|indices| indices.map(|index| index as usize)).collect();
    let between = |links: &[ByVendor<usize>]| {
        ByVendor::from_fn(|vendor| {
            let cost = |index: &usize| side_cost(instructions[vendor], *index);
            (links[0][vendor] + 1..=links[1][vendor]).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default()
        })
    };
    let places: Vec<ByVendor<usize>> = linked.windows(2).map(between).collect();
    // A link crosses the cuts from the first that is past one of its ends, up to the first that is past both.
    let mut changes = vec![0; places.len() + 1];
    for link in work {
        let past = ByVendor::from_fn(|vendor| places.partition_point(|at| at[vendor] <= link[vendor]));
        changes[past.nvidia.min(past.amd)] += 1;
        changes[past.nvidia.max(past.amd)] -= 1;
    }
    let mut crossing = 0;
    let cut = |(at, change): (ByVendor<usize>, i32)| {
        crossing += change;
        let sides: f64 = at.iter().map(|(vendor, &index)| side_cost(instructions[vendor], index)).sum();
        Cut { bytes: ByVendor::from_fn(|vendor| starts[vendor][at[vendor]]), cost: f64::from(crossing) + sides }
    };
    places.into_iter().zip(changes).map(cut).collect()
}

/// What it costs to cut one listing before the instruction at `index`.
fn side_cost(instructions: &[InstructionView], index: usize) -> f64 {
    let (before, after) = (&instructions[index - 1], &instructions[index]);
    let loops = f64::from(before.loop_depth.min(after.loop_depth));
    LOOP_COST * loops + if before.block == after.block { BLOCK_COST } else { 0.0 }
}

/// For each instruction of a text's first function, where its line starts, or the labels and comments above it do.
fn instruction_starts(vendor: Vendor, text: &str) -> Vec<usize> {
    // The last thing that each instruction has in the text. A SASS encoding can take a second line.
    let ends: Vec<&str> = match vendor {
        Vendor::Cuda => {
            let instructions = sass::parse(text).functions.into_iter().take(1).flat_map(|it| it.instructions);
            instructions
                .map(|one| Some(one.encoding()[1]).filter(|word| !word.is_empty()).unwrap_or(one.text))
                .collect()
        }
        Vendor::Hip => {
            let instructions = amdgcn::parse(text).functions.into_iter().take(1).flat_map(|it| it.instructions);
            instructions.filter(|one| !one.is_second_half).map(|one| one.mnemonic).collect()
        }
    };
    let next_line = |part: &&str| {
        let at = offset_of(text, part);
        text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
    };
    [0].into_iter().chain(ends.iter().map(next_line)).take(ends.len()).collect()
}
