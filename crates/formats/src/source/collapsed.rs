//! Source whose line ends were lost: where its `//` comments and its directives most likely end.

use super::token::{Token, TokenKind, is_word_byte, word_kind};
use crate::limits::NESTING;

/// Whether `text` is a program on one line. A short line without a comment or directive may well be written so.
pub(super) fn is_one_line(text: &str) -> bool {
    const PLAUSIBLE_LINE: usize = 200;
    let text = text.trim();
    let (line, rest) = text.split_once(['\n', '\r']).unwrap_or((text, ""));
    let rest = rest.trim_start();
    // Tools stamp a comment line onto the end of a cell.
    (rest.is_empty() || rest.starts_with("//") && !rest.contains('\n'))
        && line.contains([';', '{'])
        && (line.len() > PLAUSIBLE_LINE || first_guess(line).is_some_and(|at| line[at..].contains([';', '{'])))
}

/// The offset of the first comment or directive, after which the reading is an estimate.
pub(super) fn first_guess(text: &str) -> Option<usize> {
    text.find("//").into_iter().chain(text.find('#')).min()
}

fn is_directive(name: &str) -> bool {
    matches!(name, "include" | "define" | "undef" | "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" | "pragma")
}

/// The leading word of `text`, and what follows it.
fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| is_word_byte(byte)).count())
}

/// Whether `text` starts like a statement rather than like prose.
fn starts_code(text: &str) -> bool {
    let (word, tight) = split_word(text);
    let rest = tight.trim_start();
    match word {
        "" => match text.strip_prefix('#') {
            Some(directive) => is_directive(split_word(directive.trim_start()).0),
            None => text.starts_with(['{', '}']) || text.starts_with("*("),
        },
        "__global__" | "__device__" | "__host__" | "__shared__" | "__constant__" | "__kernel" | "typedef" => true,
        "for" | "if" | "while" | "switch" => rest.starts_with('('),
        "template" => rest.starts_with('<'),
        "extern" => rest.starts_with(['"', '_']),
        "using" => rest.starts_with("namespace "),
        "else" | "do" => rest.starts_with('{'),
        "return" | "break" | "continue" => split_word(rest).1.starts_with(';'),
        "struct" | "class" | "namespace" | "enum" => split_word(rest).1.trim_start().starts_with('{'),
        _ if word_kind(word) == TokenKind::Keyword || word == "dim3" || word.ends_with("_t") => declares(rest),
        _ => {
            let member = tight.strip_prefix('.').is_some_and(|rest| !split_word(rest).0.is_empty());
            let call = tight.starts_with(['(', '[']) && !tight.starts_with("(s)");
            let assigns = ["= ", "+=", "-=", "*=", "<<", "++", "->", "::"].iter().any(|sign| rest.starts_with(sign));
            !word.as_bytes()[0].is_ascii_digit() && (member || call || assigns)
        }
    }
}

/// Whether `text`, which follows a type's first word, goes on to declare a name.
fn declares(mut text: &str) -> bool {
    for _ in 0..5 {
        let (word, rest) = split_word(text.trim_start_matches(['*', '&', ' ']));
        text = rest.trim_start();
        if word_kind(word) != TokenKind::Keyword && word != "dim3" && !word.ends_with("_t") {
            return !word.is_empty() && text.starts_with(['=', ';', ',', '(', '[']);
        }
    }
    false
}

/// Where the `//` comment at `start` ends: where code resumes, or after one statement if it starts as code.
pub(super) fn comment_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let body = start + bytes[start..].iter().take_while(|byte| matches!(byte, b'/' | b' ' | b'\t')).count();
    let is_code = starts_code(&text[body..]);
    // Prose can start like code (`y = the sum`), and must not take the next definition with it.
    let is_declaration = word_kind(split_word(&text[body..]).0) == TokenKind::Keyword;
    let starts_definition = |at: usize| {
        bytes[at] == b'#'
            || !is_declaration && matches!(split_word(&text[at..]).0, "__global__" | "__device__" | "template")
    };
    let mut depth = 0usize;
    for at in body..bytes.len() {
        let starts_word = at > body && bytes[at - 1] == b' ' && bytes[at] != b' ';
        match bytes[at] {
            b'\n' => return at,
            b'/' if starts_word && matches!(bytes.get(at + 1), Some(b'/' | b'*')) => return at,
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b';' | b'{' | b'}' if is_code && depth == 0 => return at + 1,
            // A commented-out directive has no `;` to end it.
            _ if starts_word
                && (!is_code || bytes[body] == b'#' || starts_definition(at))
                && starts_code(&text[at..]) =>
            {
                return at;
            }
            _ => {}
        }
    }
    bytes.len()
}

/// The index past the directive whose `#` is token `hash`; `None` if that `#` starts none.
pub(super) fn directive_end(text: &str, tokens: &[Token], hash: usize) -> Option<usize> {
    let word = |at: usize| tokens.get(at).map_or("", |token| token.text(text));
    let starts_directive = |at: usize| word(at) == "#" && is_directive(word(at + 1));
    let group_end = |open: usize| {
        let mut depth = 0usize;
        for at in open..tokens.len() {
            match word(at) {
                "(" | "{" | "[" => depth += 1,
                ")" | "}" | "]" if depth <= 1 => return at + 1,
                ")" | "}" | "]" => depth -= 1,
                _ if starts_directive(at) => return at,
                _ => {}
            }
        }
        tokens.len()
    };
    let is_operator =
        |at: usize| word(at).starts_with(['+', '-', '*', '/', '%', '<', '>', '=', '!', '&', '|', '?', ':']);
    let expression_end = |mut at: usize| loop {
        while is_operator(at) {
            at += 1;
        }
        at += usize::from(word(at) == "defined" || word(at + 1) == "(" && word(at) != "(");
        if starts_directive(at) {
            return at;
        }
        at = if word(at) == "(" { group_end(at) } else { at + 1 };
        if !is_operator(at) {
            return at;
        }
    };
    let kind = |at: usize| tokens.get(at).map(|token| token.kind);
    let end = match word(hash + 1) {
        "include" | "ifdef" | "ifndef" | "undef" => hash + 3,
        "else" | "endif" => hash + 2,
        "if" | "elif" => expression_end(hash + 2),
        "pragma" => hash + 3 + usize::from(kind(hash + 3) == Some(TokenKind::Number)),
        "define" => {
            let takes_arguments = word(hash + 3) == "(" && tokens[hash + 3].start == tokens[hash + 2].end;
            let body = if takes_arguments { group_end(hash + 3) } else { hash + 3 };
            // The backslashes of a macro of several lines are still there.
            let is_continued =
                |at: usize| tokens.get(at).is_some_and(|token| text[..token.start as usize].ends_with("\\ "));
            let ends_head = |&at: &usize| matches!(word(at), "{" | ";") || starts_directive(at);
            let head_end = (body..tokens.len()).take(NESTING).find(ends_head).unwrap_or(body);
            match (word(body), kind(body)) {
                _ if starts_directive(head_end) => head_end,
                _ if word(head_end) == "{" && word(body) != "do" && is_continued(body) => group_end(head_end),
                ("{", _) => group_end(body),
                ("do", _) if word(body + 1) == "{" => group_end(group_end(body + 1) + 1),
                ("(" | "-", _) | (_, Some(TokenKind::Number | TokenKind::Literal)) => expression_end(body),
                (_, Some(TokenKind::Identifier)) if takes_arguments || is_operator(body + 1) => expression_end(body),

                _ => body,
            }
        }
        _ => return None,
    };
    Some(end.min(tokens.len()))
}
