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
    let names_user = |rest: &[u8]| rest.first().is_some_and(u8::is_ascii_alphanumeric);
    let opens_home = |&at: &usize| match &bytes[at..] {
        // In `example.com/home/index` the word is part of an address.
        [b'/', b'h', b'o', b'm', b'e', b'/', rest @ ..] => {
            !bytes[..at].last().is_some_and(u8::is_ascii_alphanumeric) && names_user(rest)
        }
        // `/Users/name`, `C:\Users\name`, and the same with doubled backslashes.
        [_, b'U', b's', b'e', b'r', b's', rest @ ..] => {
            let separators = rest.iter().take_while(|byte| b"/\\".contains(byte)).count();
            separators > 0 && names_user(&rest[separators..])
        }
        _ => false,
    };
    memchr::memchr2_iter(b'/', b'\\', bytes).find(opens_home)
}
