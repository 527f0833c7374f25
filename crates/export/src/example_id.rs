//! An example's name, which is all that a prediction needs to be scored.

use std::fmt;

use warpwave_schema::ByVendor;
use warpwave_store::PairKey;
use xxhash_rust::xxh3::xxh3_64;

use crate::task::Task;

/// Written `sass-to-amdgcn_1a2b3c4d_7_0`: the task, the kernel's digest, the row, the pair and any piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExampleId {
    /// What it translates.
    pub task: Task,
    /// Its kernel's [digest](Self::digest), which tells whether an index has the same kernel under `key`.
    pub digest: u32,
    /// Its kernel in the index that it was cut from.
    pub key: PairKey,
    /// Which piece of that kernel it is, if it is one.
    pub piece: Option<usize>,
}

impl ExampleId {
    /// A digest of a kernel's name and of the `code_hash` of each side.
    pub fn digest(name: &str, code_hashes: ByVendor<Option<i64>>) -> u32 {
        let ByVendor { nvidia, amd } = code_hashes.map(Option::unwrap_or_default);
        xxh3_64(format!("{name} {nvidia} {amd}").as_bytes()) as u32
    }

    /// Reads one, if `text` has that form.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.split('_');
        let task = Task::from_word(words.next()?)?;
        let digest = u32::from_str_radix(words.next()?, 16).ok()?;
        let key = PairKey { row_id: words.next()?.parse().ok()?, pair_id: words.next()?.parse().ok()? };
        let piece = words.next().map(str::parse).transpose().ok()?;
        words.next().is_none().then_some(Self { task, digest, key, piece })
    }
}

impl fmt::Display for ExampleId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { task, digest, key: PairKey { row_id, pair_id }, piece } = self;
        write!(out, "{task}_{digest:08x}_{row_id}_{pair_id}")?;
        piece.map_or(Ok(()), |piece| write!(out, "_{piece}"))
    }
}
