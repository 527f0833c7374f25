//! The types of AMDGCN operands and modifiers.

use warpwave_isa::Registers;

/// An operand with the modifiers that are written on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Operand<'a> {
    /// All of it, as written.
    pub text: &'a str,
    /// What it names.
    pub value: Value<'a>,
    /// `-v2` or `neg(1.0)`. A plain number has its sign in its value.
    pub negated: bool,
    /// `|v2|` or `abs(v2)`, which applies before the negation.
    pub absolute: bool,
    /// `sext(v2)`: the part that SDWA selects is extended with its sign.
    pub sign_extended: bool,
    /// `v2.l` or `v2.h`.
    pub half: Option<Half>,
}

/// One of the 16-bit halves of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// Bits 0 to 15.
    Low,
    /// Bits 16 to 31.
    High,
}

/// What an operand names.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// `v2`, `s[4:7]`, `vcc_lo`, `exec`, `m0` or `scc`.
    Registers(Registers),
    /// `[v4, v9, v[2:3]]`: the address of an image instruction, whose registers need not be consecutive.
    List(Vec<Registers>),
    /// `null`, which reads as zero and drops what is written to it.
    Null,
    /// `off`: a memory instruction has no register in this place.
    Off,
    /// A value that the hardware supplies, by its name without `src_`: `shared_base`, `private_limit`, `vccz`.
    Special(&'a str),
    /// `-4` or `0x3f800000`. [`Value::is_inline_constant`] tells how it is encoded.
    Integer(i64),
    /// `1.0` or `-0.5`, to be rounded to the operand's own precision.
    Float(f64),
    /// `table@rel32@lo+4`.
    Symbol(Symbol<'a>),
    /// `.LBB0_2`, or any other bare name.
    Label(&'a str),
    /// `(.LBB0_9-.Lpost_getpc0)&4294967295` or `(...)>>32`: a word of the distance that a long branch adds.
    Distance {
        /// The label that it leads to.
        to: &'a str,
        /// The label that it is counted from.
        from: &'a str,
        /// Whether it is the upper word.
        upper: bool,
    },
    /// `hwreg(HW_REG_MODE, 0, 4)`, `sendmsg(MSG_INTERRUPT)` or `gpr_idx(SRC0)`: an immediate given by its fields.
    Fields {
        /// The word before the parenthesis.
        name: &'a str,
        /// What is in the parentheses.
        arguments: Vec<&'a str>,
    },
    /// Anything else. [`Operand::text`] has it.
    Unknown,
}

impl Value<'_> {
    /// Whether it is one of the numbers that an operand field holds by itself. Any other number is a literal, which
    /// follows the instruction as one more word, and which a 64-bit float operand takes as its upper word.
    ///
    /// An assembler also inlines an integer that has the bits of an inline float at the operand's precision.
    pub fn is_inline_constant(&self) -> bool {
        match *self {
            Self::Integer(value) => (-16..=64).contains(&value),
            Self::Float(value) => {
                let is_inverse_turn = (value * std::f64::consts::TAU - 1.0).abs() < 1e-7;
                value.to_bits() == 0 || [0.5, 1.0, 2.0, 4.0].contains(&value.abs()) || is_inverse_turn
            }
            _ => false,
        }
    }
}

/// A part of a symbol's address, which the linker fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    /// The symbol.
    pub name: &'a str,
    /// What follows its first `@`, such as `rel32@lo`, `gotpcrel32@hi` or `abs32@lo`.
    pub relocation: &'a str,
    /// The number that is added.
    pub addend: i64,
}

/// A modifier of a whole instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Modifier<'a> {
    /// All of it, as written.
    pub text: &'a str,
    /// The word before its `:` or `(`.
    pub name: &'a str,
    /// What it is set to.
    pub setting: Setting<'a>,
}

/// What a modifier is set to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting<'a> {
    /// Nothing, as in `glc` or `clamp`.
    Flag,
    /// `offset:-4`, `mul:2`, `row_mask:0xf` or `vmcnt(0)`.
    Integer(i64),
    /// `op_sel:[0,1,0]`, `quad_perm:[1,0,3,2]` or `dpp8:[..]`.
    List(Vec<u8>),
    /// Any other text: `dst_sel:WORD_1`, `instid0(VALU_DEP_1)`, `offset:swizzle(SWAP,16)`.
    Word(&'a str),
}
