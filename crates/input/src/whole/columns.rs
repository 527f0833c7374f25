//! The columns of several inputs as one set, since `datasets` needs the same in every file.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{Field, Fields, Schema, SchemaRef};

use super::types::{common_fields, conform, storable};
use crate::layout::is_called;

/// Where `datasets` keeps its features, such as the names of classes.
const FEATURES: &str = "huggingface";

/// The columns that hold those of every input.
#[derive(Default)]
pub struct CommonColumns {
    fields: Fields,
    /// The features that all inputs share, once there is an input.
    features: Option<Option<String>>,
    /// For the names of an input's columns, those that they have here.
    names: HashMap<Vec<String>, Vec<String>>,
}

impl CommonColumns {
    /// Takes in the columns of one more input. It fails if no type holds the values of some column.
    pub fn add(&mut self, input: &Schema) -> io::Result<()> {
        let namesakes = |field: &Field| input.fields().iter().filter(|other| other.name() == field.name()).count();
        if let Some(field) = input.fields().iter().find(|field| namesakes(field) > 1) {
            return Err(io::Error::other(format!("it has two columns called {:?}; drop or rename one", field.name())));
        }
        let names = input.fields().iter().map(|field| self.name_of(field, input)).collect();
        let names = self.names.entry(names_in(input)).or_insert(names);
        let renamed = input.fields().iter().zip(names.iter()).map(|(field, name)| Field::clone(field).with_name(name));
        let fields = common_fields(&self.fields, &renamed.collect());
        self.fields = fields.map_err(|clash| io::Error::other(format!("{clash}; index the two apart")))?;
        let own = input.metadata().get(FEATURES).cloned();
        self.features = Some(own.filter(|own| self.features.as_ref().is_none_or(|all| all.as_ref() == Some(own))));
        Ok(())
    }

    /// A column takes the name of the first that is spelled like it, as `CUDA Source` is like `cuda_source`. If its own
    /// input has two such, they are different columns, and keep their names.
    fn name_of(&self, column: &Field, input: &Schema) -> String {
        let is_like = |other: &&Arc<Field>| is_called(other.name(), column.name());
        let is_alone = input.fields().iter().filter(is_like).count() == 1;
        let earlier =
            self.fields.iter().find(is_like).filter(|_| is_alone && self.fields.find(column.name()).is_none());
        earlier.map_or(column.name(), |earlier| earlier.name()).clone()
    }

    /// The schema to write.
    pub fn schema(&self) -> SchemaRef {
        let features = self.features.iter().flatten().map(|features| (FEATURES.to_owned(), features.clone()));
        let fields: Fields = self.fields.iter().map(|field| storable(field)).collect();
        Arc::new(Schema::new_with_metadata(fields, features.collect::<HashMap<_, _>>()))
    }

    /// An input's rows with these columns. It fails rather than change a value.
    pub fn conform(&self, rows: &RecordBatch) -> io::Result<RecordBatch> {
        let schema = self.schema();
        let names =
            self.names.get(&names_in(rows.schema_ref())).ok_or_else(|| io::Error::other("its columns changed"))?;
        let column = |field: &Arc<Field>| {
            let own = names.iter().position(|name| name == field.name()).map(|place| rows.column(place));
            let named = |cause| io::Error::other(format!("its column {:?} has {cause}", field.name()));
            conform(own, rows.num_rows(), field.data_type()).map_err(named)
        };
        let columns = schema.fields().iter().map(column).collect::<io::Result<_>>()?;
        RecordBatch::try_new(schema, columns).map_err(io::Error::other)
    }
}

fn names_in(schema: &Schema) -> Vec<String> {
    schema.fields().iter().map(|field| field.name().clone()).collect()
}
