//! Why a row is dropped, by name and in words.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use warpwave_analysis::checks;
use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_schema::record::{Conclusion, Finding, Severity, Verdict};
use warpwave_store::corpus::Contaminated;
use warpwave_store::survival::Survival;
use warpwave_store::{Index, IndexedRow};

use super::options::Options;
use crate::copies::{Copies, Item};

const DUPLICATE: &str = "duplicate";
const UNPAIRED: &str = "unpaired";

projection! {
    pub(super) struct RowToClean from IndexedRow {
        pub row_id: i64,
        pub input_row: i64,
        pub split: Option<String>,
        unusable_because: Option<String>,
        paired_kernels: usize,
    }

    struct OverlappingRow from Contaminated {
        row_id: i64,
    }

    struct RowFinding from Finding {
        row_id: i64,
        check: String,
        severity: Severity,
    }

    struct RowVerdict from Verdict {
        row_id: i64,
        verdict: Conclusion,
    }
}

/// The rule that `report --drop` follows, and what the options add to it.
pub(super) struct Rules {
    survival: Survival,
    keep_duplicates: bool,
    drop_unpaired: bool,
    /// The sorted ids of the rows that have each unwanted check or verdict.
    unwanted: BTreeMap<String, Vec<i64>>,
    /// The sorted ids of the copies that stay, because an option drops the row that stands for them.
    replacements: Vec<i64>,
}

impl Rules {
    pub fn read(index: &Index, options: &Options) -> Result<Self> {
        let mut unwanted: BTreeMap<String, Vec<i64>> = BTreeMap::new();
        if !options.drop_findings.is_empty() {
            for finding in index.records::<RowFinding>()? {
                let RowFinding { row_id, check, severity } = finding?;
                if options.drop_findings.iter().any(|name| *name == check || name == severity.as_str()) {
                    unwanted.entry(check).or_default().push(row_id);
                }
            }
        }
        if !options.drop_verdicts.is_empty() {
            for judged in index.records::<RowVerdict>()? {
                let RowVerdict { row_id, verdict } = judged?;
                if options.drop_verdicts.iter().any(|word| word == verdict.as_str()) {
                    unwanted.entry(format!("verdict_{verdict}")).or_default().push(row_id);
                }
            }
        }
        unwanted.values_mut().for_each(|rows| rows.sort_unstable());
        let Options { keep_duplicates, drop_unpaired, .. } = *options;
        let survival = Survival::read(index, overlapping(index, &options.against)?)?;
        let mut rules = Self { survival, keep_duplicates, drop_unpaired, unwanted, replacements: Vec::new() };
        if !keep_duplicates && (drop_unpaired || !rules.unwanted.is_empty()) {
            rules.replacements = rules.find_replacements(index)?;
        }
        Ok(rules)
    }

    /// For each row that only an option drops, its first copy that nothing else speaks against.
    fn find_replacements(&self, index: &Index) -> Result<Vec<i64>> {
        let copies = Copies::of_rows(index)?;
        let mut passing = Vec::new();
        let mut ruled_out = FxHashSet::default();
        for row in index.records::<RowToClean>()? {
            let row = row?;
            let reasons = self.reasons(&row);
            if reasons == [DUPLICATE] {
                passing.push(row.row_id);
            } else if !reasons.is_empty()
                && self.survival.first_reason(row.row_id, row.unusable_because.is_none()).is_none()
            {
                ruled_out.insert(Item::Row(row.row_id));
            }
        }
        passing.retain(|&row_id| ruled_out.remove(&copies.stand_in(Item::Row(row_id))));
        Ok(passing)
    }

    /// Every reason to drop a row, those of the default rule first.
    pub fn reasons<'a>(&'a self, row: &'a RowToClean) -> Vec<&'a str> {
        let mut reasons = self.survival.reasons(row.row_id, row.unusable_because.as_deref());
        let may_be_copy = self.keep_duplicates || self.replacements.binary_search(&row.row_id).is_ok();
        reasons.retain(|reason| !(may_be_copy && *reason == DUPLICATE));
        for (reason, rows) in &self.unwanted {
            if rows.binary_search(&row.row_id).is_ok() && !reasons.contains(&reason.as_str()) {
                reasons.push(reason);
            }
        }
        reasons.extend((self.drop_unpaired && row.paired_kernels == 0).then_some(UNPAIRED));
        reasons
    }
}

/// The rows that overlap `against` or what the job was run against. Without `against`, the default rule finds them.
fn overlapping(index: &Index, against: &[PathBuf]) -> Result<Option<Vec<i64>>> {
    if against.is_empty() {
        return Ok(None);
    }
    let mut rows: Vec<i64> =
        index.records::<OverlappingRow>()?.map(|overlap| Ok(overlap?.row_id)).collect::<Result<_>>()?;
    for other in against {
        rows.extend(warpwave_duplicates::overlap(index, &Index::open(other)?)?.iter().map(|overlap| overlap.row_id));
    }
    Ok(Some(rows))
}

/// What a reason means, as a sentence.
pub(super) fn explain(reason: &str) -> &'static str {
    match reason {
        DUPLICATE => "The row is a copy or a near copy of an earlier or sounder row.",
        "overlap" => "The row, or one of its kernels, has a copy in another data set, such as a benchmark.",
        UNPAIRED => "No kernel of the row was found in the listings of both vendors.",
        "verdict_differs" => "A kernel and its twin gave different results when they were run.",
        "verdict_unknown" => "It could not be told whether a kernel and its twin give the same results.",
        check => {
            checks::ALL.iter().find(|known| known.name == check).map_or("A check of another version.", |it| it.finds)
        }
    }
}
