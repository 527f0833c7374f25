use warpwave_features::cell::Parsed;
use warpwave_formats::Fault;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "cut_short",
    scope: Scope::Cell,
    severity: Severity::Error,
    finds: "A cell that ends in the middle of a function, comment or block, or before the part that closes every \
        listing of its kind. A whole kernel that was cut out of its listing is not one.",
    remedy: "Look for a length limit or a full disk in the pipeline that made the row, and make it again.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if let Some(cut) = cell.diagnostics().get(Fault::CutShort) {
        report.add(&cut.message).at(cut.offset);
    }
}
