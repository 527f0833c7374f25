//! Whether a source has dynamic shared memory, which pads the static shared memory of all its kernels.

use std::ops::Range;

use warpwave_formats::source::{Source, Token};

/// No array is aligned further than this.
const LARGEST_ALIGNMENT: u32 = 1024;
/// How many tokens from `__shared__` its declaration's other specifiers are looked for.
const SPECIFIERS: usize = 12;

/// If any kernel of a module uses `extern __shared__`, every kernel's static part is padded to that array's alignment.
/// These are the least and the most that the source allows, where 1 means that there is no such array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DynamicAlignment {
    pub least: u32,
    pub most: u32,
}

impl DynamicAlignment {
    pub const NONE: Self = Self { least: 1, most: 1 };
    /// The alignment of an array that states none.
    pub const USUAL: u32 = 16;
}

/// `compiled` are the spans of the kernels that the listing has, in order.
pub fn dynamic_alignment(source: &Source, compiled: &[Range<usize>]) -> DynamicAlignment {
    let mut alignment = DynamicAlignment::NONE;
    if source.has_private_header {
        alignment.most = DynamicAlignment::USUAL;
    }
    if !source.text.contains("extern") {
        return alignment;
    }
    let text = |token: &Token| token.text(source.text);
    let is_specifier = |word: &&str| !matches!(*word, ";" | "{" | "}");
    for (at, token) in source.tokens.iter().enumerate().filter(|(_, token)| token.active && text(token) == "__shared__")
    {
        let before = source.tokens[..at].iter().rev().take(SPECIFIERS).map(text).take_while(is_specifier);
        let after = source.tokens[at..].iter().take(SPECIFIERS).map(text).take_while(is_specifier);
        let mut specifiers = before.chain(after);
        if !specifiers.clone().any(|word| word == "extern") {
            continue;
        }
        let is_aligned = specifiers.any(|word| matches!(word, "__align__" | "alignas" | "aligned"));
        alignment.most = alignment.most.max(if is_aligned { LARGEST_ALIGNMENT } else { DynamicAlignment::USUAL });
        // One in a helper, a macro or a template that is never used does not reach the module.
        let around = compiled.partition_point(|span| span.end <= token.start as usize);
        if compiled.get(around).is_some_and(|span| span.contains(&(token.start as usize))) {
            alignment.least = DynamicAlignment::USUAL;
        }
    }
    alignment
}
