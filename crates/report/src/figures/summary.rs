//! The headline figures, which gates and comparisons use by name, and the verdict drawn from them.

use serde::Serialize;
use serde_json::{Map, Value, json};
use warpwave_analysis::record::Severity;

use super::contamination::Contamination;
use super::duplicates::Duplicates;
use super::findings::Findings;
use super::tally::share;
use super::{pairs, rows};
use crate::wording::{counted, percent};

#[derive(Default, Serialize)]
pub(crate) struct Summary {
    pub rows: u64,
    pub usable_rows: u64,
    pub paired_rows: u64,
    pub distinct_rows: u64,
    pub unusable_rows: u64,
    pub duplicate_rows: u64,
    pub rows_to_drop: u64,
    pub kernels: u64,
    pub paired_kernels: u64,
    pub usable_pairs: u64,
    pub distinct_pairs: u64,
    pub duplicate_kernels: u64,
    pub errors: u64,
    pub warnings: u64,
    pub notes: u64,
    pub split_overlap_rows: u64,
    pub contaminated_rows: Option<u64>,
    pub contaminated_kernels: Option<u64>,
    pub usable_share: Option<f64>,
    pub duplicate_share: Option<f64>,
    pub paired_share: Option<f64>,
    pub median_like_for_like_ratio: Option<f64>,
}

impl Summary {
    pub fn of(
        rows: &rows::Counts,
        pairs: &pairs::Pairs,
        findings: &Findings,
        duplicates: &Duplicates,
        contamination: Option<&Contamination>,
    ) -> Self {
        Self {
            rows: rows.all,
            usable_rows: rows.usable,
            paired_rows: rows.paired,
            distinct_rows: rows.distinct,
            unusable_rows: rows.all - rows.usable,
            duplicate_rows: duplicates.rows.copies,
            rows_to_drop: rows.to_drop,
            kernels: pairs.counts.kernels,
            paired_kernels: pairs.counts.paired,
            usable_pairs: pairs.counts.usable,
            distinct_pairs: pairs.counts.distinct,
            duplicate_kernels: duplicates.kernels.copies,
            errors: findings.count(Severity::Error),
            warnings: findings.count(Severity::Warning),
            notes: findings.count(Severity::Note),
            split_overlap_rows: rows.across_splits,
            contaminated_rows: contamination.map(|it| it.rows),
            contaminated_kernels: contamination.map(|it| it.kernels),
            usable_share: share(rows.usable, rows.all),
            duplicate_share: share(duplicates.rows.copies, rows.all),
            paired_share: share(pairs.counts.paired, pairs.counts.kernels),
            median_like_for_like_ratio: pairs.comparison.median_like_for_like_ratio,
        }
    }

    pub fn by_name(&self) -> Map<String, Value> {
        let Value::Object(figures) = json!(self) else { unreachable!("a struct is a JSON object") };
        figures
    }

    /// The steps from all rows to the distinct ones, and the same for kernels.
    pub fn funnels(&self) -> [[(&'static str, u64); 4]; 2] {
        [
            [
                ("Rows read", self.rows),
                ("Usable: no error", self.usable_rows),
                ("With a paired kernel", self.paired_rows),
                ("Distinct rows", self.distinct_rows),
            ],
            [
                ("Kernels compiled", self.kernels),
                ("Paired across vendors", self.paired_kernels),
                ("User code in usable rows", self.usable_pairs),
                ("Distinct pairs", self.distinct_pairs),
            ],
        ]
    }
}

#[derive(Serialize)]
pub(crate) struct Verdict {
    /// `fit`, `fit_after_filtering` or `unfit`.
    pub level: &'static str,
    pub headline: String,
    pub reasons: Vec<String>,
}

impl Verdict {
    /// A row to drop counts under its first reason only, so that the reasons add up.
    pub fn of(summary: &Summary, &rows::Counts { left, usable_copies, .. }: &rows::Counts) -> Self {
        let (level, headline) = if summary.rows == 0 {
            ("unfit", "Nothing to train on: the corpus has no rows".into())
        } else if summary.distinct_rows == 0 {
            ("unfit", "Not fit to train on: no usable row has a paired kernel".into())
        } else if left == 0 {
            ("unfit", "Not fit to train on: every usable, paired row overlaps another index".into())
        } else if summary.unusable_rows > summary.usable_rows {
            ("unfit", "Not fit to train on as it is: most rows have errors".into())
        } else if summary.rows_to_drop > 0 {
            let rows = counted(summary.rows_to_drop, "row");
            ("fit_after_filtering", format!("Fit to train on after dropping {rows}"))
        } else if summary.split_overlap_rows > 0 {
            ("fit_after_filtering", "Fit to train on after splitting it anew".into())
        } else {
            ("fit", "Fit to train on".into())
        };
        let faults = [
            (summary.unusable_rows, "row", "with an error"),
            (usable_copies, "usable row", "copying another"),
            (summary.rows_to_drop - summary.unusable_rows - usable_copies, "distinct row", "overlapping another index"),
            (summary.split_overlap_rows, "row", "overlapping another split"),
        ];
        let reason =
            |(rows, noun, fault)| format!("{} {fault} ({})", counted(rows, noun), percent(share(rows, summary.rows)));
        Self { level, headline, reasons: faults.into_iter().filter(|(rows, ..)| *rows > 0).map(reason).collect() }
    }
}
