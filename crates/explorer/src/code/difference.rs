//! The lines in which two texts differ.

use std::borrow::Cow;

use imara_diff::{Algorithm, Diff, InternedInput};
use serde::Serialize;

/// What two texts do not share, side by side.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    name: &'static str,
    removed: usize,
    added: usize,
    /// Runs of changes that lie close together, with the lines around them.
    hunks: Vec<Hunk>,
    /// Changed lines that are in no hunk.
    pub left_out: usize,
    /// What the lines were compared without, if a reader must be told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignoring: Option<&'static str>,
}

/// One line of a text that is compared.
#[derive(Clone, Debug, Serialize)]
pub struct TextLine<'a> {
    /// Its number in its file, from 1.
    pub number: usize,
    /// What is shown.
    pub text: Cow<'a, str>,
    /// What is compared, if that is not `text`.
    #[serde(skip)]
    pub key: Option<String>,
}

/// How much of a difference is shown.
#[derive(Clone, Copy)]
pub struct Room {
    /// Unchanged rows on either side of a change.
    pub context_rows: usize,
    /// Rows in all.
    pub rows: usize,
    /// Bytes of text in all.
    pub bytes: usize,
    /// A line of the second text. If it is among those compared, only the rows around it are shown.
    pub focus: Option<usize>,
}

/// For two copies, which a reader wants to see whole.
const AMPLE_ROOM: Room = Room { context_rows: 3, rows: usize::MAX, bytes: 200_000, focus: None };

/// Some rows, by columns. A row has a line of either text or of both.
#[derive(Clone, Debug, Default, Serialize)]
struct Hunk {
    /// The numbers of the first text's lines.
    before: Vec<Option<usize>>,
    after: Vec<Option<usize>>,
    is_changed: Vec<bool>,
    /// The lines of one row after another, each with a line feed after it.
    text: String,
}

/// One row of a difference.
struct Facing<'l> {
    before: Option<&'l TextLine<'l>>,
    after: Option<&'l TextLine<'l>>,
    is_changed: bool,
}

impl<'a> TextLine<'a> {
    /// The lines of a text whose first has the number `first`.
    pub fn all(text: &'a str, first: usize) -> impl Iterator<Item = Self> {
        (first..).zip(text.lines()).map(|(number, text)| Self { number, text: text.into(), key: None })
    }

    /// A copy that is cut after `most_bytes`.
    pub fn clipped(&self, most_bytes: usize) -> TextLine<'static> {
        TextLine { number: self.number, text: self.clipped_text(most_bytes).concat().into(), key: None }
    }

    fn clipped_text(&self, most_bytes: usize) -> [&str; 2] {
        let (kept, rest) = self.text.split_at(self.text.floor_char_boundary(most_bytes));
        [kept, if rest.is_empty() { "" } else { "…" }]
    }
}

impl Hunk {
    fn push(&mut self, row: &Facing, line_bytes: usize) {
        self.before.push(row.before.map(|line| line.number));
        self.after.push(row.after.map(|line| line.number));
        self.is_changed.push(row.is_changed);
        for line in row.lines() {
            self.text.extend(line.clipped_text(line_bytes));
            self.text.push('\n');
        }
    }
}

impl Facing<'_> {
    fn lines(&self) -> impl Iterator<Item = &TextLine<'_>> {
        self.before.into_iter().chain(self.after)
    }
}

impl Difference {
    pub(crate) fn between(name: &'static str, before: &str, after: &str) -> Self {
        let are_equal = before == after;
        let [before, after] =
            [before, after].map(|text| Vec::from_iter(TextLine::all(if are_equal { "" } else { text }, 1)));
        Self::of_lines(name, &before, &after, AMPLE_ROOM)
    }

    /// Compares two texts, and keeps as many of the first changes as there is room for.
    pub fn of_lines(name: &'static str, before: &[TextLine], after: &[TextLine], room: Room) -> Self {
        let all = facing(before, after);
        let focus =
            room.focus.and_then(|line| all.iter().position(|row| row.after.is_some_and(|it| it.number == line)));
        let is_wanted = |&at: &usize| {
            let near = at.saturating_sub(room.context_rows)..all.len().min(at + room.context_rows + 1);
            focus.map_or_else(|| all[near.clone()].iter().any(|row| row.is_changed), |focus| near.contains(&focus))
        };
        // One long line must leave room for its twin.
        let line_bytes = room.bytes / (4 * room.context_rows + 2);
        let mut bytes = 0;
        let fits = |&at: &usize| {
            bytes += all[at].lines().map(|line| line.text.len().min(line_bytes)).sum::<usize>();
            bytes <= room.bytes
        };
        let shown: Vec<usize> = (0..all.len()).filter(is_wanted).take(room.rows).take_while(fits).collect();
        let hunk = |run: &[usize]| {
            let mut hunk = Hunk::default();
            run.iter().for_each(|&at| hunk.push(&all[at], line_bytes));
            hunk
        };
        let hunks = shown.chunk_by(|a, b| a + 1 == *b).map(hunk).collect();
        let changed = || all.iter().filter(|row| row.is_changed);
        let removed = changed().filter(|row| row.before.is_some()).count();
        let added = changed().filter(|row| row.after.is_some()).count();
        let changes_shown: usize =
            shown.iter().filter(|&&at| all[at].is_changed).map(|&at| all[at].lines().count()).sum();
        Self { name, removed, added, hunks, left_out: removed + added - changes_shown, ignoring: None }
    }

    /// Whether it shows this line of the second text.
    pub fn shows(&self, line: usize) -> bool {
        self.hunks.iter().any(|hunk| hunk.after.contains(&Some(line)))
    }

    /// Whether it shows no line.
    pub fn is_empty(&self) -> bool {
        self.hunks.is_empty()
    }
}

/// All lines of both texts, each beside the one that it is or replaces.
fn facing<'l>(before: &'l [TextLine], after: &'l [TextLine]) -> Vec<Facing<'l>> {
    let keys = |lines: &'l [TextLine]| lines.iter().map(|line| line.key.as_deref().unwrap_or(&line.text));
    let mut input = InternedInput::default();
    input.update_before(keys(before));
    input.update_after(keys(after));
    let diff = Diff::compute(Algorithm::Histogram, &input);
    let (mut before, mut after) = ((0..).zip(before).peekable(), (0..).zip(after).peekable());
    let next_row = || {
        let removed = before.next_if(|&(at, _)| diff.is_removed(at));
        let added = after.next_if(|&(at, _)| diff.is_added(at));
        let is_changed = removed.is_some() || added.is_some();
        let (left, right) = if is_changed { (removed, added) } else { (Some(before.next()?), after.next()) };
        Some(Facing { before: left.map(|(_, line)| line), after: right.map(|(_, line)| line), is_changed })
    };
    std::iter::from_fn(next_row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(lines: usize, word: &str) -> String {
        (1..=lines).map(|line| format!("{word}{line}\n")).collect()
    }

    /// Each row as `BEFORE=AFTER`, or with `/` if it is changed.
    fn numbers(hunk: &Hunk) -> String {
        let number = |line: Option<usize>| line.map_or(String::new(), |number| number.to_string());
        let row = |at: usize| {
            format!(
                "{}{}{}",
                number(hunk.before[at]),
                if hunk.is_changed[at] { "/" } else { "=" },
                number(hunk.after[at])
            )
        };
        Vec::from_iter((0..hunk.before.len()).map(row)).join(" ")
    }

    #[test]
    fn a_change_comes_with_its_line_numbers_and_context() {
        let before = numbered(30, "");
        let after = format!("new\n{}", before.replace("\n20\n", "\ntwenty\n"));
        let difference = Difference::between("text", &before, &after);
        let hunks = Vec::from_iter(difference.hunks.iter().map(numbers));
        assert_eq!(hunks, ["/1 1=2 2=3 3=4", "17=18 18=19 19=20 20/21 21=22 22=23 23=24"]);
        assert_eq!(difference.hunks[0].text, "new\n1\n1\n2\n2\n3\n3\n");
        assert_eq!([difference.removed, difference.added, difference.left_out], [1, 2, 0]);
        assert!(Difference::between("text", &before, &before).is_empty());
    }

    #[test]
    fn a_line_in_focus_is_shown_however_late_it_comes() {
        let texts = [numbered(900, "a"), numbered(900, "b")];
        let [before, after] = texts.each_ref().map(|text| Vec::from_iter(TextLine::all(text, 1)));
        let room = Room { context_rows: 1, rows: 5, bytes: 1000, focus: Some(700) };
        assert_eq!(numbers(&Difference::of_lines("text", &before, &after, room).hunks[0]), "699/699 700/700 701/701");
    }

    #[test]
    fn a_long_difference_says_how_much_is_left_out() {
        let difference = Difference::between("text", &numbered(50_000, "a"), &numbered(50_000, "b"));
        assert!(difference.hunks[0].before.len() > 1000);
        assert_eq!(2 * difference.hunks[0].before.len() + difference.left_out, 100_000);
    }
}
