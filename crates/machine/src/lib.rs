//! Runs SASS, PTX and AMDGCN kernels on the CPU.
//!
//! An [`Executable`] is decoded once and run many times. Each run takes a [`Launch`] and a [`Memory`], changes the memory,
//! and gives a [`Run`]: why it stopped early, if it did, its hazards, and what it executed. A run is deterministic.
//! Blocks run one after another, and the warps of a block take turns from one barrier to the next.

pub mod amdgcn;
mod block;
mod driver;
mod hazard;
mod interpreter;
mod lanes;
mod launch;
mod memory;
mod noise;
mod nvidia;
mod pooled;
pub mod ptx;
mod run;
pub mod sass;
mod stop;
mod trace;

pub use driver::Executable;
pub use hazard::{Hazard, HazardKind};
pub use lanes::{LANES, Lanes, Register, lanes_of};
pub use launch::{Bank, Dimensions, Launch, Limits, Variable};
pub use memory::{
    Addresses, Contents, Difference, KeptAddresses, KeptPages, Memory, PAGE_BYTES, Region, Service, UNBOUND_ADDRESS,
    WrittenPage,
};
pub use run::{Count, Run, Traffic};
pub use stop::Stop;
pub use trace::{Direction, Interest, LaneComparison, Operands, Orders, Site, Touch, Tracer, TracerPair};
pub use warpwave_lane::{Format, Integer, LaneType, Relation, Rounding, Space};
