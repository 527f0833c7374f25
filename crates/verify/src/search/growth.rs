//! Grows a launch until it has a given block, and that block has work to do.

use super::Search;
use crate::inputs::{Case, Grain, MOST_BLOCKS, Others, Portion, within};
use crate::policy::{ITEMS_PER_THREAD, LEAST_THREADS, MIDDLE_BLOCKS, SPARE_STEPS, STEP_SLACK};

/// The arguments that must grow with one axis of a grid that the source does not compute from them.
#[derive(Clone)]
pub(super) struct Bound {
    site: usize,
    axis: usize,
    pub fields: Vec<usize>,
    /// What they must be for each thread along the axis.
    per_thread: i64,
}

/// The least number from 1 to the end of `int` for which `holds`, if it holds from there on.
fn least(holds: impl Fn(i64) -> bool) -> Option<i64> {
    let mut low = 0;
    let mut high = i64::from(i32::MAX);
    while high - low > 1 {
        let middle = low.midpoint(high);
        if holds(middle) { high = middle } else { low = middle }
    }
    holds(high).then_some(high)
}

impl Search<'_, '_> {
    /// Whether the reference's blocks along `axis` can do different work.
    pub(super) fn has_axis(&self, axis: usize) -> bool {
        self.pair.subjects.reference.usage.block_axes.has(axis)
    }

    /// Raises the arguments that size the grid until it has `blocks` along `axis`, or as many as the source allows. The
    /// last block is then partly filled.
    pub(super) fn raise_grid(&mut self, case: &mut Case, axis: usize, blocks: i64) {
        let random = self.random();
        let site = &self.sites[case.site];
        let parameters = &self.pair.parameters;
        for field in site.grid_fields(axis, parameters) {
            let extent = |value: i64| {
                let mut arguments = case.arguments.clone();
                arguments[field] = value as u64;
                site.extent(axis, &arguments, parameters).unwrap_or(0)
            };
            let now = parameters.integer(&case.arguments, field);
            let wanted = blocks.min(extent(i32::MAX.into()));
            let Some(first) = least(|value| extent(value) >= wanted).filter(|&first| first > now) else { continue };
            let end = least(|value| extent(value) > wanted).filter(|&end| end > first).unwrap_or(first + 1);
            case.arguments[field] = within(random, first.midpoint(end - 1)..=(end - 2).max(first)) as u64;
        }
    }

    /// Makes `case` run the block at `position` along `axis`, or the last that its source allows, with another after it.
    pub(super) fn reach(&mut self, case: &mut Case, axis: usize, position: i64) -> Option<()> {
        let block = self.shapes(case)?.reference.block;
        let blocks =
            position.saturating_add(2).min(MOST_BLOCKS[axis].into()).min(i64::from(i32::MAX as u32 / block[axis]));
        self.extend(case, axis, blocks)?;
        case.portion.focus[axis] = (position.min(blocks - 2) as u32).min(self.shapes(case)?.reference.grid[axis] - 1);
        Some(())
    }

    /// Gives the grid at least `blocks` along `axis`, as far as the source allows, and gives them all work.
    pub(super) fn extend(&mut self, case: &mut Case, axis: usize, blocks: i64) -> Option<()> {
        if !self.sites[case.site].grid_fields(axis, &self.pair.parameters).is_empty() {
            self.raise_grid(case, axis, blocks);
            return Some(());
        }
        let bound = self.bound(case, axis)?;
        self.grow(case, &bound, blocks)
    }

    /// Sets an open axis to `blocks`, and raises the bound so that the last of them is partly filled.
    pub(super) fn grow(&mut self, case: &mut Case, bound: &Bound, blocks: i64) -> Option<()> {
        let axis = bound.axis;
        case.open_grid[axis] = case.open_grid[axis].max(blocks as u32);
        let shape = self.shapes(case)?.reference;
        let block = i64::from(shape.block[axis]);
        let threads = blocks.min(shape.grid[axis].into()) * block - within(self.random(), 0..=block / 2);
        for &field in &bound.fields {
            let now = self.pair.parameters.integer(&case.arguments, field);
            case.arguments[field] = now.max(threads * bound.per_thread).min(i32::MAX.into()) as u64;
        }
        Some(())
    }

    /// Finds by trial which argument wakes a distant block along `axis`: none, one alone, or all together.
    pub(super) fn bound(&mut self, case: &Case, axis: usize) -> Option<Bound> {
        let site = case.site;
        if let Some(known) = self.bounds.iter().find(|bound| bound.site == site && bound.axis == axis) {
            return Some(known.clone());
        }
        let base = self.base.as_ref()?;
        let mut trial = Case { site, ..base.case.clone() };
        trial.portion = Portion { threads: trial.portion.threads.map(|_| 0..LEAST_THREADS), ..Portion::FIRST_BLOCK };
        let threads = self.shapes(&trial).map_or(0, |shapes| shapes.reference.size_of(&trial.portion));
        let run = &base.runs.reference;
        let limit = STEP_SLACK * base.scale(run.steps, threads) + SPARE_STEPS;
        // A block past the bound may still store a zero, but it loads little.
        let awake = base.scale(run.global.loaded + run.global.stored, threads) / STEP_SLACK;
        let integers: Vec<usize> = self.pair.parameters.integer_fields().collect();
        let single = |per_thread| integers.iter().map(move |&field| (vec![field], per_thread));
        let choices = [(Vec::new(), 1)].into_iter().chain(single(1)).chain(single(ITEMS_PER_THREAD));
        let mut choices =
            choices.chain([(integers.clone(), 1)]).map(|(fields, per_thread)| Bound { site, axis, fields, per_thread });
        let wakes = |bound: &Bound| {
            let mut case = trial.clone();
            case.portion.focus[axis] = *MIDDLE_BLOCKS.end() as u32 - 1;
            case.spare_blocks[axis] = *MIDDLE_BLOCKS.end() as u32;
            self.grow(&mut case, bound, *MIDDLE_BLOCKS.end());
            let is_awake =
                |run: &warpwave_machine::Run| run.stop.is_some() || run.global.loaded + run.global.stored > awake;
            self.run_reference(&case, limit, |execution| is_awake(&execution.run)).unwrap_or(false)
        };
        let bound = choices.find(wakes).unwrap_or(Bound { site, axis, fields: Vec::new(), per_thread: 1 });
        self.bounds.push(bound.clone());
        Some(bound)
    }

    /// Makes `case` run the threads from the first that the size along `axis` leaves out.
    pub(super) fn focus_on_edge(&mut self, case: &mut Case, axis: usize) -> Option<()> {
        let sizing = self.sites[case.site].grid_fields(axis, &self.pair.parameters).first().copied();
        let field = sizing.or_else(|| self.bound(case, axis)?.fields.first().copied())?;
        let size = u32::try_from(self.pair.parameters.integer(&case.arguments, field)).ok()?;
        let block = self.shapes(case)?.reference.block;
        let first = size % block[axis] * block[..axis].iter().product::<u32>();
        let threads = (self.least_grain() == Grain::Threads).then_some(first..first + LEAST_THREADS);
        case.portion = Portion { threads, ..Portion::FIRST_BLOCK };
        case.portion.focus[axis] = size / block[axis];
        Some(())
    }

    /// Chooses as much of the grid as `share` of work pays for: all of it, some blocks, or some threads from `first` on.
    /// The blocks that `least` names run in any case.
    pub(super) fn fit(&self, case: &mut Case, share: u64, least: Others, first: u32) -> Option<()> {
        let shape = self.shapes(case)?.reference;
        let base = self.base.as_ref()?;
        let affordable = self.settings.scaled(share) * base.threads().max(LEAST_THREADS.into()) / base.work;
        let with = |others| Portion { focus: case.portion.focus, others, threads: None };
        let fits = |portion: &Portion| shape.size_of(portion) <= affordable;
        case.portion = [with(Others::All), with(Others::Ends)].into_iter().find(fits).unwrap_or_else(|| {
            let blocks = shape.size_of(&with(least)) / u64::from(shape.block_threads());
            let warps = (affordable / blocks / u64::from(LEAST_THREADS)).clamp(1, shape.block_threads().into()) as u32;
            let first = first - first % LEAST_THREADS;
            let threads = (self.least_grain() == Grain::Threads).then_some(first..first + warps * LEAST_THREADS);
            Portion { threads, ..with(least) }
        });
        Some(())
    }
}
