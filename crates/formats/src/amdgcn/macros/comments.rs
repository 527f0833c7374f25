//! The assembler's comments.

/// Where the comment of `line` starts, outside its strings: a `;`, a `//` or a `/*`.
fn comment_start(line: &str) -> usize {
    let (bytes, mut in_string) = (line.as_bytes(), false);
    if line.trim_ascii_start().starts_with('#') {
        return 0;
    }
    for at in 0..bytes.len() {
        match bytes[at..] {
            [b'"', ..] => in_string = !in_string,
            [b';', ..] | [b'/', b'/' | b'*', ..] if !in_string => return at,
            _ => {}
        }
    }
    bytes.len()
}

/// `line` without its comment and the white space around it.
pub(in crate::amdgcn) fn statement(line: &str) -> &str {
    line[..comment_start(line)].trim_ascii()
}

/// One line, without its `/* */` comments.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    /// Where it, or the line that it was made from, starts in the listing.
    pub offset: usize,
}

/// The lines of `text`. A block comment is white space, so one that spans lines joins them.
pub(super) fn lines<'a>(text: &'a str, arena: &'a bumpalo::Bump) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    let mut rest = text.trim_start_matches('\u{feff}');
    while !rest.is_empty() {
        let (offset, mut joined) = (text.len() - rest.len(), String::new());
        let mut line = rest.split('\n').next().unwrap_or_default();
        loop {
            let start = comment_start(line);
            // The reader reports a comment that never closes.
            let Some((_, after)) = rest[start..].strip_prefix("/*").and_then(|inside| inside.split_once("*/")) else {
                break;
            };
            joined.extend([&line[..start], " "]);
            let passed = rest.len() - after.len();
            line = line.get(passed..).unwrap_or_else(|| after.split('\n').next().unwrap_or_default());
            rest = after;
        }
        if line[comment_start(line)..].starts_with("/*") {
            line = rest;
        }
        rest = rest.get(line.len() + 1..).unwrap_or_default();
        lines.push(Line { text: if joined.is_empty() { line } else { arena.alloc_str(&(joined + line)) }, offset });
    }
    lines
}
