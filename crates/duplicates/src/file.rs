//! A scratch file of fixed-width records.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::PathBuf;

use warpwave_call::{Error, Result};
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// A record that is stored as it lies in memory.
pub(super) trait Fixed: FromBytes + IntoBytes + Immutable + Copy {}
impl<T: FromBytes + IntoBytes + Immutable + Copy> Fixed for T {}

/// An open file. It has one position, so each thread opens its own.
pub(super) struct RecordFile<T> {
    file: File,
    path: PathBuf,
    holds: PhantomData<T>,
}

impl<T: Fixed> RecordFile<T> {
    /// Opens a file to read or to add to, and makes it if need be.
    pub fn open(path: PathBuf) -> Result<Self> {
        let file = File::options().read(true).append(true).create(true).open(&path).map_err(Error::io(&path))?;
        Ok(Self { file, path, holds: PhantomData })
    }

    pub fn append(&mut self, records: &[T]) -> Result<()> {
        self.file.write_all(records.as_bytes()).map_err(Error::io(&self.path))
    }

    pub fn count(&self) -> Result<usize> {
        Ok(self.file.metadata().map_err(Error::io(&self.path))?.len() as usize / size_of::<T>())
    }

    pub fn get(&mut self, place: u32) -> Result<T> {
        let mut record = T::new_zeroed();
        self.fill(place as usize, record.as_mut_bytes()).map(|()| record)
    }

    pub fn range(&mut self, places: std::ops::Range<usize>) -> Result<Vec<T>> {
        let mut records = vec![T::new_zeroed(); places.len()];
        self.fill(places.start, records.as_mut_bytes()).map(|()| records)
    }

    pub fn all(&mut self) -> Result<Vec<T>> {
        self.range(0..self.count()?)
    }

    /// Hands `visit` every record with its place, without holding many.
    pub fn for_each(&mut self, mut visit: impl FnMut(u32, &T)) -> Result<()> {
        const AT_ONCE: usize = 4096;
        let count = self.count()?;
        for start in (0..count).step_by(AT_ONCE) {
            let records = self.range(start..count.min(start + AT_ONCE))?;
            (start as u32..).zip(&records).for_each(|(place, record)| visit(place, record));
        }
        Ok(())
    }

    fn fill(&mut self, first: usize, bytes: &mut [u8]) -> Result<()> {
        let start = SeekFrom::Start(first as u64 * size_of::<T>() as u64);
        self.file.seek(start).and_then(|_| self.file.read_exact(bytes)).map_err(Error::io(&self.path))
    }
}
