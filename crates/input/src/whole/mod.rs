//! An input's rows with all of their columns, as Arrow batches, for a command that writes rows out again.

mod columns;
mod json;
mod types;

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use arrow_array::builder::GenericStringBuilder;
use arrow_array::{ArrayRef, OffsetSizeTrait, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
pub use columns::CommonColumns;
pub use json::array_of;
pub(crate) use json::{NUMBER_MARK, is_rounded, type_of};
pub(crate) use types::{common_type, conform, exact_float, plain_type};

/// Rows in a batch. They are few, since one row may hold many megabytes.
pub(crate) const BATCH_ROWS: usize = 16;

/// Every row of an input, in order. A row that cannot be read is null throughout.
pub struct WholeRows {
    /// The input's own columns.
    pub schema: SchemaRef,
    /// Its rows, in order.
    pub batches: Box<dyn Iterator<Item = io::Result<WholeBatch>>>,
}

/// Some rows of an input.
pub struct WholeBatch {
    /// The rows.
    pub records: RecordBatch,
    /// The values that `records` does not hold as the input has them.
    pub losses: Vec<Loss>,
}

/// A value that its column's type cannot hold.
pub struct Loss {
    /// Its row in the batch.
    pub row: usize,
    /// Its column.
    pub column: String,
    /// What the value is, and what to do about it.
    pub cause: &'static str,
}

pub(crate) const NOT_UTF8: &str = "bytes that are not UTF-8; convert the input to UTF-8, or if they are in a source or \
    a listing, leave such rows out with --drop-findings invalid_utf8";
pub(crate) const ROUNDED: &str = "an integer that would be rounded, because the column has fractions elsewhere; give \
    the column one type in all rows and inputs";

impl Loss {
    pub(crate) fn new(row: usize, column: &Field, cause: &'static str) -> Self {
        Self { row, column: column.name().clone(), cause }
    }
}

impl WholeRows {
    /// Gathers the rows that `next_row` gives into batches. `column` makes one column of some rows.
    pub(crate) fn gather<R>(
        schema: Schema,
        mut next_row: impl FnMut() -> io::Result<Option<R>> + 'static,
        column: impl Fn(&[R], usize, &Field, &mut Vec<Loss>) -> ArrayRef + 'static,
    ) -> Self {
        let schema = Arc::new(schema);
        let batch_schema = schema.clone();
        let mut next_batch = move || {
            let rows =
                std::iter::from_fn(|| next_row().transpose()).take(BATCH_ROWS).collect::<io::Result<Vec<R>>>()?;
            if rows.is_empty() {
                return Ok(None);
            }
            let mut losses = Vec::new();
            let fields = batch_schema.fields().iter().enumerate();
            let columns = fields.map(|(place, field)| column(&rows, place, field, &mut losses)).collect();
            let records = RecordBatch::try_new(batch_schema.clone(), columns).map_err(io::Error::other)?;
            Ok(Some(WholeBatch { records, losses }))
        };
        Self { schema, batches: Box::new(std::iter::from_fn(move || next_batch().transpose())) }
    }
}

pub(crate) fn text_schema<'a>(names: impl IntoIterator<Item = &'a str>) -> Schema {
    Schema::new(names.into_iter().map(|name| Field::new(name, DataType::Utf8, true)).collect::<Vec<_>>())
}

/// A column of text. Bytes that are not UTF-8 become U+FFFD, as they did for the index, and are noted as lost.
pub(crate) fn text_column(
    values: impl Iterator<Item = Option<impl AsRef<[u8]>>>,
    column: &Field,
    losses: &mut Vec<Loss>,
) -> ArrayRef {
    let values: Vec<_> = values.collect();
    let texts: Vec<_> =
        values.iter().map(|value| Some(warpwave_formats::lossy_utf8(value.as_ref()?.as_ref()))).collect();
    let replaced = (0..texts.len()).filter(|&row| matches!(texts[row], Some(Cow::Owned(_))));
    losses.extend(replaced.map(|row| Loss::new(row, column, NOT_UTF8)));
    text_array(texts.into_iter(), column.data_type())
}

/// Strings, or large strings.
fn text_array(texts: impl Iterator<Item = Option<impl AsRef<str>>>, kind: &DataType) -> ArrayRef {
    fn of<Offset: OffsetSizeTrait>(texts: Vec<Option<impl AsRef<str>>>) -> ArrayRef {
        let bytes = texts.iter().flatten().map(|text| text.as_ref().len()).sum();
        let mut array = GenericStringBuilder::<Offset>::with_capacity(texts.len(), bytes);
        array.extend(texts);
        Arc::new(array.finish())
    }

    match kind {
        DataType::LargeUtf8 => of::<i64>(texts.collect()),
        _ => of::<i32>(texts.collect()),
    }
}
