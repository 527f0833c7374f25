//! One type for columns whose types differ, and columns converted to it.

use std::io;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, Float64Array, Int64Array, ListArray, StructArray, new_null_array};
use arrow_schema::{DataType, Field, Fields};

use super::{ROUNDED, text_array};
use crate::read::ArrowColumn;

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
pub(super) fn common_fields(earlier: &Fields, later: &Fields) -> Result<Fields, String> {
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

/// Parquet has no struct without fields, so a JSON object that is always empty is written as the text `{}`.
pub(super) fn storable(field: &Field) -> Field {
    field.clone().with_data_type(match field.data_type() {
        DataType::Struct(fields) if fields.is_empty() => DataType::Utf8,
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(|field| storable(field)).collect()),
        DataType::List(item) => DataType::List(Arc::new(storable(item))),
        other => other.clone(),
    })
}

/// The float that equals an integer, if one does.
pub(crate) fn exact_float(integer: i64) -> Option<f64> {
    Some(integer as f64).filter(|&float| float as i128 == i128::from(integer))
}

/// A column of `rows` values as a type that [`common_type`] found for it. One that the input lacks is null.
pub(crate) fn conform(array: Option<&ArrayRef>, rows: usize, kind: &DataType) -> io::Result<ArrayRef> {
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
        DataType::Utf8 if matches!(array.data_type(), DataType::Struct(_)) => {
            Ok(text_array((0..rows).map(|row| array.is_valid(row).then_some("{}")), kind))
        }
        // The shortest digits that name a narrow float name another wide one, so these do not go by way of text.
        DataType::Float64 if *array.data_type() == DataType::Float32 => {
            Ok(Arc::new(array.as_primitive::<Float32Type>().unary::<_, Float64Type>(f64::from)))
        }
        DataType::Float64 if *array.data_type() == DataType::Float16 => {
            Ok(Arc::new(array.as_primitive::<Float16Type>().unary::<_, Float64Type>(f64::from)))
        }
        _ => {
            let column = ArrowColumn::new(array)?;
            let texts = (0..rows).map(|row| column.get(row).text());
            let integers = texts.clone().map(|text| text?.parse().ok());
            let float = |integer| exact_float(integer).ok_or_else(|| io::Error::other(ROUNDED));
            Ok(match kind {
                DataType::Int64 => Arc::new(integers.collect::<Int64Array>()),
                DataType::Float64 => {
                    Arc::new(integers.map(|it| it.map(float).transpose()).collect::<io::Result<Float64Array>>()?)
                }
                _ => text_array(texts, kind),
            })
        }
    }
}
