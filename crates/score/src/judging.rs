//! Some predictions for one row into their records.

use std::panic::{AssertUnwindSafe, catch_unwind};

use warpwave_export::Task;
use warpwave_input::InputRow;
use warpwave_schema::ColumnName;
use warpwave_schema::record::Class;

use crate::causes::Example;
use crate::judge::{self, Attempt, Judgement, Outcome, Reference, Ruling, SourceCompilers, Target, Wanted};
use crate::measures::edit_distance;
use crate::predictions::{Ending, Prediction};
use crate::record::Score;
use crate::references::{ReferenceKernel, References};
use crate::reward::reward;

/// A record of `scores`, with what the page needs beside it.
pub(crate) struct Scored {
    pub row_id: i64,
    pub score: Score,
    /// The classes of the reference's opcodes.
    pub classes: Vec<Class>,
    /// Its prediction's.
    pub labels: Vec<Option<String>>,
}

/// The judge's cause for a kernel that stops short.
const CUT_OFF: &str = "cut off";

/// Where a kernel is missing or broken because of how its reply ended, makes that the cause.
fn blame_ending(ruling: &mut Ruling, prediction: &Prediction) {
    let cause = match (prediction.ending, ruling.outcome) {
        (Ending::Absent, _) => "no prediction",
        (Ending::Failed, _) => "the request failed",
        (Ending::Length, Outcome::Missing | Outcome::Invalid) => CUT_OFF,
        (Ending::Usual, Outcome::Missing) if judge::stops_short(&prediction.text) => CUT_OFF,
        _ => return,
    };
    if cause != CUT_OFF {
        *ruling = Ruling::new(Outcome::Missing, cause);
    } else if ruling.cause.replace(CUT_OFF.into()).is_some_and(|earlier| earlier != CUT_OFF) {
        ruling.reason = ruling.reason.take().map(|reason| format!("{CUT_OFF}: {reason}"));
    }
}

fn target(task: Task) -> Target {
    Target { vendor: task.output_vendor(), is_source: task.is_source() }
}

/// `predictions` are all for `row`, and of one task. A record comes with an example if its ruling `wants_example`.
pub(crate) fn judge(
    row: &InputRow,
    compilers: &SourceCompilers,
    predictions: &[Prediction],
    references: &References,
    settings: warpwave_schema::Settings,
    wants_example: &dyn Fn(&Ruling) -> bool,
) -> Vec<(Scored, Option<Example>)> {
    let target = target(predictions[0].task);
    let cells = row.cells();
    let headers = row.headers();
    let vendor = target.vendor;
    let reference = Reference {
        compilers,
        source: cells[ColumnName::SOURCES[vendor] as usize],
        host: cells[ColumnName::HOSTS[vendor] as usize],
        device: cells[ColumnName::DEVICES[vendor] as usize],
        headers: &headers[vendor],
        settings,
    };
    let kernels: Vec<Vec<&ReferenceKernel>> =
        predictions.iter().map(|one| references.kernels(one.row_id, one.only_kernel(), target)).collect();
    let wanted: Vec<Vec<&Wanted>> =
        kernels.iter().map(|kernels| kernels.iter().map(|kernel| &kernel.sides[vendor]).collect()).collect();
    let attempts: Vec<Attempt> = (predictions.iter().zip(&wanted))
        .map(|(one, wanted)| Attempt {
            reply: &one.text,
            wanted,
            is_whole: one.only_kernel().is_none(),
            wants_difference: wants_example,
        })
        .collect();
    // A bug that one reply trips must not cost the others their scores.
    let guarded =
        |attempts: &[Attempt]| catch_unwind(AssertUnwindSafe(|| judge::judge(target, reference, attempts))).ok();
    let alone = |attempt: &Attempt| {
        let failed = || vec![Judgement::without_reference("a bug in warpwave"); attempt.wanted.len()];
        guarded(std::slice::from_ref(attempt)).map_or_else(failed, |judged| judged.concat())
    };
    let judged = guarded(&attempts).unwrap_or_else(|| attempts.iter().map(alone).collect());

    let record = |prediction: &Prediction, kernel, mut judgement: Judgement| {
        let is_shown = wants_example(&judgement.ruling);
        let difference = judgement.difference.take();
        let scored = scored(prediction, kernel, judgement);
        let example = is_shown.then(|| Example::new(scored.row_id, &scored.score, &prediction.text, difference));
        (scored, example)
    };
    let mut records = Vec::new();
    for ((prediction, kernels), mut judgements) in predictions.iter().zip(kernels).zip(judged) {
        judgements.iter_mut().for_each(|judgement| blame_ending(&mut judgement.ruling, prediction));
        if kernels.is_empty() {
            records.push(record(prediction, None, Judgement::without_reference("the row has no such kernel")));
        }
        records.extend(kernels.into_iter().zip(judgements).map(|(kernel, it)| record(prediction, Some(kernel), it)));
    }
    records
}

fn scored(prediction: &Prediction, kernel: Option<&ReferenceKernel>, judgement: Judgement) -> Scored {
    let target = target(prediction.task);
    let Judgement { ruling, reference, prediction: written, likeness, cuda_leftovers, .. } = judgement;
    let written = written.unwrap_or_default();
    let machine_code = reference.as_ref().filter(|_| !target.is_source);
    let registers = written.registers.zip(machine_code.and_then(|it| it.registers).filter(|&count| count > 0));
    let cut_off = ruling.cause.as_deref() == Some(CUT_OFF);
    let score = Score {
        cut_off,
        reward: reward(ruling.outcome, cut_off, likeness.map(|likeness| likeness.chrf)),
        prediction_id: prediction.id,
        task: prediction.task,
        pair_id: kernel.map(|kernel| kernel.pair_id),
        name: kernel.map(|kernel| kernel.name.clone()),
        symbol: kernel.and_then(|kernel| kernel.sides[target.vendor].symbol.clone()),
        verdict: ruling.outcome,
        reason: ruling.reason,
        cause: ruling.cause,
        line: ruling.line,
        coverage: ruling.coverage,
        exact_match: likeness.map(|likeness| likeness.is_exact),
        chrf: likeness.map(|likeness| likeness.chrf),
        opcode_edit_distance: machine_code.map(|reference| edit_distance(&written.opcodes, &reference.opcodes)),
        reference_operations: machine_code.map(|reference| reference.opcodes.len()),
        register_ratio: registers.map(|(own, theirs)| f64::from(own) / f64::from(theirs)),
        executed_ratio: ruling.executed_ratio,
        cuda_leftovers,
    };
    let classes = reference.unwrap_or_default().classes;
    Scored { row_id: prediction.row_id, score, labels: prediction.labels.clone(), classes }
}

impl Prediction {
    /// The `pair_id` of its kernel; `None` if it is for all of its row's.
    fn only_kernel(&self) -> Option<u32> {
        self.pair_id.filter(|_| !self.task.is_whole_file())
    }
}
