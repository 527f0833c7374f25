//! What an AMDGCN assembly file defines around its code: its target, data, assignments and metadata.

use std::ops::Range;

use rustc_hash::FxHashMap;
use warpwave_formats::amdgcn::Function;
use warpwave_formats::offset_of;

use super::metadata::Metadata;
use crate::text::symbols::{defines, statement, words};

/// Something that has a symbol.
pub(super) struct ModuleSymbol<'a> {
    pub symbol: &'a str,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// Its index among the listing's functions.
    Function(usize),
    Data {
        section: &'a str,
        alignment: Option<&'a str>,
        lines: Vec<&'a str>,
    },
    /// An assignment, or a directive that reserves memory.
    Line(&'a str),
}

/// One assembly file. An offload bundle has one for each architecture.
#[derive(Default)]
pub(super) struct Module<'a> {
    /// The lines that state the target and the code object's version.
    pub header: Vec<&'a str>,
    /// In the order of the text, in which an assignment comes before its uses if it must.
    pub definitions: Vec<ModuleSymbol<'a>>,
    /// Each symbol's places in `definitions`. One can be assigned more than once.
    pub places: FxHashMap<&'a str, Vec<usize>>,
    /// The lines that give each symbol its binding, visibility and type.
    pub attributes: FxHashMap<&'a str, Vec<&'a str>>,
    pub metadata: Option<Metadata<'a>>,
    section: &'a str,
    alignment: Option<&'a str>,
    /// Whether the last definition is data that takes more lines.
    in_data: bool,
}

impl<'a> Module<'a> {
    /// Reads the stretch `range` of `text`, whose `functions` have been parsed.
    pub fn read(text: &'a str, range: Range<usize>, functions: &[Function<'a>]) -> Self {
        let mut module = Self { section: ".text", ..Self::default() };
        let mut done = range.start;
        let first = functions.partition_point(|function| function.span.start < range.start);
        for (index, function) in functions.iter().enumerate().skip(first) {
            if function.span.end > range.end {
                break;
            }
            module.read_lines(text.get(done..function.span.start).unwrap_or_default());
            module.define(function.symbol, Content::Function(index));
            done = function.span.end;
        }
        module.read_lines(&text[done..range.end]);
        module
    }

    fn read_lines(&mut self, text: &'a str) {
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if statement(line) != ".amdgpu_metadata" {
                self.read_line(line);
            } else if let Some(end) = lines.find(|line| statement(line) == ".end_amdgpu_metadata") {
                self.metadata = Some(Metadata::read(&text[offset_of(text, line) + line.len()..offset_of(text, end)]));
            }
        }
    }

    fn read_line(&mut self, line: &'a str) {
        let Some((first, rest)) = words(statement(line)).next() else { return };
        match first {
            ".amdgcn_target" | ".amdhsa_code_object_version" => self.header.push(line),
            ".section" | ".text" | ".data" | ".bss" | ".rodata" => {
                (self.section, self.alignment, self.in_data) = (line, None, false);
            }
            ".p2align" | ".align" | ".balign" => (self.alignment, self.in_data) = (Some(line), false),
            ".globl" | ".global" | ".weak" | ".local" | ".hidden" | ".protected" | ".internal" | ".type" => {
                if let Some((symbol, _)) = words(rest).next() {
                    self.attributes.entry(symbol).or_default().push(line);
                }
            }
            ".byte" | ".short" | ".long" | ".int" | ".quad" | ".zero" | ".space" | ".fill" | ".ascii" | ".asciz"
            | ".string" | ".float" | ".double" | ".size" => {
                if self.in_data
                    && let Some(ModuleSymbol { content: Content::Data { lines, .. }, .. }) = self.definitions.last_mut()
                {
                    lines.push(line);
                    self.in_data = first != ".size";
                }
            }
            _ => match defines(statement(line)) {
                // A label after a function's last instruction is the function's.
                Some(_) if rest.starts_with(':') && self.section.contains(".text") && first.starts_with(".L") => {}
                Some(symbol) if rest.starts_with(':') => {
                    let (section, alignment) = (self.section, self.alignment);
                    self.define(symbol, Content::Data { section, alignment, lines: vec![line] });
                    self.in_data = true;
                }
                Some(symbol) => self.define(symbol, Content::Line(line)),
                None => {}
            },
        }
    }

    fn define(&mut self, symbol: &'a str, content: Content<'a>) {
        self.places.entry(symbol).or_default().push(self.definitions.len());
        self.definitions.push(ModuleSymbol { symbol, content });
        (self.alignment, self.in_data) = (None, false);
    }
}
