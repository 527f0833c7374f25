//! The folder that `compile` writes. Every file appears by rename, and the record comes last.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use warpwave_call::{COMPILE_RECORD, COMPILE_STATE, Error, Result, is_compiled};
use warpwave_input::ProgramFiles;

use crate::Summary;

pub(crate) struct CorpusFolder {
    pub root: PathBuf,
    _lock: File,
}

impl CorpusFolder {
    /// Takes a new or empty folder, or one that `compile` wrote. Until [`finish`](Self::finish), it is no corpus.
    pub fn claim(output: &Path, sources: &[PathBuf]) -> Result<Self> {
        let io = Error::io(output);
        if let Ok(root) = output.canonicalize() {
            if let Some(source) =
                sources.iter().find(|source| source.canonicalize().is_ok_and(|path| path.starts_with(&root)))
            {
                return Err(Error::Usage(format!(
                    "{} would be written over; choose another folder for the output",
                    source.display()
                )));
            }
            if !is_compiled(&root) && root.read_dir().map_err(&io)?.next().is_some() {
                return Err(Error::ForeignFolder { folder: output.into() });
            }
        }
        std::fs::create_dir_all(output.join(COMPILE_STATE)).map_err(&io)?;
        let lock = File::create(output.join(COMPILE_STATE).join("lock")).map_err(&io)?;
        // A file system without locks is no reason to refuse.
        if let Err(std::fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::Busy { folder: output.into() });
        }
        let folder = Self { root: output.canonicalize().map_err(&io)?, _lock: lock };
        folder.remove(COMPILE_RECORD)?;
        Ok(folder)
    }

    /// Writes a file, unless it is there with the same bytes. Its time then tells when it last changed.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.root.join(name);
        if std::fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let write = || {
            std::fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
            let mut file =
                tempfile::Builder::new().make_in(self.root.join(COMPILE_STATE), |path| File::create_new(path))?;
            file.write_all(bytes)?;
            file.persist(&path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(Error::io(&path))
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.root.join(name);
        match std::fs::remove_file(&path) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io(&path)(cause)),
            _ => Ok(()),
        }
    }

    /// Writes the record, from which `index` takes the rows.
    pub fn finish(self, summary: &Summary, programs: &[&ProgramFiles]) -> Result<()> {
        let record = json!({ "warpwave_version": env!("CARGO_PKG_VERSION"), "summary": summary, "programs": programs });
        self.write(COMPILE_RECORD, format!("{record:#}\n").as_bytes())
    }
}
