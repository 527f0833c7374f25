//! Makes sure of a difference before it counts, and makes it small.

use warpwave_machine::{HazardKind, PAGE_BYTES, Region};
use warpwave_schema::record::InputKind;

use super::{Launched, Purpose, Search};
use crate::element::Element;
use crate::inputs::{Case, Floats, Grain, Integers, Others, Portion};
use crate::judge::Outcome;
use crate::pair::{Disturbance, Runnable};
use crate::policy::{
    self, BUDGET, DECIDING_STEPS, DESCRIPTOR_BYTES, SHOWN_PAGES, SHRINKING_BUDGET, SPARE_STEPS, STEP_SLACK,
};
use crate::reason::Cause;
use crate::sides::Side;

impl Search<'_, '_> {
    /// Shrinks a launch that differs, and then runs more and more of its grid. If that agrees, the kernels only share
    /// the work out differently, and [`Search::grain`] grows.
    pub(super) fn confirm(&mut self, found: Launched) -> Launched {
        let mut shown = self.shrink(found);
        let mut widest = shown.clone();
        let mut obstacle = Cause::UnevenWork;
        while let Some(case) = self.widened(&widest) {
            let Some(wider) = self.launch(&case, self.settings.scaled(DECIDING_STEPS), Purpose::Check) else { break };
            match &wider.outcome {
                Outcome::Differs(_) | Outcome::Suspect(_) => {}
                Outcome::Agreed | Outcome::Idle => {
                    let coarser = if widest.grain() == Grain::Threads { Grain::Blocks } else { Grain::Grid };
                    self.grain = self.grain.max(coarser);
                    return wider;
                }
                // Only what both sides stored was compared, so more of the grid must decide.
                Outcome::SetAside(Cause::UnevenWork) if wider.grain() < Grain::Grid => {
                    widest.case = wider.case;
                    continue;
                }
                Outcome::SetAside(cause) | Outcome::Disputed(cause) if !matches!(cause, Cause::Stopped(_)) => {
                    obstacle = cause.clone();
                    break;
                }
                _ => break,
            }
            if shown.grain() == Grain::Threads || wider.pages <= SHOWN_PAGES {
                shown = wider.clone();
            }
            widest = wider;
        }
        let is_sure = widest.discrepancy().is_some_and(|discrepancy| {
            // If one side's threads do only a part of what the other's do, the rest is not being done elsewhere.
            let is_left_undone = discrepancy.is_nested && self.grain_for(widest.shapes) < Grain::Grid;
            let is_whole = widest.grain() == Grain::Grid && obstacle == Cause::UnevenWork;
            is_whole && !self.sites[widest.case.site].is_unsure() || discrepancy.is_firm() || is_left_undone
        });
        if !is_sure {
            let is_unsure = self.sites[widest.case.site].is_unsure();
            shown.outcome = match obstacle {
                Cause::UnevenWork if is_unsure => Outcome::SetAside(Cause::UnevenLaunches),
                Cause::UnevenWork => Outcome::Unjudged(obstacle),
                _ => Outcome::Disputed(obstacle),
            };
        } else if self.depends_on_shape(&shown) {
            shown.outcome = Outcome::Unjudged(Cause::UnevenLaunches);
        }
        shown
    }

    /// The next larger part of a launch's grid, if it is worth running.
    fn widened(&self, launched: &Launched) -> Option<Case> {
        let size = |portion: &Portion| launched.shapes.iter().map(|shape| shape.size_of(portion)).sum::<u64>();
        let mut portions = std::iter::successors(Some(launched.case.portion.clone()), Portion::wider);
        let portion = portions.find(|portion| size(portion) > size(&launched.case.portion))?;
        let threads = launched.shapes.reference.size_of(&portion);
        let is_worth = match launched.discrepancy().is_some_and(|discrepancy| discrepancy.is_firm()) {
            true => launched.grain() == Grain::Threads || launched.scale(launched.work, threads) <= BUDGET,
            false => threads <= policy::most_threads(self.settings.scaled(DECIDING_STEPS)),
        };
        is_worth.then(|| Case { portion, ..launched.case.clone() })
    }

    /// Whether the sources launch the kernels differently, both store the value that differs, and they agree when
    /// launched alike. A sum for each block is such a value, and only the host shows whether it is right.
    fn depends_on_shape(&mut self, launched: &Launched) -> bool {
        let site = self.sites[launched.case.site].clone();
        let is_stored = launched.discrepancy().is_some_and(|it| it.fault.is_none() && it.is_firm());
        if !site.is_uneven() || !is_stored {
            return false;
        }
        self.sites[launched.case.site] = site.as_reference();
        let alike = self.launch(&launched.case, STEP_SLACK * launched.work, Purpose::Check);
        self.sites[launched.case.site] = site;
        alike.is_some_and(|alike| alike.has_agreed())
    }

    /// Takes out of a launch all that is not needed for it to differ in the same way.
    fn shrink(&mut self, found: Launched) -> Launched {
        let mut shrinker = Shrinker { end: self.work + self.settings.scaled(SHRINKING_BUDGET), search: self, found };
        shrinker.simplify_values();
        shrinker.attempt(|case| case.portion.others = Others::None);
        shrinker.attempt(|case| case.portion.threads = case.portion.threads.take().map(|it| 0..it.len() as u32));
        for axis in 0..3 {
            let blocks = shrinker.found.case.open_grid[axis];
            shrinker.lower(blocks.into(), |case, blocks| case.open_grid[axis] = blocks as u32);
        }
        let fields: Vec<usize> = shrinker.search.pair.parameters.integer_fields().collect();
        for field in fields {
            let parameters = &shrinker.search.pair.parameters;
            let value = parameters.integer(&shrinker.found.case.arguments, field);
            if value < 0 {
                shrinker.attempt(|case| case.arguments[field] = 1);
            }
            shrinker.lower(value, |case, value| case.arguments[field] = value as u64);
        }
        shrinker.found
    }

    /// Whether a launch has inputs that the reference was not written for. `expected` is the steps that it would take
    /// with ordinary ones.
    pub(super) fn breaks_precondition(&mut self, launched: &Launched, expected: u64) -> bool {
        let parameters = &self.pair.parameters;
        let arguments = &launched.case.arguments;
        let has_descriptors = self.pair.subjects.iter().any(|subject| subject.usage.has_descriptors);
        if has_descriptors && launched.furthest > DESCRIPTOR_BYTES {
            return true;
        }
        // A negative argument that leaves the reference little to do is a count.
        let is_negative = |field: usize| parameters.fields[field].element.value(arguments[field]) < 0.0;
        if parameters.integer_fields().any(is_negative) && 2 * launched.runs.reference.steps < expected {
            return true;
        }
        launched.kind == InputKind::AliasedPointers && !self.works_in_place(&launched.case).unwrap_or(false)
    }

    /// Whether the reference, in a grid of several blocks, stores with aliased pointers what it does with distinct ones.
    fn works_in_place(&mut self, case: &Case) -> Option<bool> {
        let mut aliased = self.with_neighbours(case.clone())?;
        let shapes = self.shapes(&aliased)?;
        let whole = Portion { others: Others::All, ..Portion::FIRST_BLOCK };
        let is_small = shapes.reference.size_of(&whole) <= policy::most_threads(BUDGET);
        aliased.portion = Portion { others: if is_small { Others::All } else { Others::Ends }, ..whole };
        let own = |(field, &bits): (&crate::inputs::Field, &u64)| match field.element {
            Element::Pointer(Some(region)) => region.address(),
            _ => bits,
        };
        let arguments = self.pair.parameters.fields.iter().zip(&aliased.arguments).map(own).collect();
        let distinct = Case { arguments, ..aliased.clone() };
        let loaded = [&aliased, &distinct].map(|case| self.pair.with(case, shapes));
        let limit = self.settings.scaled(DECIDING_STEPS);
        let [in_place, apart] = loaded.each_ref().map(|it| it.run(Side::Reference, limit, Disturbance::None, None));
        self.work += in_place.work() + apart.work();
        let kinds = |run: &warpwave_machine::Run| run.hazards.iter().map(|it| it.kind).collect::<Vec<HazardKind>>();
        let moved = |region: Region| {
            let field = distinct.arguments.iter().position(|&bits| bits == region.address());
            field.and_then(|field| Region::locate(aliased.arguments[field])).map_or(region, |(region, _)| region)
        };
        let is_kept = apart.memory.written().iter().all(|page| {
            let mut bytes = [0; PAGE_BYTES];
            in_place.memory.read(moved(page.region), page.offset, &mut bytes);
            let is_written = |at: usize| apart.memory.writer(page.region, page.offset + at as i64).is_some();
            (0..PAGE_BYTES).all(|at| bytes[at] == page.bytes[at] || !is_written(at))
        });
        let is_clean =
            |run: &warpwave_machine::Run| run.stop.is_none() && run.hazards.iter().all(|it| !it.kind.is_certain());
        Some(is_kept && is_clean(&in_place.run) && kinds(&in_place.run) == kinds(&apart.run))
    }
}

struct Shrinker<'r, 's, 'a> {
    search: &'r mut Search<'s, 'a>,
    found: Launched,
    /// The search's work at which shrinking ends.
    end: u64,
}

impl Shrinker<'_, '_, '_> {
    /// Keeps a change if the launch still differs in the same way, and says whether it did.
    fn attempt(&mut self, change: impl FnOnce(&mut Case)) -> bool {
        let mut case = self.found.case.clone();
        change(&mut case);
        if case == self.found.case || self.search.work >= self.end {
            return false;
        }
        let limit = 2 * self.found.runs.reference.steps + SPARE_STEPS;
        let manner = |launched: &Launched| match &launched.outcome {
            Outcome::Differs(discrepancy) => Some((discrepancy.reason(), discrepancy.is_firm())),
            _ => None,
        };
        let smaller = self.search.launch(&case, limit, Purpose::Check).filter(|it| manner(it) == manner(&self.found));
        smaller.map(|smaller| self.found = smaller).is_some()
    }

    /// Lowers a number towards 1, by halving the range in which the least that still differs must lie.
    fn lower(&mut self, value: i64, set: impl Fn(&mut Case, i64)) {
        if value <= 1 || self.attempt(|case| set(case, 1)) {
            return;
        }
        let mut low = 1i64;
        let mut high = value;
        while high - low > 1 && self.search.work < self.end {
            // The geometric mean finds the magnitude first.
            let middle = if high / 4 > low { (low as f64 * high as f64).sqrt() as i64 } else { low.midpoint(high) };
            if self.attempt(|case| set(case, middle)) { high = middle } else { low = middle }
        }
    }

    fn simplify_values(&mut self) {
        for index in 0..self.found.case.arguments.len() {
            if let Element::Pointer(Some(region)) = self.search.pair.parameters.fields[index].element {
                self.attempt(|case| case.arguments[index] = region.address());
            }
        }
        for index in 0..self.found.case.arguments.len() {
            if let float @ Element::Float(_) = self.search.pair.parameters.fields[index].element {
                self.attempt(|case| case.arguments[index] = float.bits_of(2.0));
            }
        }
        self.attempt(|case| case.values.full_range.clear());
        self.attempt(|case| case.values.planted.clear());
        // Eighths are also the shortest to write.
        if self.found.case.values.floats != Floats::Eighths {
            [Floats::Eighths, Floats::Signed]
                .into_iter()
                .any(|floats| self.attempt(|case| case.values.floats = floats));
        }
        self.attempt(|case| case.values.integers = Integers::Small);
        for index in (0..self.found.case.values.planted.len()).rev() {
            self.attempt(|case| _ = case.values.planted.remove(index));
        }
    }
}
