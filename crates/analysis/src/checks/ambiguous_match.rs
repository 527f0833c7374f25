use warpwave_features::device::Code;
use warpwave_features::program::Twin;
use warpwave_formats::excerpt;
use warpwave_schema::ByVendor;
use warpwave_schema::record::{PairStatus, Severity};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "ambiguous_match",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "A kernel with more than one possible twin. It is left unpaired, since a wrong pair is worse than \
        none.",
    remedy: "Pair it by hand, or leave it out.",
    rule: Rule::Twin(run),
};

fn run(twin: &Twin, codes: ByVendor<Option<&Code>>, report: &mut Report) {
    if let (PairStatus::Ambiguous, Some(code)) = (twin.status, codes.either()) {
        report.add(format!("`{}` has more than one possible twin", excerpt(&twin.name))).about(&code.symbol);
    }
}
