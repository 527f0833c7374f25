//! An export from its start to its commit.

use std::path::Path;

use rayon::ThreadPool;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_call::{Control, Event, Progress, Result};
use warpwave_schema::record::Conclusion;
use warpwave_store::output::Output;
use warpwave_store::{CarriedRows, Index, PairKey, RowKey};

use crate::copies::Copies;
use crate::example::{self, Example};
use crate::layout::Layout;
use crate::maker::{ExampleRow, Maker};
use crate::options::{Format, Options};
use crate::reason::Reason;
use crate::select::{self, ChosenKernel, JudgingTrial};
use crate::split::Splits;
use crate::summary::Summary;
use crate::writer::ExampleWriter;
use crate::{card, tokenizer};

/// Text that is cut and counted in parallel before it is written.
const BATCH_BYTES: usize = 2 << 20;
/// So many kernels are all run in a moment.
const FEW_KERNELS: usize = 100;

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

    let copies = Copies::read(index)?;
    let splits = Splits::assign(index, &copies, options)?;
    let mut summary = Summary::new(index, &splits, tokenizer.is_some());
    let dropped = |reason, kernels| summary.drop(reason, kernels);
    let chosen = pool.install(|| select::chosen(index, &copies, &splits, options, dropped))?;
    let rows = by_row(&chosen.held_out).count() + by_row(&chosen.others).count();
    let has_examples = |row_id| {
        [&chosen.held_out, &chosen.others]
            .iter()
            .any(|keys| keys.binary_search_by_key(&row_id, |key| key.row_id).is_ok())
    };
    let carried = index.carried_rows(has_examples)?;
    let layout = Layout::new(options, &index.manifest().carried);
    let mut exporter = Exporter {
        is_small: chosen.held_out.len() + chosen.others.len() <= FEW_KERNELS,
        carried,
        verdicts: select::verdicts(index)?,
        index,
        pool,
        maker: Maker { options, tokenizer },
        writer: ExampleWriter::new(&output, &splits.names, &layout, &index.manifest().carried)?,
        splits: &splits,
        summary,
        progress: Progress { total_bytes: rows as u64, ..Progress::default() },
        texts: FxHashSet::default(),
        held_out_texts: FxHashSet::default(),
    };
    exporter.add(&chosen.held_out, control)?;
    exporter.add(&chosen.others, control)?;

    let (summary, digest) = exporter.close()?;
    output.write("README.md", card::markdown(index, options, &layout, &summary, digest).as_bytes())?;
    output.commit(summary.json(index, &Options { split: splits.shares, ..options.clone() }))?;
    Ok(summary)
}

fn by_row(keys: &[PairKey]) -> impl Iterator<Item = &[PairKey]> {
    keys.chunk_by(|a, b| a.row_id == b.row_id)
}

struct Exporter<'a> {
    index: &'a Index,
    is_small: bool,
    carried: CarriedRows,
    verdicts: FxHashMap<PairKey, Conclusion>,
    pool: ThreadPool,
    maker: Maker<'a>,
    writer: ExampleWriter<'a>,
    splits: &'a Splits,
    summary: Summary,
    progress: Progress,
    /// The digest of each kernel's text, mixed with its split if that is held out. The tables keep one copy for each
    /// architecture, and those can have the same text.
    texts: FxHashSet<u128>,
    held_out_texts: FxHashSet<u128>,
}

impl Exporter<'_> {
    /// Cuts out these kernels, and writes their examples.
    fn add(&mut self, keys: &[PairKey], control: &mut Control) -> Result<()> {
        let (index, options) = (self.index, self.maker.options);
        let row_ids: Vec<i64> = by_row(keys).map(|keys| keys[0].row_id).collect();
        let mut rows = by_row(keys).peekable();
        let mut candidates = select::candidates(index, keys, options.task)?;
        let (mut batch, mut batch_bytes) = (Vec::new(), 0);
        let most_bytes = BATCH_BYTES.min(control.memory() as usize);
        index.read_cells(&row_ids, &self.maker.cells(), &options.inputs, |_, row| -> Result<()> {
            control.check()?;
            let changed = || Err(index.folder.damaged("its `pairs` changed during the export; export it again"));
            let next = |_| candidates.next().unwrap_or_else(changed);
            let mut kernels: Vec<_> = rows.next().unwrap_or_default().iter().map(next).collect::<Result<_>>()?;
            kernels.iter_mut().for_each(|kernel| kernel.trial = self.trial(kernel));
            batch_bytes += row.text_bytes() as usize;
            batch.push(ExampleRow { kernels, row: row.detached() });
            if batch_bytes >= most_bytes || rows.peek().is_none() {
                self.progress.text_bytes += std::mem::take(&mut batch_bytes) as u64;
                self.add_rows(&std::mem::take(&mut batch))?;
                control.tell(Event::Progress(self.progress));
            }
            Ok(())
        })
    }

    /// A run takes far longer than cutting a text, so a large export runs only the examples that will be judged.
    fn trial(&self, kernel: &ChosenKernel) -> JudgingTrial {
        let options = self.maker.options;
        let will_be_judged = matches!(options.format, Format::Trl | Format::Verl | Format::Batch)
            || options.drop_unjudgeable
            || !self.splits.is_for_training(kernel.key.row_id);
        match self.verdicts.get(&kernel.key) {
            _ if options.task.is_source() => JudgingTrial::Skipped,
            Some(Conclusion::Same) => JudgingTrial::Passed,
            Some(_) => JudgingTrial::Due,
            None if will_be_judged || self.is_small => JudgingTrial::Due,
            None => JudgingTrial::Skipped,
        }
    }

    /// The summary, and a digest of all that was written.
    fn close(mut self) -> Result<(Summary, u64)> {
        self.summary.warn(self.splits);
        Ok((self.summary, self.writer.close()?))
    }

    fn add_rows(&mut self, rows: &[ExampleRow]) -> Result<()> {
        let made: Vec<_> = self.pool.install(|| rows.par_iter().map(|row| self.maker.examples(row)).collect());
        for (row, examples) in rows.iter().zip(made) {
            for (kernel, examples) in row.kernels.iter().zip(examples?) {
                match examples.and_then(|examples| self.unless_repeated(kernel, examples)) {
                    Ok(examples) => examples.iter().try_for_each(|example| self.write(kernel, example))?,
                    Err(reason) => self.summary.drop(reason, 1),
                }
            }
        }
        self.progress.rows += rows.len() as u64;
        self.progress.done_bytes = self.progress.rows;
        Ok(())
    }

    /// The held-out kernels come first, so their texts are known when a training example has the same.
    fn unless_repeated(&mut self, kernel: &ChosenKernel, examples: Vec<Example>) -> Result<Vec<Example>, Reason> {
        let digest = example::digest(&examples);
        let held_out = self.splits.held_out(kernel.key.row_id);
        if held_out.is_some() {
            self.held_out_texts.insert(digest);
        } else if self.held_out_texts.contains(&digest) {
            return Err(Reason::CopiesHeldOut);
        }
        let is_wanted = self.maker.options.keep_duplicates
            || self.texts.insert(digest ^ held_out.map_or(0, |split| split as u128 + 1));
        if is_wanted { Ok(examples) } else { Err(Reason::DuplicateKernel) }
    }

    fn write(&mut self, kernel: &ChosenKernel, example: &Example) -> Result<()> {
        let split = self.splits.of(kernel.key.row_id);
        self.summary.add(split, example);
        let key = RowKey { row_id: kernel.key.row_id, filename: kernel.filename.as_deref() };
        self.writer.push(split, key, example, self.carried.of(key.row_id))
    }
}
