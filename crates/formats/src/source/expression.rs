//! Integer constant expressions, of `#if` lines and of C++.

use std::ops::Range;

use super::literal::integer;
use super::token::TokenKind;
use super::types::Type;
use super::words::Word;
use crate::limits::NESTING;

/// An integer that may depend on a template's arguments, or on a launch's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Formula {
    Integer(i64),
    /// The value of the template argument at this index.
    Argument(usize),
    /// The size of the type that is the template argument at this index.
    SizeOf(usize),
    /// Its alignment.
    AlignOf(usize),
    /// Whether it has the standard trait of this name.
    Has(usize, Box<str>),
    /// Whether it is this type.
    Is(usize, Box<Type>),
    /// The value that a launch passes to its kernel as the argument at `index`, which may be a constant too.
    Passed {
        index: usize,
        constant: Option<i64>,
    },
    Binary(&'static str, Box<[Formula; 2]>),
    Choice(Box<[Formula; 3]>),
}

impl Formula {
    pub(super) fn binary(operator: &'static str, left: Self, right: Self) -> Option<Self> {
        Some(match (&left, &right) {
            (&Self::Integer(left), &Self::Integer(right)) => Self::Integer(apply(operator, left, right)?),
            _ => Self::Binary(operator, Box::new([left, right])),
        })
    }

    /// Its value, given those of the leaves that stand for template arguments.
    pub(super) fn value(&self, leaf: &impl Fn(&Self) -> Option<i64>) -> Option<i64> {
        match self {
            Self::Integer(value) => Some(*value),
            Self::Binary(operator, sides) => apply(operator, sides[0].value(leaf)?, sides[1].value(leaf)?),
            Self::Choice(parts) => parts[if parts[0].value(leaf)? != 0 { 1 } else { 2 }].value(leaf),
            _ => leaf(self),
        }
    }

    pub(super) fn constant(&self) -> Option<i64> {
        self.value(&|leaf| if let Self::Passed { constant, .. } = leaf { *constant } else { None })
    }

    /// Calls `visit` with each part that is not made of others.
    pub(super) fn each_leaf(&self, visit: &mut impl FnMut(&Self)) {
        match self {
            Self::Binary(_, parts) => parts.iter().for_each(|part| part.each_leaf(visit)),
            Self::Choice(parts) => parts.iter().for_each(|part| part.each_leaf(visit)),
            _ => visit(self),
        }
    }
}

/// Binary operators and how tightly they bind; a longer one comes before its prefix.
#[rustfmt::skip]
const OPERATORS: &[(&str, u8)] = &[
    ("<<", 8), (">>", 8), ("<=", 7), (">=", 7), ("*", 10), ("/", 10), ("%", 10), ("+", 9), ("-", 9), ("<", 7), (">", 7),
    ("==", 6), ("!=", 6), ("&", 5), ("^", 4), ("|", 3), ("&&", 2), ("||", 1),
];

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    Some(match operator {
        "*" => left.checked_mul(right)?,
        "/" => left.checked_div(right)?,
        "%" => left.checked_rem(right)?,
        "+" => left.checked_add(right)?,
        "-" => left.checked_sub(right)?,
        "<<" => left.checked_mul(2i64.checked_pow(right.try_into().ok()?)?)?,
        ">>" => left.checked_shr(right.try_into().ok()?)?,
        "&" => left & right,
        "^" => left ^ right,
        "|" => left | right,
        "round" => left.checked_add(right.checked_sub(left.checked_rem(right)?)?.checked_rem(right)?)?,
        "min" => left.min(right),
        "max" => left.max(right),
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "&&" => (left != 0 && right != 0).into(),
        _ => (left != 0 || right != 0).into(),
    })
}

/// Whether `word` spells, or helps to spell, an integer type wide enough for any size or count.
pub(super) fn is_integer_type(word: &str) -> bool {
    matches!(word, "int" | "unsigned" | "signed" | "long" | "uint" | "size_t")
        || matches!(word.trim_start_matches('u'), "int32_t" | "int64_t")
}

/// What the names in an expression mean. Indices are into the expression's words.
pub(super) trait Names {
    /// The value of the name at `at`, or of its `member`.
    fn value(&self, at: usize, member: Option<&str>) -> Option<Formula>;
    /// What `sizeof`, or the type trait `query`, says of the types in `range`.
    fn ask(&self, query: &str, range: Range<usize>) -> Option<Formula>;
}

/// The value of `words`, if all of them make one constant expression.
pub(super) fn evaluate(words: &[Word], names: &impl Names) -> Option<Formula> {
    // The length bounds the depth.
    if words.len() > NESTING / 2 {
        return None;
    }
    let mut parser = Parser { words, at: 0, names };
    parser.choice().filter(|_| parser.at == words.len())
}

struct Parser<'p, N> {
    words: &'p [Word<'p>],
    at: usize,
    names: &'p N,
}

impl<'p, N: Names> Parser<'p, N> {
    fn peek(&self, ahead: usize) -> &'p str {
        self.words.get(self.at + ahead).map_or("", |word| word.text)
    }

    fn take(&mut self, text: &str) -> Option<()> {
        (self.peek(0) == text).then(|| self.at += 1)
    }

    /// Takes an integer type's name, and then `closer`.
    fn take_type(&mut self, closer: &str) -> Option<()> {
        let length = (0..).take_while(|&ahead| is_integer_type(self.peek(ahead))).count();
        (length > 0 && self.peek(length) == closer).then(|| self.at += length + 1)
    }

    fn choice(&mut self) -> Option<Formula> {
        let condition = self.binary(0)?;
        if self.take("?").is_none() {
            return Some(condition);
        }
        let yes = self.choice()?;
        self.take(":")?;
        let no = self.choice()?;
        Some(match condition {
            Formula::Integer(0) => no,
            Formula::Integer(_) => yes,
            _ => Formula::Choice(Box::new([condition, yes, no])),
        })
    }

    fn binary(&mut self, floor: u8) -> Option<Formula> {
        let mut left = self.operand()?;
        loop {
            let (first, second) = (self.peek(0), self.peek(1));
            let spelled =
                |operator: &str| operator.strip_prefix(first).is_some_and(|rest| rest.is_empty() || rest == second);
            match OPERATORS.iter().find(|(operator, _)| !first.is_empty() && spelled(operator)) {
                Some(&(operator, binding)) if binding > floor => {
                    self.at += if operator == first { 1 } else { 2 };
                    left = Formula::binary(operator, left, self.binary(binding)?)?;
                }
                _ => return Some(left),
            }
        }
    }

    /// Takes the words before `closer`, and that.
    fn up_to(&mut self, closer: &str) -> Option<Range<usize>> {
        let start = self.at;
        self.at += self.words.get(start..)?.iter().position(|word| word.text == closer)? + 1;
        Some(start..self.at - 1).filter(|range| !range.is_empty())
    }

    fn rest_of_group(&mut self) -> Option<Formula> {
        let inside = self.choice()?;
        self.take(")").map(|()| inside)
    }

    fn operand(&mut self) -> Option<Formula> {
        let word = self.words.get(self.at)?;
        self.at += 1;
        match word.text {
            "+" => self.operand(),
            "-" => Formula::binary("-", Formula::Integer(0), self.operand()?),
            "~" => Formula::binary("^", Formula::Integer(-1), self.operand()?),
            "!" => Formula::binary("==", Formula::Integer(0), self.operand()?),
            "(" if self.take_type(")").is_some() => self.operand(),
            "(" => self.rest_of_group(),
            "static_cast" => self.take("<").and_then(|()| self.take_type(">")).and_then(|()| self.operand()),
            "true" | "false" => Some(Formula::Integer((word.text == "true").into())),
            "sizeof" => {
                self.take("(")?;
                self.names.ask("sizeof", self.up_to(")")?)
            }
            query if query.starts_with("is_") && self.take("<").is_some() => {
                let types = self.up_to(">")?;
                self.at += if self.peek(0) == "::" { 2 } else { 0 };
                self.names.ask(query.trim_end_matches("_v"), types)
            }
            "min" | "max" if self.take("(").is_some() => {
                let left = self.choice()?;
                self.take(",")?;
                Formula::binary(if word.text == "min" { "min" } else { "max" }, left, self.rest_of_group()?)
            }
            _ if word.kind == TokenKind::Number => integer(word.text).map(Formula::Integer),
            _ if is_integer_type(word.text) && self.take("(").is_some() => self.rest_of_group(),
            _ if word.kind != TokenKind::Identifier => None,
            _ if self.take("::").is_some() => self.operand(),
            _ if self.peek(0) == "." => {
                self.at += 2;
                self.names.value(self.at - 3, Some(self.words.get(self.at - 1)?.text))
            }
            _ => self.names.value(self.at - 1, None),
        }
    }
}
