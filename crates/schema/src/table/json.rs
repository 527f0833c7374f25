//! Records as JSON.

use serde_json::{Map, Value};

use super::Field;

/// Records as JSON objects, with the names of their columns.
pub fn objects<T: Field>(records: &[T]) -> Vec<Map<String, Value>> {
    let mut columns = Vec::new();
    T::describe("", "", false, &mut columns);
    let object = |record: &T| {
        let mut values = Vec::<Value>::new();
        record.write(&mut values);
        columns.iter().map(|column| column.name.clone()).zip(values).collect()
    };
    records.iter().map(object).collect()
}
