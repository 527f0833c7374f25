use warpwave_features::row::ParsedRow;
use warpwave_formats::excerpt;
use warpwave_schema::ColumnName;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "cuda_leftovers",
    scope: Scope::Columns,
    severity: Severity::Warning,
    finds: "Names of the CUDA API in `hip_source`, outside comments, strings, branches for NVIDIA and the program's \
        own names.",
    remedy: "Rename them; `api_use` lists them under `leftover`. A model trained on the row learns to leave them too.",
    rule: Rule::Row(run),
};

fn run(row: &ParsedRow, report: &mut Report) {
    let names: Vec<&str> = row.program.api_use.iter().filter(|used| used.leftover).map(|used| &*used.name).collect();
    if !names.is_empty() {
        report
            .add(format!("CUDA names were left behind: {}", excerpt(&names.join(", "))))
            .within(ColumnName::HipSource);
    }
}
