//! Undefined behaviour that a run met. The run goes on after it.

use std::fmt;

/// The first time that a run met one kind of hazard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hazard {
    /// What happened.
    pub kind: HazardKind,
    /// The instruction at which it happened.
    pub instruction: u32,
    /// The earlier instruction that takes part, where it is known: the write in a race, or the load of an unwritten value.
    pub earlier: Option<u32>,
}

/// A kind of hazard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum HazardKind {
    /// Two warps used a byte of shared memory with no barrier between them, and one changed it.
    SharedRace,
    /// The same in global memory, where no barrier orders two blocks.
    GlobalRace,
    /// A value from an unwritten register, unwritten shared or local memory, or an inactive lane reached global memory,
    /// an address or a branch.
    UnwrittenValue,
    /// An access outside the extent of its region.
    GlobalOverrun,
    /// An access past the block's shared memory.
    SharedOverrun,
    /// An access outside the thread's local memory.
    LocalOverrun,
    /// A read past a constant bank or the arguments, or a write to constant memory.
    ConstantOverrun,
    /// An access that lacks the alignment that its instruction needs.
    Misaligned,
    /// An access to no region at all.
    WildAddress,
    /// A register was used before the wait for the load that fills it.
    MissingWait,
    /// An instruction followed another sooner than AMD's pipeline allows, without the `s_nop` or `s_waitcnt_depctr` between.
    MissingDelay,
    /// Warps passed data across a barrier that one of them reached without waiting for its stores.
    UnfinishedStore,
    /// An instruction named a register that the kernel's descriptor does not ask for.
    UndeclaredRegister,
    /// Lanes of one warp passed a value through memory with no barrier. That is sound while they run in lockstep.
    LaneOrder,
    /// The result may depend on the order in which threads reach an atomic operation.
    AtomicOrder,
    /// Threads met at different barrier instructions, or only some lanes of a warp did.
    DivergentBarrier,
    /// A shift by its type's width or more, which NVIDIA clamps and AMD wraps. Compilers also do this on purpose.
    ShiftRange,
    /// An integer division by zero, to which each vendor's routine has its own answer.
    DivisionByZero,
    /// A float outside the range of the integer that it was converted to.
    ConversionRange,
}

impl HazardKind {
    /// Whether the run's result is undefined for certain.
    ///
    /// Sound kernels meet the other kinds too. Those can explain why two runs differ, but they spoil no agreement, and
    /// it means nothing if only one side has them.
    pub fn is_certain(self) -> bool {
        !matches!(
            self,
            Self::LaneOrder
                | Self::AtomicOrder
                | Self::DivergentBarrier
                | Self::ShiftRange
                | Self::DivisionByZero
                | Self::ConversionRange
        )
    }
}

impl fmt::Display for HazardKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SharedRace => "race in shared memory",
            Self::GlobalRace => "race in global memory",
            Self::UnwrittenValue => "use of an unwritten value",
            Self::GlobalOverrun => "overrun of global memory",
            Self::SharedOverrun => "overrun of shared memory",
            Self::LocalOverrun => "overrun of local memory",
            Self::ConstantOverrun => "overrun of constant memory",
            Self::Misaligned => "misaligned access",
            Self::WildAddress => "wild address",
            Self::MissingWait => "use of a load before its wait",
            Self::MissingDelay => "missing s_nop or s_waitcnt_depctr",
            Self::UnfinishedStore => "barrier before the wait for a store",
            Self::UndeclaredRegister => "register beyond the descriptor's count",
            Self::LaneOrder => "dependence on the order of lanes",
            Self::AtomicOrder => "dependence on the order of atomics",
            Self::DivergentBarrier => "divergent barrier",
            Self::ShiftRange => "shift out of range",
            Self::DivisionByZero => "division by zero",
            Self::ConversionRange => "conversion out of range",
        })
    }
}

/// The hazards of a run so far, and the instruction that is running.
#[derive(Default)]
pub(crate) struct Hazards {
    pub instruction: u32,
    pub found: Vec<Hazard>,
    /// One bit for each kind in `found`.
    kinds: u32,
}

impl Hazards {
    #[inline]
    pub fn flag(&mut self, kind: HazardKind, earlier: Option<u32>) {
        if self.kinds & (1 << kind as u32) == 0 {
            self.add(kind, earlier);
        }
    }

    #[cold]
    fn add(&mut self, kind: HazardKind, earlier: Option<u32>) {
        self.kinds |= 1 << kind as u32;
        self.found.push(Hazard { kind, instruction: self.instruction, earlier });
    }
}
