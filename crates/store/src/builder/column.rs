//! One column as parquet stores it: a dictionary of its distinct values, and a key for each record.

use std::hash::BuildHasher;
use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryArray, BooleanArray, Float64Array, Int64Array, StringArray, UInt32Array};
use arrow_schema::ArrowError;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use warpwave_analysis::table::ColumnType;

/// The key of an unknown value.
pub(super) const NULL: u32 = u32::MAX;
/// Most numbers are counts under this, whose keys are found without hashing.
const SMALL: usize = 4096;

pub(super) struct Column {
    /// One for each record.
    pub keys: Vec<u32>,
    /// The key of each small number, or of each word by its place in its enum; [`NULL`] until it is met.
    keys_of_small: Vec<u32>,
    /// The last shared text and its key. A kernel's symbol comes again with each of its opcodes.
    last_shared: Option<(Arc<str>, u32)>,
    pub dictionary: Box<Dictionary>,
}

/// A column's values by key. A number, a float or a truth value is its eight little-endian bytes.
pub(super) struct Dictionary {
    pub kind: ColumnType,
    bytes: Vec<u8>,
    /// Where each value starts, and then where the last ends.
    bounds: Vec<usize>,
    keys_by_hash: HashTable<Hashed>,
}

struct Hashed {
    hash: u64,
    key: u32,
}

impl Column {
    pub fn new(kind: ColumnType) -> Self {
        let dictionary = Dictionary { kind, bytes: Vec::new(), bounds: vec![0], keys_by_hash: HashTable::new() };
        Self { keys: Vec::new(), keys_of_small: Vec::new(), last_shared: None, dictionary: Box::new(dictionary) }
    }

    #[inline]
    pub fn push_null(&mut self) {
        self.keys.push(NULL);
    }

    pub fn push_number(&mut self, bits: u64) {
        self.push_placed(usize::try_from(bits).unwrap_or(usize::MAX), &bits.to_le_bytes());
    }

    pub fn push_word(&mut self, place: usize, word: &str) {
        self.push_placed(place, word.as_bytes());
    }

    /// Adds a value that `place` stands for in this column.
    #[inline(always)]
    fn push_placed(&mut self, place: usize, value: &[u8]) {
        match self.keys_of_small.get(place) {
            Some(&key) if key != NULL => self.keys.push(key),
            _ => self.push_unplaced(place, value),
        }
    }

    #[inline(never)]
    fn push_unplaced(&mut self, place: usize, value: &[u8]) {
        if place >= SMALL {
            return self.keys.push(self.dictionary.key_of(value));
        }
        self.keys_of_small.resize(self.keys_of_small.len().max(place + 1), NULL);
        self.keys_of_small[place] = self.dictionary.add(value);
        self.keys.push(self.keys_of_small[place]);
    }

    pub fn push_text(&mut self, text: &str) {
        self.keys.push(self.dictionary.key_of(text.as_bytes()));
    }

    pub fn push_shared_text(&mut self, text: &Arc<str>) {
        let key = match &self.last_shared {
            Some((last, key)) if Arc::ptr_eq(last, text) => *key,
            _ => self.last_shared.insert((text.clone(), self.dictionary.key_of(text.as_bytes()))).1,
        };
        self.keys.push(key);
    }

    /// Raw bytes are signatures, which seldom repeat.
    pub fn push_bytes(&mut self, bytes: &[u8]) {
        self.keys.push(self.dictionary.add(bytes));
    }

    pub fn repeat_last(&mut self, times: usize) {
        self.keys.resize(self.keys.len() + times, self.keys[self.keys.len() - 1]);
    }

    /// Its values in Arrow's form.
    pub fn array(&self) -> Result<ArrayRef, ArrowError> {
        let dictionary = &self.dictionary;
        let values: ArrayRef = match dictionary.kind {
            ColumnType::Bool => Arc::new(BooleanArray::from_iter(dictionary.numbers().map(|bits| Some(bits != 0)))),
            ColumnType::Int => Arc::new(Int64Array::from_iter_values(dictionary.numbers().map(|bits| bits as i64))),
            ColumnType::Float => Arc::new(Float64Array::from_iter_values(dictionary.numbers().map(f64::from_bits))),
            ColumnType::Text => Arc::new(StringArray::try_from_binary(dictionary.binary())?),
            ColumnType::Bytes => Arc::new(dictionary.binary()),
        };
        let keys: UInt32Array = self.keys.iter().map(|&key| (key != NULL).then_some(key)).collect();
        arrow_select::take::take(&values, &keys, None)
    }
}

impl Dictionary {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The bytes that its values take together.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    pub fn value(&self, key: u32) -> &[u8] {
        &self.bytes[self.bounds[key as usize]..self.bounds[key as usize + 1]]
    }

    /// Its values by key, unless they are text or bytes.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        self.bytes.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes))
    }

    fn binary(&self) -> BinaryArray {
        BinaryArray::from_iter_values((0..self.len() as u32).map(|key| self.value(key)))
    }

    fn add(&mut self, value: &[u8]) -> u32 {
        self.bytes.extend_from_slice(value);
        self.bounds.push(self.bytes.len());
        self.len() as u32 - 1
    }

    #[inline(always)]
    fn key_of(&mut self, value: &[u8]) -> u32 {
        let hash = FxBuildHasher.hash_one(value);
        if let Some(known) = self.keys_by_hash.find(hash, |known| known.hash == hash && self.value(known.key) == value) {
            return known.key;
        }
        let key = self.add(value);
        self.keys_by_hash.insert_unique(hash, Hashed { hash, key }, |known| known.hash);
        key
    }
}
