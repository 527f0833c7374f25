//! The reference's listing or one block of a reply, with what all of its kernels share, each worked out once.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_amdgcn::DefinedNames;
use warpwave_features::cell::Parsed;
use warpwave_features::device::Code;
use warpwave_formats::amdgcn::{self, DataObject};
use warpwave_formats::{Fault, Kind, ptx};
use warpwave_isa::Printer;
use warpwave_isa::flow::Reference;
use warpwave_verify::Build;

use crate::judge::assembly::{Assembly, Excuses, Flaw, Listing};
use crate::judge::reply::Block;
use crate::judge::{Outcome, Ruling};

pub(in crate::judge) struct Text<'a> {
    pub parsed: Parsed<'a>,
    /// The text before it was repaired.
    pub written: &'a str,
    /// The lines of the reply that come before it.
    pub lines_before: usize,
    /// Whether the reply ends inside its fence.
    pub is_unclosed: bool,
    /// The reference's architecture.
    pub arch: Option<&'a str>,
    pub definitions: DefinedNames<'a>,
    build: OnceCell<Build<'a>>,
    assembly: OnceCell<Assembly>,
    /// Whether it changes no function and no data of the reference's.
    keeps_the_rest: OnceCell<bool>,
    has_ellipsis: OnceCell<bool>,
    callees: OnceCell<FxHashMap<Box<str>, usize>>,
    objects: OnceCell<FxHashMap<&'a str, DataObject<'a>>>,
    line_ends: OnceCell<Vec<usize>>,
}

impl<'a> Text<'a> {
    pub fn new(parsed: Parsed<'a>, arch: Option<&'a str>) -> Self {
        Self {
            written: parsed.text,
            definitions: DefinedNames::of(parsed.code_text),
            parsed,
            lines_before: 0,
            is_unclosed: false,
            arch,
            build: OnceCell::new(),
            assembly: OnceCell::new(),
            keeps_the_rest: OnceCell::new(),
            has_ellipsis: OnceCell::new(),
            callees: OnceCell::new(),
            objects: OnceCell::new(),
            line_ends: OnceCell::new(),
        }
    }

    pub fn of_reply(parsed: Parsed<'a>, block: &'a Block, arch: Option<&'a str>) -> Self {
        Self {
            written: &block.text,
            lines_before: block.lines_before,
            is_unclosed: block.is_unclosed,
            ..Self::new(parsed, arch)
        }
    }

    /// Its code, to be run.
    pub fn build(&self) -> &Build<'a> {
        self.build.get_or_init(|| Build::read(self.parsed.code_text, self.parsed.kind.unwrap_or(Kind::Sass), self.arch))
    }

    /// Its AMDGCN, to be assembled.
    pub fn listing(&self) -> Listing<'_> {
        let functions = self.parsed.listing.codes.iter().filter_map(Code::amdgcn).collect();
        Listing { text: self.parsed.code_text, functions, arch: self.arch }
    }

    /// Whether `code` is one of its own functions, and not one that the reference lends.
    pub fn holds(&self, code: &Code) -> bool {
        self.parsed.listing.codes.as_ptr_range().contains(&std::ptr::from_ref(code).cast())
    }

    /// Its device function with this symbol.
    pub fn function(&self, symbol: &str) -> Option<&Code<'a>> {
        let codes = &self.parsed.listing.codes;
        let numbered = || codes.iter().enumerate().rev().filter(|(_, code)| !code.is_kernel);
        let numbers = self.callees.get_or_init(|| numbered().map(|(at, code)| ((*code.symbol).into(), at)).collect());
        numbers.get(symbol).map(|&at| &codes[at])
    }

    pub fn objects(&self) -> &FxHashMap<&'a str, DataObject<'a>> {
        self.objects
            .get_or_init(|| amdgcn::objects(self.parsed.code_text).into_iter().map(|it| (it.symbol, it)).collect())
    }

    /// The strict reading of a reply's AMDGCN.
    pub fn assembly(&self, excuses: &Excuses) -> &Assembly {
        self.assembly.get_or_init(|| Assembly::of_prediction(&self.listing(), excuses))
    }

    /// A macro, repetition or conditional that never ends. It leaves no trace in the expansion.
    pub fn unclosed_macro(&self) -> Option<Flaw> {
        let cut = self.parsed.diagnostics().get(Fault::CutShort).filter(|_| self.parsed.listing_text().is_none())?;
        Some(Flaw::new(Outcome::Invalid, "cut off", cut.message.clone()))
    }

    pub fn ruling_on(&self, flaw: Flaw) -> Ruling {
        let ruling = Ruling::new(flaw.outcome, flaw.cause);
        let Some(offset) = flaw.offset else { return ruling.because(flaw.message) };
        ruling.on_line(self.line_of(offset), &flaw.message)
    }

    /// The line of the reply or the cell that holds this byte of the code, from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        let ends = self.line_ends.get_or_init(|| self.parsed.code_text.match_indices('\n').map(|(at, _)| at).collect());
        self.lines_before + 1 + ends.partition_point(|&end| end < offset)
    }

    /// Whether a line of it says that others are left out.
    pub fn has_ellipsis(&self) -> bool {
        let is_ellipsis = |line: &str| line.trim_start_matches([' ', '\t', ';', '/', '#', '[']).starts_with("...");
        // Metadata ends in the same three dots.
        let code = || self.written.split(".amdgpu_metadata").next().unwrap_or_default();
        *self.has_ellipsis.get_or_init(|| code().lines().any(|line| is_ellipsis(line) || line.trim() == "…"))
    }

    /// A kernel, and then the functions that it calls, directly or not. Those that this text lacks are `lender`'s.
    pub fn with_callees<'c>(&'c self, kernel: &'c Code<'c>, lender: &'c Text) -> Vec<&'c Code<'c>> {
        let mut found = vec![kernel];
        let mut known = FxHashSet::default();
        let mut done = 0;
        while let Some(&caller) = found.get(done) {
            done += 1;
            for name in &caller.outline.flow.references {
                if let Reference::Symbol(symbol) = name
                    && known.insert(*symbol)
                {
                    let own: Option<&Code<'c>> = self.function(symbol);
                    found.extend(own.or_else(|| lender.function(symbol)));
                }
            }
        }
        found
    }

    /// Whether the functions and data that it shares with the reference are the reference's. A function can be reached
    /// through a table, so all of them count.
    pub fn keeps_the_rest(&self, reference: &Text) -> bool {
        *self.keeps_the_rest.get_or_init(|| {
            let is_unchanged = |own: &Code| {
                reference
                    .function(&own.symbol)
                    .is_none_or(|theirs| body(theirs) == body(own) && declares_alike(own, theirs))
            };
            let is_kept = |own: &DataObject| reference.objects().get(own.symbol).is_none_or(|theirs| theirs == own);
            let mut functions = self.parsed.listing.codes.iter().filter(|code| !code.is_kernel);
            let keeps_variables = || {
                let theirs = ptx_variables(reference);
                ptx_variables(self).iter().all(|(name, own)| theirs.get(name).is_none_or(|theirs| theirs == own))
            };
            functions.all(is_unchanged) && self.objects().values().all(is_kept) && keeps_variables()
        })
    }
}

fn ptx_variables<'a>(text: &Text<'a>) -> FxHashMap<&'a str, ptx::Variable<'a>> {
    let modules = if text.parsed.kind == Some(Kind::Ptx) { ptx::modules(text.parsed.code_text) } else { Vec::new() };
    modules.into_iter().flat_map(|module| module.variables).map(|variable| (variable.name, variable)).collect()
}

/// Whether two functions of PTX have the same parameters, variables and bounds. Other code declares nothing.
pub(super) fn declares_alike(own: &Code, theirs: &Code) -> bool {
    own.ptx().zip(theirs.ptx()).is_none_or(|(own, theirs)| {
        (&own.parameters, &own.results, &own.variables) == (&theirs.parameters, &theirs.results, &theirs.variables)
            && (own.max_threads, own.required_block) == (theirs.max_threads, theirs.required_block)
    })
}

/// The mnemonic and the operands of each instruction, as written.
pub(super) fn statements<'c, 'a>(code: &'c Code<'a>) -> impl Iterator<Item = (&'a str, &'a str)> + 'c {
    let sass = code.sass().into_iter().flat_map(|function| &function.instructions).map(|it| (it.mnemonic, it.operands));
    let amdgcn = code.amdgcn().into_iter().flat_map(|function| &function.instructions);
    let ptx = code.ptx().into_iter().flat_map(|function| &function.instructions).map(|it| (it.opcode, it.operands));
    sass.chain(ptx).chain(amdgcn.map(|it| (it.mnemonic, it.operands)))
}

/// A function's instructions alone, with canonical labels and single spaces.
pub(super) fn body(code: &Code) -> String {
    let mut printer = Printer::default();
    code.sass().inspect(|function| printer.sass(function, &code.outline.flow));
    code.ptx().inspect(|function| printer.ptx(function, &code.outline.flow));
    code.amdgcn().inspect(|function| printer.amdgcn(function, &code.outline.flow));
    let spaced = printer.finish().replace(',', ", ");
    spaced.lines().map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}
