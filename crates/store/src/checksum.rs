//! The checksums with which a folder's record lists its files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use warpwave_call::{Error, Result};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::folder::Folder;

/// The checksum of each file, by its path within the folder, with `/` between the parts.
pub type Checksums = BTreeMap<String, String>;

fn written(digest: u64) -> String {
    format!("xxh3:{digest:016x}")
}

pub(crate) fn of_bytes(bytes: &[u8]) -> String {
    written(xxh3_64(bytes))
}

/// The checksum of a file's content.
pub fn of_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hash, mut buffer) = (File::open(path)?, Xxh3::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(written(hash.digest())),
            bytes => hash.update(&buffer[..bytes]),
        }
    }
}

/// The parts of an index that have not yet been held against their checksums. Each is, before it is first read.
#[derive(Clone, Debug)]
pub(crate) struct Unchecked {
    pub folder: Folder,
    parts: Arc<Mutex<BTreeMap<PathBuf, String>>>,
}

impl Unchecked {
    pub fn new(folder: &Folder, listed: &Checksums) -> Self {
        let parts = listed.iter().map(|(name, checksum)| (folder.join(name), checksum.clone())).collect();
        Self { folder: folder.clone(), parts: Arc::new(Mutex::new(parts)) }
    }

    fn parts(&self) -> MutexGuard<'_, BTreeMap<PathBuf, String>> {
        self.parts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if the part is not as it was written.
    pub fn check(&self, part: &Path) -> Result<()> {
        let Some(listed) = self.parts().get(part).cloned() else { return Ok(()) };
        let fault = match of_file(part) {
            Ok(found) if found == listed => {
                self.parts().remove(part);
                return Ok(());
            }
            Ok(_) => "is damaged: its checksum is not the manifest's",
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => "is missing",
            Err(cause) => return Err(Error::Io { path: part.into(), cause }),
        };
        let cure = "run the same `warpwave index` command again, which makes it anew";
        Err(self.folder.damaged(format!("{} {fault}; {cure}", part.display())))
    }

    /// Checks every part below `folder`.
    pub fn check_under(&self, folder: &Path) -> Result<()> {
        let parts: Vec<PathBuf> = self.parts().keys().filter(|part| part.starts_with(folder)).cloned().collect();
        parts.iter().try_for_each(|part| self.check(part))
    }
}
