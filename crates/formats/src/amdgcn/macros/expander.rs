//! Runs through the lines, and through each body as often as it is used.

use std::fmt::Write;
use std::rc::Rc;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::arguments::{self, Parameter, Substitution, split_name};
use super::comments::{self, Line, statement};
use super::conditional::{self, Branch};
use crate::amdgcn::expression::Assignments;
use crate::amdgcn::listing::version;
use crate::limits::{EXPANDED_BYTES, NESTING};
use crate::{Diagnostics, Fault, excerpt};

/// What each line of a body counts towards the limit, beside its bytes.
const BYTES_PER_LINE: usize = 4;

/// Whether a text with the directive `name` has to be expanded.
pub(in crate::amdgcn) fn is_directive(name: &str) -> bool {
    let starts = |prefix: &str| name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    [".if", ".irp", ".rep", ".macro"].into_iter().any(starts) || name.eq_ignore_ascii_case(".end")
}

/// `text` as the assembler sees it. If a part cannot be expanded, no count could be trusted, so the text is empty.
pub(in crate::amdgcn) fn expand(text: &str) -> (String, Diagnostics) {
    let arena = Bump::new();
    let mut expander = Expander {
        arena: &arena,
        out: String::with_capacity(text.len()),
        diagnostics: Diagnostics::default(),
        symbols: Assignments::default(),
        macros: FxHashMap::default(),
        budget: EXPANDED_BYTES,
        uses: 0,
        depth: 0,
        is_alternate: false,
    };
    if expander.run(&comments::lines(text, &arena)) == Err(Stop::Failed) {
        expander.out.clear();
    }
    (expander.out, expander.diagnostics)
}

/// Why the rest of a body is not read.
#[derive(PartialEq)]
enum Stop {
    /// `.exitm`
    Exit,
    /// `.end`, or the end of the text inside a block.
    End,
    Failed,
}

struct Macro<'a> {
    parameters: Vec<Parameter<'a>>,
    body: Vec<Line<'a>>,
    copies: std::cell::Cell<usize>,
}

struct Expander<'a> {
    arena: &'a Bump,
    out: String,
    diagnostics: Diagnostics,
    symbols: Assignments<'a>,
    macros: FxHashMap<&'a str, Rc<Macro<'a>>>,
    budget: usize,
    uses: usize,
    depth: usize,
    /// Under `.altmacro`, an argument `%expression` stands for its value.
    is_alternate: bool,
}

/// The first word of a statement, and what follows it.
fn head(statement: &str) -> (&str, &str) {
    let (name, rest) = split_name(statement);
    (name, rest.trim_ascii_start())
}

impl<'a> Expander<'a> {
    fn run(&mut self, mut lines: &[Line<'a>]) -> Result<(), Stop> {
        let mut branches: Vec<Branch> = Vec::new();
        let end = lines.last().map_or(0, |last| last.offset);
        while let Some(&(mut line)) = lines.split_off_first() {
            let is_taken = branches.last().is_none_or(|&branch| branch == Branch::Taken);
            if is_taken {
                self.labels(&mut line);
            }
            let (name, rest) = head(statement(line.text));
            let directive = name.to_ascii_lowercase();
            match (directive.as_str(), branches.last_mut()) {
                (".endif", Some(_)) => drop(branches.pop()),
                (".else", Some(branch @ Branch::Awaited)) => *branch = Branch::Taken,
                (".elseif", Some(branch @ Branch::Awaited)) => *branch = self.branch(&directive, rest, line)?,
                (".else" | ".elseif", Some(branch)) => *branch = Branch::Passed,
                _ if directive.starts_with(".if") && !self.macros.contains_key(name) => {
                    branches.push(if is_taken { self.branch(&directive, rest, line)? } else { Branch::Passed });
                }
                _ if !is_taken => {}
                (".macro", _) => {
                    let body = self.body(&mut lines, line, &[".macro"], &[".endm", ".endmacro"])?.to_vec();
                    let (name, list) = head(rest);
                    let parameters =
                        arguments::split(list.trim_start_matches([',', ' ', '\t'])).map(Parameter::declared);
                    let parameters = parameters.take(NESTING).collect();
                    self.macros.insert(name, Rc::new(Macro { parameters, body, copies: 0.into() }));
                }
                (".rept" | ".rep" | ".irp" | ".irpc", _) => {
                    let body = self.body(&mut lines, line, &[".rept", ".rep", ".irp", ".irpc"], &[".endr"])?;
                    match self.repeat(&directive, rest, body, line) {
                        Err(Stop::Exit) => {}
                        other => other?,
                    }
                }
                (".purgem", _) => drop(self.macros.remove(rest)),
                (".altmacro" | ".noaltmacro", _) => self.is_alternate = directive == ".altmacro",
                (".exitm", _) => return Err(Stop::Exit),
                (".end", _) => return Err(Stop::End),
                _ => self.statement(name, rest, line)?,
            }
        }
        if !branches.is_empty() {
            self.diagnostics.report(Fault::CutShort, end, || "an `.if` has no `.endif`".into());
        }
        Ok(())
    }

    /// Writes the labels that start `line` on lines of their own, and leaves the statement after them.
    fn labels(&mut self, line: &mut Line<'a>) {
        loop {
            let (label, rest) = split_name(line.text.trim_ascii_start());
            let Some(after) = rest.strip_prefix(':').filter(|_| !label.is_empty()) else { return };
            self.symbols.set(label, None);
            // The metadata's `key: value` lines look the same, and stay whole.
            let next = split_name(after.trim_ascii_start()).0;
            if !is_directive(next) && !self.macros.contains_key(next) {
                return;
            }
            self.out.extend([label, ":\n"]);
            line.text = after;
        }
    }

    fn statement(&mut self, name: &'a str, rest: &'a str, line: Line<'a>) -> Result<(), Stop> {
        let assignment = match name {
            ".set" | ".equ" | ".equiv" => rest.split_once(',').map(|(symbol, value)| (symbol.trim_ascii(), value)),
            _ => rest.strip_prefix('=').map(|value| (name, value)),
        };
        if let Some((symbol, expression)) = assignment {
            if let Some(value) = self.symbols.assign(symbol, expression) {
                let _ = writeln!(self.out, "{symbol} = {value}");
                return Ok(());
            }
        } else if let Some(used) = self.macros.get(name).filter(|_| !rest.starts_with(':')).cloned() {
            let mut parameters = arguments::bind(&used.parameters, rest);
            for parameter in parameters.iter_mut().filter(|_| self.is_alternate) {
                if let Some(value) = parameter.value.strip_prefix('%').and_then(|value| self.symbols.evaluate(value)) {
                    parameter.value = self.arena.alloc_str(&value.to_string());
                }
            }
            let copy = used.copies.replace(used.copies.get() + 1);
            let substitution = Substitution { parameters: &parameters, uses: Some(self.uses), copy };
            self.uses += 1;
            return match self.copy(&used.body, &substitution, line) {
                Err(Stop::Exit) => Ok(()),
                other => other,
            };
        } else if name == ".amdgcn_target" {
            self.target(rest);
        }
        self.out.extend([line.text, "\n"]);
        Ok(())
    }

    /// Sets the symbols by which hand-written code asks for its architecture.
    fn target(&mut self, triple: &str) {
        let arch = triple.find("gfx").and_then(|at| version(split_name(&triple[at..]).0));
        let Some((major, minor, stepping)) = arch else { return };
        self.symbols.set(".amdgcn.gfx_generation_number", Some(major.into()));
        self.symbols.set(".amdgcn.gfx_generation_minor", Some(minor.into()));
        self.symbols.set(".amdgcn.gfx_generation_stepping", Some(stepping.into()));
    }

    fn branch(&mut self, directive: &str, condition: &'a str, line: Line) -> Result<Branch, Stop> {
        match conditional::holds(directive, condition, &mut self.symbols) {
            Some(true) => Ok(Branch::Taken),
            Some(false) => Ok(Branch::Awaited),
            None => Err(self.unknown(line)),
        }
    }

    fn unknown(&mut self, line: Line) -> Stop {
        self.diagnostics.report(Fault::Ambiguous, line.offset, || {
            format!("`{}` needs a value that the text does not give, so no kernel was read", excerpt(line.text))
        });
        Stop::Failed
    }

    /// Takes the lines up to the one that closes the block that `opener` began.
    fn body<'l>(
        &mut self,
        lines: &mut &'l [Line<'a>],
        opener: Line,
        openers: &[&str],
        closers: &[&str],
    ) -> Result<&'l [Line<'a>], Stop> {
        let mut depth = 1;
        for (at, line) in lines.iter().enumerate() {
            let name = head(line.text.trim_ascii_start()).0;
            let is_among = |names: &[&str]| names.iter().any(|one| one.eq_ignore_ascii_case(name));
            depth = depth + usize::from(is_among(openers)) - usize::from(is_among(closers));
            if depth == 0 {
                let body = &lines[..at];
                *lines = &lines[at + 1..];
                return Ok(body);
            }
        }
        let message = || format!("`{}` has no `{}`", excerpt(opener.text), closers[0]);
        self.diagnostics.report(Fault::CutShort, opener.offset, message);
        Err(Stop::End)
    }

    fn repeat(&mut self, directive: &str, operands: &'a str, body: &[Line<'a>], line: Line) -> Result<(), Stop> {
        if !directive.starts_with(".irp") {
            let count = self.symbols.evaluate(operands).ok_or_else(|| self.unknown(line))?;
            for copy in 0..usize::try_from(count).unwrap_or(0) {
                self.copy(body, &Substitution { parameters: &[], uses: None, copy }, line)?;
            }
            return Ok(());
        }
        let (name, list) = head(operands);
        let list = list.strip_prefix(',').unwrap_or(list).trim_ascii_start();
        let values: Vec<&str> = match directive {
            ".irp" => arguments::split(list).collect(),
            _ => arguments::unquoted(list).split_inclusive(|_| true).collect(),
        };
        for (copy, value) in values.into_iter().enumerate() {
            let parameters = [Parameter::new(name, value)];
            self.copy(body, &Substitution { parameters: &parameters, uses: Some(self.uses), copy }, line)?;
        }
        Ok(())
    }

    /// Runs through one copy of `body`.
    fn copy(&mut self, body: &[Line<'a>], substitution: &Substitution, used_at: Line) -> Result<(), Stop> {
        self.spend(substitution.parameters.len(), used_at)?;
        let mut lines = Vec::with_capacity(body.len());
        for &(mut line) in body {
            self.spend(line.text.len(), used_at)?;
            if line.text.contains('\\') {
                let text = substitution.apply(line.text, self.budget).ok_or_else(|| self.over_limit(used_at))?;
                self.spend(text.len().saturating_sub(line.text.len()), used_at)?;
                line.text = self.arena.alloc_str(&text);
            }
            lines.push(line);
        }
        self.depth += 1;
        let outcome = self.run(&lines);
        self.depth -= 1;
        outcome
    }

    fn spend(&mut self, bytes: usize, line: Line) -> Result<(), Stop> {
        let left = self.budget.checked_sub(bytes + BYTES_PER_LINE).filter(|_| self.depth < NESTING);
        self.budget = left.ok_or_else(|| self.over_limit(line))?;
        Ok(())
    }

    fn over_limit(&mut self, line: Line) -> Stop {
        self.diagnostics.report(Fault::Limit, line.offset, || {
            format!("macros add over {} MiB or nest over {NESTING} deep, so no kernel was read", EXPANDED_BYTES >> 20)
        });
        Stop::Failed
    }
}
