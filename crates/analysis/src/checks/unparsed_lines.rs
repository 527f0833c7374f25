use warpwave_features::cell::Parsed;
use warpwave_formats::Fault;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "unparsed_lines",
    scope: Scope::Cell,
    severity: Severity::Warning,
    finds: "Lines inside a function that are no instruction, label, directive or comment. They are in no count.",
    remedy: "Look at the first such line. If it is valid, the dialect is new to warpwave.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if let Some(first) = cell.diagnostics().get(Fault::Unparsed) {
        report.add(format!("{} ({} in all)", first.message, first.count)).at(first.offset);
    }
}
