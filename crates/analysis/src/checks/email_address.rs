use warpwave_features::cell::Parsed;
use warpwave_schema::record::Severity;

use super::personal::email_addresses;
use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "email_address",
    scope: Scope::Corpus,
    severity: Severity::Warning,
    finds: "An e-mail address in a source.",
    remedy: "Remove it before you publish the data, as `warpwave clean --redact` does, unless the licence asks you to \
        keep it.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if cell.source.is_none() {
        return;
    }
    let text = cell.text.as_bytes();
    if let Some(address) = email_addresses(text).next() {
        let at_sign = memchr::memchr(b'@', &text[address.clone()]).unwrap_or(0);
        report.add("the cell has an e-mail address").at(address.start + at_sign);
    }
}
