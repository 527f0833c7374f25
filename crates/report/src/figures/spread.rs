//! How a figure is spread: its quantiles and its bins.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::tally::Merge;
use crate::wording::Number;

/// Past this many distinct values, quantiles have three significant digits, which bounds the memory.
const EXACT_VALUES: usize = 10_000;

/// Whole numbers, counted by value.
#[derive(Default)]
pub struct ValueCounts {
    counts: FxHashMap<u64, u64>,
    is_rounded: bool,
    /// By the largest power of two in the value, and 0 for 0.
    bins: BTreeMap<u64, u64>,
    max: u64,
}

/// Each bin runs from its key to twice that.
#[derive(Clone, Debug, Serialize)]
pub struct Distribution {
    pub count: u64,
    pub median: Option<Number>,
    pub p90: Option<u64>,
    pub max: Option<u64>,
    pub bins: BTreeMap<u64, u64>,
}

fn to_three_digits(value: u64) -> u64 {
    let step = 10u64.pow(value.checked_ilog10().unwrap_or(0).saturating_sub(2));
    value.saturating_add(step / 2) / step * step
}

impl Merge for ValueCounts {
    fn merge(&mut self, later: Self) {
        if later.is_rounded {
            self.round();
        }
        later.counts.into_iter().for_each(|(value, count)| self.count(value, count));
        Merge::merge(&mut self.bins, later.bins);
        self.max = self.max.max(later.max);
    }
}

impl ValueCounts {
    pub fn add(&mut self, value: u64) {
        self.count(value, 1);
        *self.bins.entry(value.checked_ilog2().map_or(0, |power| 1 << power)).or_default() += 1;
        self.max = self.max.max(value);
    }

    fn count(&mut self, value: u64, count: u64) {
        *self.counts.entry(if self.is_rounded { to_three_digits(value) } else { value }).or_default() += count;
        if self.counts.len() > EXACT_VALUES {
            self.round();
        }
    }

    fn round(&mut self) {
        if !std::mem::replace(&mut self.is_rounded, true) {
            std::mem::take(&mut self.counts).into_iter().for_each(|(value, count)| self.count(value, count));
        }
    }

    fn total(&self) -> u64 {
        self.bins.values().sum()
    }

    /// The value that has this rank, from 1.
    fn ranked(&self, rank: u64) -> Option<u64> {
        let mut counts: Vec<(u64, u64)> = self.counts.iter().map(|(&value, &count)| (value, count)).collect();
        counts.sort_unstable();
        let mut seen = 0;
        let reached = counts.into_iter().find(|(_, count)| {
            seen += count;
            seen >= rank
        });
        reached.map(|(value, _)| value.min(self.max))
    }

    /// The middle value, or the mean of the two middle ones.
    pub fn median(&self) -> Option<f64> {
        let total = self.total();
        Some((self.ranked(total.div_ceil(2))? as f64 + self.ranked(total / 2 + 1)? as f64) / 2.0)
    }

    pub fn distribution(&self) -> Distribution {
        let count = self.total();
        Distribution {
            count,
            median: self.median().map(Number),
            p90: self.ranked((count * 9).div_ceil(10)),
            max: (count > 0).then_some(self.max),
            bins: self.bins.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: impl IntoIterator<Item = u64>) -> ValueCounts {
        let mut all = ValueCounts::default();
        values.into_iter().for_each(|value| all.add(value));
        all
    }

    #[test]
    fn the_median_of_two_values_lies_between_them() {
        assert_eq!([of([72, 199]), of([7]), of([])].map(|values| values.median()), [Some(135.5), Some(7.0), None]);
    }

    #[test]
    fn few_values_are_exact() {
        let mut values = of([0, 7, 1023]);
        values.merge(of([1024, 123_456]));
        let spread = values.distribution();
        assert_eq!((spread.count, values.median(), spread.p90), (5, Some(1023.0), Some(123_456)));
        assert_eq!(spread.bins.into_keys().collect::<Vec<_>>(), [0, 4, 512, 1024, 65536]);
    }

    #[test]
    fn many_values_keep_three_digits_however_they_were_split() {
        for cut in [1, 9_000, 12_345] {
            let mut values = of(0..cut);
            values.merge(of(cut..12_347));
            assert_eq!((values.median(), values.distribution().max), (Some(6170.0), Some(12_346)));
            assert!(values.counts.len() < 3000);
        }
    }
}
