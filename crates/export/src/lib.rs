//! Kernel-level training pairs, cut out of an index's inputs.
//!
//! The tables decide which kernels to take and how to split them, with under a hundred bytes held per kernel. The text
//! then streams through, a few megabytes at a time.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod card;
pub mod clean;
mod copies;
mod example;
mod maker;
mod options;
mod pieces;
mod reason;
mod select;
mod split;
mod summary;
mod task;
mod text;
mod tokenizer;
mod writer;

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use warpwave_call::{Control, Event, Progress, Result};
use warpwave_store::output::Output;
use warpwave_store::{Index, RowKey};

use copies::Copies;
use maker::{Maker, Row};
pub use options::{Cleaning, Format, Options};
pub use reason::Reason;
pub use summary::{Split, SplitSummary, Summary};
pub use task::Task;
use writer::Writer;

/// Text that is cut and counted in parallel before it is written.
const BATCH_BYTES: usize = 8 << 20;

/// Writes a data set into `output`: a new folder, an empty one, or an earlier export, which it replaces once it is done.
///
/// In its progress events, `done_bytes` and `total_bytes` count rows.
pub fn export(index: &Index, output: &Path, options: &Options, control: &mut Control) -> Result<Summary> {
    options.check()?;
    // Both sides should hold the same work.
    let options = &Options { keep_helpers: options.keep_helpers || options.standalone, ..options.clone() };
    let output = Output::begin(output, "export", &[index.input_files(), options.inputs.clone()].concat())?;
    let tokenizer = options.tokenizer.as_deref().map(tokenizer::load).transpose()?;
    let pool = control.pool()?;

    let mut summary = Summary::new(index, tokenizer.is_some());
    let copies = Copies::read(index)?;
    let splits = split::assign(index, &copies, options)?;
    let keys =
        pool.install(|| select::chosen(index, &copies, options, |reason, kernels| summary.drop(reason, kernels)))?;
    let mut rows = keys.chunk_by(|a, b| a.row_id == b.row_id);
    let row_ids: Vec<i64> = rows.clone().map(|keys| keys[0].row_id).collect();
    let mut candidates = select::candidates(index, &keys, options.task)?;

    let maker = Maker { options, tokenizer };
    let mut writer = Writer::new(&output, options.format)?;
    let mut progress = Progress { total_bytes: row_ids.len() as u64, ..Progress::default() };
    let (mut batch, mut batch_bytes, mut seen) = (Vec::new(), 0, FxHashSet::default());
    index.read_rows(&row_ids, &options.inputs, |_, row| -> Result<()> {
        control.check()?;
        let changed = || Err(index.folder.damaged("its `pairs` changed during the export; export it again"));
        let next = |_| candidates.next().unwrap_or_else(changed);
        let kernels = rows.next().unwrap_or_default().iter().map(next).collect::<Result<_>>()?;
        let row = Row::new(kernels, row, options.task, options.pieces);
        batch_bytes += row.bytes();
        batch.push(row);
        progress.rows += 1;
        if batch_bytes < BATCH_BYTES.min(control.memory() as usize) && progress.rows < progress.total_bytes {
            return Ok(());
        }
        let made: Vec<_> = pool.install(|| batch.par_iter().map(|row| maker.examples(row)).collect());
        for (row, examples) in batch.drain(..).zip(made) {
            for (kernel, examples) in row.kernels.iter().zip(examples?) {
                match examples {
                    Err(reason) => summary.drop(reason, 1),
                    // The tables keep one copy for each architecture, and those can have the same text.
                    Ok(examples) if !options.keep_duplicates && !seen.insert(example::digest(&examples)) => {
                        summary.drop(Reason::DuplicateKernel, 1);
                    }
                    Ok(examples) => {
                        let key = RowKey { row_id: kernel.key.row_id, filename: kernel.filename.as_deref() };
                        for example in &examples {
                            summary.add(splits[&key.row_id], example);
                            writer.push(splits[&key.row_id], key, example)?;
                        }
                    }
                }
            }
        }
        progress.text_bytes += std::mem::take(&mut batch_bytes) as u64;
        progress.done_bytes = progress.rows;
        control.tell(Event::Progress(progress));
        Ok(())
    })?;
    summary.warn(options);
    let digest = writer.close()?;
    output.write("README.md", card::markdown(index, options, &summary, digest).as_bytes())?;
    output.commit(summary.json(options))?;
    Ok(summary)
}
