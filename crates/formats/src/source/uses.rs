//! Where each name is used.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::token::TokenKind;
use super::words::Words;

/// For each word, the nearest uses of its name.
pub(super) struct Uses(Vec<Neighbours>);

#[derive(Clone, Copy, Default)]
struct Neighbours {
    earlier: Option<u32>,
    later: Option<u32>,
}

impl Uses {
    pub fn of(words: &Words) -> Self {
        // The names are gathered without a branch, since they stand among the other words in no order.
        let (mut names, mut count) = (vec![0; words.all.len() + 1], 0);
        for (at, word) in (0..).zip(&words.all) {
            names[count] = at;
            count += usize::from(word.kind == TokenKind::Identifier);
        }
        let mut neighbours = vec![Neighbours::default(); words.all.len()];
        let mut last = FxHashMap::with_capacity_and_hasher(count.min(4096) / 2, FxBuildHasher);
        for &at in &names[..count] {
            if let Some(earlier) = last.insert(words.text(at as usize), at) {
                neighbours[at as usize].earlier = Some(earlier);
                neighbours[earlier as usize].later = Some(at);
            }
        }
        Self(neighbours)
    }

    /// The uses of the name at `at` that come before it, from the nearest on.
    pub fn before(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| Some(self.0.get(at)?.earlier? as usize)).skip(1)
    }

    /// The use at `at`, and the later ones of its name.
    pub fn from(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| Some(self.0.get(at)?.later? as usize))
    }
}
