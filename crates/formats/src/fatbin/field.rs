//! The fields of binary headers.

/// The little-endian integer of `width` bytes at `at`, if all of it is there.
pub(super) fn integer(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    Some(bytes.get(at..at + width)?.iter().rev().fold(0, |value, &byte| (value << 8) | u64::from(byte)))
}
