use warpwave_features::cell::{Parsed, State};
use warpwave_formats::{Fault, limits};
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "over_limit",
    scope: Scope::Cell,
    severity: Severity::Error,
    finds: "A cell past one of the parsers' limits. It is an error if the cell was too large to read at all, and \
        a warning if only a part was left out.",
    remedy: "Cut the program into smaller files, or drop the row.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if cell.state == State::TooLarge {
        report.add(format!("the cell is over the limit of {} MiB and was not read", limits::CELL_BYTES >> 20));
    } else if let Some(limit) = cell.diagnostics().get(Fault::Limit) {
        report.add(&limit.message).at(limit.offset).severity = Severity::Warning;
    }
}
