//! `report.html`: the page, with its answers inside.

use std::collections::BTreeSet;

use serde_json::json;
use warpwave_call::{Error, Result, on_a_pool};
use warpwave_report::study::Study;
use warpwave_store::{Index, IndexedRow};

use super::about::About;
use super::code::PageCode;
use super::packs::{Answer, Packs};
use super::sample;
use crate::code::CodePath;
use crate::lists::{self, List};

/// A corpus of up to this many rows is small: the page holds all its records.
const SMALL_ROWS: u64 = 500;
/// Within these limits the page holds its code too. Past them, preparing the code would take longer than the job.
const SMALL_TEXT_BYTES: u64 = 128 << 20;
const SMALL_CELL_BYTES: u64 = 8 << 20;
const SMALL_KERNELS: u64 = 5000;

// With the figures and the page's own code, a large corpus's page is within 4 MiB, and a small one's within 16 MiB.
const RECORDS_BYTES: usize = 2 << 20;
const EXCERPTS_BYTES: usize = 1 << 20;
/// The code also gets the room that the records leave.
const CODE_BYTES: usize = 12 << 20;

/// Lists with so many records to a row that reading them for a sample would slow the job.
const UNSAMPLED: [&str; 2] = ["opcodes", "alignments"];

pub(crate) struct Offline {
    pub html: String,
    code: Option<PageCode>,
}

impl Offline {
    pub fn of(study: &Study) -> Result<Self> {
        on_a_pool(|| {
            let is_small = study.index.count::<IndexedRow>() <= SMALL_ROWS;
            let (mut lists, mut records) = (lists::all(study), Packs::within(RECORDS_BYTES));
            let mut row_ids = sample::linked_rows(study, &mut lists)?;
            let add = |list: &mut List| add_list(study, list, is_small, &mut row_ids, &mut records);
            let held: Vec<u64> = lists.iter_mut().map(add).collect::<Result<_>>()?;

            let row_ids = Vec::from_iter(row_ids);
            let code = (is_small && has_little_code(study))
                .then(|| PageCode::of(study, &row_ids, CODE_BYTES + records.room()))
                .flatten();
            let code_packs = code.as_ref().map(|code| &code.packs);
            let excerpts = excerpts(study, code_packs);
            let packs: Vec<&Packs> = [&records, &excerpts].into_iter().chain(code_packs).collect();

            let has_all_records = lists.iter().zip(&held).all(|(list, &held)| list.records == held);
            let (holds, is_whole) = holdings(has_all_records, code_packs);
            let notices = if is_whole { vec![] } else { vec![holds.clone()] };
            let html = About::new(study, lists.iter().zip(held), holds, notices).page(Some(&packs));
            Ok(Self { html, code })
        })
    }

    /// Keeps the code beside the tables.
    pub fn keep_code(&self, index: &Index) -> Result<()> {
        self.code.as_ref().map_or(Ok(()), |code| code.keep(index))
    }
}

fn has_little_code(study: &Study) -> bool {
    study.figures.text_bytes() <= SMALL_TEXT_BYTES
        && study.figures.largest_cell_bytes() <= SMALL_CELL_BYTES
        && study.index.manifest().counts.tables.get("pairs").is_none_or(|&pairs| pairs <= SMALL_KERNELS)
}

/// The page without any record, and why.
pub(crate) fn figures_only(study: &Study, cause: &Error) -> String {
    let (lists, holds) = (lists::all(study), format!("This file holds the figures only: {cause}."));
    About::new(study, lists.iter().map(|list| (list, 0)), holds.clone(), vec![holds]).page(Some(&[]))
}

/// Adds a list, whole if it can, and gives how many records that is. `row_ids` gains their rows.
fn add_list(
    study: &Study,
    list: &mut List,
    is_small: bool,
    row_ids: &mut BTreeSet<i64>,
    packs: &mut Packs,
) -> Result<u64> {
    let path = format!("list/{}", list.name);
    let mut add = |records: lists::Records, row_ids: &mut BTreeSet<i64>| {
        packs.add(&[Answer::new(&path, &records)]);
        row_ids.extend(records.row_ids());
        packs.has(&path).then_some(records.len() as u64)
    };
    if list.records == 0 {
        return Ok(0);
    }
    if is_small
        && sample::is_short(list)
        && let Some(held) = add(sample::whole(study, list)?, row_ids)
    {
        return Ok(held);
    }
    if UNSAMPLED.contains(&list.name) {
        return Ok(0);
    }
    Ok(add(sample::sample(study, list, row_ids)?, row_ids).unwrap_or(0))
}

/// The first lines of the sampled pairs whose whole code the page does not have.
fn excerpts(study: &Study, code: Option<&Packs>) -> Packs {
    let paths = study.figures.excerpts().map(|(key, excerpt)| (CodePath::Pair(key).to_string(), excerpt));
    let lacking = paths.filter(|(path, _)| !code.is_some_and(|code| code.has(path)));
    let mut packs = Packs::within(EXCERPTS_BYTES);
    packs.add(&Vec::from_iter(lacking.map(|(path, excerpt)| Answer::new(path, &json!({ "excerpt": excerpt })))));
    packs
}

/// What the page holds, in words, and whether that is everything.
fn holdings(has_all_records: bool, code: Option<&Packs>) -> (String, bool) {
    let records = match has_all_records {
        true => "every record",
        false => "the extremes and a sample of the records",
    };
    let code_held = match code {
        Some(code) if !code.is_full && has_all_records => {
            return ("This file holds every record and all the code.".into(), true);
        }
        Some(code) if !code.is_full => "all the code",
        Some(_) => "as much of the code as has room",
        None => "the first lines of some pairs' code",
    };
    let cure = "To see everything, run `warpwave serve` on the folder that holds this file.";
    (format!("The figures cover the whole index. This file holds {records}, and {code_held}. {cure}"), false)
}
