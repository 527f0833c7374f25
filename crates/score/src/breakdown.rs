//! The verdicts by kernel length and by opcode class.

use serde::Serialize;
use warpwave_schema::record::Class;

use crate::judge::Outcome;
use crate::judging::Scored;
use crate::statistics::Share;

/// Where each range of kernel lengths starts.
const LENGTHS: [usize; 7] = [0, 25, 50, 100, 200, 500, 1000];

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
