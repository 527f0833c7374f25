//! One column as parquet stores it: a dictionary of its distinct values, and a key for each record.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryArray, BooleanArray, Float64Array, Int64Array, StringArray, UInt32Array};
use arrow_schema::ArrowError;
use hashbrown::HashTable;
use rustc_hash::FxHasher;
use warpwave_schema::table::ColumnType;

/// The key of an unknown value.
pub(super) const NULL: u32 = u32::MAX;

pub(super) struct Column {
    /// One for each record.
    pub keys: Vec<u32>,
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
    pub fn new(kind: ColumnType) -> Self {
        Self { kind, bytes: Vec::new(), bounds: vec![0], keys_by_hash: HashTable::new() }
    }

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

    /// Adds a value that it does not have yet, and returns its key.
    #[inline]
    pub fn add(&mut self, value: &[u8]) -> u32 {
        self.bytes.extend_from_slice(value);
        self.bounds.push(self.bytes.len());
        self.len() as u32 - 1
    }

    pub fn add_number(&mut self, bits: u64) -> u32 {
        self.add(&bits.to_le_bytes())
    }

    /// The key of a value, which is added unless an earlier call of this has added it.
    #[inline(never)]
    pub fn key_of(&mut self, value: &[u8]) -> u32 {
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
