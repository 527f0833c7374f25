//! Loads and stores in the memory that threads share, where they can race.

use super::access::{Access, Addresses, Bytes, LaneStretch, Part};
use super::address::{PAGE_BYTES, Space};
use super::listed::{Listed, window_of};
use super::page::{Page, Stored, WordRow, word_of};
use super::race::{Accessor, Manner};
use crate::hazard::Hazards;
use crate::lanes::{LANES, Register, clear, lanes_of};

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
    /// Whether a word may have changed since this was last cleared.
    pub has_changed: bool,
}

/// Calls `visit` with the page and the address of each lane `left`, `offset` bytes on, and looks each page up once in a row.
#[inline(always)]
fn each_lane(
    pages: &mut impl Pages,
    part: &Part,
    mut left: u32,
    offset: u64,
    mut visit: impl FnMut(&mut Page, usize, u64),
) {
    while left != 0 {
        let first = part.addresses.of(left.trailing_zeros() as usize) + offset;
        let page = pages.touch(first);
        while left != 0 {
            let lane = left.trailing_zeros() as usize % LANES;
            let address = part.addresses.of(lane) + offset;
            if address ^ first >= PAGE_BYTES as u64 {
                break;
            }
            left &= left - 1;
            visit(page, lane, address);
        }
    }
}

/// The words of a stretch in its page.
#[inline(always)]
fn row_of(part: &Part, stretch: LaneStretch, by: Accessor) -> WordRow {
    let width = (part.bytes / 4).trailing_zeros();
    let first = word_of(stretch.address);
    WordRow { words: first..first + (stretch.lanes << width), by: by.of(part.first_thread, stretch.first_lane), width }
}

impl<P: Pages> Paged<P> {
    pub fn new(pages: P) -> Self {
        Self { pages, listed: Listed::new(), written_windows: 0, has_changed: false }
    }

    /// Says that all accesses so far are ordered before all later ones.
    pub fn settle(&mut self) {
        self.listed.clear();
        self.written_windows = 0;
    }

    #[inline(never)]
    pub fn load(&mut self, part: &Part, by: Accessor, hazards: &mut Hazards, into: &mut [Register]) {
        self.note_load(part, by, hazards);
        if !part.stays_in_words() {
            return self.load_pieces(part, into);
        }
        if into.len() > 1 && part.spread != 0 && part.stays_in_pages() {
            return self.gather_several(part, into);
        }
        for (into, offset) in into.iter_mut().zip((0..).step_by(4)) {
            self.gather(part, offset, into);
        }
        if let [into] = into
            && part.bytes < 4
        {
            let mask = Bytes::new(0, part.bytes).bits();
            lanes_of(part.lanes)
                .for_each(|lane| into.lanes[lane] = (into.lanes[lane] >> (part.addresses.of(lane) % 4 * 8)) & mask);
        }
    }

    #[inline(never)]
    fn load_pieces(&mut self, part: &Part, into: &mut [Register]) {
        clear(into, part.lanes);
        for lane in lanes_of(part.lanes) {
            for piece in part.pieces(lane) {
                let page = self.pages.touch(piece.address);
                let word = word_of(piece.address);
                into[piece.register].lanes[lane] |= piece.extract(page.word(word));
                into[piece.register].undefined |= u32::from(page.is_undefined(word)) << lane;
            }
        }
    }

    /// Loads aligned words for one thread.
    pub fn load_scalar(&mut self, address: u64, thread: u32, by: Accessor, hazards: &mut Hazards, into: &mut [u32]) {
        let bytes = 4 * into.len() as u32;
        let access = Access {
            space: Space::Global,
            half: 0,
            lanes: 1,
            addresses: Addresses::same(address),
            bytes,
            alignment: 4,
        };
        self.note_load(&Part::new(&access, 1, thread), by, hazards);
        for (word, address) in into.iter_mut().zip((address..).step_by(4)) {
            *word = self.pages.touch(address).word(word_of(address));
        }
    }

    #[inline(always)]
    fn note_load(&mut self, part: &Part, by: Accessor, hazards: &mut Hazards) {
        if self.written_windows & window_of(part.first_address) != 0 {
            return stamp(&mut self.pages, part, by, hazards);
        }
        if self.listed.is_full() {
            self.stamp_listed(u64::MAX, hazards);
        }
        self.listed.add(part, by);
    }

    /// Loads several words in each lane, all from one page.
    #[inline(never)]
    fn gather_several(&mut self, part: &Part, into: &mut [Register]) {
        into.iter_mut().for_each(|into| into.undefined &= !part.lanes);
        each_lane(&mut self.pages, part, part.lanes, 0, |page, lane, address| {
            for (into, word) in into.iter_mut().zip(word_of(address)..) {
                into.lanes[lane] = page.word(word);
                if page.undefined != 0 {
                    into.undefined |= u32::from(page.is_undefined(word)) << lane;
                }
            }
        });
    }

    /// Loads the word around each lane's address, `offset` bytes on.
    #[inline(always)]
    fn gather(&mut self, part: &Part, offset: u64, into: &mut Register) {
        let first = part.first_address + offset;
        if part.spread == 0 {
            let page = self.pages.touch(first);
            let undefined = u32::from(page.is_undefined(word_of(first))).wrapping_neg();
            return into.merge_lanes(&[page.word(word_of(first)); LANES], undefined, part.lanes);
        }
        let mut undefined = 0;
        if part.is_consecutive && part.bytes == 4 {
            for stretch in part.stretches() {
                let page = self.pages.touch(stretch.address);
                let word = word_of(stretch.address);
                let words = &page.bytes.as_chunks().0[word..];
                match words.first_chunk() {
                    Some(all) if stretch.lanes == LANES => into.lanes = all.map(u32::from_le_bytes),
                    _ => {
                        let lanes = &mut into.lanes[stretch.first_lane..][..stretch.lanes];
                        lanes.iter_mut().zip(words).for_each(|(to, from)| *to = u32::from_le_bytes(*from));
                    }
                }
                undefined |= (((page.undefined >> word) as u32) << stretch.first_lane) & stretch.mask();
            }
        } else if part.spread < PAGE_BYTES as u64
            && part.lanes == u32::MAX
            && offset == 0
            && let Addresses::Each(addresses) = part.addresses
            && let page @ Page { undefined: 0, .. } = self.pages.touch(first)
        {
            into.lanes.iter_mut().zip(addresses).for_each(|(to, &address)| *to = page.word(word_of(address)));
        } else {
            each_lane(&mut self.pages, part, part.lanes, offset, |page, lane, address| {
                into.lanes[lane] = page.word(word_of(address));
                if page.is_undefined(word_of(address)) {
                    std::hint::cold_path();
                    undefined |= 1 << lane;
                }
            });
        }
        into.undefined = (into.undefined & !part.lanes) | undefined;
    }

    fn stamp_listed(&mut self, windows: u64, hazards: &mut Hazards) {
        self.listed.take(windows, |part, by| stamp(&mut self.pages, part, by, hazards));
    }

    fn begin_store(&mut self, part: &Part, hazards: &mut Hazards) {
        if self.written_windows & window_of(part.first_address) == 0 {
            self.stamp_listed(window_of(part.first_address), hazards);
            self.written_windows |= window_of(part.first_address);
        }
    }

    #[inline(never)]
    pub fn store(&mut self, part: &Part, by: Accessor, hazards: &mut Hazards, values: &[Register]) {
        self.begin_store(part, hazards);
        if !part.stays_in_words() {
            return lanes_of(part.lanes)
                .for_each(|lane| self.store_lane(part, lane, by, Manner::Plain, hazards, values));
        }
        let is_plain = part.is_consecutive && values.iter().all(|value| value.undefined & part.lanes == 0);
        let left = if is_plain { self.store_rows(part, by, hazards.instruction, values) } else { part.lanes };
        let part = &Part { lanes: left, ..*part };
        for (value, offset) in values.iter().zip((0..).step_by(4)).filter(|_| left != 0) {
            // With the width as a constant, the usual store does no work on bytes.
            match part.bytes {
                4.. => self.scatter(part, offset, by, hazards, value, |_| Bytes::ALL),
                bytes => {
                    self.scatter(part, offset, by, hazards, value, |address| Bytes::new(address as u32 % 4, bytes))
                }
            }
        }
    }

    /// Stores the stretches that can meet no hazard, and gives the lanes of the others.
    fn store_rows(&mut self, part: &Part, by: Accessor, instruction: u32, values: &[Register]) -> u32 {
        let mut left = 0;
        for stretch in part.stretches() {
            let row = row_of(part, stretch, by);
            let word = |index: usize| {
                values[index & (values.len() - 1)].lanes[(stretch.first_lane + (index >> row.width)) % LANES]
            };
            let words = match values {
                [only] => &only.lanes[stretch.first_lane..],
                _ => &std::array::from_fn::<_, { PAGE_BYTES / 4 }, _>(word),
            };
            if self.pages.touch(stretch.address).store_first(&row, words, instruction) {
                self.has_changed = true;
            } else {
                left |= stretch.mask();
            }
        }
        left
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
        each_lane(&mut self.pages, part, part.lanes, offset, |page, lane, address| {
            let bytes = bytes_at(address);
            let stored = Stored {
                bits: value.lanes[lane] << (8 * bytes.0.trailing_zeros()),
                bytes,
                is_undefined: (value.undefined >> lane) & 1 != 0,
                manner: if last == Some(address) { Manner::Repeated } else { Manner::Plain },
            };
            self.has_changed |= page.store(word_of(address), stored, by.of(part.first_thread, lane), hazards);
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
            let bits = piece.place(value.lanes[lane]);
            let is_undefined = (value.undefined >> lane) & 1 != 0;
            let stored = Stored { bits, bytes: piece.bytes, is_undefined, manner };
            self.has_changed |= self.pages.touch(piece.address).store(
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
        if part.bytes == 4 && part.is_aligned(4) {
            let address = part.addresses.of(lane);
            let page = self.pages.touch(address);
            let old = page.word(word_of(address)).into();
            let is_undefined = page.is_undefined(word_of(address));
            let stored = Stored { bits: update(old) as u32, bytes: Bytes::ALL, is_undefined, manner };
            self.has_changed |= page.store(word_of(address), stored, by.of(part.first_thread, lane), hazards);
            return (old, is_undefined);
        }
        let mut old = 0;
        let mut is_undefined = false;
        for piece in part.pieces(lane) {
            let page = self.pages.touch(piece.address);
            let word = word_of(piece.address);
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
            self.has_changed |= self.pages.touch(piece.address).store(
                word_of(piece.address),
                stored,
                by.of(part.first_thread, lane),
                hazards,
            );
        }
        (old, is_undefined)
    }
}

/// Checks a load against earlier stores, and leaves its mark for later ones.
#[inline(never)]
fn stamp(pages: &mut impl Pages, part: &Part, by: Accessor, hazards: &mut Hazards) {
    let mut left = part.lanes;
    if part.spread == 0 {
        // Two lanes at one address meet and leave all that more of them would.
        left = (1 << left.trailing_zeros()) | (1 << left.ilog2());
    } else if part.is_consecutive {
        for stretch in part.stretches() {
            if pages.touch(stretch.address).note_first_reads(&row_of(part, stretch, by)) {
                left &= !stretch.mask();
            }
        }
    }
    if part.bytes == 4 && part.is_aligned(4) {
        return each_lane(pages, part, left, 0, |page, lane, address| {
            page.note_read(word_of(address), Bytes::ALL, by.of(part.first_thread, lane), hazards);
        });
    } else if part.moves_whole_words() && part.stays_in_pages() {
        return each_lane(pages, part, left, 0, |page, lane, address| {
            for word in 0..u64::from(part.bytes / 4) {
                page.note_read(word_of(address + 4 * word), Bytes::ALL, by.of(part.first_thread, lane), hazards);
            }
        });
    }
    for lane in lanes_of(left) {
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
