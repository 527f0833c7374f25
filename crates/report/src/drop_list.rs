//! The rows to drop.

use serde_json::json;
use warpwave_call::Error;
use warpwave_schema::projection;
use warpwave_store::IndexedRow;

use crate::study::Study;

projection! {
    struct DroppableRow from IndexedRow {
        row_id: i64,
        filename: Option<String>,
        input: String,
        input_row: i64,
        unusable_because: Option<String>,
    }
}

/// A row's reasons are the checks that found an error, `duplicate` and `overlap`.
pub(crate) fn rows_to_drop<E: From<Error>>(
    study: &Study,
    mut emit: impl FnMut(&str) -> Result<(), E>,
) -> Result<(), E> {
    for row in study.index.records::<DroppableRow>()? {
        let row = row?;
        let reasons = study.fates.survival.reasons(row.row_id, row.unusable_because.as_deref());
        if !reasons.is_empty() {
            let row = json!({
                "row_id": row.row_id,
                "filename": row.filename,
                "input": row.input,
                "input_row": row.input_row,
                "reasons": reasons,
            });
            emit(&row.to_string())?;
        }
    }
    Ok(())
}
