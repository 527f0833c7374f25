use warpwave_features::cell::{Parsed, State};
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "empty_cell",
    scope: Scope::Cell,
    severity: Severity::Error,
    finds: "A cell that holds nothing but white space. It is an error in a device column, and a warning in a \
        source or host column.",
    remedy: "The tool that should have filled it probably failed. Run it again, or drop the row.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if cell.state == State::Blank {
        report.add("the cell is empty").unless(cell.column.is_device(), Severity::Warning);
    }
}
