//! One line of host assembly.

use crate::scan::{name_end, skip_blanks, skip_while, word_end};

/// What a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Statement<'a> {
    /// A label, without its colon.
    Label(&'a str),
    /// A directive and its arguments.
    Directive(&'a str, &'a str),
    /// A mnemonic and its operands.
    Instruction(&'a str, &'a str),
    /// A blank line, a comment or an assignment.
    Nothing,
    /// Not assembly.
    Unknown,
}

impl<'a> Statement<'a> {
    #[inline(always)]
    pub(super) fn of(line: &'a str) -> Self {
        // Nearly every line of a compiler's is a tab, a short mnemonic, a tab and the operands.
        if let [b'\t', rest @ ..] = line.as_bytes()
            && let Some(head @ [b'a'..=b'z', ..]) = rest.first_chunk::<8>()
        {
            let length = leading_letters(*head);
            if head.get(length) == Some(&b'\t') {
                return Self::Instruction(&line[1..=length], &line[length + 2..]);
            }
        }
        Self::of_any(line)
    }

    #[inline]
    fn of_any(line: &'a str) -> Self {
        // clang indents a comment that stands alone by forty spaces.
        let line = match line.as_bytes() {
            [b'!'..=u8::MAX, .., b'!'..=u8::MAX] => line,
            [b'\t', b'!'..=u8::MAX, .., b'!'..=u8::MAX] => &line[1..],
            _ => line[skip_blanks(line.as_bytes(), 0)..].trim_ascii(),
        };
        let bytes = line.as_bytes();
        if matches!(bytes, [] | [b'#' | b';', ..] | [b'/', b'/', ..]) {
            return Self::Nothing;
        }
        let (word, rest) = line.split_at(word_end(bytes, 0, []));
        if let Some(label) = word.strip_suffix(':') {
            return Self::Label(unquoted(label));
        }
        if bytes[0] == b'.' {
            return Self::Directive(word, rest.trim_ascii_start());
        }
        let is_mnemonic = bytes[0].is_ascii_lowercase() && !matches!(word.as_bytes(), [.., b',' | b')']);
        // Compilers put a tab after a mnemonic; Compiler Explorer's demangled labels hold spaces.
        if !(is_mnemonic && rest.starts_with('\t')) {
            if let Some(label) = without_comment(line).strip_suffix(':') {
                return Self::Label(unquoted(label));
            }
            if rest.trim_ascii_start().starts_with('=') {
                return Self::Nothing;
            }
        }
        if is_mnemonic { Self::Instruction(word, rest.trim_ascii_start()) } else { Self::Unknown }
    }
}

/// How many of `bytes` are letters, before any other. Letters have bit 6 set; blanks, digits and punctuation do not.
#[inline(always)]
pub(super) fn leading_letters(bytes: [u8; 8]) -> usize {
    (!u64::from_le_bytes(bytes) & 0x4040_4040_4040_4040).trailing_zeros() as usize / 8
}

/// `text` up to a comment, which follows a blank: `{lambda()#1}` starts none, nor does AArch64's `#16`.
pub(super) fn without_comment(text: &str) -> &str {
    let bytes = text.as_bytes();
    let starts_comment = |&at: &usize| {
        (at == 0 || bytes[at - 1] <= b' ')
            && !matches!(bytes[at..], [b'#', b'0'..=b'9' | b'-' | b':', ..] | [b'/', b' ', ..])
    };
    let comment = memchr::memchr3_iter(b'#', b'/', b';', bytes).find(starts_comment);
    text[..comment.unwrap_or(bytes.len())].trim_ascii_end()
}

/// How an object format spells its labels.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Spelling {
    /// ELF and COFF: the assembler's own labels start with a dot.
    #[default]
    Plain,
    /// Mach-O: symbols start with an underscore, and the assembler's labels do not.
    Underscored,
}

impl Spelling {
    /// The symbol that `label` spells; `None` if it is the assembler's or a jump's.
    #[inline]
    pub(super) fn symbol(self, label: &str) -> Option<&str> {
        match self {
            Self::Plain => Some(label).filter(|label| !label.starts_with(|c: char| c == '.' || c.is_ascii_digit())),
            Self::Underscored => label.strip_prefix('_'),
        }
    }
}

/// The symbols that an instruction's operands name, without registers such as `%rax` and relocations such as
/// `@PLT` and `:lo12:`.
pub(super) fn symbols(operands: &str) -> impl Iterator<Item = &str> {
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
    let (bytes, mut end) = (without_comment(operands).as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = skip_while(bytes, end, |byte| !is_part(byte) && byte != b'"');
            // Microsoft's manglings are quoted.
            if *bytes.get(start)? == b'"' {
                let close = skip_while(bytes, start + 1, |byte| byte != b'"');
                end = bytes.len().min(close + 1);
                return Some(&operands[start + 1..close]);
            }
            end = name_end(bytes, start);
            while bytes.get(end) == Some(&b'.') {
                end = name_end(bytes, end + 1);
            }
            let is_marked = matches!(bytes[..start], [.., b'%' | b'@']) || bytes.get(end) == Some(&b':');
            if !is_marked && !bytes[start].is_ascii_digit() {
                return Some(&operands[start..end]);
            }
        }
    })
}

/// Whether `mnemonic` calls, or may jump to, another function.
#[inline]
pub(super) fn is_call_or_jump(mnemonic: &str) -> bool {
    matches!(mnemonic.as_bytes(), [b'j', ..] | [b'c', b'a', b'l', b'l', ..] | b"b" | b"bl" | b"tail")
}

/// The text between the quotes of a string directive's argument.
pub(super) fn quoted(argument: &str) -> Option<&str> {
    let inside = argument.strip_prefix('"')?;
    Some(&inside[..inside.bytes().rposition(|byte| byte == b'"')?])
}

/// `label` without the quotes that Microsoft's manglings need.
#[inline]
fn unquoted(label: &str) -> &str {
    label.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(label)
}
