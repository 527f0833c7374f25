use warpwave_features::cell::Parsed;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "invalid_utf8",
    scope: Scope::Cell,
    severity: Severity::Warning,
    finds: "Bytes that are not UTF-8. Each bad sequence is read as U+FFFD, and the cell's spans count the text \
        after that replacement.",
    remedy: "Convert the cell to UTF-8.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if let Some(offset) = cell.invalid_utf8_at {
        report.add("the cell is not valid UTF-8").at(offset);
    }
}
