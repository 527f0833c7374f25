//! Hashes of a function's code.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The hashes of a function's code. Output folders keep them, so a change to either needs a new folder format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// Covers every instruction with its guard, operands and branch target. A target counts by its position in the
    /// function, so addresses, label names and symbols make no difference.
    pub hash: u64,
    /// The hash that folders of format 1 hold, which leaves out the guards and operands of branches.
    pub format_1: u64,
}

/// A hash of a sequence of texts and numbers.
#[derive(Clone, Copy, Default)]
pub struct Hasher(pub u64);

impl Hasher {
    /// Adds a text.
    #[inline(always)]
    pub fn add(&mut self, text: &str) {
        self.0 = xxh3_64_with_seed(text.as_bytes(), self.0);
    }

    /// Adds a number.
    #[inline]
    pub fn add_number(&mut self, number: u64) {
        self.0 = xxh3_64_with_seed(&number.to_le_bytes(), self.0);
    }
}
