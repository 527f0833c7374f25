//! Where a text may name a person. The checks report these places, and `warpwave clean --redact` blanks them.

mod email;
mod home;
mod letters;
#[cfg(test)]
mod tests;

pub use email::email_addresses;
pub use home::{HomePath, home_paths};
pub use letters::blank;

/// Bytes in the longest name that is looked at, and in as much of a line as is read for what stands before a name.
const NAME_BYTES: usize = 255;

/// What stands before the byte `at` on its line.
fn line_before(text: &[u8], at: usize) -> &[u8] {
    let before = &text[at.saturating_sub(NAME_BYTES)..at];
    &before[memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..]
}

/// Whether `word` is one of the words in `list`, in any case.
fn is_one_of(word: &[u8], list: &str) -> bool {
    list.split_ascii_whitespace().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}
