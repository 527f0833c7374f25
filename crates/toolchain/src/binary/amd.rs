//! Rebuilds a code object's assembly from llvm-objdump's instructions and the file's own symbols.
//!
//! The result is what the compiler would have written, without its comments: branches have labels, addresses have
//! symbols, and the descriptors, the data and the metadata are all there.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Write;
use std::io;

use super::code_object::{CodeObject, DefinedSymbol, Link, SectionAddress, SymbolTable};
use super::{descriptor, has_external_linkage, metadata};

const WORD_BYTES: u64 = 4;
/// Stands for an address that no symbol covers, as in a stripped file. A run that reaches it stops.
const UNKNOWN_SYMBOL: &str = "__unknown_address";

/// The assembly of the code objects of one architecture.
pub(super) fn listing<'a>(
    objects: impl Iterator<Item = &'a CodeObject>,
    disassemble: impl Fn(&[u8], &[&str]) -> io::Result<String>,
) -> io::Result<String> {
    let mut text = String::new();
    let mut names = HashSet::new();
    for (number, object) in objects.enumerate() {
        let printed = disassemble(&object.image, &["--disassemble"])?;
        if number > 0 {
            text += &format!("\n# __CLANG_OFFLOAD_BUNDLE____START__ hip-{}\n", object.target);
        }
        let mut table = object.symbol_table()?;
        let mut metadata = object.metadata.clone();
        let kernels = metadata["amdhsa.kernels"].as_array().cloned().unwrap_or_default();
        let mut kernels: HashMap<&str, _> =
            kernels.iter().filter_map(|kernel| Some((kernel[".name"].as_str()?, kernel))).collect();
        // The object files of a library can each have a function or a variable of one name.
        table.symbols.retain(|_, symbol| {
            let kernel = symbol.name.trim_end_matches(".kd");
            if names.contains(&symbol.name) && kernels.contains_key(kernel) {
                return !has_external_linkage(kernel);
            } else if !names.insert(symbol.name.clone()) {
                symbol.name += &format!(".{number}");
            }
            true
        });
        let defined: HashSet<&str> = table.symbols.values().map(|symbol| symbol.name.as_str()).collect();
        kernels.retain(|name, _| defined.contains(name));
        if let Some(listed) = metadata["amdhsa.kernels"].as_array_mut() {
            listed.retain(|kernel| kernel[".name"].as_str().is_some_and(|name| kernels.contains_key(name)));
        }

        let _ = writeln!(text, "\t.text\n\t.amdgcn_target \"{}\"", object.target);
        let code = instructions(&printed);
        for (number, (&start, function)) in table.symbols.iter().filter(|(_, symbol)| symbol.is_function).enumerate() {
            let section =
                code.get(function.section_name).ok_or_else(|| io::Error::other("the disassembler listed no code"))?;
            text += &FunctionWriter::new(&table, start, number, section).write(function);
        }
        for (&start, symbol) in table.symbols.iter().filter(|(_, symbol)| !symbol.is_function) {
            let kernel = symbol.name.strip_suffix(".kd").and_then(|name| kernels.get_key_value(name));
            text += &match kernel.zip(symbol.bytes.first_chunk()) {
                Some(((name, kernel), bytes)) => {
                    descriptor::directive(name, bytes, &object.arch, kernel[".sgpr_count"].as_u64().unwrap_or(0))
                }
                None => variable(&table, start, symbol),
            };
        }
        text += &metadata::directive(&metadata);
    }
    Ok(text)
}

/// The text of each instruction by its address, for each section.
fn instructions(printed: &str) -> HashMap<&str, BTreeMap<u64, &str>> {
    let mut sections: HashMap<&str, BTreeMap<u64, &str>> = HashMap::new();
    let mut section = "";
    for line in printed.lines() {
        if let Some(name) = line.strip_prefix("Disassembly of section ") {
            section = name.trim_end_matches(':');
        } else if let Some((text, comment)) = line.split_once("// ")
            && let Some(address) = comment.split(':').next().and_then(|digits| u64::from_str_radix(digits, 16).ok())
        {
            sections.entry(section).or_default().insert(address, text.trim());
        }
    }
    sections
}

/// A link as a symbol and what is added to it.
fn resolve<'t>(table: &'t SymbolTable, link: &'t Link, bias: i64) -> (&'t str, i64) {
    match *link {
        Link::Outside { ref name, addend } => (name, addend),
        Link::Defined { symbol, addend } => {
            // An assembler names a local symbol by its section and an offset.
            let place =
                SectionAddress { address: symbol.address.wrapping_add_signed(addend.wrapping_sub(bias)), ..symbol };
            match table.link_to(place) {
                Some(Link::Defined { symbol, addend }) => (&table.symbols[&symbol].name, addend + bias),
                _ => (table.symbols.get(&symbol).map_or(UNKNOWN_SYMBOL, |symbol| &symbol.name), addend),
            }
        }
    }
}

fn variable(table: &SymbolTable, start: SectionAddress, symbol: &DefinedSymbol) -> String {
    let DefinedSymbol { name, size, .. } = symbol;
    let section = if symbol.is_writable { ".data" } else { ".section\t.rodata,\"a\",@progbits" };
    let mut text = format!("\t.type\t{name},@object\n\t{section}\n\t.p2align\t4\n{name}:\n");
    let mut written = 0;
    for word in symbol.bytes.chunks(8) {
        let place = SectionAddress { address: start.address + written, ..start };
        let _ = match table.links.get(&place).map(|(link, _)| resolve(table, link, 0)) {
            Some((target, addend)) => writeln!(text, "\t.quad\t{target}{addend:+}"),
            None => writeln!(text, "\t.byte\t{}", word.iter().map(u8::to_string).collect::<Vec<_>>().join(",")),
        };
        written += word.len() as u64;
    }
    if written < *size {
        let _ = writeln!(text, "\t.zero\t{}", size - written);
    }
    text + &format!("\t.size\t{name}, {size}\n")
}

/// Writes one function with labels and symbols.
struct FunctionWriter<'a> {
    table: &'a SymbolTable<'a>,
    start: SectionAddress,
    /// Its number, which keeps its labels apart from the others'.
    number: usize,
    lines: BTreeMap<u64, String>,
    /// The addresses that need a label.
    targets: BTreeSet<u64>,
}

/// `s_add_u32 s0, s0, 0xaf74` as its text up to the literal, and that literal.
fn split_literal(text: &str) -> Option<(&str, i64)> {
    let (head, literal) = text.rsplit_once(' ')?;
    let value = match literal.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok()? as i32,
        None => literal.parse().ok()?,
    };
    Some((head, value.into()))
}

impl<'a> FunctionWriter<'a> {
    fn new(table: &'a SymbolTable<'a>, start: SectionAddress, number: usize, section: &BTreeMap<u64, &str>) -> Self {
        let next =
            table.symbols.range(start..).nth(1).map(|(next, _)| next).filter(|next| next.section == start.section);
        // Hand-written assembly may not state a size.
        let end = match table.symbols[&start].size {
            0 => next.map_or(u64::MAX, |next| next.address),
            size => start.address.saturating_add(size),
        };
        let lines = section.range(start.address..end).map(|(&address, &text)| (address, text.to_owned())).collect();
        Self { table, start, number, lines, targets: BTreeSet::new() }
    }

    fn label(&mut self, address: u64) -> String {
        self.targets.insert(address);
        format!(".LBB{}_{}", self.number, address.wrapping_sub(self.start.address) / WORD_BYTES)
    }

    fn write(mut self, function: &DefinedSymbol) -> String {
        for (address, text) in self.lines.clone() {
            if text.starts_with("s_branch ") || text.starts_with("s_cbranch_") {
                self.name_branch_target(address, &text);
            } else if text.starts_with("s_getpc_b64") {
                self.name_address(address + WORD_BYTES);
            }
        }
        let name = &function.name;
        let mut text = format!(
            "\t.text\n\t.protected\t{name}\n\t.globl\t{name}\n\t.p2align\t8\n\t.type\t{name},@function\n{name}:\n"
        );
        for (address, line) in std::mem::take(&mut self.lines) {
            if self.targets.contains(&address) {
                text += &format!("{}:\n", self.label(address));
            }
            let _ = writeln!(text, "\t{line}");
        }
        let end = self.start.address.saturating_add(function.size);
        if function.size > 0 && self.targets.contains(&end) {
            text += &format!("{}:\n", self.label(end));
        }
        let _ = writeln!(text, ".Lfunc_end{0}:\n\t.size\t{name}, .Lfunc_end{0}-{name}", self.number);
        if function.size > 0 {
            let _ = writeln!(text, "; codeLenInByte = {}", function.size);
        }
        text
    }

    /// A branch counts words from the next instruction, which llvm-objdump prints as 16 unsigned bits.
    fn name_branch_target(&mut self, address: u64, text: &str) {
        let Some((head, words)) = split_literal(text) else { return };
        let label = self.label((address + WORD_BYTES).wrapping_add_signed(i64::from(words as i16) * WORD_BYTES as i64));
        self.lines.insert(address, format!("{head} {label}"));
    }

    /// Names what the two additions after an `s_getpc_b64` lead to. `counter` is the address that it gives.
    fn name_address(&mut self, counter: u64) {
        // From gfx12 on, the counter's upper word is extended first.
        let after = self.lines.range(counter..).filter(|(_, text)| {
            !text.starts_with("s_sext_") && !text.starts_with("s_delay_alu") && !text.starts_with("s_wait_alu")
        });
        let additions: Vec<(u64, String)> = after.take(2).map(|(&address, text)| (address, text.clone())).collect();
        let [(_, lower), _] = &additions[..] else { return };
        let Some((_, distance)) =
            split_literal(lower).filter(|_| additions.iter().all(|(_, text)| text.starts_with("s_add")))
        else {
            return;
        };
        let target = counter.wrapping_add_signed(distance);
        for ((address, text), half) in additions.iter().zip(["lo", "hi"]) {
            let Some((head, _)) = split_literal(text) else { continue };
            let literal = SectionAddress { address: address + WORD_BYTES, ..self.start };
            let operand = if !self.table.links.contains_key(&literal)
                && target != self.start.address
                && self.lines.contains_key(&target)
            {
                let distance = format!("({}-{})", self.label(target), self.label(counter));
                distance + if half == "lo" { "&4294967295" } else { ">>32" }
            } else {
                self.relocation(literal, (literal.address - counter) as i64, target, half)
            };
            self.lines.insert(*address, format!("{head} {operand}"));
        }
    }

    /// `table@rel32@lo+4`. A relocation counts from its literal, which lies `bias` bytes past the counter.
    fn relocation(&self, literal: SectionAddress, bias: i64, target: u64, half: &str) -> String {
        let table = self.table;
        let kind = |is_indirect| if is_indirect { "gotpcrel32" } else { "rel32" };
        if let Some((link, is_indirect)) = table.links.get(&literal) {
            let (symbol, addend) = resolve(table, link, bias);
            return format!("{symbol}@{}@{half}{addend:+}", kind(*is_indirect));
        }
        // Before linking, only a distance within one section is filled in.
        let place = table.place_of(target).unwrap_or(SectionAddress { address: target, ..self.start });
        let direct = table.link_to(place);
        let (symbol, addend) = match (&direct, table.links.get(&place)) {
            (Some(link), _) | (None, Some((link, _))) => resolve(table, link, 0),
            (None, None) => (UNKNOWN_SYMBOL, 0),
        };
        format!("{symbol}@{}@{half}{:+}", kind(direct.is_none()), addend + bias)
    }
}
