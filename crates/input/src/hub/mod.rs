//! The Hugging Face Hub: addresses, lists of files pinned to a commit, and downloads into the user's standard cache.

mod address;
mod api;
mod cache;
mod client;
mod download;
mod partial;
mod proxy;
mod repo;
mod retry;
mod settings;

use std::path::PathBuf;

pub(crate) use address::Address;
pub(crate) use repo::{Repo, SCHEME};
pub use settings::hub_environment;

use self::cache::Cache;
use self::repo::{RepoFile, is_commit, is_name, is_relative};
use self::settings::is_offline;
use warpwave_call::{Control, Error, Result};

impl Repo<'_> {
    /// The commit that a branch, tag or commit stands for now.
    pub fn commit(self, revision: &str, control: &mut Control) -> Result<String> {
        let cache = Cache::of(self);
        if is_commit(revision) {
            Ok(revision.into())
        } else if is_offline() {
            cache.commit(revision).ok_or_else(|| self.not_cached(&format!("revision {revision}")))
        } else {
            let commit = api::commit(self, revision, control)?;
            cache.keep_commit(revision, &commit);
            Ok(commit)
        }
    }

    /// Every file at a commit.
    pub fn files(self, commit: &str, control: &mut Control) -> Result<Vec<RepoFile>> {
        let cache = Cache::of(self);
        if let Some(files) = cache.file_list(commit) {
            return Ok(files);
        }
        if is_offline() {
            control.notice("offline: taking the files that are in the cache, which may not be all of the data set");
            return Some(cache.snapshot_files(commit)).filter(|files| !files.is_empty()).ok_or(self.not_cached(commit));
        }
        let files = api::files(self, commit, control)?;
        cache.keep_file_list(commit, &files);
        Ok(files)
    }

    /// A file in the cache, downloaded first if it is not there or has another `size` than the Hub listed.
    pub fn fetch(self, commit: &str, path: &str, size: Option<u64>, control: &mut Control) -> Result<PathBuf> {
        let cached = Cache::of(self).snapshot(commit).join(path);
        if cache::is_whole(&cached, size) {
            Ok(cached)
        } else if is_offline() {
            Err(self.not_cached(path))
        } else {
            download::download(self, commit, path, size, control).map(|()| cached)
        }
    }

    pub fn is_cached(self, commit: &str, path: &str, size: u64) -> bool {
        cache::is_whole(&Cache::of(self).snapshot(commit).join(path), Some(size))
    }

    fn not_cached(&self, what: &str) -> Error {
        let switch = settings::offline_variable();
        self.error(format!("{what} is not in the cache, and {switch} is set; run once without it"))
    }
}

/// A file of the model `OWNER/NAME[@REVISION]`, such as its `tokenizer.json`.
pub fn model_file(model: &str, path: &str) -> Result<PathBuf> {
    let (id, revision) = model.split_once('@').unwrap_or((model, "main"));
    if !is_name(id) || !is_relative(revision) {
        return Err(Error::Usage(format!("{model:?} is neither a file nor a model on the Hub, OWNER/NAME[@REVISION]")));
    }
    let (repo, control) = (Repo::Model(id), &mut Control::default());
    repo.fetch(&repo.commit(revision, control)?, path, None, control)
}
