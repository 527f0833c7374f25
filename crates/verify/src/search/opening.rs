//! Finds a first launch in which the kernels write something and can be compared.

use warpwave_machine::{HazardKind, Stop, Tracer};

use super::{Launched, Search};
use crate::inputs::{Case, Floats, Grain, Integers, Others, Portion, Scalars, Survey, Values};
use crate::judge::{Outcome, is_the_kernels_doing};
use crate::pair::{Disturbance, Runnable};
use crate::policy::{
    BASE_SHARE, LEAST_JUDGED, LEAST_OPENING_DRAWS, LEAST_THREADS, LONG_STEPS, OPENING_BUDGET, OPENING_DRAWS,
    OPENING_STEPS, OPENING_THREADS, SURVEY_STEPS, SURVEYS,
};
use crate::reason::Cause;
use crate::sides::Side;

/// The inputs that are tried first, in order. Later ones are mixed at random.
const DRAWS: [(Scalars, Integers, Floats); 13] = [
    (Scalars::Medium, Integers::Small, Floats::Positive),
    (Scalars::Small, Integers::Ramp, Floats::Signed),
    (Scalars::Tiny, Integers::Ramp, Floats::Positive),
    (Scalars::Tiny, Integers::Index, Floats::Signed),
    (Scalars::Round, Integers::Positive, Floats::Signed),
    (Scalars::Small, Integers::Bits, Floats::Signed),
    (Scalars::Medium, Integers::Index, Floats::Positive),
    (Scalars::Rising, Integers::Varied, Floats::Positive),
    (Scalars::Falling, Integers::Varied, Floats::Signed),
    (Scalars::Small, Integers::All(0), Floats::Eighths),
    (Scalars::Medium, Integers::All(1), Floats::Positive),
    (Scalars::Small, Integers::All(-1), Floats::Signed),
    (Scalars::Round, Integers::Index, Floats::Positive),
];

impl Search<'_, '_> {
    /// A case with new arguments and values, of which the first threads run.
    pub(super) fn draw(&mut self, site: usize, scalars: Scalars, integers: Integers, floats: Floats) -> Case {
        let seed = self.random();
        let parameters = &self.pair.parameters;
        let mut arguments = parameters.draw(seed, scalars, floats, self.pair.has_long_words);
        for fixed in &self.sites[site].fixed {
            if let Some((field, value)) = parameters.integer_field(fixed.index).zip(fixed.constant) {
                arguments[field] = value as u64;
            }
        }
        // Blocks along an axis that the kernel does not read would repeat one another's work, and race.
        let open_grid = [0, 1, 2].map(|axis| 1 + u32::from(self.has_axis(axis)));
        let threads = (self.least_grain() == Grain::Threads).then_some(0..OPENING_THREADS);
        let portion = Portion { threads, ..Portion::FIRST_BLOCK };
        let mut case = Case {
            site,
            open_grid,
            spare_blocks: [0; 3],
            portion,
            arguments,
            values: Values::new(seed, floats, integers),
        };
        (0..3).for_each(|axis| self.raise_grid(&mut case, axis, 1));
        case
    }

    /// Tries draw after draw, and what their comparisons suggest, until a launch agrees.
    pub(super) fn open(&mut self) {
        let is_typed =
            self.pair.buffers.0.iter().all(|it| it.has_initial_value || it.is_declared && it.filler.bytes() > 1);
        let mut surveys = if is_typed { 0 } else { SURVEYS };
        let mut site = 0;
        let mut too_long = None;
        for number in 0..OPENING_DRAWS {
            let (scalars, integers, floats) = DRAWS[number % DRAWS.len()];
            let (scalars, integers) =
                if number < DRAWS.len() { (scalars, integers) } else { (Scalars::Mixed, Integers::Varied) };
            let mut case = self.draw(site, scalars, integers, floats);
            // Perhaps only threads further along write.
            if number > DRAWS.len() && number % 2 == 1 {
                case.portion = Portion { others: Others::Ends, ..Portion::FIRST_BLOCK };
            }
            while surveys > 0 && self.survey(&case, &mut surveys) {}
            let launched = self.try_opening(case.clone());
            if launched.as_ref().is_none_or(|launched| self.blames_the_block(launched)) {
                site = (site + 1) % self.sites.len();
            }
            let is_blocked =
                |it: &Launched| it.runs.reference.stop.as_ref().is_some_and(|stop| !is_the_kernels_doing(stop));
            let is_blocked = launched.as_ref().is_some_and(is_blocked);
            let is_long = launched.is_some_and(|launched| launched.was_too_long());
            if is_long && too_long.as_ref().is_none_or(|_| scalars == Scalars::Tiny) {
                too_long = Some(case);
            }
            // Random arguments seldom satisfy many bounds at once, but the comparisons lead through them one by one.
            while number > 0 && !self.is_opening_over() && !is_long && !is_blocked {
                let Some(aim) = self.aims.waiting.pop() else { break };
                self.aimed(&aim).map(|case| self.try_opening(case));
            }
            // Other draws help only if the kernel has a way to write, and the machine can follow it there.
            let may_write = self.pair.subjects.reference.usage.may_write;
            let is_hopeless = is_blocked || !may_write;
            if self.is_opening_over()
                || is_long && (scalars, integers) == (Scalars::Tiny, Integers::Index)
                || is_hopeless && number + 1 >= LEAST_OPENING_DRAWS
            {
                break;
            }
        }
        if let Some(mut case) = too_long.filter(|_| self.base.is_none() && !self.evidence.is_settled()) {
            case.portion.threads = case.portion.threads.map(|_| 0..LEAST_THREADS);
            self.try_case(case, self.settings.scaled(LONG_STEPS)).inspect(|launched| self.offer_as_base(launched));
        }
    }

    fn is_opening_over(&self) -> bool {
        self.base.is_some()
            || self.evidence.is_settled()
            || self.evidence.veto.is_some()
            || self.work >= self.settings.scaled(OPENING_BUDGET)
    }

    fn try_opening(&mut self, case: Case) -> Option<Launched> {
        let launched = self.try_case(case, self.settings.scaled(OPENING_STEPS))?;
        self.reconsider_long_words(&launched);
        self.offer_as_base(&launched);
        Some(launched)
    }

    /// Whether another block may avoid what spoiled a launch. A kernel that assumes one size has hazards with others.
    fn blames_the_block(&self, launched: &Launched) -> bool {
        use HazardKind::*;
        matches!(
            launched.outcome,
            Outcome::SetAside(Cause::Hazard(SharedRace | SharedOverrun | GlobalOverrun | UnwrittenValue | GlobalRace))
                | Outcome::SetAside(Cause::Stopped(Stop::Deadlock | Stop::BadLaunch | Stop::Trap))
                | Outcome::Disputed(Cause::Hazard(LaneOrder | DivergentBarrier))
        )
    }

    /// Makes an agreeing launch the base if it reaches more code, if it is the first with a full block, or if only it
    /// is cheap enough to be varied often.
    pub(super) fn offer_as_base(&mut self, launched: &Launched) {
        let least_work = |it: &Launched| match self.least_grain() {
            Grain::Threads => it.scale(it.work, LEAST_THREADS.into()),
            Grain::Blocks => it.scale(it.work, it.shapes.reference.block_threads().into()),
            Grain::Grid => it.work,
        };
        let is_cheap = |it: &Launched| least_work(it) <= self.settings.scaled(BASE_SHARE);
        let is_better = |base: &Launched| match (is_cheap(base), is_cheap(launched)) {
            (true, true) if launched.reach == base.reach => {
                launched.shapes.reference.blocks() > base.shapes.reference.blocks()
                    && base.shapes.reference.blocks() == 1
                    && least_work(launched) <= 2 * least_work(base)
            }
            (true, is_cheap) => launched.reach > base.reach && (is_cheap || launched.reach > 2 * base.reach),
            (false, _) => {
                2 * least_work(launched) < least_work(base) && launched.reach as f64 >= LEAST_JUDGED * base.reach as f64
            }
        };
        if launched.has_agreed() && !launched.kind.is_extreme() && self.base.as_ref().is_none_or(is_better) {
            self.base = Some(launched.clone());
        }
    }

    /// Watches the start of a launch, and says whether it showed new types.
    fn survey(&mut self, case: &Case, surveys_left: &mut u32) -> bool {
        let Some(shapes) = self.shapes(case) else { return false };
        let mut is_new = false;
        let mut has_read = false;
        for side in Side::BOTH {
            let mut survey = Survey::default();
            let loaded = self.pair.with(case, shapes);
            let run = loaded.run(side, SURVEY_STEPS, Disturbance::None, Some(&mut survey as &mut dyn Tracer)).run;
            self.work += run.steps;
            has_read |= run.global.loaded + run.global.stored > 0;
            is_new |= survey.apply(&self.pair.subjects[side].usage, &mut self.pair.buffers);
        }
        *surveys_left -= u32::from(has_read && !is_new);
        is_new && self.work < self.settings.scaled(OPENING_BUDGET)
    }
}
