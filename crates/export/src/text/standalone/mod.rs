//! An AMDGCN kernel as an assembly file of its own, with everything that it reaches.

mod metadata;
mod module;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use warpwave_formats::amdgcn::Function;

use super::symbols::{addressed, is_name, statement, words};
use crate::options::Cleaning;
use module::{Content, Module, ModuleSymbol};

const BUNDLE_START: &str = "__CLANG_OFFLOAD_BUNDLE____START__";

/// The assembly files in a cell.
pub(super) struct Modules<'a> {
    /// Each with its offset in the cell.
    modules: Vec<(usize, Module<'a>)>,
}

impl<'a> Modules<'a> {
    pub fn read(text: &'a str, functions: &[Function<'a>]) -> Self {
        let mut bounds = vec![0];
        bounds.extend(text.match_indices(BUNDLE_START).map(|(offset, _)| offset));
        bounds.push(text.len());
        let module = |&[start, end]: &[usize; 2]| (start, Module::read(text, start..end, functions));
        Self { modules: bounds.array_windows().map(module).collect() }
    }

    /// The file for `kernel`, in which `push_code` appends each function from its label to its last instruction.
    ///
    /// It is `None` if the cell lacks the target, the descriptor, or something that the kernel reaches.
    pub fn file(
        &self,
        functions: &[Function<'a>],
        kernel: &Function,
        cleaning: Cleaning,
        mut push_code: impl FnMut(&mut String, &Function<'a>),
    ) -> Option<String> {
        let (_, module) = self.modules.iter().rfind(|(start, _)| *start <= kernel.span.start)?;
        let has_target = module.header.iter().any(|line| line.contains(".amdgcn_target"));
        if !has_target || !kernel.descriptor?.starts_with(".amdhsa_kernel") {
            return None;
        }
        let mut file = File { text: String::new(), cleaning };
        file.lines(&module.header);
        let mut kernels = Vec::new();
        for place in reached(module, functions, kernel.symbol)? {
            let ModuleSymbol { symbol, content } = &module.definitions[place];
            let attributes = module.attributes.get(symbol).into_iter().flatten();
            match content {
                Content::Function(index) => {
                    let function = &functions[*index];
                    // The hardware starts a kernel only at a multiple of 256 bytes.
                    file.lines([".text", if function.is_kernel { ".p2align 8" } else { ".p2align 2" }]);
                    file.lines(attributes);
                    push_code(&mut file.text, function);
                    file.lines([format!(".size {0}, .-{0}", quoted(symbol))]);
                    if let Some(descriptor) = function.descriptor {
                        file.lines([".section .rodata,\"a\",@progbits", ".p2align 6"]);
                        file.lines(descriptor.lines());
                        kernels.push(*symbol);
                    }
                }
                Content::Data { section, alignment, lines } => {
                    file.lines([section].into_iter().chain(alignment).chain(attributes).chain(lines));
                }
                Content::Line(line) => file.lines(attributes.chain([line])),
            }
        }
        if let Some(metadata) = &module.metadata {
            metadata.push(&mut file.text, &kernels)?;
        }
        Some(file.text)
    }
}

struct File {
    text: String,
    cleaning: Cleaning,
}

impl File {
    fn lines(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        for line in lines {
            match self.cleaning {
                Cleaning::Raw => self.text.push_str(line.as_ref()),
                // A string has its tabs escaped.
                _ => self.text.push_str(&statement(line.as_ref()).replace('\t', " ")),
            }
            self.text.push('\n');
        }
    }
}

/// A symbol as the assembler takes it.
pub(super) fn quoted(symbol: &str) -> String {
    if symbol.chars().all(is_name) { symbol.into() } else { format!("\"{symbol}\"") }
}

/// The places of the definitions that `kernel` reaches, its own among them. `None` if it reaches an undefined symbol.
fn reached<'a>(module: &Module<'a>, functions: &[Function<'a>], kernel: &str) -> Option<BTreeSet<usize>> {
    let (mut reached, mut waiting) = (BTreeSet::new(), vec![kernel]);
    let mut seen = BTreeSet::new();
    while let Some(symbol) = waiting.pop() {
        if !seen.insert(symbol) {
            continue;
        }
        for &place in module.places.get(symbol)? {
            reached.insert(place);
            waiting.extend(needs(module, functions, &module.definitions[place].content));
        }
    }
    Some(reached)
}

/// The symbols without which a definition does not assemble or link.
fn needs<'a>(module: &Module<'a>, functions: &[Function<'a>], content: &Content<'a>) -> Vec<&'a str> {
    let is_assigned = |word: &&str| {
        let first = module.places.get(word).map(|places| &module.definitions[places[0]].content);
        matches!(first, Some(Content::Line(_)))
    };
    match content {
        Content::Function(index) => {
            let Function { instructions, descriptor, .. } = &functions[*index];
            let operands = instructions.iter().map(|instruction| instruction.operands);
            let constants = operands.clone().flat_map(words).map(|(word, _)| word).filter(is_assigned);
            let stated = descriptor.iter().flat_map(|descriptor| descriptor.lines()).flat_map(arguments);
            operands.flat_map(addressed).chain(constants).chain(stated).collect()
        }
        Content::Data { lines, .. } => lines.iter().flat_map(|line| addressed(statement(line))).collect(),
        Content::Line(line) => arguments(line).collect(),
    }
}

/// The symbols after a line's first word, without functions such as `max(` and those that the assembler predefines.
fn arguments(line: &str) -> impl Iterator<Item = &str> {
    let symbols =
        words(statement(line)).skip(1).filter(|(word, rest)| !rest.starts_with('(') && !word.starts_with(".amdgcn."));
    symbols.map(|(word, _)| word)
}
