//! Tells a model's answer from its thoughts, by the marks that chat templates and prompts put around them.

use std::ops::Range;

use memchr::{memchr3_iter, memmem};

/// What starts the model's last turn, or the final channel in it.
const ANSWER_STARTS: [&str; 7] = [
    "<|channel|>final",
    "assistantfinal",
    "<|im_start|>assistant",
    "<|start_header_id|>assistant",
    "<start_of_turn>model",
    "<|assistant|>",
    "<｜Assistant｜>",
];
/// What stands between such a start and the text.
const HEADER_ENDS: [&str; 2] = ["<|message|>", "<|end_header_id|>"];
const ANALYSIS_CHANNEL: &str = "<|channel|>analysis";

/// What ends an answer, where special tokens were not skipped.
const END_TOKENS: [&str; 10] = [
    "<|im_end|>",
    "<|endoftext|>",
    "<|end_of_text|>",
    "<|eot_id|>",
    "<|end|>",
    "<|return|>",
    "<end_of_turn>",
    "<｜end▁of▁sentence｜>",
    "<eos>",
    "</s>",
];

#[derive(Clone, Copy)]
struct Tags {
    open: &'static str,
    close: &'static str,
}

macro_rules! element {
    ($name:literal) => {
        Tags { open: concat!("<", $name, ">"), close: concat!("</", $name, ">") }
    };
}

/// In lower case, as all tags here. They are matched in any case.
const THOUGHTS: [Tags; 16] = [
    element!("think"),
    element!("thinking"),
    element!("thought"),
    element!("thoughts"),
    element!("reasoning"),
    element!("reflection"),
    element!("analysis"),
    element!("scratchpad"),
    element!("draft"),
    element!("seed:think"),
    element!("mm:think"),
    Tags { open: "[think]", close: "[/think]" },
    Tags { open: "◁think▷", close: "◁/think▷" },
    Tags { open: "<|begin_of_thought|>", close: "<|end_of_thought|>" },
    Tags { open: "<|start_thinking|>", close: "<|end_thinking|>" },
    Tags { open: "<|channel>thought", close: "<channel|>" },
];

const ANSWERS: [Tags; 9] = [
    element!("answer"),
    element!("final"),
    element!("final_answer"),
    element!("solution"),
    element!("response"),
    element!("output"),
    Tags { open: "<|begin_of_solution|>", close: "<|end_of_solution|>" },
    Tags { open: "<|start_response|>", close: "<|end_response|>" },
    Tags { open: "<|begin_of_box|>", close: "<|end_of_box|>" },
];

/// The stretches of a reply that are its answer, in order. There are none if the model never finished thinking.
pub(super) fn stretches(reply: &str) -> Vec<Range<usize>> {
    let Some(start) = last_turn(reply) else { return Vec::new() };
    let lower = reply.to_ascii_lowercase();
    let mut stretches = without_thoughts(&lower, start);
    let end_in = |stretch: &Range<usize>| {
        END_TOKENS.iter().filter_map(|token| memmem::find(reply[stretch.clone()].as_bytes(), token.as_bytes())).min()
    };
    if let Some((last, length)) = stretches.iter().enumerate().find_map(|(at, stretch)| Some((at, end_in(stretch)?))) {
        stretches.truncate(last + 1);
        stretches[last].end = stretches[last].start + length;
    }
    stretches.iter().rev().find_map(|stretch| tagged(&lower, stretch)).map_or(stretches.clone(), |answer| vec![answer])
}

/// Where a mark stands last. Most are nowhere in a reply, which a search forwards shows many times sooner.
fn find_last(text: &str, mark: &str) -> Option<usize> {
    memmem::find_iter(text.as_bytes(), mark).last()
}

/// Where the model's last turn starts. `None` if it is still in the channel for analysis at the reply's end.
fn last_turn(reply: &str) -> Option<usize> {
    let marked = ANSWER_STARTS.iter().filter_map(|mark| Some(find_last(reply, mark)? + mark.len())).max();
    let start = marked.unwrap_or(0);
    let first_line = reply[start..].lines().next().unwrap_or_default();
    let header =
        HEADER_ENDS.iter().find_map(|end| Some(first_line.find(end)? + end.len())).filter(|_| marked.is_some());
    // Without its special tokens, that channel is a word that is glued to the first thought.
    let first_word = reply.split_whitespace().next().unwrap_or_default();
    let is_glued = first_word.strip_prefix("analysis").is_some_and(|rest| !rest.contains([':', '_']));
    let is_thinking = if marked.is_some() {
        first_line.contains(ANALYSIS_CHANNEL)
    } else {
        is_glued || reply.contains(ANALYSIS_CHANNEL)
    };
    (!is_thinking).then_some(start + header.unwrap_or(0))
}

/// Whether what stands at `at` follows a name, as the `<output>` of `vector<output>` does.
fn follows_name(text: &str, at: usize) -> bool {
    text[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_')
}

fn without_thoughts(lower: &str, mut start: usize) -> Vec<Range<usize>> {
    let last_closes = THOUGHTS.map(|tags| find_last(lower, tags.close));
    let mut stretches = Vec::new();
    for at in memchr3_iter(b'<', b'[', "◁".as_bytes()[0], lower.as_bytes()) {
        let rest = &lower[at..];
        // Most brackets hold the numbers of registers.
        if at < start || rest.as_bytes().get(1).is_some_and(u8::is_ascii_digit) {
            continue;
        } else if let Some(tags) = THOUGHTS.iter().find(|tags| rest.starts_with(tags.close)) {
            // The prompt opened this thought.
            stretches.clear();
            start = at + tags.close.len();
        } else if let Some(kind) = THOUGHTS.iter().position(|tags| rest.starts_with(tags.open)) {
            let close = THOUGHTS[kind].close;
            let length = last_closes[kind].filter(|&last| last > at).and_then(|_| rest.find(close));
            if length.is_some() || !follows_name(lower, at) {
                stretches.push(start..at);
                start = length.map_or(lower.len(), |length| at + length + close.len());
            }
        }
    }
    stretches.push(start..lower.len());
    stretches.retain(|stretch| !lower[stretch.clone()].trim_ascii().is_empty());
    stretches
}

/// What the last pair of tags for an answer holds. Without its closing tag, it runs to the end.
fn tagged(lower: &str, stretch: &Range<usize>) -> Option<Range<usize>> {
    let text = &lower[stretch.clone()];
    let inside = |tags: &Tags| {
        let end = find_last(text, tags.close);
        let open = find_last(&text[..end.unwrap_or(text.len())], tags.open)?;
        // Prose that only mentions a tag has it inside a line, and so has C++.
        let starts_line =
            text[..open].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|it| "\n>".contains(it));
        (end.is_some() || starts_line).then(|| open + tags.open.len()..end.unwrap_or(text.len()))
    };
    let found = ANSWERS.iter().filter_map(inside).max_by_key(|inside| inside.start)?;
    Some(stretch.start + found.start..stretch.start + found.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_answer_is_left() {
        for (reply, answer) in [
            ("plain", "plain"),
            ("<think>draft</think>final", "final"),
            ("draft</think>final<|im_end|>more", "final"),
            ("<THINKING>draft</THINKING>one[THINK]draft[/THINK]two", "one|two"),
            ("final\n<think>never closed", "final\n"),
            ("<think>never closed", ""),
            ("<think>an <answer>x</answer></think>draft<answer>first</answer> <answer>final</answer>after", "final"),
            ("draft\n<answer>cut o", "cut o"),
            ("code, in <answer> tags or vector<thought> v", "code, in <answer> tags or vector<thought> v"),
            (
                "<|channel|>analysis<|message|>draft<|end|><|start|>assistant<|channel|>final<|message|>final<|return|>",
                "final",
            ),
            ("<|channel|>analysis<|message|>draft", ""),
            ("analysisWe draftassistantfinalfinal", "final"),
            ("analysisWe draft", ""),
            ("analysis_kernel:", "analysis_kernel:"),
            ("<|im_start|>user\nprompt<|im_end|><|im_start|>assistant\nfinal<|im_end|>", "\nfinal"),
        ] {
            let found: Vec<&str> = stretches(reply).into_iter().map(|stretch| &reply[stretch]).collect();
            assert_eq!(found.join("|"), answer, "{reply}");
        }
    }
}
