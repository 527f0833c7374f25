use super::{Check, Report, Rule, Scope};
use crate::cell::Parsed;
use crate::record::Severity;

pub(super) const CHECK: Check = Check {
    name: "email_address",
    scope: Scope::Corpus,
    severity: Severity::Warning,
    finds: "An e-mail address in a source.",
    remedy: "Remove it before you publish the data, unless the licence asks you to keep it.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    if cell.source.is_none() {
        return;
    }
    let bytes = cell.text.as_bytes();
    let is_address = |&at: &usize| {
        let length = bytes[at + 1..]
            .iter()
            .take(255)
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
            .count();
        let ending =
            cell.text[at + 1..at + 1 + length].trim_end_matches('.').rsplit_once('.').map_or("", |(_, ending)| ending);
        bytes[..at].last().is_some_and(u8::is_ascii_alphanumeric)
            && ending.len() >= 2
            && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    if let Some(offset) = memchr::memchr_iter(b'@', bytes).find(is_address) {
        report.add("the cell has an e-mail address").at(offset);
    }
}
