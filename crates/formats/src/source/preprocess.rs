//! Directives: conditionals, macro definitions and includes.

use bumpalo::Bump;

use super::collapsed;
use super::expression::{Formula, Names, evaluate};
use super::files::{File, Files};
use super::macros::Macros;
use super::predefined::{Pass, tells_passes_apart};
use super::token::{Token, TokenKind, word_kind};
use super::words::Word;
use crate::Diagnostics;
use crate::limits::NESTING;

/// What one pass makes of a source.
#[derive(Default)]
pub(super) struct Preprocessed<'a, 'w> {
    pub words: Vec<Word<'w>>,
    /// The skipped branches that hold a kernel and that another build could take, unexpanded.
    pub skipped: Vec<Vec<Word<'w>>>,
    /// The headers of the source itself, with their `<>` or quotes.
    pub includes: Vec<&'a str>,
    /// Whether a condition can differ between the device pass and the host pass.
    pub depends_on_pass: bool,
    /// The offset of an `#if` that is never closed.
    pub open_conditional: Option<u32>,
    /// The offset at which macro expansion passed a limit.
    pub over_limit: Option<u32>,
}

/// An open `#if`.
struct Conditional {
    offset: u32,
    /// Whether no later branch can be taken.
    settled: bool,
    active: bool,
    /// Whether it is `#if 0`, or inside one.
    dead: bool,
}

/// In a condition, a name that is no macro is 0.
struct Undefined<'u>(&'u [Word<'u>], Pass<'u>);

impl Names for Undefined<'_> {
    fn value(&self, at: usize, _: Option<&str>) -> Option<Formula> {
        Some(Formula::Integer(self.1.value(self.0[at].text).unwrap_or(0)))
    }

    fn ask(&self, _: &str, _: std::ops::Range<usize>) -> Option<Formula> {
        None
    }
}

fn holds<'w>(directive: &str, mut condition: &[Word<'w>], macros: &mut Macros<'w>, pass: Pass) -> bool {
    let is_defined = |name: &Word| macros.is_defined(name.text) || pass.value(name.text).is_some();
    if directive.ends_with("def") {
        return condition.first().is_some_and(is_defined) != directive.ends_with("ndef");
    }
    let mut plain = Vec::with_capacity(condition.len());
    while let [word, rest @ ..] = condition {
        let (truth, rest) = match (word.text, rest) {
            ("defined", [open, name, _, rest @ ..]) if open.text == "(" => (is_defined(name), rest),
            ("defined", [name, rest @ ..]) => (is_defined(name), rest),
            (probe, _) if probe.starts_with("__has_") => {
                (true, &rest[rest.iter().position(|word| word.text == ")").map_or(rest.len(), |close| close + 1)..])
            }
            _ => {
                plain.push(*word);
                condition = rest;
                continue;
            }
        };
        plain.push(Word { text: if truth { "1" } else { "0" }, kind: TokenKind::Number, ..*word });
        condition = rest;
    }
    let mut expanded = Vec::new();
    macros.expand(&plain, &mut expanded);
    evaluate(&expanded, &Undefined(&expanded, pass)).and_then(|value| value.constant()).is_some_and(|value| value != 0)
}

#[inline(always)]
fn word<'w>(file: &File<'w>, token: &Token, arena: &'w Bump) -> Word<'w> {
    let text = token.text(file.text);
    let (text, kind) = if token.spliced { join(text, arena) } else { (text, token.kind) };
    Word { text, kind, start: file.base + token.start, end: file.base + token.end }
}

/// A word without the line continuations that run through it.
#[cold]
fn join<'w>(spliced: &str, arena: &'w Bump) -> (&'w str, TokenKind) {
    let text = arena.alloc_str(&spliced.replace(['\\', '\n', '\r', ' ', '\t'], ""));
    (text, word_kind(text))
}

/// Runs one pass over the source, whose tokens are `tokens`, and marks those that it reads as active.
pub(super) fn run<'a: 'w, 'w>(
    files: &'w Files<'a, 'w>,
    tokens: &mut [Token],
    pass: Pass<'w>,
    arena: &'w Bump,
) -> Preprocessed<'a, 'w> {
    let mut preprocessor = Preprocessor {
        files,
        pass,
        arena,
        macros: Macros::new(arena, tokens.len(), files),
        out: Preprocessed { words: Vec::with_capacity(tokens.len() + tokens.len() / 4), ..Preprocessed::default() },
        waiting: Vec::new(),
        open_parentheses: 0,
        skipped: Vec::new(),
        included: Vec::new(),
    };
    let open_conditional = preprocessor.file(&files.source, tokens, 0);
    preprocessor.expand_waiting();
    Preprocessed { open_conditional, over_limit: preprocessor.macros.over_limit, ..preprocessor.out }
}

struct Preprocessor<'a, 'w> {
    files: &'w Files<'a, 'w>,
    pass: Pass<'w>,
    arena: &'w Bump,
    macros: Macros<'w>,
    out: Preprocessed<'a, 'w>,
    /// Code from a macro's name to the end of its statement. It waits, since arguments can span a conditional.
    waiting: Vec<Word<'w>>,
    /// How many parentheses in it are open.
    open_parentheses: usize,
    /// The code of the branch that is being skipped.
    skipped: Vec<Word<'w>>,
    /// The headers that have been read, by their offsets. Each is read once, as if it had a guard.
    included: Vec<u32>,
}

impl<'a: 'w, 'w> Preprocessor<'a, 'w> {
    /// Reads one file, and returns the offset of an `#if` that it leaves open.
    fn file(&mut self, file: &File<'a>, tokens: &mut [Token], depth: usize) -> Option<u32> {
        let mut open: Vec<Conditional> = Vec::new();
        let mut line: Vec<Word> = Vec::new();
        let (mut at, mut active, mut dead) = (0, true, false);
        loop {
            if active && self.waiting.is_empty() {
                at += self.plain_code(file, &mut tokens[at..]);
            }
            let Some(&token) = tokens.get(at) else { break };
            let first = word(file, &token, self.arena);
            let end = match first.text {
                "#" if file.one_line => collapsed::directive_end(file.text, tokens, at),
                "#" if token.starts_line => {
                    Some(at + 1 + tokens[at + 1..].iter().take_while(|token| !token.starts_line).count())
                }
                _ => None,
            };
            let Some(end) = end else {
                if active {
                    tokens[at].active = true;
                    self.code(first);
                } else if !dead {
                    self.skipped.push(first);
                }
                at += 1;
                continue;
            };
            let directive = &mut tokens[at..end];
            at = end;
            line.clear();
            line.extend(directive.iter().map(|token| word(file, token, self.arena)));
            let [_, name, rest @ ..] = &line[..] else { continue };
            self.out.depends_on_pass |= rest.iter().any(|word| tells_passes_apart(word.text));
            match name.text {
                "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" => {
                    if name.text.starts_with("if") {
                        open.push(Conditional { offset: token.start, settled: !active, active, dead });
                    }
                    let inside_dead = open.len() > 1 && open[open.len() - 2].dead;
                    let Some(branch) = open.last_mut() else { continue };
                    branch.active =
                        !branch.settled && (name.text == "else" || holds(name.text, rest, &mut self.macros, self.pass));
                    branch.settled |= branch.active;
                    branch.dead = inside_dead || matches!(rest, [only] if matches!(only.text, "0" | "false"));
                }
                "endif" => drop(open.pop()),
                _ if !active => {}
                name => {
                    directive.iter_mut().for_each(|token| token.active = true);
                    if matches!(name, "define" | "undef") {
                        self.expand_waiting();
                    }
                    match (name, rest) {
                        ("define", _) => self.macros.define(rest),
                        ("undef", [name, ..]) => self.macros.undefine(name.text),
                        ("include", [_, ..]) => self.include(directive[2].text(file.text), depth),
                        _ => {}
                    }
                }
            }
            (active, dead) = open.last().map_or((true, false), |branch| (branch.active, branch.dead));
            if active && self.skipped.iter().any(|word| word.text == "__global__") {
                self.out.skipped.push(std::mem::take(&mut self.skipped));
            } else if active {
                self.skipped.clear();
            }
        }
        open.first().map(|branch| branch.offset)
    }

    /// Takes the first of `tokens` as they are, up to one that may start a directive or name a macro. Returns how many.
    #[inline(never)]
    fn plain_code(&mut self, file: &File<'a>, tokens: &mut [Token]) -> usize {
        let before = self.out.words.len();
        for token in tokens {
            let text = token.text(file.text);
            let may_be_macro = self.macros.may_define(text) && token.kind != TokenKind::Punctuation;
            if may_be_macro || text.starts_with('#') || token.spliced {
                break;
            }
            token.active = true;
            let (start, end) = (file.base + token.start, file.base + token.end);
            self.out.words.push(Word { text, kind: token.kind, start, end });
        }
        self.out.words.len() - before
    }

    #[inline(always)]
    fn code(&mut self, word: Word<'w>) {
        if self.waiting.is_empty() && !self.macros.is_named_by(&word) {
            return self.out.words.push(word);
        }
        self.waiting.push(word);
        match word.text {
            "(" => self.open_parentheses += 1,
            ")" => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            ";" | "," if self.open_parentheses == 0 => self.expand_waiting(),
            _ => {}
        }
    }

    fn expand_waiting(&mut self) {
        self.macros.expand(&self.waiting, &mut self.out.words);
        self.waiting.clear();
        self.open_parentheses = 0;
    }

    fn include(&mut self, name: &'a str, depth: usize) {
        if depth == 0 {
            self.out.includes.push(name);
        }
        if let Some(header) = self.files.included(name)
            && depth < NESTING
            && !self.included.contains(&header.base)
        {
            self.included.push(header.base);
            self.file(header, &mut header.tokens(&mut Diagnostics::default()), depth + 1);
        }
    }
}
