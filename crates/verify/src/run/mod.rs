//! Runs one kernel of a listing on the user's own values.

mod staged;
mod variables;

use std::fmt;

use serde::Serialize;
pub use staged::Staged;
pub use variables::with_variables;
use warpwave_features::cell::Prepared;
use warpwave_features::device::{Code, Symbols};
use warpwave_features::lone_text::{InspectError, prepare};
use warpwave_machine::{Hazard, Limits, Stop};
use warpwave_schema::{Cell, ColumnName};

use crate::build::{Build, KernelName};
use crate::launch_file::{GivenVariable, LaunchError, LaunchFile};
use crate::subject::Subject;

/// Instructions that a run may execute, once for each warp: enough for a product of matrices of 512 rows.
pub const USUAL_MOST_STEPS: u64 = 100_000_000;
/// The memory that a run may touch. The machine's own records take several times as much.
pub(crate) const MOST_TOUCHED_BYTES: u64 = 512 << 20;
/// A longer buffer is given back as `ranges`, since most of it was never touched.
const MOST_LISTED_VALUES: i64 = 1 << 24;

/// A kernel and its launch.
#[derive(Clone, Copy, Debug)]
pub struct RunRequest<'a> {
    /// The text that holds the kernel.
    pub listing: &'a str,
    /// Host assembly with the fatbin that holds the SASS, for constant banks.
    pub host: Option<&'a str>,
    /// The sizes and values.
    pub launch: &'a LaunchFile,
    /// How many instructions may be executed, once for each warp.
    pub most_steps: u64,
}

/// What a run left. It serialises as `warpwave run --json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Finished {
    /// The launch with the kernel's full name, and each buffer with its final values. After the variables that it gave
    /// come the others that the kernel wrote.
    #[serde(flatten)]
    pub launch: LaunchFile,
    /// Undefined behaviour, the first of each kind. On a GPU the values could be others.
    pub hazards: Vec<Met>,
    /// What sound kernels do too, but which can make a result depend on the GPU.
    pub possible_hazards: Vec<Met>,
    /// Why the kernel did not end, if it did not. The values are then those that it had written so far.
    pub stop: Option<String>,
    /// Whether that is for want of something in warpwave or in the launch, and not what the kernel would do on a GPU.
    #[serde(skip)]
    pub could_not_run: bool,
    /// The instructions that it executed, once for each warp.
    pub steps: u64,
    /// Whether it called `printf`, whose text is not made.
    pub has_printed: bool,
}

/// A hazard, with the place at which a run first met it.
#[derive(Clone, Debug, Serialize)]
pub struct Met {
    /// What happened.
    pub kind: String,
    /// The instruction's `instruction_index`, unless it is in a function that the kernel calls.
    pub instruction_index: Option<u32>,
    /// The instruction's text.
    pub instruction: String,
    /// The text of an earlier instruction that takes part, such as the write in a race.
    pub earlier: Option<String>,
}

/// Why a kernel cannot be started.
#[derive(Debug, PartialEq, Eq)]
pub enum RunError {
    /// The listing cannot be read.
    Unreadable(InspectError),
    /// It has no kernel that can be run.
    NoKernel,
    /// The host assembly holds no cubin.
    NoFatbin,
    /// The launch names no kernel, or several. These are the ones that it could mean.
    WhichKernel(Vec<String>),
    /// The launch does not suit the kernel.
    Launch(LaunchError),
}

impl fmt::Display for RunError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        /// A library can bring thousands.
        const MOST_NAMES: usize = 20;
        match self {
            Self::Unreadable(error) => error.fmt(out),
            Self::NoKernel => out.write_str("it has no kernel that can be run; give a listing of device code"),
            Self::NoFatbin => out.write_str("the host assembly holds no cubin; give the output of `nvcc -S` whole"),
            Self::WhichKernel(names) => {
                let more = if names.len() > MOST_NAMES { ", and more" } else { "" };
                write!(
                    out,
                    "the launch's `kernel` must name one of: {}{more}",
                    names[..names.len().min(MOST_NAMES)].join("; ")
                )
            }
            Self::Launch(error) => error.fmt(out),
        }
    }
}

impl std::error::Error for RunError {}

/// Runs the launch's kernel. What the kernel does wrong is in the result, and is no error.
pub fn run(request: RunRequest) -> Result<Finished, RunError> {
    let (prepared, kind) = prepare(request.listing).map_err(RunError::Unreadable)?;
    let host = Prepared::new(request.host.map_or(Cell::Null, Cell::Text));
    let mut symbols = Symbols::default();
    let listing = prepared.parse(ColumnName::CudaDevice, None, &mut symbols);
    let fatbin = host.parse(ColumnName::CudaHost, None, &mut symbols).fatbin;
    if request.host.is_some() && fatbin.is_none() {
        return Err(RunError::NoFatbin);
    }
    let code = choose(listing.machine_kernels(), request.launch.kernel.as_deref())?;
    let mut build = Build::read(listing.code_text, kind, None);
    build.fatbin = fatbin;
    let name = KernelName { symbol: &code.symbol, arch: code.features.arch.as_deref() };
    let subject = build.kernel(name).ok_or(RunError::NoKernel)?;
    finish(&subject, &code.parsed.name, request).map_err(RunError::Launch)
}

/// The kernel whose symbol, signature or plain name is `wanted`, or else the only one whose name contains it.
fn choose<'c, 'a>(kernels: Vec<&'c Code<'a>>, wanted: Option<&str>) -> Result<&'c Code<'a>, RunError> {
    let wanted = wanted.unwrap_or_default();
    let rules: [&dyn Fn(&Code) -> bool; 4] = [
        &|code| *code.symbol == *wanted || *code.parsed.name == *wanted,
        &|code| code.parsed.qualified() == wanted || code.parsed.base() == wanted,
        &|code| code.parsed.name.contains(wanted) || code.symbol.contains(wanted),
        // Bare instructions have no name to ask for.
        &|code| code.symbol.is_empty(),
    ];
    let mut matches = rules.iter().map(|rule| kernels.iter().copied().filter(|code| rule(code)).collect::<Vec<_>>());
    let names =
        |codes: &[&Code]| RunError::WhichKernel(codes.iter().map(|code| code.parsed.name.to_string()).collect());
    match matches.find(|found| !found.is_empty()).as_deref() {
        Some([only]) => Ok(only),
        Some(several) => Err(names(several)),
        None if kernels.is_empty() => Err(RunError::NoKernel),
        None => Err(names(&kernels)),
    }
}

fn finish(subject: &Subject, name: &str, request: RunRequest) -> Result<Finished, LaunchError> {
    let before = with_variables(subject, request.launch)?;
    let staged = Staged::new(subject, &before)?;
    let (run, memory) =
        staged.run(Limits { steps: request.most_steps, memory_bytes: MOST_TOUCHED_BYTES }, |_| {}, None);
    let mut after = before.clone();
    staged.placed.read_back(&memory, &mut after);
    let is_shown = |(index, (now, then)): &(usize, (GivenVariable, &GivenVariable))| {
        *index < request.launch.variables.len() || now.buffer.changes(&then.buffer).next().is_some()
    };
    let variables = std::mem::take(&mut after.variables).into_iter().zip(&before.variables).enumerate();
    after.variables = variables.filter(is_shown).map(|(_, (now, _))| now).collect();
    for buffer in after.all_buffers_mut() {
        if buffer.indices.end - buffer.indices.start <= MOST_LISTED_VALUES {
            buffer.make_dense();
        }
    }
    let met = |hazard: &Hazard| {
        let cited = subject.cite(hazard.instruction);
        let earlier = hazard.earlier.map(|earlier| subject.cite(earlier).text);
        Met { kind: hazard.kind.to_string(), instruction_index: cited.index, instruction: cited.text, earlier }
    };
    let hazards = |is_certain| run.hazards.iter().filter(|it| it.kind.is_certain() == is_certain).map(met).collect();
    let stop = run.stop.as_ref().map(|stop| {
        let place =
            if run.steps > 0 { format!(" at `{}`", subject.cite(run.last_instruction).text) } else { String::new() };
        format!("{stop}{place}{}", advice(stop))
    });
    Ok(Finished {
        launch: LaunchFile { kernel: Some(name.into()), ..after },
        hazards: hazards(true),
        possible_hazards: hazards(false),
        stop,
        could_not_run: run
            .stop
            .is_some_and(|stop| !matches!(stop, Stop::Trap | Stop::Deadlock | Stop::BadJump | Stop::StepLimit)),
        steps: run.steps,
        has_printed: run.has_printed,
    })
}

fn advice(stop: &Stop) -> &'static str {
    match stop {
        Stop::StepLimit => "; the kernel is endless, or needs a higher limit on its steps",
        Stop::MemoryLimit => "; run fewer blocks at a time, by listing them in `blocks`",
        Stop::BadLaunch => {
            "; the block is above 1,024 threads or the kernel's launch bounds, or the grid or the shared memory is too large"
        }
        Stop::MissingBank(3) => "; give the host assembly, or each `__constant__` variable with its `bank3_offset`",
        Stop::MissingBank(4) | Stop::UnboundAddress => {
            "; give the host assembly, or each variable with its `bank4_offset`"
        }
        Stop::MissingBank(_) => "; give the host assembly that still has its fatbin",
        _ => "",
    }
}
