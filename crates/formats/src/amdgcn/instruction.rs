//! One AMDGCN instruction.

use crate::scan::{hex, split_word};

/// One instruction, or one half of a dual-issue line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Instruction<'a> {
    /// The mnemonic, with its encoding suffix.
    pub mnemonic: &'a str,
    /// Its operands, as written.
    pub operands: &'a str,
    /// What llvm-objdump prints after `//`: the address and the encoding.
    pub(super) listed: &'a str,
    /// Whether it stands after the `::` of a dual-issue line.
    pub is_second_half: bool,
}

impl<'a> Instruction<'a> {
    /// The mnemonic without its encoding suffix.
    pub fn opcode(&self) -> &'a str {
        let bare = ["_e64_dpp", "_e32", "_e64", "_dpp", "_sdwa"].iter().find_map(|end| self.mnemonic.strip_suffix(end));
        bare.unwrap_or(self.mnemonic)
    }

    /// Its address, in llvm-objdump's text.
    pub fn address(&self) -> Option<u64> {
        hex(self.listed.split_once(':')?.0.trim_ascii().as_bytes())
    }

    /// Its 32-bit words in hexadecimal, in llvm-objdump's text.
    pub fn encoding(&self) -> Option<&'a str> {
        self.listed.split_once(':')?.1.split(['<', ';']).next().map(str::trim_ascii)
    }

    /// Whether it is what fills the gap after a function in llvm-objdump's text.
    pub(super) fn is_padding(&self) -> bool {
        matches!(self.mnemonic, "s_nop" | "s_code_end") || self.encoding() == Some("00000000")
    }

    /// The two halves of `v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0`.
    pub(super) fn halves(&self) -> Option<[Self; 2]> {
        let bytes = self.operands.as_bytes();
        let colon = memchr::memchr_iter(b':', bytes).find(|&at| bytes.get(at + 1) == Some(&b':'))?;
        let (mnemonic, operands) = split_word(self.operands[colon + 2..].trim_ascii_start());
        let first = Self { operands: self.operands[..colon].trim_ascii_end(), ..*self };
        Some([first, Self { mnemonic, operands, is_second_half: true, ..*self }])
    }
}

/// Whether `word` starts like the mnemonic of some instruction family.
#[inline]
pub fn is_mnemonic(word: &str) -> bool {
    const FAMILIES: [&str; 10] =
        ["ds_", "global_", "flat_", "buffer_", "scratch_", "image_", "tbuffer_", "lds_", "tensor_", "cluster_"];
    matches!(word.as_bytes(), [b's' | b'v', b'_', _, ..]) || FAMILIES.iter().any(|family| word.starts_with(family))
}
