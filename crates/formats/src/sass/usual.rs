//! The two lines that cuobjdump and nvdisasm print for nearly every instruction from sm_70 on.
//!
//! ```text
//!         /*0010*/                   S2R R4, SR_CTAID.X ;        /* 0x0000000000047919 */
//!                                                                /* 0x000e280000002500 */
//! ```
//!
//! Most of a listing is the blanks in them, which are checked here a whole run at a time.

use super::instruction::{Control, Instruction};
use crate::scan::{hex, leading_spaces};

const INDENT: &[u8] = b"        /*";
const ADDRESS_BYTES: usize = 16;
/// `/* 0x0000000000047919 */` and the end of its line.
const WORD_BYTES: usize = 25;
static SPACES: [u8; 256] = [b' '; 256];

/// The instruction in the two lines from `start`, and where the second ends. `None` if they are any other way.
#[inline(always)]
pub(super) fn instruction(text: &str, start: usize) -> Option<(Instruction<'_>, usize)> {
    let bytes = text.as_bytes();
    let head = bytes.get(start..)?.first_chunk::<ADDRESS_BYTES>()?;
    let address = hex(head.strip_prefix(INDENT)?.strip_suffix(b"*/")?)?;
    let code = start + ADDRESS_BYTES;
    let (mut instruction, stop) = Instruction::read(text, code + leading_spaces::<32>(&bytes[code..])?)?;
    let first = stop + leading_spaces::<64>(&bytes[stop..])?;
    let column = first - start;
    let second = first + WORD_BYTES + column;
    if bytes.get(first + WORD_BYTES..second)? != SPACES.get(..column)? {
        return None;
    }
    instruction.address = Some(address as u32);
    instruction.encoding = [word(text, first)?, word(text, second)?];
    instruction.control = Control::of_second_word(instruction.encoding[1]);
    Some((instruction, second + WORD_BYTES - 1))
}

#[inline(always)]
fn word(text: &str, at: usize) -> Option<&str> {
    let comment = text.as_bytes()[at..].first_chunk::<WORD_BYTES>()?;
    (comment.starts_with(b"/* 0x") && comment.ends_with(b" */\n")).then(|| &text[at + 5..at + 21])
}
