use warpwave_formats::excerpt;

use super::{Check, Report, Rule, Scope};
use crate::program::Program;
use crate::record::{PairStatus, Severity};
use crate::row::Row;

pub(super) const CHECK: Check = Check {
    name: "device_mismatch",
    scope: Scope::Columns,
    severity: Severity::Error,
    finds: "Two device listings that both have user kernels and none in common, where the sources do not show one \
        program with kernels for each vendor.",
    remedy: "Look for rows that were joined on a repeated file name or shifted by one, and make the row again.",
    rule: Rule::Row(run),
};

fn run(_: &Row, program: &Program, report: &mut Report) {
    let [Some(cuda), Some(hip)] = [0, 1].map(|side| program.user_kernels(side).next()) else { return };
    let shares = program.user_kernels(0).any(|twin| matches!(twin.status, PairStatus::Paired | PairStatus::Ambiguous));
    let is_vouched_for = |side: usize| {
        program.user_kernels(side).any(|twin| twin.sides[side].is_defined || twin.sides[side].registered == Some(true))
    };
    let sources_agree = program.has_like_sources() && is_vouched_for(0) && is_vouched_for(1);
    if !shares && !sources_agree {
        let (cuda, hip) = (excerpt(&cuda.name), excerpt(&hip.name));
        report.add(format!("the listings share no kernel: cuda_device has `{cuda}`, and hip_device `{hip}`"));
    }
}
