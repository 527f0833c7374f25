//! Links the loops of a paired kernel across vendors, and estimates who unrolled how far.
//!
//! Compilers differ in address arithmetic but keep a loop's real work: the bytes it moves, its floating-point
//! operations, barriers and atomics. Two loops correspond if most of these amounts stand in one ratio.

use super::{Code, Op};
use crate::record::Class;

type Work = [u32; 9];

/// One loop's counterpart in the paired kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LoopLink {
    pub twin: u32,
    /// This loop's work over its twin's, where the work tells.
    pub ratio: Option<f64>,
}

/// How far from a loop's own place in the order its twin is looked for.
const WINDOW: usize = 32;

struct Candidate {
    id: usize,
    work: Work,
    depth: u32,
}

fn add_op(work: &mut Work, op: &Op) {
    let bytes = u32::from(op.meaning.bytes);
    let (kind, amount) = match op.class() {
        // AMD loads through the scalar unit what is the same in every lane.
        Class::LoadGlobal | Class::LoadGeneric | Class::LoadConstant => (0, bytes),
        Class::StoreGlobal | Class::StoreGeneric => (1, bytes),
        Class::LoadShared => (2, bytes),
        Class::StoreShared => (3, bytes),
        Class::Fp16 | Class::Fp32 | Class::Fp64 => (4, u32::from(op.meaning.flops)),
        Class::Transcendental => (5, 1),
        Class::Barrier => (6, 1),
        Class::Atomic => (7, 1),
        Class::Matrix | Class::LoadTexture => (8, 1),
        _ => return,
    };
    work[kind] = work[kind].saturating_add(amount);
}

/// The kernel's own loops: not those of its subroutines or of the runtime.
fn candidates(code: &Code) -> Vec<Candidate> {
    let ops = &code.lowered.ops;
    let own = code.lowered.subroutines.first().map_or(ops.len(), |&start| start as usize);
    // NVIDIA's constant loads are mostly kernel parameters, read again in every trip.
    let counts =
        |op: &&Op| !op.is_runtime && (op.class() != Class::LoadConstant || code.isa() == crate::record::Isa::Amdgcn);
    let sums = code.graph.sum_loops(
        |work: &mut Work, block| ops[block].iter().filter(counts).for_each(|op| add_op(work, op)),
        |work, inner| *work = std::array::from_fn(|kind| work[kind].saturating_add(inner[kind])),
    );
    let loops = code.graph.loops.iter().zip(sums).enumerate();
    let is_own = |entry: usize| entry < own && !ops[entry].is_runtime;
    loops
        .filter(|(_, (shape, _))| is_own(code.graph.entry(shape)))
        .map(|(id, (shape, work))| Candidate { id, work, depth: shape.depth })
        .collect()
}

/// The ratio that most kinds of work agree on, and by how many kinds those outnumber the one-sided ones.
fn compare(ours: &Work, theirs: &Work) -> Option<(i32, f64)> {
    let ratio =
        |kind: usize| (ours[kind] > 0 && theirs[kind] > 0).then(|| f64::from(ours[kind]) / f64::from(theirs[kind]));
    let ratios: [Option<f64>; 9] = std::array::from_fn(ratio);
    let one_sided = ours.iter().zip(theirs).filter(|&(&a, &b)| (a == 0) != (b == 0)).count() as i32;
    let votes =
        |one: f64| ratios.iter().flatten().filter(|&&other| (0.8..=1.25).contains(&(other / one))).count() as i32;
    // Among equals, a whole ratio is likelier than a broken one, and the smaller is the safer claim.
    let whole = |one: f64| one.fract() == 0.0 || one.recip().fract() == 0.0;
    let rank = |one: f64| (votes(one), whole(one), -one.ln().abs());
    let best = ratios.iter().flatten().copied().reduce(|a, b| if rank(b) > rank(a) { b } else { a })?;
    Some((votes(best) - one_sided, best)).filter(|&(lead, _)| lead > 0)
}

/// For each loop of either kernel, its counterpart. An unrolled loop and its remainder both link to one rolled loop,
/// which links back to the one that does most per trip.
pub(crate) fn link_loops(codes: [&Code; 2]) -> [Vec<Option<LoopLink>>; 2] {
    let mut links = codes.map(|code| vec![None::<LoopLink>; code.graph.loops.len()]);
    if links.iter().any(Vec::is_empty) {
        return links;
    }
    let [ours, theirs] = codes.map(candidates);
    for (place, our) in ours.iter().enumerate() {
        let centre = (2 * place + 1) * theirs.len() / (2 * ours.len());
        let nearby = theirs.iter().enumerate().skip(centre.saturating_sub(WINDOW)).take(2 * WINDOW);
        let scored = nearby.filter_map(|(their_place, their)| {
            let (lead, ratio) = compare(&our.work, &their.work)?;
            Some(((lead, our.depth == their.depth, usize::MAX - their_place.abs_diff(centre)), their.id, Some(ratio)))
        });
        // Loops that only compute on integers have no work to compare; in the same place, they still correspond.
        let by_place = theirs.get(place).filter(|their| {
            ours.len() == theirs.len() && their.depth == our.depth && [our.work, their.work] == [Work::default(); 2]
        });
        let best = scored.max_by_key(|&(score, ..)| score).map(|(_, id, ratio)| (id, ratio));
        let Some((twin, ratio)) = best.or(by_place.map(|their| (their.id, None))) else { continue };
        links[0][our.id] = Some(LoopLink { twin: twin as u32, ratio });
        let back = LoopLink { twin: our.id as u32, ratio: ratio.map(f64::recip) };
        if links[1][twin].is_none_or(|known| back.ratio < known.ratio) {
            links[1][twin] = Some(back);
        }
    }
    links
}
