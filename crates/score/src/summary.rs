//! The totals of a scoring, and gates on them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use warpwave_call::{Bound, Threshold};
use warpwave_export::Task;

use crate::groups::Breakdown;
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
    /// The predictions that were scored.
    pub predictions: usize,
    /// The reference kernels that they are for.
    pub kernels: usize,
    /// The kernels of the test set, if the examples were given. All of them are among `kernels`.
    pub examples: Option<usize>,
    /// The kernels of the test set, or without one the paired kernels of the index, that no prediction is for.
    pub without_prediction: usize,
    /// The predictions that were left out because they are for no kernel of the test set.
    pub outside_examples: usize,
    /// The records of `scores`: one for each prediction and kernel.
    pub scores: usize,
    /// Each verdict, in the order `same`, `differs`, `invalid`, `missing`, `unknown`.
    pub verdicts: Vec<VerdictShare>,
    /// The records whose reply was cut off, whatever their verdict.
    pub cut_off: usize,
    /// Their share.
    pub cut_off_share: Option<Share>,
    /// The records that are `differs` or `invalid` though their reply was whole.
    pub wrong: usize,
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
    /// The scores by each of the user's own columns.
    pub breakdowns: Vec<Breakdown>,
    /// Whether no task was named, and the predictions are all that a model's echo of another task's input would be.
    pub may_be_echoes: bool,
    #[serde(skip)]
    passes: Vec<Passes>,
}

#[derive(Clone, Debug, Serialize)]
pub struct VerdictShare {
    pub verdict: &'static str,
    pub count: usize,
    /// Those of them whose reply was cut off.
    pub cut_off: usize,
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
pub(crate) struct Passes {
    row_id: i64,
    samples: usize,
    same: usize,
    unknown: usize,
}

/// An example without a prediction fails as often as the others were tried, which is `samples`.
fn weight(scored: &Scored, samples: usize) -> usize {
    if scored.score.prediction_id.is_some() { 1 } else { samples }
}

impl Passes {
    /// Those of each kernel.
    pub fn of<'a>(scores: impl Iterator<Item = &'a Scored>, samples: usize) -> Vec<Self> {
        let mut by_kernel: BTreeMap<_, Self> = BTreeMap::new();
        for scored @ Scored { row_id, score, .. } in scores {
            let passes = by_kernel.entry((*row_id, score.pair_id, score.task)).or_default();
            passes.row_id = *row_id;
            passes.samples += weight(scored, samples);
            passes.same += usize::from(score.verdict == Outcome::Same);
            passes.unknown += usize::from(score.verdict == Outcome::Unknown);
        }
        by_kernel.into_values().collect()
    }

    /// pass@k.
    pub fn share(kernels: &[Self], k: usize) -> Option<Share> {
        Share::of(kernels.iter().map(|it| (it.row_id, pass_at(k, it.samples, it.same))))
    }
}

impl Summary {
    /// `samples` is what an example without a prediction weighs in each share.
    pub(crate) fn of(scores: &[Scored], samples: usize) -> Self {
        let weighed = || scores.iter().flat_map(|scored| std::iter::repeat_n(scored, weight(scored, samples)));
        let kernels: BTreeSet<_> =
            scores.iter().filter_map(|it| Some((it.row_id, it.score.pair_id?, it.score.task))).collect();
        let ids: BTreeSet<usize> = scores.iter().filter_map(|scored| scored.score.prediction_id).collect();
        let all = || scores.iter().map(|scored| &scored.score);
        let same = || all().filter(|score| score.verdict == Outcome::Same);
        let share_of = |holds: &dyn Fn(&Score) -> Option<bool>| {
            Share::of(weighed().filter_map(|it| Some((it.row_id, f64::from(holds(&it.score)?)))))
        };
        let verdict = |verdict: Outcome| {
            let count = all().filter(|score| score.verdict == verdict).count();
            let share = share_of(&|score| Some(score.verdict == verdict))?;
            let cut_off = all().filter(|score| score.verdict == verdict && score.cut_off).count();
            Some(VerdictShare { verdict: verdict.as_str(), count, cut_off, share })
        };
        let edit_ratio = |it: &Score| Some(it.opcode_edit_distance? as f64 / it.reference_operations?.max(1) as f64);
        let mut summary = Self {
            tasks: all().map(|score| score.task).collect::<BTreeSet<_>>().into_iter().collect(),
            predictions: ids.len(),
            kernels: kernels.len(),
            scores: scores.len(),
            verdicts: Outcome::ALL.into_iter().filter_map(verdict).collect(),
            pass_at: Vec::new(),
            exact_match: share_of(&|score| score.exact_match),
            chrf: mean(weighed().filter_map(|scored| scored.score.chrf)),
            opcode_edit_ratio: mean(weighed().filter_map(|scored| edit_ratio(&scored.score))),
            register_ratio: median(same().filter_map(|score| score.register_ratio)),
            executed_ratio: median(same().filter_map(|score| score.executed_ratio)),
            leftover_share: mean(all().filter_map(|score| Some(f64::from(score.cuda_leftovers? > 0)))),
            cut_off: all().filter(|score| score.cut_off).count(),
            cut_off_share: share_of(&|score| Some(score.cut_off)),
            wrong: all().filter(|it| matches!(it.verdict, Outcome::Differs | Outcome::Invalid) && !it.cut_off).count(),
            passes: Passes::of(scores.iter(), samples),
            ..Self::default()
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
        let share = Passes::share(&self.passes, k)?;
        Some(PassAt { k, share, with_unknown: mean(kernels.map(|it| pass_at(k, it.samples, it.same + it.unknown)))? })
    }

    /// The figures that a gate can name, apart from `pass@k`.
    fn figures(&self) -> Vec<(String, Option<f64>)> {
        let verdict = |outcome: Outcome| self.verdicts.iter().find(|it| it.verdict == outcome.as_str());
        let shares = Outcome::ALL.map(|it| (format!("{it}_share"), verdict(it).map(|found| found.share.share)));
        let counts = Outcome::ALL.map(|it| (it.to_string(), verdict(it).map(|found| found.count as f64)));
        let others = [
            ("cut_off", Some(self.cut_off as f64)),
            ("cut_off_share", self.cut_off_share.map(|it| it.share)),
            ("wrong", Some(self.wrong as f64)),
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
        let verdict = if name == "wrong" { Invalid } else { Outcome::from_word(name.trim_end_matches("_share"))? };
        let (could_have_been, lack): (&[Outcome], _) = match verdict {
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
