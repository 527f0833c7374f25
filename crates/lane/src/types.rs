//! The types of the values that operations read and write.

use crate::float::Format;

/// How many registers hold a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// One, of 32 bits.
    Word,
    /// Two neighbours, with the lower word first.
    Pair,
}

impl Width {
    /// The narrowest that holds so many bits.
    pub const fn holding(bits: u32) -> Self {
        if bits > 32 { Self::Pair } else { Self::Word }
    }

    /// One or two.
    pub const fn words(self) -> u16 {
        self as u16 + 1
    }

    /// 32 or 64.
    pub const fn bits(self) -> u32 {
        32 * self.words() as u32
    }

    /// The unsigned integer that fills it.
    pub const fn unsigned(self) -> Integer {
        Integer::unsigned(self.bits())
    }
}

/// An integer type of up to 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    bits: u8,
    /// Whether it is in two's complement.
    pub is_signed: bool,
}

impl Integer {
    /// `u32`.
    pub const U32: Self = Self::unsigned(32);
    /// `i32`.
    pub const S32: Self = Self::signed(32);
    /// `u64`.
    pub const U64: Self = Self::unsigned(64);
    /// `i64`.
    pub const S64: Self = Self::signed(64);

    /// A type of 1 to 64 bits.
    pub const fn new(bits: u32, is_signed: bool) -> Self {
        Self { bits: bits as u8, is_signed }
    }

    /// An unsigned type.
    pub const fn unsigned(bits: u32) -> Self {
        Self::new(bits, false)
    }

    /// A signed type.
    pub const fn signed(bits: u32) -> Self {
        Self::new(bits, true)
    }

    /// Its bits.
    pub const fn bits(self) -> u32 {
        self.bits as u32
    }

    /// The registers that hold it.
    pub const fn width(self) -> Width {
        Width::holding(self.bits())
    }

    /// Its least value.
    #[inline]
    pub const fn least(self) -> i128 {
        if self.is_signed { -1 << (self.bits - 1) } else { 0 }
    }

    /// Its greatest value.
    #[inline]
    pub const fn greatest(self) -> i128 {
        self.least() + (1 << self.bits) - 1
    }

    /// The number in the lowest bits of `word`.
    #[inline]
    pub const fn value(self, word: u64) -> i128 {
        let unused = 64 - self.bits;
        if self.is_signed { ((word << unused) as i64 >> unused) as i128 } else { ((word << unused) >> unused) as i128 }
    }

    /// The nearest of its values, extended to 64 bits.
    #[inline]
    pub fn clamp(self, value: i128) -> u64 {
        value.clamp(self.least(), self.greatest()) as u64
    }
}

/// How an operation reads or writes a value.
///
/// A source of fewer than 32 bits is the lowest bits of its register. Such a result fills its register: an integer is
/// extended as its type says, and a float with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneType {
    /// There is no such value.
    Absent,
    /// Bits that are only moved or masked.
    Bits(Width),
    /// An integer. Where its sign makes no difference, it counts as unsigned.
    Integer(Integer),
    /// A floating-point number.
    Float(Format),
}

impl LaneType {
    /// How many registers hold it.
    #[inline]
    pub const fn words(self) -> u16 {
        match self {
            Self::Absent => 0,
            Self::Bits(width) => width.words(),
            Self::Integer(integer) => integer.width().words(),
            Self::Float(format) => format.width().words(),
        }
    }

    /// Its format, if it is a float.
    #[inline]
    pub const fn format(self) -> Option<Format> {
        if let Self::Float(format) = self { Some(format) } else { None }
    }
}

/// The orders of two numbers for which a comparison holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Relation(u8);

impl Relation {
    /// `a < b`.
    pub const LESS: Self = Self(1);
    /// `a == b`.
    pub const EQUAL: Self = Self(2);
    /// `a > b`.
    pub const GREATER: Self = Self(4);
    /// One of them is a NaN.
    pub const UNORDERED: Self = Self(8);
    /// `a <= b`.
    pub const AT_MOST: Self = Self::LESS.or(Self::EQUAL);
    /// `a >= b`.
    pub const AT_LEAST: Self = Self::GREATER.or(Self::EQUAL);
    /// `a < b || a > b`.
    pub const UNEQUAL: Self = Self::LESS.or(Self::GREATER);

    /// The relation called `name`. Both vendors number their 16 relations alike, so `names` lists them in that order:
    /// never, less, equal, at most, greater, unequal, at least, ordered, and then each of these or unordered.
    pub fn named(name: &str, names: &[&str; 16]) -> Option<Self> {
        names.iter().position(|known| *known == name).map(|orders| Self(orders as u8))
    }

    /// What holds where either does.
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// What holds where this does not.
    pub const fn opposite(self) -> Self {
        Self(self.0 ^ 15)
    }

    /// Whether it holds for all orders of `other`.
    #[inline]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}
