use warpwave_features::cell::Parsed;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "bad_fatbin",
    scope: Scope::Cell,
    severity: Severity::Warning,
    finds: "A fatbin in host assembly that is cut short, damaged or past a limit. Its PTX and stated figures may \
        be missing from the tables.",
    remedy: "Compile the host code again, or cut the fatbin out whole.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if cell.fatbin.is_some() {
        for trouble in cell.listing.diagnostics.iter() {
            report.add(&trouble.message);
        }
    }
}
