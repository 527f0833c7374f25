//! What the index's duplicate passes found.

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_store::corpus::{Duplicate, KernelDuplicate};
use warpwave_store::{Index, PairKey};

/// A whole row, or one of its kernels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Row(i64),
    Kernel(PairKey),
}

impl Item {
    fn row_id(self) -> i64 {
        match self {
            Self::Row(row_id) | Self::Kernel(PairKey { row_id, .. }) => row_id,
        }
    }
}

projection! {
    struct RowCopy from Duplicate {
        row_id: i64,
        group: i64,
        duplicate_of: Option<i64>,
    }

    struct KernelCopy from KernelDuplicate {
        key: PairKey => "",
        group: i64,
        trivial: bool,
        duplicate_of: Option<i64>,
        duplicate_of_pair_id: Option<u32>,
    }
}

/// The rows and kernels that are not held out themselves, and are in one group of copies with one that is.
pub(crate) fn of_held_out(index: &Index, is_held_out: impl Fn(i64) -> bool) -> Result<FxHashSet<Item>> {
    let rows = || Ok(index.records::<RowCopy>()?.map(|row| row.map(|it| (Item::Row(it.row_id), it.group))));
    let kernels = || Ok(index.records::<KernelCopy>()?.map(|one| one.map(|it| (Item::Kernel(it.key), it.group))));
    let mut found = beside_held_out(rows, &is_held_out)?;
    found.extend(beside_held_out(kernels, &is_held_out)?);
    Ok(found)
}

/// `members` gives each member with its group.
fn beside_held_out<Members: Iterator<Item = Result<(Item, i64)>>>(
    members: impl Fn() -> Result<Members>,
    is_held_out: impl Fn(i64) -> bool,
) -> Result<FxHashSet<Item>> {
    let mut groups = FxHashSet::default();
    for member in members()? {
        let (item, group) = member?;
        groups.extend(is_held_out(item.row_id()).then_some(group));
    }
    let mut found = FxHashSet::default();
    for member in members()? {
        let (item, group) = member?;
        found.extend((groups.contains(&group) && !is_held_out(item.row_id())).then_some(item));
    }
    Ok(found)
}

#[derive(Default)]
pub(crate) struct Copies {
    /// The kept row or kernel that stands for each copy.
    stand_ins: FxHashMap<Item, Item>,
    /// Pairs of rows that must share a split.
    pub links: Vec<(i64, i64)>,
}

impl Copies {
    /// The copies among the rows alone.
    pub fn of_rows(index: &Index) -> Result<Self> {
        let mut copies = Self::default();
        let mut first_rows = FxHashMap::default();
        for row in index.records::<RowCopy>()? {
            let RowCopy { row_id, group, duplicate_of } = row?;
            if let Some(kept) = duplicate_of {
                copies.stand_ins.insert(Item::Row(row_id), Item::Row(kept));
            }
            copies.links.push((*first_rows.entry(group).or_insert(row_id), row_id));
        }
        Ok(copies)
    }

    pub fn read(index: &Index) -> Result<Self> {
        let mut copies = Self::of_rows(index)?;
        let mut first_rows = FxHashMap::default();
        for kernel in index.records::<KernelCopy>()? {
            let KernelCopy { key, group, trivial, duplicate_of, duplicate_of_pair_id } = kernel?;
            if let (Some(row_id), Some(pair_id)) = (duplicate_of, duplicate_of_pair_id) {
                copies.stand_ins.insert(Item::Kernel(key), Item::Kernel(PairKey { row_id, pair_id }));
            }
            if !trivial {
                copies.links.push((*first_rows.entry(group).or_insert(key.row_id), key.row_id));
            }
        }
        Ok(copies)
    }

    /// The row or kernel that stands for `item`, which is `item` unless that is a copy.
    pub fn stand_in(&self, item: Item) -> Item {
        self.stand_ins.get(&item).copied().unwrap_or(item)
    }

    pub fn is_copy(&self, item: Item) -> bool {
        self.stand_ins.contains_key(&item)
    }

    /// Leaves one of each set of copies: the one that the index keeps or, if a filter took that, the first.
    /// Returns how many it removed.
    pub fn thin<T>(&self, all: &mut Vec<T>, item_of: fn(&T) -> Item) -> u64 {
        // The first copy of each item that a filter took.
        let mut first_copies = FxHashMap::default();
        for copy in all.iter().map(item_of).filter(|&item| self.is_copy(item)) {
            first_copies.entry(self.stand_in(copy)).or_insert(copy);
        }
        all.iter().for_each(|one| _ = first_copies.remove(&item_of(one)));
        let before = all.len();
        let is_chosen = |item| !self.is_copy(item) || first_copies.get(&self.stand_in(item)) == Some(&item);
        all.retain(|one| is_chosen(item_of(one)));
        (before - all.len()) as u64
    }
}
