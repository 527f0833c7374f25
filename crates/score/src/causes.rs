//! The causes of failure, each with a few short examples for the page.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_explorer::{Difference, TextLine};

use crate::judge::{Outcome, Ruling};
use crate::judging::Scored;
use crate::record::Score;

const EXAMPLES_PER_CAUSE: usize = 3;
/// Those are chosen from so many, for leaving out the least of their differences.
const CANDIDATES_PER_CAUSE: usize = 12;
/// Only so many causes get examples, which bounds the page.
const CAUSES_WITH_EXAMPLES: usize = 60;
/// Of a reply without the kernel: enough to see how it starts, and whether it was cut off.
const LINES_AT_EACH_END: usize = 5;
const LINES_AROUND_A_FAULT: usize = 3;
/// A refusal in prose is often one line.
const LINE_BYTES: usize = 600;

#[derive(Serialize)]
pub(crate) struct Cause {
    verdict: &'static str,
    cause: String,
    count: usize,
    examples: Vec<Example>,
}

#[derive(Serialize)]
pub(crate) struct Example {
    prediction_id: Option<usize>,
    /// As text, since JavaScript's numbers are too short for it.
    row_id: String,
    name: Option<String>,
    reason: Option<String>,
    /// The reply's line that is at fault.
    line: Option<usize>,
    /// From the reference's kernel to the reply's, if the reply has one.
    difference: Option<Difference>,
    /// Lines of the reply, where the difference does not show what is wrong.
    reply: Vec<TextLine<'static>>,
}

impl Example {
    pub fn new(row_id: i64, score: &Score, reply: &str, difference: Option<Difference>) -> Self {
        let lines = || TextLine::all(reply, 1);
        let shown: Vec<TextLine> = match (score.line, &difference) {
            (Some(fault), _) if !difference.as_ref().is_some_and(|difference| difference.shows(fault)) => {
                lines().filter(|line| line.number.abs_diff(fault) <= LINES_AROUND_A_FAULT).collect()
            }
            (_, Some(_)) => vec![],
            (_, None) => {
                let filled = || lines().filter(|line| !line.text.trim().is_empty());
                let middle = filled().count().saturating_sub(2 * LINES_AT_EACH_END);
                filled().take(LINES_AT_EACH_END).chain(filled().skip(LINES_AT_EACH_END + middle)).collect()
            }
        };
        Self {
            prediction_id: score.prediction_id,
            row_id: row_id.to_string(),
            name: score.name.clone(),
            reason: score.reason.clone(),
            line: score.line,
            difference,
            reply: shown.iter().map(|line| line.clipped(LINE_BYTES)).collect(),
        }
    }
}

/// Counts the records of each cause, and keeps examples from the first few kernels that have it.
#[derive(Default)]
pub(crate) struct Causes(BTreeMap<(Outcome, String), Cause>);

impl Causes {
    fn has_room(&self, key: &(Outcome, String)) -> bool {
        match self.0.get(key) {
            Some(known) => (1..CANDIDATES_PER_CAUSE).contains(&known.examples.len()),
            None => self.0.len() < CAUSES_WITH_EXAMPLES,
        }
    }

    /// Whether an example of this ruling may still be kept.
    pub fn wants_example(&self, ruling: &Ruling) -> bool {
        ruling.cause.as_ref().is_some_and(|cause| self.has_room(&(ruling.outcome, cause.clone())))
    }

    pub fn add(&mut self, Scored { score, .. }: &Scored, example: Option<Example>) {
        let Some(cause) = &score.cause else { return };
        let key = (score.verdict, cause.clone());
        let example = example.filter(|_| self.has_room(&key));
        let new = || Cause { verdict: score.verdict.as_str(), cause: cause.clone(), count: 0, examples: Vec::new() };
        let known = self.0.entry(key).or_insert_with(new);
        known.count += 1;
        let is_new = known.examples.iter().all(|earlier| earlier.name != score.name);
        known.examples.extend(example.filter(|_| is_new));
    }

    /// The commonest first.
    pub fn ranked(self) -> Vec<Cause> {
        let mut causes: Vec<Cause> = self.0.into_values().collect();
        causes.sort_by_key(|cause| Reverse(cause.count));
        for Cause { examples, .. } in &mut causes {
            examples.sort_by_key(|example| example.difference.as_ref().map_or(0, |difference| difference.left_out));
            examples.truncate(EXAMPLES_PER_CAUSE);
        }
        causes
    }
}
