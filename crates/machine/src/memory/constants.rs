//! The read-only bytes that a kernel reaches through ordinary addresses.

use std::ops::Range;

use super::access::Part;
use super::address::{LAUNCH_DATA, PROGRAM_DATA};
use crate::lanes::{Register, clear, lanes_of};

/// What lies at [`LAUNCH_DATA`] and at [`PROGRAM_DATA`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Constants<'a> {
    pub launch: &'a [u8],
    pub program: &'a [u8],
}

impl Constants<'_> {
    fn around(&self, address: u64) -> (u64, &[u8]) {
        if address >= PROGRAM_DATA { (PROGRAM_DATA, self.program) } else { (LAUNCH_DATA, self.launch) }
    }

    pub(super) fn bounds(&self, address: u64) -> Range<u64> {
        let (start, bytes) = self.around(address);
        start..start + bytes.len() as u64
    }

    #[inline(never)]
    pub(super) fn load(&self, part: &Part, into: &mut [Register]) {
        clear(into, part.lanes);
        for lane in lanes_of(part.lanes) {
            part.pieces(lane).for_each(|it| into[it.register].lanes[lane] |= it.extract(self.word(it.address)));
        }
    }

    /// The word at `address`, with zeros past the end.
    #[inline]
    pub(super) fn word(&self, address: u64) -> u32 {
        let rest = self.around(address).1.get(address as u32 as usize..).unwrap_or_default();
        match rest.first_chunk() {
            Some(word) => u32::from_le_bytes(*word),
            None => rest.iter().rfold(0, |word, &byte| (word << 8) | u32::from(byte)),
        }
    }
}
