use warpwave_features::cell::Parsed;
use warpwave_schema::record::Severity;

use super::personal::home_paths;
use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "home_path",
    scope: Scope::Corpus,
    severity: Severity::Warning,
    finds: "A path into somebody's home folder, which may name them.",
    remedy: "Remove it before you publish the data, as `warpwave clean --redact` does.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    // Most of a row's text is SASS instructions, which name no paths.
    let functions = cell.listing.codes.iter().filter(|_| cell.listing.is_bare);
    let spans = functions.filter_map(|code| code.features.span_start.zip(code.features.span_end));
    let mut from = 0;
    for (start, end) in spans.chain([(cell.text.len(), cell.text.len())]) {
        if let Some(path) = cell.text.as_bytes().get(from..start).and_then(|text| home_paths(text).next()) {
            report.add("the cell names a home folder").at(from + path.start);
            return;
        }
        from = end;
    }
}
