//! The answer to whether two kernels compute the same.

use warpwave_machine::{Run, Stop, Tracer};
use warpwave_schema::record::{Conclusion, InputKind};

use crate::element::Element;
use crate::inputs::Buffers;
use crate::judge::Discrepancy;
use crate::launch_file::LaunchFile;
use crate::reason::Cause;
use crate::sides::{Side, Sides};
use crate::subject::Subject;

/// What running two kernels showed.
#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    /// The verdict.
    pub conclusion: Conclusion,
    /// Why it is not `same`, in words that name no address or value, so that reasons can be counted.
    pub reason: Option<String>,
    /// For `unknown`, a sentence on what happened, and one on what to do.
    pub explanation: Option<String>,
    /// What stopped a kernel, if that is why it is `unknown`.
    pub stop: Option<Stop>,
    /// How many launches both kernels were given.
    pub runs: u32,
    /// How many of those wrote something, had no hazard, and agreed.
    pub agreeing_runs: u32,
    /// The first hazard that spoiled a run.
    pub hazard: Option<String>,
    /// The share of each kernel's instructions that ran in the agreeing runs, and in the one that differs.
    pub coverage: Option<Sides<f64>>,
    /// The run that differs, or else the agreeing run that reached the most code.
    pub shown: Option<Shown>,
    /// What differs.
    pub counterexample: Option<Counterexample>,
}

impl Assessment {
    pub(crate) const SAME: Self = Self {
        conclusion: Conclusion::Same,
        reason: None,
        explanation: None,
        stop: None,
        runs: 0,
        agreeing_runs: 0,
        hazard: None,
        coverage: None,
        shown: None,
        counterexample: None,
    };

    pub(crate) fn unknown(cause: &Cause) -> Self {
        let reason = Some(cause.to_string());
        let explanation = Some(cause.explanation());
        let stop = if let Cause::Stopped(stop) = cause { Some(stop.clone()) } else { None };
        Self { conclusion: Conclusion::Unknown, reason, explanation, stop, ..Self::SAME }
    }

    pub(crate) fn differs(discrepancy: &Discrepancy, shown: Shown, counterexample: Counterexample) -> Self {
        let reason = Some(discrepancy.reason());
        let shown = Some(shown);
        let counterexample = Some(counterexample);
        Self { conclusion: Conclusion::Differs, reason, shown, counterexample, ..Self::SAME }
    }

    /// A difference that does not count after all.
    pub(crate) fn doubted(self, cause: &Cause) -> Self {
        Self { runs: self.runs, agreeing_runs: self.agreeing_runs, ..Self::unknown(cause) }
    }

    /// A fault on one side that rules out `same`, but does not prove that side wrong.
    pub(crate) fn suspected(self) -> Self {
        let explanation = "Only one kernel met this, but it may have been given inputs that its program never has, or \
            too few steps. Read the launch, and replay it with `warpwave run`.";
        Self { conclusion: Conclusion::Unknown, explanation: Some(explanation.into()), ..self }
    }

    /// The same, in words that suit inputs that were not made up.
    pub(crate) fn on_given_inputs(self) -> Self {
        Self { explanation: self.explanation.map(|text| Cause::for_given_inputs(&text)), ..self }
    }
}

/// One launch, and what each kernel executed in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    /// The launch, as `<<<grid, block>>>`.
    pub launch: String,
    /// The arguments, as a call would list them.
    pub arguments: String,
    /// What the buffers held, in words.
    pub inputs: String,
    /// The least usual thing about the inputs.
    pub kind: InputKind,
    /// How many threads ran.
    pub threads: u64,
    /// What each kernel executed.
    pub runs: Sides<Run>,
}

/// Where two kernels part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counterexample {
    /// The first element that differs, such as `element 5 of argument 2`.
    pub element: Option<String>,
    /// What each kernel left there.
    pub values: Option<Sides<String>>,
    /// The instruction that met a one-sided hazard, or else the one that wrote each value.
    pub instructions: Sides<Option<Cited>>,
    /// The side that alone met a fault, or printed.
    pub lone_side: Option<Side>,
    /// The launch with all of its values, unless it has too many.
    pub launch: Option<LaunchFile>,
}

/// An instruction of a kernel or of one of its callees.
#[derive(Clone, Debug, PartialEq)]
pub struct Cited {
    /// Its index as the `instructions` table counts; `None` in a callee.
    pub index: Option<u32>,
    /// Its text.
    pub text: String,
}

impl Counterexample {
    pub(crate) fn new(discrepancy: &Discrepancy, subjects: Sides<&Subject>, buffers: &Buffers) -> Self {
        let Discrepancy { mismatch, fault, .. } = discrepancy;
        let mut instructions = mismatch.map(|mismatch| mismatch.writers).unwrap_or_default();
        if let Some(fault) = fault {
            instructions[fault.side] = fault.instruction;
        }
        let element = mismatch.and_then(|mismatch| {
            let buffer = buffers.get(mismatch.region)?;
            let field = mismatch.field;
            let is_array = buffer.is_declared && buffer.filler == field.element && field.element != Element::Word;
            Some(match is_array {
                true => format!("element {} of {}", field.offset / field.element.bytes() as i64, buffer.name),
                false => format!("the {} at byte {} of {}", field.element.name(), field.offset, buffer.name),
            })
        });
        Self {
            element,
            values: mismatch.map(|it| Sides::from_fn(|side| it.field.element.show(it.bits[side]))),
            instructions: Sides::from_fn(|side| instructions[side].map(|at| subjects[side].cite(at))),
            lone_side: fault.as_ref().map(|fault| fault.side).or(discrepancy.printer),
            launch: None,
        }
    }

    /// A sentence on what differs, in which the kernels have these names.
    pub fn describe(&self, names: Sides<&str>) -> String {
        let at = |side: Side| Some(format!("`{}`", self.instructions[side].as_ref()?.text));
        match self.element.as_ref().zip(self.values.as_ref()) {
            Some((element, values)) => {
                let Sides { reference, candidate } = Sides::from_fn(|side| {
                    let writer = at(side).map_or(String::new(), |at| format!(" ({at})"));
                    format!("{} in {}{writer}", values[side], names[side])
                });
                format!("{element} is {reference} and {candidate}")
            }
            None => self.lone_side.map_or(String::new(), |side| {
                format!("in {}{}", names[side], at(side).map_or(String::new(), |at| format!(" at {at}")))
            }),
        }
    }
}

/// Watches the runs that a comparison makes. Both runs of a launch have the same inputs at the same addresses.
pub trait Watcher {
    /// The tracers for the next run of each side. The reference runs first.
    fn tracers(&mut self) -> Sides<&mut dyn Tracer>;

    /// Both runs of a launch are over. They are usable if both ended without a hazard that makes results undefined.
    fn finished(&mut self, is_usable: bool);
}
