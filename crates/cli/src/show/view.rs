//! Finds a pair in an index, and gets its code back from the inputs.

use std::path::PathBuf;

use anyhow::Context;
use warpwave_analysis::record::{Instruction, Loop, Pair};
use warpwave_analysis::{ColumnName, Options, analyse};
use warpwave_formats::excerpt;
use warpwave_index::Index;

/// One pair with its code. Arrays of two are by vendor, CUDA first.
#[derive(Debug)]
pub struct PairView {
    /// Its row.
    pub row_id: i64,
    /// Its record in `pairs`.
    pub pair: Pair,
    /// Its definition in each source.
    pub sources: [Option<String>; 2],
    /// Each kernel's instructions.
    pub instructions: [Vec<Instruction>; 2],
    /// Each kernel's loops.
    pub loops: [Vec<Loop>; 2],
}

impl PairView {
    /// Reads the pair's row again. Inputs are looked for where they were indexed, then in `moved_to`.
    pub fn read(index: &Index, row_id: i64, pair_id: i64, moved_to: &[PathBuf]) -> anyhow::Result<Self> {
        let mut view = None;
        index.read_rows(&[row_id], moved_to, |_, row| {
            let records = analyse(row.cells(), Options { instructions: true, ..Options::default() });
            let Some(pair) = records.pairs.into_iter().find(|pair| i64::from(pair.pair_id) == pair_id) else {
                return Ok(());
            };
            let ids = [ColumnName::CudaDevice, ColumnName::HipDevice].map(|column| {
                let mut kernels = records.kernels.iter();
                kernels.find(|it| it.pair_id == Some(pair.pair_id) && it.column == column).map(|it| it.kernel_id)
            });
            let sources = [(ColumnName::CudaSource, &pair.cuda_source), (ColumnName::HipSource, &pair.hip_source)].map(
                |(column, span)| {
                    let (text, span) = (String::from_utf8_lossy(row.bytes(column)?), span.as_ref()?);
                    warpwave_formats::repair(&text).text.get(span.start..span.end).map(str::to_owned)
                },
            );
            view = Some(Self {
                row_id,
                sources,
                instructions: ids
                    .map(|id| records.instructions.iter().filter(|it| Some(it.kernel_id) == id).cloned().collect()),
                loops: ids.map(|id| records.loops.iter().filter(|it| Some(it.kernel_id) == id).cloned().collect()),
                pair,
            });
            anyhow::Ok(())
        })?;
        view.with_context(|| {
            format!("row {row_id} has no pair {pair_id}; if `pairs` lists it, index the inputs again with this version")
        })
    }
}

pub struct Match {
    pub row_id: i64,
    pub pair_id: i64,
    pub filename: String,
    pub name: String,
}

pub struct Found {
    pub first: Match,
    /// A few of the others that match as well.
    pub others: Vec<Match>,
    pub count: usize,
}

/// The pairs that match `query` best: by a whole name or symbol, else by the bare name, else by a part.
pub fn find(index: &Index, query: &str, row: Option<&str>) -> anyhow::Result<Found> {
    const LISTED: usize = 6;
    let (mut best, mut matches, mut count) = (None, Vec::new(), 0);
    for batch in index
        .scan("pairs", &["row_id", "filename", "pair_id", "name", "cuda_symbol", "hip_symbol", "status", "usable"])?
    {
        let batch = batch?;
        let (row_ids, pair_ids, usable) = (batch.ints("row_id")?, batch.ints("pair_id")?, batch.bools("usable")?);
        let (filenames, names, statuses) = (batch.texts("filename")?, batch.texts("name")?, batch.texts("status")?);
        let symbols = batch.texts("cuda_symbol")?.iter().zip(batch.texts("hip_symbol")?);
        for (at, (cuda, hip)) in symbols.enumerate() {
            let (row_id, filename, name) = (row_ids.value(at), filenames.value(at), names.value(at));
            let mut spellings = [Some(name), cuda, hip].into_iter().flatten();
            let in_row = row.is_none_or(|row| row == filename || row.parse() == Ok(row_id));
            if !in_row || !spellings.clone().any(|spelling| spelling.contains(query)) {
                continue;
            }
            let bare = name.match_indices(query).any(|(start, _)| {
                (start == 0 || name[..start].ends_with("::")) && name[start + query.len()..].starts_with(['(', '<'])
            });
            let rank = Some((
                spellings.any(|spelling| spelling == query),
                bare,
                statuses.value(at) == "paired",
                usable.value(at),
            ));
            if rank > best {
                (best, count) = (rank, 0);
                matches.clear();
            }
            count += usize::from(rank == best);
            if rank == best && matches.len() < LISTED {
                matches.push(Match {
                    row_id,
                    pair_id: pair_ids.value(at),
                    filename: filename.into(),
                    name: name.into(),
                });
            }
        }
    }
    let within = row.map_or(String::new(), |row| format!(" in row `{}`", excerpt(row)));
    anyhow::ensure!(
        count > 0,
        "no kernel{within} is named like `{}`; the `name` column of `pairs` lists them",
        excerpt(query)
    );
    Ok(Found { first: matches.remove(0), others: matches, count })
}
