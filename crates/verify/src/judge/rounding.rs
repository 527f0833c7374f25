//! Whether rounding explains the values that are not equal.
//!
//! No fixed tolerance suits both a single product and a long sum that cancels. So the launch is repeated with every
//! rounded result moved by a unit in the last place, and each value may differ by a few times as far as it then moves.

use rustc_hash::FxHashSet;
use warpwave_machine::{Format, Memory, PAGE_BYTES, Run};
use warpwave_schema::record::InputKind;

use super::Trial;
use super::mismatch::Mismatch;
use crate::element::Element;
use crate::pair::Disturbance;
use crate::policy::{
    BIAS_MARGIN, DIRECTED_ONE_IN, FIRST_NOISY_RUNS, LEAST_BIASED, NOISE_MARGIN, NOISY_RUNS, STRAY_ONE_IN,
    UNSTABLE_SHARE, candidates_units, free_units, negligible,
};
use crate::sides::{Side, Sides};

/// What the unequal values of a launch come to.
pub(super) enum Weighed {
    Rounding,
    /// They depend so much on rounding that they say nothing.
    Unstable,
    /// Each could be rounding, but they all lie to one side.
    Biased(Mismatch),
    Different(Mismatch),
}

/// The size of the values that the reference stored to one page.
#[derive(Clone, Copy, Debug, Default)]
struct Neighbours {
    median: f64,
    largest: f64,
}

/// An unequal value, with what is known of its rounding.
#[derive(Clone, Copy, Debug)]
struct Gap {
    mismatch: Mismatch,
    /// How far the two values lie apart.
    width: f64,
    /// The furthest that other rounding has moved each side's value.
    moved: Sides<f64>,
    /// Whether it is allowed whatever the rounding.
    is_close: bool,
    neighbours: Neighbours,
}

/// What accounts for a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Account {
    Rounding,
    /// The reference's value jumps when it is rounded otherwise.
    ReferenceJumps,
    /// Only the candidate's does.
    CandidateJumps,
    /// It is small beside the value or its neighbours. Noise misses a rounded value that looks exact.
    Small,
    Nothing,
}

/// The distance from a float of this size to the next.
fn unit(format: Format, size: f64) -> f64 {
    let binade = f64::from_bits(size.to_bits() & Format::F64.infinity());
    binade.max(format.value(format.smallest_normal())) / (1u64 << format.fraction_bits()) as f64
}

/// How far two values lie apart. Integers, infinities and NaNs that are not equal lie infinitely far apart.
fn distance(element: Element, one: u64, other: u64) -> f64 {
    match element.format() {
        _ if one == other => 0.0,
        Some(format) if format.is_finite(one) && format.is_finite(other) => {
            (format.value(one) - format.value(other)).abs()
        }
        _ => f64::INFINITY,
    }
}

impl Gap {
    fn new(mismatch: Mismatch, is_close: bool) -> Self {
        let width = distance(mismatch.field.element, mismatch.bits.reference, mismatch.bits.candidate);
        Self { mismatch, width, moved: Sides::default(), is_close, neighbours: Neighbours::default() }
    }

    /// `units` in the last place of a float of this `size`. An integer has no such allowance.
    fn allowance(&self, units: fn(Format) -> f64, size: f64) -> f64 {
        self.mismatch.field.element.format().map_or(0.0, |format| units(format) * unit(format, size))
    }

    /// How far rounding moves it, as far as that may be held in the candidate's favour.
    fn noise(&self) -> f64 {
        let most = self.allowance(candidates_units, self.neighbours.largest) / NOISE_MARGIN;
        self.moved.reference.max(self.moved.candidate.min(most))
    }

    fn is_small(&self) -> bool {
        let size = self.mismatch.field.element.value(self.mismatch.bits.reference);
        self.width.is_finite() && self.width <= self.allowance(candidates_units, size.abs().max(self.neighbours.median))
    }

    fn account(&self) -> Account {
        let is_within = |moved: f64| self.width <= NOISE_MARGIN * moved;
        if self.is_close {
            Account::Rounding
        } else if is_within(self.noise()) {
            let jumps = self.moved.reference > UNSTABLE_SHARE * self.neighbours.largest;
            if jumps { Account::ReferenceJumps } else { Account::Rounding }
        } else if is_within(self.moved.candidate) {
            Account::CandidateJumps
        } else if self.is_small() {
            Account::Small
        } else {
            Account::Nothing
        }
    }
}

/// The indices of distinct floats of one buffer that all err one way, up or down, outwards or inwards, if enough do.
fn one_sided(gaps: &[Gap]) -> Vec<usize> {
    let mut start = 0;
    for buffer in gaps.chunk_by(|one, other| one.mismatch.region == other.mismatch.region) {
        let mut finite: Vec<usize> = (start..start + buffer.len()).filter(|&at| gaps[at].width.is_finite()).collect();
        start += buffer.len();
        finite.sort_by_key(|&at| gaps[at].mismatch.bits.reference);
        finite.dedup_by_key(|at| gaps[*at].mismatch.bits.reference);
        for measure in [std::convert::identity, f64::abs] {
            let value = |at: usize, side| measure(gaps[at].mismatch.field.element.value(gaps[at].mismatch.bits[side]));
            let above = finite.iter().filter(|&&at| value(at, Side::Candidate) > value(at, Side::Reference)).count();
            let against = above.min(finite.len() - above);
            if finite.len() >= LEAST_BIASED * (1 + against) {
                return finite;
            }
        }
    }
    Vec::new()
}

/// What the accounts of all gaps come to, where the reference stored `stored` values.
fn conclude(gaps: &[Gap], stored: u64) -> Weighed {
    let count = |account| gaps.iter().filter(|gap| gap.account() == account).count() as u64;
    let few = stored / STRAY_ONE_IN;
    let mut counted = vec![Account::Nothing];
    let small = gaps.iter().filter(|gap| gap.account() == Account::Small);
    let distinct = small.map(|gap| gap.mismatch.bits.reference).collect::<FxHashSet<_>>().len() as u64;
    counted.extend((distinct > few.max(1)).then_some(Account::Small));
    counted.extend((count(Account::CandidateJumps) > few).then_some(Account::CandidateJumps));
    let open: Vec<_> = gaps.iter().filter(|gap| counted.contains(&gap.account())).map(|gap| gap.mismatch).collect();
    let jumps = count(Account::ReferenceJumps);
    match open.iter().min_by_key(|mismatch| !mismatch.is_firm) {
        // Where most values jump, it is only by chance that the noise missed the rest.
        Some(&mismatch) if open.len() as u64 > jumps => Weighed::Different(mismatch),
        None if jumps <= few => Weighed::Rounding,
        _ => Weighed::Unstable,
    }
}

fn neighbours(mismatch: &Mismatch, format: Format, memory: &Memory) -> Neighbours {
    let element = Element::Float(format);
    let start = mismatch.field.offset & -(PAGE_BYTES as i64);
    let mut page = [0; PAGE_BYTES];
    memory.read(mismatch.region, start, &mut page);
    let places = (0..PAGE_BYTES).step_by(element.bytes());
    let written = places.filter(|&at| memory.writer(mismatch.region, start + at as i64).is_some());
    let sizes = written.map(|at| format.value(element.read(&page[at..])).abs());
    let mut sizes: Vec<f64> = sizes.filter(|size| size.is_finite()).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    let size = |at: usize| sizes.get(at).copied().unwrap_or(0.0);
    let last = sizes.len().saturating_sub(1);
    Neighbours { median: size(last / 2), largest: size(last) }
}

/// Whether a run mostly did not round to nearest. The math library does so too, but for one operation in ten.
fn rounds_in_one_direction(run: &Run) -> bool {
    let lanes = run.counts.iter().map(|count| count.threads).sum::<u64>() / run.steps.max(1);
    run.directed_roundings > 0 && DIRECTED_ONE_IN * run.directed_roundings * lanes >= run.flops
}

impl Trial<'_> {
    fn has_rounded(&self) -> bool {
        self.executions.iter().any(|execution| execution.run.flops > 0)
    }

    /// Whether a float's error does not count at all, not even among many of one sign.
    fn is_ignored(&self, mismatch: &Mismatch) -> bool {
        let Some(format) = mismatch.field.element.format() else { return false };
        let sizes = Sides::from_fn(|side| format.value(mismatch.bits[side]).abs());
        let width = Gap::new(*mismatch, false).width;
        let larger = sizes.reference.max(sizes.candidate);
        let has = |kind| self.terms.kind == kind || self.terms.kind == InputKind::Given;
        // Atomic additions flush denormals on one vendor's hardware alone.
        let may_flush = !has(InputKind::Denormals) || !mismatch.is_firm;
        let is_nan_and_infinity = sizes.iter().any(|it| it.is_nan()) && sizes.iter().any(|it| it.is_infinite());
        width.is_finite() && width <= self.terms.tolerance * larger
            || self.has_rounded()
                && (may_flush && width <= negligible(format) || is_nan_and_infinity && !has(InputKind::Nan))
    }

    /// Whether two floats agree without a look at how they were rounded.
    pub(super) fn is_close(&self, mismatch: &Mismatch) -> bool {
        let gap = Gap::new(*mismatch, false);
        let size = mismatch.field.element.value(mismatch.bits.reference);
        self.is_ignored(mismatch)
            || self.has_rounded() && gap.width.is_finite() && gap.width <= gap.allowance(free_units, size)
    }

    pub(super) fn weigh(&self, unequal: Vec<Mismatch>) -> Weighed {
        let counted = unequal.into_iter().filter(|mismatch| !self.is_ignored(mismatch));
        let mut gaps: Vec<Gap> = counted.map(|mismatch| Gap::new(mismatch, self.is_close(&mismatch))).collect();
        let leaning = one_sided(&gaps);
        if leaning.is_empty() {
            gaps.retain(|gap| !gap.is_close);
        }
        let page = |gap: &Gap| (gap.mismatch.region, gap.mismatch.field.offset.div_euclid(PAGE_BYTES as i64));
        let is_alike = |one: &Gap, other: &Gap| one.mismatch.field.element == other.mismatch.field.element;
        for run in gaps.chunk_by_mut(|one, other| page(one) == page(other) && is_alike(one, other)) {
            let Some(format) = run[0].mismatch.field.element.format() else { continue };
            let neighbours = neighbours(&run[0].mismatch, format, &self.executions.reference.memory);
            for gap in run {
                gap.neighbours = neighbours;
                // The user's tolerance holds for what cancellation left, too.
                gap.is_close |= gap.width <= self.terms.tolerance * neighbours.median;
            }
        }
        // Where one side alone rounds in a fixed direction, even a single unit is no accident.
        let directed = Sides::from_fn(|side| rounds_in_one_direction(&self.executions[side].run));
        let margin = if directed.reference == directed.candidate { BIAS_MARGIN } else { 0.0 };
        let is_biased = |gaps: &[Gap]| {
            2 * leaning.iter().filter(|&&at| gaps[at].width > margin * gaps[at].noise()).count() > leaning.len()
        };
        let is_open = |gap: &&Gap| !matches!(gap.account(), Account::Rounding | Account::ReferenceJumps);
        let at_first = gaps.iter().filter(is_open).count();
        for (seed, side) in (0..NOISY_RUNS).zip(Side::BOTH.into_iter().cycle()).filter(|_| self.has_rounded()) {
            let open = gaps.iter().filter(is_open).count();
            let is_hopeless = seed >= FIRST_NOISY_RUNS && open == at_first && open >= LEAST_BIASED;
            if open == 0 && !is_biased(&gaps) || is_hopeless {
                break;
            }
            self.disturb(side, seed, &mut gaps);
        }
        if let Some(gap) = gaps.iter().find(|gap| !gap.is_close && gap.mismatch.is_firm && !self.has_rounded()) {
            return Weighed::Different(gap.mismatch);
        }
        match conclude(&gaps, self.executions.reference.run.global.stored / 4) {
            Weighed::Rounding if is_biased(&gaps) => Weighed::Biased(gaps[leaning[0]].mismatch),
            weighed => weighed,
        }
    }

    /// Runs one side again with other rounding, and notes how far each value moves.
    fn disturb(&self, side: Side, seed: u32, gaps: &mut [Gap]) {
        let again = self.again(side, Disturbance::Noise(seed));
        for Gap { mismatch, moved, .. } in gaps.iter_mut().filter(|_| again.run.stop.is_none()) {
            let distance = distance(mismatch.field.element, mismatch.bits[side], mismatch.read(&again.memory));
            moved[side] = moved[side].max(distance);
        }
    }
}
