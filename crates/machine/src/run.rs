//! What a run gives besides its memory.

use crate::hazard::Hazard;
use crate::memory::Space;
use crate::stop::Stop;
use crate::trace::Direction;

/// The outcome of one launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// Why it ended early, if it did. The other fields then describe the part that ran.
    pub stop: Option<Stop>,
    /// The instruction that ran last, which is the one that stopped a run.
    pub last_instruction: u32,
    /// The first hazard of each kind, in the order met.
    pub hazards: Vec<Hazard>,
    /// How often each instruction ran, by its index in the kernel. The instructions of callees follow the kernel's own.
    pub counts: Vec<Count>,
    /// Instructions executed, counted once per warp.
    pub steps: u64,
    /// Floating-point operations over all threads. A fused multiply-add is two.
    pub flops: u64,
    /// How many of the operations that make those, counted once per warp, rounded otherwise than to nearest.
    pub directed_roundings: u64,
    /// How often the warps of a block met at a barrier.
    pub barriers: u64,
    /// Whether a thread called `printf`, or on AMD's side anything else that the host serves.
    pub has_printed: bool,
    /// Bytes moved to and from global memory.
    pub global: Traffic,
    /// Bytes moved to and from shared memory.
    pub shared: Traffic,
    /// Bytes moved to and from local memory.
    pub local: Traffic,
}

impl Run {
    #[inline]
    pub(crate) fn count_bytes(&mut self, space: Space, direction: Direction, bytes: u32) {
        let traffic = match space {
            Space::Global => &mut self.global,
            Space::Shared => &mut self.shared,
            Space::Local => &mut self.local,
            Space::Constant | Space::Generic => return,
        };
        traffic.loaded += if direction == Direction::Store { 0 } else { u64::from(bytes) };
        traffic.stored += if direction == Direction::Load { 0 } else { u64::from(bytes) };
    }
}

/// How often one instruction ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// How many times a warp reached it.
    pub warps: u64,
    /// How many threads were active at those times, whether or not a SASS guard let them through.
    pub threads: u64,
    /// For a branch, how many of those threads took it.
    pub taken: u64,
}

/// Bytes moved, summed over threads. An atomic operation counts as both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// Bytes read.
    pub loaded: u64,
    /// Bytes written.
    pub stored: u64,
}
