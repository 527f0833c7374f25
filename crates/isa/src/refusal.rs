//! Why an assembler would refuse a function.

use std::fmt;

use rustc_hash::FxHashSet;
use warpwave_formats::{excerpt, offset_of};

/// The first thing in a function that the vendor's assembler would refuse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// Where it starts in the text.
    pub offset: usize,
    /// The kind of fault.
    pub cause: Cause,
    /// What is wrong, in a sentence that quotes the text.
    pub message: String,
}

impl Refusal {
    /// Its line in `text`, counted from 1.
    pub fn line(&self, text: &str) -> usize {
        1 + text[..self.offset].matches('\n').count()
    }
}

/// A kind of fault. Its text can be counted, since it names nothing of the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cause {
    /// The architecture has no such instruction, or not in this encoding.
    UnknownMnemonic,
    /// There are too many operands, or too few.
    OperandCount,
    /// An operand is of a kind that cannot stand in its place, or cannot be read.
    OperandKind,
    /// An operand covers too many registers, or too few.
    OperandWidth,
    /// The architecture has no such register.
    RegisterRange,
    /// A run of registers starts at a number that is not a multiple of its alignment.
    RegisterAlignment,
    /// A modifier is unknown here, repeated or out of range.
    Modifier,
    /// A number does not fit, or there are more literals than the encoding holds.
    Literal,
    /// A vector instruction reads too many scalar values.
    ConstantBus,
    /// Two instructions cannot be issued together.
    DualIssue,
    /// A branch leads to a label or an address that is not there.
    UndefinedLabel,
    /// A label is defined twice.
    RepeatedLabel,
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::UnknownMnemonic => "unknown mnemonic",
            Self::OperandCount => "wrong number of operands",
            Self::OperandKind => "wrong kind of operand",
            Self::OperandWidth => "wrong width of operand",
            Self::RegisterRange => "register out of range",
            Self::RegisterAlignment => "misaligned register",
            Self::Modifier => "bad modifier",
            Self::Literal => "bad literal",
            Self::ConstantBus => "too many scalar sources",
            Self::DualIssue => "impossible dual issue",
            Self::UndefinedLabel => "undefined label",
            Self::RepeatedLabel => "repeated label",
        })
    }
}

/// A fault, with the slice of the text that has it.
pub struct Objection<'a> {
    cause: Cause,
    quoted: &'a str,
    complaint: String,
}

impl<'a> Objection<'a> {
    /// `complaint` completes a sentence whose subject is `quoted`.
    pub fn new(cause: Cause, quoted: &'a str, complaint: impl Into<String>) -> Self {
        Self { cause, quoted, complaint: complaint.into() }
    }

    /// The refusal for whichever of `objections` comes first in `text`.
    pub fn first(text: &str, objections: impl IntoIterator<Item = Option<Self>>) -> Option<Refusal> {
        let first = objections.into_iter().flatten().min_by_key(|objection| objection.quoted.as_ptr())?;
        Some(Refusal {
            offset: offset_of(text, first.quoted),
            cause: first.cause,
            message: format!("`{}` {}", excerpt(first.quoted), first.complaint),
        })
    }
}

/// The first label that is defined again. A label that is a number may be.
pub fn repeated_label<'a>(labels: &[(&'a str, usize)]) -> Option<Objection<'a>> {
    let mut seen = FxHashSet::default();
    let (label, _) = labels.iter().find(|(label, _)| label.parse::<u32>().is_err() && !seen.insert(label))?;
    Some(Objection::new(Cause::RepeatedLabel, label, "is already defined"))
}

/// Says how many operands an instruction takes.
pub fn count_objection(mnemonic: &str, least: usize, most: usize, given: usize) -> Objection<'_> {
    let wanted = match (least, most) {
        (1, 1) => "1 operand".into(),
        _ if least == most => format!("{most} operands"),
        _ => format!("{least} to {most} operands"),
    };
    Objection::new(Cause::OperandCount, mnemonic, format!("takes {wanted}, not {given}"))
}
