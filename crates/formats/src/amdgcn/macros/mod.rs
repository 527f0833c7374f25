//! The assembler's macros, repetitions and conditionals, expanded as llvm-mc does.

mod arguments;
mod comments;
mod conditional;
mod expander;
#[cfg(test)]
mod tests;

pub(super) use comments::statement;
pub(super) use expander::{expand, is_directive};
