//! The branches of a listing whose functions nothing declares. They tell a label inside a function from one that starts it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lines::lines;
use crate::offset_of;
use crate::scan::split_word;

pub(crate) struct Branches<'a> {
    targets: FxHashSet<&'a str>,
    /// The stretches of the text that lie between a branch and its label. They are in order, and do not overlap.
    crossed: Vec<Range<usize>>,
}

impl<'a> Branches<'a> {
    /// `target_of` gives the label that a statement branches to.
    pub fn of(text: &'a str, target_of: fn(&str) -> Option<&str>) -> Self {
        // A name that several functions use has no one place.
        let mut places: FxHashMap<&str, Option<usize>> = FxHashMap::default();
        let mut mentions = Vec::new();
        for line in lines(text).map(str::trim_ascii_start) {
            let (word, rest) = split_word(line);
            let label = word.strip_suffix(':');
            if let Some(label) = label {
                places.entry(label).and_modify(|place| *place = None).or_insert(Some(offset_of(text, label)));
            }
            mentions.extend(target_of(if label.is_some() { rest } else { line }));
        }
        let span = |target: &&str| {
            let (from, to) = (offset_of(text, target), (*places.get(target)?)?);
            Some(from.min(to)..from.max(to))
        };
        let mut crossed: Vec<_> = mentions.iter().filter_map(span).collect();
        crossed.sort_unstable_by_key(|span| span.start);
        crossed.dedup_by(|next, earlier| {
            let overlaps = next.start <= earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(next.end);
            }
            overlaps
        });
        Self { targets: mentions.into_iter().collect(), crossed }
    }

    pub fn go_to(&self, label: &str) -> bool {
        self.targets.contains(label)
    }

    /// Whether a branch jumps over the place `at`, so that both sides of it are one function.
    pub fn cross(&self, at: usize) -> bool {
        self.crossed.get(self.crossed.partition_point(|span| span.end <= at)).is_some_and(|span| span.start < at)
    }
}
