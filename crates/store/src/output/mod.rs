//! The output folder of a command that writes it in one go, as `export` does.
//!
//! Files are written on a [`Stage`], and take the place of the command's earlier output only when all are whole.
//! The record `<command>.json` lists them with their checksums, and no other file is ever deleted or replaced.
//!
//! ```
//! use warpwave_schema::record::Finding;
//! use warpwave_store::output::Output;
//!
//! let folder = tempfile::tempdir()?;
//! let output = Output::begin(folder.path(), "clean", &[])?;
//! output.table::<Finding>("findings")?.close()?;
//! output.write("README.md", b"No findings.")?;
//! output.commit(serde_json::json!({ "findings": 0 }))?;
//! assert!(folder.path().join("findings/part-00000.parquet").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod record;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde_json::Value;
use warpwave_call::{Error, Result};
use warpwave_schema::table::{CarriedColumn, Record};

use crate::checksum::{self, Checksums};
use crate::folder::{Access, Folder, Lock};
use crate::stage::{Stage, is_inside, make_parent, refusal};
pub use table::{TableWriter, parquet_writer};

/// A folder that one call is writing. If it is dropped before [`Output::commit`], the folder stays as it was.
pub struct Output {
    folder: Folder,
    command: &'static str,
    stage: Stage,
    written: Mutex<BTreeSet<String>>,
    /// Whether this call made the folder.
    is_new: bool,
    _lock: Lock,
}

impl Output {
    /// Takes a folder that is new, has only hidden files such as `.git`, or holds an earlier output of `command`.
    ///
    /// `inputs` are the files that the call reads. It is refused if it would replace one of them.
    pub fn begin(path: &Path, command: &'static str, inputs: &[PathBuf]) -> Result<Self> {
        if path.as_os_str().is_empty() {
            return Err(Error::Usage(format!("`{command}` needs an output folder")));
        }
        let folder = Folder(path.into());
        let (stage, is_new) = (Stage::of_command(&folder, command), !path.exists());
        let check = |folder: &Folder| {
            let earlier = earlier_files(folder, command)?;
            folder.check_spares(inputs, |name| earlier.contains_key(name))
        };
        // Nothing is written into a folder that is refused. One whose commit was cut off is judged once that is undone.
        let needs_recovery = stage.is_half_committed();
        if !needs_recovery {
            check(&folder)?;
        }
        fs::create_dir_all(stage.path()).map_err(Error::io(path))?;
        let lock = Lock::new(stage.path().join("lock"), Access::Exclusive, path)?;
        let output = Self { folder, command, stage, written: Mutex::default(), is_new, _lock: lock };
        output.stage.recover()?;
        if needs_recovery {
            check(&output.folder)?;
        }
        output.stage.clear()?;
        Ok(output)
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.folder.0
    }

    /// Starts a file. `name` is its path within the folder, with `/` between the parts.
    pub fn create(&self, name: &str) -> Result<File> {
        self.check_is_inside(name)?;
        self.written.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into());
        let path = self.stage.files().join(name);
        make_parent(&path).and_then(|()| File::create(&path)).map_err(Error::io(&self.folder.join(name)))
    }

    fn check_is_inside(&self, name: &str) -> Result<()> {
        if is_inside(name) { Ok(()) } else { Err(refusal(self.path(), &format!("{name:?} is no path in it"))) }
    }

    /// Writes a whole file.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.create(name)?.write_all(bytes).map_err(Error::io(&self.folder.join(name)))
    }

    /// Starts a table of parquet parts in the subfolder `name`.
    pub fn table<R: Record>(&self, name: &str) -> Result<TableWriter<'_, R>> {
        self.table_carrying(name, &[])
    }

    /// The same, with the user's own columns at its end.
    pub fn table_carrying<R: Record>(&self, name: &str, carried: &[CarriedColumn]) -> Result<TableWriter<'_, R>> {
        TableWriter::new(name, self.path(), carried, Box::new(|name| self.create(name)))
    }

    /// Puts the files in place. `details` is a JSON object, whose keys go into the record beside the list of files.
    pub fn commit(self, details: Value) -> Result<()> {
        let mut files = Checksums::new();
        for name in self.written.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let checksum = checksum::of_file(&self.stage.files().join(name)).map_err(Error::io(self.path()))?;
            files.insert(name.clone(), checksum);
        }
        let earlier = earlier_files(&self.folder, self.command)?;
        for name in files.keys().filter(|name| !earlier.contains_key(*name)) {
            check_is_free(&self.folder, name)?;
        }
        let record = record::name(self.command);
        self.write(&record, record::json(details, &files).as_bytes())?;
        self.stage.commit(&record, &Vec::from_iter(earlier.into_keys()), &Vec::from_iter(files.into_keys()))
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        let _ = self.stage.discard();
        if self.is_new {
            let _ = fs::remove_dir(self.path());
        }
    }
}

/// The files in the folder that `command` wrote. It fails if the folder is not the command's, or one has been edited.
fn earlier_files(folder: &Folder, command: &str) -> Result<Checksums> {
    let Some(mut files) = record::read(folder, command)? else {
        if folder.list("")?.iter().all(|name| name.starts_with('.') || name == "lost+found") {
            return Ok(Checksums::new());
        }
        let cause = format!("it is not empty and `warpwave {command}` did not write it; choose a new or empty folder");
        return Err(refusal(&folder.0, &cause));
    };
    files.retain(|name, _| folder.join(name).exists());
    for (name, written) in &files {
        let path = folder.join(name);
        if checksum::of_file(&path).map_err(Error::io(&path))? != *written {
            let cause =
                "it has changed since warpwave wrote it, and would be lost; move it away, or choose another folder";
            return Err(refusal(&path, cause));
        }
    }
    Ok(files)
}

/// Fails if a file of the user's has this name, or the name of a folder above it.
fn check_is_free(folder: &Folder, name: &str) -> Result<()> {
    let path = folder.join(name);
    if path.symlink_metadata().is_ok() || path.ancestors().any(Path::is_file) {
        let cause = "a file that warpwave did not write is in its way; move that, or choose another folder";
        return Err(refusal(&path, cause));
    }
    Ok(())
}
