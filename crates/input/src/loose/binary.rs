//! Which of a binary's architectures goes into its row.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use warpwave_call::{Error, Options, Result};
use warpwave_schema::record::Vendor;
use warpwave_toolchain::{Binary, is_same_arch, newest_arch, vendor_of_arch};

/// The one of a vendor's `archs` that `--arch` names, or the newest if it names none of that vendor.
pub(super) fn choose_arch(archs: &[String], vendor: Vendor, options: &Options) -> Option<String> {
    let named: Vec<&String> = options.archs.iter().filter(|arch| vendor_of_arch(arch) == Some(vendor)).collect();
    let is_wanted = |arch: &&str| named.is_empty() || named.iter().any(|wanted| is_same_arch(wanted, arch));
    newest_arch(archs.iter().map(String::as_str).filter(is_wanted)).map(String::from)
}

/// A binary's code for one architecture.
pub(super) struct BinaryChoice {
    pub vendor: Vendor,
    pub arch: String,
    /// Its other architectures.
    pub others: Vec<String>,
    /// Whether it also fills `cuda_host`.
    pub has_fatbin: bool,
}

/// `None` for a file without device code. It fails if its code cannot be listed, or has no wanted architecture.
pub(super) fn choose(path: &Path, options: &Options) -> io::Result<Option<BinaryChoice>> {
    let Some(binary) = Binary::open(path)? else { return Ok(None) };
    binary.disassembler().map_err(|missing| io::Error::other(format!("it is a binary, and {missing}")))?;
    let mut archs = binary.archs();
    let arch = choose_arch(&archs, binary.vendor(), options).ok_or_else(|| {
        io::Error::other(format!("it has code for {}, and --arch names none of that", archs.join(", ")))
    })?;
    archs.retain(|other| *other != arch);
    Ok(Some(BinaryChoice { vendor: binary.vendor(), arch, others: archs, has_fatbin: binary.has_fatbin() }))
}

/// Fails for a binary that was named by itself and cannot be read. In a folder, a note leaves it out.
pub(crate) fn check_named(path: &Path, options: &Options) -> Result<()> {
    let unreadable =
        |cause: io::Error| Error::Unreadable { input: path.display().to_string(), cause: cause.to_string() };
    match choose(path, options) {
        Err(cause) if !options.skip_unreadable => Err(unreadable(cause)),
        _ => Ok(()),
    }
}

/// Says which architectures were passed over.
pub(super) fn note_on_archs(taken: &BTreeSet<String>, others: &BTreeSet<String>) -> Option<String> {
    let list = |archs: &BTreeSet<String>| archs.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
    (!others.is_empty())
        .then(|| format!("taking the code for {}; --arch chooses {} instead", list(taken), list(others)))
}
