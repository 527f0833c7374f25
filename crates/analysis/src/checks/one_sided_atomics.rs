use warpwave_features::device::Code;
use warpwave_schema::ByVendor;
use warpwave_schema::record::{Class, Severity};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "one_sided_atomics",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "Twins of which only one has atomics, outside runtime code.",
    remedy: "Check the translation, and look for vendor conditionals.",
    rule: Rule::Paired(run),
};

fn run(codes: ByVendor<&Code>, report: &mut Report) {
    report.one_sided(codes, "atomics", |vendor| codes[vendor].has_user_op(Class::Atomic));
}
