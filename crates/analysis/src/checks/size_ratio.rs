use warpwave_features::device::Code;
use warpwave_formats::excerpt;
use warpwave_schema::ByVendor;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "size_ratio",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "Twins of which one is over 10 times the other's size and has at least 200 instructions, like for \
        like.",
    remedy: "Usually one compiler unrolled a loop whole. Filter on `like_for_like_ratio` if a model cannot learn \
        that.",
    rule: Rule::Paired(run),
};

fn run(codes: ByVendor<&Code>, report: &mut Report) {
    let ByVendor { nvidia, amd } = codes.map(|code| code.features.like_for_like_instructions);
    if nvidia.max(amd) >= 200 && nvidia.max(amd) > nvidia.min(amd).saturating_mul(10) {
        let name = excerpt(&codes.nvidia.parsed.name);
        report.add(format!("like for like, `{name}` has {nvidia} instructions for NVIDIA and {amd} for AMD"));
    }
}
