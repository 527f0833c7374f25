//! How a folder that warpwave wrote is told from any other.

use std::path::Path;

/// The hidden folder in which an index keeps its lock and its state. Other outputs are staged in `.warpwave-<command>`.
pub const STATE: &str = ".warpwave";

/// The record of a folder that `compile` wrote.
pub const COMPILE_RECORD: &str = "compile.json";
/// The hidden folder from which `compile` resumes.
pub const COMPILE_STATE: &str = ".warpwave-compiled";

/// Each kind of output has one of these JSON files, with this key.
const RECORDS: [(&str, &str); 6] = [
    ("manifest.json", "\"tool_version\""),
    ("export.json", VERSION),
    ("score.json", VERSION),
    ("clean.json", VERSION),
    ("compare.json", VERSION),
    (COMPILE_RECORD, VERSION),
];
const VERSION: &str = "\"warpwave_version\"";

/// Whether a warpwave command wrote this folder. A copy of an output may lack the hidden state.
pub fn is_output(folder: &Path) -> bool {
    let has_key = |(name, key)| std::fs::read_to_string(folder.join(name)).is_ok_and(|text| text.contains(key));
    [STATE, COMPILE_STATE].iter().any(|state| folder.join(state).is_dir()) || RECORDS.into_iter().any(has_key)
}
