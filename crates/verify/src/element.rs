//! The types of the values in arguments and buffers.

use warpwave_machine::{Format, Region, Rounding};

use crate::launch_file::NumberType;

/// The type of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Bool,
    Integer {
        bytes: u8,
        signed: bool,
    },
    Float(Format),
    /// An address in this region, or null.
    Pointer(Option<Region>),
    /// 32 bits that nothing gives a type. They are filled as an integer, which may be the upper half of a longer one.
    Word,
}

impl Element {
    pub const INT: Self = Self::Integer { bytes: 4, signed: true };
    pub const LONG: Self = Self::Integer { bytes: 8, signed: true };

    pub const FLOAT: Self = Self::Float(Format::F32);

    pub fn format(self) -> Option<Format> {
        if let Self::Float(format) = self { Some(format) } else { None }
    }

    /// Its name in a launch file, if it is a number of a known type.
    pub fn number_type(self) -> Option<NumberType> {
        match self {
            Self::Bool => Some(NumberType::Bool),
            Self::Integer { bytes, signed } => NumberType::integer(bytes.into(), signed),
            Self::Float(format) => Some(NumberType::float(format)),
            Self::Pointer(_) | Self::Word => None,
        }
    }

    /// Whether this is an untyped word at an `offset` where the upper half of a 64-bit number would lie.
    pub(crate) fn may_be_upper_half(self, offset: i64) -> bool {
        self == Self::Word && offset % 8 != 0
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Integer { .. } | Self::Word)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Integer { signed: true, .. } | Self::Word)
    }

    /// The integer with these bits. One of 64 bits without a sign wraps.
    pub fn integer(self, bits: u64) -> i64 {
        let spare = 64 - 8 * self.bytes() as u32;
        if self.is_signed() { (bits << spare) as i64 >> spare } else { (bits << spare >> spare) as i64 }
    }

    /// The number with these bits, as near as a double comes.
    pub fn value(self, bits: u64) -> f64 {
        match self {
            Self::Float(format) => format.value(bits),
            _ if self.is_signed() => self.integer(bits) as f64,
            _ => self.integer(bits) as u64 as f64,
        }
    }

    /// The bits of the nearest such value.
    pub fn bits_of(self, value: f64) -> u64 {
        match self {
            Self::Float(format) => format.encode(value, Rounding::Nearest),
            _ => value.round() as i128 as u64,
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Integer { bytes, .. } => bytes.into(),
            Self::Float(Format::F16 | Format::BF16) => 2,
            Self::Float(Format::F32) | Self::Word => 4,
            Self::Float(Format::F64) | Self::Pointer(_) => 8,
        }
    }

    /// The bits of the value that starts `bytes`.
    pub fn read(self, bytes: &[u8]) -> u64 {
        bytes.iter().take(self.bytes()).rev().fold(0, |bits, &byte| (bits << 8) | u64::from(byte))
    }

    /// The value with these bits, as a person would write it.
    pub fn show(self, bits: u64) -> String {
        match self {
            Self::Integer { signed: false, .. } | Self::Bool => (self.integer(bits) as u64).to_string(),
            Self::Integer { .. } | Self::Word => self.integer(bits).to_string(),
            Self::Float(Format::F64) => format!("{:?}", f64::from_bits(bits)),
            Self::Float(format) => format!("{:?}", format.value(bits) as f32),
            Self::Pointer(_) => format!("{bits:#x}"),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Bool => "bool".into(),
            Self::Integer { bytes, signed } => format!("{}int{}", if signed { "" } else { "u" }, 8 * bytes),
            Self::Word => "int32".into(),
            Self::Float(Format::F16) => "half".into(),
            Self::Float(Format::BF16) => "bfloat16".into(),
            Self::Float(Format::F32) => "float".into(),
            Self::Float(Format::F64) => "double".into(),
            Self::Pointer(_) => "pointer".into(),
        }
    }
}

/// A parameter's type, as far as its demangled name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Declared {
    /// How many `*` and `&` it has.
    pub indirections: usize,
    /// What is behind them; `None` for a struct, an enum or `void`.
    pub base: Option<Vector>,
}

/// A built-in type: one element, or several as in `float4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Vector {
    pub element: Element,
    pub width: usize,
}

impl Declared {
    pub const UNKNOWN: Self = Self { indirections: 0, base: None };

    pub fn parse(name: &str) -> Self {
        // The stars inside template arguments belong to other types.
        let outer = &name[name.rfind('>').map_or(0, |at| at + 1)..];
        let base = name[..name.find(['*', '&', '(', '[']).unwrap_or(name.len())].split_ascii_whitespace();
        let words: Vec<_> = base.filter(|word| !matches!(*word, "const" | "volatile" | "restrict")).collect();
        Self { indirections: outer.matches(['*', '&']).count(), base: Vector::named(&words.join(" ")) }
    }

    /// Its size, where that is known.
    pub fn bytes(self) -> Option<usize> {
        if self.indirections > 0 { Some(8) } else { self.base.map(|base| base.element.bytes() * base.width) }
    }

    /// CUDA aligns a vector of two or four elements to its size, up to 16 bytes.
    pub fn alignment(self) -> Option<usize> {
        match self.base {
            Some(Vector { element, width: 3 }) if self.indirections == 0 => Some(element.bytes()),
            _ => Some(self.bytes()?.min(16)),
        }
    }
}

impl Vector {
    fn named(name: &str) -> Option<Self> {
        let vector = |element, width| Some(Self { element, width });
        match name {
            "dim3" => vector(scalar("uint")?, 3),
            "Extent" | "Pos" => vector(scalar("ulong")?, 3),
            _ if let Some(element) = scalar(name) => vector(element, 1),
            _ => {
                let stem = name.strip_suffix(['1', '2', '3', '4'])?;
                vector(scalar(stem)?, name[stem.len()..].parse().ok()?)
            }
        }
    }
}

/// The type with this name, or whose vectors have this stem.
fn scalar(name: &str) -> Option<Element> {
    let integer = |bytes, signed| Element::Integer { bytes, signed };
    Some(match name {
        "bool" => Element::Bool,
        "char" | "signed char" => integer(1, true),
        "unsigned char" | "uchar" => integer(1, false),
        "short" => integer(2, true),
        "unsigned short" | "ushort" => integer(2, false),
        "int" => Element::INT,
        "unsigned int" | "uint" => integer(4, false),
        "long" | "long long" | "longlong" => Element::LONG,
        "unsigned long" | "unsigned long long" | "ulong" | "ulonglong" => integer(8, false),
        "__half" | "half" | "_Float16" => Element::Float(Format::F16),
        "bfloat16" => Element::Float(Format::BF16),
        "float" => Element::Float(Format::F32),
        "double" => Element::Float(Format::F64),
        _ => return None,
    })
}
