use warpwave_features::cell::Parsed;
use warpwave_formats::{excerpt, offset_of};
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "dangling_branch",
    scope: Scope::Cell,
    severity: Severity::Warning,
    finds: "A branch to a label or address that its function does not have. The function's loops may be \
        miscounted.",
    remedy: "Lines were probably lost from the listing. Disassemble it again.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    for (code, branch) in cell.listing.codes.iter().filter_map(|code| Some((code, code.dangling_branch()?))) {
        let finding = report.add(format!("`{}` branches to nowhere", excerpt(branch))).about(&code.symbol);
        finding.offset = cell.listing_text().map(|text| offset_of(text, branch));
    }
}
