//! The values of a table while its records arrive.
//!
//! A record of `pairs` has hundreds of values, and a visit to each one's column would miss the cache. So a value is
//! kept as a 32-bit entry beside the others of its record, and goes to its column with those of many records.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use warpwave_isa::ShortText;
use warpwave_schema::table::ColumnType;

use super::column::{Column, Dictionary, NULL};

/// An entry under this is the number itself. One from here on counts into its column's large numbers.
const LARGE: u32 = 1 << 31;
/// Most numbers are counts under this, whose keys are found without hashing.
const SMALL: u32 = 4096;
/// The latest records are dealt out to their columns once they have so many entries, while those are still in the cache.
const LATEST_ENTRIES: usize = 1 << 14;

/// One entry for each value. That of a text is its key, and that of an unknown value is [`NULL`].
pub(super) struct Entries {
    /// Those of the latest records, record after record.
    latest: Vec<u32>,
    /// Those of the records before, by column.
    columns: Vec<Vec<u32>>,
}

impl Entries {
    pub fn new(width: usize) -> Self {
        Self { latest: Vec::new(), columns: vec![Vec::new(); width] }
    }

    /// Adds some records whose values are all unknown, to be filled in.
    #[inline]
    pub fn add(&mut self, records: usize) -> impl Iterator<Item = &mut [u32]> {
        if self.latest.len() >= LATEST_ENTRIES {
            self.deal_out();
        }
        let start = self.latest.len();
        self.latest.resize(start + records * self.columns.len(), NULL);
        self.latest[start..].chunks_exact_mut(self.columns.len())
    }

    /// The entries of the last record.
    pub fn last_mut(&mut self) -> &mut [u32] {
        self.latest.rchunks_exact_mut(self.columns.len()).next().unwrap_or_default()
    }

    fn deal_out(&mut self) {
        let width = self.columns.len();
        for (place, column) in self.columns.iter_mut().enumerate() {
            column.extend(self.latest.chunks_exact(width).map(|record| record[place]));
        }
        self.latest.clear();
    }

    pub fn into_columns(mut self) -> Vec<Vec<u32>> {
        self.deal_out();
        self.columns
    }
}

/// Turns one column's values into entries, and those into the column.
pub(super) struct Encoder {
    large_numbers: Vec<u64>,
    /// The key of each word by its place in its enum; [`NULL`] until it is met.
    keys_of_words: Vec<u32>,
    /// The last shared text and its key. A kernel's symbol comes again with each of its opcodes.
    last_shared: Option<(Arc<str>, u32)>,
    keys_of_short: FxHashMap<ShortText, u32>,
    dictionary: Dictionary,
}

impl Encoder {
    pub fn new(kind: ColumnType) -> Self {
        Self {
            large_numbers: Vec::new(),
            keys_of_words: Vec::new(),
            last_shared: None,
            keys_of_short: FxHashMap::default(),
            dictionary: Dictionary::new(kind),
        }
    }

    #[inline]
    pub fn number(&mut self, bits: u64) -> u32 {
        if bits < LARGE.into() { bits as u32 } else { self.large_number(bits) }
    }

    #[inline(never)]
    fn large_number(&mut self, bits: u64) -> u32 {
        self.large_numbers.push(bits);
        LARGE + self.large_numbers.len() as u32 - 1
    }

    #[inline]
    pub fn word(&mut self, place: usize, word: &str) -> u32 {
        self.keys_of_words.get(place).copied().filter(|&key| key != NULL).unwrap_or_else(|| self.new_word(place, word))
    }

    #[cold]
    fn new_word(&mut self, place: usize, word: &str) -> u32 {
        self.keys_of_words.resize(self.keys_of_words.len().max(place + 1), NULL);
        self.keys_of_words[place] = self.dictionary.add(word.as_bytes());
        self.keys_of_words[place]
    }

    pub fn text(&mut self, text: &str) -> u32 {
        match ShortText::new(text) {
            Some(short) => match self.keys_of_short.get(&short) {
                Some(&key) => key,
                None => *self.keys_of_short.entry(short).or_insert(self.dictionary.add(text.as_bytes())),
            },
            None => self.dictionary.key_of(text.as_bytes()),
        }
    }

    #[inline]
    pub fn shared_text(&mut self, text: &Arc<str>) -> u32 {
        match &self.last_shared {
            Some((last, key)) if Arc::ptr_eq(last, text) => *key,
            _ => {
                let key = self.text(text);
                self.last_shared = Some((text.clone(), key));
                key
            }
        }
    }

    /// Raw bytes are signatures, which seldom repeat.
    pub fn bytes(&mut self, bytes: &[u8]) -> u32 {
        self.dictionary.add(bytes)
    }

    /// The column that has these entries.
    pub fn finish(mut self, mut entries: Vec<u32>) -> Column {
        if !matches!(self.dictionary.kind, ColumnType::Text | ColumnType::Bytes) {
            self.key_numbers(&mut entries);
        }
        Column { keys: entries, dictionary: self.dictionary }
    }

    /// Puts each number into the dictionary, and its key in the place of its entry.
    fn key_numbers(&mut self, entries: &mut [u32]) {
        const UNMET: u32 = NULL - 1;
        // A null wraps around to the first slot, and so needs no branch of its own.
        let slot_of = |entry: u32| entry.wrapping_add(1) as usize;
        let mut keys_of_small = vec![NULL];
        let mut keys_of_others = FxHashMap::default();
        // A row's id comes with each of its records.
        let (mut last_entry, mut last_key) = (NULL, NULL);
        for entry in entries {
            let slot = slot_of(*entry);
            if let Some(&key) = keys_of_small.get(slot).filter(|&&key| key != UNMET) {
                *entry = key;
            } else if *entry < SMALL {
                keys_of_small.resize(keys_of_small.len().max(slot + 1), UNMET);
                keys_of_small[slot] = self.dictionary.add_number((*entry).into());
                *entry = keys_of_small[slot];
            } else {
                if *entry != last_entry {
                    let bits = entry.checked_sub(LARGE).map_or((*entry).into(), |at| self.large_numbers[at as usize]);
                    last_entry = *entry;
                    last_key = *keys_of_others.entry(bits).or_insert_with(|| self.dictionary.add_number(bits));
                }
                *entry = last_key;
            }
        }
    }
}
