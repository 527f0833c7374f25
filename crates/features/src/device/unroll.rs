//! Links the loops of a paired kernel across vendors, and estimates who unrolled how far.
//!
//! Compilers differ in address arithmetic but keep a loop's real work: the bytes it moves, its floating-point
//! operations, barriers and atomics. Two loops correspond if most of these amounts stand in one ratio.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use warpwave_schema::ByVendor;
use warpwave_schema::record::Vendor;

use super::code::Code;
use super::stride;
use super::work::{Unit, Work, is_whole};

/// One loop's counterpart in the paired kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoopLink {
    /// `None` if the other compiler unrolled the loop whole.
    pub twin: Option<u32>,
    /// This loop's work per trip over its counterpart's, where the work tells.
    pub ratio: Option<f64>,
}

/// The counterpart of each loop of a kernel, by the loop's number.
pub type LoopLinks = Vec<Option<LoopLink>>;

/// How far from a loop's own place in the order its twin is looked for.
const WINDOW: usize = 32;

/// A loop of the kernel itself: not one of a subroutine or of the runtime.
struct Candidate<'c> {
    code: &'c Code<'c>,
    id: usize,
    depth: u32,
    parent: Option<u32>,
    work: Work,
    /// The part of that work which is in its inner loops.
    nested: Work,
    /// For a loop without work, the instructions outside its inner loops, and the step of its counters once needed.
    blocks: Vec<Range<usize>>,
    stride: OnceCell<Option<u32>>,
}

impl Candidate<'_> {
    fn stride(&self) -> Option<u32> {
        *self.stride.get_or_init(|| stride::smallest(self.code, self.blocks.iter().cloned().flatten()))
    }
}

/// How well two loops fit, and our work per trip over theirs where the work tells.
#[derive(Clone, Copy)]
struct Fit {
    lead: i32,
    ratio: Option<f64>,
}

fn candidates<'c>(code: &'c Code) -> Vec<Candidate<'c>> {
    let (graph, loops) = (&code.outline.flow.graph, &code.outline.flow.loops);
    let sums = loops.sum(graph, |work: &mut Work, block| work.add(&Work::of(code, block)), Work::add);
    let is_own = |id: usize| {
        let entry = graph.instructions(loops.all()[id].header).start;
        code.own_instructions().contains(&entry) && !code.outline.operations[entry].is_runtime
    };
    let mut all: Vec<Candidate> = Vec::with_capacity(sums.len());
    for (id, (shape, &work)) in loops.all().iter().zip(&sums).enumerate() {
        let (depth, parent, nested) = (shape.depth, shape.parent, Work::default());
        all.push(Candidate { code, id, depth, parent, work, nested, blocks: Vec::new(), stride: OnceCell::new() });
    }
    for (inner, outer) in loops.nesting().filter(|&(inner, _)| is_own(inner)) {
        all[outer].nested.add(&sums[inner]);
    }
    for block in graph.blocks() {
        if let Some(id) = loops.innermost(block).filter(|&id| sums[id as usize].is_none()) {
            all[id as usize].blocks.push(graph.instructions(block));
        }
    }
    all.retain(|candidate| is_own(candidate.id));
    all
}

/// The work of inner loops may be unrolled in its own way, so it has no say in the ratio.
fn fit(our: &Candidate, their: &Candidate) -> Option<Fit> {
    if our.work.is_none() && their.work.is_none() {
        // Loops that only compute on integers have their depth, their place and their counters to go by.
        return (our.depth == their.depth).then_some(Fit { lead: 0, ratio: None });
    }
    let is_inner = |unit: Unit| our.nested[unit] > 0 || their.nested[unit] > 0;
    let outer = |candidate: &Candidate| Work::from_fn(|unit| if is_inner(unit) { 0 } else { candidate.work[unit] });
    let (ours, theirs) = (outer(our), outer(their));
    let agreement = |unit: Unit| if (our.work[unit] == 0) == (their.work[unit] == 0) { 1 } else { -1 };
    let mut fit = Fit { lead: Unit::ALL.into_iter().filter(|&unit| is_inner(unit)).map(agreement).sum(), ratio: None };
    if !(ours.is_none() && theirs.is_none() && our.depth == their.depth) {
        let proportion = ours.over(&theirs)?;
        fit = Fit { lead: fit.lead + proportion.lead, ratio: Some(proportion.ratio) };
    }
    (fit.lead > 0).then_some(fit)
}

/// For each loop of either kernel, its counterpart. An unrolled loop and its remainder both link to one rolled loop,
/// which links back to the one that does most per trip.
pub fn link_loops(codes: ByVendor<&Code>) -> ByVendor<LoopLinks> {
    let mut links = codes.map(|code| vec![None::<LoopLink>; code.outline.flow.loops.all().len()]);
    if links.nvidia.is_empty() && links.amd.is_empty() {
        return links;
    }
    let loops = codes.map(candidates);
    for vendor in Vendor::ALL {
        for (place, &Candidate { id, .. }) in loops[vendor].iter().enumerate() {
            if links[vendor][id].is_some() {
                continue;
            }
            let Some((twin, ratio)) = best_twin(place, &loops[vendor], &loops[vendor.other()]) else { continue };
            // An AMD loop that no NVIDIA loop chose is linked only as a version of a rolled one that AMD unrolled.
            let known = links[vendor.other()][twin].and_then(|link| link.ratio);
            if vendor == Vendor::Hip && !(ratio > Some(1.0) || known.is_some_and(|known| known < 1.0)) {
                continue;
            }
            links[vendor][id] = Some(LoopLink { twin: Some(twin as u32), ratio });
            let back = LoopLink { twin: Some(id as u32), ratio: ratio.map(f64::recip) };
            if links[vendor.other()][twin].is_none_or(|known| back.ratio < known.ratio) {
                links[vendor.other()][twin] = Some(back);
            }
        }
    }
    for vendor in Vendor::ALL {
        link_flattened(&loops[vendor], codes[vendor.other()], &loops[vendor.other()], &mut links[vendor]);
    }
    links
}

fn best_twin(place: usize, ours: &[Candidate], theirs: &[Candidate]) -> Option<(usize, Option<f64>)> {
    let our = &ours[place];
    let centre = (2 * place + 1) * theirs.len() / (2 * ours.len());
    let nearby = theirs.iter().enumerate().skip(centre.saturating_sub(WINDOW)).take(2 * WINDOW);
    let scored = nearby.filter_map(|(their_place, their)| {
        let fit = fit(our, their)?;
        Some(((fit.lead, our.depth == their.depth, Reverse(their_place.abs_diff(centre))), their, fit))
    });
    let (_, twin, fit) = scored.max_by_key(|&(score, ..)| score)?;
    let ratio = if our.work.is_none() && twin.work.is_none() { stride_ratio(our, twin) } else { fit.ratio };
    Some((twin.id, ratio))
}

fn stride_ratio(our: &Candidate, their: &Candidate) -> Option<f64> {
    Some(f64::from(our.stride()?) / f64::from(their.stride()?)).filter(|&ratio| is_whole(ratio))
}

/// A loop without a twin was unrolled whole if the code around it, in the other kernel, has its work several times.
fn link_flattened(ours: &[Candidate], other: &Code, theirs: &[Candidate], links: &mut LoopLinks) {
    let work_of = |loops: &[Candidate], id: u32| {
        let found = loops.binary_search_by_key(&(id as usize), |candidate| candidate.id).ok()?;
        Some(loops[found].work)
    };
    let whole = |code: &Code| Work::of(code, code.own_instructions());
    let kernels = OnceCell::new();
    for our in ours {
        if links[our.id].is_some() {
            continue;
        }
        let around = match our.parent {
            // At the top, the other kernel's loops would blur the count.
            None => theirs.is_empty().then(|| *kernels.get_or_init(|| (whole(our.code), whole(other)))),
            Some(parent) => match links[parent as usize] {
                Some(LoopLink { twin: Some(twin), ratio: Some(1.0) | None }) => {
                    work_of(ours, parent).zip(work_of(theirs, twin))
                }
                _ => None,
            },
        };
        let Some((our_region, their_region)) = around else { continue };
        // Kinds of work that the region also has outside this loop are taken to be the same on both sides.
        let unrolled = Work::from_fn(|unit| match our.work[unit] {
            0 => 0,
            inside => their_region[unit].saturating_sub(our_region[unit].saturating_sub(inside)),
        });
        let is_alone = Unit::ALL.into_iter().any(|unit| our.work[unit] > 0 && our.work[unit] == our_region[unit]);
        if let Some(proportion) = our.work.over(&unrolled).filter(|proportion| is_alone && proportion.ratio <= 0.5) {
            links[our.id] = Some(LoopLink { twin: None, ratio: Some(proportion.ratio) });
        }
    }
}
