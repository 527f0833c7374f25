//! From what the user named to a list of inputs, in an order that does not depend on where they lie.

use std::path::{Path, PathBuf};

use super::{Input, Location};
use crate::{Error, Result};

/// Something to index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// The sample that is built in.
    Demo,
    /// A file, a folder, a glob, or `hf://datasets/OWNER/NAME[@REVISION][/PATH]`.
    Path(PathBuf),
}

pub(crate) fn discover(sources: &[Source]) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    let file = |name: &Path, path: &Path| -> Result<Input> {
        let path = std::path::absolute(path).map_err(Error::io(path))?;
        Ok(Input::new(name.to_string_lossy().into(), Location::File { path }))
    };
    for source in sources {
        match source {
            Source::Demo => inputs.push(Input::new("demo.parquet".into(), Location::Demo)),
            Source::Path(root) => {
                for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
                    let entry = entry.map_err(|cause| Error::io(root)(cause.into()))?;
                    if !entry.path().is_dir() {
                        inputs.push(file(entry.file_name().as_ref(), entry.path())?);
                    }
                }
            }
        }
    }
    Ok(inputs)
}
