//! Where a `//` comment ends in PTX that was pasted onto one line.

use std::ops::Range;

use super::body::BARE_OPCODES;
use super::cursor::is_name_byte;
use crate::offset_of;

/// How the comments of nvcc and LLVM start. None of them holds code.
const COMPILERS_COMMENTS: [&str; 16] = [
    "begin inline asm",
    "end inline asm",
    "inline asm",
    "callseq",
    "Callseq",
    "demoted variable",
    "%",
    "BB#",
    "=>",
    "in Loop:",
    "Parent Loop",
    "Child Loop",
    "implicit-def",
    "--",
    "@",
    ".globl",
];

const DIRECTIVES: [&str; 18] = [
    "version", "target", "visible", "extern", "weak", "entry", "func", "reg", "param", "local", "shared", "global",
    "const", "loc", "pragma", "maxntid", "reqntid", "section",
];

/// Whether `line` is all there is of `text`, or holds a module from its header to a function.
pub(super) fn is_collapsed(text: &str, line: Range<usize>) -> bool {
    let is_blank = |bytes: &[u8]| bytes.iter().all(u8::is_ascii_whitespace);
    let after_header = text[line.clone()].split_once(".version").and_then(|(_, rest)| rest.split_once(".target"));
    after_header.is_some_and(|(_, rest)| rest.contains(".entry") || rest.contains(".func"))
        || (text.as_bytes()[..line.start].trim_ascii_end().is_empty() && is_blank(&text.as_bytes()[line.end..]))
}

/// The start of `rest`, which follows a `//`, up to the first word that looks like code.
pub(super) fn comment(rest: &str) -> &str {
    let code = rest.split_ascii_whitespace().find(|word| starts_statement(word));
    &rest[..code.map_or(rest.len(), |word| offset_of(rest, word))]
}

pub(super) fn is_compilers(comment: &str) -> bool {
    let comment = comment.trim_ascii();
    comment.is_empty() || COMPILERS_COMMENTS.iter().any(|start| comment.starts_with(start))
}

fn starts_statement(word: &str) -> bool {
    let (head, tail) = word.split_at(word.bytes().take_while(|&byte| is_name_byte(byte)).count());
    match tail.as_bytes() {
        [b'{' | b'}', ..] | [b'/', b'/', ..] | [b'@', b'%' | b'!', ..] | [b'@', b'p' | b'P'] => head.is_empty(),
        [b'.', ..] if head.is_empty() => tail[1..].split('.').next().is_some_and(|name| DIRECTIVES.contains(&name)),
        // LLVM's comments hold words like `for.body` and `%bb.1:`, but none that ends in a type or the like.
        [b'.', ..] => head.starts_with(|c: char| c.is_ascii_lowercase()) && ends_like_an_opcode(tail),
        [b':'] => head.starts_with('$') || !head.bytes().any(|byte| byte.is_ascii_lowercase() || byte == b'%'),
        [b';', ..] => BARE_OPCODES.contains(&head),
        [] => head == "bra" || head == "call",
        _ => false,
    }
}

fn ends_like_an_opcode(modifiers: &str) -> bool {
    const WORDS: [&str; 18] = [
        "pred", "uni", "sync", "aligned", "idx", "gl", "cta", "gpu", "sys", "global", "shared", "local", "async",
        "proxy", "arrive", "cluster", "bf16", "bf16x2",
    ];
    modifiers.split(['.', ';', ':']).any(|modifier| {
        WORDS.contains(&modifier) || matches!(modifier.as_bytes(), [b'b' | b's' | b'u' | b'f', b'0'..=b'9', ..])
    })
}
