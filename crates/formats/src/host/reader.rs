//! Groups statements into functions and data.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::collapsed;
use super::listing::{Function, Host, Role};
use super::registration::{self, Strings};
use super::statement::{Spelling, Statement, is_call_or_jump, leading_letters, quoted, without_comment};
use crate::lines::lines;
use crate::scan::{byte_set, name_end, positions};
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
    /// The lines in functions that are no assembly.
    unknown: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    /// Reads the lines from `start` on, and returns how many there are.
    fn lines(&mut self, mut start: usize) -> usize {
        let bytes = self.text.as_bytes();
        // Instructions that need only be counted wait here, with the last one's span.
        let (mut lines, mut waiting, mut last) = (1, 0, 0..0);
        for block in (start..bytes.len()).step_by(64) {
            let mut ends = positions(bytes, block, b'\n');
            while ends != 0 {
                let end = block + ends.trailing_zeros() as usize;
                ends &= ends - 1;
                lines += 1;
                let rest = &bytes[start..];
                if is_plain_instruction(rest, end - start) {
                    waiting += 1;
                    last = start..end;
                } else if !is_idle(rest, self) {
                    self.statement_after(std::mem::take(&mut waiting), last.clone(), start..end);
                }
                start = end + 1;
            }
        }
        self.statement_after(waiting, last, start..bytes.len());
        lines
    }

    /// Counts some instructions, of which the last is at `last`, and reads the statement at `span`.
    #[inline(never)]
    fn statement_after(&mut self, instructions: u32, last: Range<usize>, span: Range<usize>) {
        if instructions > 0 {
            self.count(instructions, &self.text[last]);
        }
        self.statement(&self.text[span]);
    }

    #[inline(always)]
    fn statement(&mut self, line: &'a str) {
        match Statement::of(line) {
            Statement::Label(label) => self.label(label),
            Statement::Directive(name, argument) => self.directive(name, argument),
            Statement::Instruction(mnemonic, operands) => self.instruction(line, mnemonic, operands),
            Statement::Unknown if self.in_function => self.unknown.push(line),
            Statement::Unknown | Statement::Nothing => {}
        }
    }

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

/// What registers, numbers, addresses and local labels start with, and no runtime function does.
static PLAIN_OPERANDS: [bool; 256] = byte_set(b"%$-(.[0123456789BDLQXerwx");

/// Whether the line of `length` bytes that starts `text` is an instruction whose operands name no runtime function.
///
/// It may say no to one that is.
#[inline(always)]
fn is_plain_instruction(text: &[u8], length: usize) -> bool {
    let Some(head @ [b'\t', b'a'..=b'z', ..]) = text.first_chunk::<16>() else { return false };
    let letters = leading_letters(*head[1..].first_chunk().expect("sixteen bytes"));
    head[letters + 1] == b'\t' && PLAIN_OPERANDS[usize::from(head[letters + 2])] && letters + 2 < length
}

/// How clang starts a comment that stands alone.
const CLANG_COMMENT: &[u8] = b"                                        #";

/// Whether `text` starts with one of the many lines that are comments, or only describe frames, exception tables,
/// alignment or linkage.
#[inline(always)]
fn is_idle(text: &[u8], reader: &Reader) -> bool {
    let [b'\t', b'.', rest @ ..] = text else {
        return matches!(text, [b'\n' | b'#', ..]) || text.starts_with(b" ") && text.starts_with(CLANG_COMMENT);
    };
    match rest.first_chunk::<5>() {
        Some(b"cfi_a" | b"cfi_d" | b"cfi_o" | b"cfi_r" | b"cfi_p" | b"cfi_l" | b"uleb1" | b"sleb1") => true,
        Some(b"p2ali" | b"align" | b"globl" | b"size\t" | b"weak\t" | b"hidde" | b"addrs" | b"local") => true,
        Some(b"byte\t") => !reader.in_fatbin,
        Some(b"type\t") => reader.has_types,
        _ => false,
    }
}

/// Reads a host listing.
pub fn parse(text: &str) -> Host<'_> {
    let body = text.trim_start_matches('\u{feff}');
    let one_line = collapsed::is_one_line(text);
    let mut reader =
        Reader { text, calls: Vec::with_capacity(64), strings: Vec::with_capacity(32), ..Reader::default() };
    reader.host.functions.reserve(24);
    let statements = if one_line {
        let mut statements = 0;
        for statement in collapsed::statements(body) {
            reader.statement(statement);
            statements += 1;
        }
        statements
    } else {
        reader.lines(offset_of(text, body))
    };
    reader.host.lines = statements - usize::from(text.ends_with('\n') && statements > 1);
    reader.count_calls();
    let mut host = Host { one_line, ..reader.host };
    // Prose before and after the code, such as a web page's, is no part of the listing.
    let code_end = host.functions.last().map_or(0, |function| function.span.end);
    for line in reader.unknown.into_iter().filter(|line| offset_of(text, line) < code_end) {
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
    let code = |function: &Function| &text[function.span.clone()];
    if one_line {
        registration::link(&mut host, &reader.strings, reader.spelling, |it| collapsed::statements(code(it)));
    } else {
        registration::link(&mut host, &reader.strings, reader.spelling, |it| lines(code(it)));
    }
    host
}
