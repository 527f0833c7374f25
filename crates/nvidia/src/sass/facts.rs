//! What follows from a SASS mnemonic alone: the little of its definition that every job looks up.

use super::definition::Definition;
use super::instruction::Modifiers;
use super::widths::Widths;
use warpwave_isa::meaning::Meaning;

/// What follows from a mnemonic alone.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// What it does. A few operands change that, which the function's outline takes into account.
    pub meaning: Meaning,
    pub(super) destinations: Destinations,
    pub(super) widths: Widths,
    /// The greatest of `widths`.
    pub(super) widest: u8,
    pub(super) transfer: Option<Transfer>,
    pub(super) resource: Resource,
}

/// What an instruction shows about its function's resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resource {
    None,
    SharedMemory,
    /// A bulk copy, which uses shared memory and has its size in a register.
    BulkCopy,
    /// An access to a generic address, which may be in shared memory.
    GenericMemory,
    /// `setmaxnreg` changes how many registers a warp has.
    RegisterCount,
}

/// Which operands are written, for an instruction whose operands are not listed or do not fit their list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Destinations {
    /// The first register, with the predicates on either side of it: `LOP3 P0, R2, ..` or `IADD3 R2, P0, P1, ..`.
    /// A store has none, since it starts with an address.
    Usual,
    /// So many from the start.
    First(u8),
    /// Two registers from sm_70 on and one before, which share the results that the last operand's mask asks for.
    Texture,
}

/// How an instruction takes part in control flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Transfer {
    Jump,
    /// Through a table in constant memory, which the listing does not show.
    Indirect,
    Call,
    /// To code that is linked in later, such as `vprintf`.
    CallOutside,
    Return,
    Exit,
    /// `BSSY`, which names where lanes meet again and goes nowhere.
    Meet,
    /// `SSY`, `PBK` and `PCNT` push an address.
    Push(Token),
    /// `SYNC`, `BRK` and `CONT` go to the last such address.
    Pop(Token),
    /// It only names code or a symbol, as `LEPC` names a return address.
    Mention,
}

/// The kinds of entry on the reconvergence stack that GPUs had before sm_70.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Sync,
    Break,
    Continue,
}

impl Facts {
    /// The facts of a mnemonic. An unknown opcode is `Unclassified`, and is taken to have the usual operands.
    pub fn of(opcode: &str, modifiers: Modifiers) -> Self {
        Definition::of(opcode, modifiers).facts
    }
}
