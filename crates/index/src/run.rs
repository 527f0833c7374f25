//! One kernel, run on the user's own values.

pub use warpwave_verify::launch_file::{
    Argument, Buffer, GivenVariable, LaunchError, LaunchFile, Literal, Number, NumberType, Passed, Pointee,
    StoredPointer,
};
use warpwave_verify::run::RunRequest;
pub use warpwave_verify::run::{Finished, Met, RunError, USUAL_MOST_STEPS};

/// What [`run()`] is given beside the listing and the launch.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options<'a> {
    /// Host assembly that still has its fatbin, for the constant banks that SASS reads.
    pub host: Option<&'a [u8]>,
    /// How many instructions may be executed, once for each warp, if not [`USUAL_MOST_STEPS`].
    pub max_steps: Option<u64>,
}

/// Reads the bytes of a launch file.
pub fn read_launch(bytes: &[u8]) -> Result<LaunchFile, LaunchError> {
    warpwave_formats::decode(bytes).0.trim_start_matches('\u{feff}').parse()
}

/// Runs one kernel of a listing, which is given as its file's bytes.
pub fn run(listing: &[u8], launch: &LaunchFile, options: &Options) -> Result<Finished, RunError> {
    let text = |bytes| warpwave_formats::decode(bytes).0;
    warpwave_verify::run::run(RunRequest {
        listing: &text(listing),
        host: options.host.map(text).as_deref(),
        launch,
        most_steps: options.max_steps.unwrap_or(USUAL_MOST_STEPS),
    })
}
