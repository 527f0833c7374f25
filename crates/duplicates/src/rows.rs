//! Reads what the corpus-wide passes need of `rows`.

use std::sync::Arc;

use warpwave_analysis::checks::corpus::CorpusRows;
use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_store::{Index, IndexedRow, RowKey};

projection! {
    struct RowLabels from IndexedRow {
        row_id: i64,
        filename: Option<String>,
        split: Option<Arc<str>>,
        sass_arch: Option<Arc<str>>,
        amdgcn_arch: Option<Arc<str>>,
        cuda_host_compiler: Option<Arc<str>>,
        hip_host_compiler: Option<Arc<str>>,
        hip_device_compiler: Option<Arc<str>>,
    }
}

pub(super) fn read(index: &Index) -> Result<CorpusRows> {
    let mut rows = CorpusRows::default();
    for row in index.records::<RowLabels>()? {
        let row = row?;
        rows.ids.push(row.row_id);
        rows.filenames.push(row.filename.as_deref());
        rows.splits.push(row.split);
        rows.architectures.nvidia.push(row.sass_arch);
        rows.architectures.amd.push(row.amdgcn_arch);
        rows.host_compilers.nvidia.push(row.cuda_host_compiler);
        rows.host_compilers.amd.push(row.hip_host_compiler);
        rows.hip_device_compilers.push(row.hip_device_compiler);
    }
    Ok(rows)
}

pub(super) fn key(rows: &CorpusRows, row_id: i64) -> RowKey<'_> {
    RowKey { row_id, filename: rows.filename(row_id) }
}
