//! The registers that a SASS instruction reads and writes.

use super::definition::Definition;
use super::facts::{Destinations, Facts};
use super::instruction::Instruction;
use super::operand::{Address, BaseWidth, Operand, Predicate, Register, Value};
use super::widths::Widths;
use warpwave_isa::Effects;
use warpwave_isa::{File, Registers};

const FLAGS: Registers = Registers::new(File::ConditionCode, 0, 1);

impl Instruction<'_> {
    /// What follows from its mnemonic.
    pub fn facts(&self) -> Facts {
        Facts::of(self.opcode, self.modifiers)
    }

    /// The registers that it reads and writes. `generation` is the number in its architecture's name, such as 89;
    /// without one it is taken to be 70 or more.
    ///
    /// The text does not show how many registers hold the coordinates of a texture or surface, so only the first counts.
    pub fn effects(&self, generation: Option<u32>) -> Effects {
        let Definition { facts, signature, .. } = Definition::of(self.opcode, self.modifiers);
        let is_before_volta = generation.is_some_and(|generation| generation < 70);
        let widths = match (facts.destinations, self.operands.last()) {
            (Destinations::Texture, Some(last)) => Widths::of_texture(last.text, generation),
            // Before sm_70, `IMAD.HI` adds one register to the upper word, and no pair to the product.
            _ if is_before_volta && self.modifiers.has("HI") => Widths::SINGLE,
            _ => facts.widths,
        };
        let destinations = match signature.and_then(|signature| signature.bind(&self.operands)) {
            Some(places) => places.iter().filter(|place| place.is_written).map(|place| place.operands.len()).sum(),
            None => self.destination_count(facts.destinations, is_before_volta),
        };
        let mut effects = Effects::default();
        if let Some(guard) = self.guard.and_then(predicate) {
            effects.read(guard, None);
        }
        let mut position = 0;
        for (index, operand) in self.operands.iter().enumerate() {
            match self.named_registers(operand, widths.at(position)) {
                Some(registers) if index < destinations => effects.write(registers, Some(index)),
                Some(registers) => effects.read(registers, Some(index)),
                None => {}
            }
            for registers in address_registers(operand.value, widths.address).into_iter().flatten() {
                effects.read(registers, Some(index));
            }
            if operand.sets_flags {
                effects.write(FLAGS, None);
            }
            position += usize::from(!is_predicate(operand));
        }
        if is_before_volta && self.modifiers.has("X") {
            effects.read(FLAGS, None);
        }
        effects
    }

    fn destination_count(&self, destinations: Destinations, is_before_volta: bool) -> usize {
        let predicates_from = |start: usize| self.operands[start..].iter().take_while(|one| is_predicate(one)).count();
        let leading = predicates_from(0);
        match destinations {
            Destinations::First(count) => usize::from(count),
            Destinations::Texture => leading + if is_before_volta { 1 } else { 2 },
            Destinations::Usual => match self.operands.get(leading).map(|operand| operand.value) {
                Some(Value::Register(_) | Value::Uniform(_)) => leading + 1 + predicates_from(leading + 1),
                _ => leading,
            },
        }
    }

    /// The registers that are an operand's value, where the mnemonic gives it `width` of them.
    fn named_registers(&self, operand: &Operand, width: u8) -> Option<Registers> {
        let width = match operand.selector {
            Some("64") => 2,
            // A packed operation can use one float for both halves.
            Some("F32") => 1,
            _ => width,
        };
        match operand.value {
            Value::Register(first) => run(File::General, first, width),
            Value::Uniform(first) => run(File::Uniform, first, width),
            Value::Predicate(one) => predicate(one),
            Value::AllPredicates { uniform } => self.masked_predicates(uniform),
            Value::Convergence(number) => Some(Registers::new(File::Convergence, number.into(), 1)),
            Value::Condition(_) => Some(FLAGS),
            _ => None,
        }
    }

    /// `R2P` and `P2R` end in a mask of the predicates that they move. These are its lowest to its highest.
    fn masked_predicates(&self, uniform: bool) -> Option<Registers> {
        const ALL: u16 = 0x7f;
        let mask = match self.operands.last()?.value {
            Value::Integer(mask) => mask as u16 & ALL,
            _ => ALL,
        };
        let (first, last) = (mask.trailing_zeros() as u16, mask.checked_ilog2()? as u16);
        Some(Registers::new(predicate_file(uniform), first, last - first + 1))
    }
}

/// The registers between an operand's square brackets.
fn address_registers(value: Value, width: u8) -> [Option<Registers>; 3] {
    match value {
        Value::Constant(constant) => {
            [run(File::General, constant.index, 1), run(File::Uniform, constant.uniform, 1), None]
        }
        Value::Memory(address) | Value::Indexed { address, .. } => [
            run(File::General, address.base, base_width(address, width)),
            run(File::Uniform, address.uniform, width),
            address.descriptor.and_then(|descriptor| run(File::Uniform, descriptor, 2)),
        ],
        _ => [None; 3],
    }
}

fn base_width(address: Address, unstated: u8) -> u8 {
    match address.width {
        BaseWidth::Bits64 => 2,
        BaseWidth::Unstated if address.scale == 1 => unstated,
        _ => 1,
    }
}

fn run(file: File, first: Register, count: u8) -> Option<Registers> {
    (first != Register::ZERO).then(|| Registers::new(file, first.0.into(), count.into()))
}

fn predicate(predicate: Predicate) -> Option<Registers> {
    let file = predicate_file(predicate.uniform);
    (predicate.number != Predicate::TRUE).then(|| Registers::new(file, predicate.number.into(), 1))
}

fn predicate_file(uniform: bool) -> File {
    if uniform { File::UniformPredicate } else { File::Predicate }
}

fn is_predicate(operand: &Operand) -> bool {
    matches!(operand.value, Value::Predicate(_))
}
