use super::{Check, Report, Rule, Scope};
use crate::program::Program;
use crate::record::Severity;
use crate::row::Row;

pub(super) const CHECK: Check = Check {
    name: "untranslated_source",
    scope: Scope::Columns,
    severity: Severity::Error,
    finds: "To be written.",
    remedy: "To be written.",
    rule: Rule::Row(run),
};

fn run(_: &Row, _: &Program, _: &mut Report) {}
