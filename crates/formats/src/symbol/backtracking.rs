//! Keeps the demangler's time in bounds. When it fails inside a local name (`Z`), or inside the template arguments
//! of a substitution (`S_I`, `St4pairI`), it reads that again another way, so a malformed nest of them takes exponential time.

use std::borrow::Cow;

/// The most doublings that a symbol may be able to cause.
const DOUBLINGS: usize = 16;

fn doublings(symbol: &str) -> usize {
    let bytes = symbol.as_bytes();
    let is_id = |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_uppercase();
    let at = |index: usize| match bytes[index..] {
        [b'Z', b'0'..=b'9' | b'N' | b'Z' | b'L' | b'S' | b'a'..=b'z', ..] => 2,
        [b'S', b't', ..] | [b'S', b'a'..=b'z', b'I', ..] if bytes[index - 1] != b'N' => 1,
        [b'S', ..] if bytes[index - 1] != b'N' => {
            let id = bytes[index + 1..].iter().take(8).take_while(|byte| is_id(byte)).count();
            usize::from(bytes[index + 1 + id..].starts_with(b"_I"))
        }
        _ => 0,
    };
    (2..bytes.len()).map(at).sum()
}

/// The bytes of the length-prefixed name that starts `text`.
fn name_length(text: &str) -> Option<usize> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    Some(digits + usize::from(text[..digits].parse::<u16>().ok()?))
}

/// `symbol` with each `S_I…E` written as `NS_I…EE`, which means the same and is read once.
fn nested(symbol: &str) -> Option<String> {
    let mut out = String::from("_Z");
    // For each open group, whether an `N` was put before it.
    let (mut rest, mut open, mut wraps, mut last) = (symbol.get(2..)?, Vec::new(), false, "");
    while !rest.is_empty() {
        let length = match rest.as_bytes() {
            [b'0'..=b'9', ..] => name_length(rest)?,
            [b'S', b't', b'0'..=b'9', ..] => 2 + name_length(&rest[2..])?,
            [b'S' | b'D' | b'T', b'a'..=b'z', ..] => 2,
            [b'S' | b'T' | b'A', ..] => rest.find('_')? + 1,
            [b'L', b'a'..=b'z', ..] => rest.find('E')? + 1,
            _ => 1,
        };
        let token;
        (token, rest) = rest.split_at_checked(length)?;
        match token {
            "I" | "N" | "J" | "F" | "X" | "Z" => open.push(std::mem::take(&mut wraps)),
            "E" if open.pop() == Some(true) => out.push('E'),
            _ if token.starts_with('S') && rest.starts_with('I') && last != "N" => {
                out.push('N');
                wraps = true;
            }
            _ => {}
        }
        out.push_str(token);
        last = token;
    }
    Some(out)
}

/// `symbol`, or another spelling of it, if that is safe to demangle.
pub(super) fn bounded(symbol: &str) -> Option<Cow<'_, str>> {
    if doublings(symbol) <= DOUBLINGS {
        return Some(symbol.into());
    }
    nested(symbol).filter(|nested| doublings(nested) <= DOUBLINGS).map(Cow::Owned)
}
