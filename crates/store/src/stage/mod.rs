//! How every command replaces its earlier output: all of it, or none.
//!
//! The new files are written in a hidden subfolder, the stage. Once they are on the disk, a journal lists the renames
//! that move the old files aside and the new ones into place. The folder's record, such as `manifest.json`, leaves
//! first and comes last, so a folder that has its record is whole. If a rename fails, those before it are undone. After
//! a kill, the next call undoes them.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use warpwave_call::{Error, Result, STATE};

use crate::folder::Folder;

const CARD: &str = "README.md";
/// Without a card, `datasets` would load whichever parts it finds. This one stands there while they change.
const UNFINISHED_CARD: &str = "---\nconfigs:\n- config_name: default\n  data_files: unfinished/*\n---\n\n\
    This data set is unfinished. Run the same `warpwave` command again.\n";

/// The hidden subfolder in which an output waits until it is whole. Whoever uses it holds the folder's lock.
#[derive(Clone, Debug)]
pub struct Stage {
    folder: Folder,
    name: String,
}

/// Paths are relative to the output folder.
#[derive(Clone, Serialize, Deserialize)]
struct Rename {
    from: String,
    to: String,
}

impl Stage {
    /// The stage of an index.
    pub fn of_index(folder: &Folder) -> Self {
        Self { folder: folder.clone(), name: format!("{STATE}/stage") }
    }

    pub(crate) fn of_command(folder: &Folder, command: &str) -> Self {
        Self { folder: folder.clone(), name: format!("{STATE}-{command}") }
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.folder.join(&self.name)
    }

    /// Where the new files are written, under the names that they are to have.
    pub fn files(&self) -> Folder {
        Folder(self.folder.join(self.own("files")))
    }

    fn own(&self, name: &str) -> String {
        format!("{}/{name}", self.name)
    }

    fn journal(&self) -> String {
        self.own("journal.json")
    }

    /// Whether a commit was begun, and neither ended nor undone.
    pub(crate) fn is_half_committed(&self) -> bool {
        self.exists(&self.journal())
    }

    fn exists(&self, name: &str) -> bool {
        self.folder.join(name).symlink_metadata().is_ok()
    }

    /// Replaces the folder's `record` and its `old` files by the staged `record` and `new` files.
    /// The old ones are then on the stage, until that is discarded.
    pub fn commit(&self, record: &str, old: &[String], new: &[String]) -> Result<()> {
        let renames = self.prepare(record, old, new)?;
        if let Err(error) = renames.iter().try_for_each(|Rename { from, to }| self.rename(from, to)) {
            // Where this fails too, the journal stays for the next call.
            let _ = self.recover();
            return Err(error);
        }
        self.close(&renames)
    }

    /// Brings the new files onto the disk, and then the journal.
    fn prepare(&self, record: &str, old: &[String], new: &[String]) -> Result<Vec<Rename>> {
        self.folder.remove_state(&self.own("old"))?;
        self.folder.remove_file(self.own("card-out"))?;
        for path in new.iter().map(String::as_str).chain([record]).map(|name| self.files().join(name)) {
            if path.is_file() {
                sync(&path).map_err(Error::io(&path))?;
            }
        }
        let leave = |name: &str| self.exists(name).then(|| Rename { from: name.into(), to: self.aside(name) });
        let enter = |name: &str| Rename { from: self.own(&format!("files/{name}")), to: name.into() };
        let has_card = new.iter().any(|name| name == CARD);
        let is_data = |name: &&String| *name != record && !(has_card && *name == CARD);

        let mut renames = Vec::from_iter(leave(record));
        if has_card {
            self.write(&self.own("card-in"), UNFINISHED_CARD.as_bytes())?;
            renames.extend(leave(CARD));
            renames.push(Rename { from: self.own("card-in"), to: CARD.into() });
        }
        renames.extend(BTreeSet::from_iter(old).into_iter().filter(is_data).filter_map(|name| leave(name)));
        renames.extend(new.iter().filter(is_data).map(|name| enter(name)));
        if has_card {
            renames.push(Rename { from: CARD.into(), to: self.own("card-out") });
            renames.push(enter(CARD));
        }
        renames.push(enter(record));
        let journal = serde_json::to_vec(&renames).expect("it holds only text");
        self.write(&self.own("journal.new"), &journal)?;
        self.rename(&self.own("journal.new"), &self.journal())?;
        Ok(renames)
    }

    /// Where an old file waits until the new ones are in place.
    fn aside(&self, name: &str) -> String {
        self.own(&format!("old/{name}"))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        fs::write(&path, bytes).and_then(|()| sync(&path)).map_err(Error::io(&path))
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        let shown = self.folder.join(if from.starts_with(&self.name) { to } else { from });
        let to = self.folder.join(to);
        let renamed = make_parent(&to).and_then(|()| fs::rename(self.folder.join(from), &to));
        renamed.map_err(|cause| match cause.kind() {
            io::ErrorKind::CrossesDevices => {
                let cause = "it is on another file system than the rest of the folder; choose another folder";
                Error::Io { path: shown, cause: io::Error::new(io::ErrorKind::CrossesDevices, cause) }
            }
            _ => Error::Io { path: shown, cause },
        })
    }

    /// Undoes a commit that did not reach its end: the old files are in place again, and the new ones staged.
    pub(crate) fn recover(&self) -> Result<()> {
        let Some(renames) = self.folder.read::<Vec<Rename>>(&self.journal())? else { return Ok(()) };
        let stays_inside = |Rename { from, to }: &Rename| is_inside(from) && is_inside(to);
        if !renames.iter().all(stays_inside) {
            return Err(self.folder.damaged(format!("{} names files outside the folder", self.journal())));
        }
        let has_ended = renames.last().is_none_or(|record| !self.exists(&record.from));
        for Rename { from, to } in renames.iter().rev().filter(|_| !has_ended) {
            if self.exists(to) && !self.exists(from) {
                self.rename(to, from)?;
            } else if self.exists(to) && *to == self.aside(from) {
                let cause = "it is in the way of the file that a stopped call moved aside; move it away";
                return Err(refusal(&self.folder.join(from), cause));
            }
        }
        self.close(&renames)
    }

    /// Makes the renames, or their undoing, last, and then forgets them.
    fn close(&self, renames: &[Rename]) -> Result<()> {
        let names = renames.iter().flat_map(|Rename { from, to }| [from, to]);
        let public = names.filter(|name| !name.starts_with(STATE));
        let parents: BTreeSet<&Path> = public.flat_map(|name| Path::new(name).ancestors().skip(1)).collect();
        for parent in parents.into_iter().rev() {
            let path = self.folder.join(parent);
            // Only an empty folder goes, and not every system can sync one.
            if parent == "" || fs::remove_dir(&path).is_err() {
                let _ = sync(&path);
            }
        }
        self.folder.remove_file(self.journal())
    }

    /// Removes the files that a killed call has left.
    pub(crate) fn clear(&self) -> Result<()> {
        self.folder.remove_state(&self.own("files"))
    }

    /// Removes the stage with all that it holds, unless old files wait in it.
    pub fn discard(&self) -> Result<()> {
        if self.is_half_committed() { Ok(()) } else { self.folder.remove_state(&self.name) }
    }
}

/// Waits until a file's content is on the disk.
pub(crate) fn sync(path: &Path) -> io::Result<()> {
    File::options().read(true).write(cfg!(windows)).open(path)?.sync_all()
}

/// Whether a relative path stays within its folder.
pub(crate) fn is_inside(name: &str) -> bool {
    !name.is_empty() && Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_)))
}

pub(crate) fn refusal(path: &Path, cause: &str) -> Error {
    Error::Io { path: path.into(), cause: io::Error::new(io::ErrorKind::AlreadyExists, cause) }
}

pub(crate) fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
