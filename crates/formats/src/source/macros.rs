//! Macro definitions and their expansion.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::files::Files;
use super::token::{TokenKind, word_kind};
use super::words::{Word, name_bit};
use crate::limits::{NESTING, SOURCE_TOKENS};

/// Words that a source's macros may produce: this many, and `WORDS_PER_TOKEN` for each of its tokens.
const WORDS: usize = 1 << 20;
const WORDS_PER_TOKEN: usize = 8;
/// A long word counts as several.
const BYTES_PER_WORD: usize = 32;

#[derive(Clone, Copy)]
struct Macro<'w> {
    /// `None` for an object-like macro.
    parameters: Option<&'w [&'w str]>,
    variadic: bool,
    body: &'w [Word<'w>],
}

pub(super) struct Macros<'w> {
    arena: &'w Bump,
    defined: FxHashMap<&'w str, Macro<'w>>,
    /// The bits of every name that was ever defined.
    name_bits: u64,
    /// The macros being expanded, which do not expand again inside themselves.
    busy: Vec<&'w str>,
    fuel: usize,
    /// For `__LINE__`.
    files: &'w Files<'w, 'w>,
    counter: usize,
    /// The offset of the first use that a limit kept from being expanded.
    pub over_limit: Option<u32>,
}

impl<'w> Macros<'w> {
    pub(super) fn new(arena: &'w Bump, tokens: usize, files: &'w Files<'w, 'w>) -> Self {
        let fuel = SOURCE_TOKENS.min(WORDS + WORDS_PER_TOKEN * tokens);
        let (defined, busy) = Default::default();
        Self { arena, defined, name_bits: 0, busy, fuel, files, counter: 0, over_limit: None }
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// Whether `word` names a macro.
    #[inline]
    pub(super) fn is_named_by(&self, word: &Word) -> bool {
        word.kind != TokenKind::Punctuation && self.may_define(word.text) && self.is_defined(word.text)
    }

    /// False for most names that are no macros, and for none that is one.
    #[inline]
    pub(super) fn may_define(&self, name: &str) -> bool {
        self.name_bits != 0 && name_bit(name) & self.name_bits != 0
    }

    pub(super) fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// Takes the words after `#define`.
    pub(super) fn define(&mut self, words: &[Word<'w>]) {
        let [name, rest @ ..] = words else { return };
        // Sources define `__global__` away for editors and CPU builds; the GPU compilers keep it.
        if name.kind == TokenKind::Keyword && name.text.starts_with("__") {
            return;
        }
        let (mut parameters, mut variadic, mut body) = (None, false, rest);
        if rest.first().is_some_and(|open| open.text == "(" && open.start == name.end) {
            let Some(close) = rest.iter().take(2 * NESTING).position(|word| word.text == ")") else { return };
            let lists = rest[1..close].split(|word| word.text == ",").filter_map(<[Word]>::first);
            let names: Vec<_> = lists.map(|word| if word.text == "..." { "__VA_ARGS__" } else { word.text }).collect();
            parameters = Some(&*self.arena.alloc_slice_copy(&names));
            (variadic, body) = (rest[close - 1].text == "...", &rest[close + 1..]);
        }
        self.name_bits |= name_bit(name.text);
        self.defined.insert(name.text, Macro { parameters, variadic, body: self.arena.alloc_slice_copy(body) });
    }

    /// Appends `input` to `out`, expanded.
    pub(super) fn expand(&mut self, input: &[Word<'w>], out: &mut Vec<Word<'w>>) {
        self.expand_at(0, input, out);
    }

    fn spend(&mut self, words: usize, at: u32) -> Option<()> {
        self.fuel = self.fuel.saturating_sub(words);
        if self.fuel == 0 {
            self.over_limit.get_or_insert(at);
        }
        (self.fuel > 0).then_some(())
    }

    fn expand_at(&mut self, depth: usize, mut input: &[Word<'w>], out: &mut Vec<Word<'w>>) {
        loop {
            let plain = input.iter().take_while(|word| !self.may_define(word.text)).count();
            out.extend_from_slice(&input[..plain]);
            let [word, rest @ ..] = &input[plain..] else { return };
            input = rest;
            let (mut name, floor) = (*word, out.len());
            // An expansion can end in the name of a macro whose arguments follow it.
            loop {
                let Some(used) = self.expand_use(depth, name, input, out) else { break out.push(name) };
                input = &input[used..];
                let continues = out.len() > floor && input.first().is_some_and(|next| next.text == "(");
                match out
                    .pop_if(|last| continues && self.defined.get(last.text).is_some_and(|m| m.parameters.is_some()))
                {
                    Some(last) => name = last,
                    None => break,
                }
            }
        }
    }

    /// Expands `name` if it uses a macro, and says how many of the words in `rest` were its arguments.
    #[inline]
    fn expand_use(
        &mut self,
        depth: usize,
        name: Word<'w>,
        rest: &[Word<'w>],
        out: &mut Vec<Word<'w>>,
    ) -> Option<usize> {
        if !matches!(name.kind, TokenKind::Identifier | TokenKind::Keyword) {
            return None;
        }
        let definition = *self.defined.get(name.text).filter(|_| !self.busy.contains(&name.text))?;
        self.spend(if depth < NESTING { 1 } else { usize::MAX }, name.start)?;
        let (arguments, used) = match definition.parameters {
            Some(parameters) => {
                self.arguments(rest, if definition.variadic { parameters.len() } else { usize::MAX })?
            }
            None => (Vec::new(), 0),
        };
        let end = rest[..used].last().map_or(name.end, |close| close.end);
        let mut body = self.substitute(depth, definition, &arguments, name.start)?;
        for word in &mut body {
            (word.start, word.end) = (name.start, end);
        }
        self.busy.push(name.text);
        self.expand_at(depth + 1, &body, out);
        self.busy.pop();
        Some(used)
    }

    /// At most `most` arguments from the parentheses that start `words`, and the length of that group.
    fn arguments<'r>(&mut self, words: &'r [Word<'w>], most: usize) -> Option<(Vec<&'r [Word<'w>]>, usize)> {
        let open = words.first().filter(|word| word.text == "(")?;
        let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
        for (at, word) in words.iter().enumerate() {
            self.spend(1, open.start)?;
            match word.text {
                "(" => depth += 1,
                ")" if depth == 1 => {
                    arguments.push(&words[start..at]);
                    return Some((arguments, at + 1));
                }
                ")" => depth -= 1,
                "," if depth == 1 && arguments.len() + 1 < most => {
                    arguments.push(&words[std::mem::replace(&mut start, at + 1)..at]);
                }
                _ => {}
            }
        }
        None
    }

    /// The value of a macro that numbers names. These matter only where they are pasted.
    fn built_in(&mut self, name: &str, at: u32) -> Option<usize> {
        self.counter += usize::from(name == "__COUNTER__");
        match name {
            "__COUNTER__" => Some(self.counter - 1),
            "__LINE__" => Some(self.files.place(at as usize).line.unwrap_or(1) as usize),
            _ => None,
        }
    }

    fn substitute(
        &mut self,
        depth: usize,
        used: Macro<'w>,
        arguments: &[&[Word<'w>]],
        at: u32,
    ) -> Option<Vec<Word<'w>>> {
        let argument = |word: &Word| {
            let index = used.parameters?.iter().position(|&parameter| parameter == word.text)?;
            Some(arguments.get(index).copied().unwrap_or_default())
        };
        let mut out: Vec<Word> = Vec::with_capacity(used.body.len());
        // Whether the left operand of a `##` left a word to paste onto.
        let mut has_left = false;
        for (index, word) in used.body.iter().enumerate() {
            let before = index.checked_sub(1).map_or("", |index| used.body[index].text);
            let after = used.body.get(index + 1).map_or("", |word| word.text);
            let length = out.len();
            match argument(word) {
                None if matches!(word.text, "#" | "##") => {
                    self.spend(1, at)?;
                    continue;
                }
                None => out.push(*word),
                Some(_) if before == "#" => out.push(Word { text: "\"\"", kind: TokenKind::Literal, ..*word }),
                Some(words) if before == "##" || after == "##" => out.extend_from_slice(words),
                Some(words) => self.expand_at(depth + 1, words, &mut out),
            }
            let made: usize = out[length..].iter().map(|word| 1 + word.text.len() / BYTES_PER_WORD).sum();
            self.spend(made.max(1), at)?;
            let (pastes, is_empty) = (before == "##" && has_left, out.len() == length);
            has_left = pastes || !is_empty;
            if pastes && out[length - 1].text == "," {
                // GNU's `, ## __VA_ARGS__` drops the comma before nothing, and pastes nothing.
                has_left = out.pop_if(|_| is_empty).is_none();
            } else if pastes && !is_empty {
                let (right, left) = (out.remove(length), &mut out[length - 1]);
                self.spend(left.text.len() + right.text.len(), at)?;
                let number = self.built_in(right.text, at).map(|number| number.to_string());
                left.text = self.arena.alloc_str(&[left.text, number.as_deref().unwrap_or(right.text)].concat());
                if matches!(left.kind, TokenKind::Identifier | TokenKind::Keyword) {
                    left.kind = word_kind(left.text);
                }
            }
        }
        Some(out)
    }
}
