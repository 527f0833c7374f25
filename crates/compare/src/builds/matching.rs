//! Finds each program and each kernel of one build in the other.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::read::{BuildKernel, BuildProgram};

/// Two lists being matched, by one rule after another.
struct Matcher<'a, T> {
    a: &'a [T],
    b: &'a [T],
    /// For each of A's items, its place in B.
    twins: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

/// An item in A and in B. One of the two is there.
pub(super) struct Matched<'a, T> {
    pub a: Option<&'a T>,
    pub b: Option<&'a T>,
}

/// What a rule does with several items that share a key.
#[derive(Clone, Copy, PartialEq)]
enum Ties {
    /// They are copies of each other, so any will do.
    InOrder,
    /// They could be told apart, and a wrong match is worse than none.
    Leave,
}

#[derive(Default)]
struct MatchGroup {
    a: Vec<usize>,
    b: Vec<usize>,
}

impl<'a, T> Matcher<'a, T> {
    fn new(a: &'a [T], b: &'a [T]) -> Self {
        Self { a, b, twins: vec![None; a.len()], is_taken: vec![false; b.len()] }
    }

    fn by<K: Hash + Eq>(mut self, ties: Ties, key: impl Fn(&'a T) -> Option<K>) -> Self {
        let mut groups: FxHashMap<K, MatchGroup> = FxHashMap::default();
        for (place, item) in self.a.iter().enumerate().filter(|(place, _)| self.twins[*place].is_none()) {
            key(item).into_iter().for_each(|key| groups.entry(key).or_default().a.push(place));
        }
        for (place, item) in self.b.iter().enumerate().filter(|(place, _)| !self.is_taken[*place]) {
            key(item).into_iter().for_each(|key| groups.entry(key).or_default().b.push(place));
        }
        let is_clear = |group: &MatchGroup| ties == Ties::InOrder || (group.a.len(), group.b.len()) == (1, 1);
        for (a, b) in groups.into_values().filter(is_clear).flat_map(|group| group.a.into_iter().zip(group.b)) {
            (self.twins[a], self.is_taken[b]) = (Some(b), true);
        }
        self
    }

    /// A's items in order, and then those that only B has.
    fn finish(self) -> Vec<Matched<'a, T>> {
        let of_a = self.a.iter().zip(self.twins).map(|(a, twin)| Matched { a: Some(a), b: twin.map(|at| &self.b[at]) });
        let only_b = self.b.iter().zip(self.is_taken).filter(|(_, is_taken)| !is_taken);
        of_a.chain(only_b.map(|(b, _)| Matched { a: None, b: Some(b) })).collect()
    }
}

/// Rows are one program if they have the same source, or else the same filename, or else the same kernels' names.
pub(super) fn programs<'a>(a: &'a [BuildProgram], b: &'a [BuildProgram]) -> Vec<Matched<'a, BuildProgram>> {
    let names = |program: &'a BuildProgram| {
        let mut names: Vec<&str> = program.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        (!names.is_empty()).then_some(names)
    };
    Matcher::new(a, b)
        .by(Ties::InOrder, |program| Some((program.filename.as_ref()?, program.source?)))
        .by(Ties::Leave, |program| program.filename.as_ref())
        .by(Ties::InOrder, |program| program.source)
        .by(Ties::InOrder, |program| Some((program.filename.as_ref()?, names(program)?)))
        .by(Ties::Leave, names)
        .finish()
}

/// Kernels of one program are the same if they have the same symbol, or else the same name.
pub(super) fn kernels<'a>(a: &'a [BuildKernel], b: &'a [BuildKernel]) -> Vec<Matched<'a, BuildKernel>> {
    Matcher::new(a, b)
        .by(Ties::InOrder, |kernel| Some((kernel.isa, &kernel.built.symbol)))
        .by(Ties::Leave, |kernel| Some((kernel.isa, &kernel.name)))
        .finish()
}
