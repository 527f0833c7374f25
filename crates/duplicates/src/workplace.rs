//! The scratch folder of the duplicate pass. One process lays it out, and any number then link its partitions.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use warpwave_call::{Error, Result};
use warpwave_store::folder::Folder;
use warpwave_store::{Index, Manifest};

use super::links;
use super::population::{ByLevel, Population};

const FOLDER: &str = ".warpwave/duplicates";
const LAYOUT: &str = ".warpwave/duplicates/layout.json";

/// It is written when all else is there.
#[derive(Serialize, Deserialize)]
struct Layout {
    /// The job whose sketches these are.
    manifest: Manifest,
    partitions: ByLevel<usize>,
}

/// The sketches of an index, laid out in partitions that any process can link.
pub struct Workplace {
    folder: Folder,
    pub(super) populations: ByLevel<Population>,
    pub(super) partitions: ByLevel<usize>,
}

impl Workplace {
    /// Writes the members and their keys, unless [`Self::share`] did so for the same job.
    pub(crate) fn lay_out(index: &Index) -> Result<Self> {
        let folder = &index.folder;
        if folder.read::<Layout>(LAYOUT).ok().flatten().is_some_and(|shared| shared.manifest == index.manifest) {
            return Self::open(folder);
        }
        Self::remove(folder)?;
        let populations = ByLevel::write(index, &folder.join(FOLDER), |sketch| sketch)?;
        let ByLevel { rows, kernels } = &populations;
        let partitions = ByLevel { rows: rows.partitions()?, kernels: kernels.partitions()? };
        rows.write_keys(partitions.rows, |_| true)?;
        kernels.write_keys(partitions.kernels, |_| true)?;
        Ok(Self { folder: folder.clone(), populations, partitions })
    }

    /// Lays it out for other processes to [`open`](Self::open). Any other workplace is never used a second time,
    /// since a power cut may have zeroed its files.
    pub fn share(index: &Index) -> Result<Self> {
        let workplace = Self::lay_out(index)?;
        let layout = Layout { manifest: index.manifest.clone(), partitions: workplace.partitions };
        index.folder.write_json(LAYOUT, &layout)?;
        Ok(workplace)
    }

    /// Opens what [`Self::share`] left in a folder.
    pub fn open(folder: &Folder) -> Result<Self> {
        let cause = "its duplicate pass has not been laid out; run the same job again".into();
        let layout: Layout = folder.read(LAYOUT)?.ok_or(Error::Unfinished { folder: folder.0.clone(), cause })?;
        Ok(Self {
            folder: folder.clone(),
            populations: ByLevel::at(&folder.join(FOLDER)),
            partitions: layout.partitions,
        })
    }

    /// The partitions of the rows and those of the kernels, which are numbered as one run.
    pub fn tasks(&self) -> usize {
        self.partitions.rows + self.partitions.kernels
    }

    /// Links those of these partitions that are not linked yet.
    pub fn link(&self, tasks: &[usize]) -> Result<()> {
        let (ByLevel { rows, kernels }, partitions) = (&self.populations, self.partitions);
        tasks.par_iter().with_max_len(1).try_for_each(|&task| match task.checked_sub(partitions.rows) {
            None => links::find(rows, partitions.rows, task),
            Some(partition) if partition < partitions.kernels => links::find(kernels, partitions.kernels, partition),
            Some(_) => Err(Error::Usage(format!("there is no partition {task}: the job has {}", self.tasks()))),
        })
    }

    pub(super) fn scratch(&self) -> std::path::PathBuf {
        self.folder.join(FOLDER)
    }

    /// Removes it from a folder.
    pub fn remove(folder: &Folder) -> Result<()> {
        // The layout goes first, so that a kill leaves none that describes missing files.
        folder.remove_file(LAYOUT)?;
        folder.remove_state(FOLDER)
    }
}
