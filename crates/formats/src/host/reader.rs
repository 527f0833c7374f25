//! Groups statements into functions and data.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::collapsed;
use super::listing::{Function, Host, Role};
use super::registration::{self, Strings};
use super::statement::{Spelling, Statement, is_call_or_jump, leading_letters, quoted, without_comment};
use crate::lines::{line_spans, lines};
use crate::scan::{byte_set, name_end};
use crate::source::Platform;
use crate::{Fault, offset_of};

/// How the names of the runtimes' and their libraries' functions start; a capital follows.
#[rustfmt::skip]
const RUNTIME_PREFIXES: &[&str] = &[
    "cuda", "hip", "__cuda", "__hip", "cu", "cublas", "curand", "cufft", "cusparse", "cusolver", "cudnn", "hipblas",
    "hiprand", "hipfft", "hipsparse", "hipsolver", "hiprtc", "nvrtc", "nccl",
];

/// The runtime function that a call's operand names.
fn runtime_callee(operand: &str) -> Option<&str> {
    let operand = operand.strip_prefix('*').unwrap_or(operand);
    // Windows reaches a DLL's functions through its import table.
    let operand = operand.strip_prefix("__imp_").unwrap_or(operand);
    if !matches!(operand.as_bytes(), [b'c' | b'h' | b'n', ..] | [b'_', b'_', ..]) {
        return None;
    }
    let (name, rest) = operand.split_at(name_end(operand.as_bytes(), 0));
    let prefix = &name[..name.bytes().position(|byte| byte.is_ascii_uppercase())?];
    // A demangled name is C++, and so a wrapper or the user's own.
    (RUNTIME_PREFIXES.contains(&prefix) && !rest.starts_with(['(', '<', ':']) && !rest.starts_with(" cuda"))
        .then_some(name)
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    host: Host<'a>,
    /// The last symbol label, until an instruction shows that it starts a function.
    pending: Option<&'a str>,
    /// The last label of any kind, which names the data that follows.
    label: &'a str,
    in_function: bool,
    /// Where the open `.cfi_startproc` or `.seh_proc` is, and whether an instruction has followed it.
    frame: Option<(usize, bool)>,
    in_fatbin: bool,
    strings: Strings<'a>,
    /// Each runtime call, with its function's index.
    calls: Vec<(&'a str, usize)>,
    spelling: Spelling,
    has_file: bool,
    has_types: bool,
    has_trailer: bool,
}

impl<'a> Reader<'a> {
    fn label(&mut self, label: &'a str) {
        self.label = label;
        self.in_fatbin = matches!(label, "fatbinData" | "_fatbinData");
        if self.in_fatbin {
            self.host.fatbins.push(Vec::new());
        }
        // Inline assembly can put a label of any name inside a function.
        if let Some(symbol) = self.spelling.symbol(label)
            && !matches!(self.frame, Some((_, true)))
        {
            (self.pending, self.in_function) = (Some(symbol), false);
        }
    }

    /// Adds some instructions, up to the one in `last`, to their function.
    #[inline(always)]
    fn count(&mut self, instructions: u32, last: &str) {
        if let Some(symbol) = self.pending.take() {
            let at = offset_of(self.text, symbol);
            let start = at - usize::from(self.text[..at].ends_with(['"', '_']));
            let function =
                Function { symbol, role: Role::Other, instructions: 0, runtime_calls: 0, span: start..start };
            self.host.functions.push(function);
            self.in_function = true;
        }
        let Some(function) = self.host.functions.last_mut().filter(|_| self.in_function) else { return };
        function.instructions += instructions;
        function.span.end = offset_of(self.text, last) + last.trim_ascii_end().len();
        if let Some((_, has_code)) = &mut self.frame {
            *has_code = true;
        }
    }

    #[inline(always)]
    fn instruction(&mut self, line: &'a str, mnemonic: &str, operands: &'a str) {
        self.count(1, line);
        if self.in_function
            && is_call_or_jump(mnemonic)
            && let Some(callee) = self.spelling.symbol(operands).and_then(runtime_callee)
        {
            self.calls.push((callee, self.host.functions.len() - 1));
        }
    }

    #[inline]
    fn directive(&mut self, name: &'a str, argument: &'a str) {
        match name {
            ".cfi_startproc" | ".seh_proc" => self.frame = Some((offset_of(self.text, name), false)),
            ".cfi_endproc" | ".seh_endproc" => self.frame = None,
            ".string" | ".asciz" | ".ascii" => {
                self.pending = None;
                let piece = quoted(argument).unwrap_or_default();
                match self.strings.last_mut() {
                    // GCC writes a long string in pieces.
                    Some((label, string)) if std::ptr::eq(*label, self.label) => string.to_mut().push_str(piece),
                    _ => self.strings.push((self.label, Cow::Borrowed(piece))),
                }
            }
            ".quad" | ".xword" | ".8byte" if self.in_fatbin => self.fatbin_words(argument, 8),
            ".long" if self.in_fatbin => self.fatbin_words(argument, 4),
            ".byte" if self.in_fatbin => self.fatbin_words(argument, 1),
            ".quad" | ".xword" | ".long" | ".word" | ".zero" => self.pending = None,
            ".file" => self.has_file = true,
            // COFF's `.type` is a number, and its listings have no closing line.
            ".type" => self.has_types |= !argument.ends_with(';'),
            ".build_version" | ".macosx_version_min" => self.spelling = Spelling::Underscored,
            ".subsections_via_symbols" => self.has_trailer = true,
            ".ident" => {
                self.host.compiler = self.host.compiler.or(quoted(argument));
                self.has_trailer = true;
            }
            ".section" | ".text" => {
                self.in_fatbin = false;
                if argument.starts_with("__TEXT,") {
                    self.spelling = Spelling::Underscored;
                }
                self.has_trailer |= argument.trim_start_matches('"').starts_with(".note.GNU-stack");
            }
            _ => {}
        }
    }

    fn fatbin_words(&mut self, words: &str, width: usize) {
        self.pending = None;
        let Some(bytes) = self.host.fatbins.last_mut() else { return };
        for word in without_comment(words).split(',').map(str::trim_ascii) {
            let value = match word.strip_prefix("0x") {
                Some(digits) => u64::from_str_radix(digits, 16).ok(),
                None => word.parse::<i128>().ok().map(|value| value as u64),
            };
            match value {
                Some(value) => bytes.extend_from_slice(&value.to_le_bytes()[..width]),
                None => return self.host.diagnostics.unparsed(offset_of(self.text, words), words),
            }
        }
    }

    /// Counts the calls that leave the listing: a function defined here is the user's, whatever its name.
    fn count_calls(&mut self) {
        let functions = &mut self.host.functions;
        let mut own: Vec<&str> = functions.iter().filter_map(|function| runtime_callee(function.symbol)).collect();
        own.sort_unstable();
        self.calls.retain(|(callee, _)| own.binary_search(callee).is_err());
        for &(callee, index) in &self.calls {
            functions[index].runtime_calls += 1;
            let internal = [("__cuda", Platform::Cuda), ("__hip", Platform::Hip)]
                .into_iter()
                .find_map(|(prefix, platform)| Some((callee.strip_prefix(prefix)?, platform)));
            if let Some((action, platform)) = internal
                && ["Register", "Unregister", "InitModule"].iter().any(|verb| action.starts_with(verb))
            {
                functions[index].role = Role::Registration;
                self.host.platform = Some(platform);
            }
        }
        let mut counts = FxHashMap::with_capacity_and_hasher(self.calls.len().min(28), FxBuildHasher);
        self.calls.iter().for_each(|&(callee, _)| *counts.entry(callee).or_default() += 1);
        self.host.runtime_calls = counts.into_iter().collect();
        self.host.runtime_calls.sort_unstable();
    }
}

static LOWER_CASE: [bool; 256] = byte_set(b"abcdefghijklmnopqrstuvwxyz");
/// What registers, numbers, addresses and local labels start with, and no runtime function does.
static PLAIN_OPERANDS: [bool; 256] = byte_set(b"%$-(.[0123456789BDLQXerwx");

/// Whether the line of `length` bytes that starts `text` is an instruction whose operands name no runtime function.
///
/// It may say no to one that is. Its tests are joined without branches, since kinds of line follow in no order.
#[inline(always)]
fn is_plain_instruction(text: &[u8], length: usize) -> bool {
    let Some(head) = text.first_chunk::<16>() else { return false };
    let letters = leading_letters(*head[1..].first_chunk().expect("sixteen bytes"));
    let operand = head[letters + 2];
    let tabs = (head[0] ^ b'\t') | (head[letters + 1] ^ b'\t');
    let fits = u8::from(LOWER_CASE[usize::from(head[1])]) & u8::from(PLAIN_OPERANDS[usize::from(operand)]);
    tabs | (fits ^ 1) == 0 && letters + 2 < length
}

/// How clang starts a comment that stands alone.
const CLANG_COMMENT: &[u8] = b"                                        #";

/// Whether `line` is one of the many that are comments, or only describe frames, exception tables, alignment or linkage.
#[inline(always)]
fn is_idle(line: &[u8], in_fatbin: bool) -> bool {
    let [b'\t', b'.', rest @ ..] = line else { return line.starts_with(b"#") || line.starts_with(CLANG_COMMENT) };
    match rest.first_chunk::<5>() {
        Some(b"cfi_d" | b"cfi_o" | b"cfi_r" | b"cfi_p" | b"cfi_l" | b"uleb1" | b"sleb1") => true,
        Some(b"p2ali" | b"align" | b"globl" | b"size\t" | b"weak\t" | b"hidde" | b"addrs" | b"local") => true,
        Some(b"byte\t") => !in_fatbin,
        _ => false,
    }
}

/// Reads a host listing.
pub fn parse(text: &str) -> Host<'_> {
    let body = text.trim_start_matches('\u{feff}');
    if collapsed::is_one_line(text) {
        let spans = collapsed::statements(body).map(|line| offset_of(body, line)..offset_of(body, line) + line.len());
        Host { one_line: true, ..read(text, spans, collapsed::statements) }
    } else {
        read(text, line_spans(body), lines)
    }
}

/// Reads `text`, whose statements lie at `spans` past its byte order mark. `split` divides any part of it likewise.
fn read<'a, I: Iterator<Item = &'a str>>(
    text: &'a str,
    spans: impl Iterator<Item = Range<usize>>,
    split: impl Fn(&'a str) -> I,
) -> Host<'a> {
    let mut reader =
        Reader { text, calls: Vec::with_capacity(64), strings: Vec::with_capacity(32), ..Reader::default() };
    reader.host.functions.reserve(24);
    // Prose before and after the code, such as a web page's, is no part of the listing.
    let mut unknown = Vec::new();
    let body = text.trim_start_matches('\u{feff}');
    // Instructions that need only be counted wait here, with the last one's span.
    let (mut statements, mut waiting, mut last) = (0, 0, 0..0);
    for span in spans {
        statements += 1;
        let line = &body.as_bytes()[span.clone()];
        if is_plain_instruction(&body.as_bytes()[span.start..], line.len()) {
            (waiting, last) = (waiting + 1, span);
            continue;
        } else if is_idle(line, reader.in_fatbin) {
            continue;
        } else if waiting > 0 {
            reader.count(std::mem::take(&mut waiting), &body[last.clone()]);
        }
        let line = &body[span];
        match Statement::of(line) {
            Statement::Label(label) => reader.label(label),
            Statement::Directive(name, argument) => reader.directive(name, argument),
            Statement::Instruction(mnemonic, operands) => reader.instruction(line, mnemonic, operands),
            Statement::Unknown if reader.in_function => unknown.push(line),
            Statement::Unknown | Statement::Nothing => {}
        }
    }
    if waiting > 0 {
        reader.count(waiting, &body[last]);
    }
    reader.host.lines = statements - usize::from(text.ends_with('\n') && statements > 1);
    reader.count_calls();
    let mut host = reader.host;
    let code_end = host.functions.last().map_or(0, |function| function.span.end);
    for line in unknown.into_iter().filter(|line| offset_of(text, line) < code_end) {
        host.diagnostics.unparsed(offset_of(text, line), line);
    }
    if let Some((offset, _)) = reader.frame {
        host.diagnostics.report(Fault::CutShort, offset, || "the listing ends inside a function".into());
    } else if reader.has_file && reader.has_types && !reader.has_trailer {
        let message = || "the listing ends before the `.ident` or `.note.GNU-stack` that closes it".into();
        host.diagnostics.report(Fault::CutShort, text.len(), message);
    } else if reader.spelling == Spelling::Underscored && !reader.has_trailer {
        let message = || "the listing ends before the `.subsections_via_symbols` that closes it".into();
        host.diagnostics.report(Fault::CutShort, text.len(), message);
    }
    registration::link(&mut host, &reader.strings, reader.spelling, |function| split(&text[function.span.clone()]));
    host
}
