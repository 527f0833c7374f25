use super::{Check, Rule, Scope};
use crate::record::Severity;

pub(super) const CHECK: Check = Check {
    name: "split_overlap",
    scope: Scope::Corpus,
    severity: Severity::Warning,
    finds: "A row that has a copy or near copy, or shares a kernel that is not trivial, in another split of the input.",
    remedy: "Scores on that split are inflated. Let `export` make the splits.",
    rule: Rule::Corpus,
};
