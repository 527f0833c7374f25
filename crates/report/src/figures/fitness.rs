//! A corpus's fitness: whether it is fit to train on.

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_schema::record::Conclusion;

use super::summary::Summary;
use super::tally::share;
use super::{pairs, rows};
use crate::wording::{counted, percent};

/// Under this many rows, a reader is told that the statistics say little.
const FEW_ROWS: u64 = 10;

#[derive(Serialize)]
pub struct Fitness {
    /// `fit`, `fit_after_filtering` or `unfit`.
    pub level: &'static str,
    pub headline: String,
    /// Why rows are dropped. Each row counts under its first reason, so these add up to `rows_to_drop`.
    pub reasons: Vec<String>,
    /// What else a curator should know. It drops no row.
    pub cautions: Vec<Caution>,
}

#[derive(Serialize)]
pub struct Caution {
    pub text: String,
    /// The page's address for the records behind it.
    pub records: Option<&'static str>,
}

/// The counts that the fitness is drawn from.
pub struct FitnessEvidence<'a> {
    pub summary: &'a Summary,
    pub rows: &'a rows::RowCounts,
    pub pairs: &'a pairs::PairCounts,
    pub rows_by_check: &'a BTreeMap<String, u64>,
    pub skipped_inputs: usize,
}

impl FitnessEvidence<'_> {
    pub fn fitness(&self) -> Fitness {
        let (level, headline) = self.headline();
        Fitness { level, headline, reasons: self.reasons(), cautions: self.cautions() }
    }

    fn pasted_rows(&self) -> u64 {
        self.rows_by_check.get("pasted_text").copied().unwrap_or(0)
    }

    fn differing_pairs(&self) -> u64 {
        self.pairs.by_verdict[Conclusion::Differs as usize]
    }

    fn headline(&self) -> (&'static str, String) {
        let summary = self.summary;
        if summary.rows == 0 {
            return ("unfit", "Nothing to train on: the corpus has no rows".into());
        } else if summary.distinct_rows == 0 {
            return ("unfit", "Not fit to train on: no usable row has a paired kernel".into());
        } else if self.rows.surviving_paired == 0 {
            return ("unfit", "Not fit to train on: every usable, paired row overlaps another index".into());
        } else if summary.unusable_rows > summary.usable_rows {
            return ("unfit", "Not fit to train on as it is: most rows have errors".into());
        }
        let mut work = Vec::new();
        if summary.rows_to_drop > 0 {
            work.push(format!("dropping {}", counted(summary.rows_to_drop, "row")));
        } else if summary.split_overlap_rows > 0 {
            work.push("making new splits".into());
        }
        if self.differing_pairs() > 0 {
            work.push(format!("leaving out {} whose twins differ", counted(self.differing_pairs(), "pair")));
        }
        if 2 * self.pasted_rows() > summary.rows {
            work.push("restoring its original text".into());
        }
        match work.is_empty() {
            true => ("fit", "Fit to train on".into()),
            false => ("fit_after_filtering", format!("Fit to train on after {}", work.join(" and "))),
        }
    }

    /// `3 rows with an error (1.7%)`.
    fn rows_that(&self, rows: u64, noun: &str, fault: &str) -> Option<String> {
        (rows > 0).then(|| format!("{} {fault} ({})", counted(rows, noun), percent(share(rows, self.summary.rows))))
    }

    fn reasons(&self) -> Vec<String> {
        let summary = self.summary;
        let reasons = [
            self.rows_that(summary.unusable_rows, "row", "with an error"),
            self.rows_that(summary.dropped_as_copies, "usable row", "copying another"),
            self.rows_that(summary.dropped_for_overlap, "distinct row", "overlapping another index"),
        ];
        reasons.into_iter().flatten().collect()
    }

    fn cautions(&self) -> Vec<Caution> {
        let summary = self.summary;
        let some = |count: u64, noun, rest| (count > 0).then(|| format!("{} {rest}", counted(count, noun)));
        let few = (1..FEW_ROWS).contains(&summary.rows);
        let cautions = [
            (some(self.skipped_inputs as u64, "input file", "left out as unreadable"), None),
            (
                self.rows_that(
                    self.pasted_rows(),
                    "row",
                    "with text that lost its line breaks or was pasted from a page",
                ),
                Some("findings?check=pasted_text"),
            ),
            (
                self.rows_that(summary.split_overlap_rows, "row", "overlapping another split"),
                Some("rows?crosses_splits=true"),
            ),
            (
                some(summary.surviving_rows - self.rows.surviving_paired, "surviving row", "without a paired kernel"),
                Some("rows?fate=kept&paired_kernels=0"),
            ),
            (
                some(self.differing_pairs(), "surviving pair", "whose twins compute different results"),
                Some("pairs?fate=kept&verdict=differs"),
            ),
            (few.then(|| format!("With only {}, medians and shares say little", counted(summary.rows, "row"))), None),
        ];
        cautions.into_iter().filter_map(|(text, records)| Some(Caution { text: text?, records })).collect()
    }
}
