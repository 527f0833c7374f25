use super::{Check, Rule, Scope};
use crate::record::Severity;

pub(super) const CHECK: Check = Check {
    name: "repeated_filename",
    scope: Scope::Corpus,
    severity: Severity::Note,
    finds: "A row whose `filename` another row has too.",
    remedy: "Join on `row_id`. If the rows are also duplicates, two trees of one data set may have been read.",
    rule: Rule::Corpus,
};
