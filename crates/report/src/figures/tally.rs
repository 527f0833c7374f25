//! Summaries that take values one at a time, stay small, and merge to the same result however the work was split.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::Serialize;

/// State to which the state of the records after its own can be added.
pub trait Merge: Default + Send {
    fn merge(&mut self, later: Self);
}

/// Implements [`Merge`] field by field.
macro_rules! merged {
    ($(#[$about:meta])* $vis:vis struct $name:ident { $($(#[$doc:meta])* $access:vis $field:ident: $type:ty,)* }) => {
        $(#[$about])*
        #[derive(Default)]
        $vis struct $name { $($(#[$doc])* $access $field: $type,)* }

        impl $crate::figures::tally::Merge for $name {
            fn merge(&mut self, later: Self) {
                $($crate::figures::tally::Merge::merge(&mut self.$field, later.$field);)*
            }
        }
    };
}
pub(crate) use merged;

impl Merge for u64 {
    fn merge(&mut self, later: Self) {
        *self += later;
    }
}

impl<T: Send> Merge for Vec<T> {
    fn merge(&mut self, later: Self) {
        self.extend(later);
    }
}

impl<T: Merge, const N: usize> Merge for [T; N]
where
    Self: Default,
{
    fn merge(&mut self, later: Self) {
        self.iter_mut().zip(later).for_each(|(ours, theirs)| ours.merge(theirs));
    }
}

impl<K: Ord + Send, V: Merge> Merge for BTreeMap<K, V> {
    fn merge(&mut self, later: Self) {
        later.into_iter().for_each(|(key, value)| self.entry(key).or_default().merge(value));
    }
}

impl<K: Eq + Hash + Send, V: Merge> Merge for FxHashMap<K, V> {
    fn merge(&mut self, later: Self) {
        later.into_iter().for_each(|(key, value)| self.entry(key).or_default().merge(value));
    }
}

/// The entry for `key`, which is copied only when it is new.
pub fn entry<'a, V: Default>(map: &'a mut BTreeMap<String, V>, key: &str) -> &'a mut V {
    if !map.contains_key(key) {
        map.insert(key.into(), V::default());
    }
    map.get_mut(key).expect("it is there now")
}

/// A name and how often it occurs.
#[derive(Clone, Debug, Serialize)]
pub struct Counted {
    pub name: String,
    pub count: u64,
}

impl Counted {
    pub fn each(names: impl IntoIterator<Item: ToString>, counts: impl IntoIterator<Item = u64>) -> Vec<Self> {
        names.into_iter().zip(counts).map(|(name, count)| Self { name: name.to_string(), count }).collect()
    }
}

/// The commonest names, commonest first.
pub fn commonest(counts: BTreeMap<String, u64>, most: usize) -> Vec<Counted> {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts.into_iter().take(most).map(|(name, count)| Counted { name: crate::wording::clip(&name), count }).collect()
}

/// The `N` values with the lowest keys.
pub struct Lowest<K, V, const N: usize>(pub BTreeMap<K, V>);

impl<K, V, const N: usize> Default for Lowest<K, V, N> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord, V, const N: usize> Lowest<K, V, N> {
    pub fn offer(&mut self, key: K, value: impl FnOnce() -> V) {
        if self.0.len() < N || self.0.last_key_value().is_some_and(|(last, _)| key < *last) {
            self.0.entry(key).or_insert_with(value);
            if self.0.len() > N {
                self.0.pop_last();
            }
        }
    }
}

impl<K: Ord + Send, V: Send, const N: usize> Merge for Lowest<K, V, N> {
    fn merge(&mut self, later: Self) {
        later.0.into_iter().for_each(|(key, value)| self.offer(key, || value));
    }
}

/// `part` over `whole`, unless there is no whole.
pub fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_are_the_same_however_they_arrive() {
        let of = |keys: &[u8]| {
            let mut lowest = Lowest::<u8, (), 3>::default();
            keys.iter().for_each(|&key| lowest.offer(key, || ()));
            lowest
        };
        let mut merged = of(&[9, 2, 8, 7]);
        merged.merge(of(&[5, 1]));
        assert_eq!(merged.0, of(&[1, 2, 5, 7, 8, 9]).0);
    }
}
