//! The few byte-level steps that the listing readers spend their time in.

/// The first position at or after `at` that is not a space or a tab.
#[inline]
pub(crate) fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    loop {
        // Listings pad their columns with long runs of spaces, so take eight at a time.
        while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk::<8>) {
            let others = u64::from_le_bytes(*chunk) ^ u64::from_le_bytes([b' '; 8]);
            if others != 0 {
                at += others.trailing_zeros() as usize / 8;
                break;
            }
            at += 8;
        }
        match bytes.get(at) {
            Some(b' ' | b'\t' | b'\r') => at += 1,
            _ => return at,
        }
    }
}

/// The first position at or after `at` whose byte `keep` refuses.
#[inline]
pub(crate) fn skip_while(bytes: &[u8], at: usize, keep: impl Fn(u8) -> bool) -> usize {
    at + bytes[at..].iter().position(|&byte| !keep(byte)).unwrap_or(bytes.len() - at)
}

/// The position of the `\n` that ends the line at `at`, or the end of the text.
#[inline]
pub(crate) fn line_end(bytes: &[u8], at: usize) -> usize {
    match bytes.get(at) {
        Some(b'\n') | None => at,
        _ => memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length),
    }
}

/// `end`, moved back over white space but not past `start`.
#[inline]
pub(crate) fn trim_back(bytes: &[u8], start: usize, end: usize) -> usize {
    start + bytes[start..end].trim_ascii_end().len()
}

/// A text's first word, and the rest without white space in front.
#[inline]
pub(crate) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(skip_while(text.as_bytes(), 0, |byte| byte > b' '));
    (word, rest.trim_ascii_start())
}

/// The value of hexadecimal digits, if that is all there is and it fits.
#[inline]
pub(crate) fn hex(digits: &[u8]) -> Option<u64> {
    const VALUES: [u8; 256] = {
        let mut values = [0xff; 256];
        let mut digit = 0;
        while digit < 16 {
            values[b"0123456789abcdef"[digit] as usize] = digit as u8;
            values[b"0123456789ABCDEF"[digit] as usize] = digit as u8;
            digit += 1;
        }
        values
    };
    let (mut value, mut seen) = (0u64, 0);
    for &digit in digits {
        seen |= VALUES[usize::from(digit)];
        value = value << 4 | u64::from(VALUES[usize::from(digit)] & 15);
    }
    (seen < 16 && (1..=16).contains(&digits.len())).then_some(value)
}

/// A decimal or `0x` number.
pub(crate) fn number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => hex(digits.as_bytes()),
        None => text.parse().ok(),
    }
}
