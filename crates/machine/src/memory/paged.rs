//! Loads and stores in the memory that threads share, where they can race.

use super::access::{Bytes, Part};
use super::address::{PAGE_BYTES, Space};
use super::listed::{Listed, window_of};
use super::page::{Page, Stored, word_of};
use super::race::{Accessor, Manner};
use crate::hazard::Hazards;
use crate::lanes::{LANES, Register, each, lanes_of, mask_of};

pub(super) trait Pages {
    /// The page around an address that has been checked.
    fn touch(&mut self, address: u64) -> &mut Page;
}

impl<P: Pages> Pages for &mut P {
    #[inline]
    fn touch(&mut self, address: u64) -> &mut Page {
        P::touch(self, address)
    }
}

pub(super) struct Paged<P> {
    pub pages: P,
    listed: Listed,
    /// The windows with a store that a load can race with.
    written_windows: u64,
}

/// Calls `visit` with the page and the address of each lane, `offset` bytes on, and looks each page up once in a row.
#[inline(always)]
fn each_lane(pages: &mut impl Pages, part: &Part, offset: u64, mut visit: impl FnMut(&mut Page, usize, u64)) {
    let mut left = part.lanes;
    while left != 0 {
        let first = part.addresses[left.trailing_zeros() as usize % LANES] + offset;
        let page = pages.touch(first);
        for lane in lanes_of(left) {
            let address = part.addresses[lane] + offset;
            if address ^ first >= PAGE_BYTES as u64 {
                break;
            }
            left &= left - 1;
            visit(page, lane, address);
        }
    }
}

impl<P: Pages> Paged<P> {
    pub fn new(pages: P) -> Self {
        Self { pages, listed: Listed::default(), written_windows: 0 }
    }

    /// Says that all accesses so far are ordered before all later ones.
    pub fn settle(&mut self) {
        self.listed.clear();
        self.written_windows = 0;
    }

    /// The lanes of `into` that take part must be zero.
    pub fn load(&mut self, part: &Part, by: Accessor, hazards: &mut Hazards, into: &mut [Register]) {
        self.note_load(part, by, hazards);
        if !part.stays_in_words() {
            for lane in lanes_of(part.lanes) {
                for piece in part.pieces(lane) {
                    let (page, word) = (self.pages.touch(piece.address), word_of(piece.address));
                    into[piece.register].lanes[lane] |= piece.extract(page.word(word));
                    into[piece.register].undefined |= u32::from(page.is_undefined(word)) << lane;
                }
            }
            return;
        }
        if into.len() == 1 || part.stays_in_pages() {
            self.gather(part, 0, into);
        } else {
            into.chunks_mut(1).zip((0..).step_by(4)).for_each(|(into, offset)| self.gather(part, offset, into));
        }
        if let [into] = into
            && part.bytes < 4
        {
            let mask = Bytes::new(0, part.bytes).bits();
            into.merge_lanes(
                &each(|lane| (into.lanes[lane] >> (part.addresses[lane] % 4 * 8)) & mask),
                into.undefined,
                part.lanes,
            );
        }
    }

    /// Loads aligned words for one thread.
    pub fn load_scalar(&mut self, address: u64, thread: u32, by: Accessor, hazards: &mut Hazards, into: &mut [u32]) {
        let (addresses, bytes) = ([address; LANES], 4 * into.len() as u32);
        let part =
            Part { space: Space::Global, lanes: 1, addresses, spread: 0, bytes, alignment: 4, first_thread: thread };
        self.note_load(&part, by, hazards);
        for (word, address) in into.iter_mut().zip((address..).step_by(4)) {
            *word = self.pages.touch(address).word(word_of(address));
        }
    }

    fn note_load(&mut self, part: &Part, by: Accessor, hazards: &mut Hazards) {
        if self.written_windows & window_of(part.any_address()) != 0 {
            return stamp(&mut self.pages, part, by, hazards);
        }
        if self.listed.is_full() {
            self.stamp_listed(u64::MAX, hazards);
        }
        self.listed.add(part, by);
    }

    /// Loads the words from the one around each lane's address, `offset` bytes on. They must lie in one page.
    #[inline]
    fn gather(&mut self, part: &Part, offset: u64, into: &mut [Register]) {
        if part.spread < PAGE_BYTES as u64 && offset == 0 {
            let page = &*self.pages.touch(part.any_address());
            for (into, offset) in into.iter_mut().zip((0..).step_by(4)) {
                let word = |lane: usize| word_of(part.addresses[lane] + offset);
                let words =
                    if part.spread == 0 { [page.word(word(0)); LANES] } else { each(|lane| page.word(word(lane))) };
                let undefined = if page.undefined == 0 { 0 } else { mask_of(|lane| page.is_undefined(word(lane))) };
                into.merge_lanes(&words, undefined, part.lanes);
            }
        } else if let [into] = into {
            each_lane(&mut self.pages, part, offset, |page, lane, address| load_word(page, address, lane, into));
        } else {
            each_lane(&mut self.pages, part, offset, |page, lane, address| {
                into.iter_mut().zip(0..).for_each(|(into, word)| load_word(page, address + 4 * word, lane, into));
            });
        }
    }

    fn stamp_listed(&mut self, windows: u64, hazards: &mut Hazards) {
        self.listed.take(windows, |part, by| stamp(&mut self.pages, part, by, hazards));
    }

    fn begin_store(&mut self, part: &Part, hazards: &mut Hazards) {
        if self.written_windows & window_of(part.any_address()) == 0 {
            self.stamp_listed(window_of(part.any_address()), hazards);
            self.written_windows |= window_of(part.any_address());
        }
    }

    pub fn store(&mut self, part: &Part, by: Accessor, hazards: &mut Hazards, values: &[Register]) {
        self.begin_store(part, hazards);
        if !part.stays_in_words() {
            return lanes_of(part.lanes)
                .for_each(|lane| self.store_lane(part, lane, by, Manner::Plain, hazards, values));
        }
        for (value, offset) in values.iter().zip((0..).step_by(4)) {
            // With the width as a constant, the usual store does no work on bytes.
            match part.bytes {
                4.. => self.scatter(part, offset, by, hazards, value, |_| Bytes::ALL),
                bytes => {
                    self.scatter(part, offset, by, hazards, value, |address| Bytes::new(address as u32 % 4, bytes))
                }
            }
        }
    }

    #[inline(always)]
    fn scatter(
        &mut self,
        part: &Part,
        offset: u64,
        by: Accessor,
        hazards: &mut Hazards,
        value: &Register,
        bytes_at: impl Fn(u64) -> Bytes,
    ) {
        let mut last = None;
        each_lane(&mut self.pages, part, offset, |page, lane, address| {
            let bytes = bytes_at(address);
            let stored = Stored {
                bits: value.lanes[lane] << (8 * bytes.0.trailing_zeros()),
                bytes,
                is_undefined: (value.undefined >> lane) & 1 != 0,
                manner: if last == Some(address) { Manner::Repeated } else { Manner::Plain },
            };
            page.store(word_of(address), stored, by.of(part.first_thread, lane), hazards);
            last = Some(address);
        });
    }

    fn store_lane(
        &mut self,
        part: &Part,
        lane: usize,
        by: Accessor,
        manner: Manner,
        hazards: &mut Hazards,
        values: &[Register],
    ) {
        for piece in part.pieces(lane) {
            let value = &values[piece.register];
            let (bits, is_undefined) = (piece.place(value.lanes[lane]), (value.undefined >> lane) & 1 != 0);
            let stored = Stored { bits, bytes: piece.bytes, is_undefined, manner };
            self.pages.touch(piece.address).store(
                word_of(piece.address),
                stored,
                by.of(part.first_thread, lane),
                hazards,
            );
        }
    }

    /// Replaces one lane's 2, 4 or 8 bytes, and gives what they held and whether that was undefined.
    pub fn update(
        &mut self,
        part: &Part,
        lane: usize,
        by: Accessor,
        manner: Manner,
        hazards: &mut Hazards,
        update: impl FnOnce(u64) -> u64,
    ) -> (u64, bool) {
        self.begin_store(part, hazards);
        let (mut old, mut is_undefined) = (0, false);
        for piece in part.pieces(lane) {
            let (page, word) = (self.pages.touch(piece.address), word_of(piece.address));
            old |= u64::from(piece.extract(page.word(word))) << (32 * piece.register);
            is_undefined |= page.is_undefined(word);
        }
        let new = update(old);
        for piece in part.pieces(lane) {
            let stored = Stored {
                bits: piece.place((new >> (32 * piece.register)) as u32),
                bytes: piece.bytes,
                is_undefined,
                manner,
            };
            self.pages.touch(piece.address).store(
                word_of(piece.address),
                stored,
                by.of(part.first_thread, lane),
                hazards,
            );
        }
        (old, is_undefined)
    }
}

#[inline(always)]
fn load_word(page: &Page, address: u64, lane: usize, into: &mut Register) {
    into.lanes[lane] = page.word(word_of(address));
    if page.undefined != 0 {
        into.undefined |= u32::from(page.is_undefined(word_of(address))) << lane;
    }
}

/// Checks a load against earlier stores, and leaves its mark for later ones.
fn stamp(pages: &mut impl Pages, part: &Part, by: Accessor, hazards: &mut Hazards) {
    if part.spread == 0 {
        // Two lanes at one address meet and leave all that more of them would.
        let lanes = (1 << part.lanes.trailing_zeros()) | (1 << part.lanes.ilog2());
        if lanes != part.lanes {
            return stamp(pages, &Part { lanes, ..*part }, by, hazards);
        }
    }
    if part.bytes.is_multiple_of(4) && part.is_aligned(4) && part.stays_in_pages() {
        return each_lane(pages, part, 0, |page, lane, address| {
            for word in 0..u64::from(part.bytes / 4) {
                page.note_read(word_of(address + 4 * word), Bytes::ALL, by.of(part.first_thread, lane), hazards);
            }
        });
    }
    for lane in lanes_of(part.lanes) {
        for piece in part.pieces(lane) {
            pages.touch(piece.address).note_read(
                word_of(piece.address),
                piece.bytes,
                by.of(part.first_thread, lane),
                hazards,
            );
        }
    }
}
