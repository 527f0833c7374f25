//! How the lanes of an NVIDIA warp are steered.

use std::ops::Range;

use warpwave_lane::{Dst, LaneCode, Mask, MaskDst, Src};

/// A kernel as lane operations, with the guard and the control of each instruction.
#[derive(Clone, Debug)]
pub struct WarpProgram {
    /// Its operations. Each instruction's run in the lanes of [`Self::RUNNING`].
    pub code: LaneCode,
    /// What the lanes do, from the first. Of the lanes that have parted, those at the earliest step run next. SASS has
    /// one step for each instruction.
    pub steps: Vec<Step>,
    /// The address of each instruction, in rising order, for the jumps that compute one.
    pub addresses: Vec<u32>,
    /// In PTX, the kernel and then its functions. SASS makes its calls out of jumps.
    pub routines: Vec<Routine>,
}

/// A kernel or a function of PTX, which has registers of its own.
#[derive(Clone, Debug)]
pub struct Routine {
    /// Its name.
    pub symbol: Box<str>,
    /// Its first step.
    pub entry: u32,
    /// The vector register with the address of a function's local variables. The kernel's are at 0.
    pub frame: Option<u16>,
    /// The size of those variables.
    pub frame_bytes: u32,
    /// Its vector registers.
    pub vectors: Range<u16>,
    /// Those of them that hold a function's parameters, word by word.
    pub parameters: Range<u16>,
    /// Those that hold its results.
    pub results: Range<u16>,
    /// The scalar registers that hold its predicates.
    pub predicates: Range<u16>,
}

impl Routine {
    /// The address of the routine with this number, in a window that no memory has.
    pub const fn address(number: usize) -> u64 {
        (8 << 40) + number as u64
    }
}

impl WarpProgram {
    /// The scalar register that is given the active lanes whose guard holds, before each instruction.
    pub const RUNNING: u16 = 0;

    /// The instruction at an address.
    pub fn instruction_at(&self, address: u64) -> Option<u32> {
        self.addresses.binary_search(&address.try_into().ok()?).ok().map(|index| index as u32)
    }
}

/// What an instruction has besides its operations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The instruction. A step without one only steers, and is not counted.
    pub instruction: Option<u32>,
    /// The lanes that execute it, of those that reach it.
    pub guard: Mask,
    /// What they do after its operations.
    pub control: Option<Control>,
}

/// What steers a warp's lanes. It reads and writes only named registers, never an instruction's temporary ones.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Control {
    /// The lanes in which the condition holds go to an instruction. There may be none at the address that was named.
    Jump { condition: Mask, target: Option<u32> },
    /// All active lanes jump, if those in which the condition holds are just the live ones of the mask `lanes`, or else
    /// if they are not, as `when_converged` says.
    JumpTogether { condition: Mask, lanes: Src, when_converged: bool, target: Option<u32> },
    /// Each lane in which the condition holds goes to the address in a pair, plus an offset.
    JumpToAddress { condition: Mask, address: Src, offset: i64 },
    /// Each lane goes to the target that a word numbers.
    JumpByIndex { index: Src, targets: Box<[u32]> },
    /// The lanes go on at another step, which is no branch of the listing's.
    Continue { target: u32 },
    /// Each lane calls the [`Routine`] whose address is in a pair. `frame` is the caller's. The lists are of words.
    Call { address: Src, frame: Option<u16>, arguments: Box<[Src]>, results: Box<[Dst]> },
    /// Each lane returns from its last call.
    Return,
    /// Those lanes call the CUDA runtime, with a pair as the first argument and as the result.
    CallRuntime { condition: Mask, callee: Callee, argument: Src, result: Dst },
    /// Those lanes end.
    Exit { condition: Mask },
    /// The kernel fails.
    Trap,
    /// Records the lanes in a convergence barrier.
    Record { barrier: u8 },
    /// Waits for the recorded lanes that have not exited.
    Converge { barrier: u8 },
    /// Takes the lanes in which the condition holds out of a convergence barrier.
    Leave { condition: Mask, barrier: u8 },
    /// Copies a convergence barrier to a register, and may clear it.
    SaveBarrier { result: Dst, barrier: u8, clears: bool },
    /// Copies it back.
    RestoreBarrier { barrier: u8, saved: Src },
    /// Each lane waits for those of its mask that have not exited.
    AwaitLanes { lanes: Src },
    /// It is a hazard if a lane of the mask is neither here nor has exited.
    RequireLanes { lanes: Src },
    /// Arrives at one of the block's barriers, and waits unless it `passes`. The barrier waits for so many `threads`,
    /// or with zero for all, and counts the votes.
    Barrier { number: Src, threads: Src, passes: bool, vote: Mask, needs_all: bool },
    /// Fetches the last barrier's count of true votes, and whether any or, if it needed that, all were true.
    BarrierResult { count: Dst, holds: MaskDst },
    /// Stands in a loop that may wait for other threads.
    Yield,
}

/// A function of the CUDA runtime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The one with this symbol.
    Named(Box<str>),
    /// The one whose address is in a pair.
    At(Src),
}
