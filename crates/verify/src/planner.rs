//! Chooses each launch from what the earlier ones showed, and steers around the hazards that our own inputs cause.

use warpwave_machine::{Dimensions, HazardKind, Stop};

use super::evidence::Made;
use super::inputs::{Recipe, Scalars, Shape, Shapes, mix};
use super::rig::{Plan, Rig};
use super::trial::{Cause, Outcome};

/// The steps of one run, counted once per warp. An input set that needs more is given up, since others may need few.
const RUN_STEPS: u64 = 20_000;
/// The steps of one run once the fixed input sets have been tried, if all that did any work were too long.
pub(super) const LONG_RUN_STEPS: u64 = 400_000;
/// The input sets from this one on take the shapes with large grids.
const FIRST_LARGE: usize = 3;

pub(super) struct Planner {
    shapes: Shapes,
    cooperates: bool,
    /// The place in the ladder of the shape in use.
    rung: usize,
    /// Whether a launch with that block has shown that the kernels can take it.
    is_block_good: bool,
    has_agreed: bool,
    /// Whether untyped words have proved to be 64-bit numbers.
    has_long_words: bool,
    /// Whether even tiny arguments made a run too long, so that few threads should run.
    is_slow: bool,
    /// The integer arguments that reached the most code.
    furthest: Vec<i64>,
    furthest_reach: usize,
    idle_runs: usize,
    /// The most steps in a run that ended.
    longest: u64,
}

impl Planner {
    pub fn new(rig: &Rig) -> Self {
        Self {
            shapes: Shapes::new(rig.subjects.reference, rig.subjects.candidate),
            cooperates: rig.subjects.reference.usage.cooperates,
            rung: 0,
            is_block_good: false,
            has_agreed: false,
            has_long_words: false,
            is_slow: false,
            furthest: Vec::new(),
            furthest_reach: 0,
            idle_runs: 0,
            longest: 0,
        }
    }

    pub fn learn(&mut self, outcome: &Outcome, made: &Made) {
        let (plan, reference) = (&made.plan, &made.runs.reference);
        let is_agreed = matches!(outcome, Outcome::Agreed);
        self.has_agreed |= is_agreed;
        self.idle_runs += usize::from(matches!(outcome, Outcome::Idle));
        self.is_block_good |= is_agreed && plan.shape.block == self.usual().block;
        if reference.stop.is_none() {
            self.longest = self.longest.max(reference.steps);
        }
        if (is_agreed || matches!(outcome, Outcome::Idle)) && made.reach() >= self.furthest_reach {
            (self.furthest, self.furthest_reach) = (plan.integers.clone(), made.reach());
            self.has_long_words |= plan.has_long_words && is_agreed;
        }
    }

    /// Whether several threads work together in a block that the source never launches, which the code may not allow.
    pub fn is_foreign(&self, plan: &Plan) -> bool {
        let block = plan.shape.block;
        self.cooperates && block.count() > 1 && self.shapes.is_stated && block != self.shapes.ladder[0].block
    }

    fn usual(&self) -> Shape {
        self.shapes.ladder[self.rung]
    }

    /// The first launch of input set `number`.
    pub fn first_plan(&mut self, rig: &Rig, number: usize) -> Plan {
        // If no block has worked, the fault is more likely in our arguments than in the source's block.
        if self.shapes.is_stated && !self.is_block_good {
            self.rung = 0;
        }
        let usual = self.usual();
        let is_late = number >= Recipe::FIXED && !self.has_agreed;
        let shape = match number.checked_sub(FIRST_LARGE).and_then(|at| self.shapes.large.get(at)) {
            _ if self.is_slow && self.cooperates => usual.with_one_block(),
            _ if self.is_slow => usual.with_one_warp(),
            Some(large) if self.rung == 0 => *large,
            // Where nothing has been written, perhaps only threads further along write.
            _ if is_late && usual.grid.x > 1 => {
                Shape { grid: Dimensions { x: 2 + number as u32 % 40, ..usual.grid }, ..usual }
            }
            _ if number > 0 => self.shapes.small.unwrap_or(usual),
            _ => usual,
        };
        if self.is_slow && is_late && self.idle_runs < Recipe::FIXED / 3 {
            let recipe = Recipe { scalars: Scalars::Tiny, ..Recipe::numbered(number - Recipe::FIXED) };
            return Plan { step_limit: LONG_RUN_STEPS, ..self.plan(rig, number, shape, recipe) };
        }
        let mut plan = self.plan(rig, number, shape, Recipe::numbered(number));
        // A kernel with many bounds is woken by changing a few at a time, from the ones that got furthest.
        if number >= Recipe::FIXED && !number.is_multiple_of(4) {
            let count = plan.integers.len() as u64;
            for (ordinal, (drawn, kept)) in (0..).zip(plan.integers.iter_mut().zip(&self.furthest)) {
                if mix(!plan.recipe.seed, ordinal) % count > 1 {
                    *drawn = *kept;
                }
            }
        }
        plan
    }

    fn plan(&self, rig: &Rig, number: usize, shape: Shape, recipe: Recipe) -> Plan {
        let count = rig.parameters.integers();
        let integers = (0..count).map(|at| recipe.scalar(at, count, shape.extent(), &rig.constants)).collect();
        // Once runs have ended, no input set is worth many times as long.
        let step_limit = if self.has_agreed || number >= Recipe::FIXED && self.idle_runs > 0 {
            (8 * self.longest + 2000).min(RUN_STEPS)
        } else {
            RUN_STEPS
        };
        let step_limit = step_limit.max(self.longest + self.longest / 2);
        Plan { number, shape, recipe, integers, has_long_words: self.has_long_words, step_limit }
    }

    /// Another launch of the same input set that may avoid `cause`, after `tries` launches of it.
    pub fn remedy(&mut self, rig: &Rig, plan: &Plan, cause: &Cause, tries: usize) -> Option<Plan> {
        use HazardKind::*;
        let shape = plan.shape;
        let shape = match cause {
            Cause::Hazard(WildAddress) | Cause::Overflow => {
                let may_be_long = !self.has_agreed && !plan.has_long_words && rig.has_untyped_words();
                return may_be_long.then(|| Plan { has_long_words: true, ..plan.clone() });
            }
            Cause::Stopped(Stop::StepLimit | Stop::MemoryLimit) => return self.shorter(rig, plan),
            Cause::Hazard(SharedRace | SharedOverrun | UnwrittenValue) if self.try_next_block(plan, tries) => {
                self.usual()
            }
            Cause::Hazard(GlobalRace | SharedRace | LaneOrder) => {
                let one_block = self.cooperates.then(|| shape.with_one_block());
                // One thread alone shows nothing of what threads hand each other through shared memory.
                let one_thread = (*cause != Cause::Hazard(SharedRace)).then(|| shape.with_one_thread());
                let mut smaller = one_block.into_iter().chain([shape.with_one_warp()]).chain(one_thread);
                smaller.find(|smaller| smaller.threads() < shape.threads())?
            }
            // Within a warp, a compiler may fix the order of atomics, and the machine then sees no hazard.
            Cause::Hazard(AtomicOrder) if shape.threads() > 1 => shape.with_one_thread(),
            _ => return None,
        };
        Some(Plan { has_long_words: plan.has_long_words, ..self.plan(rig, plan.number, shape, plan.recipe) })
    }

    /// Moves to the next block size if this one is in doubt, and says whether to try that at once. Two input sets go
    /// down the whole ladder, and the later ones take one rung each.
    fn try_next_block(&mut self, plan: &Plan, tries: usize) -> bool {
        if self.is_block_good || plan.shape.block != self.usual().block {
            return false;
        }
        self.rung = (self.rung + 1) % self.shapes.ladder.len();
        plan.number < 2 && tries < self.shapes.ladder.len()
    }

    /// A plan with less work than one that passed a limit.
    fn shorter(&mut self, rig: &Rig, plan: &Plan) -> Option<Plan> {
        if plan.recipe.scalars == Scalars::Tiny || plan.integers.is_empty() {
            self.is_slow |= !self.has_agreed;
            return None;
        }
        let recipe = Recipe { scalars: Scalars::Tiny, ..plan.recipe };
        (!plan.recipe.is_wide()).then(|| self.plan(rig, plan.number, plan.shape, recipe))
    }
}
