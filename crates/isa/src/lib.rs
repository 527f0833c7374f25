//! What every instruction set has: classes, registers and effects, the outline and the control flow of a function, and
//! its text. The opcodes themselves are in `warpwave_nvidia` and `warpwave_amdgcn`.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod class;
mod effects;
pub mod fingerprint;
pub mod flow;
pub mod meaning;
pub mod mnemonics;
mod outline;
mod print;
pub mod refusal;
mod register;
mod short_text;
pub mod syntax;
mod word_enum;

pub use class::Class;
pub use {
    effects::{Access, Effects},
    fingerprint::Fingerprint,
    meaning::Meaning,
    mnemonics::OpcodeCount,
    outline::{Operation, Outline},
    print::Printer,
    refusal::{Cause, Refusal},
    register::{File, Location, Registers},
    short_text::ShortText,
};
