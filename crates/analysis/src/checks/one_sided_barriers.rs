use warpwave_features::device::Code;
use warpwave_schema::ByVendor;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "one_sided_barriers",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "Twins of which only one has a block barrier.",
    remedy: "AMD's compiler drops barriers in a block of one wave. Otherwise, check the translation.",
    rule: Rule::Paired(run),
};

fn run(codes: ByVendor<&Code>, report: &mut Report) {
    report.one_sided(codes, "block barriers", |vendor| {
        codes[vendor].uses(&["BAR", "bar", "barrier", "s_barrier", "s_barrier_wait"])
    });
}
