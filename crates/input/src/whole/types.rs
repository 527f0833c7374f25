//! One schema for inputs whose columns differ, and columns converted to it.

use std::io;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, Float64Array, Int64Array, ListArray, StructArray, new_null_array};
use arrow_schema::{DataType, Field, Fields, Schema};

use super::text_array;
use crate::read::ArrowColumn;
use crate::row::Value;

/// The type that a column is written with. Views and dictionaries are only ways to hold text in memory.
pub(crate) fn plain_type(kind: &DataType) -> DataType {
    match kind {
        DataType::Utf8View => DataType::Utf8,
        DataType::Dictionary(_, values) if values.is_string() => plain_type(values),
        other => other.clone(),
    }
}

fn is_number(kind: &DataType) -> bool {
    (kind.is_integer() && *kind != DataType::UInt64) || kind.is_floating()
}

/// A type that holds the values of both, if there is one.
pub(crate) fn common_type(a: &DataType, b: &DataType) -> Option<DataType> {
    let has_text_form = |kind: &DataType| kind.is_string() || is_number(kind) || *kind == DataType::Boolean;
    match (plain_type(a), plain_type(b)) {
        (a, b) if a == b => Some(a),
        (DataType::Null, other) | (other, DataType::Null) => Some(other),
        (DataType::List(a), DataType::List(b)) => {
            Some(DataType::new_list(common_type(a.data_type(), b.data_type())?, true))
        }
        (DataType::Struct(a), DataType::Struct(b)) => common_fields(&a, &b).ok().map(DataType::Struct),
        (a, b) if is_number(&a) && is_number(&b) => {
            Some(if a.is_integer() && b.is_integer() { DataType::Int64 } else { DataType::Float64 })
        }
        (a, b) => (has_text_form(&a) && has_text_form(&b)).then_some(DataType::Utf8),
    }
}

/// The fields of `earlier`, then the new ones of `later`. The error is a field that has two unlike types.
fn common_fields(earlier: &Fields, later: &Fields) -> Result<Fields, String> {
    let mut fields: Vec<Field> = earlier.iter().map(|field| field.as_ref().clone().with_nullable(true)).collect();
    for field in later {
        let (name, kind) = (field.name(), field.data_type());
        match fields.iter_mut().find(|known| known.name() == name) {
            Some(known) => {
                let clash =
                    || format!("its column {name:?} holds {kind}, and an earlier input's {}", known.data_type());
                known.set_data_type(common_type(known.data_type(), kind).ok_or_else(clash)?);
            }
            None => fields.push(field.as_ref().clone().with_data_type(plain_type(kind)).with_nullable(true)),
        }
    }
    Ok(fields.into())
}

/// A schema with the columns of both. It keeps the features of `datasets`, such as class names, if both have the same.
pub fn merge_schemas(earlier: Option<&Schema>, later: &Schema) -> io::Result<Schema> {
    const FEATURES: &str = "huggingface";
    if let Some(field) =
        later.fields().iter().find(|it| later.fields().iter().filter(|other| other.name() == it.name()).count() > 1)
    {
        return Err(io::Error::other(format!("it has two columns called {:?}; drop or rename one", field.name())));
    }
    let fields = common_fields(&earlier.map(|schema| schema.fields().clone()).unwrap_or_default(), later.fields());
    let fields = fields.map_err(|clash| io::Error::other(format!("{clash}; index the two apart")))?;
    let features = later.metadata().get(FEATURES);
    let features = features.filter(|_| earlier.is_none_or(|earlier| earlier.metadata().get(FEATURES) == features));
    let metadata: std::collections::HashMap<_, _> =
        features.map(|it| (FEATURES.to_owned(), it.clone())).into_iter().collect();
    Ok(Schema::new_with_metadata(fields, metadata))
}

/// A column of `rows` values as the type that [`merge_schemas`] chose for it. One that the input lacks is null.
pub fn conform(array: Option<&ArrayRef>, rows: usize, kind: &DataType) -> io::Result<ArrayRef> {
    let Some(array) = array.filter(|array| *array.data_type() != DataType::Null) else {
        return Ok(new_null_array(kind, rows));
    };
    match kind {
        _ if array.data_type() == kind => Ok(array.clone()),
        DataType::List(item) => {
            let (_, offsets, values, nulls) = array.as_list::<i32>().clone().into_parts();
            let values = conform(Some(&values), values.len(), item.data_type())?;
            Ok(Arc::new(ListArray::try_new(item.clone(), offsets, values, nulls).map_err(io::Error::other)?))
        }
        DataType::Struct(fields) => {
            let array = array.as_struct();
            let columns =
                fields.iter().map(|field| conform(array.column_by_name(field.name()), rows, field.data_type()));
            let array =
                StructArray::try_new(fields.clone(), columns.collect::<io::Result<_>>()?, array.nulls().cloned());
            Ok(Arc::new(array.map_err(io::Error::other)?))
        }
        _ => {
            let column = ArrowColumn::new(array)?;
            let values = (0..rows).map(|row| column.get(row));
            let number = |value| if let Value::Scalar(text) = value { Some(text) } else { None };
            Ok(match kind {
                DataType::Int64 => Arc::new(values.map(|it| number(it)?.parse().ok()).collect::<Int64Array>()),
                DataType::Float64 => Arc::new(values.map(|it| number(it)?.parse().ok()).collect::<Float64Array>()),
                _ => text_array(values.map(Value::into_bytes), kind),
            })
        }
    }
}
