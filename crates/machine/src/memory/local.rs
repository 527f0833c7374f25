//! Local memory, which each thread has to itself.

use rustc_hash::FxHashMap;

use super::access::{Bytes, Part};
use crate::lanes::{LANES, Register, lanes_of};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    /// The first of 32 threads.
    first_thread: u32,
    word: u32,
}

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

    fn at(&mut self, part: &Part, address: u64) -> &mut Register {
        let place = Place { first_thread: part.first_thread, word: (address / 4) as u32 };
        let index = *self.table.entry(place).or_insert_with(|| {
            self.words.push(Register::unwritten(self.garbage));
            self.words.len() as u32 - 1
        });
        &mut self.words[index as usize]
    }

    /// The lanes of `into` that take part must be zero.
    pub fn load(&mut self, part: &Part, into: &mut [Register]) {
        if is_one_run_of_words(part) {
            let addresses = (part.any_address()..).step_by(4);
            return into
                .iter_mut()
                .zip(addresses)
                .for_each(|(into, address)| into.merge(self.at(part, address), part.lanes));
        }
        for lane in lanes_of(part.lanes) {
            for piece in part.pieces(lane) {
                let (word, into) = (self.at(part, piece.address), &mut into[piece.register]);
                into.lanes[lane] |= piece.extract(word.lanes[lane]);
                into.undefined |= word.undefined & (1 << lane);
            }
        }
    }

    pub fn store(&mut self, part: &Part, values: &[Register]) {
        if is_one_run_of_words(part) {
            let addresses = (part.any_address()..).step_by(4);
            return values
                .iter()
                .zip(addresses)
                .for_each(|(value, address)| self.at(part, address).merge(value, part.lanes));
        }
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

fn is_one_run_of_words(part: &Part) -> bool {
    part.spread == 0 && part.is_aligned(4) && part.bytes.is_multiple_of(4)
}
