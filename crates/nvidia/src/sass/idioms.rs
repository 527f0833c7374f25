//! Instructions whose operands make them something else than their mnemonic says.

use warpwave_formats::sass as parsed;

use super::instruction::Instruction;
use super::operand::{Operand, Register, Value};
use warpwave_isa::Class;
use warpwave_isa::meaning::Meaning;
use warpwave_isa::{File, Location};

/// How many instructions before a bulk copy its size is looked for.
const SIZE_REACH: usize = 32;

/// What an addition or a multiply-add does, if it has a zero among its sources or works on halves.
///
/// SASS has no negation, absolute value or arithmetic on one half, and spells them with these. `x + -0` is `x` for
/// every `x`, so it is no operation.
pub(super) fn arithmetic(parsed: &parsed::Instruction, meaning: Meaning) -> Meaning {
    let is_packed = meaning.class == Class::Fp16;
    if is_packed && parsed.operands.contains("-RZ, RZ, ") {
        // `HFMA2.MMA R0, -RZ, RZ, 0, 1` loads a constant through an idle pipe.
        return Meaning::of(Class::Move);
    }
    // Most arithmetic on halves has plain registers alone, and need not be decoded.
    if meaning.flops == 0 || !parsed.operands.contains(['Z', '_']) && !parsed.operands.contains(" 1, 1") {
        return meaning;
    }
    let instruction = Instruction::decode(parsed);
    let sources = instruction.operands.get(1..).unwrap_or_default();
    let is_zero = |source: &Operand| source.value == Value::Register(Register::ZERO);
    let is_one = |source: &Operand| source.value == Value::Float(1.0);
    // A plain zero is added to saturate: `FADD.SAT R0, RZ, R1`.
    let adds_nothing = |source: &Operand| is_zero(source) && (source.negated || instruction.modifiers.has("SAT"));
    let operations = match sources {
        _ if instruction.opcode.contains("ADD") => u8::from(!sources.iter().any(adds_nothing)),
        [first, second, ..] if instruction.opcode.contains("FMA") && is_zero(first) && is_zero(second) => 0,
        [_, factors @ .., addend] if instruction.opcode.contains("FMA") => {
            u8::from(!factors.iter().all(is_one)) + u8::from(!adds_nothing(addend))
        }
        _ => 1,
    };
    let has_two_lanes = is_packed || instruction.opcode.ends_with('2');
    let lanes = if has_two_lanes && !has_one_half(sources) { 2 } else { 1 };
    Meaning { flops: operations * lanes, ..meaning }
}

/// Whether both halves of a packed operation get the same values: `HMUL2 R0, R1.H0_H0, 3, 3`.
fn has_one_half(sources: &[Operand]) -> bool {
    let repeats_a_half = |source: &Operand| matches!(source.selector, Some("H0_H0" | "H1_H1"));
    let is_number = |source: &&Operand| matches!(source.value, Value::Float(_) | Value::Nan { .. });
    let mut numbers = sources.iter().filter(is_number).map(|number| number.value);
    let mut others =
        sources.iter().filter(|source| !is_number(source) && source.value != Value::Register(Register::ZERO));
    numbers.next() == numbers.next() && others.all(repeats_a_half)
}

/// A group of warpgroup products is closed by its last one. An empty group gets a product without a result.
pub(super) fn is_empty_product(parsed: &parsed::Instruction) -> bool {
    parsed.mnemonic.contains("GMMA") && parsed.operands.starts_with("RZ,")
}

/// The bytes of the bulk copy that ends `so_far`, if a constant was moved into its last operand just before.
///
/// That register counts units of 16 bytes. `is_entered` tells whether a branch can lead to an instruction.
pub(super) fn bulk_bytes(so_far: &[parsed::Instruction], is_entered: impl Fn(usize) -> bool) -> Option<u32> {
    let (copy, before) = so_far.split_last()?;
    let size = Instruction::decode(copy).operands.iter().find_map(|operand| match operand.value {
        Value::Uniform(register) => Some(Location { file: File::Uniform, number: register.0.into() }),
        _ => None,
    })?;
    for index in (0..before.len()).rev().take(SIZE_REACH).take_while(|&index| !is_entered(index + 1)) {
        let instruction = Instruction::decode(&before[index]);
        if instruction.effects(None).written_locations().contains(&size) {
            return match (before[index].mnemonic, instruction.guard, instruction.operands.get(1)?.value) {
                ("UMOV", None, Value::Integer(units @ 0..=0xffff)) => Some(16 * units as u32),
                _ => None,
            };
        }
    }
    None
}

/// Whether an instruction reads where shared memory lies among the generic addresses, as code built with `-G` does.
pub(super) fn reads_shared_window(parsed: &parsed::Instruction, generation: Option<u32>) -> bool {
    let base = if generation.is_some_and(|generation| generation < 70) { 0 } else { 0x18 };
    let is_base = |operand: &Operand| match operand.value {
        Value::Special(name) => name.starts_with("SR_SWIN"),
        Value::Constant(constant) => constant.bank == 0 && constant.offset == base && generation < Some(90),
        _ => false,
    };
    parsed.operands.contains(['c', '_']) && Instruction::decode(parsed).operands.iter().any(is_base)
}
