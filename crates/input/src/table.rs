//! Reads a table that is no corpus, such as a model's predictions, in any format that a corpus can have.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json};
use warpwave_call::{Error, Options, Result};
use warpwave_schema::ColumnName;

use crate::carried::CarriedValues;
use crate::find::files_under;
use crate::layout::{NoColumn, place};
use crate::panics;
use crate::paths::slashed;
use crate::read::{self, Format};
use crate::whole::WholeRows;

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

/// Hands `visit` each record of a file, as an object with those of the columns `names` that are not null in it.
///
/// The file must have one of the `required` columns, of which the first is the one to ask for.
pub fn read_table(
    path: &Path,
    required: &[&str],
    names: &[&str],
    mut visit: impl FnMut(Map<String, Json>) -> Result<()>,
) -> Result<()> {
    let cause = |cause: io::Error| match no_column(&cause) {
        Some(NoColumn { found, .. }) => format!("it has no column {:?}; {found}", required[0]),
        None => cause.to_string(),
    };
    let unreadable = |error| Error::Unreadable {
        input: path.display().to_string(),
        cause: cause(error).replace(char::is_control, " "),
    };
    let WholeRows { schema, mut batches } = panics::as_error(|| open(path, required)).map_err(unreadable)?;
    let present: Vec<&str> = schema.fields().iter().map(|field| field.name().as_str()).collect();
    let places = names.iter().map(|name| place(&present, name)).collect::<io::Result<_>>().map_err(unreadable)?;
    let mut values = CarriedValues::new(places);
    while let Some(batch) = panics::as_error(|| batches.next().transpose()).map_err(unreadable)? {
        values.take(&batch.records);
        for row in 0..batch.records.num_rows() {
            let named = names.iter().map(|&name| name.to_owned()).zip(values.of(row).map_err(unreadable)?);
            visit(named.filter(|(_, value)| !value.is_null()).collect())?;
        }
    }
    Ok(())
}

fn no_column(error: &io::Error) -> Option<&NoColumn> {
    error.get_ref()?.downcast_ref()
}

fn open(path: &Path, required: &[&str]) -> io::Result<WholeRows> {
    // The readers tell a table's header from other text by a cell's name.
    let mut options = Options::default();
    options.columns = [(ColumnName::HipDevice.to_string(), required[0].to_owned())].into();
    match read::open(path, &options) {
        Err(error) if no_column(&error).is_some() && required.len() > 1 => open(path, &required[1..]),
        opened => opened?.whole_rows(),
    }
}
