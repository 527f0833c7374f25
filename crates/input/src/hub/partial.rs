//! The file that a download grows in.
//!
//! Lustre, GPFS and some NFS mounts grant every lock, so no lock can keep two nodes from one file. Each download
//! therefore writes under a name of its own, and goes on from a copy of what an earlier one left.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ring::digest::{Context, SHA256};
use ring::rand::{self, SystemRandom};

/// Ends the name of any client's partial file.
const INCOMPLETE: &str = ".incomplete";
/// Ends the name of one of ours, which only ever had one writer.
const OURS: &str = ".warpwave.incomplete";

pub(super) struct Partial {
    pub path: PathBuf,
    blob: PathBuf,
    etag: String,
    /// Whether it began with bytes that another download wrote.
    is_inherited: bool,
}

impl Partial {
    /// Begins the blob `etag` with the longest start of it that lies beside it.
    pub fn begin(blob: &Path, etag: &str, size: Option<u64>) -> io::Result<Self> {
        let random = rand::generate(&SystemRandom::new()).map_err(|_| io::Error::other("no random numbers"))?;
        let path = blob.with_file_name(format!("{etag}.{:016x}{OURS}", u64::from_le_bytes(random.expose())));
        let mut partial = Self { path, blob: blob.into(), etag: etag.into(), is_inherited: false };
        // Another client's bytes are taken only if the result can be checked.
        let others = partial.siblings(if partial.has_digest() { INCOMPLETE } else { OURS });
        let lengths = others.into_iter().filter_map(|path| Some((path.metadata().ok()?.len(), path)));
        let longest = lengths.filter(|(length, _)| Some(*length) <= size).max();
        let mut file = File::create_new(&partial.path)?;
        if let Some(mut earlier) = longest.and_then(|(_, path)| File::open(path).ok()) {
            // A copy that breaks off is still a start of the file.
            let _ = io::copy(&mut earlier, &mut file);
            partial.is_inherited = true;
        }
        Ok(partial)
    }

    fn siblings(&self, ending: &str) -> Vec<PathBuf> {
        let start = format!("{}.", self.etag);
        let is_sibling = |name: &str| name.starts_with(&start) && name.ends_with(ending);
        let entries = self.blob.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        entries.filter(|entry| entry.file_name().to_str().is_some_and(is_sibling)).map(|entry| entry.path()).collect()
    }

    /// The tag of a large file is its SHA-256.
    fn has_digest(&self) -> bool {
        self.etag.len() == 2 * SHA256.output_len() && self.etag.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// Checks a finished file that began with another download's bytes, and empties it if it is wrong.
    pub fn check(&mut self) -> io::Result<bool> {
        if !self.is_inherited || !self.has_digest() || sha256(&self.path)?.eq_ignore_ascii_case(&self.etag) {
            return Ok(true);
        }
        self.is_inherited = false;
        File::create(&self.path).map(|_| false)
    }

    /// Removes this file and those that our other downloads left. One that is still running then finds the blob.
    pub fn clear_away(&self) {
        self.siblings(OURS).into_iter().for_each(|path| drop(fs::remove_file(path)));
    }
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut digest, mut buffer) = (File::open(path)?, Context::new(&SHA256), vec![0; 1 << 20]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(digest.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect()),
            count => digest.update(&buffer[..count]),
        }
    }
}
