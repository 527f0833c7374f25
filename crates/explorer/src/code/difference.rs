//! The lines in which two texts differ.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use serde::Serialize;

const CONTEXT_LINES: usize = 3;
/// Changed lines are shown until they have this much text.
const MOST_BYTES: usize = 200_000;

#[derive(Serialize)]
pub(crate) struct Difference {
    name: &'static str,
    removed: usize,
    added: usize,
    hunks: Vec<Hunk>,
    /// Changed lines that are in no hunk.
    left_out: usize,
}

/// Changes that lie close together, with the lines around them. Lines count from 1.
#[derive(Serialize)]
struct Hunk {
    before_line: usize,
    after_line: usize,
    runs: Vec<Run>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Run {
    Same { same: Vec<String> },
    Changed { before: Vec<String>, after: Vec<String> },
}

struct Change {
    before: Range<usize>,
    after: Range<usize>,
}

impl Difference {
    pub fn between(name: &'static str, before: &str, after: &str) -> Self {
        let mut changes = changes(before, after);
        let (before, after): (Vec<&str>, Vec<&str>) = (before.lines().collect(), after.lines().collect());
        let removed = changes.iter().map(|change| change.before.len()).sum();
        let added = changes.iter().map(|change| change.after.len()).sum();

        let mut room = MOST_BYTES;
        changes.retain_mut(|change| {
            if room == 0 {
                return false;
            }
            let taken = [(&mut change.before, &before), (&mut change.after, &after)].map(|(range, lines)| {
                let (count, bytes) = fitting(&lines[range.clone()], room.div_ceil(2));
                let is_whole = count == range.len();
                range.end = range.start + count;
                if is_whole { bytes } else { room }
            });
            room = room.saturating_sub(taken.iter().sum());
            true
        });
        let shown: usize = changes.iter().map(|change| change.before.len() + change.after.len()).sum();
        let left_out = removed + added - shown;

        let are_close = |first: &Change, next: &Change| next.before.start - first.before.end <= 2 * CONTEXT_LINES;
        let mut hunks: Vec<Hunk> = changes.chunk_by(are_close).map(|close| Hunk::of(close, &before, &after)).collect();
        // What follows the last change that is shown may be a change too, so it is no context.
        if left_out > 0 {
            hunks.last_mut().and_then(|last| last.runs.pop());
        }
        Self { name, removed, added, hunks, left_out }
    }
}

fn changes(before: &str, after: &str) -> Vec<Change> {
    let input = InternedInput::new(before, after);
    let lines = |range: Range<u32>| range.start as usize..range.end as usize;
    let diff = Diff::compute(Algorithm::Histogram, &input);
    diff.hunks().map(|hunk| Change { before: lines(hunk.before), after: lines(hunk.after) }).collect()
}

/// How many of the first lines fit into `room` bytes, and what they take.
fn fitting(lines: &[&str], room: usize) -> (usize, usize) {
    let sums = lines.iter().scan(0, |sum, line| {
        *sum += line.len() + 1;
        Some(*sum)
    });
    sums.take_while(|&sum| sum <= room).fold((0, 0), |(count, _), sum| (count + 1, sum))
}

impl Hunk {
    fn of(changes: &[Change], before: &[&str], after: &[&str]) -> Self {
        let owned = |lines: &[&str]| lines.iter().map(|&line| line.to_owned()).collect();
        let lead = changes[0].before.start.min(CONTEXT_LINES);
        let mut done = changes[0].before.start - lead;
        let (before_line, after_line) = (done + 1, changes[0].after.start - lead + 1);
        let mut runs = Vec::new();
        for change in changes {
            runs.push(Run::Same { same: owned(&before[done..change.before.start]) });
            runs.push(Run::Changed {
                before: owned(&before[change.before.clone()]),
                after: owned(&after[change.after.clone()]),
            });
            done = change.before.end;
        }
        runs.push(Run::Same { same: owned(&before[done..before.len().min(done + CONTEXT_LINES)]) });
        Self { before_line, after_line, runs }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn numbered(lines: usize, word: &str) -> String {
        (1..=lines).map(|line| format!("{word}{line}\n")).collect()
    }

    #[test]
    fn a_change_comes_with_its_line_numbers_and_context() {
        let before = numbered(30, "");
        let after = format!("new\n{}", before.replace("\n20\n", "\ntwenty\n"));
        let difference = json!(Difference::between("text", &before, &after));
        let runs = [
            json!({"same": ["17", "18", "19"]}),
            json!({"before": ["20"], "after": ["twenty"]}),
            json!({"same": ["21", "22", "23"]}),
        ];
        assert_eq!(difference["hunks"][1], json!({"before_line": 17, "after_line": 18, "runs": runs}));
        assert_eq!(["removed", "added", "left_out"].map(|count| difference[count].as_u64()), [1, 2, 0].map(Some));
        assert!(Difference::between("text", &before, &before).hunks.is_empty());
    }

    #[test]
    fn a_long_difference_says_how_much_is_left_out() {
        let difference = Difference::between("text", &numbered(50_000, "a"), &numbered(50_000, "b"));
        let Some(Run::Changed { before, after }) = difference.hunks[0].runs.last() else { panic!("no change is last") };
        assert!(before.len() > 1000 && after.len() > 1000);
        assert_eq!(before.len() + after.len() + difference.left_out, 100_000);
    }
}
