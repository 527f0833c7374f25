//! The input's own columns that a job takes along: which type each has, and its values as that type.

use std::io;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Schema};
use serde_json::Value as Json;
use warpwave_call::{Control, Error, Options, Result};
use warpwave_schema::table::{CarriedColumn, ColumnType};

use crate::input::Input;
use crate::layout::place;
use crate::read::json_of;
use crate::row::InputRow;
use crate::whole::exact_float;

/// Where each carried column is among `columns`.
pub fn carried_places(columns: &[&str], options: &Options) -> io::Result<Vec<Option<usize>>> {
    options.carry.iter().map(|name| place(columns, name)).collect()
}

/// The carried columns of one Arrow batch at a time.
pub struct CarriedValues {
    places: Vec<Option<usize>>,
    columns: Vec<Option<ArrayRef>>,
}

impl CarriedValues {
    /// For batches that have them at these places.
    pub fn new(places: Vec<Option<usize>>) -> Self {
        Self { places, columns: Vec::new() }
    }

    /// Goes on to the next batch.
    pub fn take(&mut self, batch: &RecordBatch) {
        self.columns = self.places.iter().map(|place| place.map(|place| batch.column(place).clone())).collect();
    }

    pub(crate) fn clear(&mut self) {
        self.columns.clear();
    }

    /// The values of a row of that batch.
    pub fn of(&self, row: usize) -> io::Result<Vec<Json>> {
        self.columns.iter().map(|column| column.as_ref().map_or(Ok(Json::Null), |it| json_of(it, row))).collect()
    }
}

/// The columns that `options` carries, each with a type that holds its values in all inputs. Of the Hub's files, only
/// the first is looked at.
pub fn carried_columns(inputs: &[Input], options: &Options, control: &mut Control) -> Result<Vec<CarriedColumn>> {
    if options.carry.is_empty() {
        return Ok(Vec::new());
    }
    let readable = || inputs.iter().filter(|input| input.skipped.is_none());
    let mut types = CarriedTypes::new(options);
    for input in readable().filter(|input| !input.is_remote()).chain(readable().find(|input| input.is_remote())) {
        control.check()?;
        let mut look = || {
            let corpus = input.open(options, control)?;
            input.guard(|| types.add(&corpus.whole_rows()?.schema))
        };
        match look() {
            Err(Error::Unreadable { .. }) if options.skip_unreadable => {}
            other => other?,
        }
    }
    types.columns()
}

/// What is known of the carried columns, from the schemas so far.
pub struct CarriedTypes<'a> {
    options: &'a Options,
    found: Vec<Found>,
    /// The first schema's columns, to name in an error.
    present: Option<String>,
}

#[derive(Clone, Copy, Default)]
struct Found {
    is_there: bool,
    /// Unset while all values are null.
    kind: Option<ColumnType>,
}

impl<'a> CarriedTypes<'a> {
    /// Before any schema.
    pub fn new(options: &'a Options) -> Self {
        Self { options, found: vec![Found::default(); options.carry.len()], present: None }
    }

    /// Takes in one input's schema.
    pub fn add(&mut self, schema: &Schema) -> io::Result<()> {
        let names: Vec<&str> = schema.fields().iter().map(|field| field.name().as_str()).collect();
        self.present.get_or_insert_with(|| names.join(", "));
        for (found, place) in self.found.iter_mut().zip(carried_places(&names, self.options)?) {
            let Some(place) = place else { continue };
            found.is_there = true;
            found.kind = match (found.kind, column_type(schema.field(place).data_type())) {
                (known, None) | (None, known) => known,
                (known, own) if known == own => known,
                (Some(ColumnType::Int | ColumnType::Float), Some(ColumnType::Int | ColumnType::Float)) => {
                    Some(ColumnType::Float)
                }
                _ => Some(ColumnType::Text),
            };
        }
        Ok(())
    }

    /// Fails if no schema had one of them.
    pub fn columns(self) -> Result<Vec<CarriedColumn>> {
        let column = |(name, found): (&String, &Found)| {
            if !found.is_there {
                let present = warpwave_formats::excerpt(self.present.as_deref().unwrap_or_default());
                return Err(Error::Usage(format!(
                    "no input has the column {name:?} for --carry; the first has {present}"
                )));
            }
            Ok(CarriedColumn { name: name.clone(), kind: found.kind.unwrap_or(ColumnType::Text) })
        };
        self.options.carry.iter().zip(&self.found).map(column).collect()
    }
}

/// The tables are flat and signed, so whatever is no truth value or signed number becomes text.
fn column_type(kind: &DataType) -> Option<ColumnType> {
    match kind {
        DataType::Null => None,
        DataType::Dictionary(_, values) => column_type(values),
        DataType::Boolean => Some(ColumnType::Bool),
        _ if kind.is_integer() && *kind != DataType::UInt64 => Some(ColumnType::Int),
        _ if kind.is_floating() => Some(ColumnType::Float),
        _ => Some(ColumnType::Text),
    }
}

/// A value as text: a string as it is, a list of strings with commas between them, and anything else as JSON.
pub fn as_text(value: &Json) -> Option<String> {
    let words = value.as_array().and_then(|items| items.iter().map(Json::as_str).collect::<Option<Vec<_>>>());
    match value {
        Json::Null => None,
        Json::String(text) => Some(text.clone()),
        _ => Some(words.map_or_else(|| value.to_string(), |words| words.join(","))),
    }
}

impl InputRow {
    /// Its value for each of the carried `columns`, or why a column's type does not hold it.
    pub fn carried(&self, columns: &[CarriedColumn]) -> Result<Vec<Json>, String> {
        let typed = |(place, CarriedColumn { name, kind }): (usize, &CarriedColumn)| {
            let value = self.carried.get(place).unwrap_or(&Json::Null);
            let typed = match kind {
                _ if value.is_null() => Some(Json::Null),
                ColumnType::Bool => value.as_bool().map(Json::from),
                ColumnType::Int => value.as_i64().map(Json::from),
                ColumnType::Float => value.as_i64().map_or(value.as_f64(), exact_float).map(Json::from),
                ColumnType::Text | ColumnType::Bytes => as_text(value).map(Json::from),
            };
            typed.ok_or_else(|| {
                let shown = warpwave_formats::excerpt(&value.to_string()).to_string();
                format!("its column {name:?} has {shown}, which its type elsewhere does not hold; give it one type")
            })
        };
        columns.iter().enumerate().map(typed).collect()
    }
}
