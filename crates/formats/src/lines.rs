//! Lines as slices of their text, and the offsets of such slices.

use crate::scan::{all_positions, bits_of, bits_of_stops};

/// The lines of `text`, without their `\n`. A `\r` stays, as white space at the end.
#[inline]
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let (mut start, mut ends) = (0, all_positions(text.as_bytes(), b'\n'));
    std::iter::from_fn(move || {
        let end = ends.next().or_else(|| (start <= text.len()).then_some(text.len()))?;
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
    // A sum of bytes takes a few vector instructions for each stretch.
    let line_ends = |stretch: &[u8]| stretch.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    let (stretches, rest) = text.as_bytes().as_chunks::<240>();
    stretches.iter().map(|stretch| usize::from(line_ends(stretch))).sum::<usize>()
        + usize::from(line_ends(rest))
        + usize::from(!text.is_empty() && !text.ends_with('\n'))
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
        let (words, rest) = text.split_at(singly_spaced_length(text.as_bytes()));
        out.push_str(words);
        out.push(' ');
        text = rest;
    }
}

/// The length of the words that start `text` and have just one space between each two.
fn singly_spaced_length(text: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let mut start = 0;
    while let Some(block) = text[start..].first_chunk::<BLOCK>() {
        let controls = bits_of_stops(block, []);
        let blanks = controls | bits_of(block, b' ');
        let suspects = controls | (blanks & (blanks >> 1));
        // The last byte is looked at again, with the one that follows it.
        start += (suspects.trailing_zeros() as usize).min(BLOCK - 1);
        if suspects != 0 {
            break;
        }
    }
    let is_lone_space = |at: usize| text[at] == b' ' && text.get(at + 1).is_some_and(|it| !it.is_ascii_whitespace());
    (start..text.len()).find(|&at| text[at].is_ascii_whitespace() && !is_lone_space(at)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_get_one_space_each_wherever_the_blanks_fall() {
        let text = "\tv_add_f32 v0, v1,  é\x01 x \t; a b c d e f g \r\n          last word ";
        for part in (0..=text.len()).flat_map(|cut| [text.get(..cut), text.get(cut..)]).flatten() {
            let mut pushed = String::new();
            super::push_words(&mut pushed, part);
            assert_eq!(pushed, part.split_ascii_whitespace().flat_map(|word| [word, " "]).collect::<String>());
        }
    }

    #[test]
    fn lines_are_what_lies_between_line_feeds_at_any_length() {
        let text = "a\n\nbé\r\n".repeat(9) + &"x".repeat(150) + &"\n".repeat(70);
        for part in (0..=text.len()).flat_map(|cut| [text.get(..cut), text.get(cut..)]).flatten() {
            assert!(super::lines(part).eq(part.split('\n')), "{part:?}");
            assert_eq!(super::count_lines(part), part.lines().count());
        }
    }
}
