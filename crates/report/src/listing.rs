//! The rows to drop.

use serde_json::json;
use warpwave_index::{Error, Index};

use crate::figures::contamination::{Shared, of_row};
use crate::figures::{duplicates, text};

/// A row's reasons are the checks that found an error, `duplicate` and `overlap`.
pub(crate) fn rows_to_drop<E: From<Error>>(
    index: &Index,
    overlaps: &[Shared],
    mut emit: impl FnMut(&str) -> Result<(), E>,
) -> Result<(), E> {
    let (_, dropped) = duplicates::read(index)?;
    for batch in index.scan("rows", &["row_id", "filename", "input", "input_row", "unusable_because"])? {
        let batch = batch?;
        let (filename, input, input_row) = (batch.texts("filename")?, batch.texts("input")?, batch.ints("input_row")?);
        let errors = batch.texts("unusable_because")?;
        for (at, &row_id) in batch.ints("row_id")?.values().iter().enumerate() {
            let mut reasons: Vec<&str> =
                text(errors, at).into_iter().flat_map(|it| it.split(',').map(str::trim)).collect();
            reasons.extend(dropped.has_row(row_id).then_some("duplicate"));
            reasons.extend(of_row(overlaps, row_id).first().map(|_| "overlap"));
            if !reasons.is_empty() {
                let row = json!({
                    "row_id": row_id,
                    "filename": text(filename, at),
                    "input": input.value(at),
                    "input_row": input_row.value(at),
                    "reasons": reasons,
                });
                emit(&row.to_string())?;
            }
        }
    }
    Ok(())
}
