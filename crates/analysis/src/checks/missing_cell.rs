use warpwave_features::cell::{Parsed, State};
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "missing_cell",
    scope: Scope::Cell,
    severity: Severity::Error,
    finds: "A null cell. It is an error in a device column, and a warning in a source or host column. A column \
        that the whole input lacks is reported once, in the manifest, and not here.",
    remedy: "Compile the program again, or drop the row.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if cell.state == State::Null {
        report.add("the cell is null").unless(cell.column.is_device(), Severity::Warning);
    }
}
