//! The calls that end a job. They give it its report and its `overview`, of which `job` knows nothing.

use std::path::{Path, PathBuf};

use warpwave_job::ReportResult;
use warpwave_store::folder::{Folder, SAVED_INPUTS};

use crate::{Control, Error, Index, Options, Result, Source};

/// Does a whole job, or what is left of it in `output`.
pub fn index(sources: &[Source], output: &Path, options: &Options, control: &mut Control) -> Result<Index> {
    warpwave_job::index(sources, output, options, control, write_report)
}

/// A job's last step: the corpus-wide passes, the report and the manifest. It fails if a piece or a shard is missing.
pub fn finish(output: &Path, control: &mut Control) -> Result<Index> {
    warpwave_job::finish(output, control, write_report)
}

/// The folder within `output` for rows that are in memory. Saved there, they can be indexed and read again.
pub fn saved_inputs(output: &Path) -> Result<PathBuf> {
    let folder = Folder(output.into());
    folder.check_ours()?;
    let path = folder.join(SAVED_INPUTS);
    std::fs::create_dir_all(&path).map_err(Error::io(output))?;
    Ok(path)
}

fn write_report(index: &mut Index) -> ReportResult {
    let report = warpwave_explorer::write(index)?;
    Ok(warpwave_report::overview::write(index, &report.study.fates)?)
}
