//! Reads rows from an index's inputs, without a download.

use std::collections::BTreeMap;
use std::path::PathBuf;

use warpwave_call::{Error, Result};
use warpwave_input::{Input, InputRow, row_id};
use warpwave_schema::ColumnName;
use warpwave_store::Index;

/// Fails for a file of the Hub that is not in the cache, since fetching it would take the network and write to disk.
pub(crate) fn check_at_hand(input: &Input) -> Result<()> {
    let cause = "is not in the Hugging Face cache; download it, for example with `hf download`";
    if input.is_at_hand() { Ok(()) } else { Err(Error::InputChanged { input: input.address(), cause: cause.into() }) }
}

/// A row may lack all cells but `cells`. Inputs are looked for where they were indexed, and then in `moved_to`.
pub(crate) fn read_rows(
    index: &Index,
    row_ids: &[i64],
    cells: &[ColumnName],
    moved_to: &[PathBuf],
) -> Result<BTreeMap<i64, InputRow>> {
    for (place, input) in index.manifest().inputs.iter().enumerate() {
        if row_ids.iter().any(|id| (row_id(place, 0)..row_id(place + 1, 0)).contains(id)) {
            check_at_hand(input)?;
        }
    }
    let mut rows = BTreeMap::new();
    index.read_cells(row_ids, cells, moved_to, |row_id, row| {
        rows.insert(row_id, row);
        Ok::<_, Error>(())
    })?;
    Ok(rows)
}
