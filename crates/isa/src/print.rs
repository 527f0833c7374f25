//! Functions back into text: the instructions alone, with canonical labels.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashMap;
use warpwave_formats::{amdgcn, offset_of, ptx, sass};

use crate::flow::ControlFlow;
use crate::syntax::{names, split_last};

/// Prints functions without addresses, encodings, comments and directives.
///
/// Every branch target becomes a label, `.L0`, `.L1` and so on in order of position, and labels that nothing refers
/// to are left out. The labels of several functions are numbered as one run, so that they can stand in one file.
#[derive(Debug, Default)]
pub struct Printer {
    text: String,
    next_label: usize,
}

/// A stretch of an instruction's text.
enum Piece<'a> {
    Text(&'a str),
    /// A reference to the instruction of this index.
    Label(usize),
}

impl Printer {
    /// Starts a function with a line that names it.
    pub fn symbol(&mut self, symbol: &str) {
        self.text.extend([symbol, ":\n"]);
    }

    /// Appends the instructions of a SASS function.
    pub fn sass(&mut self, function: &sass::Function, flow: &ControlFlow) {
        let targets = Targets::new(&function.labels, function.instructions.len(), flow);
        let mut lines = Vec::with_capacity(function.instructions.len());
        let mut closes_pair = false;
        for (index, instruction) in function.instructions.iter().enumerate() {
            let mut line = Vec::new();
            if instruction.opens_pair {
                line.push(Piece::Text("{ "));
            }
            if let Some(guard) = instruction.guard() {
                line.extend(["@", guard, " "].map(Piece::Text));
            }
            line.push(Piece::Text(instruction.mnemonic));
            targets.push_operands(&mut line, index, instruction.operands);
            line.push(Piece::Text(if closes_pair { "; }\n" } else { ";\n" }));
            closes_pair = instruction.opens_pair;
            lines.push(line);
        }
        self.write(&lines);
    }

    /// Appends the instructions of an AMDGCN function.
    pub fn amdgcn(&mut self, function: &amdgcn::Function, flow: &ControlFlow) {
        let instructions = &function.instructions;
        let targets = Targets::new(&function.labels, instructions.len(), flow);
        let mut lines = Vec::with_capacity(instructions.len());
        for (index, instruction) in instructions.iter().enumerate() {
            let mut line = vec![Piece::Text(instruction.mnemonic)];
            targets.push_operands(&mut line, index, instruction.operands);
            let has_second_half = instructions.get(index + 1).is_some_and(|next| next.is_second_half);
            line.push(Piece::Text(if has_second_half { " :: " } else { "\n" }));
            lines.push(line);
        }
        self.write(&lines);
    }

    /// Appends the instructions of a PTX function.
    pub fn ptx(&mut self, function: &ptx::Function, flow: &ControlFlow) {
        let targets = Targets::new(&[], function.instructions.len(), flow);
        let mut lines = Vec::with_capacity(function.instructions.len());
        for (index, instruction) in function.instructions.iter().enumerate() {
            let mnemonic = instruction.text[..offset_of(instruction.text, instruction.operands)].trim_ascii_end();
            let mut line = vec![Piece::Text(mnemonic)];
            match instruction.target {
                ptx::Target::Instruction(target) => line.extend([Piece::Text(" "), Piece::Label(target)]),
                _ => targets.push_operands(&mut line, index, instruction.operands),
            }
            if let ptx::Target::Table(table) = instruction.target {
                line.extend(function.tables[table].iter().flat_map(|&case| [Piece::Text(" "), Piece::Label(case)]));
            }
            line.push(Piece::Text(";\n"));
            lines.push(line);
        }
        self.write(&lines);
    }

    /// Takes what was printed so far. The labels of later functions go on from the last.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// All that was printed.
    pub fn finish(self) -> String {
        self.text
    }

    fn write(&mut self, lines: &[Vec<Piece>]) {
        let mut numbers = BTreeMap::new();
        for piece in lines.iter().flatten() {
            if let Piece::Label(index) = piece {
                numbers.insert(*index, 0);
            }
        }
        for number in numbers.values_mut() {
            *number = self.next_label;
            self.next_label += 1;
        }
        for index in 0..=lines.len() {
            if let Some(number) = numbers.get(&index) {
                _ = writeln!(self.text, ".L{number}:");
            }
            for piece in lines.get(index).into_iter().flatten() {
                match piece {
                    Piece::Text(text) => self.text.push_str(text),
                    Piece::Label(target) => _ = write!(self.text, ".L{}", numbers[target]),
                }
            }
        }
    }
}

/// The instructions that a function's operands can refer to.
struct Targets<'f> {
    labels: FxHashMap<&'f str, usize>,
    flow: &'f ControlFlow<'f>,
}

impl<'f> Targets<'f> {
    fn new(labels: &[(&'f str, usize)], length: usize, flow: &'f ControlFlow) -> Self {
        Self { labels: labels.iter().map(|&(name, index)| (name, index.min(length))).collect(), flow }
    }

    fn push_operands<'a>(&self, line: &mut Vec<Piece<'a>>, index: usize, operands: &'a str) {
        if operands.is_empty() {
            return;
        }
        line.push(Piece::Text(" "));
        if let Some(target) = self.flow.site(index).and_then(|site| site.named) {
            let (others, _) = split_last(operands);
            return line.extend([Piece::Text(others), Piece::Label(target as usize)]);
        }
        // A label can also be part of an expression, as in a long branch.
        let mut done = 0;
        for name in names(operands) {
            let Some(&target) = self.labels.get(name) else { continue };
            let start = offset_of(operands, name);
            let (before, end) = (&operands[done..start], start + name.len());
            // nvdisasm quotes a label as `(name).
            let unquoted = before.strip_suffix("`(").filter(|_| operands[end..].starts_with(')'));
            line.extend([Piece::Text(unquoted.unwrap_or(before)), Piece::Label(target)]);
            done = end + usize::from(unquoted.is_some());
        }
        line.push(Piece::Text(&operands[done..]));
    }
}
