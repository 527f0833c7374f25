//! The totals of a scoring, and gates on them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use warpwave_call::{Bound, Threshold};
use warpwave_export::Task;

use crate::judge::Outcome;
use crate::judging::Scored;
use crate::record::Score;
use crate::statistics::{Share, mean, median, pass_at};

/// The values of k that are shown, if every kernel has so many predictions.
const USUAL_KS: [usize; 7] = [1, 2, 5, 10, 20, 50, 100];

pub(crate) const ECHOES: &str = "every prediction is its reference, word for word, as it is when a model repeats the \
    input of amdgcn-to-sass; say with --task what it was asked for";

/// The totals of a scoring. A verdict's share is of all records, `unknown` ones included.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// What was translated.
    pub tasks: Vec<Task>,
    /// The predictions that were read.
    pub predictions: usize,
    /// The reference kernels that they are for.
    pub kernels: usize,
    /// The records of `scores`: one for each prediction and kernel.
    pub scores: usize,
    /// Each verdict, in the order `same`, `differs`, `invalid`, `missing`, `unknown`.
    pub verdicts: Vec<VerdictShare>,
    /// pass@k, for some k up to the fewest predictions that a kernel has.
    pub pass_at: Vec<PassAt>,
    /// The share of exact matches.
    pub exact_match: Option<Share>,
    /// The mean chrF, from 0 to 100.
    pub chrf: Option<f64>,
    /// The mean opcode edit distance, as a share of the reference's operations.
    pub opcode_edit_ratio: Option<f64>,
    /// The median `register_ratio` of those that are `same`.
    pub register_ratio: Option<f64>,
    /// The median `executed_ratio` of those that are `same`.
    pub executed_ratio: Option<f64>,
    /// Among translations into HIP source, the share that use a name of CUDA's.
    pub leftover_share: Option<f64>,
    /// Whether no task was named, and the predictions are all that a model's echo of another task's input would be.
    pub may_be_echoes: bool,
    #[serde(skip)]
    passes: Vec<Passes>,
}

#[derive(Clone, Debug, Serialize)]
pub struct VerdictShare {
    pub verdict: &'static str,
    pub count: usize,
    #[serde(flatten)]
    pub share: Share,
}

#[derive(Clone, Debug, Serialize)]
pub struct PassAt {
    pub k: usize,
    #[serde(flatten)]
    pub share: Share,
    /// What it would be if every `unknown` were right.
    pub with_unknown: f64,
}

/// The predictions for one kernel.
#[derive(Clone, Debug, Default)]
struct Passes {
    row_id: i64,
    samples: usize,
    same: usize,
    unknown: usize,
}

impl Summary {
    pub(crate) fn of(scores: &[Scored]) -> Self {
        let mut by_kernel: BTreeMap<_, Passes> = BTreeMap::new();
        for Scored { row_id, score, .. } in scores {
            let passes = by_kernel.entry((*row_id, score.pair_id, score.task)).or_default();
            passes.row_id = *row_id;
            passes.samples += 1;
            passes.same += usize::from(score.verdict == Outcome::Same);
            passes.unknown += usize::from(score.verdict == Outcome::Unknown);
        }
        let all = || scores.iter().map(|scored| &scored.score);
        let same = || all().filter(|score| score.verdict == Outcome::Same);
        let share_of = |holds: &dyn Fn(&Score) -> Option<bool>| {
            Share::of(scores.iter().filter_map(|it| Some((it.row_id, f64::from(holds(&it.score)?)))))
        };
        let verdict = |verdict: Outcome| {
            let count = all().filter(|score| score.verdict == verdict).count();
            let share = share_of(&|score| Some(score.verdict == verdict))?;
            Some(VerdictShare { verdict: verdict.as_str(), count, share })
        };
        let edit_ratio = |it: &Score| Some(it.opcode_edit_distance? as f64 / it.reference_operations?.max(1) as f64);
        let mut summary = Self {
            tasks: all().map(|score| score.task).collect::<BTreeSet<_>>().into_iter().collect(),
            predictions: scores.last().map_or(0, |last| last.score.prediction_id + 1),
            kernels: by_kernel.keys().filter(|(_, pair_id, _)| pair_id.is_some()).count(),
            scores: scores.len(),
            verdicts: Outcome::ALL.into_iter().filter_map(verdict).collect(),
            pass_at: Vec::new(),
            exact_match: share_of(&|score| score.exact_match),
            chrf: mean(all().filter_map(|score| score.chrf)),
            opcode_edit_ratio: mean(all().filter_map(edit_ratio)),
            register_ratio: median(same().filter_map(|score| score.register_ratio)),
            executed_ratio: median(same().filter_map(|score| score.executed_ratio)),
            leftover_share: mean(all().filter_map(|score| Some(f64::from(score.cuda_leftovers? > 0)))),
            may_be_echoes: false,
            passes: by_kernel.into_values().collect(),
        };
        let ks: BTreeSet<usize> = USUAL_KS.into_iter().chain([summary.fewest_samples()]).collect();
        summary.pass_at = ks.into_iter().filter_map(|k| summary.pass_at(k)).collect();
        summary
    }

    fn fewest_samples(&self) -> usize {
        self.passes.iter().map(|passes| passes.samples).min().unwrap_or(0)
    }

    fn pass_at(&self, k: usize) -> Option<PassAt> {
        let kernels = (1..=self.fewest_samples()).contains(&k).then_some(self.passes.iter())?;
        let share = Share::of(kernels.clone().map(|it| (it.row_id, pass_at(k, it.samples, it.same))))?;
        Some(PassAt { k, share, with_unknown: mean(kernels.map(|it| pass_at(k, it.samples, it.same + it.unknown)))? })
    }

    /// The figures that a gate can name, apart from `pass@k`.
    fn figures(&self) -> Vec<(String, Option<f64>)> {
        let verdict = |outcome: Outcome| self.verdicts.iter().find(|it| it.verdict == outcome.as_str());
        let shares = Outcome::ALL.map(|it| (format!("{it}_share"), verdict(it).map(|found| found.share.share)));
        let counts = Outcome::ALL.map(|it| (it.to_string(), verdict(it).map(|found| found.count as f64)));
        let others = [
            ("exact_match_share", self.exact_match.map(|it| it.share)),
            ("chrf", self.chrf),
            ("opcode_edit_ratio", self.opcode_edit_ratio),
            ("register_ratio", self.register_ratio),
            ("executed_ratio", self.executed_ratio),
            ("leftover_share", self.leftover_share),
        ];
        shares.into_iter().chain(counts).chain(others.map(|(name, value)| (name.into(), value))).collect()
    }

    /// Why the scores fail a gate, if they do. A figure that is unknown fails, and so does a count of faults
    /// that no prediction could have shown.
    pub fn failure(&self, threshold: &Threshold, bound: Bound) -> Option<String> {
        let name = &threshold.name;
        let value = match k_of(name) {
            Some(k) => self.pass_at(k).map(|it| it.share.share).ok_or("some kernel has fewer predictions"),
            None => (self.figures().into_iter().find_map(|(own, value)| value.filter(|_| own == *name)))
                .ok_or("no prediction has it"),
        };
        let unknown = |cause: &str| Some(format!("{name} is unknown: {cause}"));
        match value {
            _ if self.may_be_echoes => unknown(ECHOES),
            Ok(value) => {
                let on_nothing = || unknown(self.lack(name).filter(|_| bound == Bound::Max)?);
                threshold.failure(bound, value).or_else(on_nothing)
            }
            Err(cause) => unknown(cause),
        }
    }

    /// Why no prediction could have been counted under a verdict, if none could.
    fn lack(&self, name: &str) -> Option<&'static str> {
        use Outcome::{Differs, Invalid, Missing, Same, Unknown};
        let (could_have_been, lack): (&[Outcome], _) = match Outcome::from_word(name.trim_end_matches("_share"))? {
            Differs => (&[Same, Differs], "no prediction could be held against its reference"),
            Invalid => (&[Same, Differs, Invalid], "no prediction could be checked"),
            Unknown => (&[Same, Differs, Unknown], "no prediction has a valid kernel"),
            Missing if self.kernels == 0 => return Some("the rows have no kernel to judge"),
            Missing | Same => return None,
        };
        let has = |outcome: &Outcome| self.verdicts.iter().any(|it| it.verdict == outcome.as_str() && it.count > 0);
        (!could_have_been.iter().any(has)).then_some(lack)
    }
}

fn k_of(name: &str) -> Option<usize> {
    name.strip_prefix("pass@")?.parse().ok().filter(|&k| k > 0)
}

/// Reads a gate such as `same_share=80%` or `pass@5=0.9`.
pub fn threshold(text: &str) -> Result<Threshold, String> {
    Threshold::parse(text, |name| {
        let names: Vec<String> = Summary::default().figures().into_iter().map(|(name, _)| name).collect();
        if k_of(name).is_some() || names.iter().any(|known| known == name) {
            return Ok(k_of(name).is_some() || name.ends_with("_share"));
        }
        Err(format!("no figure is called {name:?}; give pass@K or one of {}", names.join(", ")))
    })
}
