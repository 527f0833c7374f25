//! Directives: conditionals, macro definitions and includes. Headers are never read.

use bumpalo::Bump;

use super::collapsed;
use super::expression::{Formula, Names, evaluate};
use super::macros::Macros;
use super::predefined::{Pass, tells_passes_apart};
use super::token::{Token, TokenKind, word_kind};
use super::words::Word;

/// What one pass makes of a source.
#[derive(Default)]
pub(super) struct Preprocessed<'a, 'w> {
    pub words: Vec<Word<'w>>,
    /// The skipped branches that hold a kernel and that another build could take, unexpanded.
    pub skipped: Vec<Vec<Word<'w>>>,
    /// Headers, with their `<>` or quotes.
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
fn word<'w>(text: &'w str, token: &Token, arena: &'w Bump) -> Word<'w> {
    let (text, kind) = if token.spliced { join(token.text(text), arena) } else { (token.text(text), token.kind) };
    Word { text, kind, start: token.start, end: token.end }
}

/// A word without the line continuations that run through it.
#[cold]
fn join<'w>(spliced: &str, arena: &'w Bump) -> (&'w str, TokenKind) {
    let text = arena.alloc_str(&spliced.replace(['\\', '\n', '\r', ' ', '\t'], ""));
    (text, word_kind(text))
}

/// Runs one pass over `tokens`, and marks those that it reads as active.
pub(super) fn run<'a: 'w, 'w>(
    text: &'a str,
    tokens: &mut [Token],
    one_line: bool,
    pass: Pass,
    line_ends: &'w [u32],
    arena: &'w Bump,
) -> Preprocessed<'a, 'w> {
    let mut out = Preprocessed { words: Vec::with_capacity(tokens.len()), ..Preprocessed::default() };
    let mut macros = Macros::new(arena, tokens.len(), line_ends);
    let mut open: Vec<Conditional> = Vec::new();
    // Code waits in `run` until the macros change, since a macro's arguments can span a conditional.
    let (mut run, mut skipped) = (Vec::with_capacity(tokens.len()), Vec::<Word>::new());
    let (mut at, mut active, mut dead) = (0, true, false);
    while let Some(&token) = tokens.get(at) {
        let end = match (token.starts_line || one_line) && token.text(text) == "#" {
            true if one_line => collapsed::directive_end(text, tokens, at),
            true => Some(at + 1 + tokens[at + 1..].iter().take_while(|token| !token.starts_line).count()),
            false => None,
        };
        let Some(end) = end else {
            tokens[at].active |= active;
            if !dead {
                (if active { &mut run } else { &mut skipped }).push(word(text, &token, arena));
            }
            at += 1;
            continue;
        };
        let line = std::mem::replace(&mut at, end)..end;
        let words: Vec<Word> = tokens[line.clone()].iter().map(|token| word(text, token, arena)).collect();
        let [_, name, rest @ ..] = &words[..] else { continue };
        out.depends_on_pass |= rest.iter().any(|word| tells_passes_apart(word.text));
        match name.text {
            "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" => {
                if name.text.starts_with("if") {
                    open.push(Conditional { offset: token.start, settled: !active, active, dead });
                }
                let inside_dead = open.len() > 1 && open[open.len() - 2].dead;
                let Some(branch) = open.last_mut() else { continue };
                branch.active = !branch.settled && (name.text == "else" || holds(name.text, rest, &mut macros, pass));
                branch.settled |= branch.active;
                branch.dead = inside_dead || matches!(rest, [only] if matches!(only.text, "0" | "false"));
            }
            "endif" => drop(open.pop()),
            _ if !active => {}
            directive => {
                tokens[line.clone()].iter_mut().for_each(|token| token.active = true);
                if matches!(directive, "define" | "undef") {
                    macros.expand(&run, &mut out.words);
                    run.clear();
                }
                match (directive, rest) {
                    ("define", _) => macros.define(rest),
                    ("undef", [name, ..]) => macros.undefine(name.text),
                    ("include", [_, ..]) => out.includes.push(tokens[line.start + 2].text(text)),
                    _ => {}
                }
            }
        }
        (active, dead) = open.last().map_or((true, false), |branch| (branch.active, branch.dead));
        if active && !skipped.is_empty() {
            let branch = std::mem::take(&mut skipped);
            out.skipped.extend(Some(branch).filter(|words| words.iter().any(|word| word.text == "__global__")));
        }
    }
    macros.expand(&run, &mut out.words);
    Preprocessed { open_conditional: open.first().map(|branch| branch.offset), over_limit: macros.over_limit, ..out }
}
