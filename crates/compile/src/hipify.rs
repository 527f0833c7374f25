//! Makes a HIP twin for a CUDA source and its headers, in the output folder.

use std::path::Path;

use warpwave_input::Include;
use warpwave_toolchain::{Failure, Limits, Tool};

/// The folder of the output that holds the twins, laid out like the sources.
const FOLDER: &str = "hipified";

/// The path of a source's twin in the output.
pub(crate) fn source_path(source: &str) -> String {
    format!("{FOLDER}/{}.hip", source.strip_suffix(".cu").unwrap_or(source))
}

/// The translated headers of a source.
pub(crate) fn headers(originals: &[Include]) -> Vec<Include> {
    originals
        .iter()
        .map(|header| Include { name: header.name.clone(), path: format!("{FOLDER}/{}", header.path) })
        .collect()
}

/// The translation of one file. `flags` are its macros and include folders, which only hipify-clang needs.
pub(crate) fn translate(hipify: &Tool, file: &Path, flags: &[String], limits: &Limits) -> Result<Vec<u8>, Failure> {
    // It works on a copy, since some of its options would rewrite its input.
    let scratch = tempfile::tempdir()?;
    let name = format!("./{}", file.file_name().unwrap_or_default().to_string_lossy());
    std::fs::copy(file, scratch.path().join(&name))?;
    if !hipify.name().contains("clang") {
        return hipify.run(&[name], scratch.path(), limits).map(String::into_bytes);
    }
    let home = format!("-I{}", file.parent().unwrap_or(file).display());
    let own = [name, "-o".into(), "translated".into(), "--".into(), "-x".into(), "cuda".into(), home];
    hipify.run(&[&own, flags].concat(), scratch.path(), limits)?;
    Ok(std::fs::read(scratch.path().join("translated"))?)
}
