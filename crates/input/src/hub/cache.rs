//! A repository's folder in the cache that `huggingface_hub` and `datasets` use too.
//!
//! `blobs/ETAG` holds a file's content, `snapshots/COMMIT/PATH` links to it, and `refs/BRANCH` names a commit.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::repo::{Repo, RepoFile, is_commit};
use super::settings;

pub(super) struct Cache {
    folder: PathBuf,
    locks: PathBuf,
}

pub(super) fn is_whole(file: &Path, size: Option<u64>) -> bool {
    file.metadata().is_ok_and(|file| file.is_file() && size.is_none_or(|size| size == file.len()))
}

pub(super) fn create_parent(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}

impl Cache {
    pub fn of(repo: Repo) -> Self {
        let (root, name) = (settings::cache_folder(), format!("{}--{}", repo.plural(), repo.id().replace('/', "--")));
        Self { folder: root.join(&name), locks: root.join(".locks").join(name) }
    }

    pub fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    pub fn blob(&self, etag: &str) -> PathBuf {
        self.folder.join("blobs").join(etag)
    }

    pub fn lock_file(&self, etag: &str) -> PathBuf {
        self.locks.join(format!("{etag}.lock"))
    }

    /// Makes a blob the file `path` of a snapshot. The link is relative, so that the cache can be moved.
    pub fn link(&self, commit: &str, path: &str, etag: &str) -> io::Result<()> {
        let (link, blob) = (self.snapshot(commit).join(path), self.blob(etag));
        if is_whole(&link, blob.metadata().ok().map(|blob| blob.len())) {
            return Ok(());
        }
        create_parent(&link)?;
        #[cfg(unix)]
        if settings::allows_links() {
            let target = format!("{}blobs/{etag}", "../".repeat(path.split('/').count() + 1));
            // By rename, since another node may be reading the same link.
            let made = tempfile::Builder::new().make_in(&self.folder, |path| std::os::unix::fs::symlink(&target, path));
            if let Ok(made) = made {
                return Ok(made.persist(link)?);
            }
        }
        // Without links, the snapshot holds the file itself. Another node may have moved it there first.
        fs::rename(blob, &link).or_else(|cause| if link.is_file() { Ok(()) } else { Err(cause) })
    }

    pub fn commit(&self, revision: &str) -> Option<String> {
        let commit = fs::read_to_string(self.folder.join("refs").join(revision)).ok()?;
        Some(commit.trim().to_owned()).filter(|commit| is_commit(commit))
    }

    /// Notes a branch's commit for an offline run to find.
    pub fn keep_commit(&self, revision: &str, commit: &str) {
        // A cache that cannot be written still serves what it holds.
        let _ = fs::create_dir_all(self.snapshot(commit))
            .and_then(|()| self.write(&self.folder.join("refs").join(revision), commit.as_bytes()));
    }

    /// The files that a commit has, whether or not they were downloaded.
    pub fn file_list(&self, commit: &str) -> Option<Vec<RepoFile>> {
        serde_json::from_slice(&fs::read(self.file_list_path(commit)).ok()?).ok()
    }

    pub fn keep_file_list(&self, commit: &str, files: &[RepoFile]) {
        let _ = serde_json::to_vec(files).map(|json| self.write(&self.file_list_path(commit), &json));
    }

    /// The files of a commit that were downloaded.
    pub fn snapshot_files(&self, commit: &str) -> Vec<RepoFile> {
        let root = self.snapshot(commit);
        let files = walkdir::WalkDir::new(&root).follow_links(true).into_iter().flatten();
        let describe = |file: walkdir::DirEntry| {
            let size = file.metadata().ok().filter(|metadata| metadata.is_file())?.len();
            let segments: Option<Vec<&str>> =
                file.path().strip_prefix(&root).ok()?.iter().map(|it| it.to_str()).collect();
            Some(RepoFile { path: segments?.join("/"), size })
        };
        files.filter_map(describe).collect()
    }

    fn file_list_path(&self, commit: &str) -> PathBuf {
        self.folder.join(".warpwave").join(format!("{commit}.json"))
    }

    /// By rename, since shards share the cache.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        create_parent(path)?;
        let mut file = tempfile::Builder::new().make_in(&self.folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        Ok(file.persist(path).map(drop)?)
    }
}
