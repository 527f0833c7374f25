//! The characters of a name, however they are written: plainly, or as an escape of C, JSON, an assembler or a URL.

use std::ops::Range;

/// × is no letter, and takes two bytes of UTF-8 as most accented letters do. C has no such escape for an ASCII character.
const UNICODE_FILLER: u32 = 0xd7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// A digit, or a letter of a script that puts spaces between words.
    Letter,
    /// A letter of another script, which may stand right beside a name without being part of it.
    Ideograph,
    /// Any other ASCII character, written plainly.
    Sign(u8),
    Other,
}

/// One character.
pub(super) struct Character {
    pub bytes: Range<usize>,
    pub class: Class,
    escape: Option<Escape>,
}

/// The digits that end an escape.
#[derive(Clone, Copy)]
struct Escape {
    digits: usize,
    radix: u32,
    is_unicode: bool,
}

/// The characters of `text`, from the byte `start` on.
pub(super) fn characters(text: &[u8], mut start: usize) -> impl Iterator<Item = Character> {
    std::iter::from_fn(move || {
        let character = (start < text.len()).then(|| character(text, start))?;
        start = character.bytes.end;
        Some(character)
    })
}

fn character(text: &[u8], start: usize) -> Character {
    let rest = &text[start..];
    let plain = |length: usize, class| Character { bytes: start..start + length, class, escape: None };
    let escaped = |prefix: usize, escape: Escape| {
        let digits = rest.get(prefix..prefix + escape.digits)?;
        let value =
            digits.iter().try_fold(0, |sum, &it| Some(sum * escape.radix + char::from(it).to_digit(escape.radix)?))?;
        let class = match value {
            _ if escape.is_unicode => char::from_u32(value).map_or(Class::Other, class_of),
            // One byte of an accented letter.
            0x80.. => Class::Letter,
            _ => Class::Other,
        };
        Some(Character { escape: Some(escape), ..plain(prefix + escape.digits, class) })
    };
    let hex = |digits, is_unicode| Escape { digits, radix: 16, is_unicode };
    match rest[0] {
        b'\\' => {
            // Text that was escaped twice, as C within JSON is, has its backslashes doubled.
            let backslashes = rest.iter().take(4).take_while(|&&byte| byte == b'\\').count();
            let octal = |digits| escaped(backslashes, Escape { digits, radix: 8, is_unicode: false });
            let escape = match rest.get(backslashes) {
                Some(b'u') => escaped(backslashes + 1, hex(4, true)),
                Some(b'U') => escaped(backslashes + 1, hex(8, true)),
                Some(b'x') => escaped(backslashes + 1, hex(2, false)),
                _ => (1..=3).rev().find_map(octal),
            };
            let has_letter = rest.get(backslashes).is_some_and(u8::is_ascii_alphanumeric);
            escape.unwrap_or_else(|| plain(backslashes + usize::from(has_letter), Class::Other))
        }
        // A URL's escape, or a format such as `%s`.
        b'%' if rest.get(1).is_some_and(u8::is_ascii_alphanumeric) => {
            escaped(1, hex(2, false)).unwrap_or_else(|| plain(2, Class::Other))
        }
        byte if byte.is_ascii_alphanumeric() => plain(1, Class::Letter),
        byte if byte.is_ascii() => plain(1, Class::Sign(byte)),
        byte => match rest[..rest.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
            Some(decoded) => plain(decoded.len_utf8(), class_of(decoded)),
            // It is not UTF-8, so it is read as Latin-1.
            None => plain(1, class_of(byte.into())),
        },
    }
}

fn class_of(character: char) -> Class {
    match character {
        // Accents that follow their letter.
        '\u{300}'..='\u{36f}' => Class::Letter,
        _ if !character.is_alphanumeric() => Class::Other,
        // The Latin, Greek and Cyrillic alphabets.
        ..'\u{530}' | '\u{1e00}'..='\u{1fff}' => Class::Letter,
        _ => Class::Ideograph,
    }
}

/// Overwrites a name with `filler`, which is plain in any string or comment.
///
/// An escape stays one of the same kind, with other digits. So the string is still well formed, and every `.size` and
/// offset in a listing still holds.
pub fn blank(name: &mut [u8], filler: u8) {
    for Character { bytes, escape, .. } in characters(name, 0).collect::<Vec<_>>() {
        let Some(Escape { digits, radix, is_unicode }) = escape else {
            name[bytes].fill(filler);
            continue;
        };
        let value = if is_unicode { UNICODE_FILLER } else { filler.into() };
        let written = if radix == 8 { format!("{value:0digits$o}") } else { format!("{value:0digits$x}") };
        name[bytes.end - digits..bytes.end].copy_from_slice(&written.as_bytes()[..digits]);
    }
}
