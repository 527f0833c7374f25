//! Local memory, which each thread has to itself.

use rustc_hash::FxHashMap;

use super::access::{Bytes, Part};
use crate::lanes::{LANES, Register, clear, lanes_of};

/// The first of 32 threads in the upper word, and the number of a word of theirs in the lower.
type Place = u64;

/// The local memory of a block. One word of 32 threads is kept as a register, since they mostly use the same address.
pub(super) struct Local {
    /// The index in `words` of each place.
    table: FxHashMap<Place, u32>,
    words: Vec<Register>,
    garbage: u32,
}

impl Local {
    pub fn new(garbage: u32) -> Self {
        Self { table: FxHashMap::default(), words: Vec::new(), garbage }
    }

    pub fn clear(&mut self) {
        self.table.clear();
        self.words.clear();
    }

    pub fn touched_bytes(&self) -> u64 {
        (self.words.len() * 4 * LANES) as u64
    }

    #[inline(always)]
    fn at(&mut self, part: &Part, address: u64) -> &mut Register {
        let place = (u64::from(part.first_thread) << 32) | (address / 4);
        let index = self.table.get(&place).copied().unwrap_or_else(|| self.add(place));
        &mut self.words[index as usize]
    }

    #[cold]
    fn add(&mut self, place: Place) -> u32 {
        let index = self.words.len() as u32;
        self.table.insert(place, index);
        self.words.push(Register::unwritten(self.garbage));
        index
    }

    #[inline(never)]
    pub fn load(&mut self, part: &Part, into: &mut [Register]) {
        if !part.moves_whole_words() {
            return self.load_pieces(part, into);
        }
        for (into, offset) in into.iter_mut().zip((0..).step_by(4)) {
            if part.spread == 0 {
                into.merge(self.at(part, part.first_address + offset), part.lanes);
            } else {
                lanes_of(part.lanes)
                    .for_each(|lane| into.take_lane(self.at(part, part.addresses[lane] + offset), lane));
            }
        }
    }

    fn load_pieces(&mut self, part: &Part, into: &mut [Register]) {
        clear(into, part.lanes);
        for lane in lanes_of(part.lanes) {
            for piece in part.pieces(lane) {
                let word = self.at(part, piece.address);
                into[piece.register].lanes[lane] |= piece.extract(word.lanes[lane]);
                into[piece.register].undefined |= word.undefined & (1 << lane);
            }
        }
    }

    #[inline(never)]
    pub fn store(&mut self, part: &Part, values: &[Register]) {
        if !part.moves_whole_words() {
            return self.store_pieces(part, values);
        }
        for (value, offset) in values.iter().zip((0..).step_by(4)) {
            if part.spread == 0 {
                self.at(part, part.first_address + offset).merge(value, part.lanes);
            } else {
                lanes_of(part.lanes)
                    .for_each(|lane| self.at(part, part.addresses[lane] + offset).take_lane(value, lane));
            }
        }
    }

    fn store_pieces(&mut self, part: &Part, values: &[Register]) {
        for lane in lanes_of(part.lanes) {
            for piece in part.pieces(lane) {
                let (word, value, bits) = (self.at(part, piece.address), &values[piece.register], piece.bytes.bits());
                word.lanes[lane] = word.lanes[lane] & !bits | piece.place(value.lanes[lane]) & bits;
                // A word is undefined only if no byte of it is defined.
                if value.undefined & (1 << lane) == 0 || piece.bytes == Bytes::ALL {
                    word.undefined = word.undefined & !(1 << lane) | value.undefined & (1 << lane);
                }
            }
        }
    }
}
