use warpwave_features::row::ParsedRow;
use warpwave_formats::excerpt;
use warpwave_schema::ColumnName;
use warpwave_schema::record::{Origin, PairStatus, Severity};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "one_sided_kernel",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "A kernel that only one vendor's listing has. It is a note for a library's kernel.",
    remedy: "Train on the row's paired kernels and not on its whole listings; `export` does so.",
    rule: Rule::Row(run),
};

fn run(row: &ParsedRow, report: &mut Report) {
    if !row.has_both_listings() {
        return;
    }
    for twin in
        row.program.twins.iter().filter(|twin| matches!(twin.status, PairStatus::CudaOnly | PairStatus::HipOnly))
    {
        for (vendor, code) in row.codes(twin).iter() {
            if let Some(code) = code {
                let finding = report
                    .add(format!("`{}` has no twin", excerpt(&twin.name)))
                    .about(&code.symbol)
                    .within(ColumnName::DEVICES[vendor]);
                finding.unless(twin.origin == Origin::User, Severity::Note);
            }
        }
    }
}
