use warpwave_features::row::ParsedRow;
use warpwave_formats::excerpt;
use warpwave_schema::ByVendor;
use warpwave_schema::record::{PairStatus, Severity, Vendor};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "device_mismatch",
    scope: Scope::Columns,
    severity: Severity::Error,
    finds: "Two device listings that both have user kernels and none in common, where the sources do not show one \
        program with kernels for each vendor.",
    remedy: "Look for rows that were joined on a repeated file name or shifted by one, and make the row again.",
    rule: Rule::Row(run),
};

fn run(row: &ParsedRow, report: &mut Report) {
    let first_kernels = ByVendor::from_fn(|vendor| row.program.user_kernels(vendor).next());
    let Some(ByVendor { nvidia: cuda, amd: hip }) = first_kernels.both() else { return };
    let shares = row
        .program
        .user_kernels(Vendor::Cuda)
        .any(|twin| matches!(twin.status, PairStatus::Paired | PairStatus::Ambiguous));
    let is_vouched_for = |vendor: Vendor| {
        row.program
            .user_kernels(vendor)
            .any(|twin| twin.sides[vendor].is_defined || twin.sides[vendor].registered == Some(true))
    };
    let sources_agree = row.program.has_like_sources() && Vendor::ALL.into_iter().all(is_vouched_for);
    if !shares && !sources_agree {
        let (cuda, hip) = (excerpt(&cuda.name), excerpt(&hip.name));
        report.add(format!("the listings share no kernel: cuda_device has `{cuda}`, and hip_device `{hip}`"));
    }
}
