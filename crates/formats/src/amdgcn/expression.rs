//! The assembler's expressions, in which LLVM 19 and later give counts: `max(12, helper.num_vgpr)`.

use rustc_hash::FxHashMap;

use crate::limits::NESTING;
use crate::scan::{number, skip_while};

/// The operators from the loosest to the tightest, as the assembler ranks them.
const OPERATORS: [&[&str]; 3] = [&["+", "-"], &["|", "&", "^"], &["*", "/", "%", "<<", ">>"]];

#[derive(Clone, Copy)]
enum Definition<'a> {
    Written(&'a str),
    /// Evaluated, or being evaluated: a symbol that needs itself is unknown.
    Known(Option<i64>),
}

/// The symbols that a module sets.
#[derive(Default)]
pub(super) struct Symbols<'a> {
    definitions: FxHashMap<&'a str, Definition<'a>>,
    pub arch: Option<(u32, u32, u32)>,
    pub too_deep: bool,
    depth: usize,
}

impl<'a> Symbols<'a> {
    pub fn define(&mut self, symbol: &'a str, expression: &'a str) {
        self.definitions.insert(symbol, Definition::Written(expression));
    }

    pub fn evaluate(&mut self, mut expression: &'a str) -> Option<i64> {
        if let Ok(plain) = expression.trim_ascii().parse() {
            return Some(plain);
        }
        self.binary(&mut expression, 0).filter(|_| expression.trim_ascii().is_empty())
    }

    fn binary(&mut self, rest: &mut &'a str, level: usize) -> Option<i64> {
        let Some(operators) = OPERATORS.get(level) else { return self.nested(rest) };
        let mut left = self.binary(rest, level + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| take(rest, operator)) {
            let right = self.binary(rest, level + 1)?;
            left = match operator {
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
        number(word).and_then(|value| value.try_into().ok()).or_else(|| self.symbol(word))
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

fn take(rest: &mut &str, token: &str) -> bool {
    rest.trim_ascii_start().strip_prefix(token).map(|after| *rest = after).is_some()
}
