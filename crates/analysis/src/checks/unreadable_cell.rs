use warpwave_features::cell::{Parsed, State};
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "unreadable_cell",
    scope: Scope::Cell,
    severity: Severity::Error,
    finds: "A value that is no text, or a line of JSON that cannot be parsed.",
    remedy: "Mend the input where the message says.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if let State::Unreadable(reason) = cell.state {
        report.add(reason);
    }
}
