//! A function's body: scopes, declarations, labels and instructions.

use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::declaration;
use super::listing::{Function, Instruction, Target};
use super::syntax::{BARE_OPCODES, MODULE_DIRECTIVES, is_name_byte};
use crate::{Fault, excerpt, limits};

struct Body<'a, 'b> {
    cursor: &'b mut Cursor<'a>,
    function: &'b mut Function<'a>,
    /// The scope around each scope; the body itself is scope 0.
    parents: Vec<usize>,
    scope: usize,
    names: FxHashMap<(usize, &'a str), Target>,
    branches: Vec<Branch<'a>>,
    tables: Vec<Table<'a>>,
    visible: Vec<Visible>,
}

/// A variable whose scope is still open.
struct Visible {
    variable: usize,
    scope: usize,
}

/// A branch whose label is looked up once the whole body is read.
struct Branch<'a> {
    instruction: usize,
    scope: usize,
    label: &'a str,
}

/// A `.branchtargets` table.
struct Table<'a> {
    scope: usize,
    labels: Vec<&'a str>,
}

/// Reads the body whose `{` has been passed, and returns where it ends.
pub(super) fn read<'a>(cursor: &mut Cursor<'a>, function: &mut Function<'a>) -> usize {
    let names = FxHashMap::default();
    let mut body =
        Body { cursor, function, parents: vec![0], scope: 0, names, branches: vec![], tables: vec![], visible: vec![] };
    let end = body.statements();
    body.resolve();
    end
}

impl<'a> Body<'a, '_> {
    fn statements(&mut self) -> usize {
        let (mut depth, mut end) = (1, self.cursor.at);
        while let Some(first) = self.cursor.peek() {
            let start = self.cursor.at;
            let understood = match first {
                b'{' if depth == limits::NESTING => {
                    let message = || format!("scopes nest more than {} deep", limits::NESTING);
                    self.cursor.diagnostics.report(Fault::Limit, start, message);
                    self.function.is_cut_short = true;
                    return end;
                }
                b'{' => {
                    self.parents.push(self.scope);
                    (self.scope, depth) = (self.parents.len() - 1, depth + 1);
                    self.cursor.eat(first)
                }
                b'}' => {
                    while let Some(closed) = self.visible.pop_if(|visible| visible.scope == self.scope) {
                        self.function.variables[closed.variable].scope_end = self.function.instructions.len() as u32;
                    }
                    (self.scope, depth) = (self.parents[self.scope], depth - 1);
                    self.cursor.eat(first)
                }
                b';' => self.cursor.eat(first),
                b'.' => match self.cursor.directive().unwrap_or_default() {
                    word if MODULE_DIRECTIVES.contains(&word) => {
                        self.cursor.at = start;
                        break;
                    }
                    word => self.directive(word).is_some(),
                },
                // Old toolkits put debug data in lines of `@@DWARF`.
                b'@' if self.cursor.rest().starts_with(b"@@") => {
                    self.cursor.at = self.cursor.line_end();
                    true
                }
                _ => self.label_or_instruction().is_some(),
            };
            if depth == 0 {
                return self.cursor.at;
            }
            if understood {
                end = self.cursor.at;
            } else {
                self.pass_unknown(start);
            }
        }
        self.function.is_cut_short = true;
        let symbol = self.function.symbol;
        self.cursor.diagnostics.report(Fault::CutShort, end, || format!("`{}` has no closing brace", excerpt(symbol)));
        end
    }

    /// Passes the statement or line that could not be read from `start`.
    fn pass_unknown(&mut self, start: usize) {
        let cursor = &mut *self.cursor;
        let read = cursor.text[start..cursor.at].trim_ascii_end();
        // The attempt may have run up to the start of the next line, which deserves its own.
        if !cursor.text[start + read.len()..cursor.at].contains('\n') {
            cursor.at += memchr::memchr2(b';', b'\n', cursor.rest()).map_or(cursor.rest().len(), |end| end + 1);
        }
        // A statement that the end of the text cuts is reported as that.
        if !cursor.rest().is_empty() {
            let statement = &cursor.text[start..cursor.at];
            cursor.diagnostics.unparsed(start, statement);
            if self.function.unread.last().is_none_or(|&(_, before)| before < self.function.instructions.len()) {
                self.function.unread.push((statement.trim_ascii_end(), self.function.instructions.len()));
            }
        }
    }

    fn directive(&mut self, word: &str) -> Option<()> {
        let cursor = &mut *self.cursor;
        match word {
            // No `;` ends these: `.loc 1 9 3, function_name $L__info_string0+4, inlined_at 1 20 5`.
            "loc" | "file" => loop {
                while cursor.number().is_some() {}
                cursor.strings();
                while cursor.number().is_some() {}
                if !cursor.eat(b',') {
                    return Some(());
                }
                if cursor.name() == "function_name" {
                    cursor.peek();
                    cursor.run(|byte| is_name_byte(byte) || byte == b'.');
                    cursor.eat(b'+');
                }
            },
            "pragma" => cursor.strings(),
            "extern" => return Some(()),
            _ => {
                let variables = &mut self.function.variables;
                let first = variables.len();
                let outcome = declaration::statement(cursor, declaration::space(word)?, variables);
                for (number, variable) in variables.iter_mut().enumerate().skip(first) {
                    variable.scope_start = self.function.instructions.len() as u32;
                    self.visible.push(Visible { variable: number, scope: self.scope });
                }
                return outcome;
            }
        }
        cursor.finish_statement().then_some(())
    }

    fn label_or_instruction(&mut self) -> Option<()> {
        let (text, start) = (self.cursor.text, self.cursor.at);
        let guard = self.cursor.eat(b'@').then(|| {
            self.cursor.peek();
            let start = self.cursor.at;
            self.cursor.eat(b'!');
            self.cursor.name();
            &text[start..self.cursor.at]
        });
        let opcode = Some(self.cursor.name()).filter(|name| !name.is_empty())?;
        let modifiers = match self.cursor.rest() {
            [b'.', next, ..] if next.is_ascii_alphanumeric() => {
                &self.cursor.run(|byte| is_name_byte(byte) || byte == b'.' || byte == b':')[1..]
            }
            _ if self.cursor.eat(b':') => return self.label(opcode),
            _ => "",
        };
        let is_opcode = opcode.starts_with(|c: char| c.is_ascii_lowercase());
        if !is_opcode || (modifiers.is_empty() && !BARE_OPCODES.contains(&opcode)) {
            return None;
        }
        self.cursor.peek();
        let operands_start = self.cursor.at;
        if !self.cursor.finish_statement() {
            return None;
        }
        let operands = text[operands_start..self.cursor.at - 1].trim_ascii_end();
        if matches!(opcode, "bra" | "brx") {
            // `bra LABEL`, `bra %r1, TABLE` before PTX 6, and `brx.idx %r1, TABLE`.
            let last = operands.rsplit(',').next().unwrap_or_default().trim_ascii_start();
            let label = &last[..last.bytes().take_while(|&byte| is_name_byte(byte)).count()];
            self.branches.push(Branch { instruction: self.function.instructions.len(), scope: self.scope, label });
        }
        let text = &text[start..self.cursor.at];
        self.function.instructions.push(Instruction { text, guard, opcode, modifiers, operands, target: Target::None });
        Some(())
    }

    /// A label names the next instruction, unless it names a table or a prototype.
    fn label(&mut self, name: &'a str) -> Option<()> {
        let cursor = &mut *self.cursor;
        cursor.peek();
        if cursor.rest().starts_with(b".call") {
            return cursor.finish_statement().then_some(());
        }
        if cursor.rest().starts_with(b".branchtargets") {
            cursor.directive();
            let mut labels = vec![cursor.name()];
            while cursor.eat(b',') {
                labels.push(cursor.name());
            }
            self.names.insert((self.scope, name), Target::Table(self.tables.len()));
            self.tables.push(Table { scope: self.scope, labels });
            return cursor.finish_statement().then_some(());
        }
        let next = self.function.instructions.len();
        self.names.insert((self.scope, name), Target::Instruction(next));
        self.function.labels.push((name, next));
        Some(())
    }

    fn look_up(&self, mut scope: usize, name: &'a str) -> Target {
        loop {
            match self.names.get(&(scope, name)) {
                Some(&target) => return target,
                None if scope == 0 => return Target::Missing,
                None => scope = self.parents[scope],
            }
        }
    }

    fn resolve(&mut self) {
        let index_of = |scope, label| match self.look_up(scope, label) {
            Target::Instruction(index) => Some(index),
            _ => None,
        };
        let tables: Vec<Option<Vec<usize>>> = (self.tables.iter())
            .map(|table| table.labels.iter().map(|label| index_of(table.scope, *label)).collect())
            .collect();
        for &Branch { instruction, scope, label } in &self.branches {
            self.function.instructions[instruction].target = match self.look_up(scope, label) {
                Target::Table(table) if tables[table].is_none() => Target::Missing,
                target => target,
            };
        }
        self.function.tables = tables.into_iter().map(Option::unwrap_or_default).collect();
    }
}
