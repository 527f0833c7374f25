//! Groups the lines of an AMDGCN listing into functions.

use std::cell::OnceCell;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::ending::{has_stopped, is_exit};
use super::instruction::{Instruction, is_mnemonic};
use super::listing::{AmdgcnListing, Function};
use super::macros;
use super::module::{Draft, Module};
use super::usual;
use crate::branches::Branches;
use crate::limits::FUNCTIONS;
use crate::scan::{find_any, find_far, line_end, long_word_end, skip_blanks, skip_one_blank, split_word, trim_back};
use crate::{Fault, count_lines, excerpt, offset_of};

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    listing: AmdgcnListing<'a>,
    module: Module<'a>,
    /// Whether the module's last draft still takes instructions.
    in_function: bool,
    /// Its instructions so far.
    code: Vec<Instruction<'a>>,
    /// Whether LLVM's `-- Begin function` has had no `-- End function` or `.Lfunc_end` yet.
    begun: bool,
    /// Whether llvm-objdump is printing a section of data as if it were code.
    in_data: bool,
    /// How many of the first instructions in `code` are known to be no exit.
    without_exit: usize,
    /// Gathered on first use.
    branches: OnceCell<Branches<'a>>,
}

/// Reads a listing as it is written. Text outside its functions is passed over.
pub fn parse(text: &str) -> AmdgcnListing<'_> {
    let mut listing = read(text);
    if listing.has_macros {
        listing.diagnostics.report(Fault::Ambiguous, 0, || "its assembler macros were not expanded".into());
    }
    listing
}

/// Reads a listing as the assembler would, with its macros, repetitions and conditionals.
///
/// If it has any, their expansion is kept in `expansion`, and spans and slices are of that text. If they cannot be
/// expanded, the listing has a diagnostic and no functions.
pub fn parse_expanded<'a>(text: &'a str, expansion: &'a OnceCell<String>) -> AmdgcnListing<'a> {
    let written = read(text);
    if !written.has_macros {
        return written;
    }
    let (expanded, mut diagnostics) = macros::expand(text);
    let mut listing = read(expansion.get_or_init(|| expanded));
    diagnostics.merge(listing.diagnostics.at_start());
    listing.arch = listing.arch.or(written.arch);
    AmdgcnListing { has_macros: true, lines: written.lines, diagnostics, ..listing }
}

fn read(text: &str) -> AmdgcnListing<'_> {
    let mut reader = Reader { text, code: Vec::with_capacity((text.len() / 40).min(4096)), ..Reader::default() };
    let bytes = text.as_bytes();
    let mut at = if text.starts_with('\u{feff}') { 3 } else { 0 };
    while at < bytes.len() {
        let first = if let [b'\t', b'!'..=u8::MAX, ..] = bytes[at..] { at + 1 } else { skip_blanks(bytes, at) };
        at = line_end(bytes, reader.line(first)) + 1;
        if reader.in_function
            && let Some(rest) = text.get(at..)
        {
            at = offset_of(text, reader.usual_lines(rest));
        }
    }
    reader.end_module();
    reader.listing.lines = count_lines(text);
    reader.listing
}

impl<'a> Reader<'a> {
    /// Reads the instructions that start `rest` while they are laid out as usual, and returns what follows them.
    #[inline(never)]
    fn usual_lines(&mut self, mut rest: &'a str) -> &'a str {
        while let Some((instruction, bytes)) = usual::instruction(rest) {
            self.add(instruction);
            rest = &rest[bytes..];
        }
        rest
    }

    /// Reads the line whose first word is at `at`, and returns a position in the last line read.
    #[inline]
    fn line(&mut self, at: usize) -> usize {
        let bytes = self.text.as_bytes();
        match bytes[at..] {
            [] | [b'\n', ..] | [b'/', b'/', ..] => return at,
            [b';' | b'#', ..] => return self.comment(at),
            [b'/', b'*', ..] => return self.block_comment(at),
            _ => {}
        }
        let word_end = long_word_end(bytes, at, [b';']);
        let word = &self.text[at..word_end];
        let stop = find_far(bytes, word_end, *b"\n;/");
        if self.in_function && is_mnemonic(word) && !word.ends_with(':') && bytes.get(stop) != Some(&b'/') {
            self.push(word, word_end, stop, "");
            return stop;
        }
        self.other(at, word_end, stop)
    }

    fn push(&mut self, mnemonic: &'a str, word_end: usize, stop: usize, listed: &'a str) {
        let bytes = self.text.as_bytes();
        let from = skip_one_blank(bytes, word_end).min(stop);
        let to = trim_back(bytes, from, stop);
        self.add(Instruction { mnemonic, operands: &self.text[from..to], listed, is_second_half: false });
    }

    #[inline(always)]
    fn add(&mut self, instruction: Instruction<'a>) {
        match instruction.mnemonic.starts_with("v_dual_").then(|| instruction.halves()).flatten() {
            Some(halves) => self.code.extend(halves),
            None => self.code.push(instruction),
        }
    }

    #[inline(never)]
    fn other(&mut self, at: usize, word_end: usize, mut stop: usize) -> usize {
        let bytes = self.text.as_bytes();
        while bytes.get(stop) == Some(&b'/') && bytes.get(stop + 1) != Some(&b'/') {
            if bytes.get(stop + 1) == Some(&b'*') && !bytes[at..stop].contains(&b'"') {
                let end = self.block_comment(stop);
                return self.statement(at, word_end, stop, stop).max(end);
            }
            stop = find_any(bytes, stop + 1, *b"\n;/");
        }
        self.statement(at, word_end, stop, line_end(bytes, stop))
    }

    /// Reads the statement from `at` to `stop`, whose comment runs to `end`. Returns a position in the last line read.
    #[inline(always)]
    fn statement(&mut self, at: usize, word_end: usize, stop: usize, end: usize) -> usize {
        let bytes = self.text.as_bytes();
        let word_end = word_end.min(stop);
        // clang pads a label's or a directive's line up to its comment.
        let line_end = if skip_blanks(bytes, word_end) >= stop { word_end } else { trim_back(bytes, word_end, stop) };
        let line = &self.text[at..line_end];
        let (word, rest) = line.split_at(word_end - at);
        let (rest, comment) = (rest.trim_ascii_start(), &self.text[stop..end]);
        // A directive's string may stop at a colon too: `.ident "clang (https://...`.
        if let Some(label) = line.strip_suffix(':').filter(|_| rest.is_empty() || !word.starts_with('.')) {
            self.label(label);
        } else if word.starts_with('.') && !word.ends_with(':') {
            self.note(comment);
            return self.directive(word, rest, end);
        } else if let Some(value) = rest.strip_prefix('=') {
            self.module.symbols.define(word, value);
        } else if word.ends_with(':') && rest.starts_with("file format") {
            self.end_module();
        } else if self.in_data || word.starts_with("R_AMDGPU") || rest.starts_with("R_AMDGPU") {
            // llvm-objdump's reading of data, and its relocations.
        } else if let Some(label) = word.strip_suffix(':') {
            self.labelled(label, rest, stop);
        } else if is_instruction(word) {
            if !self.in_function {
                self.start_nameless(at);
            }
            if self.in_function {
                self.push(word, at + word.len(), stop, comment.strip_prefix("//").unwrap_or(""));
            }
        } else if self.in_function && (self.begun || !has_stopped(&self.code)) && word != "..." {
            self.listing.diagnostics.unparsed(at, line);
        }
        end
    }

    /// Hand-written assembly may put a label and a statement on one line.
    fn labelled(&mut self, label: &'a str, statement: &'a str, stop: usize) {
        let (word, _) = split_word(statement);
        if is_instruction(word) {
            self.label(label);
            if self.in_function {
                self.push(word, offset_of(self.text, word) + word.len(), stop, "");
            }
        } else if word.starts_with('.') {
            self.label(label);
            self.listing.has_macros |= macros::is_directive(word);
        } else if self.in_function {
            self.label(label);
            self.listing.diagnostics.unparsed(offset_of(self.text, statement), statement);
        }
    }

    /// Passes the `/* */` comment at `at`. One with code after it on its line is left to the expansion.
    #[cold]
    fn block_comment(&mut self, at: usize) -> usize {
        let Some(end) = self.find(at + 2, "*/") else {
            self.listing.diagnostics.report(Fault::CutShort, at, || "the listing ends inside a comment".into());
            return self.text.len();
        };
        let next = skip_blanks(self.text.as_bytes(), end + 2);
        self.listing.has_macros |= !matches!(self.text.as_bytes()[next..], [] | [b'\n' | b';', ..] | [b'/', b'/', ..]);
        next
    }

    fn comment(&mut self, at: usize) -> usize {
        let end = line_end(self.text.as_bytes(), at);
        // Most comments name a block, a loop or a dead register.
        if let [_, b' ', b'%' | b'i' | b'k' | b'=', ..] = self.text.as_bytes()[at..end] {
            return end;
        }
        let comment = self.text[at + 1..end].trim_ascii();
        if let Some(bundle) = comment.strip_prefix("__CLANG_OFFLOAD_BUNDLE____START__") {
            self.end_module();
            if bundle.trim_ascii_start().starts_with("host-") {
                return self.find(end, "__CLANG_OFFLOAD_BUNDLE____END__").unwrap_or(self.text.len());
            }
        } else if comment.starts_with('-') {
            self.note(comment);
        } else if matches!(comment.as_bytes(), [b'N' | b'T' | b'S' | b'O' | b'L' | b'K' | b'F' | b'c', ..])
            && let Some(draft) = self.module.drafts.last_mut()
        {
            match comment {
                "Kernel info:" => draft.marked_kernel = Some(true),
                "Function info:" => draft.marked_kernel = Some(false),
                _ => draft.claims.comment(comment),
            }
        }
        end
    }

    /// LLVM's `-- Begin function` and `-- End function`.
    fn note(&mut self, comment: &str) {
        let comment = comment.strip_prefix(';').unwrap_or(comment).trim_ascii_start();
        if comment.starts_with("-- Begin function") {
            self.close();
            (self.begun, self.module.from_compiler) = (true, true);
        } else if comment.starts_with("-- End function") {
            self.begun = false;
            self.close();
        }
    }

    fn label(&mut self, mut label: &'a str) {
        if self.in_function
            && label.starts_with(".LBB")
            && let Some(draft) = self.module.drafts.last_mut()
        {
            return draft.function.labels.push((label, self.code.len()));
        }
        if let Some(section) = label.strip_prefix("Disassembly of section ") {
            self.close();
            self.in_data = !section.starts_with(".text");
            return;
        }
        let at = offset_of(self.text, label);
        // llvm-objdump: `0000000000001700 <name>:`, without the brackets before LLVM 11.
        let (address, name) = split_word(label);
        let has_address = address.len() == 16 && !name.is_empty() && address.bytes().all(|b| b.is_ascii_hexdigit());
        if has_address {
            label = name;
        }
        let bracketed = label.strip_prefix('<').and_then(|name| name.strip_suffix('>'));
        let disassembled = has_address || bracketed.is_some();
        label = bracketed.unwrap_or(label).trim_matches('"');
        if self.in_data {
            return;
        } else if label.starts_with(".Lfunc_end") {
            self.begun = false;
            return self.close_compiled();
        }
        match self.module.is_function.get(label) {
            Some(true) => return self.start(label, at, true),
            Some(false) if !self.in_function || has_stopped(&self.code) => return self.close(),
            _ => {}
        }
        let is_local = is_local(label);
        if is_local && !self.in_function {
            self.start_nameless(at);
        }
        if self.in_function && (is_local || self.continues_at(label, disassembled)) {
            if let Some(draft) = self.module.drafts.last_mut() {
                draft.function.labels.push((label, self.code.len()));
            }
        } else if !is_local {
            self.start(label, at, disassembled);
        }
    }

    /// Whether the open function goes on at `label`, which nothing declares and which is spelled like a function's.
    fn continues_at(&mut self, label: &str, disassembled: bool) -> bool {
        let is_declared = self.module.drafts.last().is_some_and(|draft| draft.declared);
        let is_mangled = label.starts_with("_Z");
        if is_declared && !disassembled || !is_mangled && !has_stopped(&self.code) {
            return true;
        }
        self.without_exit += self.code[self.without_exit..].iter().take_while(|one| !is_exit(one)).count();
        let awaits_exit = !disassembled && !self.code.is_empty() && self.without_exit == self.code.len();
        let branches = self.branches.get_or_init(|| Branches::of(self.text, branch_target));
        branches.go_to(label) || !is_mangled && (awaits_exit || branches.cross(offset_of(self.text, label)))
    }

    /// Begins a kernel without a name, if no function has come before.
    fn start_nameless(&mut self, at: usize) {
        if self.module.drafts.is_empty() && self.listing.functions.is_empty() && !self.begun {
            self.start("", at, false);
        }
    }

    fn start(&mut self, symbol: &'a str, at: usize, declared: bool) {
        // What a page says before a listing can start like an instruction.
        if self.is_in_nameless() && !has_stopped(&self.code) {
            self.code.clear();
        }
        self.close();
        if self.listing.functions.len() + self.module.drafts.len() >= FUNCTIONS {
            return self.listing.diagnostics.too_many(at, FUNCTIONS, "functions");
        }
        let function = Function { symbol, span: at..at, ..Function::default() };
        self.module.drafts.push(Draft { function, declared, ..Draft::default() });
        self.in_function = true;
    }

    fn is_in_nameless(&self) -> bool {
        self.in_function && self.module.drafts.last().is_some_and(|draft| draft.function.symbol.is_empty())
    }

    /// Closes a function at the mark that a compiler ends it with. The same compiler gave it a label.
    fn close_compiled(&mut self) {
        if self.is_in_nameless() && !self.code.is_empty() {
            self.listing.diagnostics.lacks_head(0);
        }
        self.close();
    }

    fn close(&mut self) {
        let Some(draft) = self.module.drafts.last_mut().filter(|_| self.in_function) else { return };
        self.in_function = false;
        self.without_exit = 0;
        let function = &mut draft.function;
        while self.code.pop_if(|last| !last.listed.is_empty() && last.is_padding()).is_some() {}
        function.instructions = self.code.to_vec();
        self.code.clear();
        match function.instructions.last() {
            Some(last) => {
                let end = line_end(self.text.as_bytes(), offset_of(self.text, last.mnemonic));
                function.span.end = trim_back(self.text.as_bytes(), function.span.start, end);
            }
            None if !draft.declared => drop(self.module.drafts.pop()),
            None => {}
        }
    }

    fn directive(&mut self, name: &'a str, arguments: &'a str, end: usize) -> usize {
        let two =
            || arguments.split_once(',').map(|(a, b)| (a.trim_ascii_end().trim_matches('"'), b.trim_ascii_start()));
        match name {
            ".type" => {
                // The assembler does not need the comma.
                let (symbol, kind) = two().unwrap_or_else(|| split_word(arguments));
                self.module.is_function.insert(symbol, kind.contains("function") || kind == "STT_FUNC");
            }
            ".size"
                if self.module.drafts.last().zip(two()).is_some_and(|(draft, (a, _))| draft.function.symbol == a) =>
            {
                self.begun = false;
                self.close();
            }
            ".set" | ".equ" => two().into_iter().for_each(|(symbol, value)| self.module.symbols.define(symbol, value)),
            ".amdgcn_target" | ".amd_amdgpu_isa" => self.target(arguments),
            ".hsa_code_object_isa" => {
                let parts: Vec<u32> = arguments.split(',').map_while(|part| part.trim_ascii().parse().ok()).collect();
                if let [major, minor, stepping] = parts[..] {
                    self.listing.arch = Some(format!("gfx{major}{minor:x}{stepping:x}"));
                }
            }
            ".amdgpu_hsa_kernel" => self.module.declare_kernel(arguments, None),
            ".ident" if self.listing.compiler.is_none() => {
                let whole = &self.text[offset_of(self.text, arguments)..end];
                self.listing.compiler = whole.split('"').nth(1);
            }
            ".amdhsa_kernel" | ".amd_kernel_code_t" | ".amdgpu_metadata" | ".amd_amdgpu_hsa_metadata" => {
                let block = self.block(name);
                // A block comment can span fields, so it is left to the expansion.
                self.listing.has_macros |= name == ".amdhsa_kernel" && block.contains("/*");
                match (name, self.module.drafts.last()) {
                    (".amdhsa_kernel", _) => self.module.declare_kernel(arguments.trim_matches('"'), Some(block)),
                    (".amd_kernel_code_t", Some(draft)) => {
                        self.module.declare_kernel(draft.function.symbol, Some(block))
                    }
                    (".amd_kernel_code_t", None) => {}
                    _ => self.metadata(block),
                }
                self.module.is_disassembled |= self.in_data;
                return offset_of(self.text, block) + block.len();
            }
            ".text" | ".section" | ".globl" | ".p2align" | ".protected" | ".loc" => {}
            // Code that is given as numbers, or that llvm-objdump could not decode, cannot be counted.
            ".long" | ".inst" if self.in_function && !has_stopped(&self.code) => self.unparsed_directive(name, end),
            ".include" => self.unparsed_directive(name, end),
            _ => self.listing.has_macros |= macros::is_directive(name),
        }
        end
    }

    fn unparsed_directive(&mut self, name: &str, end: usize) {
        let at = offset_of(self.text, name);
        self.listing.diagnostics.unparsed(at, &self.text[at..end]);
    }

    /// `"amdgcn-amd-amdhsa--gfx90a:xnack-"`, or `+xnack` in code object v3.
    fn target(&mut self, triple: &str) {
        let Some(at) = triple.find("gfx") else { return };
        let arch = triple[at..].split([':', '+', '"']).next().map(str::to_owned);
        if self.listing.arch.is_some() && self.listing.arch != arch {
            self.end_module();
        }
        self.listing.arch = arch;
        self.module.targets_hsa = triple.contains("amdhsa");
    }

    fn find(&self, from: usize, needle: &str) -> Option<usize> {
        memchr::memmem::find(&self.text.as_bytes()[from..], needle.as_bytes()).map(|at| from + at)
    }

    /// The text from a directive such as `.amdhsa_kernel` through its `.end_amdhsa_kernel`.
    fn block(&mut self, directive: &'a str) -> &'a str {
        let start = offset_of(self.text, directive);
        static END: LazyLock<Finder> = LazyLock::new(|| Finder::new(".end_"));
        let name = &directive[1..];
        let mut ends = END.find_iter(&self.text.as_bytes()[start..]).map(|at| start + at + ".end_".len());
        let Some(end) = ends.find(|&at| self.text[at..].starts_with(name)) else {
            self.cut_short(|| format!("`{directive}` has no `.end_{name}`"));
            return &self.text[start..];
        };
        &self.text[start..end + name.len()]
    }

    fn metadata(&mut self, block: &'a str) {
        self.module.describe(block);
        if self.listing.arch.is_none()
            && let Some((_, triple)) = block.split_once("amdhsa.target:")
        {
            self.target(split_word(triple.trim_ascii_start()).0.trim_matches('\''));
        }
    }

    fn cut_short(&mut self, message: impl FnOnce() -> String) {
        self.listing.diagnostics.report(Fault::CutShort, self.text.len(), message);
    }

    fn end_module(&mut self) {
        let is_broken = self.in_function && (self.begun || !has_stopped(&self.code));
        if let Some(draft) = self.module.drafts.last().filter(|_| is_broken) {
            self.listing.diagnostics.breaks_off(self.text.len(), draft.function.symbol);
        } else if self.begun {
            self.cut_short(|| "the listing breaks off at the head of a function".into());
        }
        self.close();
        (self.begun, self.in_data) = (false, false);
        let module = std::mem::take(&mut self.module);
        if module.lacks_metadata() && !is_broken {
            self.cut_short(|| "the listing ends before the metadata that closes every compiled module".into());
        }
        if let Some(missing) = module.finish(&mut self.listing) {
            self.cut_short(|| format!("the metadata describes `{}`, whose code is missing", excerpt(missing)));
        }
    }
}

fn branch_target(statement: &str) -> Option<&str> {
    let (word, operands) = split_word(statement);
    let starts = |start: &str| word.get(..start.len()).is_some_and(|word| word.eq_ignore_ascii_case(start));
    split_word(operands).0.split([';', '/']).next().filter(|_| starts("s_branch") || starts("s_cbranch"))
}

/// Whether `word` is a mnemonic, in any letter case.
fn is_instruction(word: &str) -> bool {
    is_mnemonic(word) || matches!(word, "exp" | "export") || is_mnemonic(&word.to_ascii_lowercase())
}

/// Whether `label` is spelled like a place inside a function.
fn is_local(label: &str) -> bool {
    let numbered = |prefix| label.strip_prefix(prefix).is_some_and(|n| n.starts_with(|c: char| c.is_ascii_digit()));
    label.starts_with('.') || label.ends_with("$local") || ["BB", "L", ""].into_iter().any(numbered)
}
