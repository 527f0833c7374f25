//! A job's three steps, and the calls that chain them.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod analyse;
mod claim;
mod cursor;
mod finish;
mod in_memory;
mod part;
mod piece;
mod pipeline;
mod plan;
mod receipt;
mod schedule;
mod shard;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use finish::ReportResult;
pub use in_memory::index_batches;
pub use plan::Plan;
pub use shard::Shard;

use warpwave_call::{Control, Error, Options, Progress, Result};
use warpwave_input::Source;
use warpwave_store::Index;
use warpwave_store::folder::{Access, Folder, MANIFEST};

/// Does a whole job, or what is left of it in `output`.
pub fn index(
    sources: &[Source],
    output: &Path,
    options: &Options,
    control: &mut Control,
    report: impl FnOnce(&mut Index) -> ReportResult + Send,
) -> Result<Index> {
    let mut plan = Plan::new(sources, output, options, control)?;
    let pool = control.pool()?;
    let _lock = plan.claim(Access::Exclusive)?;
    pipeline::run(&plan, (0..plan.pieces()).collect(), &pool, control)?;
    finish::finish(&plan, &pool, control, report)
}

/// Does one shard's pieces of a job. Other shards may run at the same time; [`finish`] follows the last.
pub fn index_shard(
    sources: &[Source],
    output: &Path,
    options: &Options,
    shard: Shard,
    control: &mut Control,
) -> Result<Progress> {
    if options.overwrite {
        return Err(Error::Usage("a shard cannot overwrite its folder, which the other shards are writing".into()));
    }
    let mut plan = Plan::new(sources, output, options, control)?;
    let _lock = plan.claim(Access::Shared)?;
    shard.begin(&plan.folder())?;
    let progress = pipeline::run(&plan, shard.pieces(plan.pieces()).collect(), &control.pool()?, control)?;
    shard.end(&plan.folder())?;
    Ok(progress)
}

/// The first step: finds and checks the inputs, cuts them into pieces, and readies `output`.
pub fn plan(sources: &[Source], output: &Path, options: &Options, control: &mut Control) -> Result<Plan> {
    let mut plan = Plan::new(sources, output, options, control)?;
    let _lock = plan.claim(Access::Exclusive)?;
    Ok(plan)
}

/// The second step: does these pieces, in any process that sees the inputs and the output.
///
/// A piece that is done is left alone, and one that was cut off is resumed, so a call is safe to repeat.
pub fn run(plan: &Plan, pieces: impl IntoIterator<Item = usize>, control: &mut Control) -> Result<Progress> {
    let pieces: std::collections::BTreeSet<usize> = pieces.into_iter().collect();
    if let Some(piece) = pieces.last().filter(|&&piece| piece >= plan.pieces()) {
        return Err(Error::Usage(format!("there is no piece {piece}: the plan has {}", plan.pieces())));
    }
    plan.output().check_ours()?;
    let _lock = plan.output().lock(Access::Shared)?;
    plan.check_stored()?;
    pipeline::run(plan, pieces.into_iter().collect(), &control.pool()?, control)
}

/// Begins the last step, so that other processes can share it. Returns how many partitions there are to [`link`].
pub fn partition(plan: &Plan, control: &mut Control) -> Result<usize> {
    let _lock = plan.output().lock(Access::Exclusive)?;
    plan.check_stored()?;
    let index = finish::unfinished_index(plan, control)?;
    Ok(control.pool()?.install(|| warpwave_duplicates::Workplace::share(&index))?.tasks())
}

/// Finds the copies within these partitions. A call is safe to repeat, and [`finish`] does those that are left.
pub fn link(plan: &Plan, partitions: &[usize], control: &mut Control) -> Result<()> {
    let _lock = plan.output().lock(Access::Shared)?;
    let workplace = warpwave_duplicates::Workplace::open(&plan.folder())?;
    control.pool()?.install(|| workplace.link(partitions))
}

/// The last step: the corpus-wide passes, the report and the manifest. It fails if a piece or a shard is missing.
pub fn finish(
    output: &Path,
    control: &mut Control,
    report: impl FnOnce(&mut Index) -> ReportResult + Send,
) -> Result<Index> {
    let folder = Folder(output.into());
    // Locking would make the folder, so it is first seen to hold a job.
    match Plan::latest(&folder) {
        // A finished job of an older format has nothing left to merge.
        Err(older @ Error::OtherJob { .. }) => return Index::open(output).map_err(|_| older),
        other => other?,
    };
    let _lock = folder.lock(Access::Exclusive)?;
    let mut plan = Plan::latest(&folder)?;
    if !plan.is_staged && folder.join(MANIFEST).exists() {
        plan.move_to_stage()?;
    }
    finish::finish(&plan, &control.pool()?, control, report)
}
