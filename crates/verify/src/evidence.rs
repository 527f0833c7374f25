//! What the launches of one search add up to.

use warpwave_machine::{Run, Stop};
use warpwave_schema::record::Conclusion;

use super::comparison::{Comparison, Counterexample, Shown};
use super::element::Element;
use super::rig::{Plan, Rig};
use super::sides::{Side, Sides};
use super::trial::{Cause, Charge, Outcome};

/// A fault that our inputs can provoke is a difference once this many input sets met it and none avoided it.
pub(super) const PERSISTENT: u32 = 4;

/// Which instructions have run, and which ways each branch has gone.
#[derive(Default)]
pub(super) struct Coverage(Sides<Vec<Reached>>);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Reached {
    went_on: bool,
    jumped: bool,
}

impl Coverage {
    /// Adds the runs of a launch, and says whether they did anything new.
    pub fn add(&mut self, runs: &Sides<Run>) -> bool {
        let mut is_new = false;
        for side in Side::BOTH {
            let all = &mut self.0[side];
            all.resize(all.len().max(runs[side].counts.len()), Reached::default());
            for (reached, count) in all.iter_mut().zip(&runs[side].counts) {
                let before = *reached;
                reached.went_on |= count.threads > count.taken;
                reached.jumped |= count.taken > 0;
                is_new |= *reached != before;
            }
        }
        is_new
    }

    /// How many of the first `instructions` of a side have run.
    fn count(&self, side: Side, instructions: usize) -> usize {
        self.0[side].iter().take(instructions).filter(|reached| reached.went_on || reached.jumped).count()
    }

    pub fn shares(&self, rig: &Rig) -> Sides<f64> {
        Sides::from_fn(|side| {
            let instructions = rig.subjects[side].instructions();
            self.count(side, instructions) as f64 / instructions.max(1) as f64
        })
    }
}

/// A launch that was made.
#[derive(Clone)]
pub(super) struct Made {
    pub plan: Plan,
    pub arguments: Vec<u8>,
    pub runs: Sides<Run>,
}

impl Made {
    /// How many instructions of both kernels it reached.
    pub fn reach(&self) -> usize {
        self.runs.iter().flat_map(|run| &run.counts).filter(|count| count.threads > 0).count()
    }

    fn shown(&self, rig: &Rig) -> Shown {
        let shape = self.plan.shape;
        Shown {
            launch: shape.to_string(),
            arguments: rig.parameters.show(&self.arguments, &rig.buffers),
            inputs: self.plan.recipe.to_string(),
            threads: shape.threads(),
            runs: self.runs.clone(),
        }
    }
}

#[derive(Default)]
pub(super) struct Evidence {
    pub runs: u32,
    pub agreeing_runs: u32,
    pub suspect_runs: u32,
    /// What the agreeing runs reached.
    pub agreed: Coverage,
    /// What the runs that left different memories reached.
    disputed: Coverage,
    /// The agreeing launch that reached the most code.
    best: Option<Made>,
    suspect: Option<(Charge, Made)>,
    differs: Option<(Charge, Made)>,
    /// Each cause that spoiled a launch, with how often it did.
    spoilers: Vec<(Cause, u32)>,
    /// Why the verdict cannot be `same`, whatever else agrees.
    veto: Option<String>,
    blocked: Option<Stop>,
}

impl Evidence {
    /// `is_ordinary` is false for the input sets that go looking for rare paths.
    pub fn add(&mut self, outcome: Outcome, made: Made, is_ordinary: bool) {
        self.runs += 1;
        match outcome {
            Outcome::Idle => {}
            Outcome::Agreed => {
                self.agreeing_runs += 1;
                self.agreed.add(&made.runs);
                if self.best.as_ref().is_none_or(|best| made.reach() > best.reach()) {
                    self.best = Some(made);
                }
            }
            Outcome::Spoiled(cause) => {
                if !matches!(cause, Cause::Stopped(_)) && !matches!(cause, Cause::Hazard(kind) if kind.is_certain()) {
                    self.disputed.add(&made.runs);
                }
                match self.spoilers.iter_mut().find(|(known, _)| *known == cause) {
                    Some((_, count)) => *count += 1,
                    None => self.spoilers.push((cause, 1)),
                }
            }
            // The math library's slow paths read tables that a listing lacks.
            Outcome::Blocked(stop @ (Stop::MissingBank(_) | Stop::UnboundAddress)) if !is_ordinary => {
                self.blocked.get_or_insert(stop);
            }
            Outcome::Blocked(stop) => self.veto = Some(stop.to_string()),
            Outcome::Suspect(charge) => {
                // One compiler can turn a long loop into a formula, so huge numbers show nothing here.
                if charge.is_endless() && !made.plan.recipe.is_wide() {
                    self.veto = Some(charge.reason());
                }
                self.suspect_runs += 1;
                self.suspect.get_or_insert((charge, made));
            }
            Outcome::Differs(charge) => self.differs = Some((charge, made)),
        }
    }

    pub fn is_settled(&self) -> bool {
        self.differs.is_some() || self.veto.is_some()
    }

    pub fn conclude(mut self, rig: &Rig) -> Comparison {
        let hazard = self.spoilers.iter().find(|(cause, _)| matches!(cause, Cause::Hazard(_)));
        let mut comparison = Comparison {
            runs: self.runs,
            agreeing_runs: self.agreeing_runs,
            hazard: hazard.map(|(cause, _)| cause.reason()),
            ..Comparison::unknown("")
        };
        let is_persistent = self.agreeing_runs == 0 && self.suspect_runs >= PERSISTENT;
        let persistent = self.suspect.as_ref().filter(|(charge, _)| is_persistent && !charge.is_endless());
        if let Some((charge, made)) = self.differs.as_ref().or(persistent) {
            self.agreed.add(&made.runs);
            comparison.conclusion = Conclusion::Differs;
            comparison.reason = Some(charge.reason());
            comparison.shown = Some(made.shown(rig));
            comparison.counterexample = Some(counterexample(charge, rig));
        } else {
            comparison.reason = self.doubt();
            comparison.conclusion = if comparison.reason.is_none() { Conclusion::Same } else { Conclusion::Unknown };
            comparison.shown = self.best.as_ref().map(|best| best.shown(rig));
        }
        comparison.coverage = comparison.shown.is_some().then(|| self.agreed.shares(rig));
        comparison
    }

    /// Why the kernels cannot be called the same.
    fn doubt(&self) -> Option<String> {
        let reached = |coverage: &Coverage| coverage.count(Side::Reference, usize::MAX);
        // Agreement on an early exit says nothing about the code in which the two could not be compared.
        if self.veto.is_some() || self.agreeing_runs > 0 && 2 * reached(&self.agreed) > reached(&self.disputed) {
            return self.veto.clone();
        }
        let commonest = self.spoilers.iter().rev().max_by_key(|(_, count)| count).map(|(cause, _)| cause.reason());
        let suspect = self.suspect.as_ref().map(|(charge, _)| match charge.fault {
            Some(_) => charge.reason(),
            None => "infinity or NaN on one side".into(),
        });
        Some(suspect.or(self.blocked.as_ref().map(Stop::to_string)).or(commonest).unwrap_or("wrote nothing".into()))
    }
}

fn counterexample(charge: &Charge, rig: &Rig) -> Counterexample {
    let mut instructions = charge.mismatch.map(|mismatch| mismatch.writers).unwrap_or_default();
    if let Some(fault) = &charge.fault {
        instructions[fault.side] = Some(fault.instruction);
    }
    let element = charge.mismatch.and_then(|mismatch| {
        let (buffer, field) = (rig.buffers.get(mismatch.region)?, mismatch.field);
        let is_array = buffer.is_declared && buffer.filler == field.element && field.element != Element::Word;
        Some(match is_array {
            true => format!("element {} of {}", field.offset / field.element.bytes() as i64, buffer.name),
            false => format!("the {} at byte {} of {}", field.element.name(), field.offset, buffer.name),
        })
    });
    Counterexample {
        element,
        values: charge.mismatch.map(|it| Sides::from_fn(|side| it.field.element.show(it.bits[side]))),
        instructions: Sides::from_fn(|side| instructions[side].map(|at| rig.subjects[side].cite(at))),
    }
}
