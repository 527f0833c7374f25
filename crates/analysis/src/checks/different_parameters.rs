use warpwave_features::device::Code;
use warpwave_formats::excerpt;
use warpwave_schema::ByVendor;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "different_parameters",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "Twins whose parameters differ in number, or in type once vendor spellings are neutral.",
    remedy: "Check that the two kernels are the same one.",
    rule: Rule::Paired(run),
};

fn run(ByVendor { nvidia: cuda, amd: hip }: ByVendor<&Code>, report: &mut Report) {
    let differ = match (cuda.parsed.parameters(), hip.parsed.parameters()) {
        (Some(ours), Some(theirs)) => cuda.parsed.name != hip.parsed.name && !ours.eq(theirs),
        _ => cuda.features.parameters.zip(hip.features.parameters).is_some_and(|(ours, theirs)| ours != theirs),
    };
    if differ {
        report.add(format!(
            "`{}` and `{}` take different parameters",
            excerpt(&cuda.parsed.name),
            excerpt(&hip.parsed.name)
        ));
    }
}
