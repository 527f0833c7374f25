use warpwave_features::device::{Code, wavefront_size};
use warpwave_features::program::Twin;
use warpwave_formats::excerpt;
use warpwave_schema::ColumnName;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "assumes_32_lanes",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "A kernel that is built for waves of 64 lanes, and whose HIP source or a function that it calls assumes 32: \
        a ballot or a lane's bit kept in 32 bits, shuffles that span 32 lanes beside `warpSize`, or lanes numbered \
        modulo 32 beside shuffles that span the wave. Code that asks which size a warp has, blocks of at most 32 \
        threads, and pairs to which `--verify` gave a verdict are spared.",
    remedy: "Keep masks in `unsigned long long` and count them with `__popcll`. Use `warpSize` throughout, or give \
        every shuffle a width of 32.",
    rule: Rule::Unjudged(run),
};

const WARP_LANES: u32 = 32;

fn run(twin: &Twin, code: &Code, report: &mut Report) {
    let side = &twin.sides.amd;
    let (Some(assumption), Some(function)) = (&side.lane_assumption, code.amdgcn()) else { return };
    let fits_a_warp = [side.block_threads, function.stated.max_flat_workgroup_size]
        .into_iter()
        .flatten()
        .any(|most| most <= WARP_LANES);
    let is_doubtful = assumption.habit.is_usual_in_one_warp() && side.block_threads.is_none();
    if wavefront_size(function) > WARP_LANES && !fits_a_warp && !is_doubtful {
        let place = assumption.place.as_ref().map_or(String::new(), |place| format!("{place} "));
        let message = format!("`{}` runs on 64 lanes, and {place}{}", excerpt(&code.parsed.name), assumption.habit);
        report.add(message).within(ColumnName::HipSource).about(&code.symbol);
    }
}
