//! The last step: from a folder of parts to an index.

use std::collections::{BTreeMap, BTreeSet};

use rayon::ThreadPool;
use warpwave_call::{Control, Error, Event, Result};
use warpwave_input::Input;
use warpwave_schema::projection;
use warpwave_schema::record::{Finding, Overview, Pair, Verdict};
use warpwave_schema::table::Record;
use warpwave_store::checksum::Checksums;
use warpwave_store::{Counts, Index, IndexedRow, Manifest, TableBuilder, TableInfo};

use crate::plan::{Plan, check_some_input_is_read};
use crate::receipt::Receipt;
use crate::shard::Shard;

/// Missing shards or pieces that an error names before it counts the rest.
const NAMED: usize = 64;

/// What the caller's report writer returns. It runs on the job's rayon pool, just before the manifest is written, and
/// also fills `overview`.
pub type ReportResult = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// Finishes `plan` in its output folder, which the caller has locked.
pub(crate) fn finish(
    plan: &Plan,
    pool: &ThreadPool,
    control: &mut Control,
    report: impl FnOnce(&mut Index) -> ReportResult + Send,
) -> Result<Index> {
    let against = plan.options.against.iter().map(Index::open).collect::<Result<Vec<_>>>()?;
    let mut index = unfinished_index(plan, control)?;
    pool.install(|| warpwave_duplicates::run(&mut index, &against))?;
    // A reader needs one file to learn a table's columns from.
    for table in wanted_tables(plan) {
        if index.manifest.counts.tables[table.name] == 0 {
            let carries = [IndexedRow::TABLE, Overview::TABLE].contains(&table.name);
            index.write_corpus_part(TableBuilder::new(table.carrying(if carries { &plan.carried } else { &[] })))?;
        }
    }
    tally(&mut index)?;
    control.check()?;
    pool.install(|| report(&mut index)).map_err(Error::Report)?;
    let index = plan.commit(index.manifest)?;
    tell_of_gaps(&index.manifest.inputs, control);
    Ok(index)
}

fn wanted_tables(plan: &Plan) -> impl Iterator<Item = TableInfo> {
    warpwave_store::tables().into_iter().filter(|table| table.is_wanted(&plan.options))
}

/// The parts that the pieces wrote, as an index without what the corpus-wide passes add.
pub(crate) fn unfinished_index(plan: &Plan, control: &mut Control) -> Result<Index> {
    let folder = plan.folder();
    let (inputs, receipts) = gather(plan)?;
    control.tell(Event::Finishing);
    folder.unfinish()?;
    let mut counts = Counts::default();
    let mut files = Checksums::new();
    for table in wanted_tables(plan) {
        let (mut parts, mut records) = (BTreeSet::new(), 0);
        for receipt in &receipts {
            if let Some(written) = receipt.tables.get(table.name) {
                parts.insert(receipt.part_name());
                records += written.records;
                files.insert(format!("{}/{}", table.name, receipt.part_name()), written.checksum.clone());
            }
        }
        counts.tables.insert(table.name.into(), records);
        // What an earlier finish wrote goes, and so do the parts of an input that proved unreadable further on.
        folder.remove_parts(table.name, |name| parts.contains(name))?;
    }
    Ok(Index::of_job(folder, Manifest::new(inputs, plan.options.clone(), plan.carried.clone(), counts, files)))
}

/// The inputs as the manifest lists them, and the receipts of the parts to keep. It fails if a piece is missing.
fn gather(plan: &Plan) -> Result<(Vec<Input>, Vec<Receipt>)> {
    let chains: Vec<_> = plan.pieces.iter().map(|piece| Receipt::chain(&plan.folder(), piece)).collect();
    let mut inputs = plan.inputs.clone();
    for (&place, read) in chains.iter().flatten().flat_map(|receipt| &receipt.inputs) {
        if inputs[place].skipped.is_none() {
            inputs[place].skipped.clone_from(&read.skipped);
        }
    }
    let (mut receipts, mut undone) = (Vec::new(), Vec::new());
    for (id, (piece, chain)) in plan.pieces.iter().zip(chains).enumerate() {
        if piece.segments.iter().all(|segment| inputs[segment.input].skipped.is_some()) {
            continue;
        }
        if Receipt::resumption(&chain, piece).is_some() {
            undone.push(id);
        }
        receipts.extend(chain);
    }
    check_complete(plan, &undone)?;
    check_some_input_is_read(&inputs)?;

    inputs.iter_mut().filter(|input| input.skipped.is_none()).for_each(|input| input.rows = Some(0));
    for (&place, read) in receipts.iter().flat_map(|receipt| &receipt.inputs) {
        if let Input { rows: Some(rows), absent_columns, .. } = &mut inputs[place] {
            *rows += read.rows;
            absent_columns.clone_from(&read.absent_columns);
        }
    }
    Ok((inputs, receipts))
}

fn check_complete(plan: &Plan, undone: &[usize]) -> Result<()> {
    let shards = Shard::missing(&plan.folder(), undone)?;
    let cause = if !shards.is_empty() {
        format!("missing {}; run `warpwave index` with each missing --shard, then merge again", name("shard", &shards))
    } else if !undone.is_empty() {
        format!("missing {} of {}; run the same `warpwave index` command again", name("piece", undone), plan.pieces())
    } else {
        return Ok(());
    };
    Err(Error::Unfinished { folder: plan.output().0, cause })
}

fn name(noun: &str, items: &[impl ToString]) -> String {
    let named = items.iter().take(NAMED).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    match items.len() {
        1 => format!("{noun} {named}"),
        ..=NAMED => format!("{noun}s {named}"),
        all => format!("{noun}s {named} and {} more", all - NAMED),
    }
}

projection! {
    struct Usable from IndexedRow {
        usable: bool,
    }

    struct Status from Pair {
        status: String,
    }

    struct Graded from Finding {
        severity: String,
    }

    struct Concluded from Verdict {
        verdict: String,
        reason: Option<String>,
    }
}

/// Adds the totals that no receipt has to the manifest.
fn tally(index: &mut Index) -> Result<()> {
    let mut counts = index.manifest.counts.clone();
    for row in index.records::<Usable>()? {
        counts.usable_rows += u64::from(row?.usable);
    }
    for pair in index.records::<Status>()? {
        *counts.pairs_by_status.entry(pair?.status).or_default() += 1;
    }
    for finding in index.records::<Graded>()? {
        *counts.findings_by_severity.entry(finding?.severity).or_default() += 1;
    }
    for verdict in index.records::<Concluded>()? {
        let Concluded { verdict, reason, .. } = verdict?;
        if let Some(reason) = reason.filter(|_| verdict == "unknown") {
            *counts.unknowns_by_reason.entry(reason).or_default() += 1;
        }
        *counts.verdicts_by_verdict.entry(verdict).or_default() += 1;
    }
    index.manifest.counts = counts;
    Ok(())
}

/// Names each skipped input, and each set of absent columns once.
fn tell_of_gaps(inputs: &[Input], control: &mut Control) {
    let mut lacking: BTreeMap<&[String], Vec<&str>> = BTreeMap::new();
    for input in inputs {
        match &input.skipped {
            Some(cause) => control.notice(&format!("skipped {}: {cause}", input.address())),
            None if input.absent_columns.is_empty() => {}
            None => lacking.entry(&input.absent_columns).or_default().push(&input.name),
        }
    }
    for (columns, names) in lacking {
        let others = if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
        let absent = name("column", columns);
        control.notice(&format!("absent from {}{others}: {absent} (--column maps other names)", names[0]));
    }
}
