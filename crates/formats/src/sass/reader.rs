//! Groups the lines of a SASS listing into functions.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::ending::{runs_as_kernel, stops, strip_padding};
use super::instruction::{Control, Instruction};
use super::listing::{Function, SassListing, generation};
use super::resources::Resources;
use super::usual;
use crate::branches::Branches;
use crate::limits::FUNCTIONS;
use crate::scan::{find_any, hex, line_end, skip_blanks, skip_while, split_word};
use crate::{Fault, excerpt, offset_of};

/// What opened a function, which says what should close it.
#[derive(Clone, Copy, PartialEq)]
enum Header {
    /// cuobjdump's `Function : name`, closed by a row of dots.
    Function,
    /// nvdisasm's `.section .text.name`, closed by the label that its `.size` names.
    Section,
    /// A bare label, which is a function only if instructions follow; or nothing, before bare instructions.
    Label,
}

struct Open<'a> {
    function: Function<'a>,
    header: Header,
    marked_kernel: Option<bool>,
    end_label: Option<&'a str>,
    /// Whether it has cuobjdump's `.headerflags`, and so had its padding when it was printed.
    has_flags: bool,
    /// The last control word, on the architectures that have them.
    control_word: Option<u64>,
    /// Whether each control word covers three instructions, as on sm_5x and sm_6x.
    decodes_control_words: bool,
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    listing: SassListing<'a>,
    open: Option<Open<'a>>,
    in_data: bool,
    /// Whether the text is a tool's whole output, rather than functions that were cut out of one.
    is_whole_dump: bool,
    seen_dots: bool,
    resources: Resources<'a>,
    /// The buffer that each function's instructions are collected in.
    spare: Vec<Instruction<'a>>,
    /// Gathered on first use.
    branches: OnceCell<Branches<'a>>,
}

/// Reads a listing. Text outside its functions is passed over.
pub fn parse(text: &str) -> SassListing<'_> {
    let mut reader = Reader { text, spare: Vec::with_capacity((text.len() / 200).min(4096)), ..Reader::default() };
    let bytes = text.as_bytes();
    let mut at = if text.starts_with('\u{feff}') { 3 } else { 0 };
    while at < bytes.len() {
        at = line_end(bytes, reader.line(skip_blanks(bytes, at))) + 1;
        reader.listing.lines += 1;
        at = reader.usual_lines(at);
    }
    reader.close(false);
    reader.resources.assign(&mut reader.listing.functions);
    reader.listing
}

impl<'a> Reader<'a> {
    /// Reads instructions from the line at `at` while they are laid out as usual, and returns where the next line starts.
    #[inline(never)]
    fn usual_lines(&mut self, at: usize) -> usize {
        let Some(open) = self.open.as_mut().filter(|open| open.control_word.is_none()) else { return at };
        let Some(mut rest) = self.text.get(at..) else { return at };
        let instructions = &mut open.function.instructions;
        let before = instructions.len();
        while let Some((instruction, bytes)) = usual::instruction(rest) {
            instructions.push(instruction);
            rest = &rest[bytes..];
        }
        let next = offset_of(self.text, rest);
        if next > at {
            self.listing.lines += 2 * (instructions.len() - before);
            open.function.span.end = next - 1;
        }
        next
    }

    /// Reads the line whose first word is at `at`, and returns a position in that line.
    #[inline]
    fn line(&mut self, at: usize) -> usize {
        let read = match self.text.as_bytes()[at..] {
            [] | [b'\n', ..] => return at,
            [b'/', b'*', b' ', ..] => Some(self.encoding(at)).filter(|&end| end > at),
            [b'/', b'*', ..] => self.addressed(at),
            _ => None,
        };
        read.unwrap_or_else(|| self.other(at))
    }

    /// `/*0010*/ @P0 BRA 0x90 ;`
    #[inline]
    fn addressed(&mut self, at: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let digits_end = if bytes.get(at + 6) == Some(&b'*') { at + 6 } else { find_any(bytes, at + 2, *b"*\n") };
        let address = u32::try_from(hex(&bytes[at + 2..digits_end])?).ok()?;
        if !bytes[digits_end..].starts_with(b"*/") {
            return None;
        }
        let mut start = skip_blanks(bytes, digits_end + 2);
        // The oldest cuobjdump puts the encoding first.
        if bytes[start..].starts_with(b"/*0x") {
            start = skip_blanks(bytes, skip_while(bytes, start, |byte| byte > b' '));
        }
        let (mut instruction, stop) = Instruction::read(self.text, start)?;
        instruction.address = Some(address);
        Some(self.push(instruction, stop))
    }

    #[inline(always)]
    fn push(&mut self, mut instruction: Instruction<'a>, stop: usize) -> usize {
        if self.open.is_none() {
            self.start_nameless(instruction.text);
        }
        let Some(open) = &mut self.open else {
            self.report_outside(&instruction);
            return stop;
        };
        if let (true, Some(word), Some(address)) = (open.decodes_control_words, open.control_word, instruction.address)
        {
            instruction.control = Control::of_control_word(word, address);
        }
        open.function.instructions.push(instruction);
        open.function.span.end = stop;
        let bytes = self.text.as_bytes();
        let mut next = skip_blanks(bytes, stop);
        if bytes.get(next) == Some(&b'}') {
            open.function.span.end = next + 1;
            next = skip_blanks(bytes, next + 1);
        }
        self.encoding(next)
    }

    /// Any number of `/* 0x000fe40000000f00 */`: a word of the last instruction, or a control word for the next ones.
    #[inline(always)]
    fn encoding(&mut self, mut at: usize) -> usize {
        let bytes = self.text.as_bytes();
        while let Some(comment) = bytes[at..].first_chunk::<24>()
            && comment.starts_with(b"/* 0x")
            && comment.ends_with(b" */")
        {
            let digits = &self.text[at + 5..at + 21];
            if let Some(open) = &mut self.open {
                open.function.span.end = at + 24;
                match open.function.instructions.last_mut() {
                    Some(last) if last.words.is_empty() => last.words = digits,
                    Some(last) if open.control_word.is_none() => {
                        last.words = &self.text[offset_of(self.text, last.words)..at + 21];
                        last.control = Control::of_second_word(digits.as_bytes());
                    }
                    _ => open.control_word = hex(digits.as_bytes()),
                }
            }
            at += 24;
            if bytes.get(at) == Some(&b'\n') {
                break;
            }
            at = skip_blanks(bytes, at);
        }
        at
    }

    #[inline(never)]
    fn other(&mut self, at: usize) -> usize {
        let end = line_end(self.text.as_bytes(), at);
        let whole = &self.text[at..end];
        let comment = memchr::memchr_iter(b'/', whole.as_bytes()).find(|&slash| whole[slash..].starts_with("//"));
        self.listing.has_comments |= comment.is_some() && self.open.is_some();
        let line = whole[..comment.unwrap_or(whole.len())].trim_ascii_end();
        let (word, rest) = split_word(line);
        if self.open.as_ref().is_none_or(|open| open.function.instructions.is_empty()) {
            self.resources.line(line);
        }
        if line.is_empty() {
            // CuAssembler keeps nvdisasm's flags as a comment.
            if let Some(flags) = whole.trim_start_matches(['/', ' ', '\t']).strip_prefix(".headerflags") {
                self.header_flags(flags);
            }
        } else if self.in_data && line.starts_with("/*") {
            // nvdisasm numbers the lines of its data sections like instructions.
        } else if let Some(symbol) = function_header(line) {
            self.start(symbol, at, Header::Function);
        } else if let Some(arch) = line.strip_prefix("code for ") {
            self.drop_nameless();
            self.close(false);
            self.is_whole_dump = true;
            self.name_arch(split_word(arch).0);
        } else if line.starts_with("....") {
            self.seen_dots = true;
            self.close(true);
        } else if let Some(label) = line.strip_suffix(':') {
            self.label(label);
        } else if word.starts_with('.') {
            self.directive(word, rest);
        } else if !self.unaddressed(line) && self.open.as_ref().is_some_and(|open| open.header != Header::Label) {
            self.listing.diagnostics.unparsed(at, line);
        }
        end
    }

    /// An instruction that has no address in front, or has its control bits there.
    fn unaddressed(&mut self, line: &'a str) -> bool {
        let (word, rest) = split_word(line);
        let control = Control::of_notation(word);
        // CuAssembler writes `[B------:R-:W-:Y:S02]` before the address, on sm_5x and sm_6x with reuse flags first.
        let code = if control.is_some() || (word.starts_with('[') && word.contains(":W")) { rest } else { line };
        let at = offset_of(self.text, code);
        if code.starts_with("/*") {
            return self.addressed(at).is_some();
        }
        let Some((instruction, stop)) = Instruction::read(self.text, at) else { return false };
        // `cuobjdump -symbols` lists `STT_FUNC` and the like under a heading that looks like a label.
        let is_opcode = !code.starts_with("STT_")
            && instruction.opcode().bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
        let fits = match &self.open {
            Some(open) => open.function.instructions.last().is_none_or(|last| last.address.is_none()),
            // Prose can start with capitals too.
            None => self.may_start_nameless() && (line.ends_with(';') || instruction.operands.starts_with("R1,")),
        };
        if is_opcode && fits {
            self.push(Instruction { control, ..instruction }, stop);
        }
        is_opcode && fits
    }

    fn may_start_nameless(&self) -> bool {
        self.open.is_none() && self.listing.functions.is_empty() && !self.in_data
    }

    /// Begins a kernel without a name on the line of `first`, if no function has come before.
    #[cold]
    fn start_nameless(&mut self, first: &str) {
        if self.may_start_nameless() {
            let before = &self.text[..offset_of(self.text, first)];
            let line = before[before.rfind('\n').map_or(0, |end| end + 1)..].trim_start_matches('\u{feff}');
            self.start("", offset_of(self.text, line.trim_ascii_start()), Header::Label);
        }
    }

    /// Instructions before a tool's heading are no kernel, but the end of one or an example in a page's text.
    fn drop_nameless(&mut self) {
        if let Some(open) = self.open.take_if(|open| open.function.symbol.is_empty()) {
            for instruction in open.function.instructions.iter().filter(|one| one.address.is_some()) {
                self.report_outside(instruction);
            }
        }
    }

    #[cold]
    fn report_outside(&mut self, instruction: &Instruction) {
        self.listing.diagnostics.report(Fault::Unparsed, offset_of(self.text, instruction.text), || {
            format!("`{}` is outside any function: no header or label names one", excerpt(instruction.text))
        });
    }

    fn name_arch(&mut self, arch: &'a str) {
        if generation(arch).is_some() {
            self.listing.arch = Some(Cow::Borrowed(arch));
        }
    }

    fn label(&mut self, label: &'a str) {
        let local = label.starts_with(['.', '$']) || label.starts_with("LBB");
        if local {
            self.start_nameless(label);
        }
        let is_inside = local || self.continues_at(label);
        match &mut self.open {
            Some(open) if open.end_label == Some(label) => self.close(true),
            Some(open) if is_inside => {
                open.function.labels.push((label, open.function.instructions.len()));
            }
            _ if local || self.in_data => {}
            _ => self.start(label, offset_of(self.text, label), Header::Label),
        }
    }

    /// Whether the open function goes on at `label`, which is spelled like a function's.
    fn continues_at(&self, label: &str) -> bool {
        let Some(open) = &self.open else { return false };
        let at = offset_of(self.text, label);
        let restarts = || self.text[line_end(self.text.as_bytes(), at)..].trim_ascii_start().starts_with("/*0000*/");
        let is_reached = |last| {
            let branches = self.branches.get_or_init(|| Branches::of(self.text, branch_target));
            !stops(last) || branches.go_to(label) || branches.cross(at)
        };
        open.header != Header::Label
            || !label.starts_with("_Z") && !restarts() && open.function.instructions.last().is_some_and(is_reached)
    }

    fn directive(&mut self, name: &'a str, arguments: &'a str) {
        if name == ".headerflags" {
            return self.header_flags(arguments);
        }
        // A demangled name has commas of its own.
        let comma =
            [",\"", ",@", ",("].into_iter().find_map(|next| arguments.find(next)).or_else(|| arguments.find(','));
        let (first, others) = comma.map_or((arguments, ""), |at| (&arguments[..at], &arguments[at + 1..]));
        // c++filt demangles a function's name everywhere but in its section's.
        if let Some(open) = &mut self.open
            && name == ".type"
            && open.header == Header::Section
            && open.marked_kernel.is_none()
            && open.function.symbol.starts_with("_Z")
            && first.ends_with(')')
        {
            self.resources.rename(open.function.symbol, first);
            open.function.symbol = first;
        }
        let own = self.open.as_mut().filter(|open| open.function.symbol == first.trim_ascii());
        match (name, own) {
            (".section", _) => match first.strip_prefix(".text.") {
                Some(symbol) => self.start(symbol, offset_of(self.text, name), Header::Section),
                None => {
                    self.close(false);
                    self.in_data = true;
                    self.resources.section(first);
                }
            },
            (".other", Some(open)) => open.marked_kernel = Some(others.contains("STO_CUDA_ENTRY")),
            (".type", Some(open)) => open.marked_kernel = open.marked_kernel.or(Some(false)),
            (".size", Some(open)) => {
                open.end_label = others.trim_ascii().strip_prefix('(').map(|size| split_word(size).0)
            }
            (".sectioninfo", _) => {
                if let (Some(open), Some((_, count))) = (&mut self.open, arguments.split_once("SHI_REGISTERS=")) {
                    open.function.stated_registers = count.trim_end_matches('"').parse().ok();
                }
            }
            (".elftype", _) => self.is_whole_dump = true,
            (".target", _) => self.name_arch(first.trim_ascii()),
            (".version" | ".entry" | ".visible", _) => self.listing.has_ptx = true,
            _ => {}
        }
    }

    /// nvdisasm before CUDA 13 names the architecture only here: `@"EF_CUDA_SM90 EF_CUDA_ACCELERATORS ..."`.
    fn header_flags(&mut self, flags: &str) {
        if let Some(open) = &mut self.open {
            open.has_flags = true;
            if open.function.arch.is_some() {
                return;
            }
        }
        let stated = flags.split([' ', '"']).find_map(|flag| flag.strip_prefix("EF_CUDA_SM")?.parse::<u32>().ok());
        if let Some(number) = stated.filter(|_| stated != self.listing.arch.as_deref().and_then(generation)) {
            let suffix = if flags.contains("EF_CUDA_ACCELERATORS") { "a" } else { "" };
            self.listing.arch = Some(Cow::Owned(format!("sm_{number}{suffix}")));
        }
        if let Some(open) = &mut self.open {
            open.function.arch = self.listing.arch.clone();
            open.decodes_control_words = matches!(stated, Some(50..70));
        }
    }

    fn start(&mut self, symbol: &'a str, at: usize, header: Header) {
        if header != Header::Label {
            self.drop_nameless();
        }
        self.close(false);
        self.in_data = false;
        let arch = self.listing.arch.clone();
        self.open = Some(Open {
            decodes_control_words: matches!(arch.as_deref().and_then(generation), Some(50..70)),
            function: Function {
                symbol,
                arch,
                span: at..at,
                listing: self.text,
                instructions: std::mem::take(&mut self.spare),
                ..Function::default()
            },
            header,
            marked_kernel: None,
            end_label: None,
            has_flags: false,
            control_word: None,
        });
    }

    fn close(&mut self, ended: bool) {
        let Some(Open { mut function, header, marked_kernel, end_label, has_flags, .. }) = self.open.take() else {
            return;
        };
        if header == Header::Label && function.instructions.is_empty() {
            self.spare = function.instructions;
            return;
        }
        strip_padding(&mut function);
        let is_whole = match header {
            _ if ended => true,
            Header::Function if self.seen_dots => false,
            // A tool closes each function; one that was cut out of its output ends in its padding.
            _ if has_flags || end_label.is_some() => !self.is_whole_dump && function.padding > 0,
            _ => function.padding > 0 || function.instructions.last().is_some_and(stops),
        };
        if !is_whole {
            self.listing.diagnostics.breaks_off(function.span.end, function.symbol);
        } else if function.symbol.is_empty() && function.instructions.first().and_then(|one| one.address) > Some(8) {
            self.listing.diagnostics.lacks_head(function.span.start);
        }
        function.is_kernel =
            marked_kernel.unwrap_or_else(|| function.symbol.is_empty() || runs_as_kernel(&function.instructions));
        if self.listing.functions.len() == FUNCTIONS {
            return self.listing.diagnostics.too_many(function.span.start, FUNCTIONS, "functions");
        }
        self.spare = std::mem::take(&mut function.instructions);
        function.instructions = self.spare.to_vec();
        self.spare.clear();
        self.listing.functions.push(function);
    }
}

/// `done` of ``@P0 BRA `(done) ;``.
fn branch_target(statement: &str) -> Option<&str> {
    let (_, operands) = statement.split_once("BRA")?;
    operands.split(';').next()?.rsplit([' ', '\t', ',', '`', '(', ')', '\r']).find(|word| !word.is_empty())
}

/// `Function : name`, or Triton's `Function:name`.
fn function_header(line: &str) -> Option<&str> {
    let symbol = line.strip_prefix("Function")?.trim_ascii_start().strip_prefix(':')?.trim_ascii_start();
    (!symbol.is_empty()).then_some(symbol)
}
