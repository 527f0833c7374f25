//! Blanks e-mail addresses, and users' names in home paths, in every value that can hold text.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, BinaryArray, BinaryViewArray, FixedSizeBinaryArray, LargeBinaryArray, LargeStringArray,
    RecordBatch, StringArray, StringViewArray, make_array,
};
use arrow_schema::{ArrowError, DataType, Schema};
use warpwave_analysis::checks::personal::{blank, email_addresses, home_paths};
use warpwave_call::{Error, Result};

use super::summary::Redactions;

/// Compressed bytes spell a short address by chance about once in 30 MB, and one of this length all but never.
const SHORTEST_ADDRESS_IN_BINARY: usize = 12;

/// Fails if the schema itself names somebody, as that of JSON objects does whose keys are addresses or paths.
pub(super) fn check_schema(schema: &Schema) -> Result<()> {
    let is_personal = |shown: String| text(&shown, &mut Redactions::default()) != shown;
    let place = match schema.fields().iter().find(|field| is_personal(format!("{field:?}"))) {
        Some(field) => format!("the name, keys or metadata of the column {:?}", field.name()),
        None if is_personal(format!("{:?}", schema.metadata())) => "the features that `datasets` stored".into(),
        None => return Ok(()),
    };
    let cause = format!("an e-mail address or a home path is in {place}, where it cannot be blanked; remove it there");
    Err(Error::Unreadable { input: "the rows for --redact".into(), cause })
}

pub(super) fn rows(rows: &RecordBatch, counts: &mut Redactions) -> Result<RecordBatch, ArrowError> {
    let columns = rows.columns().iter().map(|array| column(array, counts)).collect::<Result<_, _>>()?;
    RecordBatch::try_new(rows.schema(), columns)
}

fn column(array: &ArrayRef, counts: &mut Redactions) -> Result<ArrayRef, ArrowError> {
    macro_rules! each {
        ($values:expr, $redact:ident) => {
            $values.iter().map(|value| value.map(|value| $redact(value, counts)))
        };
    }
    Ok(match array.data_type() {
        DataType::Utf8 => Arc::new(StringArray::from_iter(each!(array.as_string::<i32>(), text))),
        DataType::LargeUtf8 => Arc::new(LargeStringArray::from_iter(each!(array.as_string::<i64>(), text))),
        DataType::Utf8View => Arc::new(StringViewArray::from_iter(each!(array.as_string_view(), text))),
        DataType::Binary => Arc::new(BinaryArray::from_iter(each!(array.as_binary::<i32>(), bytes))),
        DataType::LargeBinary => Arc::new(LargeBinaryArray::from_iter(each!(array.as_binary::<i64>(), bytes))),
        DataType::BinaryView => Arc::new(BinaryViewArray::from_iter(each!(array.as_binary_view(), bytes))),
        &DataType::FixedSizeBinary(size) => {
            let values = each!(array.as_fixed_size_binary(), bytes);
            Arc::new(FixedSizeBinaryArray::try_from_sparse_iter_with_size(values, size)?)
        }
        // Any other type holds text only in its children: structs, lists, maps, dictionaries and unions.
        _ => {
            let data = array.to_data();
            let children =
                data.child_data().iter().map(|child| Ok(column(&make_array(child.clone()), counts)?.to_data()));
            let children = children.collect::<Result<_, ArrowError>>()?;
            make_array(data.into_builder().child_data(children).build()?)
        }
    })
}

pub(super) fn text(text: &str, counts: &mut Redactions) -> String {
    String::from_utf8(redacted(text.as_bytes(), 0, counts)).expect("whole characters were replaced by ASCII")
}

/// A value with a zero byte is a binary, of which only the stretches of UTF-8 are text.
fn bytes(bytes: &[u8], counts: &mut Redactions) -> Vec<u8> {
    if !bytes.contains(&0) {
        return redacted(bytes, 0, counts);
    }
    let mut all = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        all.extend(redacted(chunk.valid().as_bytes(), SHORTEST_ADDRESS_IN_BINARY, counts));
        all.extend(chunk.invalid());
    }
    all
}

fn redacted(text: &[u8], shortest_address: usize, counts: &mut Redactions) -> Vec<u8> {
    let mut redacted = text.to_vec();
    for address in email_addresses(text).filter(|address| address.len() >= shortest_address) {
        blank(&mut redacted[address], b'x');
        counts.email_addresses += 1;
    }
    // The check passes over a name that starts with an underscore.
    for path in home_paths(text) {
        blank(&mut redacted[path.user], b'_');
        counts.home_paths += 1;
    }
    redacted
}
