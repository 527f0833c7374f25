//! Judges one launch of both kernels.
//!
//! Our inputs know nothing of a kernel's preconditions, so they can make a sound kernel race, overrun or divide by zero.
//! A run accuses a kernel only when nothing that both sides met explains what happened.

use warpwave_machine::{Hazard, HazardKind, Run, Stop};
use warpwave_schema::record::Isa;

use super::element::Element;
use super::mismatch::{Mismatch, is_permutation, mismatches};
use super::rig::{Disturbance, Ran, Stage};
use super::sides::{Side, Sides};

/// How often a launch is repeated with other rounding before a float is held to differ.
const NOISY_RUNS: u32 = 12;

/// What one launch showed.
#[derive(Debug)]
pub(super) enum Outcome {
    /// Both wrote something, and the same.
    Agreed,
    /// Neither changed a byte.
    Idle,
    /// It shows nothing about the pair.
    Spoiled(Cause),
    /// The machine could not finish a run.
    Blocked(Stop),
    /// The kernels parted in a way that our inputs can provoke. It counts only if no input set avoids it.
    Suspect(Charge),
    Differs(Charge),
}

impl Outcome {
    /// What another launch might avoid.
    pub fn cause(&self) -> Option<Cause> {
        match self {
            Self::Spoiled(cause) => Some(cause.clone()),
            Self::Suspect(charge) => charge.fault.as_ref().map(|fault| fault.cause.clone()),
            _ => None,
        }
    }
}

/// Why a launch shows nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Hazard(HazardKind),
    Stopped(Stop),
    /// An index came near the end of `int`.
    Overflow,
    /// The results depend too much on rounding to be compared.
    Unstable,
}

impl Cause {
    pub fn reason(&self) -> String {
        match self {
            Self::Hazard(kind) => kind.to_string(),
            Self::Stopped(stop) => stop.to_string(),
            Self::Overflow => "overflow of an index".into(),
            Self::Unstable => "results depend on rounding".into(),
        }
    }
}

/// How two kernels parted.
#[derive(Clone, Debug)]
pub(super) struct Charge {
    /// The first value that differs.
    pub mismatch: Option<Mismatch>,
    pub fault: Option<Fault>,
}

/// What only one side met.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub side: Side,
    pub cause: Cause,
    pub instruction: u32,
}

impl Charge {
    /// Whether one side only failed to end, which it may yet do.
    pub fn is_endless(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.cause == Cause::Stopped(Stop::StepLimit))
    }

    pub fn reason(&self) -> String {
        self.fault.as_ref().map_or("different values".into(), |fault| format!("{} on one side", fault.cause.reason()))
    }
}

pub(super) fn certain_hazards(run: &Run) -> impl Iterator<Item = &Hazard> {
    run.hazards.iter().filter(|hazard| hazard.kind.is_certain())
}

fn has(run: &Run, kind: HazardKind) -> bool {
    run.hazards.iter().any(|hazard| hazard.kind == kind)
}

/// Both runs of one launch.
pub(super) struct Trial<'t> {
    pub stages: &'t Sides<Stage<'t>>,
    pub ran: &'t Sides<Ran<'t>>,
}

impl Trial<'_> {
    pub fn judge(&self) -> Outcome {
        let faults = Sides::from_fn(|side| self.fault(side));
        let stops = self.ran.iter().filter_map(|ran| ran.run.stop.as_ref());
        if let Some(stop) = stops.clone().find(|stop| !is_the_kernels_doing(stop)) {
            // An index out of range can lead to a part of a bank that nothing fills.
            let hazard = self.ran.iter().find_map(|ran| certain_hazards(&ran.run).next());
            return match (stop, hazard) {
                (Stop::MissingBank(3 | 4) | Stop::UnboundAddress, Some(it)) => Outcome::Spoiled(Cause::Hazard(it.kind)),
                _ => Outcome::Blocked(stop.clone()),
            };
        }
        match (faults.reference, faults.candidate) {
            (Some(fault), None) | (None, Some(fault)) => self.judge_fault(fault),
            (Some(fault), _) | (_, Some(fault)) if self.stands_out(&fault) => self.judge_fault(fault),
            (Some(fault), Some(_)) => Outcome::Spoiled(fault.cause),
            (None, None) => self.judge_values(),
        }
    }

    /// What makes the result of a side undefined or unfinished.
    fn fault(&self, side: Side) -> Option<Fault> {
        let run = &self.ran[side].run;
        // A race or a missing wait is named before what follows from it.
        let is_root = |it: &&Hazard| matches!(it.kind, HazardKind::MissingWait | HazardKind::SharedRace);
        // A compiler may branch on an unwritten value whose effect it later drops.
        let matters = |it: &&Hazard| it.kind != HazardKind::UnwrittenValue || self.changes(side, Disturbance::Garbage);
        match certain_hazards(run).find(is_root).or_else(|| certain_hazards(run).find(matters)) {
            Some(hazard) => Some(Fault { side, cause: Cause::Hazard(hazard.kind), instruction: hazard.instruction }),
            None => Some(Fault { side, cause: Cause::Stopped(run.stop.clone()?), instruction: run.last_instruction }),
        }
    }

    /// Whether a fault is one that the other side lacks, and that a race on both sides' output cannot have caused.
    fn stands_out(&self, fault: &Fault) -> bool {
        let other = &self.ran[fault.side.other()].run;
        matches!(fault.cause, Cause::Hazard(HazardKind::SharedRace | HazardKind::MissingWait))
            && other.stop.is_none()
            && certain_hazards(other).all(|hazard| hazard.kind == HazardKind::GlobalRace)
    }

    fn mismatches(&self) -> Vec<Mismatch> {
        mismatches(self.stages.reference.rig, Sides::from_fn(|side| &self.ran[side].memory))
    }

    /// One side is clean, and the other is not.
    fn judge_fault(&self, fault: Fault) -> Outcome {
        use HazardKind::*;
        let subjects = self.stages.reference.rig.subjects;
        let (faulty, clean) = (&self.ran[fault.side].run, &self.ran[fault.side.other()].run);
        if fault.cause != Cause::Hazard(MissingWait)
            && let Some(excuse) = self.undefined_arithmetic()
        {
            return Outcome::Spoiled(excuse);
        }
        let found = if faulty.stop.is_none() { self.mismatches() } else { Vec::new() };
        let mismatch = found.iter().find(|it| it.is_written_by_both()).or(found.first()).copied();
        let charge = Charge { mismatch, fault: Some(fault.clone()) };
        let is_one_isa = subjects.reference.isa() == subjects.candidate.isa();
        // What two warps of 32 race for, one wave of 64 does in order.
        let is_wider = subjects[fault.side.other()].warp_size > subjects[fault.side].warp_size && has(clean, LaneOrder);
        // SASS is not stopped at the end of a variable in its bank, or of shared memory whose size nothing states.
        let has_bounds = subjects.iter().all(|it| it.static_shared_bytes.is_some() && !it.reads_bank(3));
        match fault.cause {
            Cause::Hazard(SharedRace | GlobalRace) if is_wider => Outcome::Spoiled(fault.cause),
            // A loop around a compare-and-swap looks like a lock, and so can hide a race that both sides have.
            Cause::Hazard(GlobalRace) if has(clean, AtomicOrder) => Outcome::Spoiled(fault.cause),
            Cause::Hazard(MissingWait | SharedRace | GlobalRace | WildAddress) | Cause::Stopped(Stop::Deadlock) => {
                Outcome::Differs(charge)
            }
            // AMD's loads need less alignment than NVIDIA's.
            Cause::Hazard(Misaligned) if !is_one_isa => Outcome::Spoiled(fault.cause),
            Cause::Hazard(GlobalOverrun | SharedOverrun | ConstantOverrun) if !is_one_isa && !has_bounds => {
                Outcome::Spoiled(fault.cause)
            }
            Cause::Stopped(Stop::MemoryLimit) => Outcome::Spoiled(fault.cause),
            Cause::Stopped(Stop::StepLimit) if faulty.steps < endless_after(clean) => Outcome::Spoiled(fault.cause),
            _ => Outcome::Suspect(charge),
        }
    }

    /// Arithmetic to which the language gives no meaning, and so each compiler its own.
    fn undefined_arithmetic(&self) -> Option<Cause> {
        let subjects = self.stages.reference.rig.subjects;
        let met = |side: Side, kind| has(&self.ran[side].run, kind);
        // AMD's shifts wrap their count, so its compiler leaves out the mask that a sound program has.
        let shifts = Side::BOTH.map(|side| met(side, HazardKind::ShiftRange));
        let is_telling = |side: Side| subjects[side].isa() == Isa::Sass && met(side, HazardKind::ShiftRange);
        if shifts == [true; 2] || Side::BOTH.into_iter().any(is_telling) {
            return Some(Cause::Hazard(HazardKind::ShiftRange));
        }
        let is_witness = |side: Side| side == Side::Reference || subjects[side].isa() != subjects[side.other()].isa();
        let kinds = [HazardKind::DivisionByZero, HazardKind::ConversionRange];
        let kind =
            kinds.into_iter().find(|&kind| Side::BOTH.into_iter().any(|side| is_witness(side) && met(side, kind)));
        kind.map(Cause::Hazard).or(self.stages.reference.reaches_far.get().then_some(Cause::Overflow))
    }

    /// Both sides ended without a certain hazard.
    fn judge_values(&self) -> Outcome {
        if !self.ran.iter().any(|ran| ran.memory.is_changed()) {
            return Outcome::Idle;
        }
        let mut found = self.mismatches();
        if found.is_empty() {
            return Outcome::Agreed;
        }
        match self.undefined_arithmetic().or_else(|| self.order_dependence()) {
            // An atomic counter hands out places in any order.
            Some(Cause::Hazard(HazardKind::AtomicOrder)) if is_permutation(&found) => return Outcome::Agreed,
            Some(excuse) => return Outcome::Spoiled(excuse),
            None => {}
        }
        let count = found.len();
        self.drop_rounding(&mut found);
        let charge = |mismatch: &Mismatch| Charge { mismatch: Some(*mismatch), fault: None };
        match (found.iter().find(|mismatch| !mismatch.is_out_of_range()), found.first()) {
            (_, None) if count <= self.few() => Outcome::Agreed,
            // Where rounding explains most values, it is only by chance that the noise missed the rest.
            _ if 4 * found.len() <= count => Outcome::Spoiled(Cause::Unstable),
            (Some(mismatch), _) => Outcome::Differs(charge(mismatch)),
            (None, first) => Outcome::Suspect(Charge { mismatch: first.copied(), fault: None }),
        }
    }

    /// How many values may be lost to rounding in a run that still counts as agreeing: one in twenty of those stored.
    fn few(&self) -> usize {
        (self.ran.reference.run.global.stored / 4 / 20) as usize
    }

    /// Whether both results depend on an order of threads that nothing fixes.
    fn order_dependence(&self) -> Option<Cause> {
        let both_have = |kind| self.ran.iter().all(|ran| has(&ran.run, kind));
        if both_have(HazardKind::AtomicOrder) && self.changes(Side::Reference, Disturbance::Reversed) {
            return Some(Cause::Hazard(HazardKind::AtomicOrder));
        }
        [HazardKind::LaneOrder, HazardKind::DivergentBarrier]
            .into_iter()
            .find(|&kind| both_have(kind))
            .map(Cause::Hazard)
    }

    /// Whether a disturbance changes what a side leaves in memory.
    fn changes(&self, side: Side, disturbance: Disturbance) -> bool {
        if self.ran[side].run.stop.is_some() {
            return true;
        }
        let again = self.again(side, disturbance);
        again.run.stop.is_some() || self.ran[side].memory.differences(&again.memory).next().is_some()
    }

    fn again(&self, side: Side, disturbance: Disturbance) -> Ran<'_> {
        self.stages[side].run(2 * self.ran[side].run.steps + 1000, Some(disturbance), None)
    }

    /// Drops the values that move about as far as they differ when either kernel only rounds differently. That is what
    /// a reordered sum, a fused multiply-add, cancellation and a threshold on a computed float all come to.
    fn drop_rounding(&self, found: &mut Vec<Mismatch>) {
        if self.ran.iter().all(|ran| ran.run.flops == 0) {
            return;
        }
        let count = found.len();
        for (seed, side) in (1..=NOISY_RUNS).zip(Side::BOTH.into_iter().cycle()) {
            // Many floats of which none has moved enough will not do so in further runs.
            let is_settled = seed > 4 && count >= 16 && found.len() == count;
            if found.is_empty() || is_settled && matches!(found[0].field.element, Element::Float(_)) {
                break;
            }
            let again = self.again(side, Disturbance::Noise(seed));
            if again.run.stop.is_none() {
                found.retain(|mismatch| !mismatch.is_explained_by(side, mismatch.read(&again.memory)));
            }
        }
    }
}

/// How many steps a kernel may take where the other ended after those of `other`.
pub(super) fn endless_after(other: &Run) -> u64 {
    64 * other.steps + 300_000
}

/// Whether a stop comes from the kernel and its inputs, and not from what the machine lacks.
fn is_the_kernels_doing(stop: &Stop) -> bool {
    matches!(stop, Stop::StepLimit | Stop::MemoryLimit | Stop::Deadlock | Stop::Trap | Stop::BadJump)
}
