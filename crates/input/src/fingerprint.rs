//! Tells whether an input is still the same, wherever it lies.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::UNIX_EPOCH;

use warpwave_call::{Error, Result};
use xxhash_rust::xxh3::Xxh3;

use crate::input::{DEMO, Input, Location};
use crate::loose::ProgramFiles;

/// A file up to this size is digested whole. Every shard digests every input, so a larger one is sampled.
const WHOLE_BYTES: u64 = 16 << 20;
/// Samples are evenly spread, the last at the very end, where parquet keeps the size of each column chunk.
const SAMPLES: u64 = 16;
const SAMPLE_BYTES: u64 = 64 << 10;

#[derive(Default)]
struct Digest {
    hash: Xxh3,
    bytes: u64,
    modified: Option<u64>,
}

impl Digest {
    fn add_file(&mut self, path: &Path) -> io::Result<()> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        let mut content = Vec::new();
        if metadata.len() <= WHOLE_BYTES {
            file.read_to_end(&mut content)?;
        } else {
            for sample in 0..=SAMPLES {
                file.seek(SeekFrom::Start((metadata.len() - SAMPLE_BYTES) * sample / SAMPLES))?;
                file.by_ref().take(SAMPLE_BYTES).read_to_end(&mut content)?;
            }
            let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            self.modified = self.modified.max(Some(modified.as_nanos() as u64));
        }
        self.add(&content, metadata.len());
        Ok(())
    }

    fn add(&mut self, content: &[u8], bytes: u64) {
        self.hash.update(&bytes.to_le_bytes());
        self.hash.update(content);
        self.bytes += bytes;
    }
}

impl Input {
    /// Records its size and fingerprint as they are now.
    pub fn measure(&mut self) -> Result<()> {
        let mut digest = Digest::default();
        match &self.location {
            Location::Demo => digest.add(DEMO, DEMO.len() as u64),
            Location::File { path } => self.guard(|| digest.add_file(path))?,
            Location::Loose { root, programs } => {
                for choice in
                    programs.iter().flat_map(|program| program.binaries.values().chain(program.launch_notes.values()))
                {
                    digest.add(choice.as_bytes(), 0);
                }
                for name in programs.iter().flat_map(ProgramFiles::paths) {
                    digest.add(name.as_bytes(), 0);
                    let named = |cause| io::Error::other(format!("{name}: {cause}"));
                    self.guard(|| digest.add_file(&root.join(name)).map_err(named))?;
                }
            }
            // A commit never changes.
            Location::Hub { .. } => return Ok(()),
        }
        self.fingerprint = format!("xxh3:{:032x}", digest.hash.digest128());
        (self.bytes, self.modified) = (digest.bytes, digest.modified);
        Ok(())
    }

    /// Fails unless it is as it was measured. A job asks before and after it reads.
    pub fn verify(&self) -> Result<()> {
        let cause = match self.change() {
            None => return Ok(()),
            Some(Change::Gone) => "has moved or gone since the job began",
            Some(Change::Content | Change::Time) => "has changed since the job began; index it again with --overwrite",
        };
        Err(Error::InputChanged { input: self.address(), cause: cause.into() })
    }

    /// How it differs now from what was measured.
    pub(crate) fn change(&self) -> Option<Change> {
        let mut now = self.clone();
        if now.measure().is_err() {
            Some(Change::Gone)
        } else if now.fingerprint != self.fingerprint {
            Some(Change::Content)
        } else {
            (now.modified != self.modified).then_some(Change::Time)
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Gone,
    Content,
    /// A file too large to digest whole was written, perhaps between the samples.
    Time,
}
