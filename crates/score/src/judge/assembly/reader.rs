//! Goes through the statements of a text in order, as the assembler does.

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_formats::amdgcn::{Assignments, is_mnemonic};
use warpwave_formats::{excerpt, offset_of};

use super::descriptor::{Descriptor, Field, LDS_BYTES, RegisterUse, SCRATCH_BYTES, SGPRS, XNACK_MASK};
use super::directive::{Directive, unquoted};
use super::era::Era;
use super::metadata::{Count, Metadata, Unread};
use super::section::{Place, Sections};
use super::statement::{Statement, split_name, split_operands, statements, symbols_in, without_comments};
use super::{Assembly, Definition, Flaw, Listing, Located};
use crate::judge::Outcome;

const INSTRUCTION_BYTES: u32 = 4;
const DESCRIPTOR_BYTES: u32 = 64;
const TRIPLE: &str = "amdgcn-amd-amdhsa--";

/// Takes each flaw, with the symbol of the function that it belongs to.
type Report<'r> = &'r mut dyn FnMut(Option<&str>, Flaw);

/// A directive that runs to an `.end_` of its own.
enum Open<'a> {
    Descriptor { head: &'a str, kernel: &'a str, descriptor: Descriptor },
    Metadata { head: &'a str },
}

struct Reader<'a, 'r> {
    listing: &'a Listing<'a>,
    /// The text without its comments, of which the statements are slices.
    code: &'a str,
    report: Report<'r>,
    assembly: Assembly,
    values: Assignments<'a>,
    /// Every symbol that the text defines, before or after the statement at hand.
    defined: FxHashSet<&'a str>,
    labels: FxHashMap<&'a str, Place>,
    descriptor_places: Vec<(&'a str, Place)>,
    hidden: Vec<&'a str>,
    sections: Sections,
    open: Option<Open<'a>>,
    /// For each function, the section in which it starts, and how many of its instructions have been met.
    progress: Vec<Option<Progress>>,
    /// A line that is no statement. It counts only between directives, since prose may stand around a listing.
    stray: Option<Flaw>,
    has_directives: bool,
    has_target: bool,
    is_xnack_off: bool,
}

#[derive(Clone, Copy)]
struct Progress {
    section: usize,
    instructions: usize,
}

pub(super) fn read(listing: &Listing, report: Report) -> Assembly {
    let code = without_comments(listing.text);
    let mut reader = Reader {
        listing,
        code: &code,
        report,
        assembly: Assembly::default(),
        values: Assignments::default(),
        defined: FxHashSet::default(),
        labels: FxHashMap::default(),
        descriptor_places: Vec::new(),
        hidden: Vec::new(),
        sections: Sections::new(),
        open: None,
        progress: vec![None; listing.functions.len()],
        stray: None,
        has_directives: false,
        has_target: false,
        is_xnack_off: false,
    };
    statements(&code).for_each(|statement| reader.foresee(statement));
    statements(&code).for_each(|statement| reader.statement(statement));
    reader.finish()
}

impl<'a> Reader<'a, '_> {
    /// Learns what a statement defines, since a symbol may be used before its definition.
    fn foresee(&mut self, statement: Statement<'a>) {
        match statement {
            Statement::Label(name) => drop(self.defined.insert(name)),
            Statement::Assignment { name, value } => {
                self.defined.insert(name);
                self.values.define(name, value);
            }
            Statement::Directive { name: ".amdgcn_target", operands } => {
                self.has_target = true;
                self.is_xnack_off = operands.contains("xnack-");
            }
            Statement::Directive { name: ".amdgpu_metadata", .. } => {
                self.assembly.has_metadata = true;
                self.assembly.is_whole = true;
            }
            Statement::Directive { name: ".ident" | ".addrsig", .. } => self.assembly.is_whole |= self.has_target,
            _ => {}
        }
    }

    fn statement(&mut self, statement: Statement<'a>) {
        match (self.open.take(), statement) {
            (Some(Open::Metadata { head }), Statement::Directive { name: end @ ".end_amdgpu_metadata", .. }) => {
                self.metadata(head, end);
            }
            (open @ Some(Open::Metadata { .. }), _) => self.open = open,
            (Some(Open::Descriptor { head, kernel, descriptor }), _) => self.field(head, kernel, descriptor, statement),
            (None, Statement::Label(name)) => self.label(name),
            (None, Statement::Assignment { name, value }) => self.assignment(name, value),
            (None, Statement::Directive { name, operands }) => self.directive(name, operands),
            (None, Statement::Instruction(whole)) => self.instruction(statement.head(), whole),
        }
    }

    /// The number of the function in whose lines `word` stands.
    fn function_at(&self, word: &str) -> Option<usize> {
        let offset = offset_of(self.code, word);
        let number = self.listing.functions.partition_point(|function| function.span.end <= offset);
        self.listing.functions.get(number).filter(|function| function.span.start <= offset).map(|_| number)
    }

    /// `complaint` completes a sentence whose subject is `word`.
    fn flaw(&self, outcome: Outcome, cause: &'static str, word: &str, complaint: &str) -> Flaw {
        let message = format!("`{}` {complaint}", excerpt(word));
        Flaw { subject: word.into(), ..Flaw::new(outcome, cause, message) }.at(offset_of(self.code, word))
    }

    fn object(&mut self, outcome: Outcome, cause: &'static str, word: &str, complaint: &str) {
        let owner = self.function_at(word).map(|number| self.listing.functions[number].symbol);
        let flaw = self.flaw(outcome, cause, word, complaint);
        (self.report)(owner, flaw);
    }

    fn label(&mut self, name: &'a str) {
        let function = self.function_at(name);
        let is_repeated = self.labels.insert(name, self.sections.here()).is_some() && name.parse::<u32>().is_err();
        // Kernels that were cut out one by one may each number their labels from the start.
        let is_function = function.is_some_and(|number| self.listing.functions[number].symbol == name);
        if is_repeated && (self.assembly.is_whole || is_function) {
            self.object(Outcome::Invalid, "repeated label", name, "is already defined");
        } else if self.assembly.symbols.contains_key(name) {
            self.object(Outcome::Unknown, "repeated label", name, "is both a label and a value");
        }
        if let Some(number) = function {
            self.keep_in_section(number, name);
        }
    }

    fn assignment(&mut self, name: &'a str, value: &'a str) {
        if self.labels.contains_key(name) {
            self.object(Outcome::Invalid, "repeated label", name, "is already defined");
        } else if name == "." {
            self.store(name);
        } else if symbols_in(value).is_none() && self.has_directives {
            self.object(Outcome::Invalid, "bad directive", name, "is given no expression");
        }
        self.values.assign(name, value);
        self.assembly.symbols.insert(name.into(), Definition::Value);
    }

    fn keep_in_section(&mut self, function: usize, word: &str) {
        let section = self.sections.here().section;
        if self.progress[function].get_or_insert(Progress { section, instructions: 0 }).section != section {
            self.object(Outcome::Unknown, "code in two sections", word, "is in another section than its function");
        }
    }

    fn instruction(&mut self, mnemonic: &'a str, whole: &'a str) {
        if whole.starts_with("/*") {
            return self.object(Outcome::Invalid, "cut off", mnemonic, "starts a comment that never ends");
        }
        let is_plausible = is_mnemonic(&mnemonic.to_ascii_lowercase());
        let refusal = || Flaw {
            subject: String::new(),
            ..self.flaw(Outcome::Invalid, "unknown mnemonic", mnemonic, "is not an instruction")
        };
        let Some(number) = self.function_at(mnemonic) else {
            if is_plausible {
                self.sections.grow(INSTRUCTION_BYTES);
            } else if self.has_directives && self.stray.is_none() {
                self.stray = Some(refusal());
            }
            return;
        };
        let Listing { text, functions, .. } = self.listing;
        let start = offset_of(self.code, whole);
        let parsed = &functions[number].instructions;
        let first = parsed.partition_point(|it| offset_of(text, it.mnemonic) < start);
        let line = parsed[first..].iter().take_while(|it| offset_of(text, it.mnemonic) < start + whole.len());
        let end = line.clone().last().map(|last| match last.operands {
            "" => offset_of(text, last.mnemonic) + last.mnemonic.len(),
            operands => offset_of(text, operands) + operands.len(),
        });
        let is_read_alike = end == Some(start + whole.len()) && offset_of(text, parsed[first].mnemonic) == start;
        if !is_read_alike && !is_plausible {
            let flaw = refusal();
            (self.report)(Some(functions[number].symbol), flaw);
        } else if !is_read_alike {
            self.object(Outcome::Unknown, "line not understood", mnemonic, "is on a line that warpwave cannot read");
        }
        self.keep_in_section(number, mnemonic);
        self.sections.grow(INSTRUCTION_BYTES);
        if let Some(progress) = &mut self.progress[number] {
            progress.instructions += line.count();
        }
    }

    /// Notes that `directive` puts bytes of the writer's choosing here.
    fn store(&mut self, directive: &str) {
        self.doubt_among_code(directive);
        self.sections.grow(1);
    }

    fn doubt_among_code(&mut self, directive: &str) {
        let progress = self.function_at(directive).and_then(|number| self.progress[number]);
        if progress.is_some_and(|progress| progress.section == self.sections.here().section) {
            let complaint = "puts bytes among the instructions, and warpwave does not decode them";
            self.object(Outcome::Unknown, "code given as numbers", directive, complaint);
        }
    }

    fn directive(&mut self, name: &'a str, operands: &'a str) {
        self.has_directives = true;
        if let Some(stray) = self.stray.take() {
            (self.report)(None, stray);
        }
        let Some(directive) = Directive::named(name) else {
            return self.object(Outcome::Invalid, "unknown directive", name, "is no directive that can stand here");
        };
        if let Err(complaint) = directive.check(operands, &mut self.values) {
            self.object(Outcome::Invalid, "bad directive", name, complaint);
        }
        let symbols = split_operands(operands).map(|operand| split_name(operand).0);
        match directive {
            Directive::Export => self.assembly.exported.extend(symbols.map(String::from)),
            Directive::Hide => self.hidden.extend(symbols),
            Directive::Allocate => {
                let address = Definition::Address { is_in_code: false, alignment: 1 };
                self.assembly.symbols.insert(split_name(operands).0.into(), address);
            }
            Directive::Size => self.size(name, split_name(operands).1.trim_start_matches(',')),
            Directive::NamedSection => self.sections.enter(name, self.values.evaluate(operands).unwrap_or(0), false),
            Directive::Subsection => self.sections.enter_subsection(self.values.evaluate(operands).unwrap_or(0)),
            Directive::Section => self.sections.enter_listed(operands),
            Directive::PushSection => {
                self.sections.push();
                self.sections.enter_listed(operands);
            }
            Directive::PopSection | Directive::Previous => {
                let went = if directive == Directive::Previous { self.sections.go_back() } else { self.sections.pop() };
                if went.is_none() {
                    self.object(Outcome::Invalid, "bad directive", name, "has no section to go back to");
                }
            }
            Directive::Align | Directive::AlignToPower => {
                // Without a value, code is padded with `s_nop`.
                if split_operands(operands).nth(1).is_some_and(|fill| !fill.is_empty()) {
                    self.doubt_among_code(name);
                }
                let is_limited = split_operands(operands).nth(2).is_some();
                let bytes = directive.alignment(operands, &mut self.values).filter(|_| !is_limited);
                self.sections.align(bytes.unwrap_or(1));
            }
            Directive::Target => self.target(name, unquoted(operands).unwrap_or_default()),
            Directive::Descriptor => {
                let descriptor = Descriptor::new(self.era().unwrap_or(Era::Gfx11));
                self.open = Some(Open::Descriptor { head: name, kernel: split_name(operands).0, descriptor });
            }
            Directive::Metadata => self.open = Some(Open::Metadata { head: name }),
            Directive::Integers(_) => {
                split_operands(operands).for_each(|value| self.require_defined(value, ".L"));
                if self.sections.holds_only_zeros()
                    && split_operands(operands).any(|it| self.values.evaluate(it) != Some(0))
                {
                    self.object(Outcome::Invalid, "bad directive", name, "stores a value in a section of zeros");
                }
                self.store(name);
            }
            _ if directive.stores() => self.store(name),
            _ => {}
        }
    }

    /// A size is a distance within one section.
    fn size(&mut self, directive: &str, expression: &'a str) {
        self.require_defined(expression, "");
        let symbols = symbols_in(expression).filter(|_| self.assembly.is_whole).unwrap_or_default();
        let places: Vec<&Place> = symbols.into_iter().filter_map(|symbol| self.labels.get(symbol)).collect();
        if matches!(places[..], [end, start] if end.section != start.section) {
            self.object(Outcome::Invalid, "bad directive", directive, "measures from one section to another");
        }
    }

    /// In a whole file, the symbols of `expression` that start with `prefix` must be defined.
    fn require_defined(&mut self, expression: &'a str, prefix: &str) {
        let symbols = symbols_in(expression).filter(|_| self.assembly.is_whole).unwrap_or_default();
        if let Some(symbol) = symbols.into_iter().find(|it| it.starts_with(prefix) && !self.defined.contains(it)) {
            self.object(Outcome::Invalid, "undefined label", symbol, "is not defined");
        }
    }

    fn era(&self) -> Option<Era> {
        self.listing.arch.and_then(Era::of)
    }

    fn target(&mut self, directive: &str, triple: &str) {
        let mut parts = triple.strip_prefix(TRIPLE).unwrap_or_default().split(':');
        let is_wanted = parts.next().is_some_and(|arch| self.listing.arch.is_none_or(|wanted| wanted == arch));
        let has_features = self.era().is_none_or(|era| era < Era::Gfx10);
        let is_feature = |part| has_features && matches!(part, "sramecc+" | "sramecc-" | "xnack+" | "xnack-");
        if !is_wanted || !parts.all(is_feature) {
            let complaint = format!("must be \"{TRIPLE}{}\"", self.listing.arch.unwrap_or("ARCH"));
            let flaw =
                Flaw { subject: triple.into(), ..self.flaw(Outcome::Invalid, "wrong target", directive, &complaint) };
            (self.report)(None, flaw);
        }
    }

    /// The function that a descriptor is for. Bare instructions have no name, so any descriptor is theirs.
    fn owner(&self, kernel: &'a str) -> Option<&'a str> {
        let is_nameless = self.listing.functions.first().is_some_and(|first| first.symbol.is_empty());
        if self.defined.contains(kernel) { Some(kernel) } else { is_nameless.then_some("") }
    }

    /// Reads a statement inside a descriptor.
    fn field(&mut self, head: &'a str, kernel: &'a str, mut descriptor: Descriptor, statement: Statement<'a>) {
        let word = statement.head();
        let outcome = match statement {
            Statement::Directive { name: ".end_amdhsa_kernel", .. } => return self.close(head, kernel, descriptor),
            Statement::Directive { name, operands } if let Some(name) = name.strip_prefix(".amdhsa_") => {
                self.set(&mut descriptor, kernel, name, operands)
            }
            _ => Err((Outcome::Invalid, "cannot stand inside a descriptor".into())),
        };
        if let Err((outcome, complaint)) = outcome {
            let flaw = self.flaw(outcome, "bad descriptor", word, &complaint);
            let owner = self.owner(kernel);
            (self.report)(owner, flaw);
        }
        self.open = Some(Open::Descriptor { head, kernel, descriptor });
    }

    fn set(
        &mut self,
        descriptor: &mut Descriptor,
        kernel: &str,
        name: &str,
        expression: &'a str,
    ) -> Result<(), (Outcome, String)> {
        let refused = |complaint: &str| (Outcome::Invalid, complaint.to_owned());
        let field = Field::named(name).ok_or_else(|| refused("is no field of a descriptor"))?;
        if self.era().is_some_and(|era| !field.exists_on(era)) {
            return Err(refused(&format!("does not exist on {}", self.listing.arch.unwrap_or_default())));
        }
        let symbols = symbols_in(expression).ok_or_else(|| refused("takes one number"))?;
        if symbols.iter().any(|symbol| symbol.starts_with(".amdgcn.next_free_")) {
            self.count_registers(kernel);
        }
        let Some(value) = self.values.evaluate(expression) else {
            descriptor.set(field.name, field.most.min(u8::MAX.into()));
            // The assembler leaves these three to the linker, or has no use for them.
            let may_wait = [LDS_BYTES, SCRATCH_BYTES, SGPRS].contains(&field.name);
            return Err(match symbols.iter().find(|symbol| !self.defined.contains(*symbol)) {
                Some(symbol) if !may_wait => refused(&format!("needs `{}`, which is not defined", excerpt(symbol))),
                None if symbols.is_empty() && !expression.contains('(') => refused("takes an integer"),
                _ => (Outcome::Unknown, "has a value that warpwave cannot work out".into()),
            });
        };
        let in_range = u32::try_from(value).ok().filter(|&value| value <= field.most);
        if descriptor.set(field.name, in_range.unwrap_or(field.most)) {
            return Err(refused("is given twice"));
        }
        let has_xnack = descriptor.era < Era::Gfx10 && !self.is_xnack_off;
        match in_range {
            None => Err(refused(&format!("is out of range: it holds 0 to {}", field.most))),
            Some(value) if field.name == XNACK_MASK && value != u32::from(has_xnack) => {
                Err(refused("does not agree with the target"))
            }
            Some(_) => Ok(()),
        }
    }

    /// The assembler counts the registers that the code so far names, for descriptors to use.
    fn count_registers(&mut self, kernel: &str) {
        // A descriptor usually follows its code.
        let before = self.listing.functions.partition_point(|it| it.span.start < offset_of(self.code, kernel));
        let own = self.listing.functions[..before].iter().rfind(|it| it.symbol == kernel || it.symbol.is_empty());
        let used = RegisterUse::of(own.copied());
        self.values.set(".amdgcn.next_free_vgpr", Some(used.vgprs.into()));
        self.values.set(".amdgcn.next_free_sgpr", Some(used.sgprs.into()));
    }

    fn close(&mut self, head: &'a str, kernel: &'a str, descriptor: Descriptor) {
        let offset = offset_of(self.code, head);
        let owner = self.owner(kernel);
        if let Some((field, complaint)) = descriptor.contradiction().filter(|_| self.era().is_some()) {
            let flaw = Flaw::new(Outcome::Invalid, "bad descriptor", format!("`.amdhsa_{field}` {complaint}"));
            (self.report)(owner, Flaw { subject: field.into(), ..flaw.at(offset) });
        }
        if owner.is_none() {
            let flaw = self.flaw(Outcome::Differs, "cannot be loaded", kernel, "has a descriptor and no code");
            (self.report)(None, flaw);
        }
        let key = owner.unwrap_or(kernel);
        if !self.sections.is_loaded(self.sections.here()) {
            let flaw = self.flaw(Outcome::Differs, "cannot be loaded", head, "is in a section that is not loaded");
            (self.report)(owner, flaw);
        }
        self.descriptor_places.push((key, self.sections.here()));
        self.sections.grow(DESCRIPTOR_BYTES);
        if self.assembly.descriptors.insert(key.into(), Located { value: descriptor, alignment: 1 }).is_some() {
            let flaw = self.flaw(Outcome::Invalid, "bad descriptor", kernel, "has two descriptors");
            (self.report)(owner, flaw);
        }
    }

    fn metadata(&mut self, head: &'a str, end: &'a str) {
        let start = offset_of(self.code, head) + head.len();
        let mut object = |outcome, message: String, offset| {
            (self.report)(None, Flaw::new(outcome, "bad metadata", message).at(start + offset));
        };
        let metadata = match Metadata::parse(&self.code[start..offset_of(self.code, end)]) {
            Ok(metadata) => metadata,
            Err(Unread::TooLarge) => return object(Outcome::Unknown, "it is too large or too deep to check".into(), 0),
            Err(Unread::LoneKey { offset }) => {
                return object(Outcome::Unknown, "a line is no `key: value`".into(), offset);
            }
            Err(Unread::Refused { offset, message }) => return object(Outcome::Invalid, shortened(&message), offset),
        };
        if !matches!(metadata.version, [Count(1), Count(0..=2)]) {
            object(Outcome::Differs, "the runtime knows only `amdhsa.version` 1.0 to 1.2".into(), 0);
        }
        let arch = metadata.target.as_deref().map(|it| it.strip_prefix(TRIPLE).and_then(|it| it.split(':').next()));
        if arch.zip(self.listing.arch).is_some_and(|(arch, wanted)| arch != Some(wanted)) {
            object(Outcome::Unknown, "`amdhsa.target` names another GPU".into(), 0);
        }
        let entries = self.assembly.entries.get_or_insert_default();
        for entry in metadata.kernels {
            entries.entry(entry.name.clone()).or_default().push(entry);
        }
    }

    fn finish(self) -> Assembly {
        let unclosed = match self.open {
            Some(Open::Descriptor { head, kernel, .. }) => Some((head, self.owner(kernel))),
            Some(Open::Metadata { head }) => Some((head, None)),
            None => None,
        };
        if let Some((head, owner)) = unclosed {
            let flaw = self.flaw(Outcome::Invalid, "cut off", head, &format!("has no `.end_{}`", &head[1..]));
            (self.report)(owner, flaw);
        }
        for (function, progress) in self.listing.functions.iter().zip(&self.progress) {
            if progress.map_or(0, |progress| progress.instructions) != function.instructions.len() {
                let message = "the assembler would not take all of its instructions for code".into();
                let flaw = Flaw::new(Outcome::Unknown, "line not understood", message).at(function.span.start);
                (self.report)(Some(function.symbol), flaw);
            }
        }
        let Self { mut assembly, sections, .. } = self;
        for (name, place) in self.labels {
            let address =
                Definition::Address { is_in_code: sections.holds_code(place), alignment: sections.alignment(place) };
            assembly.symbols.insert(name.into(), address);
        }
        for (kernel, place) in self.descriptor_places {
            assembly.descriptors.entry(kernel.into()).and_modify(|it| it.alignment = sections.alignment(place));
        }
        for name in self.hidden {
            assembly.exported.remove(name);
        }
        assembly
    }
}

/// A parser's message quotes the text, which can be of any length.
fn shortened(message: &str) -> String {
    const MOST_BYTES: usize = 240;
    message[..message.floor_char_boundary(MOST_BYTES)].into()
}
