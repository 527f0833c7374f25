//! The two vendors of one index, kernel by kernel: which kernels are wrong or worse on the other vendor's GPU?

mod markdown;
mod reasons;

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use warpwave_call::{Bound, Result, Threshold, on_a_pool};
use warpwave_schema::projection;
use warpwave_schema::record::{Conclusion, Finding, Origin, PairStatus, Verdict};
use warpwave_store::{Index, PairKey};

pub use reasons::ReasonKind;
use reasons::{Concern, ReviewedPair, ReviewedVerdict};

/// The check whose findings are a warp-size risk.
const WARP_SIZE_CHECK: &str = "assumes_32_lanes";
/// The counts that a gate can name beside the kinds of reason.
const TOTALS: [&str; 3] = ["flagged", "not_compared", "unknown"];

/// The review of a port.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The user's kernels that were compared. Those of libraries are left out.
    pub compared: usize,
    /// Those with a reason.
    pub flagged: usize,
    /// The kernels that could not be compared: their row has an error, or their twin is in doubt.
    pub not_compared: usize,
    /// The compared kernels whose runs showed nothing either way; `None` if the pairs were not run.
    pub unknown: Option<usize>,
    /// How many kernels have each kind of reason.
    pub by_reason: BTreeMap<ReasonKind, usize>,
    /// The kernels, the worst first.
    pub kernels: Vec<ReviewedKernel>,
}

/// One kernel of a [`Review`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedKernel {
    /// Its demangled, vendor-neutral name.
    pub name: String,
    /// Its row's `filename`.
    pub filename: Option<String>,
    /// Its row.
    pub row_id: i64,
    /// Its record in `pairs`.
    pub pair_id: u32,
    /// `same`, `differs` or `unknown`, if it was run.
    pub verdict: Option<&'static str>,
    /// What is wrong or worse, in words, the gravest first.
    pub reasons: Vec<String>,
    /// The kind of each of those.
    pub kinds: Vec<ReasonKind>,
    #[serde(skip)]
    size: f64,
}

projection! {
    struct KernelFinding from Finding {
        row_id: i64,
        check: String,
        symbol: Option<String>,
        message: String,
    }
}

/// What the other tables say of the kernels.
#[derive(Default)]
struct OtherTables {
    verdicts: HashMap<PairKey, (Conclusion, Option<Concern>)>,
    warp_size: HashMap<i64, Vec<KernelFinding>>,
}

impl OtherTables {
    fn read(index: &Index) -> Result<Self> {
        let mut tables = Self::default();
        for verdict in index.records::<ReviewedVerdict>()? {
            let verdict = verdict?;
            tables.verdicts.insert(verdict.key, (verdict.verdict, verdict.concern()));
        }
        for finding in index.records::<KernelFinding>()? {
            let finding = finding?;
            if finding.check == WARP_SIZE_CHECK {
                tables.warp_size.entry(finding.row_id).or_default().push(finding);
            }
        }
        Ok(tables)
    }

    fn warp_size_risk(&self, pair: &ReviewedPair) -> Option<Concern> {
        let is_its = |finding: &&KernelFinding| {
            finding.symbol.is_some() && [&pair.cuda_symbol, &pair.hip_symbol].contains(&&finding.symbol)
        };
        let finding = self.warp_size.get(&pair.key.row_id)?.iter().find(is_its)?;
        Some(Concern { kind: ReasonKind::WarpSize, text: format!("warp-size risk: {}", finding.message), size: 0.0 })
    }
}

/// Reviews every kernel of an index.
pub fn review(index: &Index) -> Result<Review> {
    Review::of(index, None)
}

impl Review {
    /// The same counts, but of the kernels only the worst `count` that have a reason.
    pub fn of_worst(index: &Index, count: usize) -> Result<Self> {
        Self::of(index, Some(count))
    }

    fn of(index: &Index, most: Option<usize>) -> Result<Self> {
        let tables = OtherTables::read(index)?;
        let add = |review: &mut Self, pair| review.add(pair, &tables, most);
        let mut review = on_a_pool(|| index.fold(add, Self::merge))?;
        review.rank(most);
        review.unknown = index.has::<Verdict>().then(|| review.unknown.unwrap_or(0));
        Ok(review)
    }

    fn add(&mut self, pair: ReviewedPair, tables: &OtherTables, most: Option<usize>) {
        if pair.origin == Origin::Library || pair.status == PairStatus::SourceOnly && pair.usable {
            return;
        } else if !pair.usable || pair.status == PairStatus::Ambiguous {
            self.not_compared += 1;
            return;
        }
        let run = tables.verdicts.get(&pair.key);
        let mut concerns: Vec<Concern> = pair.concerns().chain(tables.warp_size_risk(&pair)).collect();
        concerns.extend(run.and_then(|(_, concern)| concern.clone()));
        concerns.sort_by_key(|concern| concern.kind);
        self.compared += 1;
        self.flagged += usize::from(!concerns.is_empty());
        *self.unknown.get_or_insert(0) += usize::from(matches!(run, Some((Conclusion::Unknown, _))));
        concerns.iter().for_each(|concern| *self.by_reason.entry(concern.kind).or_default() += 1);
        if most.is_some() && concerns.is_empty() {
            return;
        }
        self.kernels.push(ReviewedKernel {
            name: pair.name,
            filename: pair.filename,
            row_id: pair.key.row_id,
            pair_id: pair.key.pair_id,
            verdict: run.map(|(verdict, _)| verdict.as_str()),
            kinds: concerns.iter().map(|concern| concern.kind).collect(),
            size: concerns.first().map_or(0.0, |concern| concern.size),
            reasons: concerns.into_iter().map(|concern| concern.text).collect(),
        });
        if most.is_some_and(|most| self.kernels.len() > 2 * most) {
            self.rank(most);
        }
    }

    fn merge(&mut self, later: Self) {
        self.compared += later.compared;
        self.flagged += later.flagged;
        self.not_compared += later.not_compared;
        *self.unknown.get_or_insert(0) += later.unknown.unwrap_or(0);
        later.by_reason.into_iter().for_each(|(kind, count)| *self.by_reason.entry(kind).or_default() += count);
        self.kernels.extend(later.kernels);
    }

    /// By the gravest reason, then by the number of reasons, then by the size of the gravest.
    fn rank(&mut self, most: Option<usize>) {
        let gravity = |kernel: &ReviewedKernel| {
            (kernel.kinds.is_empty(), kernel.kinds.first().copied(), std::cmp::Reverse(kernel.kinds.len()))
        };
        let place = |kernel: &ReviewedKernel| (kernel.row_id, kernel.pair_id);
        self.kernels
            .sort_by(|a, b| gravity(a).cmp(&gravity(b)).then(b.size.total_cmp(&a.size)).then(place(a).cmp(&place(b))));
        self.kernels.truncate(most.unwrap_or(usize::MAX));
    }

    /// The kernels that have a reason, the worst first.
    pub fn flagged_kernels(&self) -> impl Iterator<Item = &ReviewedKernel> {
        self.kernels.iter().filter(|kernel| !kernel.reasons.is_empty())
    }

    /// The result in one sentence.
    pub fn headline(&self) -> String {
        let kernels = if self.compared == 1 { "1 kernel".into() } else { format!("{} kernels", self.compared) };
        let wrong = self.by_reason.get(&ReasonKind::DifferentResults);
        match (self.flagged, wrong) {
            _ if self.compared == 0 => "No kernel could be compared across vendors".into(),
            (0, _) => format!("Nothing was found wrong or worse across vendors in {kernels}"),
            (flagged, None) => format!("{flagged} of {kernels} to review across vendors"),
            (flagged, Some(wrong)) => {
                format!("{flagged} of {kernels} to review across vendors, {wrong} with different results")
            }
        }
    }

    /// A sentence for each thing that the review could not look at.
    pub fn gaps(&self) -> Vec<String> {
        let runs = match self.unknown {
            None => Some(
                "The kernels were not run, so their results and work are unknown; make the index with --verify.".into(),
            ),
            Some(0) => None,
            Some(count) => Some(format!("Kernels whose verdict is unknown: {count}. The verdicts table says why.")),
        };
        let count = self.not_compared;
        let left_out = (count > 0).then(|| {
            format!(
                "Kernels left out, as their row has an error or their twin is in doubt: {count}. The findings say why."
            )
        });
        runs.into_iter().chain(left_out).collect()
    }

    /// Reads a limit on a number of kernels, such as `different_results=0` or `flagged=3`.
    pub fn gate(text: &str) -> Result<Threshold, String> {
        let names = || ReasonKind::ALL.map(ReasonKind::as_str).into_iter().chain(TOTALS);
        Threshold::parse(text, |name| match names().any(|known| known == name) {
            true => Ok(false),
            false => Err(format!("nothing is called {name:?}; give one of {}", names().collect::<Vec<_>>().join(", "))),
        })
    }

    /// Why it fails a gate, if it does. A gate on what was not looked at fails too.
    pub fn failure(&self, gate: &Threshold) -> Option<String> {
        let name = &*gate.name;
        let kind = ReasonKind::from_word(name);
        let needs_runs = name == "unknown" || matches!(kind, Some(ReasonKind::DifferentResults | ReasonKind::MoreWork));
        if self.compared == 0 {
            return Some(format!("{name} is unknown: no kernel could be compared"));
        } else if needs_runs && self.unknown.is_none() {
            return Some(format!("{name} is unknown: the index was made without --verify"));
        }
        let count = match (kind, name) {
            (Some(kind), _) => self.by_reason.get(&kind).copied().unwrap_or(0),
            (None, "flagged") => self.flagged,
            (None, "not_compared") => self.not_compared,
            (None, _) => self.unknown.unwrap_or(0),
        };
        gate.failure(Bound::Max, count as f64)
    }
}
