//! JSON values as Arrow columns. The `arrow-json` crate would add a dozen crates to the build for this.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int64Array, ListArray, NullArray, StructArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field};
use serde_json::Value as Json;

use super::types::exact_float;
use super::{common_type, text_array};

/// An object with more keys than this is a map rather than a record, and is kept as JSON text.
const STRUCT_FIELDS: usize = 256;

/// A string that starts with this noncharacter stands for a number that [`Json`] cannot hold: `NaN`, an infinity, or an
/// integer of more than 64 bits.
pub(crate) const NUMBER_MARK: &str = "\u{10ffff}";

fn marked_number(value: &Json) -> Option<&str> {
    value.as_str()?.strip_prefix(NUMBER_MARK)
}

/// The type of a column that has the type `known` so far, and now meets `value`. Text can hold any value, as JSON.
pub(crate) fn type_of(value: &Json, known: &DataType) -> DataType {
    let own = match value {
        Json::Null => DataType::Null,
        // pandas writes it for a missing value of any type.
        _ if marked_number(value) == Some("NaN") => DataType::Null,
        _ if marked_number(value).is_some_and(|number| number.ends_with("Infinity")) => DataType::Float64,
        Json::Bool(_) => DataType::Boolean,
        Json::Number(number) if number.is_i64() => DataType::Int64,
        Json::Number(number) if number.is_f64() => DataType::Float64,
        Json::Number(_) | Json::String(_) => DataType::Utf8,
        Json::Array(items) => {
            DataType::new_list(items.iter().fold(DataType::Null, |known, item| type_of(item, &known)), true)
        }
        Json::Object(object) if object.len() > STRUCT_FIELDS => DataType::Utf8,
        Json::Object(object) => {
            let field = |(key, value): (&String, &Json)| Field::new(key, type_of(value, &DataType::Null), true);
            DataType::Struct(object.iter().map(field).collect())
        }
    };
    let is_map = |kind: &DataType| matches!(kind, DataType::Struct(fields) if fields.len() > STRUCT_FIELDS);
    common_type(known, &own).filter(|kind| !is_map(kind)).unwrap_or(DataType::Utf8)
}

/// JSON values as a column of a type that holds them.
pub fn array_of(values: &[&Json], kind: &DataType) -> ArrayRef {
    let each = values.iter().copied();
    match kind {
        DataType::Null => Arc::new(NullArray::new(values.len())),
        DataType::Boolean => Arc::new(each.map(Json::as_bool).collect::<BooleanArray>()),
        DataType::Int64 => Arc::new(each.map(Json::as_i64).collect::<Int64Array>()),
        DataType::Float64 => {
            let float = |value: &Json| value.as_f64().or_else(|| marked_number(value)?.parse().ok());
            Arc::new(each.map(float).collect::<Float64Array>())
        }
        DataType::List(item) => {
            let lengths = OffsetBuffer::from_lengths(each.clone().map(|value| value.as_array().map_or(0, Vec::len)));
            let items: Vec<&Json> = each.clone().filter_map(Json::as_array).flatten().collect();
            let present: NullBuffer = each.map(Json::is_array).collect();
            Arc::new(ListArray::new(item.clone(), lengths, array_of(&items, item.data_type()), Some(present)))
        }
        DataType::Struct(fields) => {
            let column = |field: &Arc<Field>| {
                array_of(&each.clone().map(|value| &value[field.name()]).collect::<Vec<_>>(), field.data_type())
            };
            let columns = fields.iter().map(column).collect();
            let present = Some(each.map(Json::is_object).collect());
            let array = StructArray::try_new_with_length(fields.clone(), columns, present, values.len());
            Arc::new(array.expect("each column has its field's type, and a value for each row"))
        }
        _ => text_array(each.map(text_of), kind),
    }
}

/// A string as it is, and any other value as JSON.
fn text_of(value: &Json) -> Option<String> {
    match (value, marked_number(value)) {
        (Json::Null, _) | (_, Some("NaN")) => None,
        (_, Some(number)) => Some(number.into()),
        (Json::String(text), None) => Some(text.clone()),
        _ => {
            let json = value.to_string();
            let marked = format!("\"{NUMBER_MARK}");
            let mut stretches = json.split(&marked);
            let first = stretches.next().map(String::from);
            Some(first.into_iter().chain(stretches.map(|stretch| stretch.replacen('"', "", 1))).collect())
        }
    }
}

/// Whether a column of this type would round an integer in `value`.
pub(crate) fn is_rounded(value: &Json, kind: &DataType) -> bool {
    match (value, kind) {
        (_, DataType::Float64) => value.as_i64().is_some_and(|integer| exact_float(integer).is_none()),
        (Json::Array(items), DataType::List(item)) => items.iter().any(|one| is_rounded(one, item.data_type())),
        (_, DataType::Struct(fields)) => fields.iter().any(|field| is_rounded(&value[field.name()], field.data_type())),
        _ => false,
    }
}
