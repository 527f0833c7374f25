//! The links between the classes of one partition. Any process that sees the scratch folder can find them.
//!
//! No step compares all pairs: under each key, a class meets a bounded number of others.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use warpwave_call::{Error, Result};
use warpwave_store::corpus::Likeness;
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::file::RecordFile;
use super::likeness::Link;
use super::member::Traits;
use super::partitions::buckets;
use super::population::Population;
use super::sets::Sets;

/// Under one key, a class is compared with the bucket's first and with this many neighbours.
const NEIGHBOURS: usize = 8;

/// A link between two classes, as a file holds it.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct StoredLink {
    pub ends: [u32; 2],
    kind: u64,
    similarity: f64,
}

impl StoredLink {
    pub fn link(&self) -> Link {
        Link { kind: Likeness::ALL[self.kind as usize], similarity: self.similarity }
    }
}

/// A link to a class.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub class: u32,
    pub link: Link,
}

/// The closest link of each class that has one, in whichever order they are offered.
#[derive(Default)]
pub(super) struct Closest(FxHashMap<u32, Neighbour>);

impl Closest {
    pub fn offer(&mut self, class: u32, new: Neighbour) {
        let best = self.0.entry(class).or_insert(new);
        if (new.link.distance(), new.class) < (best.link.distance(), best.class) {
            *best = new;
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(class, neighbour)| self.offer(class, neighbour));
    }

    pub fn of(&self, class: u32) -> Option<Neighbour> {
        self.0.get(&class).copied()
    }
}

/// Opens the links of a partition, once [`find`] has found them.
pub(super) fn open(population: &Population, partition: usize) -> Result<RecordFile<StoredLink>> {
    RecordFile::open(population.path(&format!("links.{partition}")))
}

/// Writes enough verified links to connect the classes that meet in each bucket, unless they are there already.
pub(super) fn find(population: &Population, partitions: usize, partition: usize) -> Result<()> {
    let path = population.path(&format!("links.{partition}"));
    if path.exists() {
        return Ok(());
    }
    let (mut members, mut links) = (population.members()?, Vec::new());
    let mut recent: VecDeque<(u32, Traits)> = VecDeque::new();
    for bucket in buckets(&population.keys(partitions).sorted(partition)?).filter(|bucket| bucket.len() > 1) {
        let (first, mut sets) = ((0, members.get(bucket[0].member)?.traits), Sets::new(bucket.len()));
        recent.clear();
        for (place, entry) in (0..).zip(bucket).skip(1) {
            let traits = members.get(entry.member)?.traits;
            for (other, theirs) in [&first].into_iter().chain(&recent) {
                if sets.root(place) != sets.root(*other)
                    && let Some(Link { kind, similarity }) = population.level.compare(&traits, theirs)
                {
                    sets.join(place, *other);
                    let ends = [entry.member, bucket[*other as usize].member];
                    links.push(StoredLink { ends, kind: kind as u64, similarity });
                }
            }
            if recent.len() == NEIGHBOURS {
                recent.pop_front();
            }
            recent.push_back((place, traits));
        }
    }
    // The file appears whole, so that a task that was killed is simply done again.
    let staged = tempfile::Builder::new().make_in(population.path(""), |path| std::fs::write(path, links.as_bytes()));
    staged.and_then(|file| Ok(file.persist(&path)?)).map_err(Error::io(&path))
}
