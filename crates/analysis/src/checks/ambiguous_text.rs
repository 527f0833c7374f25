use warpwave_features::cell::Parsed;
use warpwave_formats::Fault;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "ambiguous_text",
    scope: Scope::Cell,
    severity: Severity::Warning,
    finds: "Text that can be read in more than one way, such as one-line source with a `//` comment, which has \
        no end. Only what is safe was read.",
    remedy: "Get the text with its line breaks.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if let Some(doubt) = cell.diagnostics().get(Fault::Ambiguous) {
        report.add(&doubt.message).at(doubt.offset);
    }
}
