//! What it means that a run met undefined behaviour, or did not end.

use warpwave_machine::{Hazard, HazardKind, Run, Stop};
use warpwave_schema::record::Isa;

use super::{Discrepancy, Outcome, Trial, has};
use crate::pair::Disturbance;
use crate::reason::Cause;
use crate::sides::{Side, Sides};

/// An index of this size has passed the end of `int`.
const INT_END: i64 = 1 << 31;
/// An index that has wrapped can be anything, but only one in a hundred is smaller than this.
const WRAPPED: i64 = INT_END / 100;

/// What only one side met.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub side: Side,
    pub cause: Cause,
    /// Where, unless the kernel could not start.
    pub instruction: Option<u32>,
}

pub(crate) fn certain_hazards(run: &Run) -> impl Iterator<Item = &Hazard> {
    run.hazards.iter().filter(|hazard| hazard.kind.is_certain())
}

/// Whether a stop comes from the kernel and its inputs, and not from what the machine lacks.
pub(crate) fn is_the_kernels_doing(stop: &Stop) -> bool {
    matches!(stop, Stop::StepLimit | Stop::MemoryLimit | Stop::Deadlock | Stop::Trap | Stop::BadJump | Stop::BadLaunch)
}

impl Fault {
    /// Whether it lies in how the code is written, so that no input excuses it where the other side is free of it.
    fn is_in_the_code(&self) -> bool {
        use HazardKind::*;
        matches!(self.cause, Cause::Hazard(MissingWait | SharedRace | GlobalRace))
            || matches!(self.cause, Cause::Stopped(Stop::Deadlock | Stop::BadLaunch))
    }
}

impl Trial<'_> {
    /// The outcome, unless both sides ended cleanly.
    pub(super) fn judge_faults(&self) -> Option<Outcome> {
        if let Some(outcome) = Side::BOTH.into_iter().find_map(|side| self.judge_blockage(side)) {
            return Some(outcome);
        }
        let Sides { reference, candidate } = Sides::from_fn(|side| self.fault(side));
        Some(match (reference, candidate) {
            (None, None) => return None,
            (None, Some(fault)) => self.judge_lone_fault(fault),
            (Some(fault), None) if fault.is_in_the_code() => self.judge_lone_fault(fault),
            (Some(Fault { cause: Cause::Stopped(Stop::StepLimit | Stop::MemoryLimit), .. }), None) => {
                Outcome::EndedEarly { has_written: self.executions.candidate.memory.is_changed() }
            }
            (Some(fault), _) | (_, Some(fault)) if self.stands_out(&fault) => self.judge_lone_fault(fault),
            (Some(fault), _) => Outcome::SetAside(fault.cause),
        })
    }

    /// The outcome, if the machine lacks something that `side` needs.
    fn judge_blockage(&self, side: Side) -> Option<Outcome> {
        let stop = self.executions[side].run.stop.clone().filter(|stop| !is_the_kernels_doing(stop))?;
        // An index out of range can lead to a part of a bank that nothing fills.
        let hazard = self.executions.iter().find_map(|execution| certain_hazards(&execution.run).next());
        let lacks_data = matches!(stop, Stop::MissingBank(_) | Stop::UnboundAddress);
        Some(match hazard {
            Some(hazard) if lacks_data && stop != Stop::MissingBank(2) => Outcome::SetAside(Cause::Hazard(hazard.kind)),
            // The math library's slow paths read tables that a listing of SASS lacks, whichever side it is on.
            _ if side == Side::Reference || lacks_data && !self.is_one_isa() => Outcome::SetAside(Cause::Stopped(stop)),
            _ => Outcome::Unjudged(Cause::Stopped(stop)),
        })
    }

    fn is_one_isa(&self) -> bool {
        self.terms.subjects.reference.isa() == self.terms.subjects.candidate.isa()
    }

    /// What makes the result of a side undefined or unfinished.
    fn fault(&self, side: Side) -> Option<Fault> {
        let run = &self.executions[side].run;
        // A race or a missing wait is named before what follows from it.
        let is_root = |it: &&Hazard| matches!(it.kind, HazardKind::MissingWait | HazardKind::SharedRace);
        // A compiler may branch on an unwritten value whose effect it later drops.
        let matters = |it: &&Hazard| it.kind != HazardKind::UnwrittenValue || self.changes(side, Disturbance::Garbage);
        let (cause, instruction) =
            match certain_hazards(run).find(is_root).or_else(|| certain_hazards(run).find(matters)) {
                Some(hazard) => (Cause::Hazard(hazard.kind), hazard.instruction),
                None => (Cause::Stopped(run.stop.clone()?), run.last_instruction),
            };
        Some(Fault { side, cause, instruction: (run.steps > 0).then_some(instruction) })
    }

    /// Whether a fault is one that the other side lacks, and that a race on both sides' output cannot have caused.
    fn stands_out(&self, fault: &Fault) -> bool {
        let other = &self.executions[fault.side.other()].run;
        fault.is_in_the_code()
            && fault.cause != Cause::Hazard(HazardKind::GlobalRace)
            && other.stop.is_none()
            && certain_hazards(other).all(|hazard| hazard.kind == HazardKind::GlobalRace)
    }

    /// One side is clean, and the other is not.
    fn judge_lone_fault(&self, fault: Fault) -> Outcome {
        use HazardKind::*;
        if let Some(excuse) = self.excuse(&fault) {
            return Outcome::SetAside(excuse);
        }
        let faulty = &self.executions[fault.side].run;
        let unequal = if faulty.stop.is_none() { self.unequal() } else { Vec::new() };
        let far = unequal.iter().filter(|mismatch| !self.is_close(mismatch));
        let mismatch = far.min_by_key(|mismatch| !mismatch.is_firm).copied();
        let was_loaded = faulty.hazards.iter().any(|it| it.kind == UnwrittenValue && it.earlier.is_some());
        let is_provokable = match fault.cause {
            // A compiler gives a variable that the inputs leave unset whatever value suits it, but it cannot know
            // what shared memory holds. An overrun is seen only where it leaves the last array.
            Cause::Hazard(UnwrittenValue) => !was_loaded || faulty.local.loaded > 0,
            Cause::Hazard(LocalOverrun | ConstantOverrun | GlobalOverrun | Misaligned) => true,
            Cause::Stopped(Stop::StepLimit | Stop::MemoryLimit) => true,
            _ => false,
        };
        let discrepancy = Discrepancy { mismatch, fault: Some(fault), ..Discrepancy::default() };
        if is_provokable { Outcome::Suspect(discrepancy) } else { Outcome::Differs(discrepancy) }
    }

    /// Why the other side, which looks clean, most likely has the same fault without the machine seeing it.
    fn excuse(&self, fault: &Fault) -> Option<Cause> {
        use HazardKind::*;
        let own = self.terms.subjects[fault.side];
        let other = self.terms.subjects[fault.side.other()];
        let clean = &self.executions[fault.side.other()].run;
        let is_hidden = match fault.cause {
            Cause::Hazard(MissingWait) | Cause::Stopped(Stop::BadLaunch) => return None,
            // What two warps of 32 race for, one wave of 64 does in order.
            Cause::Hazard(SharedRace | GlobalRace) if other.warp_size > own.warp_size && has(clean, LaneOrder) => true,
            // Lanes of PTX that wait at different barriers pass them together, which can hide the race that follows.
            Cause::Hazard(SharedRace) => other.isa() == Isa::Ptx && has(clean, DivergentBarrier),
            // A loop around a compare-and-swap looks like a lock.
            Cause::Hazard(GlobalRace) => has(clean, AtomicOrder),
            // AMD's loads need less alignment than NVIDIA's, whose local memory and banks have no ends that it knows.
            Cause::Hazard(Misaligned | LocalOverrun) => !self.is_one_isa(),
            Cause::Hazard(GlobalOverrun | ConstantOverrun) => !self.is_one_isa() && other.reads_bank(3),
            Cause::Hazard(SharedOverrun) => other.static_shared_bytes.is_none() && clean.shared != Default::default(),
            _ => false,
        };
        is_hidden.then(|| fault.cause.clone()).or_else(|| self.undefined_arithmetic())
    }

    /// Arithmetic to which the language gives no meaning, and so each compiler its own. A candidate cannot excuse
    /// itself by it, except where only its instruction set shows it.
    pub(super) fn undefined_arithmetic(&self) -> Option<Cause> {
        use HazardKind::*;
        // AMD's shifts wrap their count, so its compiler leaves out the mask that a sound program has.
        let witness = if self.terms.subjects.reference.isa() == Isa::Amdgcn && !self.is_one_isa() {
            Side::Candidate
        } else {
            Side::Reference
        };
        let seen = [(witness, ShiftRange), (witness, ConversionRange), (Side::Reference, DivisionByZero)];
        let hazard = seen.into_iter().find(|&(side, kind)| has(&self.executions[side].run, kind));
        hazard.map(|(_, kind)| Cause::Hazard(kind)).or(self.has_overflowed().then_some(Cause::Overflow))
    }

    /// Whether an index of the reference passed the end of `int`. One compiler then wraps it, and another widens it.
    fn has_overflowed(&self) -> bool {
        let indices = Sides::from_fn(|side| {
            self.executions[side].memory.touched().filter_map(|(region, offset)| {
                let buffer = self.terms.buffers.get(region).filter(|buffer| buffer.depth == 1)?;
                Some(offset / buffer.filler.bytes().min(4) as i64)
            })
        });
        let mut lowest = 0;
        let mut highest = 0;
        indices.reference.for_each(|index| (lowest, highest) = (index.min(lowest), index.max(highest)));
        let is_widened = { indices.candidate }.any(|index| index >= INT_END);
        let has_passed = lowest <= -WRAPPED || highest >= INT_END;
        has_passed && !self.terms.subjects.reference.has_long_integers
            || is_widened && highest < INT_END && highest.max(-lowest) >= WRAPPED
    }
}
