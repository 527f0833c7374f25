//! `warpwave clean`: the rows that survive, with all their original columns, as a data set.
//!
//! The tables decide which rows go, at a few bytes for each. The inputs then stream through, a few rows at a time.

mod card;
mod options;
mod reasons;
mod redact;
mod summary;
mod writer;

use std::path::Path;

use arrow_array::{RecordBatch, UInt32Array};
use arrow_select::take::take_record_batch;
use warpwave_call::{Control, Error, Event, Progress, Result};
use warpwave_input::{CommonColumns, Input, Loss, WholeBatch};
use warpwave_store::Index;
use warpwave_store::output::Output;

pub use options::Options;
use reasons::{RowToClean, Rules};
pub use summary::{ReasonCount, Redactions, Summary};
use writer::RowWriter;

/// Writes the surviving rows of `index` into `output`: a new folder, an empty one, or an earlier output of `clean`.
///
/// In its progress events, `done_bytes` and `total_bytes` count rows.
pub fn clean(index: &Index, output: &Path, options: &Options, control: &mut Control) -> Result<Summary> {
    options.check(index)?;
    let output = Output::begin(output, "clean", &[index.input_files(), options.inputs.clone()].concat())?;
    let rules = control.pool()?.install(|| Rules::read(index, options))?;
    let inputs = index.manifest().inputs.iter().filter(|input| input.skipped.is_none());
    let inputs: Vec<Input> =
        inputs.map(|input| input.locate(&index.input_places(&options.inputs))).collect::<Result<_>>()?;
    let columns = common_columns(index, &inputs, control)?;
    if options.redact {
        redact::check_schema(&columns.schema())?;
    }

    let has_splits = index.records::<RowToClean>()?.any(|row| row.is_ok_and(|row| row.split.is_some()));
    let writer = RowWriter::new(&output, columns.schema(), has_splits)?;
    let mut cleaner = Cleaner { index, rules, columns, writer, summary: Summary::new(options) };
    let mut rows = index.records::<RowToClean>()?;
    let mut rows_ahead = index.records::<RowToClean>()?;
    for input in &inputs {
        let own_rows = rows_ahead.by_ref().take(input.rows.unwrap_or(0) as usize);
        let kept = own_rows.map(|row| Ok(cleaner.rules.reasons(&row?).is_empty())).collect::<Result<_>>()?;
        let outcome = cleaner.copy(input, kept, &mut rows, control);
        // A change explains any other failure, so it is named first.
        input.verify_reread()?;
        outcome?;
    }
    let Cleaner { writer, mut summary, .. } = cleaner;
    let written = writer.close()?;
    summary.splits = written.splits.iter().map(|split| (split.name.clone(), split.rows)).collect();
    output.write("README.md", card::markdown(&summary, &written).as_bytes())?;
    output.commit(serde_json::json!({ "options": options.without_folders(), "summary": summary }))?;
    Ok(summary)
}

fn common_columns(index: &Index, inputs: &[Input], control: &mut Control) -> Result<CommonColumns> {
    let mut columns = CommonColumns::default();
    for input in inputs {
        control.check()?;
        let corpus = input.open(&index.manifest().options, control)?;
        input.guard(|| columns.add(&corpus.whole_rows()?.schema))?;
    }
    Ok(columns)
}

struct Cleaner<'a> {
    index: &'a Index,
    rules: Rules,
    columns: CommonColumns,
    writer: RowWriter<'a>,
    summary: Summary,
}

impl Cleaner<'_> {
    /// Writes the surviving rows of one input, which `kept` marks. `rows` is at the first of its records in the `rows` table.
    fn copy(
        &mut self,
        input: &Input,
        kept: Vec<bool>,
        rows: &mut dyn Iterator<Item = Result<RowToClean>>,
        control: &mut Control,
    ) -> Result<()> {
        let manifest = self.index.manifest();
        let corpus = input.open(&manifest.options, control)?;
        let mut batches = input.guard(|| corpus.whole_rows_of(kept))?.batches;
        // A job with a limit has indexed only the first rows.
        let (indexed, mut done) = (input.rows.unwrap_or(0), 0);
        while done < indexed {
            control.check()?;
            let batch = input.guard(|| batches.next().transpose())?.ok_or_else(|| self.mismatch(input))?;
            let WholeBatch { records: batch, losses } = batch;
            let batch = batch.slice(0, batch.num_rows().min((indexed - done) as usize));
            let records: Vec<RowToClean> = rows.take(batch.num_rows()).collect::<Result<_>>()?;
            if !records.iter().map(|row| row.input_row as u64).eq(done..done + batch.num_rows() as u64) {
                return Err(self.mismatch(input));
            }
            done += batch.num_rows() as u64;
            self.write(input, &batch, &records, &losses)?;
            let (done_bytes, total_bytes) =
                (self.summary.rows, manifest.counts.tables.get("rows").copied().unwrap_or(0));
            control.tell(Event::Progress(Progress { rows: done_bytes, done_bytes, total_bytes, text_bytes: 0 }));
        }
        Ok(())
    }

    /// Writes each row of `batch` to its split, or to the list of dropped rows.
    fn write(&mut self, input: &Input, batch: &RecordBatch, records: &[RowToClean], losses: &[Loss]) -> Result<()> {
        let mut kept = Vec::new();
        for row in records {
            let reasons = self.rules.reasons(row);
            self.summary.count(&reasons);
            kept.push(reasons.is_empty());
            if !reasons.is_empty() {
                self.writer.note_dropped(row, &self.published(&input.name), &reasons)?;
            }
        }
        if let Some(Loss { row, column, cause }) = losses.iter().find(|loss| kept.get(loss.row) == Some(&true)) {
            let cause = format!("in row {}, its column {column:?} has {cause}", records[*row].input_row);
            return Err(Error::Unreadable { input: input.address(), cause });
        }
        let mut splits: Vec<&Option<String>> =
            records.iter().zip(&kept).filter(|(_, kept)| **kept).map(|(row, _)| &row.split).collect();
        splits.sort_unstable();
        splits.dedup();
        for split in splits {
            let is_wanted = |&row: &u32| kept[row as usize] && records[row as usize].split == *split;
            let wanted: UInt32Array = (0..records.len() as u32).filter(is_wanted).collect();
            let rows = input.guard(|| self.surviving(batch, &wanted))?;
            self.writer.push(split.as_deref().map(|name| self.published(name)).as_deref(), &rows)?;
        }
        Ok(())
    }

    /// The `wanted` rows of an input's batch, with the output's columns.
    fn surviving(&mut self, batch: &RecordBatch, wanted: &UInt32Array) -> std::io::Result<RecordBatch> {
        let rows = match wanted.len() == batch.num_rows() {
            true => self.columns.conform(batch)?,
            false => self.columns.conform(&take_record_batch(batch, wanted).map_err(std::io::Error::other)?)?,
        };
        match &mut self.summary.redacted {
            Some(counts) => redact::rows(&rows, counts).map_err(std::io::Error::other),
            None => Ok(rows),
        }
    }

    /// The name of an input or a split, as the output may show it.
    fn published(&self, name: &str) -> String {
        if self.summary.redacted.is_some() { redact::text(name, &mut Redactions::default()) } else { name.into() }
    }

    fn mismatch(&self, input: &Input) -> Error {
        let cause = format!("its rows are not those of {}; index it again", input.address());
        Error::BadIndex { folder: self.index.path().into(), cause }
    }
}
