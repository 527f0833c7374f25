//! An instruction's operands, and the numbers among them.

use warpwave_lane::{Format, Rounding};

use super::types::{DataType, Scalar};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Operand<'a> {
    /// A register, a variable or a function, and what is added to it. Text that is none of the others is a name too.
    Name(Named<'a>),
    Number(Number),
    /// `!p`.
    Not(&'a str),
    /// `[name + offset]`. An absolute address has an empty name.
    Address(Named<'a>),
    /// `{a, b}`, `(a, b)` or `p|q`.
    List(Vec<Operand<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Named<'a> {
    pub name: &'a str,
    pub offset: i64,
}

impl<'a> Named<'a> {
    pub fn parse(text: &'a str) -> Self {
        let split = text.rfind('+').or_else(|| text.rfind('-')).and_then(|at| {
            let Number::Integer(offset) = Number::parse(text[at..].trim_start_matches('+').trim())? else {
                return None;
            };
            Some(Self { name: text[..at].trim(), offset: offset as i64 })
        });
        split.unwrap_or(Self { name: text.trim(), offset: 0 })
    }
}

impl<'a> Operand<'a> {
    pub fn parse_all(list: &'a str) -> Vec<Self> {
        split(list).map(|item| Self::parse(item, true)).collect()
    }

    /// Lists do not nest, but one can be the first part of `a|p`, which then stays unread.
    pub fn parse(text: &'a str, may_be_list: bool) -> Self {
        let list = |items: &mut dyn Iterator<Item = &'a str>| {
            Self::List(items.map(|item| Self::parse(item.trim(), false)).collect())
        };
        let inside = text.get(1..text.len().saturating_sub(1)).unwrap_or_default().trim();
        match text.as_bytes() {
            [b'[', .., b']'] => Self::Address(match Number::parse(inside) {
                Some(Number::Integer(address)) => Named { name: "", offset: address as i64 },
                _ => Named::parse(inside),
            }),
            // A demangled name can start with `(anonymous namespace)`.
            [b'{', .., b'}'] | [b'(', .., b')'] if may_be_list && !inside.contains(')') => list(&mut split(inside)),
            _ if may_be_list && text.contains('|') => list(&mut text.split('|')),
            [b'!', ..] => Self::Not(text[1..].trim()),
            _ => Number::parse(text).map_or_else(|| Self::Name(Named::parse(text)), Self::Number),
        }
    }

    /// Its parts if it is a list, and otherwise itself.
    pub fn parts(&self) -> &[Self] {
        if let Self::List(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.parts().iter().filter_map(|part| match *part {
            Self::Name(Named { name, .. }) | Self::Address(Named { name, .. }) | Self::Not(name) => Some(name),
            _ => None,
        })
    }

    /// Its name, if that is all it is.
    pub fn name(&self) -> Option<&'a str> {
        if let [Self::Name(Named { name, offset: 0 })] = self.parts() { Some(name) } else { None }
    }
}

/// Splits at the commas outside all brackets. Those of a demangled template count too.
pub(super) fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0usize;
    let items = list.split(move |character| {
        match character {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    });
    items.map(str::trim).filter(|item| !item.is_empty())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Integer(u64),
    /// The bits of a float. One in decimal notation is a double.
    Float(Format, u64),
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        let magnitude = text.strip_prefix('-').map_or(text, str::trim_start);
        let digits = |radix: u32, from: usize| u64::from_str_radix(magnitude[from..].trim_end_matches('U'), radix).ok();
        let number = match magnitude.as_bytes() {
            b"WARP_SZ" => Self::Integer(32),
            [b'0', b'f' | b'F', hex @ ..] if hex.len() == 8 => Self::Float(Format::F32, digits(16, 2)?),
            [b'0', b'd' | b'D', hex @ ..] if hex.len() == 16 => Self::Float(Format::F64, digits(16, 2)?),
            [b'0', b'x' | b'X', ..] => Self::Integer(digits(16, 2)?),
            [b'0', b'b' | b'B', ..] => Self::Integer(digits(2, 2)?),
            [b'0'..=b'9' | b'.', ..] if magnitude.contains(['.', 'e', 'E']) => {
                Self::Float(Format::F64, magnitude.parse::<f64>().ok()?.to_bits())
            }
            [first @ b'0'..=b'9', ..] => Self::Integer(digits(if *first == b'0' { 8 } else { 10 }, 0)?),
            _ => return None,
        };
        Some(match number {
            _ if magnitude.len() == text.len() => number,
            Self::Integer(value) => Self::Integer(value.wrapping_neg()),
            Self::Float(format, bits) => Self::Float(format, bits ^ format.sign()),
        })
    }

    /// Its bits as a value of this type, if it can be one.
    pub fn bits_as(self, kind: DataType) -> Option<u64> {
        match (self, kind.element) {
            (Self::Integer(0), _) => Some(0),
            (Self::Integer(value), Scalar::Bits(..=64) | Scalar::Integer(_)) => {
                Some(value & (u64::MAX >> (64 - kind.bits())))
            }
            (Self::Float(from, bits), Scalar::Float(to)) if kind.count == 1 => {
                Some(if from == to { bits } else { from.convert(bits, to, Rounding::Nearest) })
            }
            (Self::Float(format, bits), Scalar::Bits(_) | Scalar::Tf32) if format.bits() == kind.bits() => Some(bits),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_every_notation() {
        let word = |text| Number::parse(text).and_then(|number| number.bits_as(DataType::WORD));
        let words = ["10", "010", "0x10U", "0b10", "-1", "0f3F800000", "WARP_SZ"].map(word);
        assert_eq!(words, [10, 8, 16, 2, 0xffff_ffff, 0x3f80_0000, 32].map(Some));
        assert_eq!(["1.5", "09", "x1", "0d3FF0000000000000"].map(word), [None; 4]);
        assert_eq!(Number::parse("-1.5e0").unwrap().bits_as(Format::F32.into()), Some(0xbfc0_0000));
    }

    #[test]
    fn addresses_keep_their_names_and_offsets() {
        let address = |name, offset| Operand::Address(Named { name, offset });
        assert_eq!(
            Operand::parse_all("[%rd1+-8], [ %r2 + 0 ], [a-4], [16], [k<1, 2>(int, int)_param_0+4]"),
            [("%rd1", -8), ("%r2", 0), ("a", -4), ("", 16), ("k<1, 2>(int, int)_param_0", 4)]
                .map(|(name, offset)| address(name, offset))
        );
    }
}
