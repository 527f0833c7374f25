//! A cell's text, in parts that a page can draw at once.

use std::borrow::Cow;

use serde::Serialize;
use warpwave_input::InputRow;
use warpwave_schema::ColumnName;

pub(crate) const PART_BYTES: usize = 256 << 10;

/// A cell as the parsers saw it, which is the text that the tables' offsets count in.
#[derive(Default)]
pub(crate) struct CellText<'a> {
    pub text: Cow<'a, str>,
    repairs: Vec<&'static str>,
}

#[derive(Serialize)]
pub(crate) struct CellPart<'a> {
    /// An answer has it as a member too, but may hold it in its own way.
    #[serde(skip)]
    pub text: &'a str,
    start: usize,
    end: usize,
    /// Of the whole cell.
    bytes: usize,
    first_line: usize,
    repairs: &'a [&'static str],
}

impl<'a> CellText<'a> {
    pub fn of(row: &'a InputRow, column: ColumnName) -> Self {
        let Some(bytes) = row.bytes(column) else { return Self::default() };
        let decoded = warpwave_formats::lossy_utf8(bytes);
        let repaired = warpwave_formats::repair(&decoded);
        let repairs = repaired.repairs.iter().map(|repair| repair.description()).collect();
        let text = match repaired.text {
            Cow::Owned(text) => text.into(),
            Cow::Borrowed(_) => decoded,
        };
        Self { text, repairs }
    }

    /// The parts' numbers. The last may be empty, so that the offset just past the text is in one too.
    pub fn parts(&self) -> impl Iterator<Item = usize> + use<> {
        0..=self.text.len() / PART_BYTES
    }

    pub fn part(&self, number: usize) -> CellPart<'_> {
        let (start, end) = (self.start_of(number), self.start_of(number.saturating_add(1)));
        let first_line = memchr::memchr_iter(b'\n', &self.text.as_bytes()[..start]).count() + 1;
        CellPart {
            text: &self.text[start..end],
            start,
            end,
            bytes: self.text.len(),
            first_line,
            repairs: &self.repairs,
        }
    }

    /// A part starts with the first line that begins in its share of the bytes, if one does.
    fn start_of(&self, number: usize) -> usize {
        let from = number.saturating_mul(PART_BYTES).min(self.text.len());
        let Some(before) = from.checked_sub(1) else { return 0 };
        let share = &self.text.as_bytes()[before..(before + PART_BYTES).min(self.text.len())];
        memchr::memchr(b'\n', share).map_or_else(|| self.text.ceil_char_boundary(from), |at| from + at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_make_the_whole_text_with_or_without_line_breaks() {
        for text in ["a line of é\n".repeat(50_000), "€".repeat(200_000), "x".repeat(PART_BYTES)] {
            let cell = CellText { text: text.into(), repairs: Vec::new() };
            let parts: Vec<CellPart> = cell.parts().map(|number| cell.part(number)).collect();
            assert!(parts.len() > 1 && parts.iter().all(|part| part.text.len() < 2 * PART_BYTES));
            assert_eq!(parts.iter().map(|part| part.text).collect::<String>(), cell.text);
            assert_eq!(parts[1].first_line, parts[0].text.matches('\n').count() + 1);
            assert!(parts[0].text.ends_with('\n') || !cell.text.contains('\n'));
        }
    }
}
