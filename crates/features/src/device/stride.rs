//! The step of a loop's counters, which tells how far a loop without other work was unrolled.

use rustc_hash::FxHashMap;
use warpwave_amdgcn as amdgcn;
use warpwave_isa::{Effects, Location};
use warpwave_nvidia::sass;

use super::code::Code;

/// The smallest constant that an instruction among `instructions` adds to a register which no other one writes.
pub(super) fn smallest(code: &Code, instructions: impl Iterator<Item = usize>) -> Option<u32> {
    let mut steps: FxHashMap<Location, Option<u32>> = FxHashMap::default();
    for index in instructions {
        let effects = code.effects(index)?;
        for write in &effects.writes {
            let step = if write.operand == Some(0) && updates_itself(&effects) { addend(code, index) } else { None };
            for location in write.registers.locations() {
                steps.entry(location).and_modify(|step| *step = None).or_insert(step);
            }
        }
    }
    steps.into_values().flatten().min()
}

fn updates_itself(effects: &Effects) -> bool {
    let result = effects.writes.first().map(|write| write.registers);
    effects.reads.iter().any(|read| Some(read.registers) == result)
}

/// The size of the constant in an addition such as `IADD3 R4, R4, -0x8, RZ`.
fn addend(code: &Code, index: usize) -> Option<u32> {
    let constant = if let Some(function) = code.sass() {
        let addition = Some(&function.instructions[index]).filter(|one| one.mnemonic.contains("IADD"))?;
        sass::Instruction::decode(addition).operands.iter().find_map(|operand| match operand.value {
            sass::Value::Integer(constant) => Some(constant),
            _ => None,
        })
    } else {
        let addition = Some(&code.amdgcn()?.instructions[index]).filter(|one| one.mnemonic.contains("_add"))?;
        amdgcn::Instruction::decode(addition).operands.iter().find_map(|operand| match operand.value {
            amdgcn::Value::Integer(constant) => Some(constant),
            _ => None,
        })
    };
    Some((constant? as i32).unsigned_abs()).filter(|&step| step > 0)
}
