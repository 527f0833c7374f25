//! Downloads one file into the cache, and resumes it where it was cut.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ureq::http::{HeaderMap, StatusCode, Uri};

use super::cache::{Cache, create_parent, is_whole};
use super::client::{Client, encode};
use super::partial::Partial;
use super::repo::Repo;
use super::retry::{Failure, header, with_retries};
use super::settings;
use warpwave_call::{Control, Result};

const BUFFER_BYTES: usize = 256 << 10;
const LOCK_PAUSE: Duration = Duration::from_millis(100);

struct Download {
    client: Client,
    cache: Cache,
    /// The file's path on the endpoint.
    route: String,
    commit: String,
    path: String,
    listed_size: Option<u64>,
    /// Kept from one try to the next.
    partial: Mutex<Option<Partial>>,
}

/// Puts the file `path` into the cache's snapshot of `commit`.
pub(super) fn download(repo: Repo, commit: &str, path: &str, size: Option<u64>, control: &mut Control) -> Result<()> {
    let prefix = if matches!(repo, Repo::Dataset(_)) { "datasets/" } else { "" };
    let encoded = path.split('/').map(encode).collect::<Vec<_>>().join("/");
    let download = Download {
        client: Client::new(repo)?,
        cache: Cache::of(repo),
        route: format!("{prefix}{}/resolve/{commit}/{encoded}", repo.id()),
        commit: commit.into(),
        path: path.into(),
        listed_size: size,
        partial: Mutex::default(),
    };
    with_retries(repo, path, control, move |abandoned| download.try_once(abandoned))
}

impl Download {
    fn try_once(&self, abandoned: &AtomicBool) -> Result<(), Failure> {
        let address = self.client.address(&self.route)?;
        let head = self.client.head(&address)?;
        let etag = etag(head.headers())
            .ok_or_else(|| Failure::Lasting("the answer has no ETag, as the Hub's would; check HF_ENDPOINT".into()))?;
        let length = if head.status().is_success() { "content-length" } else { "x-linked-size" };
        let size = self.listed_size.or_else(|| header(head.headers(), length)?.parse().ok());

        let _lock = lock(&self.cache.lock_file(etag), abandoned).map_err(unwritable)?;
        let blob = self.cache.blob(etag);
        let mut partial = self.partial.lock().expect("a try that panics is the last");
        if !is_whole(&blob, size) {
            create_parent(&blob).map_err(unwritable)?;
            let partial = match &mut *partial {
                Some(partial) => partial,
                none => none.insert(Partial::begin(&blob, etag, size).map_err(unwritable)?),
            };
            let completed = self.complete(&partial.path, &address, size, abandoned);
            // Another node may have finished meanwhile, and may be reading its blob.
            if !is_whole(&blob, size) {
                completed?;
                let placed = place(partial, &blob);
                if !is_whole(&blob, size) {
                    return placed.and(Err(Failure::passing("the downloaded file has the wrong size")));
                }
            }
        }
        partial.iter().for_each(Partial::clear_away);
        self.cache.link(&self.commit, &self.path, etag).map_err(unwritable)
    }

    /// Adds to `partial` what it lacks of the file.
    fn complete(
        &self,
        partial: &Path,
        address: &Uri,
        size: Option<u64>,
        abandoned: &AtomicBool,
    ) -> Result<(), Failure> {
        let mut file = File::options().create(true).append(true).open(partial).map_err(unwritable)?;
        let mut held = file.metadata().map_err(unwritable)?.len();
        if Some(held) == size {
            return Ok(());
        }
        let response = self.client.get(address, held)?;
        let range = header(response.headers(), "content-range");
        let is_resumed = response.status() == StatusCode::PARTIAL_CONTENT
            && range.is_some_and(|range| range.starts_with(&format!("bytes {held}-")));
        if !is_resumed {
            // A server that ignores the range sends the whole file.
            file.set_len(0).map_err(unwritable)?;
            held = 0;
            if response.status() != StatusCode::OK {
                return Err(Failure::passing("the download could not be resumed"));
            }
        }

        let start = held;
        let cut = |cause: String, held| match is_resumed && held > start {
            true => Failure::Advanced(cause),
            false => Failure::passing(cause),
        };
        // A small body with another length than the file's is a gateway's error page, and no start of the file.
        if let (Some(size), Some(length), false) = (size, response.body().content_length(), is_resumed)
            && length != size
        {
            return Err(Failure::passing(format!("the server offers {length} bytes of a file that has {size}")));
        }
        let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; BUFFER_BYTES]);
        while !abandoned.load(Ordering::Relaxed) {
            let count = body.read(&mut buffer).map_err(|cause| cut(format!("the download was cut ({cause})"), held))?;
            file.write_all(&buffer[..count]).map_err(unwritable)?;
            held += count as u64;
            match size {
                Some(size) if held > size => {
                    file.set_len(0).map_err(unwritable)?;
                    return Err(Failure::passing(format!("the server sends more than the file's {size} bytes")));
                }
                Some(size) if count == 0 && held < size => return Err(cut("the download was cut".into(), held)),
                _ if count == 0 => return file.sync_data().map_err(unwritable),
                _ => {}
            }
        }
        Err(Failure::Lasting("the download was stopped".into()))
    }
}

fn place(partial: &mut Partial, blob: &Path) -> Result<(), Failure> {
    if !partial.check().map_err(unwritable)? {
        return Err(Failure::passing("the part of it that was in the cache is damaged"));
    }
    fs::rename(&partial.path, blob).map_err(unwritable)
}

/// The name of a file's blob. A large file's own tag is the linked one.
fn etag(headers: &HeaderMap) -> Option<&str> {
    let etag = header(headers, "x-linked-etag").or_else(|| header(headers, "etag"))?;
    let etag = etag.trim_start_matches("W/").trim_matches('"');
    let is_file_name = !etag.starts_with('.') && !etag.is_empty() && !etag.contains(['/', '\\']);
    is_file_name.then_some(etag)
}

/// Waits for whoever downloads the same blob, be it another shard or `huggingface_hub`. That only saves a download.
fn lock(path: &Path, abandoned: &AtomicBool) -> io::Result<File> {
    create_parent(path)?;
    let file = File::options().create(true).append(true).open(path)?;
    // Some cluster file systems have no locks, and the download goes ahead there.
    while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        if abandoned.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        std::thread::sleep(LOCK_PAUSE);
    }
    Ok(file)
}

fn unwritable(cause: io::Error) -> Failure {
    let cache = settings::cache_folder();
    Failure::Lasting(format!("cannot write the cache {} ({cause}); choose another with HF_HOME", cache.display()))
}
