use super::{Check, Rule, Scope};
use crate::record::Severity;

pub(super) const CHECK: Check = Check {
    name: "mixed_compilers",
    scope: Scope::Corpus,
    severity: Severity::Note,
    finds: "A row from other compilers than most of the corpus.",
    remedy: "Group by the compiler columns of `rows` before you compare.",
    rule: Rule::Corpus,
};
