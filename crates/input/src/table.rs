//! Reads a table that is no corpus, such as a model's predictions, in any format that a corpus can have.

use std::io;
use std::path::{Path, PathBuf};

use warpwave_call::{Error, Options, Result};
use warpwave_schema::ColumnName;

use crate::find::files_under;
use crate::layout::{NoColumn, place};
use crate::panics;
use crate::paths::slashed;
use crate::read::{self, ArrowColumn, Format};
use crate::row::Value;

/// The file at `path`, or the tables in that folder in the order of their names.
pub fn table_files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = vec![path.to_owned()];
    if path.is_dir() {
        files = files_under(path).filter(|file| Format::of_name(&slashed(file)).is_some()).collect();
        files.sort();
    }
    match files.first() {
        Some(first) if first.exists() => Ok(files),
        _ => Err(Error::NotFound { input: path.display().to_string(), cause: "there is no table there".into() }),
    }
}

/// The values of the columns `names` in each record of a file. The first is text, and the only one that must be there.
pub fn read_table<const N: usize>(path: &Path, names: [&str; N]) -> Result<Vec<[Value; N]>> {
    let cause = |cause: io::Error| match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(NoColumn { name, found, .. }) => format!("it has no column {name:?}; {found}"),
        None => cause.to_string(),
    };
    let unreadable = |error| Error::Unreadable {
        input: path.display().to_string(),
        cause: cause(error).replace(char::is_control, " "),
    };
    panics::as_error(|| read(path, names)).map_err(unreadable)
}

fn read<const N: usize>(path: &Path, names: [&str; N]) -> io::Result<Vec<[Value; N]>> {
    // The readers tell a table's header from other text by a cell's name.
    let columns = [(ColumnName::HipDevice.to_string(), names[0].to_owned())].into();
    let mut options = Options::default();
    options.columns = columns;
    let rows = read::open(path, &options)?.whole_rows()?;
    let present: Vec<&str> = rows.schema.fields().iter().map(|field| field.name().as_str()).collect();
    let places = names.iter().map(|name| place(&present, name)).collect::<io::Result<Vec<_>>>()?;
    let mut records = Vec::new();
    for batch in rows.batches {
        let batch = batch?.records;
        let column = |place: &Option<usize>| place.map(|place| ArrowColumn::new(batch.column(place))).transpose();
        let columns = places.iter().map(column).collect::<io::Result<Vec<_>>>()?;
        let value = |row, column: usize| columns[column].as_ref().map_or(Value::NoColumn, |values| values.get(row));
        records.extend((0..batch.num_rows()).map(|row| std::array::from_fn(|column| value(row, column))));
    }
    Ok(records)
}
