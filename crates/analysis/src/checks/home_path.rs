use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Check, Report, Rule, Scope};
use crate::cell::Parsed;
use crate::record::Severity;

pub(super) const CHECK: Check = Check {
    name: "home_path",
    scope: Scope::Corpus,
    severity: Severity::Warning,
    finds: "A path into somebody's home folder, which may name them.",
    remedy: "Remove it before you publish the data.",
    rule: Rule::Cell(run),
};

fn run(cell: &Parsed, report: &mut Report) {
    // Most of a row's text is SASS instructions, which name no paths.
    let functions = cell.listing.codes.iter().filter(|_| cell.listing.is_bare);
    let spans = functions.filter_map(|code| code.features.span_start.zip(code.features.span_end));
    let mut from = 0;
    for (start, end) in spans.chain([(cell.text.len(), cell.text.len())]) {
        if let Some(offset) = cell.text.as_bytes().get(from..start).and_then(home) {
            report.add("the cell names a home folder").at(from + offset);
            return;
        }
        from = end;
    }
}

fn home(bytes: &[u8]) -> Option<usize> {
    static HOMES: LazyLock<[Finder; 2]> = LazyLock::new(|| [Finder::new("/home/"), Finder::new("Users")]);
    let names_user = |rest: &[u8]| rest.first().is_some_and(u8::is_ascii_alphanumeric);
    // In `example.com/home/index` the word is part of an address.
    let unix = HOMES[0]
        .find_iter(bytes)
        .filter(|&at| !bytes[..at].last().is_some_and(u8::is_ascii_alphanumeric))
        .find(|&at| names_user(&bytes[at + 6..]));
    // `/Users/name`, `C:\Users\name`, and the same with doubled backslashes.
    let is_folder = |&at: &usize| {
        let separators = bytes[at + 5..].iter().take_while(|byte| b"/\\".contains(byte)).count();
        matches!(bytes[..at].last(), Some(b'/' | b'\\')) && separators > 0 && names_user(&bytes[at + 5 + separators..])
    };
    unix.or_else(|| HOMES[1].find_iter(bytes).find(is_folder))
}
