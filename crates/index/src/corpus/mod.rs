//! The corpus-wide passes.

use crate::{Index, Result, TableInfo};

/// The tables that these passes write.
pub(crate) fn tables() -> Vec<TableInfo> {
    Vec::new()
}

/// Runs the passes on the current rayon pool. They read `index`, and add to it with [`Index::append`].
pub(crate) fn run(_index: &mut Index, _against: &[Index]) -> Result<()> {
    Ok(())
}
