//! All rows, or all kernels, of an index, in a folder of scratch files.
//!
//! Members with equal traits are a class, which goes by the number of its first member. Only that one gets keys, so
//! 100,000 copies cost little more than one.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use warpwave_call::{Error, Result};
use warpwave_schema::projection;
use warpwave_schema::record::Sketch;
use warpwave_store::Index;
use xxhash_rust::xxh3::xxh3_128;
use zerocopy::IntoBytes;

use super::file::RecordFile;
use super::likeness::{self, KEYS, Level};
use super::member::{Member, Traits};
use super::partitions::{Entry, Partitions};

/// Members that are held at a time, while they are written or given their keys.
const AT_ONCE: usize = 1 << 14;

projection! {
    struct StoredSketch from Sketch {
        row_id: i64,
        sketch: Sketch => "",
    }
}

pub(super) struct Population {
    pub level: Level,
    folder: PathBuf,
}

/// One thing for an index's rows, and one for its kernels.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) struct ByLevel<T> {
    pub rows: T,
    pub kernels: T,
}

impl ByLevel<Population> {
    /// Those that are, or are to be, in `folder`.
    pub fn at(folder: &Path) -> Self {
        let population = |level, name| Population { level, folder: folder.join(name) };
        Self { rows: population(Level::Rows, "rows"), kernels: population(Level::Kernels, "kernels") }
    }

    /// Writes an index's sketches into a new `folder`, each changed by `convert`.
    pub fn write(index: &Index, folder: &Path, convert: fn(Sketch) -> Sketch) -> Result<Self> {
        let sketches = index.records::<StoredSketch>()?;
        Self::of_sketches(folder, sketches.map(|stored| stored.map(|it| (it.row_id, convert(it.sketch)))))
    }

    /// The same for sketches that each come with their `row_id`.
    pub fn of_sketches(folder: &Path, sketches: impl Iterator<Item = Result<(i64, Sketch)>>) -> Result<Self> {
        let all = Self::at(folder);
        for population in [&all.rows, &all.kernels] {
            std::fs::create_dir_all(&population.folder).map_err(Error::io(&population.folder))?;
        }
        let mut writers = ByLevel { rows: (all.rows.members()?, vec![]), kernels: (all.kernels.members()?, vec![]) };
        for sketch in sketches {
            let (row_id, sketch) = sketch?;
            let (file, held) = if sketch.pair_id.is_none() { &mut writers.rows } else { &mut writers.kernels };
            // A kernel with neither code nor text is like nothing, not even another such.
            if sketch.token_hash.or(sketch.cuda_code_hash).or(sketch.hip_code_hash).is_some() {
                held.push(Member::new(row_id, &sketch));
            }
            if held.len() == AT_ONCE {
                file.append(held)?;
                held.clear();
            }
        }
        [writers.rows, writers.kernels].into_iter().try_for_each(|(mut file, held)| file.append(&held))?;
        all.rows.classify()?;
        all.kernels.classify()?;
        Ok(all)
    }
}

impl Population {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The members, in input order.
    pub fn members(&self) -> Result<RecordFile<Member>> {
        RecordFile::open(self.path("members"))
    }

    /// Each member's class.
    pub fn classes(&self) -> Result<Vec<u32>> {
        RecordFile::open(self.path("classes"))?.all()
    }

    /// The keys of the classes, in so many partitions.
    pub fn keys(&self, partitions: usize) -> Partitions {
        Partitions::new(self.path("keys"), partitions)
    }

    /// How many partitions its keys need.
    pub fn partitions(&self) -> Result<usize> {
        let classes = (0..).zip(self.classes()?).filter(|(member, class)| member == class).count();
        Ok(Partitions::count_for(classes * KEYS))
    }

    /// Writes the keys of the classes for which `is_wanted` holds.
    pub fn write_keys(&self, partitions: usize, is_wanted: fn(&Traits) -> bool) -> Result<()> {
        let (keys, classes) = (self.keys(partitions), self.classes()?);
        self.in_parallel(|first, members| {
            let leaders = (first..).zip(members).filter(|&(number, _)| classes[number as usize] == number);
            let wanted = leaders.filter(|(_, member)| is_wanted(&member.traits));
            keys.add(wanted.flat_map(|(number, member)| likeness::entries(number, &member.traits)))
        })
    }

    fn classify(&self) -> Result<()> {
        let count = self.members()?.count()?;
        if u32::try_from(count).is_err() {
            return Err(Error::Usage("an index has at most 2³² rows and kernels; index fewer inputs at once".into()));
        }
        let digests = Partitions::new(self.path("digests"), Partitions::count_for(count));
        self.in_parallel(|first, members| {
            digests.add((first..).zip(members).map(|(member, Member { traits, .. })| {
                let digest = xxh3_128(traits.as_bytes());
                Entry { key: digest as u64, rank: (digest >> u64::BITS) as u32, member }
            }))
        })?;
        let mut classes = vec![0; count];
        for partition in 0..digests.count {
            for class in digests.sorted(partition)?.chunk_by(|a, b| (a.key, a.rank) == (b.key, b.rank)) {
                class.iter().for_each(|entry| classes[entry.member as usize] = class[0].member);
            }
        }
        RecordFile::open(self.path("classes"))?.append(&classes)
    }

    /// Hands `visit` every run of members, with the number of its first.
    fn in_parallel(&self, visit: impl Fn(u32, &[Member]) -> Result<()> + Sync) -> Result<()> {
        let count = self.members()?.count()?;
        let run = |start: usize| visit(start as u32, &self.members()?.range(start..count.min(start + AT_ONCE))?);
        (0..count).into_par_iter().step_by(AT_ONCE).try_for_each(run)
    }
}
