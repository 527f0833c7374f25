//! Undoes what copying from a web page does to a listing.
//!
//! Every repair keeps the text's length and where each line starts, so offsets still index the original.

mod one_line;

use std::borrow::Cow;

use crate::amdgcn::is_mnemonic;
use crate::kind::{Kind, detect, marker, without_gutter};
use crate::lines::{lines, offset_of};
use crate::scan::{skip_while, split_word};

/// One thing that was wrong with a pasted text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    /// Its lines ended in a carriage return alone.
    CarriageReturns,
    /// It had the no-break spaces that web pages indent with.
    NoBreakSpaces,
    /// Line numbers stood beside or above it.
    Gutter,
    /// Text of the page stood around it.
    PageText,
    /// Its line breaks were lost.
    OneLine,
}

impl Repair {
    /// What was done, for a finding.
    pub const fn description(self) -> &'static str {
        match self {
            Self::CarriageReturns => "carriage returns were read as line breaks",
            Self::NoBreakSpaces => "no-break spaces were read as spaces",
            Self::Gutter => "line numbers were ignored",
            Self::PageText => "text around the listing was ignored",
            Self::OneLine => "the text is on one line, so its line breaks were inferred",
        }
    }
}

/// A text that is ready for its parser.
#[derive(Debug)]
pub struct Repaired<'a> {
    /// The text, of the same length as the original.
    pub text: Cow<'a, str>,
    /// What it is.
    pub kind: Option<Kind>,
    /// What was wrong with it.
    pub repairs: Vec<Repair>,
}

/// Tells what `text` is, and repairs it if it was pasted. Sound text is not copied.
pub fn repair(text: &str) -> Repaired<'_> {
    let spaced = with_plain_spaces(text);
    let kind = detect(spaced.as_deref().unwrap_or(text));
    // A source's lexer knows no-break spaces, and its strings must stay as they are.
    let mut repaired = match spaced.filter(|_| kind != Some(Kind::Source)) {
        Some(spaced) => Repaired { text: Cow::Owned(spaced), kind, repairs: vec![Repair::NoBreakSpaces] },
        None => Repaired { text: Cow::Borrowed(text), kind, repairs: Vec::new() },
    };
    let Some(kind) = kind.filter(|&kind| kind != Kind::ToolMessage) else { return repaired };
    repaired.overwrite(Repair::CarriageReturns, b'\n', carriage_returns);
    repaired.overwrite(Repair::Gutter, b' ', gutter);
    if kind != Kind::Source {
        repaired.overwrite(Repair::PageText, b' ', page_text);
    }
    match kind {
        Kind::Sass => repaired.overwrite(Repair::OneLine, b'\n', one_line::sass_breaks),
        Kind::Amdgcn => repaired.overwrite(Repair::OneLine, b'\n', one_line::amdgcn_breaks),
        // These parsers go by statements, and need no line breaks.
        _ if text.len() > 200 && !text.trim_ascii().contains('\n') => repaired.repairs.push(Repair::OneLine),
        _ => {}
    }
    repaired
}

impl Repaired<'_> {
    fn overwrite(&mut self, repair: Repair, filler: u8, find: impl Fn(&str) -> Vec<&str>) {
        let parts = find(&self.text);
        if parts.is_empty() {
            return;
        }
        let mut text = String::with_capacity(self.text.len());
        for part in parts {
            text.push_str(&self.text[text.len()..offset_of(&self.text, part)]);
            text.extend(std::iter::repeat_n(char::from(filler), part.len()));
        }
        text.push_str(&self.text[text.len()..]);
        self.text = Cow::Owned(text);
        self.repairs.push(repair);
    }
}

fn carriage_returns(text: &str) -> Vec<&str> {
    let text = text.trim_ascii();
    if text.contains('\n') { Vec::new() } else { text.matches('\r').collect() }
}

/// `text` with a space for each no-break space, if it has any. Each frees a byte, which pads the line's end or, in
/// front of its first word, the indentation.
fn with_plain_spaces(text: &str) -> Option<String> {
    const NO_BREAK: char = '\u{a0}';
    memchr::memchr_iter(0xc2, text.as_bytes()).find(|&at| text[at..].starts_with(NO_BREAK))?;
    let mut spaced = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let (indent, rest) = line.split_at(line.len() - line.trim_start_matches([' ', '\t', NO_BREAK]).len());
        let (words, end) = rest.split_at(rest.trim_ascii_end().len());
        let plain = words.replace(NO_BREAK, " ");
        spaced.extend([&indent.replace(NO_BREAK, "  "), &plain, &" ".repeat(words.len() - plain.len()), end]);
    }
    Some(spaced)
}

/// The line numbers: numbers at the starts of lines that count up, beginning before the text proper.
fn gutter(text: &str) -> Vec<&str> {
    let mut numbers: Vec<&str> = Vec::new();
    let mut last = None;
    for line in lines(text.trim_start_matches('\u{feff}')).map(str::trim_ascii) {
        let rest = without_gutter(line);
        let number = line[..skip_while(line.as_bytes(), 0, |byte| byte.is_ascii_digit())].parse::<u64>().ok();
        if let Some(number) = number.filter(|_| rest.len() < line.len()) {
            if last.is_some_and(|last| number != last + 1) {
                if numbers.len() >= 3 {
                    continue;
                }
                numbers.clear();
            }
            numbers.push(line[..line.len() - rest.len()].trim_ascii_end());
            last = Some(number);
        } else if numbers.is_empty() && is_listing_line(line) {
            break;
        }
    }
    if numbers.len() < 3 { Vec::new() } else { numbers }
}

fn is_listing_line(line: &str) -> bool {
    let (word, rest) = split_word(line);
    matches!(line.as_bytes(), [b'.', b'a'..=b'z' | b'L', ..] | [b'/', b'/' | b'*', ..] | [b';' | b'#' | b'@', ..])
        || line.ends_with([':', ';', '{'])
        || line.starts_with("Function")
        || line.contains("ELF: type=")
        || line.contains("elf: type=")
        || marker(word, rest).is_some()
        || is_mnemonic(word)
        || word.ends_with(':') && (rest.starts_with(';') || rest.starts_with("//") || is_mnemonic(rest))
        || rest.starts_with("= ")
        || word.starts_with("REG:")
        || line.contains("file format elf")
        || line.len() > 1000
}

/// The lines before the first that a listing could have, and the prose after the last.
fn page_text(text: &str) -> Vec<&str> {
    let is_prose = |line: &&str| {
        matches!(line.as_bytes(), [] | [b'|'] | [b'`', ..] | [b'A'..=b'Z', b'a'..=b'z', ..] | [0x80..=0xff, ..])
            && !is_listing_line(line)
    };
    let text = text.trim_start_matches('\u{feff}');
    let Some(first) = lines(text).find(|line| is_listing_line(line.trim_ascii())) else { return Vec::new() };
    let (before, listing) = text.split_at(offset_of(text, first));
    let mut after: Vec<&str> = listing.rsplit('\n').map(str::trim_ascii).take_while(is_prose).collect();
    after.reverse();
    lines(before).map(str::trim_ascii).chain(after).filter(|line| !line.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LISTING: &str = "code for sm_89\nFunction : k\n/*0000*/ MOV R1, RZ ;\n\n/*0010*/ EXIT ;\n..........";

    fn words(text: &str) -> Vec<Vec<&str>> {
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()).filter(|line| !line.is_empty()).collect()
    }

    #[test]
    fn sound_text_is_not_copied() {
        for text in
            [LISTING, "int table[] = {\n1 ,\n2 ,\n3 ,\n};\n__global__ void\u{a0}k() {}\n", "\n\tcode for sm_89\n"]
        {
            let repaired = repair(text);
            assert!(matches!(repaired.text, Cow::Borrowed(_)) && repaired.repairs.is_empty(), "{text}");
        }
    }

    #[test]
    fn each_paste_gives_the_listing_back_at_the_same_offsets() {
        let numbered = |line: fn(usize, &str) -> String| {
            (8..).zip(LISTING.lines()).map(|(n, text)| line(n, text)).collect::<String>()
        };
        for (pasted, repairs) in [
            (numbered(|n, text| format!("{n:>4}\t{text}\n")), &[Repair::Gutter][..]),
            (numbered(|n, text| format!("{n}: {text}\n")), &[Repair::Gutter]),
            (numbered(|n, text| format!("{n} | {text}\n")), &[Repair::Gutter]),
            (numbered(|n, text| format!("{n}\n{text}\n")), &[Repair::Gutter]),
            (
                format!("Skip to content\n  • Star 0\n1\n2\n3\n{LISTING}\nSign in — or not"),
                &[Repair::Gutter, Repair::PageText],
            ),
            (format!("```\n{LISTING}\n```\n"), &[Repair::PageText]),
            (LISTING.replace('\n', " "), &[Repair::OneLine]),
            (LISTING.replace('\n', "\r"), &[Repair::CarriageReturns]),
            (LISTING.replace(", ", ",\u{a0}").replace('\n', "\n\u{a0}"), &[Repair::NoBreakSpaces]),
        ] {
            let repaired = repair(&pasted);
            assert_eq!((words(&repaired.text), &repaired.repairs[..]), (words(LISTING), repairs), "{pasted}");
            assert_eq!(repaired.text.find("EXIT"), pasted.find("EXIT"));
        }
    }
}
