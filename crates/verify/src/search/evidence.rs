//! What the launches of one search add up to.

use warpwave_machine::{HazardKind, Run, Stop};

use super::Launched;
use crate::inputs::{Case, Grain, Others};
use crate::judge::Outcome;
use crate::policy::{LEAST_COVERAGE, LEAST_JUDGED, PERSISTENT};
use crate::reason::Cause;
use crate::sides::{Side, Sides};

/// Which instructions of a kernel have run.
#[derive(Default)]
pub(super) struct Coverage(Vec<bool>);

impl Coverage {
    pub fn add(&mut self, run: &Run) {
        self.0.resize(self.0.len().max(run.counts.len()), false);
        self.0.iter_mut().zip(&run.counts).for_each(|(reached, count)| *reached |= count.threads > 0);
    }

    pub fn is_complete(&self) -> bool {
        !self.0.contains(&false)
    }

    /// How many of the first `instructions` have run.
    pub fn count(&self, instructions: usize) -> usize {
        self.0.iter().take(instructions).filter(|&&reached| reached).count()
    }
}

#[derive(Default)]
pub(super) struct Evidence {
    pub runs: u32,
    pub agreeing_runs: u32,
    /// What the agreeing runs reached.
    pub agreed: Sides<Coverage>,
    /// What any run reached.
    reached: Sides<Coverage>,
    /// Of the launches in which the reference reached its limit, the least unusual that got furthest.
    unfinished: Option<Launched>,
    /// The launches that left different values with an excuse, though their inputs were not extreme.
    disputed_runs: u32,
    /// Whether a block other than the first has been judged, and whether a bad address has kept one from being judged.
    is_later_block_judged: bool,
    is_later_block_spoilt: bool,
    /// The agreeing launch that is shown: of those with whole blocks, the one that reached the most code.
    pub best: Option<Launched>,
    /// The launch that differs on the least unusual inputs.
    pub differing: Option<Launched>,
    suspect: Option<Launched>,
    suspect_runs: u32,
    /// Each cause for which a launch showed nothing, with how often it did.
    causes: Vec<(Cause, u32)>,
    /// Why the verdict cannot be `same`, whatever else agrees.
    pub veto: Option<Cause>,
}

/// What the evidence says.
pub(super) enum Decision<'e> {
    Same,
    Differs(&'e Launched),
    Suspect(&'e Launched),
    Unknown(Cause),
}

impl Evidence {
    /// Adds a launch that is made again with fewer threads.
    pub fn add_superseded(&mut self, launched: &Launched) {
        let disputed_runs = self.disputed_runs;
        self.add(launched);
        self.disputed_runs = disputed_runs;
    }

    pub fn add(&mut self, launched: &Launched) {
        self.runs += 1;
        Side::BOTH.into_iter().for_each(|side| self.reached[side].add(&launched.runs[side]));
        // A zero among the divisors is the inputs' fault alone.
        let by_zero = Cause::Hazard(HazardKind::DivisionByZero);
        let is_disputed = matches!(&launched.outcome, Outcome::Disputed(cause) if *cause != by_zero);
        self.disputed_runs += u32::from(is_disputed && !launched.kind.is_extreme());
        if launched.was_too_long()
            && self.unfinished.as_ref().is_none_or(|other| (other.kind, launched.reach) > (launched.kind, other.reach))
        {
            self.unfinished = Some(launched.clone());
        }
        self.add_later_blocks(launched);
        match &launched.outcome {
            Outcome::Idle => {}
            Outcome::Agreed => {
                self.agreeing_runs += 1;
                Side::BOTH.into_iter().for_each(|side| self.agreed[side].add(&launched.runs[side]));
                let rank = |it: &Launched| (!it.kind.is_extreme(), it.grain().min(Grain::Blocks), it.reach);
                if self.best.as_ref().is_none_or(|best| rank(launched) > rank(best)) {
                    self.best = Some(launched.clone());
                }
            }
            Outcome::SetAside(cause) | Outcome::Disputed(cause) => self.count(cause),
            Outcome::EndedEarly { .. } => self.count(&Cause::Stopped(Stop::StepLimit)),
            Outcome::Unjudged(cause) => drop(self.veto.get_or_insert(cause.clone())),
            Outcome::Suspect(_) => {
                self.suspect_runs += 1;
                self.suspect.get_or_insert_with(|| launched.clone());
            }
            Outcome::Differs(_) => {
                if self.differing.as_ref().is_none_or(|other| launched.kind < other.kind) {
                    self.differing = Some(launched.clone());
                }
            }
        }
    }

    fn add_later_blocks(&mut self, launched: &Launched) {
        use HazardKind::{GlobalOverrun, Misaligned, WildAddress};
        let portion = &launched.case.portion;
        let shape = launched.shapes.reference;
        if shape.blocks() == 1 || portion.focus == [0; 3] && portion.others == Others::None {
            return;
        }
        let is_bad =
            matches!(launched.outcome, Outcome::SetAside(Cause::Hazard(GlobalOverrun | Misaligned | WildAddress)));
        self.is_later_block_spoilt |= is_bad && !launched.kind.is_extreme();
        // The first block may have done all the work of a launch that includes it.
        if portion.others == Others::None {
            self.add_work_of_later_block(launched);
        }
    }

    /// Notes that a launch gave a block other than the first work to do.
    pub fn add_work_of_later_block(&mut self, launched: &Launched) {
        self.is_later_block_judged |= launched.has_agreed();
    }

    fn count(&mut self, cause: &Cause) {
        match self.causes.iter_mut().find(|(known, _)| known == cause) {
            Some((_, count)) => *count += 1,
            None => self.causes.push((cause.clone(), 1)),
        }
    }

    /// The first hazard that spoiled a launch.
    pub fn hazard(&self) -> Option<&Cause> {
        self.causes.iter().map(|(cause, _)| cause).find(|cause| matches!(cause, Cause::Hazard(_)))
    }

    /// Whether one side failed to end. Each further launch would then take as long as it may.
    fn is_endless(&self) -> bool {
        self.suspect.as_ref().and_then(Launched::discrepancy).is_some_and(|discrepancy| discrepancy.is_endless())
    }

    fn is_persistent(&self) -> bool {
        self.agreeing_runs == 0 && self.suspect_runs >= PERSISTENT
    }

    /// Whether more launches cannot make the verdict more useful.
    pub fn is_settled(&self) -> bool {
        self.differing.as_ref().is_some_and(|launched| !launched.kind.is_extreme())
            // Kernels that print can still be seen to store different values.
            || self.veto.as_ref().is_some_and(|veto| *veto != Cause::Printing)
            || self.is_endless()
            || self.is_persistent()
    }

    /// Whether the agreeing launches ran too little of the code that any launch ran. Agreement on an early exit says
    /// nothing about the code in which the two could not be compared.
    fn has_judged_little(&self) -> bool {
        let count = |coverage: &Sides<Coverage>| coverage.iter().map(|it| it.count(usize::MAX)).sum::<usize>() as f64;
        count(&self.agreed) < LEAST_JUDGED * count(&self.reached)
    }

    /// Whether no launch was spoilt, and they ran so much of the reference that no later one can make it little.
    pub fn has_judged_most(&self) -> bool {
        let reference = &self.agreed.reference;
        self.causes.is_empty() && reference.count(usize::MAX) as f64 >= LEAST_JUDGED * reference.0.len() as f64
    }

    /// A case that was too long, if running it to its end may still make the verdict `same`.
    pub fn take_unfinished(&mut self) -> Option<Case> {
        let is_wanted =
            self.agreeing_runs > 0 && self.differing.is_none() && !self.is_settled() && self.has_judged_little();
        self.unfinished.take().filter(|_| is_wanted).map(|launched| launched.case)
    }

    /// The verdict on a reference of this many `instructions`.
    pub fn decide(&self, instructions: usize) -> Decision<'_> {
        let judged = self.agreed.reference.count(usize::MAX) as f64;
        let commonest = self.causes.iter().rev().max_by_key(|(_, count)| count).map(|(cause, _)| cause.clone());
        match (&self.differing, &self.suspect, &self.veto) {
            (Some(launched), ..) => Decision::Differs(launched),
            (_, Some(launched), _) if self.is_persistent() && !self.is_endless() => Decision::Differs(launched),
            (_, Some(launched), _) => Decision::Suspect(launched),
            (.., Some(veto)) => Decision::Unknown(veto.clone()),
            _ if self.runs == 0 => Decision::Unknown(Cause::NoLaunch),
            _ if self.agreeing_runs == 0 => Decision::Unknown(commonest.unwrap_or(Cause::Idle)),
            _ if self.has_judged_little() || self.disputed_runs > self.agreeing_runs => {
                Decision::Unknown(commonest.unwrap_or(Cause::LittleJudged))
            }
            _ if self.is_later_block_spoilt && !self.is_later_block_judged => {
                Decision::Unknown(commonest.unwrap_or(Cause::LittleJudged))
            }
            _ if judged < LEAST_COVERAGE * instructions as f64 => Decision::Unknown(Cause::LittleJudged),
            _ => Decision::Same,
        }
    }
}
