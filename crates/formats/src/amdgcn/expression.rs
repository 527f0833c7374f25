//! The assembler's expressions, in which LLVM 19 and later give counts: `max(12, helper.num_vgpr)`.

use rustc_hash::FxHashMap;

use crate::limits::NESTING;
use crate::scan::skip_while;

/// The operators from the loosest to the tightest, as the assembler ranks them.
const OPERATORS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<>", "<=", ">=", "<", ">"],
    &["+", "-"],
    &["|", "&", "^"],
    &["*", "/", "%", "<<", ">>"],
];

#[derive(Clone, Copy)]
enum Definition<'a> {
    Written(&'a str),
    /// Evaluated, or being evaluated: a symbol that needs itself is unknown.
    Known(Option<i64>),
}

/// The symbols that a module sets.
#[derive(Default)]
pub struct Assignments<'a> {
    definitions: FxHashMap<&'a str, Definition<'a>>,
    pub(super) arch: Option<(u32, u32, u32)>,
    pub(super) too_deep: bool,
    depth: usize,
}

impl<'a> Assignments<'a> {
    /// Gives `symbol` an expression, which is evaluated when the symbol is first needed.
    pub fn define(&mut self, symbol: &'a str, expression: &'a str) {
        self.definitions.insert(symbol, Definition::Written(expression));
    }

    /// Gives `symbol` the value that `expression` has now, as the assembler does where it can, and returns it.
    pub fn assign(&mut self, symbol: &'a str, expression: &'a str) -> Option<i64> {
        let value = self.evaluate(expression);
        self.set(symbol, value);
        value
    }

    /// Gives `symbol` a value, or makes it one whose value is not known.
    pub fn set(&mut self, symbol: &'a str, value: Option<i64>) {
        self.definitions.insert(symbol, Definition::Known(value));
    }

    pub(super) fn is_defined(&self, symbol: &str) -> bool {
        self.definitions.contains_key(symbol)
    }

    /// The value of `expression`, if it is well formed and all its symbols have one.
    pub fn evaluate(&mut self, mut expression: &'a str) -> Option<i64> {
        if let Some(plain) = literal(expression.trim_ascii()) {
            return Some(plain);
        }
        self.binary(&mut expression, 0).filter(|_| expression.trim_ascii().is_empty())
    }

    fn binary(&mut self, rest: &mut &'a str, level: usize) -> Option<i64> {
        let mut left = self.nested(rest)?;
        while let Some((rank, operator)) = next_operator(rest).filter(|&(rank, _)| rank >= level) {
            take(rest, operator);
            let right = self.binary(rest, rank + 1)?;
            left = match operator {
                "||" => (left != 0 || right != 0).into(),
                "&&" => (left != 0 && right != 0).into(),
                // A comparison that holds is all ones.
                "==" => -i64::from(left == right),
                "!=" | "<>" => -i64::from(left != right),
                "<=" => -i64::from(left <= right),
                ">=" => -i64::from(left >= right),
                "<" => -i64::from(left < right),
                ">" => -i64::from(left > right),
                "+" => left.checked_add(right)?,
                "-" => left.checked_sub(right)?,
                "|" => left | right,
                "&" => left & right,
                "^" => left ^ right,
                "*" => left.checked_mul(right)?,
                "/" => left.checked_div(right)?,
                "%" => left.checked_rem(right)?,
                "<<" => left.checked_shl(right.try_into().ok()?)?,
                _ => left.checked_shr(right.try_into().ok()?)?,
            };
        }
        Some(left)
    }

    fn nested(&mut self, rest: &mut &'a str) -> Option<i64> {
        if self.depth == NESTING {
            self.too_deep = true;
            return None;
        }
        self.depth += 1;
        let value = self.operand(rest);
        self.depth -= 1;
        value
    }

    fn operand(&mut self, rest: &mut &'a str) -> Option<i64> {
        if take(rest, "(") {
            return self.binary(rest, 0).filter(|_| take(rest, ")"));
        } else if take(rest, "-") {
            return self.nested(rest)?.checked_neg();
        } else if take(rest, "~") {
            return Some(!self.nested(rest)?);
        } else if take(rest, "!") {
            return Some((self.nested(rest)? == 0).into());
        } else if take(rest, "+") {
            return self.nested(rest);
        }
        let text = rest.trim_ascii_start();
        let word;
        (word, *rest) =
            text.split_at(skip_while(text.as_bytes(), 0, |b| b.is_ascii_alphanumeric() || b"._$".contains(&b)));
        if take(rest, "(") {
            let mut arguments = vec![self.binary(rest, 0)?];
            while take(rest, ",") {
                arguments.push(self.binary(rest, 0)?);
            }
            return self.call(word, &arguments).filter(|_| take(rest, ")"));
        }
        literal(word).or_else(|| self.symbol(word))
    }

    fn symbol(&mut self, name: &'a str) -> Option<i64> {
        let expression = match *self.definitions.get(name)? {
            Definition::Known(value) => return value,
            Definition::Written(expression) => expression,
        };
        self.definitions.insert(name, Definition::Known(None));
        let value = self.evaluate(expression);
        self.definitions.insert(name, Definition::Known(value));
        value
    }

    fn call(&self, function: &str, arguments: &[i64]) -> Option<i64> {
        let align = |value: i64, to: i64| value.checked_add(to.checked_sub(1)?)?.checked_div(to)?.checked_mul(to);
        // From gfx90a on, CDNA allocates accumulation registers after the vector ones, in one file.
        let unified = self.arch.map(|arch| ((9, 0, 10)..(10, 0, 0)).contains(&arch) && arch != (9, 0, 12));
        match (function, arguments) {
            ("max", _) => arguments.iter().copied().max(),
            ("or", _) => arguments.iter().copied().reduce(|a, b| a | b),
            ("alignto", &[value, to]) => align(value, to),
            ("totalnumvgprs", &[agprs, vgprs]) if agprs > 0 && unified? => align(vgprs, 4)?.checked_add(agprs),
            ("totalnumvgprs", &[agprs, vgprs]) => Some(agprs.max(vgprs)),
            ("extrasgprs", &[vcc, flat_scratch, xnack]) => Some(match self.arch? {
                (9, 4.., _) => 6,
                (8 | 9, ..) if flat_scratch != 0 => 6,
                (8 | 9, ..) if xnack != 0 => 4,
                (..8, ..) if flat_scratch != 0 => 4,
                _ => 2 * i64::from(vcc != 0),
            }),
            _ => None,
        }
    }
}

/// The longest operator that starts `text`, with its rank.
fn next_operator(text: &str) -> Option<(usize, &'static str)> {
    let text = text.trim_ascii_start();
    let ranked = OPERATORS.iter().enumerate().flat_map(|(rank, all)| all.iter().map(move |&operator| (rank, operator)));
    ranked.filter(|(_, operator)| text.starts_with(operator)).max_by_key(|(_, operator)| operator.len())
}

fn literal(word: &str) -> Option<i64> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', _, ..] => (word, 8),
        _ => (word, 10),
    };
    u64::from_str_radix(digits, radix).ok().map(u64::cast_signed)
}

fn take(rest: &mut &str, token: &str) -> bool {
    rest.trim_ascii_start().strip_prefix(token).map(|after| *rest = after).is_some()
}
