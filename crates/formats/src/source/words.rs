//! The preprocessed program: its words, and how their brackets nest.

use std::ops::Range;

use super::token::TokenKind;
use crate::limits::NESTING;

/// A token after preprocessing. One that a macro made has the span of that macro's outermost use.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'w> {
    pub text: &'w str,
    pub kind: TokenKind,
    pub start: u32,
    pub end: u32,
}

impl Word<'_> {
    /// Its first byte. A test of that seldom passes, and so is foreseen better than one of its kind or length.
    #[inline]
    pub fn initial(&self) -> u8 {
        self.text.bytes().next().unwrap_or(0)
    }
}

/// One of 64 bits for a name. A mask of such bits rules most names out of a small set without hashing them.
#[inline]
pub(super) fn name_bit(name: &str) -> u64 {
    1 << ((5 * name.len() + usize::from(name.bytes().next().unwrap_or(0))) % 64)
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    None,
    Opens,
    /// With the bracket that it closes.
    Closes(u8),
}

static BRACKETS: [Bracket; 256] = {
    let (mut table, mut rest) = ([Bracket::None; 256], b"()[]{}".as_slice());
    while let [opener, closer, others @ ..] = rest {
        table[*opener as usize] = Bracket::Opens;
        table[*closer as usize] = Bracket::Closes(*opener);
        rest = others;
    }
    table
};

/// Words with their brackets matched.
pub(super) struct Words<'w> {
    pub all: Vec<Word<'w>>,
    /// The first byte of each word. Most passes need no more to rule it out.
    initials: Vec<u8>,
    /// For a bracket, its partner; the length of `all` for one that never closes.
    partners: Vec<u32>,
    /// For each word, the opening bracket around it.
    parents: Vec<u32>,
    /// The outermost bracket that never closes.
    pub unclosed: Option<usize>,
    /// The first bracket past the nesting limit, where the words were cut off.
    pub too_deep: Option<Word<'w>>,
}

impl<'w> Words<'w> {
    pub(super) fn new(mut all: Vec<Word<'w>>) -> Self {
        let (mut partners, mut parents) = (vec![NONE; all.len()], vec![NONE; all.len()]);
        let mut initials: Vec<u8> = all.iter().map(Word::initial).collect();
        let mut open: Vec<u32> = Vec::with_capacity(16);
        let (mut too_deep, mut innermost) = (None, NONE);
        for (at, (&initial, parent)) in initials.iter().zip(&mut parents).enumerate() {
            *parent = innermost;
            let bracket = BRACKETS[usize::from(initial)];
            if bracket == Bracket::None || all[at].text.len() != 1 {
                continue;
            }
            let Bracket::Closes(opener) = bracket else {
                if open.len() == NESTING {
                    too_deep = Some(at);
                    break;
                }
                innermost = at as u32;
                open.push(innermost);
                continue;
            };
            let matches = |top: u32| initials[top as usize] == opener;
            // A brace also closes whatever was left open inside it.
            while let Some(&top) = open.last().filter(|&&top| (opener == b'{') | matches(top)) {
                open.pop();
                (partners[top as usize], partners[at]) = (at as u32, top);
                if matches(top) {
                    break;
                }
            }
            innermost = open.last().copied().unwrap_or(NONE);
        }
        let too_deep = too_deep.and_then(|at| all.drain(at..).next());
        initials.truncate(all.len());
        for &at in &open {
            partners[at as usize] = all.len() as u32;
        }
        Self { all, initials, partners, parents, unclosed: open.first().map(|&at| at as usize), too_deep }
    }

    /// The words in `range` whose first byte is in `set`.
    #[inline]
    pub(super) fn starting_with(&self, range: Range<usize>, set: &[bool; 256]) -> impl Iterator<Item = usize> {
        let initials = self.initials.get(range.clone()).unwrap_or_default();
        range.zip(initials).filter(|&(_, &initial)| set[usize::from(initial)]).map(|(at, _)| at)
    }

    /// The text at `at`; empty outside the program, so that `at.wrapping_sub(1)` is safe.
    #[inline]
    pub(super) fn text(&self, at: usize) -> &'w str {
        self.all.get(at).map_or("", |word| word.text)
    }

    pub(super) fn before(&self, at: usize) -> &'w str {
        self.text(at.wrapping_sub(1))
    }

    pub(super) fn is(&self, at: usize, kind: TokenKind) -> bool {
        self.all.get(at).is_some_and(|word| word.kind == kind)
    }

    /// The partner of the bracket at `at`; `at` itself for any other word.
    #[inline]
    pub(super) fn partner(&self, at: usize) -> usize {
        self.partners.get(at).filter(|&&partner| partner != NONE).map_or(at, |&partner| partner as usize)
    }

    pub(super) fn parent(&self, at: usize) -> Option<usize> {
        self.parents.get(at).filter(|&&parent| parent != NONE).map(|&parent| parent as usize)
    }

    /// The words inside the bracket that opens at `open`.
    pub(super) fn inside(&self, open: usize) -> Range<usize> {
        (open + 1).min(self.all.len())..self.partner(open).max(open + 1).min(self.all.len())
    }

    /// The indices in `range` that no bracket in it encloses; a bracket group counts as its opener.
    pub(super) fn level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let end = range.end.min(self.all.len());
        std::iter::successors(Some(range.start), |&at| Some(self.partner(at).max(at) + 1))
            .take_while(move |&at| at < end)
    }

    /// The `>` that closes the template arguments whose `<` is at `open`, before `end`.
    pub(super) fn closing_angle(&self, open: usize, end: usize) -> Option<usize> {
        let mut depth = 0;
        for at in self.level(open..end).take(NESTING) {
            match self.text(at) {
                "<" if self.text(at + 1) == "<" || self.before(at) == "<" => {}
                "<" => depth += 1,
                ">" if depth <= 1 => return Some(at).filter(|_| depth == 1),
                ">" => depth -= 1,
                ";" | "?" | ")" | "}" => return None,
                _ => {}
            }
        }
        None
    }

    /// The `<` that opens the template arguments whose `>` is at `close`.
    pub(super) fn opening_angle(&self, close: usize) -> Option<usize> {
        let (mut at, mut depth) = (close, 0);
        for _ in 0..NESTING {
            match self.text(at) {
                "<" if self.before(at) == "<" => at -= 1,
                "<" if depth == 1 => return Some(at),
                "<" => depth -= 1,
                ">" => depth += 1,
                ")" | "]" => at = self.partner(at),
                ";" | "{" | "}" | "(" => return None,
                _ => {}
            }
            at = at.checked_sub(1)?;
        }
        None
    }

    /// The comma-separated items of `range`. A comma between template arguments separates none.
    pub(super) fn items(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut items = Vec::with_capacity(8);
        let (mut start, mut skip_to) = (range.start, 0);
        for at in self.level(range.clone()) {
            match self.text(at) {
                _ if at < skip_to => {}
                "<" if self.is(at.wrapping_sub(1), TokenKind::Identifier) || self.before(at) == "template" => {
                    let close = self.closing_angle(at, range.end);
                    skip_to = close.filter(|&close| !self.is(close + 1, TokenKind::Number)).unwrap_or(0);
                }
                "," => items.push(std::mem::replace(&mut start, at + 1)..at),
                _ => {}
            }
        }
        items.extend(Some(start..range.end).filter(|last| !last.is_empty()));
        items
    }
}
