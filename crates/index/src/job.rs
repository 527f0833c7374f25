//! The calls that end a job. They give it its report, of which `job` knows nothing.

use std::path::Path;

use warpwave_job::ReportResult;

use crate::{Control, Index, Options, Result, Source};

/// Does a whole job, or what is left of it in `output`.
pub fn index(sources: &[Source], output: &Path, options: &Options, control: &mut Control) -> Result<Index> {
    warpwave_job::index(sources, output, options, control, write_report)
}

/// A job's last step: the corpus-wide passes, the report and the manifest. It fails if a piece or a shard is missing.
pub fn finish(output: &Path, control: &mut Control) -> Result<Index> {
    warpwave_job::finish(output, control, write_report)
}

fn write_report(index: &Index) -> ReportResult {
    warpwave_explorer::write(index)?;
    Ok(())
}
