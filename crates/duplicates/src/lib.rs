//! The corpus-wide passes: duplicates, overlap with other indexes, and the checks that compare rows.
//!
//! They read only the `sketches` and `rows` tables, so they can follow a sharded run. Sketches and their keys are kept
//! on disk. Memory holds each row's filename, a few numbers for each row and kernel, and the records that are found.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod file;
mod groups;
mod likeness;
mod links;
mod member;
mod overlap;
mod partitions;
mod population;
mod rows;
mod sets;
#[cfg(test)]
mod tests;
mod workplace;

use std::path::Path;

use warpwave_analysis::checks::corpus::{Corpus, CorpusRows, GroupMember};
use warpwave_analysis::checks::run_on_corpus;
use warpwave_call::Result;
use warpwave_schema::record::Finding;
pub use warpwave_store::corpus::Likeness;
use warpwave_store::corpus::{Contaminated, Duplicate, KernelDuplicate};
use warpwave_store::{Index, TableBuilder};

use groups::Grouped;
pub use overlap::{Overlap, overlap};
use rows::key;
pub use workplace::Workplace;

/// Runs the passes over the parts in `index`, and adds what they find to it.
pub fn run(index: &mut Index, against: &[Index]) -> Result<()> {
    let (workplace, all) = rayon::join(|| Workplace::lay_out(index), || rows::read(index));
    let (workplace, all) = (workplace?, all?);
    workplace.link(&Vec::from_iter(0..workplace.tasks()))?;

    let (populations, partitions) = (&workplace.populations, workplace.partitions);
    let rows = groups::group(&populations.rows, partitions.rows, |_| false)?;
    let dropped: Vec<i64> = rows.iter().filter(|row| row.copy_of.is_some()).map(|row| row.key.row_id).collect();
    let is_dropped = |row_id| dropped.binary_search(&row_id).is_ok();
    let kernels = groups::group(&populations.kernels, partitions.kernels, is_dropped)?;

    let (findings, copies) = rayon::join(
        || {
            finding_table(&Corpus {
                rows: &all,
                copies: telling(&rows, false).chain(telling(&kernels, true)).collect(),
            })
        },
        || [row_table(&all, &rows), kernel_table(&all, &kernels)],
    );
    let overlaps = overlap_table(index, &all, against, &workplace.scratch())?;
    copies.into_iter().chain([findings, overlaps]).try_for_each(|table| index.append(table))?;
    Workplace::remove(&index.folder)
}

/// The members of groups, without the trivial kernels.
fn telling(groups: &[Grouped], are_kernels: bool) -> impl Iterator<Item = GroupMember> {
    groups.iter().filter(|grouped| !grouped.is_trivial).map(move |&Grouped { key, group, .. }| GroupMember {
        row_id: key.row_id,
        pair_id: are_kernels.then_some(key.pair_id),
        group: group as usize,
    })
}

fn finding_table(corpus: &Corpus) -> TableBuilder {
    let mut table = TableBuilder::of::<Finding>();
    for (row_id, finding) in run_on_corpus(corpus) {
        table.push(key(corpus.rows, row_id), &finding);
    }
    table
}

fn row_table(all: &CorpusRows, groups: &[Grouped]) -> TableBuilder {
    let mut table = TableBuilder::of::<Duplicate>();
    for row in groups {
        let record = Duplicate {
            group: row.group.into(),
            kind: row.link.kind,
            similarity: row.link.similarity,
            keep: row.copy_of.is_none(),
            duplicate_of: row.copy_of.map(|kept| kept.row_id),
        };
        table.push(key(all, row.key.row_id), &record);
    }
    table
}

fn kernel_table(all: &CorpusRows, groups: &[Grouped]) -> TableBuilder {
    let mut table = TableBuilder::of::<KernelDuplicate>();
    for kernel in groups {
        let record = KernelDuplicate {
            pair_id: kernel.key.pair_id,
            group: kernel.group.into(),
            kind: kernel.link.kind,
            similarity: kernel.link.similarity,
            keep: kernel.copy_of.is_none(),
            trivial: kernel.is_trivial,
            duplicate_of: kernel.copy_of.map(|kept| kept.row_id),
            duplicate_of_pair_id: kernel.copy_of.map(|kept| kept.pair_id),
        };
        table.push(key(all, kernel.key.row_id), &record);
    }
    table
}

fn overlap_table(index: &Index, all: &CorpusRows, against: &[Index], scratch: &Path) -> Result<TableBuilder> {
    let mut found = Vec::new();
    for other in against {
        found.extend(overlap::between(index, all, other, scratch)?.into_iter().map(|overlap| (other, overlap)));
    }
    found.sort_by_key(|(_, overlap)| (overlap.row_id, overlap.pair_id));
    let mut table = TableBuilder::of::<Contaminated>();
    for (other, Overlap { row_id, pair_id, other_row_id, other_filename, other_pair_id, kind, similarity, .. }) in found
    {
        let other_index = other.path().file_name().unwrap_or_default().display().to_string();
        let record =
            Contaminated { pair_id, other_index, other_row_id, other_filename, other_pair_id, kind, similarity };
        table.push(key(all, row_id), &record);
    }
    Ok(table)
}
