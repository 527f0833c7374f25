use warpwave_features::cell::Parsed;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "pasted_text",
    scope: Scope::Cell,
    severity: Severity::Note,
    finds: "A cell that was repaired before parsing: it had line numbers, no-break spaces or a page's text around it, \
        or lost its line breaks.",
    remedy: "Nothing, if the figures look right. For training, get the original text.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    for repair in cell.repairs {
        report.add(repair.description());
    }
}
