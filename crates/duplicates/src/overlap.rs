//! Contamination: what one index shares with another.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use warpwave_analysis::checks::corpus::CorpusRows;
use warpwave_call::{Error, Result, on_a_pool};
use warpwave_store::corpus::Likeness;
use warpwave_store::{Index, PairKey};

use super::likeness::Link;
use super::links::{Closest, Neighbour};
use super::member::{Flag, Hash};
use super::population::{ByLevel, Population};
use super::rows;

/// Under one key, a sketch is compared with this many of the other index's on either side of its own place.
const NEIGHBOURS: usize = 16;

/// A row or kernel that has a copy in another index.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// The row.
    pub row_id: i64,
    /// Its `filename`.
    pub filename: Option<String>,
    /// The kernel's record in `pairs`; `None` if the whole row is a copy.
    pub pair_id: Option<u32>,
    /// The row of the closest copy in the other index.
    pub other_row_id: i64,
    /// That row's `filename`.
    pub other_filename: Option<String>,
    /// That kernel's `pair_id`.
    pub other_pair_id: Option<u32>,
    /// How alike they are.
    pub kind: Likeness,
    /// Their estimated Jaccard similarity, from 0 to 1.
    pub similarity: f64,
}

/// The rows of `index`, and its kernels that are not trivial, that have a copy in `other`, in input order.
///
/// Its scratch files go into the system's temporary folder.
pub fn overlap(index: &Index, other: &Index) -> Result<Vec<Overlap>> {
    on_a_pool(|| between(index, &rows::read(index)?, other, &std::env::temp_dir()))
}

/// `our_rows` are those of `index`. Scratch files go into `folder`.
pub(super) fn between(index: &Index, our_rows: &CorpusRows, other: &Index, folder: &Path) -> Result<Vec<Overlap>> {
    let scratch = tempfile::tempdir_in(folder).map_err(Error::io(folder))?;
    // A folder of format 1 can be matched only by the hashes that it has.
    let has_format_1 = [index, other].iter().any(|either| either.manifest().format_version == 1);
    let convert = if has_format_1 { warpwave_analysis::sketch::format_1::convert } else { |sketch| sketch };
    let ours = ByLevel::write(index, &scratch.path().join("ours"), convert)?;
    let theirs = ByLevel::write(other, &scratch.path().join("theirs"), convert)?;
    let their_rows = rows::read(other)?;
    let overlap = |Copied { member, copy, link }, is_kernel: bool| Overlap {
        row_id: member.row_id,
        filename: our_rows.filename(member.row_id).map(Into::into),
        pair_id: is_kernel.then_some(member.pair_id),
        other_row_id: copy.row_id,
        other_filename: their_rows.filename(copy.row_id).map(Into::into),
        other_pair_id: is_kernel.then_some(copy.pair_id),
        kind: link.kind,
        similarity: link.similarity,
    };
    let mut overlaps: Vec<Overlap> =
        copies(&ours.rows, &theirs.rows)?.into_iter().map(|it| overlap(it, false)).collect();
    overlaps.extend(copies(&ours.kernels, &theirs.kernels)?.into_iter().map(|it| overlap(it, true)));
    overlaps.sort_by_key(|overlap| (overlap.row_id, overlap.pair_id));
    Ok(overlaps)
}

/// A member of ours, and its closest copy among theirs.
pub(super) struct Copied {
    member: PairKey,
    copy: PairKey,
    link: Link,
}

pub(super) fn copies(ours: &Population, theirs: &Population) -> Result<Vec<Copied>> {
    let partitions = ours.partitions()?.max(theirs.partitions()?);
    for population in [ours, theirs] {
        population.write_keys(partitions, |traits| !traits.is(Flag::Trivial))?;
    }
    let found = (0..partitions).into_par_iter().map(|partition| closest_in(ours, theirs, partitions, partition));
    let closest = found.try_reduce(Closest::default, |mut all, more| {
        all.merge(more);
        Ok(all)
    })?;

    // Within the closest class, a member with the very same text is closer than the first.
    let (mut matched, mut same_texts) = (Vec::new(), FxHashMap::<(u32, Hash), Option<u32>>::default());
    let classes = ours.classes()?;
    ours.members()?.for_each(|number, member| {
        if let Some(Neighbour { link, class }) = closest.of(classes[number as usize]) {
            same_texts.insert((class, member.text_hash), None);
            matched.push((member.key(), member.text_hash, link, class));
        }
    })?;
    let (classes, mut members) = (theirs.classes()?, theirs.members()?);
    members.for_each(|number, member| {
        if let Some(first) = same_texts.get_mut(&(classes[number as usize], member.text_hash)) {
            first.get_or_insert(number);
        }
    })?;
    let copied = |(member, text, link, class): (PairKey, Hash, Link, u32)| {
        let copy = members.get(same_texts[&(class, text)].unwrap_or(class))?;
        Ok(Copied { member, copy: copy.key(), link: link.between_texts(text, copy.text_hash) })
    };
    matched.into_iter().map(copied).collect()
}

fn closest_in(ours: &Population, theirs: &Population, partitions: usize, partition: usize) -> Result<Closest> {
    let (mut our_members, mut their_members) = (ours.members()?, theirs.members()?);
    let their_entries = theirs.keys(partitions).sorted(partition)?;
    // Our entries rise, so each of theirs is read once, and dropped when it is left behind.
    let (mut closest, mut read, mut place) = (Closest::default(), BTreeMap::new(), 0);
    for own in ours.keys(partitions).sorted(partition)? {
        place += their_entries[place..].iter().take_while(|it| (it.key, it.rank) < (own.key, own.rank)).count();
        let around = place.saturating_sub(NEIGHBOURS)..their_entries.len().min(place + NEIGHBOURS);
        let mut around = around.filter(|&at| their_entries[at].key == own.key).peekable();
        let Some(&first) = around.peek() else { continue };
        read.retain(|&at, _| at >= first);
        let traits = our_members.get(own.member)?.traits;
        for at in around {
            let class = their_entries[at].member;
            let other = match read.entry(at) {
                Occupied(known) => known.into_mut(),
                Vacant(room) => room.insert(their_members.get(class)?.traits),
            };
            if let Some(link) = ours.level.compare(&traits, other) {
                closest.offer(own.member, Neighbour { class, link });
            }
        }
    }
    Ok(closest)
}
