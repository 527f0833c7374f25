use rustc_hash::FxHashSet;
use warpwave_features::row::ParsedRow;
use warpwave_formats::Fault;
use warpwave_schema::record::{PairStatus, Severity, Vendor};
use warpwave_schema::{ByVendor, ColumnName};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "foreign_translation",
    scope: Scope::Columns,
    severity: Severity::Error,
    finds: "A `hip_source` that translates some other program: its tokens are unlike those of `cuda_source`. It is a \
        warning if both define the same kernels, as a port written by hand would.",
    remedy: "Look for rows that were joined on a repeated file name or shifted by one, and make the row again.",
    rule: Rule::Row(run),
};

/// Programs that share only boilerplate can come this close; a translation that shares no kernel name comes closer.
const BOILERPLATE_SIMILARITY: f64 = 0.9;

fn run(row: &ParsedRow, report: &mut Report) {
    let (Some(sources), Some(translation)) = (row.sources().both(), &row.program.translation) else { return };
    let similarity = translation.source_similarity;
    if similarity >= BOILERPLATE_SIMILARITY
        || sources.iter().any(|(_, source)| source.diagnostics.get(Fault::CutShort).is_some())
    {
        return;
    }
    let ByVendor { nvidia: ours, amd: theirs } = sources.map(|source| {
        let kernels = source.functions.iter().filter(|function| function.is_kernel);
        kernels.map(|kernel| (&kernel.name, kernel.parameters)).collect::<FxHashSet<_>>()
    });
    let shares_none = !ours.is_empty() && !theirs.is_empty() && ours.is_disjoint(&theirs);
    if shares_none || !row.program.has_like_sources() {
        let is_one_sided = |status| matches!(status, PairStatus::CudaOnly | PairStatus::HipOnly);
        let all_pair = Vendor::ALL
            .into_iter()
            .all(|vendor| !row.program.user_kernels(vendor).any(|twin| is_one_sided(twin.status)));
        let is_port = !ours.is_empty() && ours == theirs && (all_pair || !row.has_both_listings());
        let kernels = if shares_none { "no kernel, and " } else { "" };
        let message = format!("it shares {kernels}{:.0}% of its token runs with cuda_source", 100.0 * similarity);
        report.add(message).within(ColumnName::HipSource).unless(!is_port, Severity::Warning);
    }
}
