//! Why a launch or a pair could not be judged: a few words that can be counted, and a sentence that says what to do.

use std::fmt;

use warpwave_machine::{HazardKind, Stop};

/// Why a launch shows nothing, or a pair is `unknown`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Hazard(HazardKind),
    Stopped(Stop),
    /// An index passed the end of `int`.
    Overflow,
    /// The results depend too much on rounding to be compared.
    Unstable,
    Printing,
    /// The kernels share the work out differently, and the grid is too large to run whole.
    UnevenWork,
    /// The reference relies on its pointers being distinct, or on a count not being negative.
    Precondition,
    EndedEarly,
    Idle,
    LittleJudged,
    NoCode,
    Parameters,
    UnmatchedVariables,
    OneSidedVariable,
    UnknownBlock,
    UnevenLaunches,
    NoLaunch,
    UnreachedBound,
    OutsideLaunch,
}

const GIVE_A_LAUNCH: &str = "Give inputs that suit the kernel, with `warpwave verify --launch`.";
const GIVE_THE_FATBIN: &str = "Keep the fatbin in `cuda_host`, or give the output of `nvcc -S` with `--host`.";

impl Cause {
    /// What happened, and what to do about it.
    pub fn explanation(&self) -> String {
        let (happened, advice): (&str, &str) = match self {
            Self::Hazard(kind) if kind.is_certain() => (
                &format!("The made-up inputs led to undefined behaviour ({kind}), so the results mean nothing."),
                GIVE_A_LAUNCH,
            ),
            Self::Hazard(kind) => {
                (&format!("The results differ, but only where they are not defined ({kind})."), GIVE_A_LAUNCH)
            }
            Self::Stopped(stop) => return explain_stop(stop),
            Self::Overflow => ("The made-up inputs made an index overflow, which is undefined.", GIVE_A_LAUNCH),
            Self::Unstable => {
                ("The results differ, but they change as much when only the rounding does.", GIVE_A_LAUNCH)
            }
            Self::Printing => (
                "The kernels call printf, and what they print is not compared.",
                "Build them without the calls, or make them store what they print.",
            ),
            Self::UnevenWork => (
                "The kernels differ in the blocks that ran, and the grid is too large to see whether others make up for it.",
                "Raise `--effort`, or give a smaller grid with `warpwave verify --launch`.",
            ),
            Self::Precondition => ("The made-up inputs break what the reference relies on.", GIVE_A_LAUNCH),
            Self::EndedEarly => (
                "For a large size the second kernel ends at once, and the first takes too long to be run to its end.",
                "Look for an early exit, or raise `--effort`.",
            ),
            Self::Idle => ("Neither kernel changed memory in any launch that was tried.", GIVE_A_LAUNCH),
            Self::LittleJudged => {
                ("The kernels agreed, but only in launches that ran little of their code.", GIVE_A_LAUNCH)
            }
            Self::NoCode => ("One side has no code that can be run.", "Give a listing of its device code."),
            Self::Parameters => (
                "The kernels take different parameters, so no launch suits both.",
                "Run each with `warpwave run`, and compare the results yourself.",
            ),
            Self::UnmatchedVariables => (
                "The results differ, but SASS names no variable, so each may have been given the wrong one.",
                GIVE_THE_FATBIN,
            ),
            Self::OneSidedVariable => (
                "The results differ, but one kernel reads a variable that the host fills and that the other lacks.",
                "Give its real contents with `warpwave verify --launch`.",
            ),
            Self::UnknownBlock => (
                "The kernels agree in blocks of one size and differ in another, and no source says which is launched.",
                "Give the source, or the block with `warpwave verify --block`.",
            ),
            Self::UnevenLaunches => (
                "The sources launch the kernels in different shapes, and what a kernel stores depends on its shape.",
                "Check what the host does with the results, or compare them in one shape with `warpwave verify --block`.",
            ),
            Self::OutsideLaunch => (
                "The second kernel does nothing in distant blocks, where the first works. The source launches none of them.",
                "Look for a test of the block's index. If that grid is all that is ever launched, it does no harm.",
            ),
            Self::UnreachedBound => (
                "Only the second kernel tests an argument against a large number, and a run that large takes too long.",
                "Look for that test, or raise `--effort`.",
            ),
            Self::NoLaunch => ("No arguments were found for which the source's launch is possible.", GIVE_A_LAUNCH),
        };
        format!("{happened} {advice}")
    }

    /// An explanation, reworded for a launch that the user gave.
    pub fn for_given_inputs(explanation: &str) -> String {
        let advice = "Check the launch with `warpwave run`.";
        explanation.replace(GIVE_A_LAUNCH, advice).replace("made-up", "given")
    }
}

fn explain_stop(stop: &Stop) -> String {
    let (happened, advice): (&str, &str) = match stop {
        Stop::MissingBank(2) => (
            "The SASS reads constant bank 2, which holds double literals and jump tables and is not in a listing.",
            GIVE_THE_FATBIN,
        ),
        Stop::MissingBank(0) => (
            "The SASS reads a field that only the driver knows, as a cooperative launch or a cluster does.",
            "Such a kernel must be tested on a GPU.",
        ),
        Stop::MissingBank(_) | Stop::UnboundAddress => {
            ("The SASS reads a variable or a table that its listing does not name.", GIVE_THE_FATBIN)
        }
        Stop::MissingSymbol(_) => (
            &format!("A kernel needs what its listing does not define ({stop})."),
            "Give a listing that has it, or test the kernel on a GPU.",
        ),
        Stop::StepLimit | Stop::MemoryLimit => (
            &format!("Even with small arguments the kernel did not end within the {stop}."),
            "Raise `--effort`, or give inputs for which it ends with `warpwave verify --launch`.",
        ),
        Stop::BadLaunch => (
            "The block is above the kernels' launch bounds, or they take too much shared memory.",
            "Check the launch in the source, or give another with `warpwave verify --block`.",
        ),
        Stop::Trap | Stop::Deadlock | Stop::BadJump => {
            (&format!("With the made-up inputs the kernel ended in a {stop}."), GIVE_A_LAUNCH)
        }
        _ => (
            &format!("The kernel cannot be run on the CPU: {stop}."),
            "Build it for a target that warpwave runs, or without that instruction, or test it on a GPU.",
        ),
    };
    format!("{happened} {advice}")
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Hazard(kind) => return kind.fmt(out),
            Self::Stopped(stop) => return stop.fmt(out),
            Self::Overflow => "overflow of an index",
            Self::Unstable => "results depend on rounding",
            Self::Printing => "printf is not compared",
            Self::UnevenWork => "differs in part of a large grid",
            Self::Precondition => "inputs break a precondition",
            Self::EndedEarly => "one side ends early",
            Self::Idle => "wrote nothing",
            Self::LittleJudged => "too little was judged",
            Self::NoCode => "no machine code",
            Self::Parameters => "different parameters",
            Self::UnmatchedVariables => "variables could not be matched",
            Self::OneSidedVariable => "a variable on one side only",
            Self::UnknownBlock => "depends on the block's size",
            Self::UnevenLaunches => "launched with different blocks",
            Self::OutsideLaunch => "one side ends early in a larger grid",
            Self::UnreachedBound => "a bound on one side was not reached",
            Self::NoLaunch => "no possible launch",
        })
    }
}
