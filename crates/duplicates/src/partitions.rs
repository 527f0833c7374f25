//! Entries spread over files by their key, so that each file can be sorted and worked on apart from the others.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use warpwave_call::Result;
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::file::RecordFile;

/// About so many entries are in a partition, which a thread holds whole: 32 MiB.
const ENTRIES: usize = if cfg!(test) { 20_000 } else { 2 << 20 };

/// A member under one key. Those with the same key are a bucket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Entry {
    /// A well-spread hash.
    pub key: u64,
    /// Orders a bucket.
    pub rank: u32,
    pub member: u32,
}

pub(super) struct Partitions {
    /// The start of each file's path.
    stem: PathBuf,
    pub count: usize,
    appending: Mutex<()>,
}

impl Partitions {
    /// Enough partitions for so many entries.
    pub fn count_for(entries: usize) -> usize {
        entries.div_ceil(ENTRIES)
    }

    pub fn new(stem: PathBuf, count: usize) -> Self {
        Self { stem, count, appending: Mutex::default() }
    }

    pub fn path(&self, partition: usize) -> PathBuf {
        self.stem.with_extension(partition.to_string())
    }

    /// Any number of threads may add at once.
    pub fn add(&self, entries: impl Iterator<Item = Entry>) -> Result<()> {
        let mut spread = vec![Vec::new(); self.count];
        for entry in entries {
            spread[((u128::from(entry.key) * self.count as u128) >> u64::BITS) as usize].push(entry);
        }
        let _alone = self.appending.lock().unwrap_or_else(PoisonError::into_inner);
        let filled = spread.iter().enumerate().filter(|(_, entries)| !entries.is_empty());
        filled.into_iter().try_for_each(|(partition, entries)| RecordFile::open(self.path(partition))?.append(entries))
    }

    /// One partition's entries, in order.
    pub fn sorted(&self, partition: usize) -> Result<Vec<Entry>> {
        let mut entries = RecordFile::<Entry>::open(self.path(partition))?.all()?;
        entries.sort_unstable();
        Ok(entries)
    }
}

/// The buckets of a sorted partition.
pub(super) fn buckets(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(|a, b| a.key == b.key)
}
