//! Deals rows to the splits by shares.
//!
//! The choice depends on the index, the shares and the seed alone. Exports of one index for other tasks or with other
//! filters therefore agree, and a model can train on one and be tested on another.

use rustc_hash::FxHashMap;
use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_schema::record::{Pair, PairStatus};
use warpwave_store::{Index, PairKey};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Split;
use crate::copies::{Copies, Item};

projection! {
    struct SplitPair from Pair {
        key: PairKey => "",
        status: PairStatus,
        usable: bool,
    }
}

/// A family of rows that has been given a split.
struct Dealt {
    family: i64,
    weight: u64,
    split: Split,
}

/// The split of every usable row that has a paired kernel. Copies share a split, and so do the rows of `links`.
pub(super) fn assign(
    index: &Index,
    copies: &Copies,
    links: &[(i64, i64)],
    shares: [f64; 3],
    seed: u64,
) -> Result<FxHashMap<i64, usize>> {
    let mut families = Families::default();
    copies.links.iter().chain(links).for_each(|&(a, b)| families.join(a, b));

    // A family weighs what it adds to an export without duplicates.
    let (mut family_of, mut weights) = (FxHashMap::default(), FxHashMap::<i64, u64>::default());
    for kernel in index.records::<SplitPair>()? {
        let SplitPair { key, status, usable } = kernel?;
        if usable && status == PairStatus::Paired {
            let family = families.root(key.row_id);
            let is_kept = !copies.is_copy(Item::Row(key.row_id)) && !copies.is_copy(Item::Kernel(key));
            *weights.entry(family).or_default() += u64::from(is_kept);
            family_of.insert(key.row_id, family);
        }
    }
    let splits = deal(weights.into_iter().collect(), shares, seed);
    Ok(family_of.into_iter().map(|(row, family)| (row, splits[&family] as usize)).collect())
}

/// Deals shuffled families to the two smaller splits while they fit, and the rest to the largest.
fn deal(mut families: Vec<(i64, u64)>, shares: [f64; 3], seed: u64) -> FxHashMap<i64, Split> {
    families.sort_by_cached_key(|&(family, _)| (xxh3_64_with_seed(&family.to_le_bytes(), seed), family));
    let total = families.iter().map(|&(_, weight)| weight).sum::<u64>() as f64;
    let targets = shares.map(|share| share / shares.iter().sum::<f64>() * total);
    let mut order = [Split::Test, Split::Validation, Split::Train];
    order.sort_by(|&a, &b| shares[a as usize].total_cmp(&shares[b as usize]));
    let [smallest, middle, largest] = order;

    let mut room = targets.map(|target| target.round() as u64);
    let mut dealt = Vec::with_capacity(families.len());
    for (family, weight) in families {
        let fits = |split: &Split| room[*split as usize] >= weight.max(1);
        let split = [smallest, middle].into_iter().find(fits).unwrap_or(largest);
        room[split as usize] = room[split as usize].saturating_sub(weight);
        dealt.push(Dealt { family, weight, split });
    }
    // If every family is too large for a split that was asked for, it gets the lightest, unless that is the only one.
    for wanting in [middle, smallest].into_iter().filter(|&split| shares[split as usize] > 0.0) {
        let held_by = |split| dealt.iter().filter(|it| it.split == split && it.weight > 0).count();
        if held_by(wanting) == 0
            && held_by(largest) > 1
            && let Some(lightest) =
                dealt.iter_mut().filter(|it| it.split == largest && it.weight > 0).min_by_key(|it| it.weight)
        {
            lightest.split = wanting;
        }
    }
    dealt.into_iter().map(|it| (it.family, it.split)).collect()
}

/// Rows that share a program or a kernel, directly or through others. Each family goes by its first row.
#[derive(Default)]
struct Families(FxHashMap<i64, i64>);

impl Families {
    fn root(&mut self, mut row: i64) -> i64 {
        while let Some(&parent) = self.0.get(&row) {
            let grandparent = self.0.get(&parent).copied().unwrap_or(parent);
            self.0.insert(row, grandparent);
            row = grandparent;
        }
        row
    }

    fn join(&mut self, a: i64, b: i64) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.0.insert(a.max(b), a.min(b));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(weights: &[u64], shares: [f64; 3]) -> [u64; 3] {
        let splits = deal((0..).zip(weights.iter().copied()).collect(), shares, 7);
        Split::ALL.map(|split| (0..).zip(weights).filter(|(family, _)| splits[family] == split).map(|(_, w)| w).sum())
    }

    #[test]
    fn shares_are_met_and_a_huge_family_goes_to_the_largest_split() {
        assert_eq!(sizes(&[1; 200], [90.0, 5.0, 5.0]), [180, 10, 10]);
        assert_eq!(sizes(&[&[700], &[1; 300][..]].concat(), [0.8, 0.1, 0.1]), [800, 100, 100]);
        assert_eq!(sizes(&[1, 2, 0, 3], [0.0, 0.0, 1.0]), [0, 0, 6]);
    }

    #[test]
    fn a_tiny_corpus_fills_every_split_that_it_can() {
        assert_eq!(sizes(&[1, 1], [90.0, 5.0, 5.0]), [1, 1, 0]);
        assert_eq!(sizes(&[15, 5, 10, 20], [90.0, 5.0, 5.0]), [35, 5, 10]);
    }

    #[test]
    fn links_are_followed_through_other_rows() {
        let mut families = Families::default();
        [(5, 9), (7, 8), (9, 8), (3, 7)].into_iter().for_each(|(a, b)| families.join(a, b));
        assert_eq!([9, 8, 5, 4].map(|row| families.root(row)), [3, 3, 3, 4]);
    }
}
