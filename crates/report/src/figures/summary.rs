//! The headline figures, which gates and comparisons use by name.

use serde::Serialize;
use serde_json::{Map, Value, json};
use warpwave_schema::record::{Conclusion, Severity};

use super::duplicates::Duplicates;
use super::findings::Findings;
use super::tally::share;
use super::verdicts::Verdicts;
use super::{pairs, rows};
use crate::fates::Fate;
use crate::fates::overlaps::Contamination;

#[derive(Default, Serialize)]
pub struct Summary {
    pub rows: u64,
    pub usable_rows: u64,
    pub paired_rows: u64,
    pub distinct_rows: u64,
    pub unusable_rows: u64,
    pub duplicate_rows: u64,
    pub rows_to_drop: u64,
    pub dropped_as_copies: u64,
    pub dropped_for_overlap: u64,
    pub surviving_rows: u64,
    pub kernels: u64,
    pub paired_kernels: u64,
    pub usable_pairs: u64,
    pub distinct_pairs: u64,
    pub surviving_pairs: u64,
    pub duplicate_kernels: u64,
    pub errors: u64,
    pub warnings: u64,
    pub notes: u64,
    pub split_overlap_rows: u64,
    pub contaminated_rows: Option<u64>,
    pub contaminated_kernels: Option<u64>,
    pub same_pairs: Option<u64>,
    pub differing_pairs: Option<u64>,
    pub unknown_pairs: Option<u64>,
    pub verified_pairs: Option<u64>,
    pub surviving_share: Option<f64>,
    pub usable_share: Option<f64>,
    pub duplicate_share: Option<f64>,
    pub paired_share: Option<f64>,
    pub same_share: Option<f64>,
    pub differing_share: Option<f64>,
    pub unknown_share: Option<f64>,
    pub median_like_for_like_ratio: Option<f64>,
}

impl Summary {
    pub fn of(
        rows: &rows::RowCounts,
        pairs: &pairs::Pairs,
        findings: &Findings,
        duplicates: &Duplicates,
        contamination: Option<&Contamination>,
        verdicts: Option<&Verdicts>,
    ) -> Self {
        let rows_of = |fate: Fate| rows.by_fate[fate as usize];
        let pairs_of = |fate: Fate| pairs.counts.by_fate[fate as usize];
        let all_rows: u64 = rows.by_fate.iter().sum();
        let usable_rows = all_rows - rows_of(Fate::Error);
        let kernels = pairs.counts.by_fate.iter().sum::<u64>() - pairs_of(Fate::NotCompiled);
        let paired_kernels = kernels - pairs_of(Fate::Unpaired);
        let judged = |verdict: Conclusion| verdicts.map(|verdicts| verdicts.counts[verdict as usize]);
        let judged_share = |verdict| share(judged(verdict)?, paired_kernels);
        Self {
            rows: all_rows,
            usable_rows,
            paired_rows: rows.paired,
            distinct_rows: rows.distinct,
            unusable_rows: rows_of(Fate::Error),
            duplicate_rows: duplicates.rows.copies,
            rows_to_drop: all_rows - rows_of(Fate::Kept),
            dropped_as_copies: rows_of(Fate::Copy),
            dropped_for_overlap: rows_of(Fate::Overlap),
            surviving_rows: rows_of(Fate::Kept),
            kernels,
            paired_kernels,
            usable_pairs: paired_kernels - pairs_of(Fate::Library) - pairs_of(Fate::Error),
            distinct_pairs: pairs_of(Fate::Kept) + pairs_of(Fate::Overlap),
            surviving_pairs: pairs_of(Fate::Kept),
            duplicate_kernels: duplicates.kernels.copies,
            errors: findings.count(Severity::Error),
            warnings: findings.count(Severity::Warning),
            notes: findings.count(Severity::Note),
            split_overlap_rows: rows.across_splits,
            contaminated_rows: contamination.map(|it| it.rows),
            contaminated_kernels: contamination.map(|it| it.kernels),
            same_pairs: judged(Conclusion::Same),
            differing_pairs: judged(Conclusion::Differs),
            unknown_pairs: judged(Conclusion::Unknown),
            verified_pairs: verdicts.map(|_| pairs.counts.by_verdict[Conclusion::Same as usize]),
            surviving_share: share(rows_of(Fate::Kept), all_rows),
            usable_share: share(usable_rows, all_rows),
            duplicate_share: share(duplicates.rows.copies, all_rows),
            paired_share: share(paired_kernels, kernels),
            same_share: judged_share(Conclusion::Same),
            differing_share: judged_share(Conclusion::Differs),
            unknown_share: judged_share(Conclusion::Unknown),
            median_like_for_like_ratio: pairs.comparison.median_like_for_like_ratio,
        }
    }

    pub fn by_name(&self) -> Map<String, Value> {
        let Value::Object(figures) = json!(self) else { unreachable!("a struct is a JSON object") };
        figures
    }
}
