//! The types of SASS operands.

/// An operand with the modifiers that are written on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand<'a> {
    /// All of it, as written.
    pub text: &'a str,
    /// What it names.
    pub value: Value<'a>,
    /// `-R2`. A number has its sign in its value, and a predicate has its `!` in [`Predicate::negated`].
    pub negated: bool,
    /// `|R2|`, which applies before the negation.
    pub absolute: bool,
    /// `~R2`: every bit is inverted.
    pub inverted: bool,
    /// `R2.reuse`, a hint to keep the value in the operand cache.
    pub reuse: bool,
    /// `R2.CC`, on a destination before sm_70: the instruction also sets the carry and condition flags.
    pub sets_flags: bool,
    /// Any other suffix, without its dot. It picks a part or a layout: `H0_H0`, `H1`, `B2`, `ROW`, `64`.
    pub selector: Option<&'a str>,
}

/// What an operand names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// `R2` or `RZ`. The mnemonic says how many registers from there on it covers.
    Register(Register),
    /// `UR4` or `URZ`.
    Uniform(Register),
    /// `P0`, `!PT` or `UP1`.
    Predicate(Predicate),
    /// `PR`, or the uniform `UPR`: all predicates, as the bits of a word.
    AllPredicates {
        /// Whether it is `UPR`.
        uniform: bool,
    },
    /// `SR_TID.X` or `SRZ`, by its whole name.
    Special(&'a str),
    /// `B0`, a convergence barrier.
    Convergence(u8),
    /// `CC.NEU`, a test of the condition flags, by the name after the dot. It is empty for `CC` itself.
    Condition(&'a str),
    /// `0x10` or `-0x4`. Integers are always printed in hexadecimal, and so are the addresses of branch targets.
    Integer(i64),
    /// `1`, `0.5` or `+INF`. A decimal number is always floating point, of the instruction's own precision.
    Float(f64),
    /// `+QNAN`, `-QNAN` or `+SNAN`. The text does not give the payload.
    Nan {
        /// Its sign bit.
        negative: bool,
        /// Whether it is `QNAN`.
        quiet: bool,
    },
    /// `c[0x0][0x160]` or `c[0x3][R4+0x10]`.
    Constant(Constant),
    /// `[R2.64+0x10]` or `desc[UR4][R2.64]`.
    Memory(Address),
    /// `gdesc[UR4]`, `tmem[UR6+0x20]` or `a[0x70]`: a descriptor, or an address in a space of its own.
    Indexed {
        /// The word before the bracket.
        space: &'a str,
        /// What is in the brackets.
        address: Address,
    },
    /// `` `(.L_x_3) ``, `LBB0` or a function's symbol, without the backquote and parentheses.
    Label(&'a str),
    /// `32@lo(table)` or `` c[0x4][`(table)] ``: a value that the linker fills in.
    Relocation,
    /// `SB0`, `{2,1}`, `2D` or `gsb0`: a word that says how the instruction works, and holds no data.
    Keyword(&'a str),
    /// Anything else. [`Operand::text`] has it.
    Unknown,
}

/// The number of a general or uniform register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u8);

impl Register {
    /// `RZ` or `URZ`, which reads as zero at any width and drops what is written to it.
    pub const ZERO: Self = Self(255);
}

/// A predicate register, as an operand or a guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    /// 0 to 6, or [`Predicate::TRUE`].
    pub number: u8,
    /// Whether it is one of the warp's `UP` predicates.
    pub uniform: bool,
    /// Whether it is written with `!`.
    pub negated: bool,
}

impl Predicate {
    /// The number of `PT` and `UPT`, which read as true and drop what is written to them.
    pub const TRUE: u8 = 7;
}

/// A place in a constant bank. The byte offset is the sum of `index`, `uniform` and `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constant {
    /// The bank: 0 has the launch's sizes and the parameters.
    pub bank: u8,
    /// The general register that is added, or [`Register::ZERO`].
    pub index: Register,
    /// The uniform register that is added, or [`Register::ZERO`].
    pub uniform: Register,
    /// The constant part.
    pub offset: i64,
}

/// An address: `base * scale + uniform + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    /// The general register, or [`Register::ZERO`] if there is none.
    pub base: Register,
    /// How wide the text says that `base` is.
    pub width: BaseWidth,
    /// 4, 8 or 16 for `.X4`, `.X8` and `.X16`, and otherwise 1.
    pub scale: u8,
    /// The uniform register, or [`Register::ZERO`] if there is none. It is a pair if the mnemonic has `.E`.
    pub uniform: Register,
    /// The constant part.
    pub offset: i64,
    /// The pair of uniform registers in `desc[UR4]`, which holds a cache policy and no part of the address.
    pub descriptor: Option<Register>,
}

/// The width that an address states for its base register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseWidth {
    /// `[R2]`: a pair if the mnemonic has `.E`, and otherwise one register.
    Unstated,
    /// `[R2.U32+UR4]`: one register, extended with zeros.
    Bits32,
    /// `[R2.64]`: a pair.
    Bits64,
}
