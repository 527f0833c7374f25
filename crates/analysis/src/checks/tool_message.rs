use warpwave_features::cell::Parsed;
use warpwave_formats::{Kind, excerpt};
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "tool_message",
    scope: Scope::Cell,
    severity: Severity::Error,
    finds: "A compiler's or disassembler's message in place of its output.",
    remedy: "Mend what the message names and run the tool again, or drop the row.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if cell.kind == Some(Kind::ToolMessage) {
        report.add(format!("the cell holds a tool's message: `{}`", excerpt(cell.text)));
    }
}
