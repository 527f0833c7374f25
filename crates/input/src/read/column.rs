//! The values of an Arrow column, whichever of Arrow's many types it has.

use std::io;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, downcast_primitive_array};
use arrow_schema::DataType;
use bytes::Bytes;

use crate::row::Value;

/// An Arrow column that is not nested.
pub struct ArrowColumn {
    array: ArrayRef,
    /// Set for a dictionary: each row's place in `values`.
    keys: Option<Vec<usize>>,
    values: ArrayRef,
}

impl ArrowColumn {
    /// Takes a column of a batch.
    pub fn new(array: &ArrayRef) -> io::Result<Self> {
        let dictionary = array.as_any_dictionary_opt();
        let values = dictionary.map_or(array, |dictionary| dictionary.values()).clone();
        if values.data_type().is_nested() {
            return Err(io::Error::other("a column holds lists or structs, not text"));
        }
        // Every key of an empty dictionary is null.
        let keys = dictionary.filter(|_| !values.is_empty()).map(|dictionary| dictionary.normalized_keys());
        Ok(Self { array: array.clone(), keys, values })
    }

    /// Its value in one row.
    pub fn get(&self, row: usize) -> Value {
        let (values, place) = (self.values.as_ref(), self.keys.as_ref().map_or(row, |keys| keys[row]));
        if self.array.is_null(row) || values.is_null(place) {
            return Value::Null;
        }
        let text = |bytes: &[u8]| Value::Text(Bytes::copy_from_slice(bytes));
        downcast_primitive_array! {
            values => Value::Scalar(format!("{:?}", values.value(place))),
            DataType::Null => Value::Null,
            DataType::Boolean => Value::Scalar(values.as_boolean().value(place).to_string()),
            DataType::Utf8 => text(values.as_string::<i32>().value(place).as_bytes()),
            DataType::LargeUtf8 => text(values.as_string::<i64>().value(place).as_bytes()),
            DataType::Utf8View => text(values.as_string_view().value(place).as_bytes()),
            DataType::Binary => text(values.as_binary::<i32>().value(place)),
            DataType::LargeBinary => text(values.as_binary::<i64>().value(place)),
            DataType::BinaryView => text(values.as_binary_view().value(place)),
            DataType::FixedSizeBinary(_) => text(values.as_fixed_size_binary().value(place)),
            other => Value::Unreadable(format!("it holds {other}, not text")),
        }
    }
}
