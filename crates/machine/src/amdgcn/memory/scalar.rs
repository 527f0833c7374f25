//! Scalar loads.

use warpwave_isa::amdgcn::Value;

use crate::amdgcn::operands::{Operands, U32, U64, Uniform};
use crate::amdgcn::waits::RegisterSet;
use crate::amdgcn::wave::{Scalar, Wave};
use crate::block::Block;
use crate::hazard::HazardKind;
use crate::memory::host_calls::{host_call_word, is_host_call};
use crate::stop::Stop;

const MOST_WORDS: usize = 16;

#[derive(Debug)]
pub(in crate::amdgcn) struct ScalarLoad {
    destination: u8,
    words: u32,
    base: Uniform,
    register_offset: Uniform,
    offset: i64,
    fills: RegisterSet,
}

impl ScalarLoad {
    /// `bits` is what follows `s_load_b`.
    pub fn decode(bits: &str, operands: &mut Operands<'_>) -> Result<Self, Stop> {
        let Ok(words @ (1 | 2 | 4 | 8 | 16)) = bits.parse::<u32>().map(|bits| bits / 32) else {
            return Err(operands.unknown_opcode());
        };
        operands.allow(|name| matches!(name, "offset" | "glc" | "dlc"))?;
        let (destination, base) = (operands.scalar(words)?, operands.uniform(U64)?);
        let (register_offset, offset) = match operands.left.first().map(|operand| &operand.value) {
            None => (Uniform::Constant(0), 0),
            Some(Value::Integer(_)) => (Uniform::Constant(0), operands.integer()?),
            Some(_) => (operands.uniform(U32)?, operands.setting("offset")?.unwrap_or(0)),
        };
        let fills = RegisterSet::scalars(destination.into(), words as usize);
        Ok(Self { destination, words, base, register_offset, offset, fills })
    }

    pub fn execute(&self, wave: &mut Wave, block: &mut Block<'_, '_>) -> Result<(), Stop> {
        let (base, offset) = (self.base.read(wave).decisive(block), self.register_offset.read(wave).decisive(block));
        let address = base.wrapping_add(offset).wrapping_add_signed(self.offset);
        if address % 4 != 0 {
            block.flag(HazardKind::Misaligned);
        }
        let words = &mut [0; MOST_WORDS][..self.words as usize];
        match is_host_call(address)? {
            true => words.iter_mut().zip((address..).step_by(4)).for_each(|(word, at)| *word = host_call_word(at)),
            false => block.load_scalar(address & !3, wave.exec(), words)?,
        }
        for (index, &word) in words.iter().enumerate() {
            wave.set_scalar(self.destination + index as u8, 1, Scalar::new(word.into()));
        }
        if block.is_traced() {
            wave.trace_scalars(self.destination, self.words, block);
        }
        wave.outstanding.issue_scalar(self.fills);
        Ok(())
    }
}
