//! Looks past the end of a grid that the source fixes.
//!
//! A port may rely on its grid, so results out there are not held against it. What it tests for itself is another
//! matter: a guard against spare threads that is off by one, an exit in distant blocks, or the index of the wrong axis.

use super::{Launched, Purpose, Search};
use crate::inputs::{Case, Grain, MOST_BLOCKS, Others, Portion, within};
use crate::judge::Outcome;
use crate::policy::{FAR_BLOCKS, LEAST_THREADS, MIDDLE_BLOCKS, SPARE_STEPS, STEP_SLACK};
use crate::reason::Cause;

impl Search<'_, '_> {
    /// Runs the block at `position` along `axis` alone, or just its first warp.
    fn launch_block(&mut self, case: &mut Case, axis: usize, position: u32, is_whole: bool) -> Option<Launched> {
        let threads = (!is_whole && self.least_grain() == Grain::Threads).then_some(0..LEAST_THREADS);
        case.portion = Portion { threads, ..Portion::FIRST_BLOCK };
        case.portion.focus[axis] = position;
        self.launch(case, STEP_SLACK * self.expected_steps(case)? + SPARE_STEPS, Purpose::Check)
    }

    /// Runs a whole block past the grid. Only different results count there, and no fault does.
    fn compare_spare_block(&mut self, mut case: Case, axis: usize, position: u32) -> Option<()> {
        let spare = self.launch_block(&mut case, axis, position, true)?;
        if matches!(&spare.outcome, Outcome::Differs(discrepancy) if discrepancy.fault.is_none()) {
            self.evidence.add(&spare);
        }
        Some(())
    }

    /// Whether the source says where the grid ends along `axis`, and each block does the same work on both sides.
    fn has_common_end(&self, case: &Case, axis: usize) -> bool {
        let site = &self.sites[case.site];
        site.extent(axis, &case.arguments, &self.pair.parameters).is_some()
            && !site.is_uneven()
            && self.grain < Grain::Grid
    }

    /// If neither kernel does anything in the second block past the grid, both have a guard. A grid such as `n / 256`
    /// never meets it, so the first block past the grid shows whether it is the same guard.
    pub(super) fn compare_guards(&mut self, mut case: Case, axis: usize) -> Option<()> {
        (0..3).for_each(|axis| self.raise_grid(&mut case, axis, 1));
        let end = self.shapes(&case).filter(|_| self.has_common_end(&case, axis))?.reference.grid[axis];
        case.spare_blocks[axis] = 2;
        let beyond = self.launch_block(&mut case, axis, end + 1, false)?;
        if beyond.runs.iter().any(|run| run.global.stored > 0 || run.stop.is_some()) {
            return None;
        }
        self.compare_spare_block(case, axis, end)
    }

    /// A port may drop the index of an axis that has one block. If it reads another axis in its place, it has mixed
    /// them up, and a second block shows that.
    pub(super) fn compare_axes(&mut self, mut case: Case, axis: usize) -> Option<()> {
        let axes = self.pair.subjects.candidate.usage.block_axes;
        let reads_another = (0..3).any(|other| axes.has(other) && !self.has_axis(other));
        if !reads_another || !self.has_common_end(&case, axis) {
            return None;
        }
        let bound =
            self.bound(&case, axis).filter(|_| self.shapes(&case).is_some_and(|it| it.reference.blocks() == 1))?;
        case.spare_blocks[axis] = 1;
        self.grow(&mut case, &bound, 2)?;
        self.compare_spare_block(case, axis, 1)
    }

    /// Withholds `same` from a candidate that does nothing in a distant block in which the reference works.
    pub(super) fn look_outside(&mut self, case: Case, axis: usize) -> Option<()> {
        let bound = self.bound(&case, axis).filter(|_| self.has_common_end(&case, axis))?;
        for distances in [FAR_BLOCKS, MIDDLE_BLOCKS] {
            let position = within(self.random(), distances).min(i64::from(MOST_BLOCKS[axis]) / 2);
            let mut case = case.clone();
            case.spare_blocks[axis] = position as u32 + 1;
            case.portion.others = Others::None;
            self.grow(&mut case, &bound, position + 2)?;
            let Some(launched) = self.launch_block(&mut case, axis, position as u32, false) else { continue };
            let stored = |run: &warpwave_machine::Run| run.global.stored > 0;
            let reference = &launched.runs.reference;
            let candidate = &launched.runs.candidate;
            if matches!(launched.outcome, Outcome::Differs(_)) && !stored(candidate) && candidate.stop.is_none() {
                self.evidence.veto = Some(Cause::OutsideLaunch);
            }
            if stored(reference) && reference.stop.is_none() {
                break;
            }
        }
        Some(())
    }
}
