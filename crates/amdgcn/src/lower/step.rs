//! What an instruction does besides its lane operations.

use std::ops::Range;

use warpwave_lane::Src;

use super::registers::RegisterSet;

/// What an instruction does besides its lane operations.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// What the wave does after them.
    pub control: Control,
    /// The registers that no load on its way may be filling.
    pub uses: RegisterSet,
    /// Their [`RegisterSet::digest`].
    pub digest: u64,
    /// How it is counted, if it must be waited for.
    pub issue: Option<Issue>,
    /// Whether it does nothing while no lane is active.
    pub is_masked: bool,
    /// Whether it writes EXEC.
    pub writes_exec: bool,
    /// Whether it can follow another instruction sooner than the pipeline allows.
    pub is_too_early: bool,
    /// Whether it names a register that the wave is not given.
    pub is_undeclared: bool,
}

/// What a wave does after an instruction's lane operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Control {
    /// It goes on.
    #[default]
    Next,
    /// It goes to the instruction `target` if so many `words` are zero, or if they are not.
    Branch { tested: Src, words: u16, on_zero: bool, target: u32 },
    /// It goes to the address in [`TARGET`](super::registers::TARGET).
    Jump,
    /// It waits for loads and stores.
    Wait(Wait),
    /// It tells the block that it has arrived, waits for the other waves to do so, or does both.
    Barrier { signals: bool, waits: bool },
    /// It lets other waves run.
    Sleep,
    /// It ends.
    End,
    /// It traps.
    Trap,
}

/// How many operations of each counter may still be on their way after a wait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wait {
    /// Of [`Counter::Loads`].
    pub loads: Option<u8>,
    /// Of [`Counter::Stores`].
    pub stores: Option<u8>,
    /// Of [`Counter::Shared`].
    pub shared: Option<u8>,
    /// Whether it waits for all scalar loads. They return in any order, so no other count is safe.
    pub scalar_loads: bool,
}

/// What counts an operation until it is complete. Those of one counter complete in order, unless they are scalar loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// `vmcnt` or `loadcnt`. On CDNA it counts stores too.
    Loads,
    /// `vscnt` or `storecnt`.
    Stores,
    /// `lgkmcnt` or `dscnt`.
    Shared,
    /// `lgkmcnt` or `kmcnt`.
    Scalar,
}

/// An operation that completes later.
#[derive(Clone, Debug)]
pub struct Issue {
    /// What counts it.
    pub counter: Counter,
    /// For a flat access, the vector register with the upper word of its address. [`Counter::Shared`] counts it too.
    pub flat_address: Option<u16>,
    /// The registers that it fills, as the bits of a [`RegisterSet`].
    pub fills: Range<u16>,
    /// Whether it changes memory that other waves can see.
    pub is_store: bool,
    /// What it brings to LDS, if it is a copy.
    pub copy: Option<LdsCopy>,
}

/// A copy from memory to LDS. Its operations leave its place and its data in vector registers of their own.
#[derive(Clone, Copy, Debug)]
pub struct LdsCopy {
    /// The register with each lane's address in LDS.
    pub address: u16,
    /// The first register of the data.
    pub data: u16,
    /// Bytes per lane.
    pub bytes: u8,
}
