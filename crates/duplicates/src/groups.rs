//! Groups of copies, and which members to keep. A member meets a bounded number of its group's kept members.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use warpwave_call::Result;
use warpwave_store::PairKey;
use warpwave_store::corpus::Likeness;

use super::file::RecordFile;
use super::likeness::{EXACT_KEYS, Level, Link, key, same_code_on_both_sides};
use super::links::{self, Closest, Neighbour};
use super::member::{Flag, Member};
use super::population::Population;
use super::sets::Sets;

/// A member is compared with this many of its group's first kept members, and as many of the latest.
const KEPT_CANDIDATES: usize = 24;
/// So many members, 35 MB, are held in memory while the groups are gone through. Tests have members on both sides of it.
const HELD_MEMBERS: usize = if cfg!(test) { 3 } else { 1 << 17 };

/// A member of a group. A row's `pair_id` is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grouped {
    pub key: PairKey,
    pub group: u32,
    pub is_trivial: bool,
    pub link: Link,
    /// The kept member that stands for it; `None` if it is kept itself.
    pub copy_of: Option<PairKey>,
}

/// Sorts members by group, and within it from the one most worth keeping.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    root: u32,
    is_unusable: bool,
    is_unpaired: bool,
    is_dropped: bool,
    member: u32,
}

/// What choosing needs to know of a population.
struct Linked {
    level: Level,
    classes: Vec<u32>,
    closest: Closest,
}

/// Every member that has a copy, in the population's order, from the links of its `partitions`.
///
/// Members of the rows for which `is_dropped` holds are kept last.
pub(super) fn group(
    population: &Population,
    partitions: usize,
    is_dropped: impl Fn(i64) -> bool,
) -> Result<Vec<Grouped>> {
    let mut linked = Linked { level: population.level, classes: population.classes()?, closest: Closest::default() };
    let mut sets = Sets::with_roots(linked.classes.clone());
    for partition in 0..partitions {
        links::open(population, partition)?.for_each(|_, stored| {
            let ([a, b], link) = (stored.ends, stored.link());
            sets.join(a, b);
            linked.closest.offer(a, Neighbour { class: b, link });
            linked.closest.offer(b, Neighbour { class: a, link });
        })?;
    }
    let mut has_others = vec![false; linked.classes.len()];
    for member in 0..linked.classes.len() as u32 {
        let root = sets.root(member);
        has_others[root as usize] |= root != member;
    }

    // A root is its group's first member, so the roots put the groups in input order.
    let mut order = Vec::new();
    population.members()?.for_each(|member, Member { row_id, traits, .. }| {
        let root = sets.root(member);
        if has_others[root as usize] {
            let (is_unusable, is_unpaired) = (!traits.is(Flag::Usable), !traits.is(Flag::Paired));
            order.push(Rank { root, is_unusable, is_unpaired, is_dropped: is_dropped(*row_id), member });
        }
    })?;
    drop((sets, has_others));
    order.par_sort_unstable();
    let groups: Vec<&[Rank]> = order.chunk_by(|a, b| a.root == b.root).collect();
    const GROUPS_AT_ONCE: usize = 64;
    let mut file = population.members()?;
    let held = file.range(0..if groups.is_empty() { 0 } else { file.count()?.min(HELD_MEMBERS) })?;
    let choose_some = |(run, some): (usize, &[&[Rank]])| {
        let (mut members, mut out) = (Members { held: &held, file: population.members()? }, Vec::new());
        for (number, group) in ((run * GROUPS_AT_ONCE) as u32..).zip(some) {
            linked.choose(&mut members, number, group, &mut out)?;
        }
        Ok(out)
    };
    let runs: Vec<Vec<Grouped>> =
        groups.par_chunks(GROUPS_AT_ONCE).enumerate().map(choose_some).collect::<Result<_>>()?;
    let mut grouped = Vec::with_capacity(order.len());
    runs.into_iter().for_each(|run| grouped.extend(run));
    grouped.par_sort_unstable_by_key(|grouped| grouped.key);
    Ok(grouped)
}

/// A population's members by number.
struct Members<'a> {
    /// The first ones, which cost no call to the system.
    held: &'a [Member],
    file: RecordFile<Member>,
}

impl Members<'_> {
    fn get(&mut self, number: u32) -> Result<Member> {
        self.held.get(number as usize).map_or_else(|| self.file.get(number), |&member| Ok(member))
    }
}

struct Kept {
    member: u32,
    /// Its link to the closest member that it stands for.
    closest: Option<Link>,
}

/// The kept member that stands for a class.
#[derive(Clone, Copy)]
struct StandIn {
    /// Its place among the kept.
    place: usize,
    link: Link,
}

impl Linked {
    /// Goes through a group, best members first, and keeps each one that no kept member stands for. So a chain of
    /// small edits keeps more than its first link, and nothing is dropped for something that it does not resemble.
    fn choose(&self, members: &mut Members, group: u32, ranks: &[Rank], out: &mut Vec<Grouped>) -> Result<()> {
        let mut kept: Vec<Kept> = Vec::new();
        let mut kept_by_key = FxHashMap::<(usize, i64, i64), usize>::default();
        let mut stand_ins = FxHashMap::<u32, StandIn>::default();
        let grouped = |member: &Member, link, copy_of| Grouped {
            key: member.key(),
            group,
            is_trivial: member.traits.is(Flag::Trivial),
            link,
            copy_of,
        };
        for rank in ranks {
            let (member, class) = (members.get(rank.member)?, self.classes[rank.member as usize]);
            let traits = &member.traits;
            let exact_keys =
                (0..EXACT_KEYS).filter_map(|number| Some((number, key(traits, number)?, traits.targets_hash)));
            let mut stand_in = stand_ins.get(&class).copied();
            if stand_in.is_none() {
                let latest = kept.len().saturating_sub(KEPT_CANDIDATES).max(KEPT_CANDIDATES)..kept.len();
                let same_key = exact_keys.clone().filter_map(|key| kept_by_key.get(&key).copied());
                for place in same_key.chain(0..kept.len().min(KEPT_CANDIDATES)).chain(latest) {
                    let found =
                        self.stands_for(&members.get(kept[place].member)?, &member).map(|link| StandIn { place, link });
                    stand_in = stand_in.into_iter().chain(found).min_by_key(|it| (it.link.distance(), it.place));
                }
            }
            let Some(StandIn { place, link }) = stand_in else {
                let place = kept.len();
                exact_keys.for_each(|key| _ = kept_by_key.entry(key).or_insert(place));
                stand_ins.extend(self.level.compare(traits, traits).map(|link| (class, StandIn { place, link })));
                kept.push(Kept { member: rank.member, closest: None });
                continue;
            };
            stand_ins.insert(class, StandIn { place, link });
            let original = members.get(kept[place].member)?;
            let link = link.between_texts(member.text_hash, original.text_hash);
            kept[place].closest = kept[place].closest.into_iter().chain([link]).min_by_key(Link::distance);
            out.push(grouped(&member, link, Some(original.key())));
        }
        for Kept { member: number, closest } in kept {
            let member = members.get(number)?;
            let to_neighbour = match self.closest.of(self.classes[number as usize]) {
                Some(it) => Some(it.link.between_texts(member.text_hash, members.get(it.class)?.text_hash)),
                None => None,
            };
            let link = closest.into_iter().chain(to_neighbour).min_by_key(Link::distance);
            out.extend(link.map(|link| grouped(&member, link, None)));
        }
        Ok(())
    }

    fn stands_for(&self, kept: &Member, member: &Member) -> Option<Link> {
        let (ours, theirs) = (&member.traits, &kept.traits);
        let adds_an_architecture = ours.is(Flag::Usable) && ours.targets_hash != theirs.targets_hash;
        let is_sibling = self.level == Level::Kernels && member.row_id == kept.row_id;
        if adds_an_architecture || (is_sibling && !same_code_on_both_sides(ours, theirs)) {
            return None;
        }
        let link = self.level.compare(ours, theirs)?;
        // Much the same text can call other functions or unroll further, and then its machine code is no copy.
        let (a, b) = (ours.instructions, theirs.instructions);
        match link.kind {
            Likeness::Variant => None,
            Likeness::Near if a.min(b) > 0 && a.abs_diff(b) > a.max(b) / 4 => None,
            _ => Some(link),
        }
    }
}
