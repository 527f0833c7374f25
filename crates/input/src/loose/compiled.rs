//! A folder that `warpwave compile` wrote, whose record says which files make each row.

use std::path::{Component, Path};

use serde::Deserialize;
use warpwave_call::{COMPILE_RECORD, COMPILE_STATE, Error, Result};

use super::group::ProgramFiles;

#[derive(Deserialize)]
struct CompileRecord {
    #[serde(rename = "warpwave_version")]
    _version: String,
    programs: Vec<ProgramFiles>,
}

/// The programs of such a folder; `None` for any other folder.
pub(crate) fn compiled_programs(root: &Path) -> Result<Option<Vec<ProgramFiles>>> {
    let bytes = std::fs::read(root.join(COMPILE_RECORD)).unwrap_or_default();
    let Ok(CompileRecord { programs, .. }) = serde_json::from_slice(&bytes) else {
        let cause = "run the same `warpwave compile` again".into();
        return if root.join(COMPILE_STATE).is_dir() {
            Err(Error::Unfinished { folder: root.into(), cause })
        } else {
            Ok(None)
        };
    };
    let is_inside = |path: &&String| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    if let Some(path) = programs.iter().flat_map(ProgramFiles::paths).find(|path| !is_inside(path)) {
        let input = root.join(COMPILE_RECORD).display().to_string();
        return Err(Error::Unreadable { input, cause: format!("it names {path:?}, which is outside its folder") });
    }
    Ok(Some(programs))
}
