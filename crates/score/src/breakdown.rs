//! The verdicts by kernel length, by opcode class and by cause, with examples of each cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_schema::record::Class;

use crate::judge::Outcome;
use crate::judging::{Scored, Texts};
use crate::statistics::Share;

/// Where each range of kernel lengths starts.
const LENGTHS: [usize; 7] = [0, 25, 50, 100, 200, 500, 1000];
const EXAMPLES_PER_CAUSE: usize = 3;
/// Only so many causes get examples, and an example shows only so much of each text, which bounds the page.
const CAUSES_WITH_EXAMPLES: usize = 60;
const EXAMPLE_BYTES: usize = 8 << 10;

/// The verdicts of some records.
#[derive(Serialize)]
pub(crate) struct Group {
    label: String,
    /// In the order of [`Outcome::ALL`].
    counts: [usize; Outcome::ALL.len()],
    same: Share,
}

fn group<'a>(label: String, members: impl Iterator<Item = &'a Scored> + Clone) -> Option<Group> {
    let same = Share::of(members.clone().map(|it| (it.row_id, f64::from(it.score.verdict == Outcome::Same))))?;
    let counts = Outcome::ALL.map(|verdict| members.clone().filter(|it| it.score.verdict == verdict).count());
    Some(Group { label, counts, same })
}

pub(crate) fn by_length(scores: &[Scored]) -> Vec<Group> {
    let range = |(place, &least): (usize, &usize)| {
        let end = LENGTHS.get(place + 1);
        let label = end.map_or(format!("{least} or more"), |end| format!("{} to {}", least.max(1), end - 1));
        let lengths = least..end.copied().unwrap_or(usize::MAX);
        let is_within = move |it: &&Scored| it.score.reference_operations.is_some_and(|it| lengths.contains(&it));
        group(label, scores.iter().filter(is_within))
    };
    LENGTHS.iter().enumerate().filter_map(range).collect()
}

/// For each class, the records whose reference has an opcode of it. The hardest class comes first.
pub(crate) fn by_class(scores: &[Scored]) -> Vec<Group> {
    let of_class = |class: Class| group(class.to_string(), scores.iter().filter(move |it| it.classes.contains(&class)));
    let mut groups: Vec<Group> = Class::ALL.into_iter().filter_map(of_class).collect();
    groups.sort_by(|a, b| a.same.share.total_cmp(&b.same.share));
    groups
}

#[derive(Serialize)]
pub(crate) struct Cause {
    verdict: &'static str,
    cause: String,
    count: usize,
    examples: Vec<Example>,
}

#[derive(Serialize)]
struct Example {
    prediction_id: usize,
    /// As text, since JavaScript's numbers are too short for it.
    row_id: String,
    name: Option<String>,
    reason: Option<String>,
    reference: Excerpt,
    prediction: Excerpt,
}

#[derive(Serialize)]
struct Excerpt {
    text: String,
    bytes_left_out: usize,
}

impl Excerpt {
    fn of(text: &str) -> Self {
        let (shown, left_out) = text.split_at(text.floor_char_boundary(EXAMPLE_BYTES));
        Self { text: shown.into(), bytes_left_out: left_out.len() }
    }
}

/// Counts the records of each cause, and keeps the first few.
#[derive(Default)]
pub(crate) struct Examples(BTreeMap<(Outcome, String), Cause>);

impl Examples {
    pub fn offer(&mut self, Scored { row_id, score, .. }: &Scored, texts: Texts) {
        let Some(cause) = &score.cause else { return };
        let has_room = self.0.len() < CAUSES_WITH_EXAMPLES;
        let new = || Cause { verdict: score.verdict.as_str(), cause: cause.clone(), count: 0, examples: Vec::new() };
        let known = self.0.entry((score.verdict, cause.clone())).or_insert_with(new);
        known.count += 1;
        if known.examples.len() < EXAMPLES_PER_CAUSE && (has_room || !known.examples.is_empty()) {
            known.examples.push(Example {
                prediction_id: score.prediction_id,
                row_id: row_id.to_string(),
                name: score.name.clone(),
                reason: score.reason.clone(),
                reference: Excerpt::of(&texts.reference),
                prediction: Excerpt::of(&texts.prediction),
            });
        }
    }

    /// The commonest cause first.
    pub fn by_cause(self) -> Vec<Cause> {
        let mut causes: Vec<Cause> = self.0.into_values().collect();
        causes.sort_by_key(|cause| Reverse(cause.count));
        causes
    }
}
