//! Finds the code in what a model wrote.

mod answer;

use std::borrow::Cow;
use std::collections::VecDeque;

use warpwave_formats::{Kind, detect, offset_of};

/// The most that one prediction may hold: three times the largest cell of CASS. It bounds the memory that judging takes.
pub(super) const MOST_BYTES: usize = 32 << 20;
pub(super) const MOST_CODE_LINES: usize = 1_000_000;
/// Only the last blocks are read, so a reply of nothing but fences costs little. Any kernel that is found is still
/// the last of its name.
const MOST_BLOCKS: usize = 10_000;

/// A stretch of a reply that may be code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Block<'a> {
    /// Without the marks of the quotation or the list that it stands in.
    pub text: Cow<'a, str>,
    /// The lines of the reply that come before it.
    pub lines_before: usize,
    /// Whether the reply ends inside its fence.
    pub is_unclosed: bool,
}

/// A stretch inside or outside a fence.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a str,
    fence: Option<Fence<'a>>,
    is_unclosed: bool,
}

#[derive(Clone, Copy)]
struct Fence<'a> {
    /// Its backticks or tildes.
    marks: &'a str,
    /// The spaces before them.
    indent: usize,
    names_language: bool,
}

/// The blocks of a reply's answer, in order: what each fence holds, and code that stands outside any. A reply that is
/// over the limit has none.
pub(super) fn blocks(reply: &str) -> Vec<Block<'_>> {
    let mut pieces = VecDeque::new();
    let stretches = if reply.len() > MOST_BYTES { Vec::new() } else { answer::stretches(reply) };
    for stretch in stretches {
        split_at_fences(&reply[stretch], |piece| {
            if !piece.text.trim_ascii().is_empty() {
                pieces.push_back(piece);
                pieces.drain(..pieces.len().saturating_sub(MOST_BLOCKS));
            }
        });
    }
    let is_alone = pieces.len() == 1;
    let mut counted_to = 0;
    let mut lines_before = 0;
    let block = |piece: Piece<'_>| {
        let start = offset_of(reply, piece.text);
        lines_before += reply[std::mem::replace(&mut counted_to, start)..start].matches('\n').count();
        let text = without_margin(&reply[start..][..piece.text.len()], piece.fence.map_or(0, |fence| fence.indent));
        // A sentence that names an instruction is no code.
        let is_code = is_alone || piece.fence.is_some() || text.trim_ascii().contains('\n') && detect(&text).is_some();
        is_code.then_some(Block { text, lines_before, is_unclosed: piece.is_unclosed })
    };
    pieces.into_iter().filter_map(block).collect()
}

/// Whether nothing is left of a reply without its thoughts.
pub(super) fn is_all_thought(reply: &str) -> bool {
    answer::stretches(reply).is_empty()
}

/// Whether a reply ends before its answer does: among its thoughts, or inside a fence.
pub fn stops_short(reply: &str) -> bool {
    let is_within_limit = !reply.trim().is_empty() && reply.len() <= MOST_BYTES;
    is_within_limit && (is_all_thought(reply) || blocks(reply).last().is_some_and(|block| block.is_unclosed))
}

fn split_at_fences<'a>(text: &'a str, mut take: impl FnMut(Piece<'a>)) {
    let mut open: Option<Fence> = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let closes = open.is_some_and(|fence| line.trim_end().ends_with(fence.marks));
        // A model that gives up on a draft may open the next fence without closing the last.
        let reopens = |next: &Fence| open.is_none_or(|fence| next.names_language && next.marks == fence.marks);
        let next = Fence::opened_by(line).filter(|next| !closes && reopens(next));
        if closes || next.is_some() {
            // Code can stand before the closing marks, which are the only ones if the prompt opened the fence.
            let may_close = closes || open.is_none() && next.is_some_and(|fence| !fence.names_language);
            let kept = if may_close { line.trim_end().trim_end_matches(['`', '~']).len() } else { 0 };
            take(Piece { text: &text[start..offset_of(text, line) + kept], fence: open, is_unclosed: false });
            start = offset_of(text, line) + line.len();
            open = next;
        }
    }
    take(Piece { text: &text[start..], fence: open, is_unclosed: open.is_some() });
}

impl<'a> Fence<'a> {
    /// Prose may stand before backticks, and a language's name after them.
    fn opened_by(line: &'a str) -> Option<Self> {
        let inside = line.trim_start_matches(['>', ' ', '\t']).trim_end();
        let start = inside.find("```").or_else(|| inside.starts_with("~~~").then_some(0))?;
        let language = inside[start..].trim_start_matches(['`', '~']);
        let is_in_comment = inside.starts_with([';', '/']) || inside.starts_with("* ") && start > "* ".len();
        (!language.contains(['`', '~']) && !is_in_comment).then(|| Self {
            marks: &inside[start..inside.len() - language.len()],
            indent: line.len() - line.trim_start_matches(' ').len(),
            names_language: !language.is_empty(),
        })
    }
}

/// `text` without the `>` of a block quotation or the `indent` of a list item, and with a line for each that the
/// assembler sees: it also ends one at a carriage return.
fn without_margin(text: &str, indent: usize) -> Cow<'_, str> {
    let is_quoted = text.lines().all(|line| line.trim_ascii().is_empty() || line.trim_ascii_start().starts_with('>'));
    let has_lone_return = text.split('\r').skip(1).any(|after| !after.starts_with('\n'));
    if !is_quoted && indent == 0 && !has_lone_return {
        return text.into();
    }
    let inner = |line: &'_ str| -> usize {
        let margin = if is_quoted { line.trim_start_matches([' ', '>']) } else { line };
        let marks = line[..line.len() - margin.len()].rfind('>').map_or(0, |last| last + 1);
        let spaces = line[marks..].bytes().take(if is_quoted { 1 } else { indent }).take_while(|&byte| byte == b' ');
        marks + spaces.count()
    };
    text.lines().flat_map(|line| [&line[inner(line)..], "\n"]).collect::<String>().replace('\r', "\n").into()
}

/// The kind of a reply's longest block that is source or machine code.
pub fn kind_of(reply: &str) -> Option<Kind> {
    let kinds = blocks(reply).into_iter().filter_map(|block| Some((detect(&block.text)?, block.text.len())));
    let code = kinds.filter(|(kind, _)| matches!(kind, Kind::Source | Kind::Sass | Kind::Ptx | Kind::Amdgcn));
    code.max_by_key(|&(_, bytes)| bytes).map(|(kind, _)| kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_found_however_it_is_fenced() {
        for (reply, expected) in [
            ("s_endpgm\n", &[("s_endpgm\n", 0)][..]),
            ("Here:\n```asm\na\n```\nand ```\nb```\n", &[("a\n", 2), ("b", 5)]),
            ("````\na\n```\nb\n````", &[("a\n```\nb\n", 1)]),
            ("~~~\r\na\r\n~~~\r\n", &[("a\r\n", 1)]),
            ("```hipasm\ns_nop 0\ns_en", &[("s_nop 0\ns_en", 1)]),
            ("s_nop 0\ns_endpgm```\nThat is all.", &[("s_nop 0\ns_endpgm", 0), ("That is all.", 2)]),
            ("```asm\ndraft\n```asm\nfinal\n```", &[("draft\n", 1), ("final\n", 3)]),
            ("```\ndraft\n```\nk:\ns_endpgm", &[("draft\n", 1), ("k:\ns_endpgm", 3)]),
            ("```\na\n```\nIt ends in s_endpgm as all do.", &[("a\n", 1)]),
            ("> ```\n> a\n>   b\n> ```", &[("a\n  b\n\n", 1)]),
            ("1. Code:\n   ```\n   ---\n     b\n   ```", &[("---\n  b\n\n", 2)]),
            ("; a\rs_endpgm\n", &[("; a\ns_endpgm\n", 0)]),
            ("<think>\n```\ndraft\n```\n</think>\n```\nfinal\n```<|im_end|>```\nmore", &[("final\n", 6)]),
        ] {
            let blocks = blocks(reply);
            let found: Vec<_> = blocks.iter().map(|block| (&*block.text, block.lines_before)).collect();
            assert_eq!(found, expected, "{reply}");
        }
    }

    #[test]
    fn only_the_last_of_very_many_blocks_are_kept() {
        let reply = "```\na\n```\n".repeat(MOST_BLOCKS) + "```\nfinal";
        let blocks = blocks(&reply);
        let last = Block { text: "final".into(), lines_before: 3 * MOST_BLOCKS + 1, is_unclosed: true };
        assert_eq!((blocks.len(), blocks.last()), (MOST_BLOCKS, Some(&last)));
    }
}
