//! What `clean` is asked to do.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use warpwave_analysis::checks;
use warpwave_call::{Error, Result};
use warpwave_schema::record::{Conclusion, Severity, Verdict};
use warpwave_store::Index;

/// What `clean` is asked to do. By default it drops the rows that `warpwave report --drop` lists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// Also drop the rows with a finding of these checks or severities.
    pub drop_findings: Vec<String>,
    /// Also drop the rows without a paired kernel.
    pub drop_unpaired: bool,
    /// Also drop the rows with a kernel of these verdicts: `differs` or `unknown`.
    pub drop_verdicts: Vec<String>,
    /// Also drop the rows that overlap these indexes, such as a benchmark's.
    pub against: Vec<PathBuf>,
    /// Keep the rows that are copies of others.
    pub keep_duplicates: bool,
    /// Blank e-mail addresses, and users' names in home paths.
    pub redact: bool,
    /// Where to look for inputs that have moved since they were indexed.
    pub inputs: Vec<PathBuf>,
}

impl Options {
    pub(super) fn check(&self, index: &Index) -> Result<()> {
        let is_finding =
            |name: &str| Severity::from_word(name).is_some() || checks::ALL.iter().any(|check| check.name == name);
        let is_failure = |word: &str| Conclusion::from_word(word).is_some_and(|verdict| verdict != Conclusion::Same);
        let fault = if let Some(name) = self.drop_findings.iter().find(|name| !is_finding(name)) {
            format!("{name:?} is no check and no severity; docs/checks.md lists the checks")
        } else if let Some(word) = self.drop_verdicts.iter().find(|word| !is_failure(word)) {
            format!("{word:?} is no verdict to drop; they are `differs` and `unknown`")
        } else if !self.drop_verdicts.is_empty() && !index.has::<Verdict>() {
            format!("{} has no verdicts; index the corpus again with --verify", index.path().display())
        } else {
            return Ok(());
        };
        Err(Error::Usage(fault))
    }

    /// The options as the output records them. It is meant to be published, and a whole path may name its user.
    pub(super) fn without_folders(&self) -> Self {
        let against = self.against.iter().filter_map(|path| path.file_name()).map(PathBuf::from).collect();
        Self { against, inputs: vec![], ..self.clone() }
    }
}
