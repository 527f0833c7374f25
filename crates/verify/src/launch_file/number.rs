//! The numbers of a launch, between their bits and their spelling in JSON.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use warpwave_isa::word_enum;
use warpwave_machine::{Format, Rounding};

word_enum! {
    /// The type of a number, by NumPy's name.
    pub enum NumberType {
        /// One byte that is 0 or 1.
        Bool = "bool",
        /// `signed char`.
        Int8 = "int8",
        /// `short`.
        Int16 = "int16",
        /// `int`.
        Int32 = "int32",
        /// `long long`.
        Int64 = "int64",
        /// `unsigned char`.
        Uint8 = "uint8",
        /// `unsigned short`.
        Uint16 = "uint16",
        /// `unsigned int`.
        Uint32 = "uint32",
        /// `unsigned long long`.
        Uint64 = "uint64",
        /// `__half`.
        Float16 = "float16",
        /// `__nv_bfloat16`.
        Bfloat16 = "bfloat16",
        /// `float`.
        Float32 = "float32",
        /// `double`.
        Float64 = "float64",
    }
}

impl NumberType {
    /// The integer type of this size, if there is one.
    pub fn integer(bytes: usize, is_signed: bool) -> Option<Self> {
        let is_integer = |it: &Self| *it != Self::Bool && it.format().is_none();
        Self::ALL.into_iter().filter(is_integer).find(|it| it.bytes() == bytes && it.is_signed() == is_signed)
    }

    /// The type of the floats of this format.
    pub fn float(format: Format) -> Self {
        match format {
            Format::F16 => Self::Float16,
            Format::BF16 => Self::Bfloat16,
            Format::F32 => Self::Float32,
            Format::F64 => Self::Float64,
        }
    }

    /// Its format, if it is a float.
    pub fn format(self) -> Option<Format> {
        [Format::F16, Format::BF16, Format::F32, Format::F64].into_iter().find(|&format| Self::float(format) == self)
    }

    /// The size of one number.
    pub fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::Int8 | Self::Uint8 => 1,
            Self::Int16 | Self::Uint16 | Self::Float16 | Self::Bfloat16 => 2,
            Self::Int32 | Self::Uint32 | Self::Float32 => 4,
            Self::Int64 | Self::Uint64 | Self::Float64 => 8,
        }
    }

    /// Whether it is an integer with a sign.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Int8 | Self::Int16 | Self::Int32 | Self::Int64)
    }

    fn bits(self) -> u32 {
        8 * self.bytes() as u32
    }

    fn mask(self) -> u64 {
        u64::MAX >> (u64::BITS - self.bits())
    }
}

/// A number with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    /// Its type.
    pub kind: NumberType,
    /// Its bits, with zeros above them.
    pub bits: u64,
}

/// A number as JSON spells it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    /// `true` or `false`.
    Bool(bool),
    /// A number without a point or an exponent.
    Integer(i128),
    /// Any other number, or one of the strings `"nan"`, `"inf"` and `"-inf"`.
    Float(f64),
    /// A string such as `"0x7fc00001"`, which gives the bits themselves.
    Bits(u64),
}

impl Number {
    /// The number whose little-endian bytes start `bytes`.
    pub fn read(kind: NumberType, bytes: &[u8]) -> Self {
        Self { kind, bits: bytes.iter().take(kind.bytes()).rfold(0, |bits, &byte| (bits << 8) | u64::from(byte)) }
    }

    /// Its little-endian bytes.
    pub fn to_bytes(self) -> impl Iterator<Item = u8> {
        self.bits.to_le_bytes().into_iter().take(self.kind.bytes())
    }

    /// A float rounds to the nearest of its type. Any other number that the type cannot hold is refused.
    pub fn from_literal(kind: NumberType, literal: Literal) -> Result<Self, String> {
        /// From here on, a double no longer holds every integer.
        const EXACT_INTEGERS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let float = |format: Format, value: f64| {
            let bits = format.encode(value, Rounding::Nearest);
            (format.value(bits).is_finite() == value.is_finite()).then_some(bits)
        };
        let integer = |value: i128| {
            let least = if kind.is_signed() { -1 << (kind.bits() - 1) } else { 0 };
            (least..least + (1 << kind.bits())).contains(&value).then_some(value as u64 & kind.mask())
        };
        let bits = match (literal, kind.format()) {
            (Literal::Bits(bits), _) => (bits <= kind.mask()).then_some(bits),
            (Literal::Float(value), Some(format)) => float(format, value),
            (Literal::Integer(value), Some(format)) => float(format, value as f64),
            (Literal::Bool(value), Some(format)) => float(format, value.into()),
            (Literal::Float(value), None) if value.fract() == 0.0 && value.abs() < EXACT_INTEGERS => {
                integer(value as i128)
            }
            (Literal::Float(_), None) => None,
            (Literal::Integer(value), None) => integer(value),
            (Literal::Bool(value), None) => integer(value.into()),
        };
        bits.map(|bits| Self { kind, bits }).ok_or_else(|| format!("{kind} cannot hold {literal}"))
    }

    /// The plainest spelling that reads back as the same bits.
    pub fn literal(self) -> Literal {
        let Some(format) = self.kind.format() else {
            let spare = u64::BITS - self.kind.bits();
            return match self.kind {
                NumberType::Bool if self.bits <= 1 => Literal::Bool(self.bits == 1),
                kind if kind.is_signed() => Literal::Integer(((self.bits << spare) as i64 >> spare).into()),
                _ => Literal::Integer(self.bits.into()),
            };
        };
        let value = format.value(self.bits);
        let plainest = match format {
            _ if value.is_nan() => f64::NAN,
            // The fewest digits that tell a float from its neighbours: 0.1, not 0.10000000149011612.
            Format::F32 => (value as f32).to_string().parse().unwrap_or(value),
            _ => value,
        };
        let is_exact = |&literal: &Literal| Self::from_literal(self.kind, literal) == Ok(self);
        let exact = value.is_finite().then_some(value);
        [plainest].into_iter().chain(exact).map(Literal::Float).find(is_exact).unwrap_or(Literal::Bits(self.bits))
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(out, "{value}"),
            Self::Integer(value) => write!(out, "{value}"),
            Self::Float(value) if value.is_nan() => out.write_str("nan"),
            Self::Float(value) => write!(out, "{value:?}"),
            Self::Bits(bits) => write!(out, "{bits:#x}"),
        }
    }
}

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Integer(value) => serializer.serialize_i128(value),
            Self::Float(value) if value.is_finite() => serializer.serialize_f64(value),
            Self::Float(_) | Self::Bits(_) => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LiteralVisitor)
    }
}

struct LiteralVisitor;

impl de::Visitor<'_> for LiteralVisitor {
    type Value = Literal;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(r#"a number, "nan", "inf", "-inf", or bits such as "0x7fc00001""#)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Literal, E> {
        Ok(Literal::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Literal, E> {
        Ok(Literal::Integer(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Literal, E> {
        Ok(Literal::Integer(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Literal, E> {
        Ok(Literal::Float(value))
    }

    /// A string may also hold an integer, which is how JavaScript keeps one of 64 bits.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Literal, E> {
        let literal = match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(Literal::Bits),
            None => text.parse().map(Literal::Integer).or_else(|_| text.parse().map(Literal::Float)).ok(),
        };
        literal.ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}
