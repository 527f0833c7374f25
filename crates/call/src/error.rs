//! Why a job could not be done.

use std::io;
use std::path::{Path, PathBuf};

/// The result of anything that this crate does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done. Faults in the data are findings, never errors.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// The call itself is wrong.
    #[error("{0}")]
    Usage(String),
    /// An input does not exist, or holds nothing to index.
    #[error("{input}: {cause}")]
    NotFound { input: String, cause: String },
    /// It is not clear which of a data set's files are meant.
    #[error("{input}: {cause}")]
    Unclear { input: String, cause: String },
    /// An input file cannot be read as a corpus.
    #[error("cannot read {input}: {cause}")]
    Unreadable { input: String, cause: String },
    /// An input is no longer what, or where, it was when it was indexed.
    #[error("{input} {cause}")]
    InputChanged { input: String, cause: String },
    /// The Hub refused, or could not be reached.
    #[error("{input}: {cause}")]
    Hub { input: String, cause: String },
    /// A compiler or a disassembler is not installed, or does not work.
    #[error("{0}")]
    Tool(String),
    /// No kernel has the name that was asked for.
    #[error("{0}")]
    NoSuchKernel(String),
    /// The output folder holds files that warpwave did not write.
    #[error("{folder} is not empty and is not a warpwave folder; choose a new or empty one")]
    ForeignFolder { folder: PathBuf },
    /// The output folder holds a job with other inputs or options.
    #[error("{folder} holds another job: {difference}; choose another folder, or replace it with --overwrite")]
    OtherJob { folder: PathBuf, difference: String },
    /// Another process is writing the folder.
    #[error("another warpwave job is writing {folder}; wait for it to end, or choose another folder")]
    Busy { folder: PathBuf },
    /// The folder's job has not been finished.
    #[error("{folder} is unfinished: {cause}")]
    Unfinished { folder: PathBuf, cause: String },
    /// The folder is no index, is damaged, or has a format that this version cannot read.
    #[error("cannot read the index {folder}: {cause}")]
    BadIndex { folder: PathBuf, cause: String },
    /// The system refused to read or write a file.
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    /// The report could not be written.
    #[error("cannot write the report: {0}")]
    Report(Box<dyn std::error::Error + Send + Sync>),
    /// The cancel flag was set.
    #[error("interrupted; the finished parts are kept, and the same command does the rest")]
    Cancelled,
}

impl Error {
    /// For `map_err`: names the file that the system refused.
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}
