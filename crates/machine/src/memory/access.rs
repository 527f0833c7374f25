//! An instruction's access to memory, and how it is cut up by space and by word.

use super::address::{LAUNCH_DATA, LOCAL_WINDOW, PAGE_BYTES, PROGRAM_DATA, SHARED_WINDOW, Space, WINDOW_BITS};
use crate::lanes::{LANES, lanes_of, mask_of};

/// One access to memory by up to 32 lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access<'a> {
    /// Where the addresses point. A global address can also reach the launch's and the program's data.
    pub space: Space,
    /// 1 for lanes 32 to 63 of a wave, and otherwise 0.
    pub half: u32,
    /// The lanes that take part.
    pub lanes: u32,
    /// Each lane's address. The caller flags one that is undefined.
    pub addresses: &'a [u64; LANES],
    /// Bytes per lane.
    pub bytes: u32,
    /// The power of two that each address must be a multiple of. A misaligned access is flagged and carried out.
    pub alignment: u32,
}

/// The lanes of an access that reach one space, and in global memory one region.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub space: Space,
    pub lanes: u32,
    /// A lane that takes no part repeats the address of one that does, so that checks need no mask.
    pub addresses: [u64; LANES],
    /// The bits in which the addresses differ.
    pub spread: u64,
    pub bytes: u32,
    pub alignment: u32,
    /// The number in the block of the thread in lane 0.
    pub first_thread: u32,
}

impl Part {
    /// Those of `lanes` that reach the same place as the lowest.
    #[inline]
    pub fn first_of(access: &Access<'_>, lanes: u32, first_thread: u32) -> Self {
        let Access { space, addresses, bytes, alignment, .. } = *access;
        let mut part = Self { space, lanes, addresses: *addresses, spread: 0, bytes, alignment, first_thread };
        part.keep(lanes);
        if matches!(space, Space::Global | Space::Generic) {
            part.resolve();
        }
        part
    }

    /// Leaves out all but `lanes`, which must not be empty.
    #[inline]
    pub(super) fn keep(&mut self, lanes: u32) {
        let first = self.addresses[lanes.trailing_zeros() as usize % LANES];
        self.lanes = lanes;
        if lanes != u32::MAX {
            let end = self.end();
            self.addresses[end..].fill(first);
            lanes_of(!lanes & (u32::MAX >> (LANES - end))).for_each(|lane| self.addresses[lane] = first);
        }
        self.spread = self.addresses.iter().fold(0, |spread, address| spread | address ^ first);
    }

    /// The lane after its highest.
    #[inline]
    pub(super) fn end(&self) -> usize {
        LANES - self.lanes.leading_zeros() as usize
    }

    #[inline]
    fn resolve(&mut self) {
        let first = self.addresses[self.lanes.trailing_zeros() as usize % LANES];
        let (space, bits) = match first >> 32 << 32 {
            SHARED_WINDOW if self.space == Space::Generic => (Space::Shared, 32),
            LOCAL_WINDOW if self.space == Space::Generic => (Space::Local, 32),
            LAUNCH_DATA | PROGRAM_DATA => (Space::Constant, 32),
            _ => (Space::Global, WINDOW_BITS),
        };
        if self.spread >> bits != 0 {
            self.keep(self.lanes & mask_of(|lane| (self.addresses[lane] ^ first) >> bits == 0));
        }
        if matches!(space, Space::Shared | Space::Local) {
            self.addresses.iter_mut().for_each(|address| *address &= u64::from(u32::MAX));
        }
        self.space = space;
    }

    /// The address of one of its lanes.
    #[inline]
    pub(super) fn any_address(&self) -> u64 {
        self.addresses[0]
    }

    #[inline]
    pub(super) fn is_aligned(&self, alignment: u32) -> bool {
        (self.any_address() | self.spread) as u32 & alignment.wrapping_sub(1) == 0
    }

    /// Whether each register of each lane lies in one word of memory.
    #[inline]
    pub(super) fn stays_in_words(&self) -> bool {
        (self.bytes < 3 || self.bytes.is_multiple_of(4)) && self.is_aligned(self.bytes.min(4))
    }

    /// Whether all bytes of each lane lie in one page.
    #[inline]
    pub(super) fn stays_in_pages(&self) -> bool {
        let ends = |address: &u64| address ^ address.wrapping_add(u64::from(self.bytes) - 1);
        self.is_aligned(self.bytes.next_power_of_two())
            || self.addresses.iter().fold(0, |all, address| all | ends(address)) < PAGE_BYTES as u64
    }

    pub(super) fn pieces(&self, lane: usize) -> impl Iterator<Item = Piece> + use<> {
        let (address, bytes, mut done) = (self.addresses[lane], self.bytes, 0);
        std::iter::from_fn(move || {
            let at = address.wrapping_add(done.into());
            let (in_word, in_register) = (at as u32 % 4, done % 4);
            let length = (4 - in_word.max(in_register)).min(bytes - done);
            let piece = Piece {
                address: at & !3,
                bytes: Bytes::new(in_word, length),
                register: done as usize / 4,
                shift_in_word: 8 * in_word,
                shift_in_register: 8 * in_register,
            };
            done += length;
            (length > 0).then_some(piece)
        })
    }
}

/// A set of the bytes of a word, one bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Bytes(pub u8);

impl Bytes {
    pub const ALL: Self = Self(0xf);

    #[inline]
    pub fn new(first: u32, count: u32) -> Self {
        Self(((1 << count) - 1) << first)
    }

    #[inline]
    pub fn overlap(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The bits of a word that they cover.
    #[inline]
    pub fn bits(self) -> u32 {
        ((u32::from(self.0) * 0x0020_4081) & 0x0101_0101) * 0xff
    }
}

/// The part of one lane's access that lies in one aligned word and belongs to one register.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// The address of the word.
    pub address: u64,
    pub bytes: Bytes,
    pub register: usize,
    /// How many bits the piece lies above the word's start, and above the register's.
    shift_in_word: u32,
    shift_in_register: u32,
}

impl Piece {
    /// Its bits of a word, at their place in the register.
    pub fn extract(self, word: u32) -> u32 {
        (word & self.bytes.bits()) >> self.shift_in_word << self.shift_in_register
    }

    /// A register, moved so that its bits are at their place in the word.
    pub fn place(self, register: u32) -> u32 {
        register >> self.shift_in_register << self.shift_in_word
    }
}
