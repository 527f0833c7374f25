//! What the checks that compare rows know of a corpus, and where they put their findings.

use std::num::NonZeroU32;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warpwave_schema::record::{Finding, Severity};
use warpwave_schema::{ByVendor, ColumnName};

/// A text column of `rows` that has few distinct values, each stored once.
#[derive(Default)]
pub struct TextColumn {
    /// For each row, its value's number in `values`, from 1.
    codes: Vec<Option<NonZeroU32>>,
    /// In order of first appearance.
    values: Vec<Value>,
    places: FxHashMap<Arc<str>, u32>,
}

pub(super) struct Value {
    pub text: Arc<str>,
    /// How many rows have it.
    pub rows: usize,
}

impl TextColumn {
    /// Adds the next row's value.
    pub fn push(&mut self, text: Option<Arc<str>>) {
        let code = text.and_then(|text| {
            let code = *self.places.entry(text.clone()).or_insert(self.values.len() as u32);
            match self.values.get_mut(code as usize) {
                Some(known) => known.rows += 1,
                None => self.values.push(Value { text, rows: 1 }),
            }
            NonZeroU32::new(code + 1)
        });
        self.codes.push(code);
    }

    /// The value of the row at this place.
    pub(super) fn at(&self, place: usize) -> Option<&Value> {
        self.codes[place].map(|code| &self.values[code.get() as usize - 1])
    }

    pub(super) fn distinct(&self) -> usize {
        self.values.len()
    }
}

/// The rows' filenames, end to end.
#[derive(Default)]
pub struct Filenames {
    text: String,
    /// Where each row's name ends in `text`.
    ends: Vec<usize>,
    is_null: Vec<bool>,
}

impl Filenames {
    /// Adds the next row's name.
    pub fn push(&mut self, name: Option<&str>) {
        self.text += name.unwrap_or_default();
        self.ends.push(self.text.len());
        self.is_null.push(name.is_none());
    }

    /// The name of the row at this place.
    pub(super) fn at(&self, place: usize) -> Option<&str> {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        (!self.is_null[place]).then(|| &self.text[start..self.ends[place]])
    }
}

/// Some columns of `rows`, for all rows in order.
#[derive(Default)]
pub struct CorpusRows {
    /// Each row's `row_id`, in order.
    pub ids: Vec<i64>,
    /// The column `filename`.
    pub filenames: Filenames,
    /// The column `split`.
    pub splits: TextColumn,
    /// `sass_arch` and `amdgcn_arch`.
    pub architectures: ByVendor<TextColumn>,
    /// `cuda_host_compiler` and `hip_host_compiler`.
    pub host_compilers: ByVendor<TextColumn>,
    /// The column `hip_device_compiler`.
    pub hip_device_compilers: TextColumn,
}

impl CorpusRows {
    /// A row's `filename`.
    pub fn filename(&self, row_id: i64) -> Option<&str> {
        self.filenames.at(self.ids.binary_search(&row_id).ok()?)
    }

    pub(super) fn split(&self, row_id: i64) -> Option<&str> {
        Some(&self.splits.at(self.ids.binary_search(&row_id).ok()?)?.text)
    }
}

/// A row, or a kernel that is not trivial, in a group of copies.
pub struct GroupMember {
    /// Its row.
    pub row_id: i64,
    /// `None` for a whole row. Groups of rows and groups of kernels are numbered apart.
    pub pair_id: Option<u32>,
    /// The number of its group.
    pub group: usize,
}

/// A whole corpus.
pub struct Corpus<'a> {
    /// All its rows.
    pub rows: &'a CorpusRows,
    /// The rows in input order, and then the kernels.
    pub copies: Vec<GroupMember>,
}

/// Where one check puts its findings, each with its `row_id`.
pub(super) struct CorpusReport<'a> {
    pub check: &'static str,
    pub severity: Severity,
    pub findings: &'a mut Vec<(i64, Finding)>,
}

impl CorpusReport<'_> {
    pub fn add(&mut self, row_id: i64, column: Option<ColumnName>, message: String) {
        let (check, severity) = (self.check, self.severity);
        self.findings.push((row_id, Finding { check, severity, column, symbol: None, offset: None, message }));
    }

    /// Reports each row that has another of `values` than most rows. `column` is the cell that states the value.
    pub fn unusual(&mut self, rows: &CorpusRows, values: &TextColumn, column: ColumnName) {
        // Of equally common values, the first is the usual one.
        let Some(usual) = values.values.iter().rev().max_by_key(|value| value.rows) else { return };
        let most = format!("where the most common is {} ({} of {})", usual.text, usual.rows, rows.ids.len());
        for (place, &row_id) in rows.ids.iter().enumerate() {
            if let Some(value) = values.at(place).filter(|value| value.text != usual.text) {
                self.add(row_id, Some(column), format!("{}, {most}", value.text));
            }
        }
    }
}
