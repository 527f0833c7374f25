//! Lines as slices of their text, and the offsets of such slices.

use std::ops::Range;

use crate::scan::all_positions;

/// The lines of `text`, without their `\n`. A `\r` stays, as white space at the end.
#[inline]
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    line_spans(text).map(|span| &text[span])
}

/// Where those lines are.
#[inline]
pub(crate) fn line_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut start, mut ends) = (0, all_positions(text.as_bytes(), b'\n'));
    std::iter::from_fn(move || {
        let end = ends.next().or_else(|| (start <= text.len()).then_some(text.len()))?;
        Some(std::mem::replace(&mut start, end + 1)..end)
    })
}

/// Where `part`, a slice of `text`, starts in it.
#[inline]
pub fn offset_of(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// How many lines `text` has; the last needs no `\n`.
pub fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(!text.is_empty() && !text.ends_with('\n'))
}

/// Adds each word of `text` to `out`, with one space after it.
pub fn push_words(out: &mut String, mut text: &str) {
    // Half of a SASS listing is the blanks that align its columns, so they are passed eight at a time.
    const BLANKS: [u8; 8] = [b' '; 8];
    loop {
        while text.as_bytes().first_chunk() == Some(&BLANKS) {
            text = &text[BLANKS.len()..];
        }
        text = text.trim_ascii_start();
        if text.is_empty() {
            return;
        }
        let (word, rest) =
            text.split_at(text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len()));
        out.push_str(word);
        out.push(' ');
        text = rest;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_are_what_lies_between_line_feeds_at_any_length() {
        let text = "a\n\nbé\r\n".repeat(9) + &"x".repeat(150) + &"\n".repeat(70);
        for part in (0..=text.len()).flat_map(|cut| [text.get(..cut), text.get(cut..)]).flatten() {
            assert!(super::lines(part).eq(part.split('\n')), "{part:?}");
        }
    }
}
