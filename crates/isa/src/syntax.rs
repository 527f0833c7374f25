//! What the operand lists of both vendors have in common.

/// One operand or modifier of a list.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    /// Its text.
    pub text: &'a str,
    /// Whether only white space parts it from the item before.
    pub follows_space: bool,
}

/// Splits at the commas and white space that are outside all brackets.
#[inline]
pub fn items(list: &str) -> impl Iterator<Item = Item<'_>> {
    let mut rest = list.trim_ascii();
    let mut follows_space = false;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (text, after) = rest.split_at(item_length(rest));
        let item = Item { text, follows_space };
        let after = after.trim_ascii_start();
        follows_space = !after.starts_with(',');
        rest = after.strip_prefix(',').unwrap_or(after).trim_ascii_start();
        Some(item)
    })
}

fn item_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut depth = 0usize;
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            // sm_5x and sm_6x print a constant as `c[0x0] [0x148]`.
            b' ' if bytes[..at].ends_with(b"]") && bytes.get(at + 1) == Some(&b'[') => {}
            b',' | b' ' | b'\t' if depth == 0 => return at,
            _ => {}
        }
    }
    bytes.len()
}

/// A decimal, `0x` or `0b` integer with an optional minus. One of 64 unsigned bits keeps its bit pattern.
#[inline]
pub fn integer(text: &str) -> Option<i64> {
    let (negative, magnitude) = strip_sign(text, '-');
    let (digits, radix) = match magnitude.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (magnitude, 10),
    };
    if digits.starts_with('+') {
        return None;
    }
    let value = u64::from_str_radix(digits, radix).ok()? as i64;
    Some(if negative { value.wrapping_neg() } else { value })
}

/// A number in decimal notation. Rust's own parser would also take `inf` and `nan`, which are names here.
#[inline]
pub fn decimal(text: &str) -> Option<f64> {
    let (_, magnitude) = strip_sign(text, '-');
    if magnitude.starts_with(|first: char| first.is_ascii_digit()) { text.parse().ok() } else { None }
}

/// The number in a register's name, which is digits and nothing else.
#[inline]
pub fn index<T: std::str::FromStr>(digits: &str) -> Option<T> {
    if digits.starts_with('+') { None } else { digits.parse().ok() }
}

/// Whether `text` starts with `sign`, and the text without it.
#[inline]
pub fn strip_sign(text: &str, sign: char) -> (bool, &str) {
    match text.strip_prefix(sign) {
        Some(rest) => (true, rest),
        None => (false, text),
    }
}

/// What stands between `open` and `close`, if those are the two ends of `text`.
#[inline]
pub fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// The words of a mnemonic. They are a few bytes each, too short for the searcher that `str::split` sets up.
#[inline]
pub fn words(mut text: &str, separator: u8) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let length = text.bytes().position(|byte| byte == separator).unwrap_or(text.len());
        let word = &text[..length];
        text = text.get(length + 1..).unwrap_or("");
        Some(word)
    })
}

/// What stands before and after the first `separator`, which is ASCII, in a text that is as short.
#[inline]
pub fn cut(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

/// All operands but the last, with the comma and space after them, and the last one.
#[inline]
pub fn split_last(list: &str) -> (&str, &str) {
    let last = list[list.bytes().rposition(|byte| byte == b',').map_or(0, |comma| comma + 1)..].trim_ascii_start();
    list.split_at(list.len() - last.len())
}

/// Whether a character can be part of a symbol or a label.
#[inline]
pub fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$')
}

/// The words of an operand list that could be a symbol or a label.
#[inline]
pub fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c| !is_name_part(c)).filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
}
