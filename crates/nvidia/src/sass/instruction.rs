//! A SASS instruction with typed operands.

use warpwave_formats::sass as parsed;

use warpwave_lane::{Format, Integer};

use super::operand::{Operand, Predicate};
use super::{decode, modifiers};
use warpwave_isa::syntax::words;

/// A SASS instruction with typed operands.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction<'a> {
    /// Its address within the function, where the listing gives one.
    pub address: Option<u32>,
    /// The predicate after its `@`.
    pub guard: Option<Predicate>,
    /// A guard that is no predicate, such as the `P9` of `@P9`. `guard` is then `None`.
    pub unknown_guard: Option<&'a str>,
    /// The mnemonic without its modifiers, such as `LDG`.
    pub opcode: &'a str,
    /// The rest of the mnemonic, such as `E` and `64`.
    pub modifiers: Modifiers<'a>,
    /// Its operands in the order of the text, so destinations come first.
    pub operands: Vec<Operand<'a>>,
}

impl<'a> Instruction<'a> {
    /// Reads the guard and the operands of a parsed instruction.
    pub fn decode(parsed: &parsed::Instruction<'a>) -> Self {
        let guard = parsed.guard().and_then(decode::predicate);
        Self {
            address: parsed.address,
            guard,
            unknown_guard: parsed.guard().filter(|_| guard.is_none()),
            opcode: parsed.opcode(),
            modifiers: Modifiers(parsed.modifiers()),
            operands: decode::operands(parsed.operands).collect(),
        }
    }
}

/// The words after the dots of a mnemonic. They are an open set, so they stay text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers<'a>(pub &'a str);

impl<'a> Modifiers<'a> {
    /// Each of them, in order.
    pub fn iter(self) -> impl Iterator<Item = &'a str> + Clone {
        words(self.0, b'.')
    }

    /// Whether `modifier` is one of them.
    pub fn has(self, modifier: &str) -> bool {
        self.iter().any(|word| word == modifier)
    }

    /// The first integer type that they name. Without one it is signed, and has 64 bits if they say `.64`.
    pub(super) fn integer(self) -> Integer {
        self.iter().find_map(modifiers::integer).unwrap_or(if self.has("64") { Integer::S64 } else { Integer::S32 })
    }

    /// The format of an instruction on pairs of 16-bit floats.
    pub(super) fn half_format(self) -> Format {
        if self.has("BF16_V2") { Format::BF16 } else { Format::F16 }
    }
}
