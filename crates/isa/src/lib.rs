//! Typed SASS and AMDGCN instructions.
//!
//! The parsers leave an instruction's operands as text. [`sass::Instruction::decode`] and
//! [`amdgcn::Instruction::decode`] read them on request. Neither can fail: an operand that cannot be read is kept
//! as `Value::Unknown`, with its text.
//!
//! Each instruction set's `outline` gives a whole function's classes and control flow, and [`Printer`] turns a
//! function back into text.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

pub mod amdgcn;
mod class;
mod effects;
mod fingerprint;
pub mod flow;
mod meaning;
mod mnemonics;
pub mod nvidia;
mod outline;
mod print;
pub mod ptx;
mod refusal;
mod register;
pub mod sass;
mod syntax;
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
};
