//! Watching a run, instruction by instruction.

use warpwave_lane::{LaneType, Relation};

use crate::lanes::{Lanes, Register};
use crate::memory::{Addresses, Space};

/// Is told what a run does, as it happens. A wave of 64 lanes is reported as two halves.
pub trait Tracer {
    /// Whether it is told only of comparisons and of loads from global memory, which costs a run much less. A
    /// tracer that has seen enough may become brief, and is asked again at each turn of a warp.
    fn is_brief(&self) -> bool {
        false
    }

    /// What it is told of an instruction besides its comparisons and accesses. A run asks once for each.
    fn interest(&self, _instruction: u32) -> Interest {
        Interest::default()
    }

    /// An instruction begins.
    fn executed(&mut self, _site: &Site) {}

    /// It wrote one register: `word` is 0 for its result's lowest 32 bits, 1 for the next, and so on. A scalar or uniform
    /// result stands in every lane. Predicates and lane masks are not reported.
    fn wrote(&mut self, _site: &Site, _word: u32, _values: &Lanes) {}

    /// It compared two numbers, or chose the lesser or the greater of them.
    fn compared(&mut self, _site: &Site, _compared: &LaneComparison<'_>) {}

    /// It accessed memory.
    fn touched(&mut self, site: &Site, touch: &Touch<'_>);
}

/// Two tracers as one.
pub struct TracerPair<'t, Brief> {
    /// It is told of comparisons and accesses.
    pub brief: &'t mut Brief,
    /// It is told of all but comparisons.
    pub other: Option<&'t mut dyn Tracer>,
}

impl<Brief: Tracer> Tracer for TracerPair<'_, Brief> {
    fn is_brief(&self) -> bool {
        self.other.as_ref().is_none_or(|other| other.is_brief())
    }

    fn interest(&self, instruction: u32) -> Interest {
        self.other.as_ref().map_or_else(Interest::default, |other| other.interest(instruction))
    }

    fn executed(&mut self, site: &Site) {
        self.other.iter_mut().for_each(|other| other.executed(site));
    }

    fn wrote(&mut self, site: &Site, word: u32, values: &Lanes) {
        self.other.iter_mut().for_each(|other| other.wrote(site, word, values));
    }

    fn compared(&mut self, site: &Site, compared: &LaneComparison<'_>) {
        self.brief.compared(site, compared);
    }

    fn touched(&mut self, site: &Site, touch: &Touch<'_>) {
        self.brief.touched(site, touch);
        self.other.iter_mut().for_each(|other| other.touched(site, touch));
    }
}

/// What a tracer wants to be told of one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interest {
    /// [`Tracer::executed`].
    pub in_start: bool,
    /// [`Tracer::wrote`].
    pub in_results: bool,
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
pub struct LaneComparison<'a> {
    /// The type of both sides: an integer or a float.
    pub kind: LaneType,
    /// What was tested. A minimum or a maximum tests `left < right`.
    pub relation: Relation,
    /// The lanes that take part and in which it holds.
    pub holds: u32,
    /// Its sides, which are only worked out on request.
    pub operands: &'a dyn Operands,
}

/// The two sides of a comparison.
pub trait Operands {
    /// The left side in a lane. Of an integer that a double cannot hold, it is the nearest.
    fn left(&self, lane: usize) -> f64;

    /// The right side in a lane.
    fn right(&self, lane: usize) -> f64;

    /// How the left stands to the right.
    fn orders(&self) -> Orders;
}

/// The lanes in which a number is less than another, equal to it, and greater. A NaN is none of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub struct Orders {
    pub less: u32,
    pub equal: u32,
    pub greater: u32,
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
    /// The address within the space of each lane that takes part.
    pub addresses: Addresses<'a>,
    /// What a store writes, one register for each 32 bits; empty for a load or an atomic operation.
    pub stored: &'a [Register],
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
