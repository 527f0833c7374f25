//! One SASS instruction and its scheduling bits.

use crate::scan::{find_far, number, short_hex, skip_blanks, skip_one_blank, skip_while, trim_back, word_end};

/// One instruction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Instruction<'a> {
    /// Its address within the function, where the listing gives one.
    pub address: Option<u32>,
    /// All of it, from the guard to the last operand.
    pub text: &'a str,
    /// The opcode with its modifiers, such as `LDG.E.64`.
    pub mnemonic: &'a str,
    /// Its operands, as written.
    pub operands: &'a str,
    /// The listing from the first digit of its encoding to the last.
    pub(super) words: &'a str,
    /// Its scheduling bits, where the listing gives them.
    pub control: Option<Control>,
    /// Whether it opens a dual-issued pair.
    pub opens_pair: bool,
}

/// Where a branch or call goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target<'a> {
    /// To an address within the function.
    Address(u32),
    /// To a label.
    Label(&'a str),
}

impl<'a> Instruction<'a> {
    pub(super) const WORD_DIGITS: usize = 16;

    /// Its one or two 64-bit words as hexadecimal digits; empty where the listing has none.
    pub fn encoding(&self) -> [&'a str; 2] {
        match self.words.len() {
            ..=Self::WORD_DIGITS => [self.words, ""],
            length => [&self.words[..Self::WORD_DIGITS], &self.words[length - Self::WORD_DIGITS..]],
        }
    }

    /// The predicate that guards it, such as `!P0`.
    #[inline]
    pub fn guard(&self) -> Option<&'a str> {
        let guarded = self.text.strip_prefix('@')?;
        Some(&guarded[..skip_while(guarded.as_bytes(), 0, |byte| byte > b' ')])
    }

    /// The mnemonic without its modifiers.
    pub fn opcode(&self) -> &'a str {
        &self.mnemonic[..skip_while(self.mnemonic.as_bytes(), 0, |byte| byte != b'.')]
    }

    /// The modifiers, joined by dots.
    pub fn modifiers(&self) -> &'a str {
        self.mnemonic.get(self.opcode().len() + 1..).unwrap_or("")
    }

    /// Its last operand, read as a branch target. `None` if the target is in a register.
    pub fn target(&self) -> Option<Target<'a>> {
        // nvdisasm quotes a label, which may be a demangled name with commas.
        if let Some(quoted) = self.operands.strip_suffix(')')
            && let Some(quote) = quoted.bytes().position(|byte| byte == b'`')
        {
            return quoted[quote + 1..].strip_prefix('(').map(Target::Label);
        }
        let last = self.operands[self.operands.bytes().rposition(|byte| byte == b',').map_or(0, |comma| comma + 1)..]
            .trim_ascii();
        // Triton writes `LBB0`, and Compiler Explorer drops the backquotes.
        if last.starts_with(['.', '$']) || last.starts_with("LBB") {
            return Some(Target::Label(last));
        }
        Some(Target::Address(number(last)?.try_into().ok()?))
    }

    /// Reads the instruction at `start`, and returns it with the position where it stops.
    pub(super) fn read(text: &'a str, start: usize) -> Option<(Self, usize)> {
        let bytes = text.as_bytes();
        let mut at = start;
        let opens_pair = bytes.get(at) == Some(&b'{');
        if opens_pair {
            at = skip_blanks(bytes, at + 1);
        }
        let first = at;
        if bytes.get(at) == Some(&b'@') {
            at = skip_one_blank(bytes, word_end(bytes, at, []));
        }
        if !matches!(bytes.get(at..at + 2), Some([b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9'])) {
            return None;
        }
        let mnemonic_end = word_end(bytes, at, *b";}");
        let mut stop = find_far(bytes, mnemonic_end, *b";\n/");
        let from = skip_one_blank(bytes, mnemonic_end).min(stop);
        let mut to = trim_back(bytes, from, stop);
        // An instruction's `;` directly follows it, or follows one space. Anything else has more to strip.
        if bytes.get(stop) != Some(&b';') || to == stop {
            to = operands_end(bytes, from, to);
        }
        if bytes.get(stop) == Some(&b';') {
            stop += 1;
        }
        let instruction = Instruction {
            text: &text[first..if to > from { to } else { mnemonic_end }],
            mnemonic: &text[at..mnemonic_end],
            operands: &text[from..to],
            opens_pair,
            ..Self::default()
        };
        Some((instruction, stop))
    }
}

/// Leaves out the `}` that closes a dual-issued pair, and the `&req={0} ?trans1` notes of sm_100 and later.
#[cold]
pub(super) fn operands_end(bytes: &[u8], from: usize, to: usize) -> usize {
    let operands = &bytes[from..to];
    let length = match memchr::memchr2(b'&', b'?', operands) {
        Some(notes) => notes,
        None if operands.ends_with(b"}") && !operands.contains(&b'{') => operands.len() - 1,
        None => operands.len(),
    };
    trim_back(bytes, from, from + length)
}

/// The bits that tell the scheduler what an instruction waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Control(u32);

impl Control {
    const NO_BARRIER: u32 = 7;

    /// From sm_70 on, they are bits 41 to 57 of the second word.
    #[inline]
    pub(super) fn of_second_word(digits: &[u8]) -> Option<Self> {
        short_hex::<6>(digits.first_chunk()?).map(|top| Self(top >> 1))
    }

    /// On sm_5x and sm_6x, a control word holds 21 bits for each of the three instructions after it.
    pub(super) fn of_control_word(word: u64, address: u32) -> Option<Self> {
        let slot = (address % 32 / 8).checked_sub(1)?;
        Some(Self((word >> (21 * slot)) as u32))
    }

    /// Triton and maxas write them as `wait:read:write:yield:stall`, such as `01:-:2:Y:4`.
    pub(crate) fn of_notation(word: &str) -> Option<Self> {
        let mut fields = word.split(':');
        let mut field = |radix: u32, unset: u32| match fields.next()? {
            "-" | "--" => Some(unset),
            "Y" => Some(0),
            digits => u32::from_str_radix(digits, radix).ok(),
        };
        let (wait, read, write) = (field(10, 0)?, field(10, Self::NO_BARRIER)?, field(10, Self::NO_BARRIER)?);
        let (keep, stall) = (field(10, 1)?, field(16, 0)?);
        Some(Self(stall & 15 | ((keep & 1) << 4) | ((write & 7) << 5) | ((read & 7) << 8) | ((wait & 63) << 11)))
    }

    /// Cycles before the next instruction may issue.
    pub fn stall(self) -> u32 {
        self.0 & 15
    }

    /// Whether the scheduler should prefer another warp, which a cleared bit says.
    pub fn yields(self) -> bool {
        self.0 & 16 == 0
    }

    /// Whether it sets a barrier until its result is written.
    pub fn sets_write_barrier(self) -> bool {
        (self.0 >> 5) & 7 != Self::NO_BARRIER
    }

    /// Whether it sets a barrier until its operands are read.
    pub fn sets_read_barrier(self) -> bool {
        (self.0 >> 8) & 7 != Self::NO_BARRIER
    }

    /// Whether it waits on any barrier.
    pub fn waits(self) -> bool {
        (self.0 >> 11) & 63 != 0
    }
}
