//! The two lines that cuobjdump and nvdisasm print for nearly every instruction from sm_70 on.
//!
//! ```text
//!         /*0010*/                   S2R R4, SR_CTAID.X ;        /* 0x0000000000047919 */
//!                                                                /* 0x000e280000002500 */
//! ```
//!
//! Their fields are found in two masks of the bytes, without a search for each. A test holds that to the general reader.

use super::instruction::{Control, Instruction, operands_end};
use crate::scan::{bits_of, bits_of_stops, cut, is_long_blank, leading_spaces, short_hex};

/// The two lines lie within so many bytes, or else they are left to the general reader.
const WINDOW: usize = 512;
const ADDRESS_BYTES: usize = 16;
/// `/* 0x0000000000047919 */` and the end of its line.
const WORD_BYTES: usize = 25;
const WORD_START: &[u8] = b"/* 0x";

/// The instruction in the two lines that start `text`, and their bytes. `None` if they are any other way.
#[inline(always)]
pub(super) fn instruction(text: &str) -> Option<(Instruction<'_>, usize)> {
    let bytes = text.as_bytes().first_chunk::<WINDOW>()?;
    let digits = bytes[..ADDRESS_BYTES].strip_prefix(b"        /*")?.strip_suffix(b"*/")?;
    let address = short_hex::<4>(digits.first_chunk()?)?;

    let start = ADDRESS_BYTES + leading_spaces::<32>(&bytes[ADDRESS_BYTES..])?;
    let code = &bytes[start..start + 64];
    let semicolon = bits_of_stops(code, *b";/}").trailing_zeros() as usize;
    let &b';' = code.get(semicolon)? else { return None };
    // The `;` ends the last word as a space would.
    let gaps = bits_of(&code[..32], b' ') | (1 << semicolon);
    let word_end = |from: usize| from + (gaps >> from).trailing_zeros() as usize;
    let opcode = if code[0] == b'@' { word_end(0) + 1 } else { 0 };
    if opcode >= semicolon || !matches!(code[opcode..], [b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9', ..]) {
        return None;
    }
    let mnemonic_end = word_end(opcode);
    let from = semicolon.min(mnemonic_end + 1);
    let to = match code[from..semicolon] {
        _ if mnemonic_end >= 32 => return None,
        [] => from,
        [b' ', ..] | [.., b' ', b' '] => return None,
        [.., b' '] => semicolon - 1,
        _ => operands_end(code, from, semicolon),
    };

    let stop = start + semicolon + 1;
    let column = stop + leading_spaces::<64>(&bytes[stop..])?;
    let second = 2 * column + WORD_BYTES;
    let is_word = |at: usize| bytes[at..].starts_with(WORD_START) && bytes[..at + WORD_BYTES].ends_with(b" */\n");
    if !(is_word(column) && is_word(second) && is_long_blank(&bytes[column + WORD_BYTES..second])) {
        return None;
    }
    let instruction = Instruction {
        address: Some(address),
        text: cut(text, start..start + if to > from { to } else { mnemonic_end }),
        mnemonic: cut(text, start + opcode..start + mnemonic_end),
        operands: cut(text, start + from..start + to),
        words: cut(text, column + WORD_START.len()..second + WORD_START.len() + Instruction::WORD_DIGITS),
        control: Control::of_second_word(&bytes[second + WORD_START.len()..]),
        opens_pair: false,
    };
    Some((instruction, second + WORD_BYTES))
}
