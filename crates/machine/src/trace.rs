//! Watching a run, instruction by instruction.

use warpwave_lane::{LaneType, Relation};

use crate::lanes::{LANES, Lanes};
use crate::memory::Space;

/// Is told what a run does, as it happens. A wave of 64 lanes is reported as two halves.
pub trait Tracer {
    /// Whether it is told only of loads and comparisons, which costs a run much less.
    fn is_brief(&self) -> bool {
        false
    }

    /// An instruction begins.
    fn executed(&mut self, _site: Site) {}

    /// It wrote one register: `word` is 0 for its result's lowest 32 bits, 1 for the next, and so on. A scalar or uniform
    /// result stands in every lane. Predicates and lane masks are not reported.
    fn wrote(&mut self, site: Site, word: u32, values: &Lanes);

    /// It compared two numbers, or chose the lesser or the greater of them.
    fn compared(&mut self, _site: Site, _comparison: Comparison<'_>) {}

    /// It accessed memory.
    fn touched(&mut self, site: Site, touch: Touch<'_>);
}

/// An instruction, and the threads that execute it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// Its index in the kernel, as in [`Run::counts`](crate::Run::counts).
    pub instruction: u32,
    /// The linear number in the grid of the thread in lane 0. Lane `n` holds that thread plus `n`.
    pub first_thread: u32,
    /// One bit for each lane that takes part.
    pub lanes: u32,
}

/// One comparison by up to 32 lanes. A scalar one stands in every lane.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'a> {
    /// The type of both sides: an integer or a float.
    pub kind: LaneType,
    /// What was tested.
    pub relation: Relation,
    /// Whether it is a minimum or a maximum, which tests `left < right`.
    pub is_choice: bool,
    /// Each lane's left side: a float's bits, or an integer extended to 64 bits as its type says.
    pub left: &'a [u64; LANES],
    /// Each lane's right side.
    pub right: &'a [u64; LANES],
    /// The lanes that take part and in which it holds.
    pub holds: u32,
}

/// One access to memory by up to 32 lanes.
#[derive(Clone, Copy, Debug)]
pub struct Touch<'a> {
    /// Never [`Space::Generic`]: such an access is reported in the spaces that it reaches.
    pub space: Space,
    /// Whether it reads or writes.
    pub direction: Direction,
    /// Bytes per lane.
    pub bytes: u32,
    /// Each lane's address within the space.
    pub addresses: &'a [u64; LANES],
    /// What a store writes, one entry per 32 bits; empty for a load or an atomic operation.
    pub stored: &'a [Lanes],
}

/// What an access does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// It reads.
    Load,
    /// It writes.
    Store,
    /// It reads and writes in one step.
    Atomic,
}
