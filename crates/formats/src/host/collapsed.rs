//! Host assembly whose line ends were lost, divided into statements again.

use crate::offset_of;

/// How the mnemonics that compilers emit start. Only the end of a comment is found with these.
#[rustfmt::skip]
const MNEMONIC_STEMS: &[&str] = &[
    "adc", "add", "and", "bs", "bt", "call", "cbt", "cdq", "clt", "cmov", "cmp", "comi", "cqo", "cqt", "cvt", "cwt",
    "dec", "div", "endbr", "fadd", "fdiv", "fild", "fist", "fld", "fmul", "fst", "fsub", "fucom", "fxch", "idiv",
    "imul", "inc", "j", "lea", "lock", "lzcnt", "max", "min", "mov", "mul", "neg", "nop", "not", "or", "pa", "pcmp",
    "pextr", "pinsr", "pm", "pop", "por", "ps", "pu", "pxor", "rcp", "rep", "ret", "ro", "rsqrt", "sa", "sbb", "set",
    "sh", "sqrt", "sub", "test", "tzcnt", "ucomi", "ud2", "unpck", "v", "xadd", "xchg", "xor",
];

/// Whether `text` is a listing on one line.
pub(super) fn is_one_line(text: &str) -> bool {
    let text = text.trim_ascii();
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    // Tools stamp a comment line onto the end of a cell.
    let rest = rest.trim_ascii();
    (rest.is_empty() || rest.starts_with('#') && !rest.contains('\n')) && words(line).nth(4).is_some()
}

/// The words of `text`; a quoted string is part of one word.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let (mut in_string, mut escaped) = (false, false);
    let at_gap = move |c: char| {
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        c.is_ascii_whitespace() && !in_string
    };
    text.split(at_gap).filter(|word| !word.is_empty())
}

#[rustfmt::skip]
fn takes_no_operand(word: &str) -> bool {
    matches!(
        word,
        "ret" | "retq" | "retl" | "leave" | "leaveq" | "nop" | "endbr64" | "endbr32" | "cltq" | "cltd" | "cqto" | "cwtl"
        | "cwtd" | "cbtw" | "cdq" | "cdqe" | "cqo" | "cwde" | "ud2" | "hlt" | "int3" | "pause" | "mfence" | "lfence"
        | "sfence" | "vzeroupper" | "rdtsc" | "cpuid" | "syscall" | "fldz" | "fld1" | "fchs" | "fabs" | "fsqrt"
        | "stosb" | "stosl" | "stosq" | "movsb" | "movsl" | "movsq" | "scasb" | "cmpsb"
        | ".text" | ".data" | ".bss" | ".addrsig" | ".cfi_startproc" | ".cfi_endproc" | ".cfi_remember_state"
        | ".cfi_restore_state"
    )
}

fn is_prefix(word: &str) -> bool {
    matches!(word, "rep" | "repz" | "repnz" | "repe" | "repne" | "lock" | "notrack" | "data16")
}

/// Whether the word after `word` belongs to the same operand list.
fn leads_on(word: &str) -> bool {
    word.ends_with(',')
        || matches!(word, "+" | "-" | "PTR" | "ptr" | "OFFSET" | "offset" | "byte" | "word" | "dword" | "qword")
        || word.ends_with("mmword")
}

/// Whether `word`, which follows `last` in a comment and is followed by `rest`, is a label or an instruction.
fn ends_comment(last: &str, word: &str, rest: &str) -> bool {
    let rest = rest.trim_ascii_start();
    if let Some(label) = word.strip_suffix(':') {
        // `On action:` and `in Loop:` are prose.
        return label.starts_with(['.', '_'])
            || rest.starts_with("# @")
            || rest.starts_with('.') && !label.starts_with('%');
    }
    // `Call between .Ltmp0 and .Ltmp1`, `jumps to .Ltmp2` and `Begin function add` are too.
    let is_prose = matches!(word, "jumps" | "pad") || last == "function" || word == "and" && rest.starts_with(".L");
    let is_spelled_right = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b';');
    !is_prose && is_spelled_right && MNEMONIC_STEMS.iter().any(|stem| word.starts_with(stem))
}

/// The statements of `text`. A comment stays with the statement before it.
pub(super) fn statements(text: &str) -> impl Iterator<Item = &str> {
    let mut words = words(text).peekable();
    std::iter::from_fn(move || {
        let first = words.next()?;
        let (mut last, mut in_comment) = (first, first.starts_with('#'));
        let mut head = first;
        let mut expects = !in_comment && !first.ends_with(':') && !takes_no_operand(first);
        while let Some(&word) = words.peek() {
            let is_directive = matches!(word.as_bytes(), [b'.', b'a'..=b'z', ..]);
            let is_name = word.starts_with(|c: char| c.is_ascii_lowercase());
            let ends = if word.starts_with('#') {
                (in_comment, expects) = (true, false);
                false
            } else if in_comment {
                is_directive || ends_comment(last, word, &text[offset_of(text, word) + word.len()..])
            } else {
                !expects && (word.ends_with(':') || is_directive || is_name)
            };
            if ends {
                break;
            }
            if !in_comment {
                let follows_prefix = is_prefix(head);
                head = if follows_prefix { word } else { head };
                expects = leads_on(word) || follows_prefix && !takes_no_operand(word);
            }
            last = word;
            words.next();
        }
        Some(&text[offset_of(text, first)..offset_of(text, last) + last.len()])
    })
}
