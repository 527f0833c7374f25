use warpwave_features::program::has_hip_twin;
use warpwave_features::row::ParsedRow;
use warpwave_formats::excerpt;
use warpwave_schema::ColumnName;
use warpwave_schema::record::{ApiUse, Severity};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "untranslated_source",
    scope: Scope::Columns,
    severity: Severity::Error,
    finds: "A `hip_source` that is still CUDA: it calls the CUDA runtime and renames none of it, or includes CUDA's \
        runtime header and not HIP's. Kernels that use no API are the same in both languages, and pass.",
    remedy: "Run HIPIFY on the source again, and check that its output is what was stored.",
    rule: Rule::Row(run),
};

fn run(row: &ParsedRow, report: &mut Report) {
    let Some(source) = row.sources().amd else { return };
    let uses = || row.program.api_use.iter().filter(|used| used.column == ColumnName::HipSource);
    let calls = |leftover| uses().filter(|used| used.leftover == leftover).map(|used| used.calls).sum::<u32>();
    let renames_none =
        row.program.translation.as_ref().map_or_else(|| calls(false) < calls(true), |t| t.api_renames == 0);
    if !renames_none {
        return;
    }
    let header = |prefixes: &[&str]| {
        source
            .includes
            .iter()
            .find(|header| prefixes.iter().any(|p| header.trim_start_matches(['<', '"']).starts_with(p)))
    };
    let is_missed = |used: &&ApiUse| used.leftover && used.calls > 0 && has_hip_twin(&used.name);
    let message = match (uses().find(is_missed), header(&["cuda.h", "cuda_runtime"])) {
        (Some(used), _) => format!("it calls `{}`, and none of the CUDA API was renamed", used.name),
        (_, Some(cuda)) if header(&["hip/"]).is_none() => format!("it includes {} and no HIP header", excerpt(cuda)),
        _ => return,
    };
    report.add(message).within(ColumnName::HipSource);
}
