//! One taxonomy over three instruction sets: tables of facts about mnemonics.

pub(super) mod amdgcn;
pub(super) mod ptx;
pub(super) mod sass;

use crate::record::Class;

/// What an operation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Meaning {
    pub class: Class,
    /// The bytes that one thread moves, for a load, store or atomic.
    pub bytes: u8,
    /// One thread's floating-point additions, multiplications and transcendentals.
    pub flops: u8,
}

impl Meaning {
    pub const fn of(class: Class) -> Self {
        Self { class, bytes: 0, flops: 0 }
    }

    const fn access(class: Class, bytes: u8) -> Self {
        Self { class, bytes, flops: 0 }
    }

    const fn arithmetic(class: Class, flops: u8) -> Self {
        Self { class, bytes: 0, flops }
    }
}

/// A mnemonic's words. They are a few bytes each, too short for the searcher that `str::split` sets up.
#[inline]
pub(super) fn parts(mut text: &str, separator: u8) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = text.bytes().position(|byte| byte == separator).unwrap_or(text.len());
        let part = Some(&text[..length]).filter(|_| !text.is_empty());
        text = text.get(length + 1..).unwrap_or("");
        part
    })
}

/// The bytes in a type such as `f32`, `U8` or `bf16x2`.
fn type_bytes(name: &str) -> Option<u8> {
    let bits = &name[name.bytes().position(|byte| !b"bfisu".contains(&byte.to_ascii_lowercase()))?..];
    Some(match bits {
        "8" => 1,
        "16" => 2,
        "32" | "16x2" | "16_V2" => 4,
        "64" | "32x2" => 8,
        "96" => 12,
        "128" | "32x4" => 16,
        "256" => 32,
        "512" => 64,
        _ => return None,
    })
}
