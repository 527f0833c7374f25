//! The registers and constants that a SASS function uses, which its text does not state.
//!
//! Every job needs these maxima, so they come from one pass over the operands' bytes. A test holds that pass to the
//! decoded operands.

use std::hint::select_unpredictable;

use warpwave_formats::sass as parsed;

use super::block::{BLOCK, Block, Numbered, places};
use super::facts::{Destinations, Facts};
use super::instruction::Instruction;
use super::operand::{Register, Value};
use super::widths::Widths;
use warpwave_isa::Class;

/// The resources that a function's operands name. Each count reaches up to the highest that is used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// General registers.
    pub registers: u32,
    /// Uniform registers.
    pub uniform_registers: u32,
    /// Predicates, without the uniform ones.
    pub predicates: u32,
    /// Operands that are marked `.reuse`.
    pub reuses: u32,
    /// The end of the last word that is read from constant bank 0.
    pub constants_end: u32,
    /// What the function takes off the stack pointer, before its subroutines.
    pub stack_bytes: u32,
    /// Whether it calls code that is linked in later, such as `vprintf`.
    pub calls_outside: bool,
    /// Whether it reaches shared memory, by instructions for that or through generic addresses.
    pub uses_shared_memory: bool,
    /// Whether it changes its number of registers as it runs.
    pub changes_register_count: bool,
}

/// What an instruction's operands have that needs a closer look.
#[derive(Clone, Copy, Default)]
pub(super) struct Notable {
    /// A label or a symbol in parentheses.
    pub has_symbol: bool,
    pub has_zero_register: bool,
}

/// How far back from a register its place among the operands is worked out.
const REACH: usize = 256;

impl Usage {
    /// Counts an instruction's operands, up to the first symbol. They are a slice of `listing`.
    #[inline]
    pub(super) fn add(&mut self, listing: &str, operands: &str, facts: &Facts, generation: Option<u32>) -> Notable {
        let mut notable = Notable::default();
        let (widths, widest) = match facts.destinations {
            Destinations::Texture => (&Widths::of_texture(operands, generation), u8::MAX),
            _ => (&facts.widths, facts.widest),
        };
        let (mut start, mut spare) = (0, [0; _]);
        while start < operands.len() && !notable.has_symbol {
            let block = Block::new(listing, operands, start, &mut spare);
            let length = BLOCK.min(operands.len() - start);
            let end = length.min(block.either(*b"`(").trailing_zeros() as usize);
            let wanted = ((1u64 << end) - 1) as u32;
            notable.has_symbol = end < length;
            notable.has_zero_register |= block.pair(*b"RZ") & wanted != 0;
            for place in places(block.either(*b"RP") & block.before_digits() & wanted) {
                // Most lie well under the highest so far, whatever their width.
                if let Some(named) = block.numbered(place)
                    && named.has_suffix | (named.number + u32::from(widest) > self.count_of(named))
                {
                    self.add_named(named, operands.split_at(start + place), widths);
                }
            }
            for place in places(block.pair(*b"c[") & wanted) {
                let (before, constant) = operands.split_at(start + place);
                if let Some(index) = constant.strip_prefix("c[0x0]") {
                    let size = match facts.meaning.class {
                        Class::LoadConstant => facts.meaning.bytes,
                        _ => 4 * u32::from(width_after(before, widths).min(2)),
                    };
                    self.read_constant(index, size);
                }
            }
            start += BLOCK;
        }
        notable
    }

    #[inline(always)]
    fn count_of(&self, named: Numbered) -> u32 {
        let registers = select_unpredictable(named.is_uniform, self.uniform_registers, self.registers);
        select_unpredictable(named.is_predicate, self.predicates, registers)
    }

    /// Counts the register or predicate that `rest` starts with.
    #[inline(never)]
    fn add_named(&mut self, named: Numbered, (before, rest): (&str, &str), widths: &Widths) {
        if named.is_predicate {
            self.predicates = self.predicates.max(if named.is_uniform { 0 } else { named.number + 1 });
            return;
        }
        let in_brackets = before.bytes().rev().take(REACH).find(|byte| matches!(byte, b'[' | b']')) == Some(b'[');
        let suffix = rest.as_bytes().get(named.length + 1..).filter(|_| named.has_suffix);
        let stated = suffix.and_then(|suffix| self.read_suffix(suffix, in_brackets));
        let width = stated.unwrap_or_else(|| if in_brackets { widths.address } else { width_after(before, widths) });
        let count = if named.is_uniform { &mut self.uniform_registers } else { &mut self.registers };
        *count = (*count).max(named.number + u32::from(width));
    }

    /// The width that the suffix of a register states, if it states one.
    #[inline]
    fn read_suffix(&mut self, suffix: &[u8], in_brackets: bool) -> Option<u8> {
        match suffix {
            [b'r', ..] => {
                self.reuses += 1;
                None
            }
            [b'6', ..] => Some(2),
            [b'U' | b'X', ..] if in_brackets => Some(1),
            [b'F', b'3', b'2'] | [b'F', b'3', b'2', b',', ..] => Some(1),
            _ => None,
        }
    }

    /// `[0x160]`, which sm_5x sets off with a space.
    fn read_constant(&mut self, index: &str, size: u32) {
        let Some(digits) = index.trim_ascii_start().strip_prefix("[0x") else { return };
        let offset =
            digits.chars().map_while(|digit| digit.to_digit(16)).take(6).fold(0, |sum, digit| 16 * sum + digit);
        self.constants_end = self.constants_end.max(offset + size);
    }
}

/// The width of the operand that comes after the text `before`. Predicates take no place in `widths`.
fn width_after(before: &str, widths: &Widths) -> u8 {
    if widths.operands == [widths.operands[0]; _] {
        return widths.operands[0];
    }
    let before = &before.as_bytes()[..before.len().min(REACH)];
    let (mut position, mut is_predicate) = (0, false);
    for (at, byte) in before.iter().enumerate() {
        match byte {
            b',' => position += usize::from(!std::mem::take(&mut is_predicate)),
            b'P' => is_predicate |= matches!(before.get(at + 1), Some(b'T' | b'0'..=b'9')),
            _ => {}
        }
    }
    widths.at(position)
}

/// What a prologue takes off the stack pointer: `IADD3 R1, R1, -0x18, RZ`.
pub(super) fn stack_frame(instructions: &[parsed::Instruction]) -> u32 {
    const STACK_POINTER: Value = Value::Register(Register(1));
    let frame = |parsed: &parsed::Instruction| {
        let operands = Instruction::decode(parsed).operands;
        let mut values = operands.iter().map(|one| one.value).filter(|value| !matches!(value, Value::Predicate(_)));
        match (values.next()?, values.next()?, values.next()?) {
            // `VIADD` prints its immediate unsigned.
            (STACK_POINTER, STACK_POINTER, Value::Integer(step)) => Some((step as u32).wrapping_neg()),
            _ => None,
        }
    };
    let additions = instructions.iter().filter(|one| one.operands.starts_with("R1,") && one.mnemonic.contains("IADD"));
    additions.filter_map(frame).find(|&bytes| bytes < 1 << 24).unwrap_or(0)
}
