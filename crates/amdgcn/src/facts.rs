//! What follows from an AMDGCN opcode alone.

use super::table;
use warpwave_isa::meaning::Meaning;

/// What follows from an opcode alone.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// What it does. A few operands change that, which the function's outline takes into account.
    pub meaning: Meaning,
    pub(super) role: Role,
}

/// What an opcode means to its function's outline, beyond its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    Jump,
    ConditionalJump,
    /// `s_getpc_b64`, which starts the address of a symbol or of a long branch.
    GetPc,
    /// `s_setpc_b64`: a return, a tail call or a long branch.
    SetPc,
    End,
    Wait,
    Delay,
    Clause,
    /// `v_cmpx`, and `s_and_saveexec` with its kin: lanes are switched off.
    NarrowsExec,
    /// Any other `saveexec`, such as the `else` of a region.
    SwapsExec,
    /// A scalar operation that may have the exec mask as its destination.
    ScalarLogic,
    /// One that can only clear bits of its first source.
    ScalarAnd,
    /// A scalar addition, which may add a symbol's offset to the program counter.
    ScalarAdd,
    /// An access through a buffer descriptor, which may be to the stack.
    Buffer,
}

impl Facts {
    /// The facts of a mnemonic. One that is like no known opcode is `Unclassified`.
    pub fn of(opcode: &str) -> Self {
        table::nearest(opcode, |_| true).facts()
    }
}
