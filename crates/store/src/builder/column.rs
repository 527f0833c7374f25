//! One column as parquet stores it: a dictionary of its distinct values, and a key for each record.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryArray, BooleanArray, Float64Array, Int64Array, StringArray, UInt32Array};
use arrow_schema::ArrowError;
use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};
use warpwave_schema::table::ColumnType;

/// The key of an unknown value.
pub(super) const NULL: u32 = u32::MAX;
/// Most numbers are counts under this, whose keys are found without hashing.
const SMALL: u64 = 4096;

/// Most records touch only its first cache line.
#[repr(C, align(64))]
pub(super) struct Column {
    /// One for each record.
    pub keys: Vec<u32>,
    /// The key of each small number, or of each word by its place in its enum; [`NULL`] until it is met.
    keys_of_small: Vec<u32>,
    keys_of_large: FxHashMap<u64, u32>,
    /// The last shared text and its key. A kernel's symbol comes again with each of its opcodes.
    last_shared: Option<(Arc<str>, u32)>,
    pub dictionary: Dictionary,
}

/// A column's values by key. A number, a float or a truth value is its eight little-endian bytes.
pub(super) struct Dictionary {
    pub kind: ColumnType,
    bytes: Vec<u8>,
    /// Where each value starts, and then where the last ends.
    bounds: Vec<usize>,
    keys_by_hash: HashTable<Hashed>,
}

/// A text in the dictionary.
struct Hashed {
    hash: u64,
    key: u32,
    span: Range<usize>,
}

impl Column {
    pub fn new(kind: ColumnType) -> Self {
        let dictionary = Dictionary { kind, bytes: Vec::new(), bounds: vec![0], keys_by_hash: HashTable::new() };
        Self { keys: vec![], keys_of_small: vec![], keys_of_large: FxHashMap::default(), last_shared: None, dictionary }
    }

    #[inline]
    pub fn push_null(&mut self) {
        self.keys.push(NULL);
    }

    #[inline]
    pub fn push_number(&mut self, bits: u64) {
        let key = self.key_of_small(bits).unwrap_or_else(|| self.key_of_other_number(bits));
        self.keys.push(key);
    }

    #[inline(never)]
    fn key_of_other_number(&mut self, bits: u64) -> u32 {
        if bits < SMALL {
            return self.add_small(bits as usize, &bits.to_le_bytes());
        }
        *self.keys_of_large.entry(bits).or_insert_with(|| self.dictionary.add(&bits.to_le_bytes()))
    }

    #[inline]
    pub fn push_word(&mut self, place: usize, word: &str) {
        let key = self.key_of_small(place as u64).unwrap_or_else(|| self.add_small(place, word.as_bytes()));
        self.keys.push(key);
    }

    #[inline]
    fn key_of_small(&self, small: u64) -> Option<u32> {
        self.keys_of_small.get(usize::try_from(small).ok()?).copied().filter(|&key| key != NULL)
    }

    #[cold]
    fn add_small(&mut self, small: usize, value: &[u8]) -> u32 {
        self.keys_of_small.resize(self.keys_of_small.len().max(small + 1), NULL);
        self.keys_of_small[small] = self.dictionary.add(value);
        self.keys_of_small[small]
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
        let mut hasher = FxHasher::default();
        hasher.write(value);
        let hash = hasher.finish();
        if let Some(known) = self.keys_by_hash.find(hash, |known| self.bytes[known.span.clone()] == *value) {
            return known.key;
        }
        let (span, key) = (self.bytes.len()..self.bytes.len() + value.len(), self.add(value));
        self.keys_by_hash.insert_unique(hash, Hashed { hash, key, span }, |known| known.hash);
        key
    }
}
