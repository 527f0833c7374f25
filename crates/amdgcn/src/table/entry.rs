//! One entry of the table.

use warpwave_lane::{Src, Unsupported};

use super::notation::{Place, Signature, Use};
use crate::facts::Role;
use crate::lower::Lowering;
use warpwave_isa::Class;

/// An operation, under all the names that it has in any unit, type and generation.
pub(crate) struct Entry {
    pub(super) names: &'static str,
    pub(super) signature: Signature,
    pub help: &'static str,
    /// Without one, the opcode's type decides. That of an access is the one that it has in global memory.
    pub class: Option<Class>,
    /// Its floating-point operations on one number, if its type is a float.
    pub(super) flops: u8,
    /// What it means to a function's outline. Only an instruction of the scalar unit, or one that writes EXEC, has one.
    pub(super) role: Role,
    pub(super) has_short_encoding: bool,
    pub has_long_encoding: bool,
    /// The modifiers that it takes beyond those that its unit and types bring, and those of these that it does not
    /// take.
    pub takes: &'static str,
    pub lacks: &'static str,
    pub quirk: Quirk,
    pub semantics: Semantics,
}

/// What an instruction does, as lane operations.
#[derive(Clone, Copy)]
pub(crate) enum Semantics {
    /// The machine cannot run it.
    Unknown,
    /// It only steers timing and caches.
    Hint,
    /// It computes its result from up to three sources, the last of which is its accumulator if it has one. Signs,
    /// halves, SDWA, DPP and `clamp` are applied around it. If it writes a lane mask or SCC, that is the flag of its
    /// last operation, unless it says otherwise.
    Function(fn(&mut Lowering<'_>, [Src; 3]) -> Src),
    /// It reads and writes its operands itself.
    Procedure(fn(&mut Lowering<'_>) -> Result<(), Unsupported>),
}

/// What sets a few operations apart, for the assembler or for the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quirk {
    None,
    /// As half of a dual-issue line, it must be the second.
    IssuesSecond,
    /// With 64 bits, it can read only one scalar value.
    Shifts,
    /// It names one lane, which need not be active.
    NamesLane,
    ReadsFirstLane,
    PermutesLanes,
    Dot,
    /// It passes through the vector unit, and does nothing.
    Idles,
    /// It can write the MODE register.
    SetsMode,
    /// It makes this many independent products of matrices.
    Blocks(u8),
    /// It has two addresses, and moves one number at each.
    TwoAddresses,
    /// It copies between global and shared memory.
    Copies,
    /// It uses the lower or the upper half of a register, and keeps the other.
    Half,
    /// On CDNA its result of 16 bits clears the upper half, as that of an opcode with a 32-bit encoding does.
    Legacy,
}

/// An entry. Its vector opcodes have a 64-bit encoding unless they have a literal, and a 32-bit one unless they have
/// three other sources.
pub(super) const fn entry(names: &'static str, operands: &'static str, help: &'static str) -> Entry {
    let signature = Signature::read(operands);
    let mut sources = 0;
    let mut has_literal = false;
    let mut slots = signature.slots.all();
    while let [slot, rest @ ..] = slots {
        has_literal |= matches!(slot.place, Place::Literal);
        sources += (matches!(slot.usage, Use::Read) && !matches!(slot.place, Place::Literal | Place::Mask)) as u32;
        slots = rest;
    }
    Entry {
        names,
        signature,
        help,
        class: None,
        flops: 0,
        role: Role::Plain,
        has_short_encoding: sources < 3,
        has_long_encoding: !has_literal,
        takes: "",
        lacks: "",
        quirk: Quirk::None,
        semantics: Semantics::Unknown,
    }
}

impl Entry {
    pub(super) const fn class(self, class: Class) -> Self {
        Self { class: Some(class), ..self }
    }

    pub(super) const fn flops(self, flops: u8) -> Self {
        Self { flops, ..self }
    }

    pub(super) const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// It has only the 32-bit encoding.
    pub(super) const fn short(self) -> Self {
        Self { has_short_encoding: true, has_long_encoding: false, ..self }
    }

    /// It has only the 64-bit encoding, except where a name says otherwise.
    pub(super) const fn long(self) -> Self {
        Self { has_short_encoding: false, ..self }
    }

    pub(super) const fn takes(self, takes: &'static str) -> Self {
        Self { takes, ..self }
    }

    pub(super) const fn lacks(self, lacks: &'static str) -> Self {
        Self { lacks, ..self }
    }

    pub(super) const fn quirk(self, quirk: Quirk) -> Self {
        Self { quirk, ..self }
    }

    pub(super) const fn hint(self) -> Self {
        Self { semantics: Semantics::Hint, ..self.class(Class::WaitHint) }
    }

    pub(super) const fn computes(self, function: fn(&mut Lowering<'_>, [Src; 3]) -> Src) -> Self {
        Self { semantics: Semantics::Function(function), ..self }
    }

    pub(super) const fn runs(self, procedure: fn(&mut Lowering<'_>) -> Result<(), Unsupported>) -> Self {
        Self { semantics: Semantics::Procedure(procedure), ..self }
    }
}
