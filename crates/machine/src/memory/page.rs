//! A page of global or shared memory, with who last read and wrote each word of it.

use std::ops::Range;

use super::access::Bytes;
use super::address::PAGE_BYTES;
use super::race::{Accessor, Manner, Stamp, Write};
use crate::hazard::Hazards;
use crate::pooled::Pool;

const WORDS: usize = PAGE_BYTES / 4;

thread_local! {
    pub(super) static PAGE_LISTS: Pool<Page> = const { Pool::new(Vec::new()) };
}

/// The place in its page of the word around `address`.
#[inline]
pub(super) fn word_of(address: u64) -> usize {
    address as usize % PAGE_BYTES / 4
}

/// One bit for each of these words, which must not be empty.
#[inline]
fn bits_of(words: &Range<usize>) -> u64 {
    (u64::MAX >> (WORDS - words.len())) << words.start
}

/// Words that follow one another, of which each of some neighbouring threads uses its own.
pub(super) struct WordRow {
    pub words: Range<usize>,
    /// The thread of the first word.
    pub by: Accessor,
    /// Each thread has 2 to the power of this many words.
    pub width: u32,
}

impl WordRow {
    /// Who uses its word with this index.
    #[inline(always)]
    fn user(&self, index: usize) -> Accessor {
        self.by.of(self.by.thread.into(), index >> self.width)
    }
}

pub(super) struct Page {
    pub address: u64,
    pub bytes: [u8; PAGE_BYTES],
    pub is_changed: bool,
    /// One bit for each word in which no byte is defined.
    pub undefined: u64,
    /// One bit for each word with a read, or a write, that a later access can race with.
    read: u64,
    written: u64,
    // Most pages need neither of these.
    reads: Option<Box<[Stamp; WORDS]>>,
    writes: Option<Box<Writes>>,
}

struct Writes {
    stamps: [Stamp; WORDS],
    /// The bytes of each word that were ever stored to.
    stored: [Bytes; WORDS],
    /// The instruction that last stored to each word.
    writers: [u32; WORDS],
    /// The same for each byte, once a store has covered less than a word.
    byte_writers: Option<Box<[u32; PAGE_BYTES]>>,
}

/// What a store puts in one word.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    /// The value, at its place in the word.
    pub bits: u32,
    pub bytes: Bytes,
    pub is_undefined: bool,
    pub manner: Manner,
}

impl Page {
    /// A page of zeros.
    pub fn new(address: u64) -> Self {
        let bytes = [0; PAGE_BYTES];
        Self { address, bytes, is_changed: false, undefined: 0, read: 0, written: 0, reads: None, writes: None }
    }

    /// Makes it a page that holds nothing.
    pub fn spoil(&mut self, garbage: u32) {
        self.bytes.as_chunks_mut().0.fill(garbage.to_le_bytes());
        self.undefined = u64::MAX;
    }

    /// Says that all accesses so far are ordered before all later ones.
    pub fn settle(&mut self) {
        self.read = 0;
        self.written = 0;
    }

    pub fn is_written(&self) -> bool {
        self.writes.is_some()
    }

    pub fn writer(&self, byte: usize) -> Option<u32> {
        let writes =
            self.writes.as_ref().filter(|writes| writes.stored[byte / 4].overlap(Bytes::new(byte as u32 % 4, 1)))?;
        Some(writes.byte_writers.as_ref().map_or(writes.writers[byte / 4], |writers| writers[byte]))
    }

    pub fn is_atomic(&self, word: usize) -> bool {
        self.writes.as_ref().is_some_and(|writes| writes.stamps[word].is_atomic())
    }

    #[inline]
    pub fn is_undefined(&self, word: usize) -> bool {
        (self.undefined >> word) & 1 != 0
    }

    #[inline]
    pub fn word(&self, word: usize) -> u32 {
        u32::from_le_bytes(self.bytes.as_chunks().0[word])
    }

    /// Checks a read against the word's last write, and remembers it.
    #[inline(always)]
    pub fn note_read(&mut self, word: usize, bytes: Bytes, by: Accessor, hazards: &mut Hazards) {
        if (self.written >> word) & 1 != 0
            && let Some(writes) = &self.writes
            && let Some(kind) = writes.stamps[word].before_read(by, bytes)
        {
            hazards.flag(kind, Some(writes.writers[word]));
        }
        let reads = self.reads.get_or_insert_with(|| Box::new([Stamp::default(); WORDS]));
        if (self.read >> word) & 1 == 0 {
            reads[word] = Stamp::of_read(by, bytes);
            self.read |= 1 << word;
        } else {
            reads[word].add_read(by, bytes);
        }
    }

    /// Remembers the first reads of words that nothing has written. If they are not such, it does nothing, and says so.
    pub fn note_first_reads(&mut self, row: &WordRow) -> bool {
        let bits = bits_of(&row.words);
        if (self.read | self.written) & bits != 0 {
            return false;
        }
        let reads = self.reads.get_or_insert_with(|| Box::new([Stamp::default(); WORDS]));
        for (index, read) in reads[row.words.clone()].iter_mut().enumerate() {
            *read = Stamp::of_read(row.user(index), Bytes::ALL);
        }
        self.read |= bits;
        true
    }

    /// Carries out the first writes of defined `values` to words that no other thread has read. If they are not such, it
    /// does nothing, and says so.
    pub fn store_first(&mut self, row: &WordRow, values: &[u32], instruction: u32) -> bool {
        let bits = bits_of(&row.words);
        let was_defined = self.undefined & bits == 0;
        let write =
            |index, is_silent| Write { by: row.user(index), bytes: Bytes::ALL, manner: Manner::Plain, is_silent };
        if self.written & bits != 0 || !was_defined && self.undefined & bits != bits {
            return false;
        } else if let Some(reads) = self.reads.as_ref().filter(|_| self.read & bits != 0)
            && reads[row.words.clone()].iter().enumerate().any(|(index, &read)| {
                write(index, false).after_read(read).is_some() && (self.read >> (row.words.start + index)) & 1 != 0
            })
        {
            return false;
        }
        let writes = self.writes.get_or_insert_with(Writes::new);
        if writes.byte_writers.is_some() {
            return false;
        }
        let held = &mut self.bytes.as_chunks_mut().0[row.words.clone()];
        let mut changed = 0;
        for (index, ((held, &new), stamp)) in
            held.iter_mut().zip(values).zip(&mut writes.stamps[row.words.clone()]).enumerate()
        {
            let old = u32::from_le_bytes(std::mem::replace(held, new.to_le_bytes()));
            *stamp = write(index, (old == new) & was_defined).first_stamp();
            changed |= old ^ new;
        }
        writes.stored[row.words.clone()].fill(Bytes::ALL);
        writes.writers[row.words.clone()].fill(instruction);
        self.is_changed |= changed != 0;
        self.undefined &= !bits;
        self.written |= bits;
        true
    }

    /// Checks a write against the word's last read and write, carries it out, and says whether the word may have changed.
    #[inline(always)]
    pub fn store(&mut self, word: usize, value: Stored, by: Accessor, hazards: &mut Hazards) -> bool {
        let old = self.word(word);
        let bit = 1 << word;
        let new = old & !value.bytes.bits() | value.bits & value.bytes.bits();
        let is_silent = new == old && self.undefined & bit == 0;
        let write = Write { by, bytes: value.bytes, manner: value.manner, is_silent };
        if self.read & bit != 0
            && let Some(kind) = self.reads.as_ref().and_then(|reads| write.after_read(reads[word]))
        {
            hazards.flag(kind, None);
        }
        let writes = self.writes.get_or_insert_with(Writes::new);
        if self.written & bit == 0 {
            writes.stamps[word] = write.first_stamp();
        } else {
            if let Some(kind) = write.after_write(writes.stamps[word]) {
                hazards.flag(kind, Some(writes.writers[word]));
            }
            writes.stamps[word] = write.stamp(writes.stamps[word]);
        }
        writes.note_writer(word, value.bytes, hazards.instruction);
        if !value.is_undefined {
            self.undefined &= !bit;
        } else if writes.stored[word] == value.bytes {
            self.undefined |= bit;
        }
        self.written |= bit;
        self.is_changed |= new != old;
        self.bytes.as_chunks_mut().0[word] = new.to_le_bytes();
        !is_silent | value.is_undefined
    }
}

impl Writes {
    #[cold]
    fn new() -> Box<Self> {
        let (stamps, stored) = ([Stamp::default(); WORDS], [Bytes::default(); WORDS]);
        Box::new(Self { stamps, stored, writers: [0; WORDS], byte_writers: None })
    }

    #[inline(always)]
    fn note_writer(&mut self, word: usize, bytes: Bytes, instruction: u32) {
        if bytes != Bytes::ALL || self.byte_writers.is_some() {
            self.note_byte_writers(word, bytes, instruction);
        }
        self.stored[word].0 |= bytes.0;
        self.writers[word] = instruction;
    }

    fn note_byte_writers(&mut self, word: usize, bytes: Bytes, instruction: u32) {
        let by_word = &self.writers;
        let writers = self.byte_writers.get_or_insert_with(|| Box::new(std::array::from_fn(|byte| by_word[byte / 4])));
        for byte in (0..4).filter(|&byte| bytes.overlap(Bytes::new(byte, 1))) {
            writers[4 * word + byte as usize] = instruction;
        }
    }
}
