//! A source's tokens as hashes, with the program's own names told from the language's and the libraries'.

use std::num::NonZeroU32;
use std::ops::Range;

use rustc_hash::FxHashMap;
use warpwave_formats::source::{Source, Token, TokenKind};
use xxhash_rust::xxh3::xxh3_64;

use super::signature::{MinHash, chain, scatter};

/// Tokens per feature of a signature.
const SHINGLE: usize = 4;
/// What every one of the program's own names counts as in a signature.
const OWN_NAME: u64 = 0x6f77_6e5f_6e61_6d65;

#[derive(Clone, Copy, Default)]
struct Word {
    start: u32,
    spelling: u64,
    /// For one of the program's own names, its number, from 1.
    own: Option<NonZeroU32>,
    /// The hash of the [`SHINGLE`] tokens that end with it.
    feature: u64,
}

impl Word {
    /// What it counts as in a feature.
    fn part(&self) -> u64 {
        std::hint::select_unpredictable(self.own.is_some(), OWN_NAME, self.spelling)
    }
}

/// Sets each word's feature, as if nothing came before the first.
fn set_features(words: &mut [Word]) {
    let mut window = [0; SHINGLE];
    for word in words {
        let [_, a, b, c] = window;
        window = [a, b, c, word.part()];
        word.feature = scatter(window.iter().fold(0, |state, &part| chain(state, part)));
    }
}

/// The hashed tokens of one source.
pub(super) struct Words {
    words: Vec<Word>,
    /// Per own name: the last `digest` call that met it, and its order of appearance there.
    seen: Vec<(u32, u32)>,
    digests: u32,
}

/// Hashes of a run of tokens.
pub(super) struct Digest {
    /// Of the tokens as spelled.
    pub tokens: u64,
    /// Of the tokens with each own name replaced by its order of appearance.
    pub shape: u64,
}

impl Words {
    pub(super) fn new(source: &Source) -> Self {
        let mut names = FxHashMap::<u64, Option<NonZeroU32>>::with_capacity_and_hasher(128, Default::default());
        let mut own_names = 0;
        let mut next_number = || {
            own_names += 1;
            NonZeroU32::new(own_names)
        };
        for function in &source.functions {
            names.entry(spelling(function.name.as_bytes())).or_insert_with(&mut next_number);
        }
        let text_at = |index: usize| source.tokens.get(index).map_or("", |token| token.text(source.text));
        let word = |(index, token): (usize, &Token)| {
            let bytes = token.bytes(source.text);
            let spelling = spelling(bytes);
            let before = || text_at(index.wrapping_sub(1));
            // The `x` of `threadIdx.x` is not the program's variable `x`.
            let is_component = || matches!(bytes, b"x" | b"y" | b"z" | b"w") && matches!(before(), "." | "->");
            let mut own = None;
            if token.kind == TokenKind::Identifier && !is_component() {
                let number = || introduces(before(), text_at(index), text_at(index + 1)).then(&mut next_number)?;
                own = *names.entry(spelling).or_insert_with(number);
            }
            Word { start: token.start, spelling, own, feature: 0 }
        };
        let mut words: Vec<Word> = source.tokens.iter().enumerate().map(word).collect();
        set_features(&mut words);
        Self { words, seen: vec![(0, 0); own_names as usize], digests: 0 }
    }

    pub(super) fn all(&self) -> Range<usize> {
        0..self.words.len()
    }

    /// The tokens that start within a span of bytes.
    pub(super) fn within(&self, bytes: Range<usize>) -> Range<usize> {
        let index = |offset| self.words.partition_point(|word| (word.start as usize) < offset);
        index(bytes.start)..index(bytes.end.max(bytes.start))
    }

    pub(super) fn digest(&mut self, run: Range<usize>) -> Digest {
        self.digests += 1;
        let (mut tokens, mut shape, mut met) = (0, 0, 0);
        for word in &self.words[run] {
            tokens = chain(tokens, word.spelling);
            let part = word.own.map_or(word.spelling, |number| {
                let seen = &mut self.seen[number.get() as usize - 1];
                if seen.0 != self.digests {
                    met += 1;
                    *seen = (self.digests, met);
                }
                OWN_NAME + u64::from(seen.1)
            });
            shape = chain(shape, part);
        }
        Digest { tokens: scatter(tokens), shape: scatter(shape) }
    }

    /// Adds each stretch of [`SHINGLE`] tokens, all own names alike.
    pub(super) fn shingle<const BINS: usize>(&self, run: Range<usize>, into: &mut MinHash<BINS>) {
        // The first stretches do not reach back before the run.
        let (first, rest) = self.words[run.clone()].split_at(run.len().min(SHINGLE - 1));
        let head = &mut [Word::default(); SHINGLE][..first.len()];
        head.copy_from_slice(first);
        set_features(head);
        for words in [&*head, rest] {
            words.iter().for_each(|word| into.add(word.feature));
        }
    }
}

#[inline]
fn spelling(text: &[u8]) -> u64 {
    match text {
        [byte] => u64::from(*byte),
        _ => xxh3_64(api_name(text).unwrap_or(text)),
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// `Malloc` for `cudaMalloc` and `hipMalloc`, so that a HIP-only row can match a CUDA one.
#[inline]
fn api_name(text: &[u8]) -> Option<&[u8]> {
    let rest = text.strip_prefix(b"cuda").or_else(|| text.strip_prefix(b"hip"))?;
    rest.first()?.is_ascii_uppercase().then_some(rest)
}

/// Whether a name's first use, between these two tokens, looks like its declaration.
fn introduces(before: &str, name: &str, after: &str) -> bool {
    let is_built_in = matches!(name, "threadIdx" | "blockIdx" | "blockDim" | "gridDim" | "warpSize" | "NULL");
    if is_built_in || before == "#" || name.starts_with("__") || api_name(name.as_bytes()).is_some() {
        return false;
    }
    match before {
        "struct" | "class" | "union" | "enum" | "namespace" | "typename" | "using" | "define" => true,
        "." | "->" | "::" => false,
        _ if after == "(" => is_name(before) && !matches!(before, "return" | "else" | "do" | "new"),
        // What comes before a name, a `*` or a `::` is a type or a namespace from some header.
        _ => !is_name(after) && !matches!(after, "*" | "&" | "::" | "<"),
    }
}

#[cfg(test)]
mod tests {
    use warpwave_formats::source::{Platform, parse};

    use super::*;

    const PROGRAM: &str = "__global__ void scale(float4 *v, float x) { v[threadIdx.x].y = x * sinf(x); }";

    fn digest(text: &str) -> (u64, u64) {
        let mut words = Words::new(&parse(text, Platform::Cuda, None));
        let digest = words.digest(words.all());
        (digest.tokens, digest.shape)
    }

    #[test]
    fn layout_and_comments_change_nothing() {
        assert_eq!(digest(&format!("// v2\n{}", PROGRAM.replace(' ', "\n\t/* */"))), digest(PROGRAM));
    }

    #[test]
    fn own_names_change_the_tokens_but_not_the_shape() {
        let renamed = digest("__global__ void k(float4 *out, float s) { out[threadIdx.x].y = s * sinf(s); }");
        assert_ne!(renamed.0, digest(PROGRAM).0);
        assert_eq!(renamed.1, digest(PROGRAM).1);
    }

    #[test]
    fn other_functions_types_components_and_operands_change_the_shape() {
        for (from, to) in
            [("sinf", "cosf"), ("float4", "int4"), (".y", ".z"), ("threadIdx", "blockIdx"), ("(x)", "(v)")]
        {
            assert_ne!(digest(&PROGRAM.replace(from, to)).1, digest(PROGRAM).1, "{from}");
        }
    }
}
