//! Where each name is used.

use std::cell::OnceCell;
use std::num::NonZeroU32;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::token::TokenKind;
use super::words::{Word, Words};

/// A name is looked for word by word this far. Only a longer search pays for linking the uses of every name.
const NEAR: usize = 512;

pub(super) struct Uses<'u, 'w> {
    words: &'u [Word<'w>],
    /// For each word, the nearest uses of its name.
    links: OnceCell<Vec<Neighbours>>,
}

/// How many words away they are. A large source has millions of these, so each is kept to four bytes.
#[derive(Clone, Copy, Default)]
struct Neighbours {
    earlier: Option<NonZeroU32>,
    later: Option<NonZeroU32>,
}

impl<'u, 'w> Uses<'u, 'w> {
    pub fn new(words: &'u Words<'w>) -> Self {
        Self { words: &words.all, links: OnceCell::new() }
    }

    /// The uses of the name at `at` that come before it, from the nearest on.
    pub fn before(&self, at: usize) -> impl Iterator<Item = usize> {
        let (mut at, is_name) = (at, self.words.get(at).is_some_and(|word| word.kind == TokenKind::Identifier));
        std::iter::from_fn(move || {
            at = is_name.then(|| self.earlier(at))??;
            Some(at)
        })
    }

    /// The uses in `range` of the name that it starts with.
    pub fn within(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(range.clone().next(), move |&at| self.later(at, range.end.min(self.words.len())))
    }

    fn earlier(&self, at: usize) -> Option<usize> {
        if self.links.get().is_none() {
            let start = at.saturating_sub(NEAR);
            let found = self.words[start..at].iter().rposition(|word| is_use(word, &self.words[at]));
            if found.is_some() || start == 0 {
                return Some(start + found?);
            }
        }
        self.links()[at].earlier.map(|distance| at - distance.get() as usize)
    }

    fn later(&self, at: usize, end: usize) -> Option<usize> {
        if self.links.get().is_none() {
            let stop = end.min(at + NEAR);
            let found = self.words.get(at + 1..stop)?.iter().position(|word| is_use(word, &self.words[at]));
            if found.is_some() || stop == end {
                return Some(at + 1 + found?);
            }
        }
        self.links()[at].later.map(|distance| at + distance.get() as usize).filter(|&later| later < end)
    }

    fn links(&self) -> &[Neighbours] {
        self.links.get_or_init(|| {
            let (mut links, mut last) = (vec![Neighbours::default(); self.words.len()], FxHashMap::default());
            for (at, word) in (0u32..).zip(self.words).filter(|(_, word)| word.kind == TokenKind::Identifier) {
                if let Some(earlier) = last.insert(word.text, at) {
                    links[at as usize].earlier = NonZeroU32::new(at - earlier);
                    links[earlier as usize].later = NonZeroU32::new(at - earlier);
                }
            }
            links
        })
    }
}

#[inline]
fn is_use(word: &Word, name: &Word) -> bool {
    word.initial() == name.initial() && word.text == name.text && word.kind == TokenKind::Identifier
}
