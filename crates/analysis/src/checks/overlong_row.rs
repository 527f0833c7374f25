use warpwave_features::row::ParsedRow;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "overlong_row",
    scope: Scope::Corpus,
    severity: Severity::Note,
    finds: "A row with a cell of over 1 MiB, far past the context of most models.",
    remedy: "Export it kernel by kernel.",
    rule: Rule::Row(run),
};

fn run(row: &ParsedRow, report: &mut Report) {
    let largest = row.cells.iter().filter_map(|cell| Some((cell.bytes?, cell.column))).max();
    if let Some((bytes, column)) = largest.filter(|&(bytes, _)| bytes > 1 << 20) {
        report.add(format!("the row's largest cell has {bytes} bytes")).within(column);
    }
}
