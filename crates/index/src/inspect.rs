//! One listing or source on its own.

pub use warpwave_analysis::{Definition, InspectError, Inspection};
pub use warpwave_formats::limits::CELL_BYTES as MOST_BYTES;

/// Parses and measures a file's bytes. Their kind is told from their content.
pub fn inspect(content: &[u8]) -> Result<Inspection, InspectError> {
    warpwave_analysis::inspect(&warpwave_formats::decode(content).0)
}
