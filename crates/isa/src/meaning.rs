//! What an operation does, in the same terms for every instruction set.

use crate::class::Class;

/// What an operation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meaning {
    /// Its class.
    pub class: Class,
    /// The bytes that one thread moves, for a load, store or atomic. It is 0 if the code does not show them.
    pub bytes: u32,
    /// Whether it copies between global and shared memory. Its class tells what it does to global memory.
    pub is_copy: bool,
    /// One thread's floating-point additions, multiplications and transcendentals.
    pub flops: u8,
}

impl Meaning {
    /// What moves no bytes and counts no FLOPs.
    #[inline]
    pub const fn of(class: Class) -> Self {
        Self { class, bytes: 0, is_copy: false, flops: 0 }
    }

    /// What moves so many bytes for each thread.
    #[inline]
    pub const fn access(class: Class, bytes: u32) -> Self {
        Self { bytes, ..Self::of(class) }
    }

    /// What counts so many FLOPs for each thread.
    #[inline]
    pub const fn arithmetic(class: Class, flops: u8) -> Self {
        Self { flops, ..Self::of(class) }
    }
}

/// The bytes in a type such as `f32`, `U8` or `bf16x2`.
pub fn type_bytes(name: &str) -> Option<u32> {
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
