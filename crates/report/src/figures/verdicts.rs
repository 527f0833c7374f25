//! What running the pairs showed, over every paired kernel.

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_schema::record::{Conclusion, Verdict};
use warpwave_store::Index;

use super::table::fold;
use super::tally::{Counted, commonest, merged};

const REASONS_LISTED: usize = 12;

pub type ByConclusion = [u64; Conclusion::ALL.len()];

#[derive(Serialize)]
pub struct Verdicts {
    #[serde(skip)]
    pub counts: ByConclusion,
    pub by_verdict: Vec<Counted>,
    /// The commonest, like the next.
    pub differing_reasons: Vec<Counted>,
    pub unknown_reasons: Vec<Counted>,
}

projection! {
    struct TalliedVerdict from Verdict {
        verdict: Conclusion,
        reason: Option<String>,
    }
}

merged! {
    struct VerdictTally {
        counts: ByConclusion,
        reasons: [BTreeMap<String, u64>; Conclusion::ALL.len()],
    }
}

/// `None` if the job had no `--verify`.
pub fn read(index: &Index) -> Result<Option<Verdicts>> {
    let VerdictTally { counts, mut reasons } =
        fold(index, |tally: &mut VerdictTally, TalliedVerdict { verdict, reason }| {
            tally.counts[verdict as usize] += 1;
            if let Some(reason) = reason {
                *tally.reasons[verdict as usize].entry(reason).or_default() += 1;
            }
        })?;
    let mut reasons_for =
        |verdict: Conclusion| commonest(std::mem::take(&mut reasons[verdict as usize]), REASONS_LISTED);
    Ok(index.has::<Verdict>().then(|| Verdicts {
        counts,
        by_verdict: Counted::each(Conclusion::ALL, counts),
        differing_reasons: reasons_for(Conclusion::Differs),
        unknown_reasons: reasons_for(Conclusion::Unknown),
    }))
}
