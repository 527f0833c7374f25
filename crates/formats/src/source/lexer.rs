//! Source text into tokens, as written.

use memchr::{memchr, memchr2, memmem};

use super::collapsed;
use super::tables::{LARGE_SOURCE_BYTES, Tables};
use super::token::{Token, TokenKind, is_word_byte, word_kind};
use crate::limits::SOURCE_TOKENS;
use crate::scan::{byte_set, name_end, skip_blanks};
use crate::{Diagnostics, Fault};

/// The offset past the word that has reached `at`, and whether a line continuation runs through it.
#[cold]
fn unusual_word_end(bytes: &[u8], mut at: usize) -> (usize, bool) {
    const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
    let in_word = |at: usize| is_word_byte(bytes[at]) && !bytes[at..].starts_with(NO_BREAK_SPACE);
    let mut spliced = false;
    loop {
        at = (at..bytes.len()).find(|&at| !in_word(at)).unwrap_or(bytes.len());
        match past_continuation(bytes, at) {
            Some(next) if bytes.get(next).is_some_and(|&byte| is_word_byte(byte)) => (at, spliced) = (next, true),
            _ => return (at, spliced),
        }
    }
}

/// The offset past a backslash-newline at `at`. Compilers allow blanks between the two.
fn past_continuation(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = bytes.get(at..)?.strip_prefix(b"\\")?;
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count();
    (rest.get(blanks) == Some(&b'\n')).then_some(at + blanks + 2)
}

fn line_comment_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(found) = memchr2(b'\n', b'\r', &bytes[at..]) {
        let end = at + found;
        if !bytes[at..end].trim_ascii_end().ends_with(b"\\") {
            return end;
        }
        at = end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"));
    }
    bytes.len()
}

/// The offset past the literal that opens at `open`, or where its line ends if it never closes.
fn quoted_end(bytes: &[u8], open: usize, most: usize) -> Result<usize, usize> {
    let (mut at, end) = (open + 1, bytes.len().min(open.saturating_add(most)));
    while at < end {
        match bytes[at] {
            b'\\' => at = past_continuation(bytes, at).unwrap_or(at + 2),
            b'\n' => return Err(at),
            byte if byte == bytes[open] => return Ok(at + 1),
            _ => at += 1,
        }
    }
    Err(end)
}

/// The closing `)delimiter"` of the raw string whose quote is at `quote`.
fn raw_string_closer(bytes: &[u8], quote: usize) -> Option<Vec<u8>> {
    let head = &bytes[quote + 1..bytes.len().min(quote + 18)];
    Some([b")", &head[..memchr(b'(', head)?], b"\""].concat())
}

fn number_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(&byte) = bytes.get(at) {
        let goes_on = match byte {
            b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P'),
            b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
            _ => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
        };
        if !goes_on {
            break;
        }
        at += 1;
    }
    at
}

/// The punctuation that is never part of a longer token.
static STANDS_ALONE: [bool; 256] = byte_set(b"()[]{},;");

fn punctuation_len(rest: &[u8]) -> usize {
    match rest {
        [b'.', b'.', b'.', ..] => 3,
        [b'-', b'>', ..] | [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'!' | b'<' | b'>', b'=', ..] => 2,
        [first @ (b':' | b'#' | b'&' | b'|' | b'+' | b'-' | b'='), second, ..] if first == second => 2,
        _ => 1,
    }
}

/// The tokens of `text`. With `one_line`, where a `//` comment ends is estimated.
pub(super) fn lex(text: &str, one_line: bool, diagnostics: &mut Diagnostics) -> Vec<Token> {
    const { assert!(LARGE_SOURCE_BYTES < SOURCE_TOKENS) };
    if text.len() <= LARGE_SOURCE_BYTES {
        return lex_while(text, one_line, diagnostics, |_| true);
    }
    let mut tables = Tables::default();
    lex_while(text, one_line, diagnostics, |tokens| {
        tables.fold(text, tokens);
        tokens.len() < SOURCE_TOKENS
    })
}

/// The same, while `has_room` says so after each token.
fn lex_while(
    text: &str,
    one_line: bool,
    diagnostics: &mut Diagnostics,
    mut has_room: impl FnMut(&mut Vec<Token>) -> bool,
) -> Vec<Token> {
    const CHARACTER_BYTES: usize = 16;
    const HEADER_BYTES: usize = 256;
    let bytes = text.as_bytes();
    let mut tokens: Vec<Token> = Vec::with_capacity((bytes.len() / 3).min(1 << 16));
    let (mut at, mut starts_line) = (0, true);
    let mut cut = |offset, inside: &str| {
        diagnostics.report(Fault::CutShort, offset, || format!("the source ends inside {inside}"));
        bytes.len()
    };
    while let Some(&byte) = bytes.get(at) {
        let (start, mut spliced) = (at, false);
        let kind = match byte {
            // Half of all tokens are these, which one test finds among the rest.
            _ if STANDS_ALONE[usize::from(byte)] => {
                at += 1;
                TokenKind::Punctuation
            }
            b'\n' | b'\r' => {
                (at, starts_line) = (skip_blanks(bytes, at + 1), true);
                continue;
            }
            0..=b' ' => {
                at += 1;
                continue;
            }
            b'\\' => {
                at = past_continuation(bytes, at).unwrap_or(at + 1);
                continue;
            }
            // A byte order mark, and the no-break space that web pages indent with.
            0xef | 0xc2 if text[at..].starts_with(['\u{feff}', '\u{a0}']) => {
                at += if byte == 0xef { 3 } else { 2 };
                continue;
            }
            b'/' if bytes.get(at + 1) == Some(&b'/') => {
                at = if one_line { collapsed::comment_end(text, at) } else { line_comment_end(bytes, at) };
                continue;
            }
            b'/' if bytes.get(at + 1) == Some(&b'*') => {
                at = memmem::find(&bytes[at + 2..], b"*/").map_or_else(|| cut(at, "a comment"), |end| at + end + 4);
                continue;
            }
            b'"' => {
                at = quoted_end(bytes, at, usize::MAX).unwrap_or_else(|end| end);
                TokenKind::Literal
            }
            // A lone apostrophe is prose in a skipped branch.
            b'\'' => {
                at = quoted_end(bytes, at, CHARACTER_BYTES).unwrap_or(at + 1);
                TokenKind::Literal
            }
            b'0'..=b'9' | b'.' if byte != b'.' || bytes.get(at + 1).is_some_and(u8::is_ascii_digit) => {
                at = number_end(bytes, at + 1);
                TokenKind::Number
            }
            b'<' if matches!(tokens[..], [.., hash, name] if name.text(text) == "include" && hash.text(text) == "#") => {
                at += memchr(b'>', &bytes[at..bytes.len().min(at + HEADER_BYTES)]).unwrap_or(0) + 1;
                TokenKind::Literal
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.. => {
                at = name_end(bytes, at);
                if let Some(b'\\' | b'$' | 0x80..) = bytes.get(at) {
                    (at, spliced) = unusual_word_end(bytes, at);
                }
                let word = &bytes[start..at];
                if bytes.get(at) == Some(&b'"')
                    && matches!(word, b"R" | b"LR" | b"uR" | b"UR" | b"u8R")
                    && let Some(closer) = raw_string_closer(bytes, at)
                {
                    let end = memmem::find(&bytes[at..], &closer);
                    at = end.map_or_else(|| cut(start, "a raw string"), |end| at + end + closer.len());
                    TokenKind::Literal
                } else {
                    word_kind(word)
                }
            }
            _ => {
                at += punctuation_len(&bytes[at..]);
                TokenKind::Punctuation
            }
        };
        tokens.push(Token { kind, start: start as u32, end: at as u32, active: false, starts_line, spliced });
        starts_line = false;
        at += usize::from(bytes.get(at) == Some(&b' '));
        if !has_room(&mut tokens) {
            diagnostics.too_many(at, SOURCE_TOKENS, "tokens");
            break;
        }
    }
    tokens
}
