//! Judges one launch of both kernels.
//!
//! Made-up inputs know nothing of a kernel's preconditions, so they can make a sound kernel race, overrun or divide by
//! zero. The reference says whether the inputs are valid: where it runs cleanly, the candidate must do so too, and must
//! leave the same values.

mod faults;
mod mismatch;
mod rounding;

use std::cell::Cell;

pub(crate) use faults::{Fault, certain_hazards, is_the_kernels_doing};
pub(crate) use mismatch::Mismatch;
use rustc_hash::FxHashSet;
use warpwave_machine::{HazardKind, Run, Stop, Tracer};
use warpwave_schema::record::InputKind;

use self::rounding::Weighed;
use crate::inputs::Buffers;
use crate::pair::{Disturbance, Execution, Runnable};
use crate::policy::{EARLY_END, SPARE_STEPS, endless_after};
use crate::reason::Cause;
use crate::sides::{Side, Sides};
use crate::subject::Subject;

/// What one launch showed.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    /// Both wrote something, and the same.
    Agreed,
    /// Neither changed a byte.
    Idle,
    /// The inputs are not valid, or the reference could not be run to its end.
    SetAside(Cause),
    /// The results differ, but the reference's own are not defined well enough to hold that against the candidate.
    Disputed(Cause),
    /// The kernels cannot be called the same, whatever other launches show.
    Unjudged(Cause),
    /// The candidate ended long before the reference reached its limit.
    EndedEarly {
        has_written: bool,
    },
    /// The kernels parted in a way that made-up inputs can provoke in a sound port.
    Suspect(Discrepancy),
    Differs(Discrepancy),
}

/// How two kernels parted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Discrepancy {
    /// The first value that differs.
    pub mismatch: Option<Mismatch>,
    pub fault: Option<Fault>,
    /// Whether the values are each close enough, but err in one direction.
    pub is_bias: bool,
    /// The side that alone called `printf`.
    pub printer: Option<Side>,
    /// Whether one side used no page of memory that the other did not.
    pub is_nested: bool,
}

impl Discrepancy {
    pub fn reason(&self) -> String {
        match &self.fault {
            Some(fault) => format!("{} on one side", fault.cause),
            None if self.printer.is_some() => "printf on one side".into(),
            None if self.is_bias => "errors of one sign".into(),
            None => "different values".into(),
        }
    }

    /// Whether one side only failed to end, which it may yet do.
    pub fn is_endless(&self) -> bool {
        self.fault.as_ref().is_some_and(|it| matches!(it.cause, Cause::Stopped(Stop::StepLimit | Stop::MemoryLimit)))
    }

    /// Whether threads that did not run could not undo it.
    pub fn is_firm(&self) -> bool {
        self.fault.is_some() || self.mismatch.is_some_and(|mismatch| mismatch.is_firm)
    }
}

/// What the judge is told about a launch.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'t> {
    pub subjects: Sides<&'t Subject<'t>>,
    pub buffers: &'t Buffers,
    /// See [`Settings::tolerance`](warpwave_schema::Settings::tolerance).
    pub tolerance: f64,
    /// The least usual thing about its inputs.
    pub kind: InputKind,
    /// Whether the two sides did different shares of the work, so that only what both stored can be compared.
    pub is_overlap: bool,
    /// Whether to spend a run on seeing if only the candidate depends on the order of its threads.
    pub checks_order: bool,
}

/// Both runs of one launch.
pub(crate) struct Trial<'t> {
    terms: Terms<'t>,
    runnable: &'t dyn Runnable,
    pub executions: Sides<Execution<'t>>,
    /// The work of these runs and of every repetition.
    work: Cell<u64>,
}

fn has(run: &Run, kind: HazardKind) -> bool {
    run.hazards.iter().any(|hazard| hazard.kind == kind)
}

impl<'t> Trial<'t> {
    /// Runs the reference for at most `steps`, and then the candidate for as long as that can show anything.
    pub fn run(
        terms: Terms<'t>,
        runnable: &'t dyn Runnable,
        steps: u64,
        tracers: Sides<Option<&mut dyn Tracer>>,
    ) -> Self {
        let reference = runnable.run(Side::Reference, steps, Disturbance::None, tracers.reference);
        let steps = match reference.run.stop {
            None => endless_after(reference.run.steps),
            Some(Stop::StepLimit | Stop::MemoryLimit) => reference.run.steps / EARLY_END,
            // The candidate may be free of this fault. Or its hazards show that the inputs led the reference astray.
            Some(Stop::BadLaunch | Stop::Deadlock | Stop::MissingBank(3 | 4) | Stop::UnboundAddress) => steps,
            Some(_) => 0,
        };
        let candidate = runnable.run(Side::Candidate, steps, Disturbance::None, tracers.candidate);
        let work = Cell::new(reference.work() + candidate.work());
        Self { terms, runnable, executions: Sides { reference, candidate }, work }
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }

    pub fn judge(&self) -> Outcome {
        let mut outcome = self.judge_faults().unwrap_or_else(|| self.judge_results());
        if let Outcome::Differs(discrepancy) = &mut outcome {
            let pages = Sides::from_fn(|side| self.executions[side].memory.touched().collect::<FxHashSet<_>>());
            discrepancy.is_nested = Side::BOTH.into_iter().any(|side| pages[side].is_subset(&pages[side.other()]));
        }
        outcome
    }

    /// Both sides ended without a certain hazard.
    fn judge_results(&self) -> Outcome {
        let printers = Sides::from_fn(|side| self.executions[side].run.has_printed);
        match (self.judge_values(), printers.reference, printers.candidate) {
            (outcome @ Outcome::Differs(_), ..) | (outcome, false, false) => outcome,
            (Outcome::Agreed | Outcome::Idle, true, false) | (Outcome::Agreed | Outcome::Idle, false, true)
                if !self.terms.is_overlap =>
            {
                let printer = Side::BOTH.into_iter().find(|&side| printers[side]);
                Outcome::Differs(Discrepancy { printer, ..Discrepancy::default() })
            }
            _ => Outcome::Unjudged(Cause::Printing),
        }
    }

    fn judge_values(&self) -> Outcome {
        let changed = Sides::from_fn(|side| self.executions[side].memory.is_changed());
        if !changed.reference && !changed.candidate {
            return Outcome::Idle;
        }
        let mut unequal = self.unequal();
        // A side that does nothing at all is not let off because its share of the work may lie elsewhere.
        let is_overlap = self.terms.is_overlap && changed.reference == changed.candidate;
        let is_cut = is_overlap && unequal.iter().any(|mismatch| !mismatch.is_firm);
        unequal.retain(|mismatch| mismatch.is_firm || !is_overlap);
        let is_far = |mismatch: &Mismatch| !self.is_close(mismatch);
        if unequal.iter().any(is_far) {
            // A float that does not fit a byte is converted to a word first, so the machine sees nothing out of range.
            let is_large = matches!(self.terms.kind, InputKind::LargeValues | InputKind::LargeMean);
            if is_large && unequal.iter().filter(|it| is_far(it)).all(|it| it.field.element.bytes() == 1) {
                return Outcome::Disputed(Cause::Hazard(HazardKind::ConversionRange));
            }
            match self.undefined_arithmetic().or_else(|| self.order_dependence()) {
                // An atomic counter hands out places in any order.
                Some(Cause::Hazard(HazardKind::AtomicOrder)) if mismatch::is_permutation(&unequal) => unequal.clear(),
                Some(excuse) => return Outcome::Disputed(excuse),
                None => {}
            }
        }
        let differs = |mismatch, is_bias| Discrepancy { mismatch: Some(mismatch), is_bias, ..Discrepancy::default() };
        match self.weigh(unequal) {
            Weighed::Rounding if is_cut => Outcome::SetAside(Cause::UnevenWork),
            Weighed::Rounding => self.lone_order_dependence().map_or(Outcome::Agreed, Outcome::Differs),
            Weighed::Unstable => Outcome::Disputed(Cause::Unstable),
            Weighed::Biased(mismatch) => Outcome::Differs(differs(mismatch, true)),
            Weighed::Different(mismatch) => Outcome::Differs(differs(mismatch, false)),
        }
    }

    fn unequal(&self) -> Vec<Mismatch> {
        mismatch::unequal(self.terms, Sides::from_fn(|side| &self.executions[side].memory))
    }

    /// Whether both results depend on an order of threads that nothing fixes.
    fn order_dependence(&self) -> Option<Cause> {
        let both_have = |kind| self.executions.iter().all(|execution| has(&execution.run, kind));
        if both_have(HazardKind::AtomicOrder) && self.changes(Side::Reference, Disturbance::Reversed) {
            return Some(Cause::Hazard(HazardKind::AtomicOrder));
        }
        let kinds = [HazardKind::LaneOrder, HazardKind::DivergentBarrier];
        kinds.into_iter().find(|&kind| both_have(kind)).map(Cause::Hazard)
    }

    /// The fault of a candidate that alone reads what atomics are still changing, and so stores other integers when its
    /// threads run backwards. A missing barrier after atomics is no race, and the first order may hide it.
    fn lone_order_dependence(&self) -> Option<Discrepancy> {
        let Sides { reference, candidate } = &self.executions;
        let may_depend = has(&candidate.run, HazardKind::AtomicOrder) || candidate.run.shared.stored > 0;
        if !self.terms.checks_order || !may_depend || has(&reference.run, HazardKind::AtomicOrder) {
            return None;
        } else if !self.terms.subjects.candidate.usage.has_atomics {
            // The run could show nothing. It is paid for all the same, or the budget would buy more launches.
            self.work.set(self.work.get() + candidate.work());
            return None;
        }
        let again = self.again(Side::Candidate, Disturbance::Reversed);
        let hazard = again.run.hazards.iter().find(|hazard| hazard.kind == HazardKind::AtomicOrder)?;
        let unequal = mismatch::unequal(self.terms, Sides { reference: &reference.memory, candidate: &again.memory });
        let is_telling = |mismatch: &Mismatch| mismatch.is_firm && mismatch.field.element.is_integer();
        let fault =
            Fault { side: Side::Candidate, cause: Cause::Hazard(hazard.kind), instruction: Some(hazard.instruction) };
        (again.run.stop.is_none()
            && unequal.iter().any(is_telling)
            && !self.changes(Side::Reference, Disturbance::Reversed))
        .then(|| Discrepancy { fault: Some(fault), ..Discrepancy::default() })
    }

    /// Whether a disturbance changes what a side leaves in memory, by more than the last places of floats.
    fn changes(&self, side: Side, disturbance: Disturbance) -> bool {
        let first = &self.executions[side];
        if first.run.stop.is_some() {
            return true;
        }
        let again = self.again(side, disturbance);
        let memories = Sides { reference: &first.memory, candidate: &again.memory };
        let terms = Terms { subjects: Sides::from_fn(|_| self.terms.subjects[side]), ..self.terms };
        again.run.stop.is_some() || mismatch::unequal(terms, memories).iter().any(|it| !self.is_close(it))
    }

    fn again(&self, side: Side, disturbance: Disturbance) -> Execution<'_> {
        let again = self.runnable.run(side, 2 * self.executions[side].run.steps + SPARE_STEPS, disturbance, None);
        self.work.set(self.work.get() + again.work());
        again
    }
}
