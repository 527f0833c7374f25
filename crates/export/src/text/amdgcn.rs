//! An AMDGCN kernel's text.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use warpwave_amdgcn::control_flow;
use warpwave_formats::amdgcn::{self, Function, Instruction};
use warpwave_formats::offset_of;
use warpwave_isa::Printer;
use warpwave_isa::flow::Reference;

use super::standalone::{Modules, quoted};
use super::{Cleaning, ListedFunction, Options, cut, push_lines};
use crate::reason::Reason;

pub(super) struct AmdgcnCutter<'a> {
    text: &'a str,
    functions: Vec<Function<'a>>,
    by_name: FxHashMap<(Reference<'a>, Option<String>), usize>,
    modules: OnceCell<Modules<'a>>,
}

impl ListedFunction for Function<'_> {
    const WITHOUT_ENCODING: fn(&str) -> [&str; 2] = without_encoding;

    fn symbol(&self) -> &str {
        self.symbol
    }

    fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    fn print(&self, printer: &mut Printer) {
        printer.amdgcn(self, &control_flow(self));
    }
}

impl<'a> AmdgcnCutter<'a> {
    pub fn new(text: &'a str) -> Self {
        let functions = amdgcn::parse(text).functions;
        let mut by_name = FxHashMap::default();
        for (index, helper) in functions.iter().enumerate().filter(|(_, function)| !function.is_kernel) {
            let address = helper.instructions.first().and_then(Instruction::address).map(Reference::Address);
            let names = address.into_iter().chain([Reference::Symbol(helper.symbol)]);
            by_name.extend(names.map(|name| ((name, helper.arch.clone()), index)));
        }
        Self { text, functions, by_name, modules: OnceCell::new() }
    }

    pub fn cut(&self, span: &Range<usize>, options: &Options) -> Option<String> {
        let kernel = self.functions.binary_search_by_key(&span.start, |function| function.span.start).ok()?;
        let mut out = cut(self.text, &self.functions, kernel, options, |caller| self.callees(caller));
        if let Some(descriptor) = self.functions[kernel].descriptor.filter(|_| options.keep_descriptor) {
            // Code object v2 has its descriptor between the label and the instructions.
            let is_there = options.cleaning != Cleaning::Body && span.contains(&offset_of(self.text, descriptor));
            if !is_there {
                push_lines(&mut out, descriptor, options.cleaning, without_encoding);
            }
        }
        Some(out)
    }

    /// The kernel at `span` as an assembly file of its own.
    pub fn cut_standalone(&self, span: &Range<usize>, cleaning: Cleaning) -> Result<String, Reason> {
        let kernel = self.functions.binary_search_by_key(&span.start, |function| function.span.start);
        let kernel = &self.functions[kernel.map_err(|_| Reason::Misplaced)?];
        let mut printer = Printer::default();
        let push_code = |out: &mut String, function: &Function<'a>| {
            if cleaning == Cleaning::Body {
                printer.symbol(&quoted(function.symbol));
                printer.amdgcn(function, &control_flow(function));
                return out.push_str(&printer.take());
            }
            // Debugging directives refer to tables that are left behind.
            let is_debug =
                |line: &str| [".loc", ".file", ".cfi_"].iter().any(|it| line.trim_ascii_start().starts_with(it));
            for line in self.text[function.span.clone()].lines().filter(|line| !is_debug(line)) {
                push_lines(out, line, cleaning, without_encoding);
            }
            for (label, _) in function.labels.iter().filter(|(_, index)| *index >= function.instructions.len()) {
                out.extend([label, ":\n"]);
            }
        };
        let modules = self.modules.get_or_init(|| Modules::read(self.text, &self.functions));
        modules.file(&self.functions, kernel, cleaning, push_code).ok_or(Reason::NotStandalone)
    }

    fn callees(&self, caller: usize) -> Vec<usize> {
        let caller = &self.functions[caller];
        let listed = |name| self.by_name.get(&(name, caller.arch.clone())).copied();
        control_flow(caller).references.into_iter().filter_map(listed).collect()
    }
}

/// The line before llvm-objdump's `// address: words` or llvm-mc's `; encoding: [bytes]`.
pub(super) fn without_encoding(line: &str) -> [&str; 2] {
    let bytes = line.as_bytes();
    let starts_encoding = |&at: &usize| bytes[at..].starts_with(b"; encoding:") || bytes[at..].starts_with(b"// 0");
    [&line[..memchr::memchr2_iter(b';', b'/', bytes).find(starts_encoding).unwrap_or(line.len())], ""]
}
