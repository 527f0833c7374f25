//! An instruction's access to memory, and how it is cut up by space and by word.

use super::address::{LAUNCH_DATA, LOCAL_WINDOW, PAGE_BYTES, PROGRAM_DATA, SHARED_WINDOW, Space, WINDOW_BITS};
use crate::lanes::{LANES, are_neighbours, lanes_of, mask_of, span_of};

/// The address of each lane that takes part in an access. Those of the other lanes mean nothing.
#[derive(Clone, Copy, Debug)]
pub enum Addresses<'a> {
    /// They rise evenly and without wrapping around, or are all the same.
    Even {
        /// What lane 0 would have.
        start: u64,
        /// How far each lies after the one before.
        step: u32,
    },
    /// They follow no rule.
    Each(&'a [u64; LANES]),
}

impl Addresses<'_> {
    /// The same one in every lane.
    #[inline]
    pub const fn same(address: u64) -> Self {
        Self::Even { start: address, step: 0 }
    }

    /// That of one lane.
    #[inline(always)]
    pub fn of(self, lane: usize) -> u64 {
        match self {
            Self::Even { start, step } => start.wrapping_add(lane as u64 * u64::from(step)),
            Self::Each(addresses) => addresses[lane % LANES],
        }
    }

    /// Those of all lanes.
    #[inline]
    pub fn all(self) -> [u64; LANES] {
        match self {
            Self::Even { .. } => std::array::from_fn(|lane| self.of(lane)),
            Self::Each(addresses) => *addresses,
        }
    }

    /// The bits that `bits_of` gives for the address of any of `lanes`.
    #[inline(always)]
    fn any_of(self, lanes: u32, bits_of: impl Fn(u64) -> u64) -> u64 {
        match self {
            Self::Each(addresses) if lanes == u32::MAX => {
                addresses.iter().fold(0, |all, &address| all | bits_of(address))
            }
            _ => lanes_of(lanes).fold(0, |all, lane| all | bits_of(self.of(lane))),
        }
    }
}

/// [`Addresses`] that outlive their access.
#[derive(Clone, Copy, Default)]
pub struct KeptAddresses {
    /// The rule that they follow, if they are not in `listed`.
    rule: Option<Addresses<'static>>,
    listed: [u64; LANES],
}

impl KeptAddresses {
    /// Takes these in place of its own.
    #[inline]
    pub fn set(&mut self, addresses: Addresses<'_>) {
        self.rule = match addresses {
            Addresses::Even { start, step } => Some(Addresses::Even { start, step }),
            Addresses::Each(listed) => {
                self.listed = *listed;
                None
            }
        };
    }

    /// That of one lane.
    #[inline]
    pub fn of(&self, lane: usize) -> u64 {
        self.rule.unwrap_or(Addresses::Each(&self.listed)).of(lane)
    }
}

/// The bits in which the address of any of `lanes` differs from `first`.
#[inline(never)]
fn spread_of(addresses: &[u64; LANES], lanes: u32, first: u64) -> u64 {
    Addresses::Each(addresses).any_of(lanes, |address| address ^ first)
}

/// One access to memory by up to 32 lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access<'a> {
    /// Where the addresses point. A global address can also reach the launch's and the program's data.
    pub space: Space,
    /// 1 for lanes 32 to 63 of a wave, and otherwise 0.
    pub half: u32,
    /// The lanes that take part.
    pub lanes: u32,
    /// The caller flags one that is undefined.
    pub addresses: Addresses<'a>,
    /// Bytes per lane.
    pub bytes: u32,
    /// The power of two that each address must be a multiple of. A misaligned access is flagged and carried out.
    pub alignment: u32,
}

/// The lanes of an access that reach one space, and in global memory one region.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub space: Space,
    pub lanes: u32,
    pub addresses: Addresses<'a>,
    /// That of the lowest lane.
    pub first_address: u64,
    /// The bits in which the addresses differ, and perhaps others between those.
    pub spread: u64,
    /// Whether several neighbouring lanes move whole words, each from where the last one's end.
    pub is_consecutive: bool,
    pub bytes: u32,
    pub alignment: u32,
    /// The number in the block of the thread in lane 0.
    pub first_thread: u32,
}

/// Neighbouring lanes whose words follow one another in one page.
#[derive(Clone, Copy)]
pub(super) struct LaneStretch {
    pub address: u64,
    pub first_lane: usize,
    pub lanes: usize,
}

impl<'a> Part<'a> {
    /// `lanes` of an access, which must not be empty.
    #[inline(always)]
    pub fn new(access: &Access<'a>, lanes: u32, first_thread: u32) -> Self {
        let Access { space, addresses, bytes, alignment, .. } = *access;
        let mut part = Self {
            space,
            lanes,
            addresses,
            first_address: 0,
            spread: 0,
            is_consecutive: false,
            bytes,
            alignment,
            first_thread,
        };
        part.keep(lanes);
        part
    }

    /// Leaves out all but `lanes`, which must not be empty.
    #[inline(always)]
    pub(super) fn keep(&mut self, lanes: u32) {
        let span = span_of(lanes);
        self.lanes = lanes;
        self.first_address = self.addresses.of(span.start);
        match self.addresses {
            Addresses::Even { step, .. } => {
                let differing = self.first_address ^ self.addresses.of(span.end - 1);
                let up_to_highest = u64::MAX.unbounded_shr(differing.leading_zeros());
                self.spread = up_to_highest & u64::MAX.unbounded_shl(step.trailing_zeros());
                self.is_consecutive = step == self.bytes
                    && matches!(step, 4 | 8 | 16)
                    && self.is_aligned(step)
                    && differing != 0
                    && are_neighbours(lanes);
            }
            Addresses::Each(addresses) => self.spread = spread_of(addresses, lanes, self.first_address),
        }
    }

    /// The bits that `bits_of` gives for the address of any lane.
    #[inline(always)]
    pub(super) fn any_of(&self, bits_of: impl Fn(u64) -> u64) -> u64 {
        self.addresses.any_of(self.lanes, bits_of)
    }

    /// Keeps the lanes that reach the same place as the lowest. Addresses that change with that are put in `room`.
    #[inline(always)]
    pub fn resolve(&mut self, room: &'a mut Option<[u64; LANES]>) {
        if !matches!(self.space, Space::Global | Space::Generic) {
            return;
        }
        let first = self.first_address;
        let (space, bits) = match first >> 32 << 32 {
            SHARED_WINDOW if self.space == Space::Generic => (Space::Shared, 32),
            LOCAL_WINDOW if self.space == Space::Generic => (Space::Local, 32),
            LAUNCH_DATA | PROGRAM_DATA => (Space::Constant, 32),
            _ => (Space::Global, WINDOW_BITS),
        };
        if self.spread >> bits != 0 {
            std::hint::cold_path();
            let addresses = self.addresses.all();
            self.keep(self.lanes & mask_of(|lane| (addresses[lane] ^ first) >> bits == 0));
        }
        if matches!(space, Space::Shared | Space::Local) {
            let window = first >> 32 << 32;
            self.first_address -= window;
            self.addresses = match self.addresses {
                Addresses::Even { start, step } => Addresses::Even { start: start.wrapping_sub(window), step },
                Addresses::Each(addresses) => Addresses::Each(room.insert(addresses.map(|it| it.wrapping_sub(window)))),
            };
        }
        self.space = space;
    }

    /// Cuts a part that is consecutive at the ends of pages.
    #[inline(always)]
    pub(super) fn stretches(&self) -> impl Iterator<Item = LaneStretch> {
        let mut left = span_of(self.lanes);
        std::iter::from_fn(move || {
            let address = self.addresses.of(left.clone().next()?);
            let room = (PAGE_BYTES - address as usize % PAGE_BYTES) >> self.bytes.trailing_zeros();
            let stretch = LaneStretch { address, first_lane: left.start, lanes: room.min(left.len()) };
            left.start += stretch.lanes;
            Some(stretch)
        })
    }

    #[inline]
    pub(super) fn is_aligned(&self, alignment: u32) -> bool {
        (self.first_address | self.spread) as u32 & alignment.wrapping_sub(1) == 0
    }

    #[inline]
    pub(super) fn moves_whole_words(&self) -> bool {
        self.bytes.is_multiple_of(4) && self.is_aligned(4)
    }

    /// Whether each register of each lane lies in one word of memory.
    #[inline]
    pub(super) fn stays_in_words(&self) -> bool {
        (self.bytes < 3 || self.bytes.is_multiple_of(4)) && self.is_aligned(self.bytes.min(4))
    }

    /// Whether all bytes of each lane lie in one page.
    #[inline]
    pub(super) fn stays_in_pages(&self) -> bool {
        let ends = |address: u64| address ^ address.wrapping_add(u64::from(self.bytes) - 1);
        self.is_aligned(self.bytes.next_power_of_two()) || self.any_of(ends) < PAGE_BYTES as u64
    }

    pub(super) fn pieces(&self, lane: usize) -> impl Iterator<Item = Piece> + use<> {
        let address = self.addresses.of(lane);
        let bytes = self.bytes;
        let mut done = 0;
        std::iter::from_fn(move || {
            let at = address.wrapping_add(done.into());
            let in_word = at as u32 % 4;
            let in_register = done % 4;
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

impl LaneStretch {
    /// Its lanes, as a mask.
    #[inline]
    pub fn mask(self) -> u32 {
        (u32::MAX >> (LANES - self.lanes)) << self.first_lane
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
