//! The notation of the table's ranges, types and operands. It is read while the crate compiles, so a slip is an error
//! then.

use warpwave_lane::{Format, Integer, Width};

use crate::generation::Generation;

/// The text before the first `separator`, and the text after it if there is one.
pub(super) const fn split(text: &[u8], separator: u8) -> (&[u8], Option<&[u8]>) {
    let mut at = 0;
    while at < text.len() {
        if text[at] == separator {
            return (text.split_at(at).0, Some(text.split_at(at + 1).1));
        }
        at += 1;
    }
    (text, None)
}

/// Some generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Generations(u8);

impl Generations {
    pub const ALL: Self = Self(u8::MAX);
    pub const NONE: Self = Self(0);

    /// Reads `11`, `90a-950`, `11+`, or several of these between commas. `other` and `none` are no known generation.
    pub(super) const fn read(text: &[u8]) -> Self {
        let (range, more) = split(text, b',');
        let bits = match split(range, b'-') {
            (b"other" | b"none", None) => 0,
            ([first @ .., b'+'], None) => u8::MAX << Generation::abbreviated(first) as u8,
            (only, None) => 1 << Generation::abbreviated(only) as u8,
            (first, Some(last)) => {
                (2 << Generation::abbreviated(last) as u8) - (1 << Generation::abbreviated(first) as u8)
            }
        };
        Self(bits | if let Some(more) = more { Self::read(more).0 } else { 0 })
    }

    pub fn has(self, generation: Generation) -> bool {
        (self.0 >> generation as u8) & 1 == 1
    }
}

/// A kind of number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Bits,
    Unsigned,
    Signed,
    Float,
    /// A float with a wider exponent: `bf8`, `bf16`, or `xf32` with the fraction of a half.
    Coarse,
}

/// The type of an operand: one number, or two that are packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Type {
    pub number: Number,
    /// The bits of one number.
    pub bits: u16,
    pub is_packed: bool,
}

impl Type {
    pub const B32: Self = Self::new(Number::Bits, 32);
    pub const F16: Self = Self::new(Number::Float, 16);
    pub const F32: Self = Self::new(Number::Float, 32);

    pub const fn new(number: Number, bits: u16) -> Self {
        Self { number, bits, is_packed: false }
    }

    /// Reads a type as mnemonics spell it, or with `x2` a packed one.
    pub(super) const fn read(name: &[u8]) -> Option<Self> {
        let (number, digits) = match name {
            b"byte" | b"ubyte" => return Self::read(b"u8"),
            b"short" | b"ushort" => return Self::read(b"u16"),
            b"sbyte" => return Self::read(b"i8"),
            b"sshort" => return Self::read(b"i16"),
            b"dword" => return Some(Self::B32),
            [b'd', b'w', b'o', b'r', b'd', b'x', words @ ..] => {
                return if let Some(words) = decimal(words) { Some(Self::new(Number::Bits, 32 * words)) } else { None };
            }
            [one @ .., b'x', b'2'] => {
                return if let Some(one) = Self::read(one) { Some(Self { is_packed: true, ..one }) } else { None };
            }
            [b'b' | b'x', b'f', digits @ ..] => (Number::Coarse, digits),
            [b'f', b'p', digits @ ..] | [b'f', digits @ ..] => (Number::Float, digits),
            [b'i', b'u', digits @ ..] | [b'b', digits @ ..] => (Number::Bits, digits),
            [b'u', digits @ ..] => (Number::Unsigned, digits),
            [b'i', digits @ ..] => (Number::Signed, digits),
            _ => return None,
        };
        if let Some(bits) = decimal(digits) { Some(Self::new(number, bits)) } else { None }
    }

    /// The bits of the whole operand.
    pub const fn size(self) -> u16 {
        self.bits << self.is_packed as u8
    }

    pub const fn words(self) -> u16 {
        self.size().div_ceil(32)
    }

    /// One of its numbers.
    pub const fn element(self) -> Self {
        Self { is_packed: false, ..self }
    }

    pub const fn is_float(self) -> bool {
        matches!(self.number, Number::Float | Number::Coarse)
    }

    pub const fn width(self) -> Width {
        Width::holding(self.size() as u32)
    }

    /// One of its numbers as an integer. Bits count as unsigned.
    pub const fn integer(self) -> Integer {
        Integer::new(self.bits as u32, matches!(self.number, Number::Signed))
    }

    /// One of its numbers as a float.
    pub const fn format(self) -> Format {
        match (self.number, self.bits) {
            (Number::Coarse, 16) => Format::BF16,
            (_, 16) => Format::F16,
            (_, 64) => Format::F64,
            _ => Format::F32,
        }
    }
}

/// A number of one to three digits.
const fn decimal(mut digits: &[u8]) -> Option<u16> {
    let is_short = matches!(digits.len(), 1..=3);
    let mut number = 0;
    while is_short && let [digit @ b'0'..=b'9', rest @ ..] = digits {
        number = 10 * number + (*digit - b'0') as u16;
        digits = rest;
    }
    if is_short && digits.is_empty() { Some(number) } else { None }
}

/// What may stand as an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A bare type: what is usual for the opcode's unit. [`Opcode::slots`](super::Opcode::slots) replaces it.
    Usual,
    /// `@`: the operands that form an address in the opcode's unit. It is replaced too.
    Address,
    /// `v:`: VGPRs.
    Vector,
    /// `a:`: accumulator registers.
    Accumulator,
    /// `d:`: VGPRs, or on CDNA accumulator registers.
    Data,
    /// `m:`: the same, as many as a matrix of this type takes. The one that is added may be a constant.
    Matrix,
    /// `s:`: scalar registers.
    Scalar,
    /// `u:`: scalar registers or a constant.
    Uniform,
    /// VGPRs, scalar registers or a constant.
    Source,
    /// `k:`: a constant that is always a literal.
    Literal,
    /// `imm:`: a number of 16 bits, which is extended as the type says.
    Immediate,
    /// `n`: a number, or the fields that make one.
    Fields,
    /// `mask`: a lane mask. Where only VCC may stand, it can be left out.
    Mask,
    /// `label`.
    Label,
    /// `null`.
    Null,
    /// `off`, or the VGPRs of an address.
    VectorBase,
    /// `saddr`: `off`, or the scalar registers of an address.
    ScalarBase,
    /// A scalar register or a number that is added to an address.
    Offset,
    /// `*`: any operands from here on.
    Rest,
}

/// What an instruction does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Read,
    /// It is read to form an address.
    Address,
    /// It stands before the `=`.
    Written,
    /// It also has a `+` in front: an accumulator, or a register of which only a part changes.
    Updated,
    /// It has a `?` in front: it is only there if the instruction asks for an atomic operation's old value.
    Returned,
}

/// One operand of an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub place: Place,
    pub kind: Type,
    pub usage: Use,
    /// How many numbers of the opcode's own type it holds, in place of `kind`: 1 for `T`, and 2 for `TT`.
    pub(super) own_types: u16,
    /// Whether it has a `?` behind, and may be left out.
    pub is_optional: bool,
}

impl Slot {
    pub const fn new(place: Place, kind: Type, usage: Use) -> Self {
        Self { place, kind, usage, own_types: 0, is_optional: false }
    }

    pub fn is_written(self) -> bool {
        !matches!(self.usage, Use::Read | Use::Address)
    }

    const fn read(word: &[u8], usage: Use) -> Self {
        let place = match word {
            [b'+', rest @ ..] => return Self::read(rest, Use::Updated),
            [b'?', rest @ ..] => return Self::read(rest, Use::Returned),
            [rest @ .., b'?'] => return Self { is_optional: true, ..Self::read(rest, usage) },
            b"saddr" => return Self::new(Place::ScalarBase, Type::new(Number::Bits, 64), Use::Address),
            b"@" => Place::Address,
            b"n" => Place::Fields,
            b"mask" => Place::Mask,
            b"label" => Place::Label,
            b"null" => Place::Null,
            b"*" => Place::Rest,
            _ => return Self::typed(word, usage),
        };
        Self::new(place, Type::B32, usage)
    }

    const fn typed(word: &[u8], usage: Use) -> Self {
        let (place, name) = match split(word, b':') {
            (name, None) => (Place::Usual, name),
            (b"v", Some(name)) => (Place::Vector, name),
            (b"a", Some(name)) => (Place::Accumulator, name),
            (b"d", Some(name)) => (Place::Data, name),
            (b"m", Some(name)) => (Place::Matrix, name),
            (b"s", Some(name)) => (Place::Scalar, name),
            (b"u", Some(name)) => (Place::Uniform, name),
            (b"k", Some(name)) => (Place::Literal, name),
            (b"imm", Some(name)) => (Place::Immediate, name),
            _ => panic!("the table names no place of an operand"),
        };
        match name {
            b"T" | b"TT" => Self { own_types: name.len() as u16, ..Self::new(place, Type::B32, usage) },
            _ => Self::new(place, Type::read(name).expect("the table names no type"), usage),
        }
    }
}

/// An opcode's operands, in the order of the text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slots {
    slots: [Slot; 7],
    count: usize,
}

impl Slots {
    pub const EMPTY: Self = Self { slots: [Slot::new(Place::Rest, Type::B32, Use::Read); 7], count: 0 };

    pub const fn push(&mut self, slot: Slot) {
        self.slots[self.count] = slot;
        self.count += 1;
    }

    pub const fn all(&self) -> &[Slot] {
        self.slots.split_at(self.count).0
    }
}

/// Registers that an instruction uses without naming them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Implied {
    pub scc: bool,
    pub vcc: bool,
    pub exec: bool,
    pub m0: bool,
}

/// What an entry says of its operands: `results = sources`, with implied registers in brackets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Signature {
    pub slots: Slots,
    pub reads: Implied,
    pub writes: Implied,
}

impl Signature {
    pub const fn read(text: &str) -> Self {
        let none = Implied { scc: false, vcc: false, exec: false, m0: false };
        let mut signature = Self { slots: Slots::EMPTY, reads: none, writes: none };
        let mut usage = Use::Written;
        let mut rest = Some(text.as_bytes());
        while let Some(text) = rest {
            let (word, more) = split(text, b' ');
            let implied = if matches!(usage, Use::Read) { &mut signature.reads } else { &mut signature.writes };
            match word {
                b"=" => usage = Use::Read,
                b"[scc]" => implied.scc = true,
                b"[vcc]" => implied.vcc = true,
                b"[exec]" => implied.exec = true,
                b"[m0]" => implied.m0 = true,
                _ => signature.slots.push(Slot::read(word, usage)),
            }
            rest = more;
        }
        signature
    }
}
