//! Why a run ends before its kernel does.

use std::fmt;

use warpwave_lane::Unsupported;

/// Why a run ended early. The machine never guesses what an instruction means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It reached an opcode that the machine does not know.
    UnsupportedOpcode(Box<str>),
    /// It reached a known opcode with a modifier that the machine does not know, named as `OPCODE.MODIFIER`.
    UnsupportedModifier(Box<str>),
    /// It reached this opcode with operands that the machine does not know.
    UnsupportedOperand(Box<str>),
    /// The machine does not run this architecture.
    UnsupportedArchitecture(Box<str>),
    /// It read a constant bank, or a part of one, that the launch does not give.
    MissingBank(u8),
    /// It used a variable or function that neither the listing nor the launch gives.
    MissingSymbol(Box<str>),
    /// It used [`UNBOUND_ADDRESS`](crate::UNBOUND_ADDRESS).
    UnboundAddress,
    /// The grid or block is empty or too large, or the kernel cannot be launched so.
    BadLaunch,
    /// It jumped to no instruction, or ran past the last one.
    BadJump,
    /// It passed [`Limits::steps`](crate::Limits::steps).
    StepLimit,
    /// It passed [`Limits::memory_bytes`](crate::Limits::memory_bytes).
    MemoryLimit,
    /// Every thread that is left waits for another.
    Deadlock,
    /// It trapped, as a failed `assert` does.
    Trap,
}

impl From<&Unsupported> for Stop {
    fn from(reason: &Unsupported) -> Self {
        match reason.clone() {
            Unsupported::Opcode(opcode) => Self::UnsupportedOpcode(opcode),
            Unsupported::Modifier(modifier) => Self::UnsupportedModifier(modifier),
            Unsupported::Operand(opcode) => Self::UnsupportedOperand(opcode),
            Unsupported::Bank(number) => Self::MissingBank(number),
            Unsupported::Symbol(symbol) => Self::MissingSymbol(symbol),
        }
    }
}

/// A reason that can be counted: it names no address and no instruction.
impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnsupportedOpcode(opcode) => write!(f, "unsupported opcode {opcode}"),
            Self::UnsupportedModifier(modifier) => write!(f, "unsupported modifier {modifier}"),
            Self::UnsupportedOperand(opcode) => write!(f, "unsupported operand of {opcode}"),
            Self::UnsupportedArchitecture(arch) => write!(f, "unsupported architecture {arch}"),
            Self::MissingBank(number) => write!(f, "missing constant bank {number}"),
            Self::MissingSymbol(symbol) => write!(f, "missing symbol {symbol}"),
            Self::UnboundAddress => f.write_str("unknown address in constant bank 4"),
            Self::BadLaunch => f.write_str("impossible launch"),
            Self::BadJump => f.write_str("jump to no instruction"),
            Self::StepLimit => f.write_str("step limit"),
            Self::MemoryLimit => f.write_str("memory limit"),
            Self::Deadlock => f.write_str("deadlock"),
            Self::Trap => f.write_str("trap"),
        }
    }
}

impl std::error::Error for Stop {}
