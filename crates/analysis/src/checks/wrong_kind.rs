use warpwave_features::cell::{Parsed, State};
use warpwave_formats::{Kind, declined_dialect};
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "wrong_kind",
    scope: Scope::Cell,
    severity: Severity::Error,
    finds: "A cell that holds another kind of text than its column is for, such as x86 in a device column, a \
        dialect that is not read, or text of no known kind.",
    remedy: "If it is so in every row, map the columns with `--column`. Otherwise drop the row.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if cell.state == State::Text && !cell.belongs() && cell.kind != Some(Kind::ToolMessage) {
        let wanted = describe(cell.column.kinds().first().copied());
        report.add(match declined_dialect(cell.text) {
            Some(dialect) => format!("the cell holds {dialect}, which warpwave does not read, where {wanted} belongs"),
            None => format!("the cell holds {}, where {wanted} belongs", describe(cell.kind)),
        });
    }
}

fn describe(kind: Option<Kind>) -> &'static str {
    match kind {
        Some(Kind::Source) => "source code",
        Some(Kind::Host) => "x86 assembly",
        Some(Kind::Sass) => "SASS",
        Some(Kind::Ptx) => "PTX",
        Some(Kind::Amdgcn) => "AMDGCN",
        Some(Kind::ToolMessage) | None => "text of no known kind",
    }
}
