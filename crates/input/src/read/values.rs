//! Any Arrow value as JSON.

use std::io;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, downcast_integer_array, downcast_temporal_array};
use arrow_schema::DataType;
use serde_json::Value as Json;

use super::column::ArrowColumn;

/// One value of a column. A date or a time is text in ISO 8601, in UTC. A decimal number is text too.
pub(crate) fn json_of(array: &ArrayRef, row: usize) -> io::Result<Json> {
    let items = |items: ArrayRef| (0..items.len()).map(|item| json_of(&items, item)).collect();
    let values = array.as_ref();
    Ok(match array.data_type() {
        _ if array.is_null(row) => Json::Null,
        DataType::Null => Json::Null,
        DataType::Boolean => array.as_boolean().value(row).into(),
        DataType::Float16 => f64::from(array.as_primitive::<Float16Type>().value(row)).into(),
        DataType::Float32 => f64::from(array.as_primitive::<Float32Type>().value(row)).into(),
        DataType::Float64 => array.as_primitive::<Float64Type>().value(row).into(),
        DataType::Decimal128(..) => array.as_primitive::<Decimal128Type>().value_as_string(row).into(),
        DataType::List(_) => return items(array.as_list::<i32>().value(row)),
        DataType::LargeList(_) => return items(array.as_list::<i64>().value(row)),
        DataType::FixedSizeList(..) => return items(array.as_fixed_size_list().value(row)),
        DataType::Map(..) => return items(std::sync::Arc::new(array.as_map().value(row))),
        DataType::Struct(fields) => {
            let entries = fields.iter().zip(array.as_struct().columns());
            let entry =
                |(field, column): (&arrow_schema::FieldRef, _)| Ok((field.name().clone(), json_of(column, row)?));
            Json::Object(entries.map(entry).collect::<io::Result<_>>()?)
        }
        DataType::Dictionary(..) => {
            let one = array.slice(row, 1);
            let dictionary = one.as_any_dictionary();
            return json_of(dictionary.values(), dictionary.normalized_keys()[0]);
        }
        kind @ (DataType::Date32
        | DataType::Date64
        | DataType::Timestamp(..)
        | DataType::Time32(_)
        | DataType::Time64(_)) => {
            downcast_temporal_array! {
                values => match kind {
                    DataType::Timestamp(..) => values.value_as_datetime(row).map(|time| format!("{time:?}")).into(),
                    DataType::Date32 | DataType::Date64 => values.value_as_date(row).map(|day| day.to_string()).into(),
                    _ => values.value_as_time(row).map(|time| time.to_string()).into(),
                },
                _ => Json::Null,
            }
        }
        kind if kind.is_primitive() => downcast_integer_array! {
            values => values.value(row).into(),
            _ => return Err(io::Error::other(format!("a column holds {kind}, which is not read; convert it to text"))),
        },
        _ => ArrowColumn::new(array)?.get(row).text().into(),
    })
}
