//! The meanings of the modifiers that several opcodes have.

use warpwave_lane::{Float8, Format, Integer, Relation, Rounding};

pub(super) fn rounding(modifier: &str) -> Option<Rounding> {
    Some(match modifier {
        "RN" => Rounding::Nearest,
        "RZ" | "TRUNC" => Rounding::Zero,
        "RM" | "FLOOR" => Rounding::Down,
        "RP" | "CEIL" => Rounding::Up,
        _ => return None,
    })
}

pub(super) fn format(modifier: &str) -> Option<Format> {
    Some(match modifier {
        "F16" => Format::F16,
        "BF16" => Format::BF16,
        "F32" => Format::F32,
        "F64" => Format::F64,
        _ => return None,
    })
}

pub(super) fn float8(modifier: &str) -> Option<Float8> {
    match modifier {
        "E4M3" => Some(Float8::E4M3),
        "E5M2" => Some(Float8::E5M2),
        _ => None,
    }
}

/// `U8` or `S64`.
pub(super) fn integer(modifier: &str) -> Option<Integer> {
    let (sign, bits) = modifier.split_at_checked(1).filter(|(sign, _)| matches!(*sign, "S" | "U"))?;
    Some(Integer::new(bits.parse().ok().filter(|bits| matches!(bits, 2 | 4 | 8 | 16 | 32 | 64))?, sign == "S"))
}

/// The elements of a word that is `S16x2`, `U8x4` or the like. Without a sign they count as unsigned.
pub(super) fn elements(modifier: &str) -> Option<Integer> {
    let is_signed = modifier.starts_with('S');
    match modifier.strip_prefix(['S', 'U']).unwrap_or(modifier) {
        "16x2" => Some(Integer::new(16, is_signed)),
        "8x4" => Some(Integer::new(8, is_signed)),
        _ => None,
    }
}

pub(super) fn relation(modifier: &str) -> Option<Relation> {
    const NAMES: [&str; 16] =
        ["F", "LT", "EQ", "LE", "GT", "NE", "GE", "NUM", "NAN", "LTU", "EQU", "LEU", "GTU", "NEU", "GEU", "T"];
    Relation::named(modifier, &NAMES)
}

/// How far the part that a suffix such as `.B2` or `.H1` picks lies above the register's start.
pub(super) fn part_offset(suffix: &str) -> Option<u32> {
    match suffix {
        "B0" | "H0" => Some(0),
        "B1" => Some(8),
        "B2" | "H1" => Some(16),
        "B3" => Some(24),
        _ => None,
    }
}

/// Hints about caches, and the scopes of a memory order. The machine has one coherent memory.
pub(super) const CACHE_HINTS: &[&str] = &[
    "STRONG", "GPU", "SYS", "CONSTANT", "CTA", "SM", "U", "LU", "EF", "EL", "EN", "EU", "NA", "PRIVATE", "MMIO",
    "BYPASS", "LTC64B", "LTC128B", "LTC256B",
];
