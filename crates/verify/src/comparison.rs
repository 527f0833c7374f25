//! The answer to whether two kernels compute the same.

use warpwave_machine::{Run, Tracer};
use warpwave_schema::record::Conclusion;

use super::sides::{Side, Sides};

/// What running two kernels showed.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The verdict.
    pub conclusion: Conclusion,
    /// Why it is not `same`, in words that name no address or value, so that reasons can be counted.
    pub reason: Option<String>,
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

impl Comparison {
    pub(super) fn unknown(reason: impl Into<String>) -> Self {
        Self {
            conclusion: Conclusion::Unknown,
            reason: Some(reason.into()),
            runs: 0,
            agreeing_runs: 0,
            hazard: None,
            coverage: None,
            shown: None,
            counterexample: None,
        }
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
            None => {
                let places =
                    Side::BOTH.into_iter().filter_map(|side| Some(format!("in {} at {}", names[side], at(side)?)));
                places.collect::<Vec<_>>().join(" and ")
            }
        }
    }
}

/// Watches the runs that a comparison makes. Both runs of a launch have the same inputs at the same addresses.
pub trait Watcher {
    /// The tracer for the next run of `side`, if that is to be traced. The reference runs first.
    fn tracer(&mut self, side: Side) -> Option<&mut dyn Tracer>;

    /// Both runs of a launch are over. They are usable if both ended without a hazard that makes results undefined.
    fn finished(&mut self, is_usable: bool);
}
