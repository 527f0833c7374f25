//! The column that a loose file belongs in.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use warpwave_call::Options;
use warpwave_formats::limits::CELL_BYTES;
use warpwave_formats::{Kind, decode, detect};
use warpwave_schema::ColumnName::{self, CudaDevice, CudaHost, CudaSource, HipDevice, HipHost, HipSource};
use warpwave_schema::record::Vendor;
use warpwave_toolchain::Binary;

use super::binary::{BinaryChoice, choose};
use super::names::vendor_of_file;
use crate::paths::slashed;
use crate::read::Format;

const PROSE: [&str; 8] = ["md", "rst", "html", "json", "py", "sh", "cmake", "ipynb"];
pub(super) const HEADERS: [&str; 5] = ["h", "hh", "hpp", "cuh", "inc"];

/// A file that has a column.
pub(super) struct Placed {
    /// Its path under the root.
    pub path: String,
    pub column: ColumnName,
    pub preference: Preference,
    /// What to take of it, if it is a binary.
    pub binary: Option<BinaryChoice>,
}

/// Which of a program's files gets a column, the first before the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Preference {
    /// A source file, or a listing of machine code or host code.
    Text,
    Binary,
    /// PTX, or a header.
    Fallback,
}

/// At most one byte past the limit on a cell, so that the analysis sees it passed.
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(CELL_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn extension_is(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Tables, build files and prose may quote code, and are none.
fn is_other(path: &Path, options: &Options) -> io::Result<bool> {
    let mut head = Vec::new();
    File::open(path)?.take(4096).read_to_end(&mut head)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_build_file = name.starts_with("makefile") || name == "cmakelists.txt";
    let is_table =
        || Format::of_name(&name).is_some() || !head.is_empty() && !matches!(Format::of_file(path, options), Ok(None));
    Ok(is_build_file || extension_is(path, &PROSE) || decode(&head).0.contains('\0') || is_table())
}

/// Whether a file is a source, a listing, or a binary that has device code or cannot be told to have none.
pub(crate) fn is_code(path: &Path, options: &Options) -> bool {
    File::open(path).is_ok() && !matches!(Binary::open(path), Ok(None))
        || place(path, slashed(path), None, options).is_ok_and(|placed| placed.is_some())
}

/// The column of the file at `path`, which is `name` under the root. `twin_vendor` is the vendor of its folder, if the
/// other vendor has a folder for the same program.
pub(super) fn place(
    path: &Path,
    name: String,
    twin_vendor: Option<Vendor>,
    options: &Options,
) -> io::Result<Option<Placed>> {
    if let Some(binary) = choose(path, options)? {
        let column = ColumnName::DEVICES[binary.vendor];
        return Ok(Some(Placed { path: name, column, preference: Preference::Binary, binary: Some(binary) }));
    } else if is_other(path, options)? {
        return Ok(None);
    }
    let bytes = read(path)?;
    let (text, _) = decode(&bytes);
    let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    let named_vendor = vendor_of_file(&name);
    let kind = detect(&text);
    let column = match kind {
        Some(Kind::Sass | Kind::Ptx) => Some(CudaDevice),
        Some(Kind::Amdgcn) => Some(HipDevice),
        Some(Kind::Host) if has(&["__hipRegister", "__hip_"]) => Some(HipHost),
        Some(Kind::Host) if has(&["__cudaRegister", "fatbinData"]) => Some(CudaHost),
        Some(Kind::Host) => match named_vendor.or(twin_vendor) {
            Some(Vendor::Hip) => Some(HipHost),
            None if has(&["AMD clang"]) => Some(HipHost),
            _ => Some(CudaHost),
        },
        Some(Kind::Source) => source_column(&text, named_vendor, twin_vendor),
        // An empty file, or a tool's message in place of a listing, has only its name to go by.
        Some(Kind::ToolMessage) | None => {
            match name.rsplit_once('.').map_or("", |(_, tag)| tag).to_lowercase().as_str() {
                "cu" if twin_vendor == Some(Vendor::Hip) => Some(HipSource),
                "cu" => Some(CudaSource),
                "hip" => Some(HipSource),
                "sass" | "ptx" => Some(CudaDevice),
                "amdgcn" => Some(HipDevice),
                tag => ColumnName::from_word(tag),
            }
        }
    };
    let is_fallback = kind == Some(Kind::Ptx) || extension_is(path, &HEADERS);
    let preference = if is_fallback { Preference::Fallback } else { Preference::Text };
    Ok(column.map(|column| Placed { path: name, column, preference, binary: None }))
}

/// HIPIFY's output may keep the name `.cu`, and a `.hip` file may be untranslated. Plain C++ has no column.
fn source_column(text: &str, named_vendor: Option<Vendor>, twin_vendor: Option<Vendor>) -> Option<ColumnName> {
    let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    let is_hip = has(&["hip/hip_", "hipMalloc", "hipLaunchKernel"]);
    let is_gpu_code = is_hip || named_vendor.is_some() || has(&["__global__", "__device__", "cuda"]);
    match (named_vendor, twin_vendor) {
        _ if !is_gpu_code => None,
        (Some(Vendor::Hip), _) | (_, Some(Vendor::Hip)) => Some(HipSource),
        (_, Some(Vendor::Cuda)) => Some(CudaSource),
        // A file for both vendors chooses its headers by a macro.
        (Some(Vendor::Cuda), None) if has(&["<cuda", "cudaMalloc", "__HIP"]) => Some(CudaSource),
        _ if is_hip => Some(HipSource),
        _ => Some(CudaSource),
    }
}
