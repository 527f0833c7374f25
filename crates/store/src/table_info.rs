//! A table's definition, and its Arrow schema.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema, SchemaRef};
use serde_json::json;
use warpwave_schema::columns;
use warpwave_schema::table::{CarriedColumn, Column, ColumnType, Record};

columns! {
    /// The columns that every table starts with.
    struct Key {
        /// The row's key, the same in every table: its input's place in the manifest times 2³², plus its number there.
        pub row_id: i64,
        /// The row's `filename`, which need not be unique; null if the input has none.
        pub filename: Option<String>,
    }
}

/// One table's name, purpose and columns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableInfo {
    /// Its name, and its folder's.
    pub name: &'static str,
    /// What it holds.
    pub description: &'static str,
    /// All its columns, `row_id` and `filename` first.
    pub columns: Vec<Column>,
}

impl TableInfo {
    /// The table of these records.
    pub fn of<R: Record>() -> Self {
        let mut columns = Vec::new();
        <Key as warpwave_schema::table::Field>::describe("", "", false, &mut columns);
        columns.extend(R::columns());
        Self { name: R::TABLE, description: R::DESCRIPTION, columns }
    }

    /// The same with the user's columns at its end. One whose name is taken gets `carried_` before it.
    pub fn carrying(mut self, carried: &[CarriedColumn]) -> Self {
        for column in carried {
            let mut name = column.name.clone();
            while self.columns.iter().any(|own| own.name.eq_ignore_ascii_case(&name)) {
                name.insert_str(0, "carried_");
            }
            let description = format!("The user's own column `{}`.", column.name);
            self.columns.push(Column { name, kind: column.kind, nullable: true, description });
        }
        self
    }

    /// Its Arrow schema. The table and each field have a `description` in their metadata.
    pub fn schema(&self) -> SchemaRef {
        let described = |text: &str| HashMap::from([("description".to_owned(), text.to_owned())]);
        let fields = self.columns.iter().map(|column| {
            Field::new(&column.name, data_type(column.kind), column.nullable)
                .with_metadata(described(&column.description))
        });
        let mut metadata = described(self.description);
        metadata.insert("pandas".into(), self.pandas_types());
        Arc::new(Schema::new(fields.collect::<Vec<_>>()).with_metadata(metadata))
    }

    /// Without this, pandas turns integers into floats if one is null, and so rounds every hash.
    fn pandas_types(&self) -> String {
        let mut columns = Vec::new();
        for Column { name, kind, .. } in self.columns.iter().filter(|column| column.nullable) {
            let (pandas_type, numpy_type) = match kind {
                ColumnType::Int => ("int64", "Int64"),
                ColumnType::Bool => ("bool", "boolean"),
                _ => continue,
            };
            let name = json!(name);
            columns.push(format!(
                r#"{{"name":{name},"pandas_type":"{pandas_type}","numpy_type":"{numpy_type}","metadata":null}}"#
            ));
        }
        format!(r#"{{"index_columns":[],"column_indexes":[],"columns":[{}]}}"#, columns.join(","))
    }
}

pub(crate) fn data_type(kind: ColumnType) -> DataType {
    match kind {
        ColumnType::Bool => DataType::Boolean,
        ColumnType::Int => DataType::Int64,
        ColumnType::Float => DataType::Float64,
        ColumnType::Text => DataType::Utf8,
        ColumnType::Bytes => DataType::Binary,
    }
}
