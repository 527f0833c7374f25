//! Tells a corpus file's format by its name or its first bytes, and names those that cannot be read.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use warpwave_call::Options;

use super::csv::starts_with_header;
use super::text::Text;
use crate::paths::{file_name, slashed};

/// Bytes of text in which a table's header is looked for.
const HEAD_BYTES: u64 = 64 << 10;

/// A format of corpus files. Where a data set has as many files of one as of another, the earlier is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Parquet,
    Arrow,
    JsonLines,
    /// A `.json` file, which holds JSON Lines, or as well a data set's notes.
    Json,
    /// With commas, tabs or semicolons.
    Csv,
}

/// A format that is not read, by the bytes that it has at `offset`.
struct Foreign {
    offset: usize,
    magic: &'static [u8],
    refusal: &'static str,
}

const fn foreign(magic: &'static [u8], refusal: &'static str) -> Foreign {
    Foreign { offset: 0, magic, refusal }
}

const TAR: &str = "a tar archive; unpack it";
const FOREIGN: &[Foreign] = &[
    foreign(b"version https://git-lfs", "a Git LFS pointer, not the data; run `git lfs pull` in its repository"),
    foreign(b"PK\x03\x04", "a zip archive or an Excel workbook; unpack it, or save it as CSV or parquet"),
    foreign(b"\xfd7zXZ\0", "compressed with xz; unpack it, or use gzip or zstd"),
    Foreign { offset: 4, ..foreign(b"1AY&SY", "compressed with bzip2; unpack it, or use gzip or zstd") },
    foreign(b"\x04\x22\x4d\x18", "compressed with LZ4; unpack it, or use gzip or zstd"),
    foreign(b"7z\xbc\xaf\x27\x1c", "a 7z archive; unpack it"),
    foreign(b"Rar!\x1a\x07", "a RAR archive; unpack it"),
    Foreign { offset: 257, ..foreign(b"ustar\0", TAR) },
    Foreign { offset: 257, ..foreign(b"ustar  \0", TAR) },
    foreign(b"\xd0\xcf\x11\xe0", "an old Excel workbook; save it as CSV"),
    foreign(b"SQLite format 3\0", "an SQLite database; save its table as parquet"),
    foreign(b"\x89HDF\r\n", "an HDF5 file; save its table as parquet"),
    foreign(b"Obj\x01", "an Avro file; save it as parquet"),
    foreign(b"FEA1", "a Feather file of version 1; save it as version 2 or as parquet"),
    foreign(b"ORC\n", "an ORC file; save it as parquet"),
    foreign(b"\x7fELF", "a compiled program without device code; give one with CUDA or HIP kernels"),
    foreign(b"\x80\x04\x95", "a Python pickle; save its table as parquet"),
    foreign(b"\x80\x05\x95", "a Python pickle; save its table as parquet"),
];

impl Format {
    /// The format that a file's name promises, under any compression's suffix. Parquet's may name the codec of its pages.
    pub fn of_name(path: &str) -> Option<Self> {
        const NOTES: [&str; 5] = ["dataset_info", "dataset_infos", "dataset_dict", "config", "state"];
        let name = file_name(path).to_lowercase();
        if name.rsplit_once(".parquet.").is_some_and(|(_, codec)| ["snappy", "brotli", "br", "lz4"].contains(&codec)) {
            return Some(Self::Parquet);
        }
        let name =
            [".gz", ".gzip", ".zst", ".zstd"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
        match name.rsplit_once('.')? {
            (_, "parquet" | "parq" | "pq") => Some(Self::Parquet),
            (_, "arrow" | "arrows" | "feather" | "ipc") => Some(Self::Arrow),
            (_, "jsonl" | "ndjson") => Some(Self::JsonLines),
            (stem, "json") if !NOTES.contains(&stem) => Some(Self::Json),
            (_, "csv" | "tsv") => Some(Self::Csv),
            _ => None,
        }
    }

    /// The format that a file's content shows, or else its name. It is none for a source, a listing or other text.
    pub fn of_file(path: &Path, options: &Options) -> io::Result<Option<Self>> {
        let raw = head(File::open(path)?, 512)?;
        if raw.is_empty() {
            return Err(io::Error::other("the file is empty"));
        } else if raw.starts_with(b"PAR1") {
            return Ok(Some(Self::Parquet));
        } else if is_arrow(&raw) {
            return Ok(Some(Self::Arrow));
        }
        // What is wrong with a damaged stream is said by the reader, with its line.
        let text = head(Text::open(path)?, HEAD_BYTES).unwrap_or_default();
        let is_it = |it: &&Foreign| text.get(it.offset..).is_some_and(|rest| rest.starts_with(it.magic));
        if let Some(foreign) = FOREIGN.iter().find(is_it) {
            return Err(io::Error::other(format!("it is {}", foreign.refusal)));
        }
        if text.starts_with(b"PAR1") || is_arrow(&text) {
            return Err(io::Error::other("it is a parquet or Arrow file inside gzip or zstd; unpack it"));
        }
        match Self::of_name(&slashed(path)) {
            Some(Self::Parquet) => Err(io::Error::other("it is not a parquet file: it does not start with PAR1")),
            Some(Self::Arrow) => Err(io::Error::other("it is neither an Arrow IPC file nor an Arrow IPC stream")),
            _ if text.trim_ascii_start().starts_with(b"{\"") => Ok(Some(Self::JsonLines)),
            None if starts_with_header(&text, options) => Ok(Some(Self::Csv)),
            named => Ok(named),
        }
    }
}

/// An IPC file starts with its name, and a stream with the marker of a message.
fn is_arrow(head: &[u8]) -> bool {
    head.starts_with(b"ARROW1") || head.starts_with(&[0xff; 4])
}

fn head(source: impl Read, bytes: u64) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    source.take(bytes).read_to_end(&mut head)?;
    Ok(head)
}
