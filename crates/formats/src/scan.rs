//! The few byte-level steps that the listing readers spend their time in.
//!
//! A listing's fields are a few bytes long, too short to pay for a call to `memchr`, so these searches are inlined
//! and take sixteen bytes at a time.

use std::ops::Range;

use wide::u8x16;

/// The first position at or after `at` for which `stops` sets a bit, or the end of the text.
#[inline(always)]
fn search(bytes: &[u8], mut at: usize, stops: impl Fn(u8x16) -> u32) -> usize {
    let mut rest = &bytes[at..];
    while let Some((chunk, after)) = rest.split_first_chunk::<16>() {
        let found = stops(u8x16::from_array(*chunk));
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        (at, rest) = (at + 16, after);
    }
    at + rest.len().min(stops(padded(rest)).trailing_zeros() as usize)
}

/// The same, but the first `BYTES` are all looked at, which costs less than a loop whose end cannot be foreseen.
#[inline(always)]
fn search_ahead<const BYTES: usize>(bytes: &[u8], at: usize, stops: impl Fn(u8x16) -> u32) -> usize {
    match bytes[at..].first_chunk::<BYTES>().map_or(0, |block| marked(block, &stops)) {
        0 => search(bytes, at, stops),
        found => at + found.trailing_zeros() as usize,
    }
}

/// The bits that `marks` sets for a block of 16, 32, 48 or 64 bytes.
#[inline(always)]
fn marked(block: &[u8], marks: impl Fn(u8x16) -> u32) -> u64 {
    block.as_chunks().0.iter().rfold(0, |bits, &chunk| (bits << 16) | u64::from(marks(u8x16::from_array(chunk))))
}

/// Fewer than sixteen bytes, with zeros after them. Their two ends are read, which may overlap.
#[inline(never)]
fn padded(short: &[u8]) -> u8x16 {
    fn ends<const N: usize>(short: &[u8], word: impl Fn([u8; N]) -> u128) -> Option<u128> {
        Some(word(*short.first_chunk()?) | (word(*short.last_chunk()?) << (8 * (short.len() - N))))
    }
    let bits = ends(short, |bytes| u64::from_le_bytes(bytes).into())
        .or_else(|| ends(short, |bytes| u32::from_le_bytes(bytes).into()))
        .unwrap_or_else(|| short.iter().rfold(0, |bits, &byte| (bits << 8) | u128::from(byte)));
    u8x16::from_array(bits.to_le_bytes())
}

#[inline(always)]
fn any_of<const N: usize>(chunk: u8x16, set: [u8; N]) -> u8x16 {
    set.into_iter().fold(u8x16::ZERO, |found, byte| found | chunk.simd_eq(u8x16::splat(byte)))
}

/// The first position at or after `at` of a byte in `set`, or the end of the text.
#[inline(always)]
pub(crate) fn find_any<const N: usize>(bytes: &[u8], at: usize, set: [u8; N]) -> usize {
    search(bytes, at, |chunk| any_of(chunk, set).to_bitmask())
}

/// The same, for a byte that is most often more than sixteen away.
#[inline(always)]
pub(crate) fn find_far<const N: usize>(bytes: &[u8], at: usize, set: [u8; N]) -> usize {
    search_ahead::<48>(bytes, at, |chunk| any_of(chunk, set).to_bitmask())
}

/// A bit for each `byte` in `block`.
#[inline(always)]
pub(crate) fn bits_of(block: &[u8], byte: u8) -> u64 {
    marked(block, |chunk| any_of(chunk, [byte]).to_bitmask())
}

/// A bit for each byte in `block` that is a control character or in `set`.
#[inline(always)]
pub(crate) fn bits_of_stops<const N: usize>(block: &[u8], set: [u8; N]) -> u64 {
    marked(block, |chunk| (chunk.min(u8x16::splat(b' ' - 1)).simd_eq(chunk) | any_of(chunk, set)).to_bitmask())
}

/// Whether `bytes` are sixteen spaces or more, and nothing else.
#[inline(always)]
pub(crate) fn is_long_blank(bytes: &[u8]) -> bool {
    let Some(last) = bytes.last_chunk() else { return false };
    let is_space = |&chunk: &[u8; 16]| any_of(u8x16::from_array(chunk), [b' ']);
    bytes.as_chunks().0.iter().fold(is_space(last), |all, chunk| all & is_space(chunk)).to_bitmask() == 0xffff
}

/// How many of the first `N` bytes are spaces, before any other byte. `None` if there are not that many bytes.
#[inline(always)]
pub(crate) fn leading_spaces<const N: usize>(bytes: &[u8]) -> Option<usize> {
    Some(bits_of(bytes.first_chunk::<N>()?, b' ').trailing_ones() as usize)
}

/// A bit for each `byte` among the 64 bytes from `at`.
#[inline(always)]
pub(crate) fn positions(bytes: &[u8], at: usize, byte: u8) -> u64 {
    let rest = &bytes[at..];
    let Some(block) = rest.first_chunk::<64>() else {
        return rest.iter().rev().fold(0, |bits, &next| (bits << 1) | u64::from(next == byte));
    };
    bits_of(block, byte)
}

/// The positions of `byte`. They are found a block at a time, so that finding one does not wait for the one before.
#[inline]
pub(crate) fn all_positions(bytes: &[u8], byte: u8) -> impl Iterator<Item = usize> {
    let (mut block, mut found) = (0, positions(bytes, 0, byte));
    std::iter::from_fn(move || {
        while found == 0 {
            if block + 64 >= bytes.len() {
                return None;
            }
            block += 64;
            found = positions(bytes, block, byte);
        }
        let at = block + found.trailing_zeros() as usize;
        found &= found - 1;
        Some(at)
    })
}

/// The end of the word at `at`: white space, a control character or a byte in `set`.
#[inline(always)]
pub(crate) fn word_end<const N: usize>(bytes: &[u8], at: usize, set: [u8; N]) -> usize {
    search(bytes, at, |chunk| ends_word(chunk, set))
}

/// The same, for a word that is often longer than sixteen bytes.
#[inline(always)]
pub(crate) fn long_word_end<const N: usize>(bytes: &[u8], at: usize, set: [u8; N]) -> usize {
    search_ahead::<32>(bytes, at, |chunk| ends_word(chunk, set))
}

#[inline(always)]
fn ends_word<const N: usize>(chunk: u8x16, set: [u8; N]) -> u32 {
    (chunk.min(u8x16::splat(b' ')).simd_eq(chunk) | any_of(chunk, set)).to_bitmask()
}

/// The end of the ASCII letters, digits and underscores at `at`.
#[inline(always)]
pub(crate) fn name_end(bytes: &[u8], at: usize) -> usize {
    let within = |chunk: u8x16, low, high| chunk.max(u8x16::splat(low)).min(u8x16::splat(high)).simd_eq(chunk);
    search(bytes, at, |chunk| {
        let letters = within(chunk | u8x16::splat(0x20), b'a', b'z');
        (letters | within(chunk, b'0', b'9') | any_of(chunk, [b'_'])).to_bitmask() ^ 0xffff
    })
}

/// The first position at or after `at` that is no space, tab or carriage return.
#[inline(always)]
pub(crate) fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at = search(bytes, at, |chunk| any_of(chunk, [b' ']).to_bitmask() ^ 0xffff);
        match bytes.get(at) {
            Some(b'\t' | b'\r') => at += 1,
            _ => return at,
        }
    }
}

/// The same, where there is most often one space.
#[inline(always)]
pub(crate) fn skip_one_blank(bytes: &[u8], at: usize) -> usize {
    if let [b' ', b'!'..=u8::MAX, ..] = bytes[at..] { at + 1 } else { skip_blanks(bytes, at) }
}

/// The first position at or after `at` whose byte `keep` refuses.
#[inline]
pub(crate) fn skip_while(bytes: &[u8], at: usize, keep: impl Fn(u8) -> bool) -> usize {
    at + bytes[at..].iter().position(|&byte| !keep(byte)).unwrap_or(bytes.len() - at)
}

/// The position of the `\n` that ends the line at `at`, or the end of the text.
#[inline(always)]
pub(crate) fn line_end(bytes: &[u8], at: usize) -> usize {
    if bytes.get(at) == Some(&b'\n') { at } else { find_any(bytes, at, [b'\n']) }
}

/// `&text[range]`, which the compiler does not inline in a reader's long loop.
#[inline(always)]
pub(crate) fn cut(text: &str, range: Range<usize>) -> &str {
    text.split_at(range.end).0.split_at(range.start).1
}

/// `end`, moved back over white space but not past `start`.
#[inline]
pub(crate) fn trim_back(bytes: &[u8], start: usize, end: usize) -> usize {
    start + bytes[start..end].trim_ascii_end().len()
}

/// A text's first word, and the rest without white space or control characters in front.
#[inline]
pub(crate) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(skip_while(text.as_bytes(), 0, |byte| byte > b' '));
    (word, &rest[skip_while(rest.as_bytes(), 0, |byte| byte <= b' ')..])
}

/// The value of each hexadecimal digit, and -1 for any other byte.
static HEX_DIGITS: [i8; 256] = {
    let mut values = [-1; 256];
    let mut digit = 0;
    while digit < 16 {
        values[b"0123456789abcdef"[digit] as usize] = digit as i8;
        values[b"0123456789ABCDEF"[digit] as usize] = digit as i8;
        digit += 1;
    }
    values
};

/// The value of hexadecimal digits, if that is all there is and it fits.
#[inline]
pub(crate) fn hex(digits: &[u8]) -> Option<u64> {
    // A byte that is no digit sets all bits, and so the sign.
    let value = digits.iter().fold(0, |value: i128, &digit| (value << 4) | i128::from(HEX_DIGITS[usize::from(digit)]));
    value.try_into().ok().filter(|_| (1..=16).contains(&digits.len()))
}

/// The same for a few digits.
#[inline(always)]
pub(crate) fn short_hex<const N: usize>(digits: &[u8; N]) -> Option<u32> {
    const { assert!(N < 8) };
    digits.iter().fold(0, |value, &digit| (value << 4) | i32::from(HEX_DIGITS[usize::from(digit)])).try_into().ok()
}

/// A decimal or `0x` number.
pub(crate) fn number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => hex(digits.as_bytes()),
        None => text.parse().ok(),
    }
}

/// A table that tells whether a byte is one of `bytes`, without a branch.
pub(crate) const fn byte_set(mut bytes: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [first, rest @ ..] = bytes {
        table[*first as usize] = true;
        bytes = rest;
    }
    table
}
