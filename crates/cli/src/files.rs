//! Reads the files that a command line names.

use std::io::Read;
use std::path::Path;

use anyhow::Context;
use warpwave_index::inspect::{InspectError, MOST_BYTES};

/// How a message calls the file.
pub fn name(path: &Path) -> String {
    if path.as_os_str() == "-" { "standard input".into() } else { path.display().to_string() }
}

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    bytes_of(path).with_context(|| format!("cannot read {}", name(path)))
}

/// The same for an option that may be left out.
pub fn read_if_named(path: Option<&Path>) -> anyhow::Result<Option<Vec<u8>>> {
    path.map(read).transpose()
}

/// As [`read`], but the error does not name the file.
pub fn bytes_of(path: &Path) -> anyhow::Result<Vec<u8>> {
    let input: Box<dyn Read> = if path.as_os_str() == "-" {
        Box::new(std::io::stdin())
    } else {
        let file = std::fs::File::open(path)?;
        anyhow::ensure!(!file.metadata()?.is_dir(), "it is a folder; name one file, or give the folder to `index`");
        anyhow::ensure!(file.metadata()?.len() <= MOST_BYTES as u64, InspectError::TooLarge);
        Box::new(file)
    };
    let mut bytes = Vec::new();
    input.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
