//! The answers that `warpwave serve` gives the page. Nothing here writes, or knows of HTTP.

use std::path::PathBuf;

use serde_json::json;
use warpwave_analysis::view::Links;
use warpwave_call::{Error, Result, on_a_pool};
use warpwave_input::InputRow;
use warpwave_report::study::Study;
use warpwave_report::wording::{clip, counted, number};
use warpwave_schema::ColumnName;
use warpwave_schema::record::Verdict;
use warpwave_store::{Index, PairKey};

use crate::code::{self, CELLS, CellText, CodePath, PairCode};
use crate::lists::{self, List, ListQuery};
use crate::page::About;

/// A page of a list has at most this many records.
const MOST_RECORDS: usize = 1000;

/// One index, ready for questions.
pub struct Explorer {
    study: Study,
    lists: Vec<List>,
    moved_to: Vec<PathBuf>,
    notices: Vec<String>,
}

impl Explorer {
    /// Works out the figures. Inputs are looked for where they were indexed, and then in `moved_to`.
    pub fn open(index: &Index, against: &[Index], moved_to: &[PathBuf]) -> Result<Self> {
        let study = Study::of(index, against)?;
        let notices = missing_inputs(index, moved_to).into_iter().collect();
        Ok(Self { lists: lists::all(&study), study, moved_to: moved_to.into(), notices })
    }

    /// What a user should know before they look for code.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The page, which asks for all else.
    pub fn page(&self) -> String {
        let held = self.lists.iter().map(|list| (list, list.records));
        About::new(&self.study, held, "This is the whole index.".into(), self.notices.clone()).served_page()
    }

    /// The JSON at a path; `None` if there is no such path. A list takes its `query` as JSON too.
    pub fn answer(&self, path: &str, query: &str) -> Option<Result<String>> {
        if let Some(name) = path.strip_prefix("list/") {
            let list = self.lists.iter().find(|list| list.name == name)?;
            return Some(on_a_pool(|| self.list(list, query)));
        }
        let path = CodePath::parse(path)?;
        Some(on_a_pool(|| self.code(path)))
    }

    fn list(&self, list: &List, query: &str) -> Result<String> {
        let query: ListQuery =
            serde_json::from_str(query).map_err(|cause| Error::Usage(format!("The query cannot be read: {cause}.")))?;
        if query.limit > MOST_RECORDS {
            return Err(Error::Usage(format!("A page has at most {} records.", number(MOST_RECORDS as u64))));
        }
        let columns: Vec<usize> = match &query.columns {
            Some(names) => names.iter().map(|name| list.place(name)).collect::<Result<_>>()?,
            None => (0..list.columns.len()).collect(),
        };
        self.check_unchanged()?;
        let matches = lists::select(&self.study, list, &query)?;
        let records = lists::fetch(&self.study, list, &matches.places, &columns)?;
        Ok(json!({ "total": matches.total, "columns": records }).to_string())
    }

    /// The fates in memory belong to the tables as they were at the start.
    fn check_unchanged(&self) -> Result<()> {
        let index = &self.study.index;
        if Index::open(index.path())?.manifest() == index.manifest() {
            return Ok(());
        }
        let cause = "it has changed since the explorer started; start `warpwave serve` again".into();
        Err(Error::BadIndex { folder: index.path().into(), cause })
    }

    fn code(&self, path: CodePath) -> Result<String> {
        let answer = match path {
            CodePath::Cell { row_id, column, part } => {
                let row = self.row(row_id, &[column])?;
                let cell = CellText::of(&row, column);
                let part = cell.part(part);
                let mut answer = json!(part);
                answer["text"] = part.text.into();
                answer
            }
            CodePath::Pair(key) => json!(self.pair(key, Links::Runs)?),
            CodePath::RowDifference { before, after } => {
                json!(code::row_difference(&self.row(before, &CELLS)?, &self.row(after, &CELLS)?))
            }
            CodePath::KernelDifference { before, after } => {
                json!(code::kernel_difference(
                    &self.pair(before, Links::Given(&[]))?,
                    &self.pair(after, Links::Given(&[]))?
                ))
            }
        };
        Ok(answer.to_string())
    }

    fn row(&self, row_id: i64, cells: &[ColumnName]) -> Result<InputRow> {
        let found = code::read_rows(&self.study.index, &[row_id], cells, &self.moved_to)?.remove(&row_id);
        found.ok_or_else(|| Error::Usage(format!("The index has no row {row_id}.")))
    }

    fn pair(&self, PairKey { row_id, pair_id }: PairKey, links: Links) -> Result<PairCode> {
        let verdicts: Vec<Verdict> = self.study.index.records_of_row(row_id)?;
        let pair = PairCode::of_row(&self.row(row_id, &CELLS)?, Some(pair_id), links, &verdicts).pop();
        pair.ok_or_else(|| Error::Usage(format!("Row {row_id} has no pair {pair_id}.")))
    }
}

fn missing_inputs(index: &Index, moved_to: &[PathBuf]) -> Option<String> {
    let read = index.manifest().inputs.iter().filter(|input| input.skipped.is_none());
    let causes: Vec<Error> =
        read.filter_map(|input| code::check_at_hand(input).and_then(|()| input.locate(moved_to)).err()).collect();
    let first = clip(&causes.first()?.to_string());
    Some(format!("The tables are all here, but the code of {} is not: {first}.", counted(causes.len() as u64, "input")))
}
