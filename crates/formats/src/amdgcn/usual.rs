//! The line that LLVM prints for nearly every instruction: a tab, the mnemonic, a space and the operands.
//!
//! Its fields are found in two masks of the bytes, without a search for each. A test holds that to the general reader.

use super::instruction::{Instruction, is_mnemonic};
use crate::scan::{bits_of, bits_of_stops, cut};

/// The instruction in the line that starts `text`, and that line's bytes. `None` if it is any other way.
#[inline(always)]
pub(super) fn instruction(text: &str) -> Option<(Instruction<'_>, usize)> {
    let line = text.strip_prefix('\t')?;
    let code @ [b'a'..=b'z', ..] = line.as_bytes().first_chunk::<64>()? else { return None };
    let end = match bits_of_stops(&code[..48], *b";/") {
        0 => 48 + bits_of_stops(&code[48..], *b";/").trailing_zeros() as usize,
        stops => stops.trailing_zeros() as usize,
    };
    let space = bits_of(&code[..32], b' ').trailing_zeros() as usize;
    let [.., b'!'..=b'9' | b';'..=u8::MAX, b' ', b'!'..=u8::MAX] = code.get(..space + 2)? else { return None };
    let [.., b'!'..=u8::MAX, b'\n'] = code.get(space + 1..=end)? else { return None };
    let instruction =
        Instruction { mnemonic: line.split_at(space).0, operands: cut(line, space + 1..end), ..Default::default() };
    is_mnemonic(instruction.mnemonic).then_some((instruction, end + 2))
}
