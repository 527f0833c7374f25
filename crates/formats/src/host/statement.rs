//! One line of x86 assembly.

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
    #[inline]
    pub(super) fn of(line: &'a str) -> Self {
        let line = line.trim_ascii();
        let bytes = line.as_bytes();
        if matches!(bytes, [] | [b'#' | b';', ..] | [b'/', b'/', ..]) {
            return Self::Nothing;
        }
        let (word, rest) = line.split_at(bytes.iter().position(|&byte| byte <= b' ').unwrap_or(bytes.len()));
        if let Some(label) = word.strip_suffix(':') {
            return Self::Label(label);
        }
        if bytes[0] == b'.' {
            return Self::Directive(word, rest.trim_ascii_start());
        }
        let is_mnemonic = bytes[0].is_ascii_lowercase() && !matches!(word.as_bytes(), [.., b',' | b')']);
        // Compilers put a tab after a mnemonic; Compiler Explorer's demangled labels hold spaces.
        if !(is_mnemonic && rest.starts_with('\t')) {
            if let Some(label) = without_comment(line).strip_suffix(':') {
                return Self::Label(label);
            }
            if rest.trim_ascii_start().starts_with('=') {
                return Self::Nothing;
            }
        }
        if is_mnemonic { Self::Instruction(word, rest.trim_ascii_start()) } else { Self::Unknown }
    }
}

/// `text` up to a `#` that follows a blank: `{lambda()#1}` starts no comment.
pub(super) fn without_comment(text: &str) -> &str {
    let bytes = text.as_bytes();
    let comment = (0..bytes.len()).find(|&at| bytes[at] == b'#' && (at == 0 || bytes[at - 1] <= b' '));
    text[..comment.unwrap_or(bytes.len())].trim_ascii_end()
}

/// Whether a label is the assembler's or a jump's, not a symbol.
pub(super) fn is_local(label: &str) -> bool {
    label.starts_with(|c: char| c == '.' || c.is_ascii_digit())
}

/// The symbols that an instruction's operands name, in either syntax.
pub(super) fn symbols(operands: &str) -> impl Iterator<Item = &str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '%');
    without_comment(operands)
        .split(move |c| !is_part(c))
        .filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '.'))
}

/// The text between the quotes of a string directive's argument.
pub(super) fn quoted(argument: &str) -> Option<&str> {
    argument.strip_prefix('"')?.rsplit_once('"').map(|(inside, _)| inside)
}
