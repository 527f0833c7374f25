//! Compares two kernels on one launch that the user gives.

use warpwave_machine::{Limits, Tracer};
use warpwave_schema::Settings;
use warpwave_schema::record::InputKind;

use crate::assessment::{Assessment, Counterexample, Shown};
use crate::element::{Declared, Element, Vector};
use crate::inputs::{Buffers, Shape};
use crate::judge::{Outcome, Terms, Trial};
use crate::launch_file::{Argument, LaunchError, LaunchFile, Passed};
use crate::pair::{Disturbance, Execution, Runnable};

use crate::reason::Cause;
use crate::run::{MOST_TOUCHED_BYTES, Staged, USUAL_MOST_STEPS, with_variables};
use crate::sides::{Side, Sides};
use crate::subject::Subject;

impl Runnable for Sides<Staged<'_>> {
    fn run(&self, side: Side, steps: u64, disturbance: Disturbance, tracer: Option<&mut dyn Tracer>) -> Execution<'_> {
        let limits = Limits { steps: steps.min(u32::MAX.into()), memory_bytes: MOST_TOUCHED_BYTES };
        let (run, memory) = self[side].run(limits, |launch| disturbance.apply(launch), tracer);
        Execution { run, memory }
    }
}

/// The verdict on `launch` alone. It is `same` if both kernels write something there, and agree.
pub(crate) fn compare_on(
    subjects: Sides<&Subject>,
    launch: &LaunchFile,
    settings: Settings,
) -> Result<Assessment, LaunchError> {
    // Each buffer must have the same region on both sides, so both are first told of every variable of either.
    let mut common = launch.clone();
    for side in Side::BOTH {
        for mut added in with_variables(subjects[side], launch)?.variables.split_off(launch.variables.len()) {
            // A variable that one side lacks is no misspelling here.
            added.bank4_offset = Some(u32::MAX);
            if common.variables.iter().all(|other| other.buffer.name != added.buffer.name) {
                let name = added.buffer.name.take();
                added.buffer = crate::launch_file::Buffer::zeros(added.buffer.element, 0..0);
                added.buffer.name = name;
                common.variables.push(added);
            }
        }
    }
    let wholes = Sides {
        reference: with_variables(subjects.reference, &common)?,
        candidate: with_variables(subjects.candidate, &common)?,
    };
    let staged = Sides {
        reference: Staged::new(subjects.reference, &wholes.reference)?,
        candidate: Staged::new(subjects.candidate, &wholes.candidate)?,
    };
    let buffers = described(&wholes.reference);
    let terms = Terms {
        subjects,
        buffers: &buffers,
        tolerance: settings.tolerance,
        kind: InputKind::Given,
        is_overlap: false,
        checks_order: true,
    };
    let trial = Trial::run(terms, &staged, settings.scaled(USUAL_MOST_STEPS), Sides::default());
    let shown = shown(launch, &trial);
    let assessment = match trial.judge() {
        Outcome::Agreed => Assessment { agreeing_runs: 1, shown: Some(shown), ..Assessment::SAME },
        Outcome::Idle => Assessment::unknown(&Cause::Idle).on_given_inputs(),
        Outcome::SetAside(cause) | Outcome::Disputed(cause) | Outcome::Unjudged(cause) => {
            Assessment::unknown(&cause).on_given_inputs()
        }
        Outcome::EndedEarly { .. } => Assessment::unknown(&Cause::EndedEarly),
        // The user vouches for the inputs, so every fault counts. Only an end may yet come.
        Outcome::Suspect(discrepancy) | Outcome::Differs(discrepancy) => {
            let differs =
                Assessment::differs(&discrepancy, shown, Counterexample::new(&discrepancy, subjects, &buffers));
            if discrepancy.is_endless() { differs.suspected() } else { differs }
        }
    };
    let share = |side: Side| {
        let counts = trial.executions[side].run.counts.iter().take(subjects[side].instructions());
        counts.filter(|count| count.threads > 0).count() as f64 / subjects[side].instructions().max(1) as f64
    };
    Ok(Assessment { runs: 1, coverage: assessment.shown.is_some().then(|| Sides::from_fn(share)), ..assessment })
}

/// The names and types of a launch's buffers, by region.
fn described(launch: &LaunchFile) -> Buffers {
    fn count(argument: &Argument) -> usize {
        match &argument.passed {
            Passed::Buffer(_) => 1,
            Passed::Struct(fields) => fields.iter().map(count).sum(),
            _ => 0,
        }
    }
    let mut numbers = (1..).zip(&launch.arguments).flat_map(|(number, it)| std::iter::repeat_n(number, count(it)));
    let mut buffers = Buffers::default();
    for buffer in launch.all_buffers() {
        let name = numbers.next().map(|number| format!("argument {number}")).or(buffer.name.clone());
        let bytes = buffer.element.bytes() as u8;
        let signed = buffer.element.is_signed();
        let element = buffer.element.format().map_or(Element::Integer { bytes, signed }, Element::Float);
        let declared = Declared { indirections: 0, base: Some(Vector { element, width: 1 }) };
        // At depth 0, no index is suspected of having overflowed: the user's buffers have ends.
        buffers.add(name.unwrap_or_default(), 0, declared);
    }
    buffers
}

fn shown(launch: &LaunchFile, trial: &Trial) -> Shown {
    fn show(arguments: &[Argument]) -> String {
        let one = |argument: &Argument| match &argument.passed {
            Passed::Number(number) => number.literal().to_string(),
            Passed::Untyped(literal) => literal.to_string(),
            Passed::Buffer(buffer) => format!("{}*", buffer.element),
            Passed::Pointer(pointee) => pointee.as_ref().map_or("nullptr".into(), |pointee| pointee.name.clone()),
            Passed::Struct(fields) => format!("{{{}}}", show(fields)),
        };
        arguments.iter().map(one).collect::<Vec<_>>().join(", ")
    }
    let [grid, block] = [launch.grid, launch.block].map(|size| [size.x, size.y, size.z]);
    let blocks = launch.blocks.as_ref().map_or(launch.grid.count(), |blocks| blocks.len() as u64);
    Shown {
        launch: Shape { grid, block, dynamic_shared_bytes: launch.shared_bytes }.to_string(),
        arguments: show(&launch.arguments),
        inputs: "the given values".into(),
        kind: InputKind::Given,
        threads: blocks.saturating_mul(launch.block.count()),
        runs: Sides::from_fn(|side| trial.executions[side].run.clone()),
    }
}
