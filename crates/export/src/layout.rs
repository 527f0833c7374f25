//! An example in the layouts that trainers and inference servers read.

use arrow_schema::{DataType, Field as ArrowField, Fields, Schema};
use serde_json::{Map, Value, json};
use warpwave_schema::table::{CarriedColumn, Column, ColumnType, Field};
use warpwave_store::{RowKey, TableInfo};

use crate::example::Example;
use crate::options::{Format, Options};

/// The columns that some layout adds, with their meanings.
const ADDED: [(Format, &str, &str); 12] = [
    (Format::Chat, "messages", "The user's request with the input, and the assistant's answer with the output."),
    (Format::Trl, "prompt", "The user's request with the input, as a list of one message."),
    (Format::Trl, "completion", "The assistant's answer with the output, likewise."),
    (Format::Verl, "prompt", "The user's request with the input, as a list of one message."),
    (Format::Verl, "data_source", "Always `warpwave`."),
    (Format::Verl, "reward_model", "Its `ground_truth` is the answer with the output."),
    (Format::Verl, "extra_info", "The columns above, and the example's `index` in its split."),
    (Format::Verl, "index", ""),
    (Format::Batch, "custom_id", "The `example_id`, which `warpwave score` reads from the batch's output."),
    (Format::Batch, "method", "Always `POST`."),
    (Format::Batch, "url", "Always `/v1/chat/completions`."),
    (Format::Batch, "body", "The `model`, and the user's request with the input as `messages`."),
];

/// How the examples of one export are laid out.
pub(crate) struct Layout<'a> {
    options: &'a Options,
    /// An example's own columns, and then the carried ones.
    table: TableInfo,
}

impl<'a> Layout<'a> {
    pub fn new(options: &'a Options, carried: &[CarriedColumn]) -> Self {
        let mut table = TableInfo::of::<Example>();
        let own = table.columns.len();
        // No carried column may take the name of an added one.
        let added = ADDED.iter().filter(|(format, ..)| *format == options.format);
        let reserved = |name: &str| Column { name: name.into(), ..table.columns[0].clone() };
        let reserved: Vec<Column> = added.map(|(_, name, _)| reserved(name)).collect();
        table.columns.extend_from_slice(&reserved);
        let mut table = table.carrying(carried);
        table.columns.drain(own..own + reserved.len());
        Self { options, table }
    }

    pub fn format(&self) -> Format {
        self.options.format
    }

    /// What the files of a split end in.
    pub fn extension(&self) -> &'static str {
        match self.format() {
            Format::Parquet | Format::Trl | Format::Verl => "parquet",
            Format::Chat | Format::Batch => "jsonl",
        }
    }

    /// The columns that stay as they are.
    pub fn plain_columns(&self) -> impl Iterator<Item = &Column> {
        self.table.columns.iter().filter(|column| self.is_plain(&column.name))
    }

    fn is_plain(&self, name: &str) -> bool {
        match self.format() {
            Format::Parquet => true,
            Format::Batch => false,
            Format::Chat | Format::Trl | Format::Verl => !matches!(name, "input" | "output"),
        }
    }

    /// Each column's name and meaning.
    pub fn described(&self) -> impl Iterator<Item = (&str, &str)> {
        let added = ADDED.iter().filter(|(format, _, meaning)| *format == self.format() && !meaning.is_empty());
        let plain = self.plain_columns().map(|column| (column.name.as_str(), column.description.as_str()));
        plain.chain(added.map(|&(_, name, meaning)| (name, meaning)))
    }

    /// The example that is `number`th in its split.
    pub fn record(&self, key: RowKey, example: &Example, carried: &[Value], number: u64) -> Value {
        let mut values: Vec<Value> = vec![key.row_id.into(), key.filename.into()];
        example.write(&mut values);
        values.extend_from_slice(carried);
        let named = self.table.columns.iter().map(|column| column.name.clone()).zip(values);
        let mut plain = Value::Object(named.filter(|(name, _)| self.is_plain(name)).collect::<Map<_, _>>());
        let request = json!({ "role": "user", "content": example.input });
        let answer = json!({ "role": "assistant", "content": example.output });
        match self.format() {
            Format::Parquet => {}
            Format::Chat => plain["messages"] = json!([request, answer]),
            Format::Trl => (plain["prompt"], plain["completion"]) = (json!([request]), json!([answer])),
            Format::Verl => {
                plain["index"] = number.into();
                let reward_model = json!({ "style": "rule", "ground_truth": example.output });
                return json!({
                    "prompt": [request], "data_source": "warpwave", "reward_model": reward_model, "extra_info": plain,
                });
            }
            Format::Batch => {
                let body = json!({ "model": self.options.model, "messages": [request] });
                return json!({
                    "custom_id": example.example_id, "method": "POST", "url": "/v1/chat/completions", "body": body,
                });
            }
        }
        plain
    }

    /// The schema of the records, for TRL or for verl.
    pub fn nested_schema(&self) -> Schema {
        let field = |name: &str, kind| ArrowField::new(name, kind, true);
        let texts =
            |names: [&str; 2]| DataType::Struct(Fields::from_iter(names.map(|name| field(name, DataType::Utf8))));
        let messages = DataType::new_list(texts(["role", "content"]), true);
        let own = self.table.schema();
        let plain = own.fields().iter().filter(|own| self.is_plain(own.name()));
        let plain = plain.map(|own| ArrowField::clone(own).with_nullable(true));
        let fields: Vec<ArrowField> = match self.format() {
            Format::Verl => vec![
                field("prompt", messages),
                field("data_source", DataType::Utf8),
                field("reward_model", texts(["style", "ground_truth"])),
                field("extra_info", DataType::Struct(plain.chain([field("index", DataType::Int64)]).collect())),
            ],
            _ => plain.chain([field("prompt", messages.clone()), field("completion", messages)]).collect(),
        };
        Schema::new(fields)
    }
}

/// What `datasets` calls a column's type.
pub(crate) fn dtype(kind: ColumnType) -> &'static str {
    match kind {
        ColumnType::Int => "int64",
        ColumnType::Float => "float64",
        ColumnType::Bool => "bool",
        ColumnType::Text | ColumnType::Bytes => "string",
    }
}
