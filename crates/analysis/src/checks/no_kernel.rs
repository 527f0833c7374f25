use warpwave_features::row::ParsedRow;
use warpwave_schema::record::{PairStatus, Severity, Vendor};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "no_kernel",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "A row whose device listings hold no kernel.",
    remedy: "It teaches nothing about device code. Filter on `paired_kernels`.",
    rule: Rule::Row(run),
};

fn run(row: &ParsedRow, report: &mut Report) {
    let has_listing = row.has_listing(Vendor::Cuda) || row.has_listing(Vendor::Hip);
    if has_listing && row.program.twins.iter().all(|twin| twin.status == PairStatus::SourceOnly) {
        report.add("no device listing has a kernel");
    }
}
