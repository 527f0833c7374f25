//! An instruction as its listing writes it, in one form for all instruction sets.

use std::fmt;

use super::code::{Body, Code};

/// An instruction's parts.
pub struct Written<'a> {
    /// A slice of the listing that starts where the instruction does.
    pub start: &'a str,
    pub address: Option<i64>,
    pub guard: Option<&'a str>,
    pub opcode: &'a str,
    pub modifiers: &'a str,
    pub operands: &'a str,
    pub encoding: Option<String>,
    /// What stands between the opcode and its modifiers.
    joint: char,
}

impl Code<'_> {
    /// The operation with the index `at`.
    pub fn written(&self, at: usize) -> Written<'_> {
        match &self.body {
            Body::Sass(function, _) => {
                let one = &function.instructions[at];
                Written {
                    start: one.text,
                    address: one.address.map(i64::from),
                    guard: one.guard(),
                    opcode: one.opcode(),
                    modifiers: one.modifiers(),
                    operands: one.operands,
                    encoding: Some(one.encoding().join(" ").trim_end().into()),
                    joint: '.',
                }
            }
            Body::Amdgcn(function, _) => {
                let one = &function.instructions[at];
                Written {
                    start: one.mnemonic,
                    address: one.address().and_then(|address| address.try_into().ok()),
                    guard: None,
                    opcode: one.opcode(),
                    modifiers: one.mnemonic.get(one.opcode().len() + 1..).unwrap_or(""),
                    operands: one.operands,
                    encoding: one.encoding().map(Into::into),
                    joint: '_',
                }
            }
            Body::Ptx(function, _) => {
                let one = &function.instructions[at];
                let (guard, opcode, modifiers, operands) = (one.guard, one.opcode, one.modifiers, one.operands);
                Written {
                    start: one.text,
                    address: None,
                    guard,
                    opcode,
                    modifiers,
                    operands,
                    encoding: None,
                    joint: '.',
                }
            }
        }
    }

    /// Each label, with the index of the operation that it stands before.
    pub fn labels(&self) -> &[(&str, usize)] {
        match &self.body {
            Body::Sass(function, _) => &function.labels,
            Body::Amdgcn(function, _) => &function.labels,
            Body::Ptx(function, _) => &function.labels,
        }
    }
}

impl fmt::Display for Written<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(guard) = self.guard {
            write!(out, "@{guard} ")?;
        }
        out.write_str(self.opcode)?;
        if !self.modifiers.is_empty() {
            write!(out, "{}{}", self.joint, self.modifiers.trim_start_matches(self.joint))?;
        }
        self.operands.split_ascii_whitespace().try_for_each(|word| write!(out, " {word}"))
    }
}
