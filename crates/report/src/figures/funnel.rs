//! From all rows and kernels to those that survive. Each total is the one above it less the losses between them.

use serde::Serialize;
use warpwave_schema::record::Conclusion;

use super::pairs;
use super::summary::Summary;
use crate::fates::Fate;

#[derive(Serialize)]
pub struct Funnels {
    pub rows: Vec<FunnelStep>,
    pub pairs: Vec<FunnelStep>,
}

#[derive(Clone, Serialize)]
pub struct FunnelStep {
    pub label: String,
    pub count: u64,
    pub is_loss: bool,
    /// The page's address for the records that it counts.
    pub records: String,
}

pub(super) fn total(label: &str, count: u64, records: &str) -> FunnelStep {
    FunnelStep { label: label.into(), count, is_loss: false, records: records.into() }
}

pub(super) fn loss(label: &str, count: u64, records: &str) -> FunnelStep {
    FunnelStep { is_loss: true, ..total(label, count, records) }
}

impl Funnels {
    pub fn of(summary: &Summary, pairs: &pairs::PairCounts) -> Self {
        Self { rows: of_rows(summary), pairs: of_pairs(summary, pairs) }
    }
}

fn of_rows(summary: &Summary) -> Vec<FunnelStep> {
    let mut steps = vec![
        total("Rows read", summary.rows, "rows"),
        loss("with an error", summary.unusable_rows, "rows?fate=error"),
        loss("copying another row", summary.dropped_as_copies, "rows?fate=copy"),
    ];
    if summary.contaminated_rows.is_some() {
        steps.push(loss("overlapping another index", summary.dropped_for_overlap, "rows?fate=overlap"));
    }
    steps.push(total("Surviving rows", summary.surviving_rows, "rows?fate=kept"));
    steps
}

fn of_pairs(summary: &Summary, pairs: &pairs::PairCounts) -> Vec<FunnelStep> {
    let lost = |label, fate: Fate| loss(label, pairs.by_fate[fate as usize], &format!("pairs?fate={fate}"));
    let mut steps = vec![
        total("Kernels compiled", summary.kernels, "pairs?fate.not=not_compiled"),
        lost("without a twin", Fate::Unpaired),
        total("Paired across vendors", summary.paired_kernels, "pairs?status=paired"),
        lost("from a library", Fate::Library),
        lost("in a row with an error", Fate::Error),
        lost("in a copied row", Fate::Copy),
        lost("copying another kernel", Fate::KernelCopy),
    ];
    if summary.contaminated_rows.is_some() {
        steps.push(total("Distinct pairs", summary.distinct_pairs, "pairs?fate.in=kept,overlap"));
        steps.push(lost("in an overlapping row", Fate::Overlap));
        steps.push(total("Surviving pairs", summary.surviving_pairs, "pairs?fate=kept"));
    } else {
        steps.push(total("Distinct pairs", summary.distinct_pairs, "pairs?fate=kept"));
    }
    if let Some(verified) = summary.verified_pairs {
        let judged = |verdict: Conclusion| format!("pairs?fate=kept&verdict={verdict}");
        let lost = |label, verdict: Conclusion| loss(label, pairs.by_verdict[verdict as usize], &judged(verdict));
        steps.push(lost("whose twins differ", Conclusion::Differs));
        steps.push(lost("with an unknown verdict", Conclusion::Unknown));
        steps.push(total("Verified the same", verified, &judged(Conclusion::Same)));
    }
    steps
}
