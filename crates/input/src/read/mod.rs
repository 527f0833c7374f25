//! A reader for each format of corpus file.

mod arrow;
mod buffers;
mod column;
mod csv;
mod format;
mod jsonl;
mod lines;
mod pages;
mod parquet;
mod parquet_carried;
mod spaced;
mod text;
mod values;

use std::fs::File;
use std::io;
use std::path::Path;

pub use column::ArrowColumn;
pub(crate) use format::Format;
pub(crate) use values::json_of;
use warpwave_call::Options;

use self::arrow::ArrowIpc;
use self::csv::Csv;
use self::jsonl::JsonLines;
use self::parquet::Parquet;
use crate::corpus::Corpus;

/// Opens a file as what it is.
pub(crate) fn open(path: &Path, options: &Options) -> io::Result<Box<dyn Corpus>> {
    let path = path.to_owned();
    Ok(match Format::of_file(&path, options)? {
        Some(Format::Parquet) => Box::new(Parquet::open(move || File::open(&path), options)?),
        Some(Format::Arrow) => Box::new(ArrowIpc::open(path, options)?),
        Some(Format::Csv) => Box::new(Csv::open(path, options)?),
        Some(Format::JsonLines | Format::Json) | None => Box::new(JsonLines::open(path, options)?),
    })
}

/// Opens a parquet file that is built into the program.
pub(crate) fn open_embedded(file: &'static [u8], options: &Options) -> io::Result<Box<dyn Corpus>> {
    Ok(Box::new(Parquet::open(move || Ok(bytes::Bytes::from_static(file)), options)?))
}
