//! The `overview` table: the main columns of `pairs`, with what `rows`, `verdicts` and the fates say of each kernel.

use std::sync::Arc;

use arrow_array::RecordBatch;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use warpwave_call::{Result, on_a_pool};
use warpwave_formats::symbol::short_name;
use warpwave_schema::projection;
use warpwave_schema::record::{Conclusion, MainFigures, Origin, Overview, Pair, PairStatus, Verdict};
use warpwave_schema::table::Record;
use warpwave_store::checksum::Checksums;
use warpwave_store::{Index, IndexedRow, PairKey, RowKey, TableBuilder, TableInfo};

use crate::fates::{Fate, FilterResults, Standing};

projection! {
    struct OverviewListing {
        arch: Option<Arc<str>>,
        instructions: u32,
        loops: u32,
        spill_bytes: Option<u32>,
        occupancy: Option<f64>,
    }

    struct OverviewPair from Pair {
        key: PairKey => "",
        filename: Option<String>,
        name: String,
        status: PairStatus,
        origin: Origin,
        usable: bool,
        like_for_like_ratio: Option<f64>,
        sass: Option<OverviewListing> => "sass_",
        sass_registers: Option<u32>,
        sass_shared_bytes: Option<u32>,
        amdgcn: Option<OverviewListing> => "amdgcn_",
        amdgcn_vgprs: Option<u32>,
        amdgcn_lds_bytes: Option<u32>,
    }

    struct OverviewRow from IndexedRow {
        row_id: i64,
        split: Option<Arc<str>>,
    }

    struct ExecutedTotals {
        executed_flops: Option<i64>,
        executed_global_bytes: Option<i64>,
    }

    struct OverviewVerdict from Verdict {
        key: PairKey => "",
        verdict: Conclusion,
        reason: Option<String>,
        sass: ExecutedTotals => "sass_",
        amdgcn: ExecutedTotals => "amdgcn_",
    }
}

/// Writes the table into a running job's index.
pub fn write(index: &mut Index, fates: &FilterResults) -> Result<()> {
    let write_part = |part: &str, records: TableBuilder| {
        Ok((format!("{}/{part}", Overview::TABLE), records.write(&index.folder, part)?))
    };
    let parts: Checksums = each_part(index, fates, write_part)?.into_iter().collect();
    // The job has left a part without records.
    index.manifest.files.retain(|name, _| name.split('/').next() != Some(Overview::TABLE));
    index.folder.remove_parts(Overview::TABLE, |part| parts.contains_key(&format!("{}/{part}", Overview::TABLE)))?;
    index.note_table(Overview::TABLE, index.count::<Pair>(), parts);
    Ok(())
}

/// Gives the table to a finished index that is too old to have it.
pub fn add_if_missing(index: &Index) -> Result<()> {
    if index.has::<Overview>() {
        return Ok(());
    }
    let fates = on_a_pool(|| FilterResults::read(index, &[]))?;
    index.clone().add_table(|index| write(index, &fates))
}

/// The table in memory, whether or not the index has it.
pub fn batches(index: &Index) -> Result<Vec<RecordBatch>> {
    let fates = on_a_pool(|| FilterResults::read(index, &[]))?;
    each_part(index, &fates, |_, records| records.into_batch().map_err(|cause| index.folder.damaged(cause.to_string())))
}

/// Hands `take` the records for each part of `pairs`, with that part's name.
fn each_part<T: Send>(
    index: &Index,
    fates: &FilterResults,
    take: impl Fn(&str, TableBuilder) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (kernels, rows, verdicts) =
        (index.by_part::<OverviewPair>()?, index.by_part::<OverviewRow>()?, index.by_part::<OverviewVerdict>()?);
    let table = TableInfo::of::<Overview>().carrying(&index.manifest().carried);
    let make = |part: &str| {
        let (kernels, mut records) = (kernels.read(part)?, TableBuilder::new(table.clone()));
        if kernels.is_empty() {
            return take(part, records);
        }
        let splits: FxHashMap<_, _> = rows.read(part)?.into_iter().map(|row| (row.row_id, row.split)).collect();
        let mut verdicts: FxHashMap<_, _> = verdicts.read(part)?.into_iter().map(|one| (one.key, one)).collect();
        let carried = index.carried_in_part(part)?;
        for mut kernel in kernels {
            let (key, filename) = (kernel.key, kernel.filename.take());
            let record = record(kernel, splits.get(&key.row_id).cloned().flatten(), verdicts.remove(&key), fates);
            let row = RowKey { row_id: key.row_id, filename: filename.as_deref() };
            records.push_carrying(row, &record, carried.of(key.row_id));
        }
        take(part, records)
    };
    on_a_pool(|| kernels.names().into_par_iter().with_max_len(1).map(make).collect())
}

fn record(
    kernel: OverviewPair,
    split: Option<Arc<str>>,
    judged: Option<OverviewVerdict>,
    fates: &FilterResults,
) -> Overview {
    let OverviewPair { key, status, origin, usable, .. } = kernel;
    let fate = fates.of_kernel(Standing { key, status, origin, usable });
    let figures = |listed: OverviewListing, registers, shared_bytes, work: Option<&ExecutedTotals>| MainFigures {
        arch: listed.arch,
        instructions: listed.instructions,
        loops: listed.loops,
        registers,
        shared_bytes,
        spill_bytes: listed.spill_bytes,
        occupancy: listed.occupancy,
        flops_per_byte: work.and_then(ExecutedTotals::flops_per_byte),
    };
    let (sass_work, amdgcn_work) = judged.as_ref().map(|judged| (&judged.sass, &judged.amdgcn)).unzip();
    Overview {
        pair_id: key.pair_id,
        kernel: short_name(&kernel.name),
        status,
        split,
        kept: fate == Fate::Kept,
        dropped_because: (fate != Fate::Kept).then(|| fate.as_str()),
        sass: kernel.sass.map(|it| figures(it, kernel.sass_registers, kernel.sass_shared_bytes, sass_work)),
        amdgcn: kernel.amdgcn.map(|it| figures(it, kernel.amdgcn_vgprs, kernel.amdgcn_lds_bytes, amdgcn_work)),
        like_for_like_ratio: kernel.like_for_like_ratio,
        verdict: judged.as_ref().map(|judged| judged.verdict),
        verdict_reason: judged.and_then(|judged| judged.reason),
    }
}

impl ExecutedTotals {
    fn flops_per_byte(&self) -> Option<f64> {
        Some(self.executed_flops? as f64 / self.executed_global_bytes.filter(|&bytes| bytes > 0)? as f64)
    }
}
