use warpwave_features::row::ParsedRow;
use warpwave_schema::record::{Origin, PairStatus, Severity};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "library_only",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "A row whose only kernels were brought in by CUB, Thrust, rocPRIM or the like.",
    remedy: "The vendors' libraries are no translations of each other. Filter on `origin`.",
    rule: Rule::Row(run),
};

fn run(row: &ParsedRow, report: &mut Report) {
    let mut compiled = row.program.twins.iter().filter(|twin| twin.status != PairStatus::SourceOnly).peekable();
    if compiled.peek().is_some() && compiled.all(|twin| twin.origin == Origin::Library) {
        report.add("every kernel is a library's");
    }
}
