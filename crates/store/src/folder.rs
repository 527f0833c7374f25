//! The output folder: who may write it, and how a file gets into it.
//!
//! A job's own state is under `.warpwave/`, which no table reader looks at. Every file is written there first and
//! then renamed, so that a kill leaves it whole or absent.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;
use warpwave_call::{Error, Result, STATE};

use crate::manifest::Manifest;
use crate::part_name::is_part;
use crate::stage::{Stage, make_parent, sync};

/// Says what a finished folder holds. It is written last.
pub const MANIFEST: &str = "manifest.json";
/// The job's inputs, options and pieces.
pub const PLAN: &str = ".warpwave/plan.json";
/// The folder of receipts, which say how far each piece has come.
pub const RECEIPTS: &str = ".warpwave/receipts";
/// The folder in which shards note that they have begun and ended.
pub const SHARDS: &str = ".warpwave/shards";
/// Has an empty namesake of each file that was made from the tables and put beside them.
const BESIDE: &str = ".warpwave/beside";
/// Rows that were in memory when they were indexed, as files.
pub const SAVED_INPUTS: &str = ".warpwave/inputs";
const SCRATCH: &str = ".warpwave/scratch";
const LOCK: &str = ".warpwave/lock";
/// What a file manager or a fresh disk leaves in a folder that its owner calls empty.
const CLUTTER: [&str; 4] = [".DS_Store", "Thumbs.db", "lost+found", ".gitkeep"];

/// Whether other jobs may write the folder at the same time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Pieces of one plan: their parts have different names, or else the same bytes.
    Shared,
    /// Alone in the folder.
    Exclusive,
}

/// A hold on a folder, until it is dropped or the process dies.
pub struct Lock(File);

impl Lock {
    /// Locks the file at `path`, which stands for `folder`.
    pub fn new(path: PathBuf, access: Access, folder: &Path) -> Result<Self> {
        let file = File::options().read(true).append(true).create(true).open(&path).map_err(Error::io(&path))?;
        match if access == Access::Shared { file.try_lock_shared() } else { file.try_lock() } {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(Error::Busy { folder: folder.into() }),
            Err(TryLockError::Error(cause)) => Err(Error::Io { path, cause }),
        }
    }
}

impl Drop for Lock {
    /// Closing the file is not enough: a process that was forked meanwhile has it open too.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// A folder that warpwave writes.
#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// The path of one of its files.
    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    /// Fails unless the folder is new, empty or ours.
    pub fn check_ours(&self) -> Result<()> {
        let used = self.list("")?.iter().any(|name| !CLUTTER.contains(&name.as_str()));
        // A copy of an index may lack the hidden state.
        let manifest = || self.read::<Manifest>(MANIFEST).is_ok_and(|manifest| manifest.is_some());
        if used && !self.join(STATE).is_dir() && !manifest() {
            return Err(Error::ForeignFolder { folder: self.0.clone() });
        }
        Ok(())
    }

    /// Fails if one of `inputs` is a file in this folder that the call would remove. `is_removed` gets its path there.
    pub fn check_spares(&self, inputs: &[PathBuf], is_removed: impl Fn(&str) -> bool) -> Result<()> {
        let Ok(folder) = self.0.canonicalize() else { return Ok(()) };
        for input in inputs {
            if let Ok(path) = input.canonicalize()
                && let Ok(name) = path.strip_prefix(&folder)
                && is_removed(&name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
            {
                let input = input.display();
                return Err(Error::Usage(format!("{input} is an input, and would be replaced; choose another folder")));
            }
        }
        Ok(())
    }

    /// Makes the folder if need be, and holds it. A commit that was cut off is undone.
    pub fn lock(&self, access: Access) -> Result<Lock> {
        let scratch = self.join(SCRATCH);
        fs::create_dir_all(self.join(STATE)).map_err(Error::io(&self.0))?;
        let lock = Lock::new(self.join(LOCK), access, &self.0)?;
        let stage = Stage::of_index(self);
        if access == Access::Exclusive {
            stage.recover()?;
            self.remove_state(SCRATCH)?;
        } else if stage.is_half_committed() {
            let cause = "a job was stopped while it replaced the index; run that job again, or `warpwave merge`".into();
            return Err(Error::Unfinished { folder: self.0.clone(), cause });
        }
        fs::create_dir_all(&scratch).map_err(Error::io(&scratch))?;
        Ok(lock)
    }

    /// The sorted names in a subfolder; none if it does not exist.
    pub fn list(&self, name: &str) -> Result<Vec<String>> {
        let path = self.join(name);
        let Some(entries) = if_present(fs::read_dir(&path)).map_err(Error::io(&path))? else { return Ok(vec![]) };
        let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let mut names = names.collect::<io::Result<Vec<_>>>().map_err(Error::io(&path))?;
        names.sort();
        Ok(names)
    }

    /// The sorted names of the parts in a table's folder. Any other file there is the user's.
    pub fn parts(&self, table: &str) -> Result<Vec<String>> {
        Ok(self.list(table)?.into_iter().filter(|name| is_part(name)).collect())
    }

    /// Removes those of a table's parts that are not to be kept, and its folder if nothing else is in it.
    pub fn remove_parts(&self, table: &str, is_kept: impl Fn(&str) -> bool) -> Result<()> {
        for name in self.parts(table)?.into_iter().filter(|name| !is_kept(name)) {
            self.remove_file(Path::new(table).join(name))?;
        }
        let _ = fs::remove_dir(self.join(table));
        Ok(())
    }

    /// Writes a file that is made from the tables, and notes that it goes when they change.
    pub fn write_beside(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.write(Path::new(BESIDE).join(name), b"")?;
        self.write(name, bytes)
    }

    /// The parts of every table, each by its path within the folder.
    pub fn all_parts(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for table in crate::catalog::tables() {
            names.extend(self.parts(table.name)?.into_iter().map(|part| format!("{}/{part}", table.name)));
        }
        Ok(names)
    }

    /// All that a job has left here, apart from the manifest.
    pub fn job_files(&self) -> Result<Vec<String>> {
        let mut names = [self.all_parts()?, self.list(BESIDE)?].concat();
        names.extend([PLAN, RECEIPTS, SHARDS, BESIDE].map(String::from));
        names.retain(|name| self.join(name).exists());
        Ok(names)
    }

    /// Gives `other` the file `name` too. No file is ever changed in place, so the two may share its content.
    pub fn share(&self, name: &str, other: &Self) -> Result<()> {
        let (from, to) = (self.join(name), other.join(name));
        // Some file systems have no hard links.
        let link = |()| fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop));
        make_parent(&to).and_then(link).map_err(Error::io(&from))
    }

    /// Waits until a file's content is on the disk.
    pub fn sync(&self, name: &str) -> Result<()> {
        sync(&self.join(name)).map_err(Error::io(&self.join(name)))
    }

    /// Removes the files that only a finished folder has: the manifest, and then what was made from the tables.
    pub fn unfinish(&self) -> Result<()> {
        self.remove_file(MANIFEST)?;
        for name in self.list(BESIDE)? {
            self.remove_file(&name)?;
            self.remove_file(Path::new(BESIDE).join(name))?;
        }
        Ok(())
    }

    /// Removes a file, if it is there.
    pub fn remove_file(&self, name: impl AsRef<Path>) -> Result<()> {
        let path = self.join(name);
        if_present(fs::remove_file(&path)).map(drop).map_err(Error::io(&path))
    }

    /// Removes a folder of hidden state with all that it holds, if it is there.
    pub fn remove_state(&self, name: &str) -> Result<()> {
        debug_assert!(name.starts_with(STATE));
        let path = self.join(name);
        if_present(fs::remove_dir_all(&path)).map(drop).map_err(Error::io(&path))
    }

    /// Writes a file whole or not at all.
    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let path = self.join(name);
        self.draft(&path, bytes).and_then(|file| Ok(file.persist(&path).map(drop)?)).map_err(Error::io(&path))
    }

    /// Writes a value as a file of JSON.
    pub fn write_json(&self, name: impl AsRef<Path>, value: &impl Serialize) -> Result<()> {
        self.write(&name, &json(value).map_err(Error::io(&self.join(&name)))?)
    }

    /// Writes a file unless it exists, even if another process tries the same at once.
    pub fn create_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.join(name);
        let draft = json(value).and_then(|bytes| self.draft(&path, &bytes));
        match draft.and_then(|file| Ok(file.persist_noclobber(&path)?)) {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => Err(Error::Io { path, cause }),
            _ => Ok(()),
        }
    }

    /// Reads a JSON file, if it is there.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.join(name);
        let bytes = if_present(fs::read(&path)).map_err(Error::io(&path))?;
        let value = bytes.map(|bytes| serde_json::from_slice(&bytes)).transpose();
        value.map_err(|cause| self.damaged(format!("{name} is damaged: {cause}")))
    }

    /// The error for a folder that cannot be read.
    pub fn damaged(&self, cause: impl Into<String>) -> Error {
        Error::BadIndex { folder: self.0.clone(), cause: cause.into() }
    }

    fn draft(&self, path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
        make_parent(path)?;
        // A copy of an index may lack the hidden state.
        fs::create_dir_all(self.join(SCRATCH))?;
        // `tempfile`'s own files are private to their owner; tables follow the umask.
        let mut file = tempfile::Builder::new().make_in(self.join(SCRATCH), |path| File::create_new(path))?;
        file.as_file_mut().write_all(bytes)?;
        Ok(file)
    }
}

fn json(value: &impl Serialize) -> io::Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(value)? + "\n").into_bytes())
}

fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_lock_is_free_though_a_fork_still_has_its_file() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder(scratch.path().into());
        let lock = folder.lock(Access::Shared).unwrap();
        let _inherited = lock.0.try_clone().unwrap();
        assert!(matches!(folder.lock(Access::Exclusive), Err(Error::Busy { .. })));
        drop(lock);
        assert!(folder.lock(Access::Exclusive).is_ok());
    }
}
