//! A file's bytes as text.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 that has a byte order mark. The flag tells whether any bytes had to be replaced.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, replaced) = encoding_rs::UTF_8.decode(bytes);
    (text, replaced)
}

/// As [`String::from_utf8_lossy`], which takes several times as long over sound text.
pub fn lossy_utf8(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
