//! Makes launch after launch, for as long as they reach new code.

use warpwave_machine::{Stop, Tracer};
use warpwave_schema::record::Conclusion;

use super::comparison::{Comparison, Watcher};
use super::evidence::{Coverage, Evidence, Made, PERSISTENT};
use super::inputs::{Recipe, Survey};
use super::planner::{LONG_RUN_STEPS, Planner};
use super::rig::{Plan, Rig};
use super::sides::{Side, Sides};
use super::subject::Subject;
use super::trial::{Outcome, Trial, certain_hazards, endless_after};

/// Input sets that are tried whether or not they reach new code: the first few always, and the rest while runs are short.
const LEAST_SETS: usize = 4;
const USUAL_SETS: usize = 8;
/// After those, the search ends once this many input sets in a row have reached no new code.
const PATIENCE: usize = 3;
/// Until a launch agrees, the search goes on to this many input sets, and to the most while runs are short.
const MANY_SETS: usize = 40;
const MOST_SETS: usize = 160;
/// The first input sets are like those that a program has. The later ones go looking for rare paths.
const ORDINARY_SETS: usize = 2;
/// The steps of all runs after which they no longer count as short.
const SHORT_STEPS: u64 = 30_000;
/// The steps of all runs after which three agreeing runs are enough.
const AMPLE_STEPS: u64 = 100_000;
/// The steps of all runs after which the search ends.
const SEARCH_STEPS: u64 = 1_000_000;
/// How many launches are watched to learn the types in buffers that no signature types.
const SURVEYS: u32 = 3;

/// Runs two kernels on the same inputs, and says whether they compute the same.
pub fn compare(reference: &Subject, candidate: &Subject, mut watcher: Option<&mut dyn Watcher>) -> Comparison {
    let Some(mut rig) = Rig::new(Sides { reference, candidate }) else {
        return Comparison::unknown("different parameters");
    };
    let guesses = rig.guesses();
    let mut attempts: Vec<Comparison> = Vec::new();
    let mut steps = 0;
    for binding in &guesses.bindings {
        rig.bind(binding);
        let comparison = Search::new(&mut rig, &mut steps).run(&mut watcher);
        if comparison.conclusion == Conclusion::Same {
            return comparison;
        }
        attempts.push(comparison);
    }
    let is_unbound = |it: &Comparison| it.reason == Some(Stop::UnboundAddress.to_string());
    let is_open = |it: &Comparison| it.conclusion == Conclusion::Unknown && !is_unbound(it);
    let differs = attempts.iter().position(|it| it.conclusion == Conclusion::Differs);
    let comparison = attempts.swap_remove(attempts.iter().position(is_open).or(differs).unwrap_or(0));
    let doubt = match comparison.conclusion {
        Conclusion::Differs if !guesses.is_complete => "variables could not be matched",
        Conclusion::Differs if reference.is_launched_unlike(candidate) => "launched with different blocks",
        _ => return comparison,
    };
    Comparison { runs: comparison.runs, ..Comparison::unknown(doubt) }
}

struct Search<'s, 'a> {
    rig: &'s mut Rig<'a>,
    planner: Planner,
    surveys_left: u32,
    evidence: Evidence,
    /// What any launch has reached.
    seen: Coverage,
    differs_in_foreign_block: bool,
    /// The steps of all runs of the pair.
    steps: &'s mut u64,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(rig: &'s mut Rig<'a>, steps: &'s mut u64) -> Self {
        let is_typed = rig.buffers.0.iter().all(|it| it.has_initial_value || it.is_declared && it.filler.bytes() > 1);
        Self {
            planner: Planner::new(rig),
            rig,
            surveys_left: if is_typed { 0 } else { SURVEYS },
            evidence: Evidence::default(),
            seen: Coverage::default(),
            differs_in_foreign_block: false,
            steps,
        }
    }

    fn run(mut self, watcher: &mut Option<&mut dyn Watcher>) -> Comparison {
        let mut last_new = 0;
        for number in 0..MOST_SETS {
            if self.try_set(number, watcher) {
                last_new = number;
            }
            if self.is_done(number + 1, number - last_new) {
                break;
            }
        }
        let comparison = self.evidence.conclude(self.rig);
        if self.differs_in_foreign_block && comparison.conclusion != Conclusion::Differs {
            return Comparison {
                runs: comparison.runs,
                ..Comparison::unknown("differs in a block that is never launched")
            };
        }
        comparison
    }

    fn is_done(&self, sets: usize, sets_without_news: usize) -> bool {
        let (evidence, steps) = (&self.evidence, *self.steps);
        let is_stale = sets_without_news >= PATIENCE || evidence.agreed.shares(self.rig).iter().all(|&it| it == 1.0);
        evidence.is_settled()
            || steps >= SEARCH_STEPS
            || match evidence.agreeing_runs {
                0 if !self.rig.subjects.reference.usage.may_write => true,
                0 if evidence.suspect_runs >= PERSISTENT => sets >= Recipe::FIXED,
                0 => sets >= MANY_SETS && steps >= AMPLE_STEPS,
                1 | 2 => sets >= 2 * Recipe::FIXED || sets >= Recipe::FIXED && is_stale || steps >= 4 * AMPLE_STEPS,
                _ if steps >= AMPLE_STEPS => true,
                _ => is_stale && sets >= if steps < SHORT_STEPS { USUAL_SETS } else { LEAST_SETS },
            }
    }

    /// Launches one input set, again in other ways if it is spoiled, and says whether it reached new code.
    fn try_set(&mut self, number: usize, watcher: &mut Option<&mut dyn Watcher>) -> bool {
        let mut plan = self.planner.first_plan(self.rig, number);
        let mut is_new = false;
        for tries in 1.. {
            let (outcome, made) = self.launch(&plan, watcher);
            if matches!(outcome, Outcome::Differs(_)) && self.planner.is_foreign(&plan) {
                self.differs_in_foreign_block = true;
                break;
            }
            is_new |= self.seen.add(&made.runs);
            self.planner.learn(&outcome, &made);
            let cause = outcome.cause();
            self.evidence.add(outcome, made, number < ORDINARY_SETS);
            let may_go_on = !self.evidence.is_settled() && *self.steps < SEARCH_STEPS;
            match cause.filter(|_| may_go_on).and_then(|cause| self.planner.remedy(self.rig, &plan, &cause, tries)) {
                Some(next) => plan = next,
                None => break,
            }
        }
        is_new
    }

    fn launch(&mut self, plan: &Plan, watcher: &mut Option<&mut dyn Watcher>) -> (Outcome, Made) {
        while self.surveys_left > 0 && self.survey(plan) {}
        let stages = Sides::from_fn(|side| self.rig.stage(side, plan));
        let mut run =
            |side: Side, limit| stages[side].run(limit, None, watcher.as_mut().and_then(|it| it.tracer(side)));
        let reference = run(Side::Reference, plan.step_limit);
        let limit = match &reference.run.stop {
            None | Some(Stop::Trap | Stop::Deadlock | Stop::BadJump) => {
                endless_after(&reference.run).min(4 * LONG_RUN_STEPS)
            }
            // Its hazards can show that our inputs led the reference astray.
            Some(Stop::MissingBank(3 | 4) | Stop::UnboundAddress) => plan.step_limit,
            // Nothing that the candidate does could be compared.
            Some(_) => 0,
        };
        let candidate = run(Side::Candidate, limit);
        let ran = Sides { reference, candidate };
        if let Some(watcher) = watcher {
            watcher
                .finished(ran.iter().all(|ran| ran.run.stop.is_none() && certain_hazards(&ran.run).next().is_none()));
        }
        let outcome = Trial { stages: &stages, ran: &ran }.judge();
        let runs = Sides { reference: ran.reference.run, candidate: ran.candidate.run };
        *self.steps += runs.reference.steps + runs.candidate.steps;
        (outcome, Made { plan: plan.clone(), arguments: stages.reference.arguments.clone(), runs })
    }

    /// Watches the start of a launch, and says whether it showed new types.
    fn survey(&mut self, plan: &Plan) -> bool {
        const STEPS: u64 = 3000;
        let (mut is_new, mut has_read) = (false, false);
        for side in Side::BOTH {
            let mut survey = Survey::default();
            let run = self.rig.stage(side, plan).run(STEPS, None, Some(&mut survey as &mut dyn Tracer)).run;
            *self.steps += run.steps;
            has_read |= run.global.loaded + run.global.stored > 0;
            is_new |= survey.apply(&self.rig.subjects[side].usage, &mut self.rig.buffers);
        }
        self.surveys_left -= u32::from(has_read && !is_new);
        is_new && *self.steps < SEARCH_STEPS
    }
}
