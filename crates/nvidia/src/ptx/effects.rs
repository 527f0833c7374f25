//! What each instruction reads and writes, for following values through a function that is not run.

use rustc_hash::FxHashMap;
use warpwave_formats::ptx::Function;
use warpwave_lane::Format;

use super::link::parameter_offsets;
use super::names::Names;
use super::opcodes::definition;
use super::operand::{Number, Operand};
use warpwave_isa::{File, Registers};

/// One instruction's operands. Registers are numbered by words, in the order in which the function first names them.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct OperandUse {
    /// The registers that hold the values that it works on. Its guard is not among them.
    pub values: Vec<Registers>,
    /// The registers that form its address.
    pub address: Vec<Registers>,
    /// The registers that it writes.
    pub writes: Vec<Registers>,
    /// The integers among its operands.
    pub integers: Vec<u64>,
    /// The floats among them: an f32's bits, or a double's upper word.
    pub floats: Vec<u32>,
    /// The offset among the kernel's parameters at which it loads.
    pub parameter: Option<u32>,
    /// The constant part of any other address.
    pub offset: i64,
}

/// One for each instruction, also for those that the machine does not run.
pub fn operand_uses(function: &Function<'_>) -> Vec<OperandUse> {
    let names = Names::new(function, function.is_kernel);
    let offsets = parameter_offsets(function);
    let mut numbers = FxHashMap::default();
    let mut next: u16 = 0;
    let mut uses = Vec::with_capacity(function.instructions.len());
    for (instruction, index) in function.instructions.iter().zip(0..) {
        let mut registers = |name| {
            let register = names.register(Names::stem(name), index)?;
            let count = register.words().try_into().ok()?;
            let first = *numbers.entry(register).or_insert(next);
            next = next.max(first.checked_add(count)?);
            Some(Registers::new(File::General, first, count))
        };
        let has_result = definition(instruction.opcode).is_some_and(|definition| definition.has_result());
        let mut used = OperandUse::default();
        for (place, operand) in Operand::parse_all(instruction.operands).iter().enumerate() {
            let list = match operand {
                Operand::Address(named) => {
                    let parameter = names.variable(named.name, index).and_then(|it| names.parameter_number(it));
                    match parameter.and_then(|number| offsets.get(number)).filter(|_| function.is_kernel) {
                        Some(&start) => used.parameter = u32::try_from(named.offset.saturating_add(start.into())).ok(),
                        None => used.offset = named.offset,
                    }
                    &mut used.address
                }
                _ if place == 0 && has_result => &mut used.writes,
                _ => &mut used.values,
            };
            list.extend(operand.names().filter_map(&mut registers));
            match *operand {
                Operand::Number(Number::Integer(value)) => used.integers.push(value),
                Operand::Number(Number::Float(Format::F64, bits)) => used.floats.push((bits >> 32) as u32),
                Operand::Number(Number::Float(_, bits)) => used.floats.push(bits as u32),
                _ => {}
            }
        }
        uses.push(used);
    }
    uses
}
