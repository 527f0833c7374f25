//! An input's rows with all of their columns, as Arrow batches, for a command that writes rows out again.

mod json;
mod types;

use std::io;
use std::sync::Arc;

use arrow_array::{ArrayRef, LargeStringArray, RecordBatch, StringArray};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
pub(crate) use json::{array_of, type_of};
pub(crate) use types::{common_type, plain_type};
pub use types::{conform, merge_schemas};

/// Rows in a batch. They are few, since one row may hold many megabytes.
pub(crate) const BATCH_ROWS: usize = 16;

/// Every row of an input, in order. A row that cannot be read is null throughout.
pub struct WholeRows {
    /// The input's own columns.
    pub schema: SchemaRef,
    /// Its rows, in order.
    pub batches: Box<dyn Iterator<Item = io::Result<RecordBatch>>>,
}

impl WholeRows {
    /// Gathers the rows that `next_row` gives into batches. `column` makes one column of some rows.
    pub(crate) fn gather<R>(
        schema: Schema,
        mut next_row: impl FnMut() -> io::Result<Option<R>> + 'static,
        column: impl Fn(&[R], usize, &Field) -> ArrayRef + 'static,
    ) -> Self {
        let schema = Arc::new(schema);
        let batch_schema = schema.clone();
        let mut next_batch = move || {
            let rows =
                std::iter::from_fn(|| next_row().transpose()).take(BATCH_ROWS).collect::<io::Result<Vec<R>>>()?;
            if rows.is_empty() {
                return Ok(None);
            }
            let columns = batch_schema.fields().iter().enumerate().map(|(place, field)| column(&rows, place, field));
            RecordBatch::try_new(batch_schema.clone(), columns.collect()).map(Some).map_err(io::Error::other)
        };
        Self { schema, batches: Box::new(std::iter::from_fn(move || next_batch().transpose())) }
    }
}

pub(crate) fn text_schema<'a>(names: impl IntoIterator<Item = &'a str>) -> Schema {
    Schema::new(names.into_iter().map(|name| Field::new(name, DataType::Utf8, true)).collect::<Vec<_>>())
}

/// A column of strings, or of large strings. Bytes that are not UTF-8 become U+FFFD, as they did for the index.
pub fn text_array(values: impl Iterator<Item = Option<impl AsRef<[u8]>>>, kind: &DataType) -> ArrayRef {
    let texts = values.map(|value| value.map(|bytes| String::from_utf8_lossy(bytes.as_ref()).into_owned()));
    match kind {
        DataType::LargeUtf8 => Arc::new(texts.collect::<LargeStringArray>()),
        _ => Arc::new(texts.collect::<StringArray>()),
    }
}
