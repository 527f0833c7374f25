//! A key for the short texts that a job looks up by the million, such as mnemonics.

use std::hash::{Hash, Hasher};

/// A text of 2 to 32 bytes as numbers, which hash and compare without a loop. They overlap in a shorter one.
#[derive(Clone, Copy, Debug, Eq)]
pub struct ShortText {
    words: [u64; 4],
    length: usize,
}

impl ShortText {
    /// `None` if `text` is shorter or longer.
    #[inline(always)]
    pub fn new(text: &str) -> Option<Self> {
        let bytes = text.as_bytes();
        let length = bytes.len();
        let mut words = [0; 4];
        match length {
            2..8 => {
                for start in [0, 2, 4, 6] {
                    let pair = u16::from_le_bytes(*bytes[start.min(length - 2)..].first_chunk()?);
                    words[0] |= u64::from(pair) << (8 * start);
                }
            }
            8..=32 => {
                for (word, start) in words.iter_mut().zip([0, 8, 16, 24]) {
                    *word = u64::from_le_bytes(*bytes[start.min(length - 8)..].first_chunk()?);
                }
            }
            _ => return None,
        }
        Some(Self { words, length })
    }
}

impl PartialEq for ShortText {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.words.iter().zip(other.words).fold(0, |bits, (a, b)| bits | (a ^ b)) == 0 && self.length == other.length
    }
}

impl Hash for ShortText {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.words.iter().for_each(|&word| hasher.write_u64(word));
    }
}
