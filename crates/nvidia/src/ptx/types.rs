//! The types that instructions and declarations name.

use warpwave_lane::{Float8, Format, Integer, Width};

/// A type such as `s32`, or a packed one such as `f16x2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DataType {
    pub element: Scalar,
    /// One, or two for a packed type.
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    Predicate,
    Bits(u32),
    Integer(Integer),
    Float(Format),
    Tf32,
    Float8(Float8),
}

impl DataType {
    pub const WORD: Self = Self::of(Scalar::Bits(32));
    pub const PAIR: Self = Self::of(Scalar::Bits(64));

    pub const fn of(element: Scalar) -> Self {
        Self { element, count: 1 }
    }

    pub fn named(name: &str) -> Option<Self> {
        let single = name.strip_suffix("x2");
        let element = match single.unwrap_or(name) {
            "pred" => Scalar::Predicate,
            "f16" => Scalar::Float(Format::F16),
            "bf16" => Scalar::Float(Format::BF16),
            "f32" => Scalar::Float(Format::F32),
            "f64" => Scalar::Float(Format::F64),
            "tf32" => Scalar::Tf32,
            "e4m3" => Scalar::Float8(Float8::E4M3),
            "e5m2" => Scalar::Float8(Float8::E5M2),
            "b128" => Scalar::Bits(128),
            other => {
                let (letter, digits) = other.split_at_checked(1)?;
                let bits = digits.parse().ok().filter(|bits| [2, 4, 8, 16, 32, 64].contains(bits))?;
                match letter {
                    "b" => Scalar::Bits(bits),
                    "s" | "u" => Scalar::Integer(Integer::new(bits, letter == "s")),
                    _ => return None,
                }
            }
        };
        let kind = Self { element, count: 1 + u32::from(single.is_some()) };
        (kind.count == 1 || kind.bits() <= 64).then_some(kind)
    }

    pub const fn element_bits(self) -> u32 {
        match self.element {
            Scalar::Predicate => 1,
            Scalar::Bits(bits) => bits,
            Scalar::Integer(integer) => integer.bits(),
            Scalar::Float(format) => format.bits(),
            Scalar::Tf32 => 32,
            Scalar::Float8(_) => 8,
        }
    }

    pub const fn bits(self) -> u32 {
        self.count * self.element_bits()
    }

    pub const fn words(self) -> u16 {
        self.bits().div_ceil(32) as u16
    }

    pub const fn width(self) -> Width {
        Width::holding(self.bits())
    }

    /// The format of its elements, if they are floats of 16 bits or more.
    pub const fn format(self) -> Option<Format> {
        if let Scalar::Float(format) = self.element { Some(format) } else { None }
    }

    /// The type of its elements, if they are integers. Plain bits count as unsigned.
    pub const fn integer(self) -> Option<Integer> {
        match self.element {
            Scalar::Integer(integer) => Some(integer),
            Scalar::Bits(bits @ ..=64) => Some(Integer::unsigned(bits)),
            _ => None,
        }
    }

    pub const fn is_signed(self) -> bool {
        matches!(self.element, Scalar::Integer(Integer { is_signed: true, .. }))
    }
}

impl From<Integer> for DataType {
    fn from(integer: Integer) -> Self {
        Self::of(Scalar::Integer(integer))
    }
}

impl From<Format> for DataType {
    fn from(format: Format) -> Self {
        Self::of(Scalar::Float(format))
    }
}
