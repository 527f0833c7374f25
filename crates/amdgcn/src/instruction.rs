//! An AMDGCN instruction with typed operands.

use warpwave_formats::amdgcn as parsed;

use super::decode;
use super::operand::{Modifier, Operand, Setting};
use warpwave_isa::syntax::items;

/// An AMDGCN instruction with typed operands. A dual-issue line is two of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction<'a> {
    /// The mnemonic without its encoding suffix, such as `v_add_f32` or `v_dual_mov_b32`.
    pub opcode: &'a str,
    /// The encoding suffix without its underscore: `e32`, `e64`, `dpp`, `e64_dpp`, `sdwa`, or empty.
    pub encoding: &'a str,
    /// Its operands in the order of the text, so destinations come first.
    pub operands: Vec<Operand<'a>>,
    /// What follows the operands, such as `offset:8`, `glc` or `vmcnt(0)`.
    pub modifiers: Vec<Modifier<'a>>,
    /// Whether it stands after the `::` of a dual-issue line. Both halves read before either writes.
    pub is_second_half: bool,
}

impl<'a> Instruction<'a> {
    /// Reads the operands and modifiers of a parsed instruction.
    pub fn decode(parsed: &parsed::Instruction<'a>) -> Self {
        let opcode = parsed.opcode();
        let mut decoded = Self {
            opcode,
            encoding: parsed.mnemonic.get(opcode.len() + 1..).unwrap_or(""),
            operands: Vec::new(),
            modifiers: Vec::new(),
            is_second_half: parsed.is_second_half,
        };
        // A label may be spelled like a flag.
        let takes_modifiers = !(opcode.starts_with("s_") && opcode.as_bytes().windows(6).any(|word| word == b"branch"));
        for item in items(parsed.operands) {
            if let Some(operand) = decode::plain_operand(item.text) {
                decoded.operands.push(operand);
            } else if matches!(item.text, "|" | "&") && !decoded.modifiers.is_empty() {
                // `vmcnt(0) & lgkmcnt(0)` and `instid0(VALU_DEP_1) | instskip(NEXT)`.
            } else if takes_modifiers && let Some(modifier) = decode::modifier(item) {
                decoded.modifiers.push(modifier);
            } else {
                decoded.operands.push(decode::operand(item.text));
            }
        }
        decoded
    }

    /// The setting of the modifier `name`, if the instruction has it.
    pub fn modifier(&self, name: &str) -> Option<&Setting<'a>> {
        self.modifiers.iter().find(|modifier| modifier.name == name).map(|modifier| &modifier.setting)
    }

    /// Whether it has the modifier `name`.
    pub fn has(&self, name: &str) -> bool {
        self.modifier(name).is_some()
    }

    /// The number in `name:8` or `name(8)`.
    pub fn integer(&self, name: &str) -> Option<i64> {
        match self.modifier(name)? {
            Setting::Integer(value) => Some(*value),
            _ => None,
        }
    }

    /// The numbers in `name:[0,1,0]`.
    pub fn list(&self, name: &str) -> Option<&[u8]> {
        match self.modifier(name)? {
            Setting::List(values) => Some(values),
            _ => None,
        }
    }

    /// The word in `name:WORD_1` or `name(NEXT)`.
    pub fn word(&self, name: &str) -> Option<&'a str> {
        match self.modifier(name)? {
            Setting::Word(word) => Some(word),
            _ => None,
        }
    }
}
