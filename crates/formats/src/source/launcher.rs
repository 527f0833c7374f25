//! The ways to launch a kernel, and which of their arguments is which.

use std::ops::Range;

/// Where a launch's arguments give its configuration. The driver API gives each extent an argument of its own.
pub(super) struct Configuration {
    pub grid: Range<usize>,
    pub block: Range<usize>,
    pub shared: Range<usize>,
    pub stream: Range<usize>,
}

/// The arguments between `<<<` and `>>>`.
pub(super) const CHEVRONS: Configuration = Configuration { grid: 0..1, block: 1..2, shared: 2..3, stream: 3..4 };

/// A function or macro that launches a kernel.
pub(super) struct Launcher {
    names: &'static [&'static str],
    /// The index of the argument that is the kernel.
    pub kernel: usize,
    /// `None` where a struct or an earlier call holds it.
    pub configuration: Option<Configuration>,
    /// Where the kernel's own arguments start, if it lists them.
    pub first_argument: Option<usize>,
}

static LAUNCHERS: [Launcher; 5] = [
    Launcher {
        names: &["hipLaunchKernelGGL", "hipExtLaunchKernelGGL"],
        kernel: 0,
        configuration: Some(Configuration { grid: 1..2, block: 2..3, shared: 3..4, stream: 4..5 }),
        first_argument: Some(5),
    },
    Launcher {
        names: &[
            "cudaLaunchKernel",
            "hipLaunchKernel",
            "cudaLaunchCooperativeKernel",
            "hipLaunchCooperativeKernel",
            "hipExtLaunchKernel",
        ],
        kernel: 0,
        configuration: Some(Configuration { grid: 1..2, block: 2..3, shared: 4..5, stream: 5..6 }),
        first_argument: None,
    },
    Launcher {
        names: &[
            "cuLaunchKernel",
            "hipModuleLaunchKernel",
            "cuLaunchCooperativeKernel",
            "hipModuleLaunchCooperativeKernel",
        ],
        kernel: 0,
        configuration: Some(Configuration { grid: 1..4, block: 4..7, shared: 7..8, stream: 8..9 }),
        first_argument: None,
    },
    Launcher {
        names: &["cudaLaunchKernelEx", "cudaLaunchKernelExC", "hipLaunchKernelEx", "hipLaunchKernelExC"],
        kernel: 1,
        configuration: None,
        first_argument: None,
    },
    Launcher { names: &["cudaLaunch", "hipLaunchByPtr"], kernel: 0, configuration: None, first_argument: None },
];

/// The launcher that `word` names, with that name.
#[inline]
pub(super) fn launcher(word: &str) -> Option<(&'static str, &'static Launcher)> {
    if word.len() < "cudaLaunch".len() || !word.starts_with("cu") && !word.starts_with("hip") {
        return None;
    }
    LAUNCHERS.iter().find_map(|launcher| Some((*launcher.names.iter().find(|&&name| name == word)?, launcher)))
}
