//! Which section each statement goes to, and how its place there is aligned.

use rustc_hash::FxHashMap;

use super::directive::unquoted;
use super::statement::split_operands;

/// A place in a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub section: usize,
    /// What its offset is known to be a multiple of; `None` at the section's start.
    multiple: Option<u32>,
}

struct Section {
    holds_code: bool,
    holds_only_zeros: bool,
    /// Whether the loader brings its bytes to the GPU.
    is_loaded: bool,
    /// The largest alignment in it, which the linker gives to its start.
    alignment: u32,
    /// As [`Place::multiple`], for its end so far.
    multiple: Option<u32>,
}

/// The sections so far. A subsection counts as a section of its own.
pub(super) struct Sections {
    all: Vec<Section>,
    numbers: FxHashMap<(String, i64), usize>,
    name: String,
    current: usize,
    previous: Option<usize>,
    pushed: Vec<usize>,
}

impl Sections {
    /// The assembler starts in `.text`.
    pub fn new() -> Self {
        let mut sections = Self {
            all: Vec::new(),
            numbers: FxHashMap::default(),
            name: String::new(),
            current: 0,
            previous: None,
            pushed: Vec::new(),
        };
        sections.enter(".text", 0, false);
        sections.previous = None;
        sections
    }

    pub fn enter(&mut self, name: &str, subsection: i64, is_flagged_as_code: bool) {
        let holds_code = is_flagged_as_code || name == ".text" || name.starts_with(".text.");
        let number = *self.numbers.entry((name.into(), subsection)).or_insert(self.all.len());
        if number == self.all.len() {
            let holds_only_zeros = name == ".bss" || name.starts_with(".bss.");
            // A subsection follows the ones before it, wherever they end.
            self.all.push(Section {
                holds_code,
                holds_only_zeros,
                is_loaded: !holds_only_zeros,
                alignment: 1,
                multiple: (subsection != 0).then_some(1),
            });
        }
        self.name = name.into();
        self.previous = Some(std::mem::replace(&mut self.current, number));
    }

    /// Follows `.section` with these operands.
    pub fn enter_listed(&mut self, operands: &str) {
        let mut list = split_operands(operands).map(|operand| unquoted(operand).unwrap_or(operand));
        let name = list.next().unwrap_or_default();
        let is_code = list.any(|flags| flags == "#execinstr" || !flags.starts_with(['#', '@']) && flags.contains('x'));
        let is_new = !self.numbers.contains_key(&(name.into(), 0));
        self.enter(name, 0, is_code);
        let is_loaded_by_name = [".text", ".rodata", ".data"].iter().any(|start| name.starts_with(start));
        let is_allocated = split_operands(operands).nth(1).is_some_and(|flags| flags.contains('a'));
        if is_new && !(is_loaded_by_name || is_allocated) || operands.contains("@nobits") {
            self.all[self.current].is_loaded = false;
        }
    }

    pub fn enter_subsection(&mut self, subsection: i64) {
        self.enter(&self.name.clone(), subsection, self.all[self.current].holds_code);
    }

    pub fn push(&mut self) {
        self.pushed.push(self.current);
    }

    /// `None` if nothing was pushed.
    pub fn pop(&mut self) -> Option<()> {
        self.pushed.pop().map(|pushed| self.current = pushed)
    }

    /// `None` if there was no section before.
    pub fn go_back(&mut self) -> Option<()> {
        self.previous.as_mut().map(|previous| std::mem::swap(previous, &mut self.current))
    }

    pub fn align(&mut self, bytes: u32) {
        let section = &mut self.all[self.current];
        section.alignment = section.alignment.max(bytes);
        section.multiple = section.multiple.map(|multiple| multiple.max(bytes));
    }

    /// Adds something whose size is a multiple of `bytes`.
    pub fn grow(&mut self, bytes: u32) {
        let section = &mut self.all[self.current];
        section.multiple = Some(section.multiple.map_or(bytes, |multiple| multiple.min(bytes)));
    }

    pub fn here(&self) -> Place {
        Place { section: self.current, multiple: self.all[self.current].multiple }
    }

    pub fn holds_only_zeros(&self) -> bool {
        self.all[self.current].holds_only_zeros
    }

    pub fn is_loaded(&self, place: Place) -> bool {
        self.all[place.section].is_loaded
    }

    pub fn holds_code(&self, place: Place) -> bool {
        self.all[place.section].holds_code && self.is_loaded(place)
    }

    /// What the address of `place` is sure to be a multiple of, once the whole text is read.
    pub fn alignment(&self, place: Place) -> u32 {
        self.all[place.section].alignment.min(place.multiple.unwrap_or(u32::MAX))
    }
}
