//! Lines as slices of their text, and the offsets of such slices.

use crate::scan::find_any;

/// The lines of `text`, without their `\n`. A `\r` stays, as white space at the end.
#[inline]
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = (start <= text.len()).then(|| find_any(text.as_bytes(), start, [b'\n']))?;
        Some(&text[std::mem::replace(&mut start, end + 1)..end])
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
