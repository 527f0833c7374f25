//! Searches under each guess that the listings leave open, and gives the verdict.

use warpwave_machine::{HazardKind, Stop};
use warpwave_schema::Settings;
use warpwave_schema::record::Conclusion;

use super::evidence::Decision;
use super::{Launched, Purpose, Search};
use crate::assessment::{Assessment, Counterexample, Shown, Watcher};
use crate::inputs::{Case, LaunchSite, Others, Portion, Sites};
use crate::judge::Outcome;
use crate::pair::Pair;
use crate::policy::{DECIDING_STEPS, SPARE_STEPS, STEP_SLACK};
use crate::reason::Cause;
use crate::saved;
use crate::sides::{Side, Sides};
use crate::subject::Subject;

/// Runs two kernels on the same inputs, and says whether they compute the same.
pub fn compare(
    reference: &Subject,
    candidate: &Subject,
    settings: Settings,
    mut watcher: Option<&mut dyn Watcher>,
) -> Assessment {
    let Some(mut pair) = Pair::new(Sides { reference, candidate }) else {
        return Assessment::unknown(&Cause::Parameters);
    };
    let guesses = pair.guesses();
    let mut attempts: Vec<Assessment> = Vec::new();
    for binding in &guesses.bindings {
        pair.bind(binding);
        let assessment = compare_bound(&mut pair, settings, watcher.as_mut().map(|it| &mut **it as &mut dyn Watcher));
        if assessment.conclusion == Conclusion::Same {
            return assessment;
        }
        attempts.push(assessment);
    }
    // A guess under which the reference leaves its variables is a wrong one.
    let wrong_guesses = [Stop::UnboundAddress.to_string(), HazardKind::GlobalOverrun.to_string()];
    let is_unbound = |it: &Assessment| it.reason.as_ref().is_some_and(|reason| wrong_guesses.contains(reason));
    let is_open = |it: &Assessment| it.conclusion == Conclusion::Unknown && !is_unbound(it);
    let differs = attempts.iter().position(|it| it.conclusion == Conclusion::Differs);
    let assessment = attempts.swap_remove(attempts.iter().position(is_open).or(differs).unwrap_or(0));
    match assessment.conclusion {
        Conclusion::Differs if !guesses.is_complete => assessment.doubted(&Cause::UnmatchedVariables),
        Conclusion::Differs if pair.variables.has_lone_input(pair.subjects) => {
            assessment.doubted(&Cause::OneSidedVariable)
        }
        _ => assessment,
    }
}

/// The verdict with the variables bound in one way.
fn compare_bound(pair: &mut Pair, settings: Settings, watcher: Option<&mut dyn Watcher>) -> Assessment {
    let (sites, is_guessing) = match Sites::new(pair.subjects, &pair.parameters) {
        Sites::Stated(sites) => (sites, false),
        Sites::Guessed(sites) => (sites, true),
    };
    let watcher = watcher.map(|watcher| watcher as &mut dyn Watcher);
    let mut search = Search { is_guessing, watcher, ..Search::new(pair, sites.clone(), settings) };
    search.run();
    let assessment = search.assessment();
    let accused = search.evidence.differing.as_ref().map(|launched| launched.case.site).filter(|_| is_guessing);
    // A block of one warp hides every missing barrier.
    let warp = pair.subjects.iter().map(|subject| subject.warp_size).max().unwrap_or_default();
    let is_other = |&(index, site): &(usize, &LaunchSite)| {
        accused.is_some_and(|accused| accused != index) && site.block_threads().is_some_and(|threads| threads > warp)
    };
    let mut others = sites.iter().enumerate().filter(is_other);
    let agrees = |(_, site): (usize, &LaunchSite)| {
        let mut search = Search::new(pair, vec![site.clone()], settings);
        search.run();
        matches!(search.decision(), Decision::Same)
    };
    if others.any(agrees) { assessment.doubted(&Cause::UnknownBlock) } else { assessment }
}

impl Search<'_, '_> {
    fn decision(&self) -> Decision<'_> {
        self.evidence.decide(self.pair.subjects.reference.instructions())
    }

    /// Whether a kernel that is compared with itself has been shown to be judgeable, which is all that launches can show
    /// of it. SASS that reads a bank of addresses may call `printf` on a rare path, so it gets every launch.
    pub(super) fn is_lone_kernel_judged(&self) -> bool {
        let Sides { reference, candidate } = self.pair.subjects;
        std::ptr::eq(reference, candidate)
            && reference.usage.bank_reads.is_empty()
            && self.evidence.has_judged_most()
            && matches!(self.decision(), Decision::Same)
    }

    fn assessment(&mut self) -> Assessment {
        let best = self.evidence.best.as_ref().map(|best| self.shown(best));
        let mut assessment = match self.decision() {
            Decision::Same => Assessment { shown: best, ..Assessment::SAME },
            Decision::Unknown(cause) => Assessment { shown: best, ..Assessment::unknown(&cause) },
            Decision::Suspect(launched) => self.accusation(&launched.clone()).suspected(),
            Decision::Differs(launched) => self.accusation(&launched.clone()),
        };
        let evidence = &mut self.evidence;
        if let Some(shown) = assessment.shown.as_ref().filter(|_| assessment.counterexample.is_some()) {
            Side::BOTH.into_iter().for_each(|side| evidence.agreed[side].add(&shown.runs[side]));
        }
        let share = |side: Side| {
            let instructions = self.pair.subjects[side].instructions();
            evidence.agreed[side].count(instructions) as f64 / instructions.max(1) as f64
        };
        assessment.coverage = assessment.shown.is_some().then(|| Sides::from_fn(share));
        assessment.hazard = evidence.hazard().map(Cause::to_string);
        Assessment { runs: evidence.runs, agreeing_runs: evidence.agreeing_runs, ..assessment }
    }

    fn accusation(&mut self, launched: &Launched) -> Assessment {
        let discrepancy = launched.discrepancy().cloned().unwrap_or_default();
        let mut counterexample = Counterexample::new(&discrepancy, self.pair.subjects, &self.pair.buffers);
        let steps = launched.runs.iter().map(|run| run.steps).max().unwrap_or(0);
        counterexample.launch =
            saved::launch(self.pair, &launched.case, launched.shapes, steps.max(DECIDING_STEPS / 10));
        let mut assessment = Assessment::differs(&discrepancy, self.shown(launched), counterexample);
        if self.blames_warp_size(launched) {
            assessment.reason =
                assessment.reason.map(|reason| reason + ", for which the warp's size is the likely cause");
        }
        assessment
    }

    /// Whether the warps differ in size, their lanes talk to each other, and the threads of the smaller warp alone do not
    /// leave different values.
    fn blames_warp_size(&mut self, launched: &Launched) -> bool {
        let subjects = self.pair.subjects;
        let is_lockstep = launched.runs.iter().flat_map(|run| &run.hazards).any(|it| it.kind == HazardKind::LaneOrder);
        let talks = is_lockstep || subjects.iter().any(|subject| subject.usage.crosses_lanes);
        if subjects.reference.warp_size == subjects.candidate.warp_size || !talks {
            return false;
        }
        let threads = Some(0..subjects.reference.warp_size.min(subjects.candidate.warp_size));
        let portion = Portion { others: Others::None, threads, ..launched.case.portion.clone() };
        let steps = STEP_SLACK * launched.runs.reference.steps + SPARE_STEPS;
        let alone = self.launch(&Case { portion, ..launched.case.clone() }, steps, Purpose::Check);
        !alone.is_some_and(|alone| matches!(alone.outcome, Outcome::Differs(it) if it.fault.is_none()))
    }

    fn shown(&self, launched: &Launched) -> Shown {
        let Sides { reference, candidate } = launched.shapes;
        Shown {
            launch: if reference == candidate { reference.to_string() } else { format!("{reference} and {candidate}") },
            arguments: self.pair.parameters.show(&launched.case.arguments, &self.pair.buffers),
            inputs: launched.case.values.describe(&self.pair.buffers),
            kind: launched.kind,
            threads: launched.threads(),
            runs: launched.runs.clone(),
        }
    }
}
