//! How a folder that warpwave wrote is told from any other.

use std::path::Path;

/// The hidden folder in which an index keeps its lock and its state. Other outputs are staged in `.warpwave-<command>`.
pub const STATE: &str = ".warpwave";

/// The record of a folder that `compile` wrote.
pub const COMPILE_RECORD: &str = "compile.json";
/// The hidden folder from which `compile` resumes.
pub const COMPILE_STATE: &str = ".warpwave-compiled";

/// The JSON file that each command but `index` and `compile` writes last.
const RECORDS: [&str; 4] = ["export.json", "score.json", "clean.json", "compare.json"];
/// Those files and [`COMPILE_RECORD`] have this key, which a user's file of the same name would not.
const VERSION_KEY: &str = "\"warpwave_version\"";

fn has_key(file: &Path, key: &str) -> bool {
    std::fs::read_to_string(file).is_ok_and(|text| text.contains(key))
}

/// Whether `compile` wrote this folder, or began to.
pub fn is_compiled(folder: &Path) -> bool {
    folder.join(COMPILE_STATE).is_dir() || has_key(&folder.join(COMPILE_RECORD), VERSION_KEY)
}

/// Whether a warpwave command wrote this folder. A copy of an output may lack the hidden state.
pub fn is_output(folder: &Path) -> bool {
    let is_index = folder.join(STATE).is_dir() || has_key(&folder.join("manifest.json"), "\"tool_version\"");
    is_index || is_compiled(folder) || RECORDS.iter().any(|name| has_key(&folder.join(name), VERSION_KEY))
}
