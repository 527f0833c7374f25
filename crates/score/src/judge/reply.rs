//! Finds the code in what a model wrote.

use warpwave_formats::{Kind, detect, offset_of};

/// A stretch of a reply that may be code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Block<'a> {
    pub text: &'a str,
    /// The lines of the reply that come before it.
    pub lines_before: usize,
}

/// What ends a model's answer, where its special tokens were not skipped.
const END_TOKENS: [&str; 5] = ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|end|>", "</s>"];

/// The fenced blocks of a reply's answer, or without a fence the whole answer. An open fence runs to the end.
pub(super) fn blocks(reply: &str) -> Vec<Block<'_>> {
    let answer = reply.rsplit("</think>").next().unwrap_or(reply);
    let answer = &answer[..END_TOKENS.iter().filter_map(|token| answer.find(token)).min().unwrap_or(answer.len())];
    let lines_before = reply[..offset_of(reply, answer)].matches('\n').count();
    let whole = Block { text: answer, lines_before };
    let (mut found, mut open) = (Vec::new(), None::<(&str, Block)>);
    let mut first_fence = None;
    for (lines_before, line) in (lines_before + 1..).zip(answer.split_inclusive('\n')) {
        let start = offset_of(answer, line);
        match open {
            Some((fence, block)) if line.trim_end().ends_with(fence) => {
                let end = start + line.trim_end().trim_end_matches(['`', '~']).len();
                found.push(Block { text: &answer[offset_of(answer, block.text)..end], ..block });
                open = None;
            }
            Some(_) => {}
            None => {
                let block = Block { text: &answer[start + line.len()..], lines_before };
                open = opening_fence(line).map(|fence| (fence, block));
                first_fence = first_fence.or(open.map(|_| (start, line.trim().trim_matches(['`', '~']).is_empty())));
            }
        }
    }
    match (first_fence, open) {
        (None, _) => vec![whole],
        // A prompt that opens the fence leaves the model only the closing one.
        (Some((start, true)), Some((_, rest))) if found.is_empty() && detect(rest.text).is_none() => {
            vec![Block { text: &answer[..start], ..whole }]
        }
        _ => found.into_iter().chain(open.map(|(_, block)| block)).collect(),
    }
}

/// The backticks or tildes that open a block. Prose may stand before backticks, and a language's name after them.
fn opening_fence(line: &str) -> Option<&str> {
    let line = line.trim();
    let start = line.find("```").or_else(|| line.starts_with("~~~").then_some(0))?;
    let info = line[start..].trim_start_matches(['`', '~']);
    let is_in_comment = line.starts_with([';', '/', '*']);
    (!info.contains(['`', '~']) && !is_in_comment).then(|| &line[start..line.len() - info.len()])
}

/// The kind of a reply's longest block that is source or machine code.
pub fn kind_of(reply: &str) -> Option<Kind> {
    let kinds = blocks(reply).into_iter().filter_map(|block| Some((detect(block.text)?, block.text.len())));
    let code = kinds.filter(|(kind, _)| matches!(kind, Kind::Source | Kind::Sass | Kind::Amdgcn));
    code.max_by_key(|&(_, bytes)| bytes).map(|(kind, _)| kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(reply: &str) -> Vec<(&str, usize)> {
        blocks(reply).iter().map(|block| (block.text, block.lines_before)).collect()
    }

    #[test]
    fn code_is_found_however_it_is_fenced() {
        assert_eq!(found("s_endpgm\n"), [("s_endpgm\n", 0)]);
        assert_eq!(found("Here:\n```asm\na\n```\nand ```\nb```\n"), [("a\n", 2), ("b", 5)]);
        assert_eq!(found("````\na\n```\nb\n````"), [("a\n```\nb\n", 1)]);
        assert_eq!(found("~~~\r\na\r\n~~~\r\n"), [("a\r\n", 1)]);
        assert_eq!(found("```hipasm\ns_nop 0\ns_en"), [("s_nop 0\ns_en", 1)]);
        assert_eq!(found("s_endpgm\n```\nThat is all."), [("s_endpgm\n", 0)]);
    }

    #[test]
    fn thoughts_and_what_follows_the_answer_are_no_code() {
        assert_eq!(found("<think>\n```\ndraft\n```\n</think>\n```\nfinal\n```<|im_end|>```\nmore"), [("final\n", 6)]);
    }
}
