//! One listing, source or binary on its own.

use std::io;

pub use warpwave_analysis::{Definition, InspectError, Inspection};
pub use warpwave_formats::limits::CELL_BYTES as MOST_BYTES;
use warpwave_toolchain::{Binary, is_same_arch};

/// What [`inspect`] takes of a binary.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The architectures to list; all of them if empty.
    pub archs: Vec<String>,
}

/// Parses and measures a file's bytes. Their kind is told from their content. A binary needs its vendor's disassembler.
pub fn inspect(content: &[u8], options: &Options) -> Result<Inspection, InspectError> {
    if content.len() > MOST_BYTES {
        return Err(InspectError::TooLarge);
    }
    match disassemble(content, options).map_err(|cause| InspectError::Disassembly(cause.to_string()))? {
        Some(listing) => warpwave_analysis::inspect(&listing),
        None => warpwave_analysis::inspect(&warpwave_formats::decode(content).0),
    }
}

/// `None` if it is no binary with device code.
fn disassemble(content: &[u8], options: &Options) -> io::Result<Option<String>> {
    let Some(binary) = Binary::parse(content)? else { return Ok(None) };
    let archs = binary.archs();
    let is_wanted =
        |arch: &&String| options.archs.is_empty() || options.archs.iter().any(|wanted| is_same_arch(wanted, arch));
    let listings: Vec<String> =
        archs.iter().filter(is_wanted).map(|arch| binary.listing(arch)).collect::<io::Result<_>>()?;
    if listings.is_empty() {
        return Err(io::Error::other(format!("it has code for {}, and --arch names none of that", archs.join(", "))));
    }
    Ok(Some(listings.concat()))
}
