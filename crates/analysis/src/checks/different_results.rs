use warpwave_formats::excerpt;
use warpwave_schema::record::Severity;
use warpwave_verify::Verified;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "different_results",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "With `--verify`, twins that left different results or of which only one had a hazard.",
    remedy: "Read the launch and the two instructions in `verdicts`. `export --verified` leaves such pairs out.",
    rule: Rule::Verdict(run),
};

fn run(verified: &Verified, report: &mut Report) {
    if let Some((reason, difference)) = verified.verdict.reason.as_ref().zip(verified.difference.as_ref()) {
        let name = excerpt(&verified.verdict.name);
        report.add(format!("`{name}`, {reason}: {difference}")).symbol = Some(verified.verdict.cuda_symbol.clone());
    }
}
