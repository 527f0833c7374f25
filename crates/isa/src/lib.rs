//! Typed SASS and AMDGCN instructions.
//!
//! The parsers leave an instruction's operands as text. [`sass::Instruction::decode`] and
//! [`amdgcn::Instruction::decode`] read them on request. Neither can fail: an operand that cannot be read is kept
//! as `Value::Unknown`, with its text.
//!
//! Each instruction set's `outline` gives a whole function's classes and control flow, and [`Printer`] turns a
//! function back into text.
//!
//! This crate joins warpwave's other crates. Apart from [`Class`], its interface may change in any release.

#[doc(hidden)]
pub mod amdgcn;
mod class;
mod effects;
mod fingerprint;
#[doc(hidden)]
pub mod flow;
mod meaning;
mod mnemonics;
mod outline;
mod print;
#[doc(hidden)]
pub mod ptx;
mod refusal;
mod register;
#[doc(hidden)]
pub mod sass;
mod syntax;
mod word_enum;

pub use class::Class;
#[doc(hidden)]
pub use {
    effects::{Access, Effects},
    fingerprint::Fingerprint,
    meaning::Meaning,
    mnemonics::OpcodeCount,
    outline::{Operation, Outline},
    print::Printer,
    refusal::{Cause, Refusal},
    register::{File, Location, Registers},
};
