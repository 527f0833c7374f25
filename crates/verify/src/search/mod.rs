//! Seeks a launch that tells two kernels apart.
//!
//! The search first finds a launch in which both agree ([`opening`]). It then changes one thing about that launch at a
//! time, by a fixed [`schedule`] and as the kernels' comparisons suggest ([`aims`]). A difference is shrunk and tried
//! on the whole grid before it counts ([`confirm`]). [`evidence`] adds the launches up.

mod aims;
mod confirm;
mod evidence;
mod growth;
mod long_words;
mod opening;
mod outside;
mod schedule;
#[cfg(test)]
mod tests;
mod verdict;

pub use verdict::compare;
use warpwave_machine::{HazardKind, PAGE_BYTES, Region, Run, Stop, TracerPair, Traffic};
use warpwave_schema::Settings;
use warpwave_schema::record::InputKind;

use self::aims::Aims;
use self::evidence::Evidence;
use self::growth::Bound;
use crate::assessment::Watcher;
use crate::inputs::{Case, Grain, LaunchSite, Others, Portion, Shape, mix, within};
use crate::judge::{Discrepancy, Outcome, Terms, Trial, certain_hazards};
use crate::pair::{Disturbance, Execution, Pair, Runnable};
use crate::policy::{
    self, ALIGNMENT, BUDGET, DECIDING_STEPS, LEAST_THREADS, LONE_THREADS, ORDER_CHECKS, SPARE_STEPS, STEP_SLACK,
};
use crate::reason::Cause;
use crate::sides::{Side, Sides};

/// A launch that was made.
#[derive(Clone)]
struct Launched {
    case: Case,
    shapes: Sides<Shape>,
    kind: InputKind,
    outcome: Outcome,
    runs: Sides<Run>,
    /// How many instructions of both kernels it reached.
    reach: usize,
    /// What its two runs cost, without their repetitions.
    work: u64,
    /// The pages of memory that the reference used.
    pages: usize,
    /// The furthest offset in a buffer at which one of those pages ends.
    furthest: i64,
    /// The regions that it stored to.
    written: Vec<Region>,
}

impl Launched {
    fn grain(&self) -> Grain {
        self.shapes.reference.grain_of(&self.case.portion).min(self.shapes.candidate.grain_of(&self.case.portion))
    }

    fn threads(&self) -> u64 {
        self.shapes.reference.size_of(&self.case.portion)
    }

    /// What `amount` of it would be for this many threads. A few threads cost as much as a warp.
    fn scale(&self, amount: u64, threads: u64) -> u64 {
        amount.saturating_mul(threads.max(LEAST_THREADS.into())) / self.threads().max(LEAST_THREADS.into())
    }

    fn discrepancy(&self) -> Option<&Discrepancy> {
        if let Outcome::Differs(it) | Outcome::Suspect(it) = &self.outcome { Some(it) } else { None }
    }

    fn has_agreed(&self) -> bool {
        matches!(self.outcome, Outcome::Agreed)
    }

    fn was_too_long(&self) -> bool {
        matches!(self.runs.reference.stop, Some(Stop::StepLimit | Stop::MemoryLimit))
    }
}

/// What a launch is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// To find out something new, so its comparisons are watched.
    Explore,
    /// To look again at a difference.
    Check,
}

struct Search<'s, 'a> {
    pair: &'s mut Pair<'a>,
    sites: Vec<LaunchSite>,
    /// Whether the sites' blocks are guesses, which the kernels may not allow.
    is_guessing: bool,
    settings: Settings,
    watcher: Option<&'s mut dyn Watcher>,
    evidence: Evidence,
    aims: Aims,
    /// The smallest unit of a grid in which both kernels are taken to do the same work.
    grain: Grain,
    /// The agreeing launch from which the others are made.
    base: Option<Launched>,
    /// What bounds the threads that work, for each site and axis that has been tried.
    bounds: Vec<Bound>,
    work: u64,
    /// How many random numbers have been drawn.
    draws: u64,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(pair: &'s mut Pair<'a>, sites: Vec<LaunchSite>, settings: Settings) -> Self {
        Self {
            pair,
            sites,
            is_guessing: false,
            settings,
            watcher: None,
            evidence: Evidence::default(),
            aims: Aims::default(),
            grain: Grain::Threads,
            base: None,
            bounds: Vec::new(),
            work: 0,
            draws: 0,
        }
    }

    fn run(&mut self) {
        self.open();
        for round in 0..self.settings.rounds() {
            if self.base.is_some() {
                self.follow_schedule(round);
            }
        }
        // Code that only a long run reaches is worth that run, if too little is judged without it.
        if let Some(case) = self.evidence.take_unfinished() {
            self.try_case(case, self.settings.scaled(policy::LONG_STEPS));
        }
    }

    fn random(&mut self) -> u64 {
        self.draws += 1;
        mix(mix(self.settings.seed, 0), self.draws)
    }

    fn shapes(&self, case: &Case) -> Option<Sides<Shape>> {
        self.sites[case.site].shapes(case, &self.pair.parameters)
    }

    /// The smallest unit of a grid that can be compared in these shapes.
    fn grain_for(&self, shapes: Sides<Shape>) -> Grain {
        let is_even =
            shapes.reference.grid == shapes.candidate.grid && shapes.reference.block == shapes.candidate.block;
        if is_even { self.grain } else { Grain::Grid }
    }

    /// The smallest unit of a grid that is run as a rule. Threads that work together need their whole block.
    fn least_grain(&self) -> Grain {
        if self.pair.cooperates() { self.grain.max(Grain::Blocks) } else { self.grain }
    }

    /// Runs and judges one case, or gives `None` if the program could not launch it.
    fn launch(&mut self, case: &Case, steps: u64, purpose: Purpose) -> Option<Launched> {
        let shapes = self.shapes(case)?;
        let kind = case.kind(&self.pair.parameters);
        let is_too_fine = shapes.iter().any(|shape| shape.grain_of(&case.portion) < self.grain_for(shapes));
        let pair = &*self.pair;
        let terms = Terms {
            subjects: pair.subjects,
            buffers: &pair.buffers,
            tolerance: self.settings.tolerance,
            kind,
            is_overlap: is_too_fine || self.sites[case.site].is_unsure(),
            checks_order: self.evidence.runs < ORDER_CHECKS,
        };
        let loaded = pair.with(case, shapes);
        let trial = if purpose == Purpose::Explore {
            self.aims.begin(shapes);
            // Extreme values make many instructions compute the same NaN or zero, which would mislead a watcher.
            let mut watcher = self.watcher.as_mut().filter(|_| !kind.is_extreme());
            let also = watcher.as_mut().map(|watcher| watcher.tracers());
            let (reference, candidate) = also.map(|tracers| (tracers.reference, tracers.candidate)).unzip();
            let observers = &mut self.aims.observers;
            let reference = &mut TracerPair { brief: &mut observers.reference, other: reference };
            let candidate = &mut TracerPair { brief: &mut observers.candidate, other: candidate };
            let trial =
                Trial::run(terms, &loaded, steps, Sides { reference: Some(reference), candidate: Some(candidate) });
            if let Some(watcher) = watcher {
                let is_clean = |run: &Run| run.stop.is_none() && certain_hazards(run).next().is_none();
                watcher.finished(trial.executions.iter().all(|execution| is_clean(&execution.run)));
            }
            trial
        } else {
            Trial::run(terms, &loaded, steps, Sides::default())
        };
        let work = trial.work();
        let outcome = trial.judge();
        if purpose == Purpose::Explore {
            self.aims.learn(pair, case, shapes, &loaded.contents.reference.memory(), !is_race(&outcome));
        }
        self.work += trial.work();
        let pages = trial.executions.reference.memory.touched().count();
        let ends = trial.executions.reference.memory.touched().map(|(_, offset)| offset + PAGE_BYTES as i64);
        let furthest = ends.max().unwrap_or(0);
        let written = trial.executions.reference.memory.written();
        let mut written: Vec<Region> = written.iter().map(|page| page.region).collect();
        written.dedup();
        let runs = Sides { reference: trial.executions.reference.run, candidate: trial.executions.candidate.run };
        let reach = runs.iter().flat_map(|run| &run.counts).filter(|count| count.threads > 0).count();
        Some(Launched { case: case.clone(), shapes, kind, outcome, runs, reach, work, pages, furthest, written })
    }

    /// Runs the reference alone.
    fn run_reference<T>(&mut self, case: &Case, steps: u64, read: impl FnOnce(&Execution) -> T) -> Option<T> {
        let loaded = self.pair.with(case, self.shapes(case)?);
        let execution = loaded.run(Side::Reference, steps, Disturbance::None, None);
        self.work += execution.work();
        Some(read(&execution))
    }

    /// Launches a case, as often as it takes to judge it, and adds it to the evidence. `steps` is the reference's
    /// limit, unless what the base predicts is higher.
    fn try_case(&mut self, mut case: Case, steps: u64) -> Option<Launched> {
        self.coarsen(&mut case)?;
        let expected = self.expected_steps(&case)?;
        let limit = steps.max(STEP_SLACK * expected + SPARE_STEPS);
        let mut launched = self.launch(&case, limit, Purpose::Explore)?;
        if let Some(aligned) = self.aligned(&launched) {
            self.evidence.add_superseded(&launched);
            launched = self.launch(&aligned, limit, Purpose::Explore)?;
        }
        while let Some(narrower) = self.without_race(&launched) {
            self.evidence.add_superseded(&launched);
            launched = self.launch(&narrower, limit, Purpose::Explore)?;
        }
        if let Outcome::EndedEarly { .. } = launched.outcome {
            launched = self.launch(&launched.case, self.settings.scaled(DECIDING_STEPS), Purpose::Check)?;
        }
        launched.outcome = match launched.outcome {
            Outcome::Agreed | Outcome::Idle | Outcome::SetAside(_) => launched.outcome,
            _ if self.breaks_precondition(&launched, expected) => Outcome::SetAside(Cause::Precondition),
            Outcome::EndedEarly { has_written: false } => Outcome::Unjudged(Cause::EndedEarly),
            Outcome::Differs(_) => {
                let grain = self.grain;
                match self.confirm(launched) {
                    // The kernels share the work out differently, so the case has not been judged yet.
                    _ if self.grain > grain => return self.try_case(case, steps),
                    confirmed => launched = confirmed,
                }
                launched.outcome
            }
            outcome => outcome,
        };
        self.evidence.add(&launched);
        Some(launched)
    }

    /// The steps that the reference would take for `case` if each thread did as in the base.
    fn expected_steps(&self, case: &Case) -> Option<u64> {
        let threads = self.shapes(case)?.reference.size_of(&case.portion);
        Some(self.base.as_ref().map_or(0, |base| base.scale(base.runs.reference.steps, threads)))
    }

    /// Widens what runs to the grain at which the kernels can be compared, if that is not too much.
    fn coarsen(&self, case: &mut Case) -> Option<()> {
        let shapes = self.shapes(case)?;
        let mut portions = std::iter::successors(Some(case.portion.clone()), Portion::wider);
        let portion = portions.find(|it| shapes.iter().all(|shape| shape.grain_of(it) >= self.grain_for(shapes)))?;
        let threads = shapes.reference.size_of(&portion);
        let is_affordable = match &self.base {
            Some(base) => base.scale(base.work, threads) <= base.work.max(self.settings.scaled(BUDGET)),
            None => threads <= policy::most_threads(self.settings.scaled(DECIDING_STEPS)),
        };
        case.portion = match portion.others {
            Others::All if !is_affordable => Portion { others: Others::Ends, ..portion },
            _ => portion,
        };
        Some(())
    }

    /// Rounder arguments for a launch with a misaligned access. One of them may be a pitch in bytes.
    fn aligned(&self, launched: &Launched) -> Option<Case> {
        if !matches!(launched.outcome, Outcome::SetAside(Cause::Hazard(HazardKind::Misaligned))) {
            return None;
        }
        let parameters = &self.pair.parameters;
        let mut case = launched.case.clone();
        let fixed = &self.sites[case.site].fixed;
        let is_fixed = |field| fixed.iter().any(|it| parameters.integer_field(it.index) == Some(field));
        for field in parameters.integer_fields().filter(|&field| !is_fixed(field)) {
            case.arguments[field] = case.arguments[field].checked_next_multiple_of(ALIGNMENT)?;
        }
        (case != launched.case).then_some(case)
    }

    /// Fewer threads of a launch whose threads raced for global memory.
    fn without_race(&mut self, launched: &Launched) -> Option<Case> {
        if !is_race(&launched.outcome) || launched.kind == InputKind::AliasedPointers {
            return None;
        }
        let shape = launched.shapes.reference;
        let portion = &launched.case.portion;
        let one_block = Portion { others: Others::None, ..portion.clone() };
        let first = shape.threads_of(portion).map_or(0, |threads| threads.start);
        let lone = first + within(self.random(), 0..=LONE_THREADS - 1) as u32;
        let one_thread = Portion { threads: Some(lone..lone + 1), ..one_block.clone() };
        // One thread alone shows nothing of what threads hand each other through shared memory.
        let is_shared = launched.runs.reference.shared != Traffic::default();
        let is_narrower = |it: &Portion| {
            shape.size_of(it) < launched.threads() && shape.grain_of(it) >= self.grain_for(launched.shapes)
        };
        let portion = [one_block].into_iter().chain((!is_shared).then_some(one_thread)).find(is_narrower)?;
        Some(Case { portion, ..launched.case.clone() })
    }
}

/// Whether the threads got in each other's way in global memory, as made-up indices often make them.
fn is_race(outcome: &Outcome) -> bool {
    use HazardKind::{AtomicOrder, GlobalRace, LaneOrder};
    matches!(
        outcome,
        Outcome::SetAside(Cause::Hazard(GlobalRace)) | Outcome::Disputed(Cause::Hazard(AtomicOrder | LaneOrder))
    )
}
