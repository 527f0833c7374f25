//! Local memory, which each thread has to itself.

use rustc_hash::FxHashMap;

use super::access::{Bytes, Part};
use crate::lanes::{LANES, Register, clear, lanes_of};

/// A table leads to this many neighbouring words, which is enough for most arrays.
const TABLE_WORDS: u64 = 256;

/// The first of 32 threads in the upper word, and the number of a table of theirs in the lower.
type Place = u64;

/// The local memory of a block. One word of 32 threads is kept as a register, since they mostly use the same address.
pub(super) struct Local {
    /// The index in `tables` of each place.
    places: FxHashMap<Place, usize>,
    /// The place that was used last, with its index.
    last: Option<(Place, usize)>,
    /// For each word, one more than its index in `words`, or zero.
    tables: Vec<[u32; TABLE_WORDS as usize]>,
    words: Vec<Register>,
    garbage: u32,
}

/// The word at an address that `table` covers, which is added to `words` on its first use.
#[inline(always)]
fn word_in<'w>(
    table: &mut [u32; TABLE_WORDS as usize],
    words: &'w mut Vec<Register>,
    address: u64,
    garbage: u32,
) -> &'w mut Register {
    let entry = &mut table[(address / 4 % TABLE_WORDS) as usize];
    if *entry == 0 {
        std::hint::cold_path();
        words.push(Register::unwritten(garbage));
        *entry = words.len() as u32;
    }
    &mut words[*entry as usize - 1]
}

impl Local {
    pub fn new(garbage: u32) -> Self {
        Self { places: FxHashMap::default(), last: None, tables: Vec::new(), words: Vec::new(), garbage }
    }

    pub fn clear(&mut self) {
        self.places.clear();
        self.last = None;
        self.tables.clear();
        self.words.clear();
    }

    pub fn touched_bytes(&self) -> u64 {
        (self.words.len() * 4 * LANES) as u64
    }

    #[inline(always)]
    fn table_of(&mut self, part: &Part, address: u64) -> usize {
        let place = (u64::from(part.first_thread) << 32) | (address / 4 / TABLE_WORDS);
        match self.last {
            Some((last, table)) if last == place => table,
            _ => self.turn_to(place),
        }
    }

    #[inline(always)]
    fn at(&mut self, part: &Part, address: u64) -> &mut Register {
        let table = self.table_of(part, address);
        word_in(&mut self.tables[table], &mut self.words, address, self.garbage)
    }

    /// Calls `visit` with each lane and its word, `offset` bytes on, and looks each table up once in a row.
    #[inline(always)]
    fn each_lane(&mut self, part: &Part, offset: u64, mut visit: impl FnMut(usize, &mut Register)) {
        let addresses = part.addresses;
        let mut lanes = lanes_of(part.lanes).map(|lane| (lane, addresses.of(lane) + offset));
        let mut next = lanes.next();
        while let Some((_, first)) = next {
            let table = self.table_of(part, first);
            let table = &mut self.tables[table];
            while let Some((lane, address)) = next.filter(|(_, address)| address ^ first < 4 * TABLE_WORDS) {
                visit(lane, word_in(table, &mut self.words, address, self.garbage));
                next = lanes.next();
            }
        }
    }

    #[inline(never)]
    fn turn_to(&mut self, place: Place) -> usize {
        let table = *self.places.entry(place).or_insert(self.tables.len());
        if table == self.tables.len() {
            self.tables.push([0; TABLE_WORDS as usize]);
        }
        self.last = Some((place, table));
        table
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
                let mut undefined = into.undefined & !part.lanes;
                self.each_lane(part, offset, |lane, word| {
                    into.lanes[lane] = word.lanes[lane];
                    undefined |= word.undefined & (1 << lane);
                });
                into.undefined = undefined;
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
                self.each_lane(part, offset, |lane, word| {
                    word.lanes[lane] = value.lanes[lane];
                    word.undefined ^= (word.undefined ^ value.undefined) & (1 << lane);
                });
            }
        }
    }

    fn store_pieces(&mut self, part: &Part, values: &[Register]) {
        for lane in lanes_of(part.lanes) {
            for piece in part.pieces(lane) {
                let word = self.at(part, piece.address);
                let value = &values[piece.register];
                let bits = piece.bytes.bits();
                word.lanes[lane] = word.lanes[lane] & !bits | piece.place(value.lanes[lane]) & bits;
                // A word is undefined only if no byte of it is defined.
                if value.undefined & (1 << lane) == 0 || piece.bytes == Bytes::ALL {
                    word.undefined = word.undefined & !(1 << lane) | value.undefined & (1 << lane);
                }
            }
        }
    }
}
