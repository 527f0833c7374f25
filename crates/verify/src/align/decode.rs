//! Each vendor's instructions, reduced to what they read and write.

use smallvec::SmallVec;
use warpwave_amdgcn as amdgcn;
use warpwave_features::device::{Code, wavefront_size};
use warpwave_formats as formats;
use warpwave_isa::{Access, Effects, File, Registers};
use warpwave_nvidia::{ptx, sass};
use warpwave_schema::record::Class;

/// A list with one entry for each of some operands, which seldom needs the heap.
pub type Few<T> = SmallVec<[T; 4]>;

/// One operation's operands, in the same terms for both vendors.
#[derive(Debug, Default)]
pub struct Decoded {
    /// The registers that hold the values that it works on.
    pub values: Few<Registers>,
    /// The registers that form its address.
    pub address: Few<Registers>,
    pub writes: Few<Registers>,
    /// The numbers among its operands, as the bits of their magnitude. A double gives its upper word.
    pub constants: Few<u32>,
    /// The byte offsets of the kernel parameters among its operands.
    pub parameters: Few<u32>,
    /// The constant part of its address.
    pub offset: i64,
    /// Whether it is a scalar load, which reads parameters if its base is a register that the hardware set.
    pub is_scalar_load: bool,
}

impl Decoded {
    fn new(effects: Effects, is_address: impl Fn(&Access) -> bool) -> Self {
        let mut decoded =
            Self { writes: effects.writes.iter().map(|write| write.registers).collect(), ..Self::default() };
        // Guards and lane masks say who runs an operation, and not what it computes.
        for read in effects.reads.iter().filter(|read| read.registers.file != File::Exec) {
            match read.operand {
                Some(_) if is_address(read) => decoded.address.push(read.registers),
                Some(_) => decoded.values.push(read.registers),
                None if matches!(read.registers.file, File::Vcc | File::Scc) => decoded.values.push(read.registers),
                None => {}
            }
        }
        decoded
    }
}

/// One for each operation of a function.
pub fn function(code: &Code) -> Option<Vec<Decoded>> {
    let classes = code.outline.operations.iter().map(|operation| operation.meaning.class);
    if let Some(function) = code.sass() {
        let generation = function.arch.as_deref().and_then(formats::sass::generation);
        return Some(
            function.instructions.iter().zip(classes).map(|(one, class)| sass(one, class, generation)).collect(),
        );
    }
    if let Some(function) = code.ptx() {
        return Some(
            ptx::operand_uses(function).into_iter().zip(classes).map(|(used, class)| of_ptx(used, class)).collect(),
        );
    }
    let function = code.amdgcn()?;
    let lanes = wavefront_size(function);
    Some(function.instructions.iter().zip(classes).map(|(one, class)| amdgcn(one, class, lanes)).collect())
}

/// `generation` is the number in the architecture's name.
fn sass(parsed: &formats::sass::Instruction, class: Class, generation: Option<u32>) -> Decoded {
    let instruction = sass::Instruction::decode(parsed);
    let is_address = |operand: usize| {
        matches!(instruction.operands[operand].value, sass::Value::Memory(_) | sass::Value::Constant(_))
    };
    let mut decoded = Decoded::new(instruction.effects(generation), |read| read.operand.is_some_and(is_address));
    for operand in &instruction.operands {
        match operand.value {
            sass::Value::Float(value) => decoded.constants.push(float_bits(value, class)),
            sass::Value::Integer(bits) if class == Class::Move => decoded.constants.push(magnitude(bits)),
            sass::Value::Memory(address) => decoded.offset = address.offset,
            sass::Value::Constant(constant) if constant.bank == 0 => {
                let first = generation.map(warpwave_nvidia::sass::parameters_start).map(i64::from);
                decoded.parameters.extend(first.and_then(|first| u32::try_from(constant.offset - first).ok()));
            }
            _ => {}
        }
    }
    decoded
}

fn of_ptx(used: ptx::OperandUse, class: Class) -> Decoded {
    let moved = used.integers.into_iter().filter(|_| class == Class::Move).map(|bits| bits as i64);
    Decoded {
        values: used.values.into(),
        address: used.address.into(),
        writes: used.writes.into(),
        constants: used.floats.into_iter().map(i64::from).chain(moved).map(magnitude).collect(),
        parameters: used.parameter.into_iter().collect(),
        offset: used.offset,
        is_scalar_load: false,
    }
}

fn amdgcn(parsed: &formats::amdgcn::Instruction, class: Class, wavefront_size: u32) -> Decoded {
    // Waits and delays are a third of all instructions. They write no register, and are never linked.
    if class == Class::WaitHint && ["s_wait", "s_delay"].iter().any(|start| parsed.mnemonic.starts_with(start)) {
        return Decoded::default();
    }
    let instruction = amdgcn::Instruction::decode(parsed);
    let mut decoded = Decoded::new(instruction.effects(wavefront_size), |read| read.is_address);
    decoded.is_scalar_load = class == Class::LoadConstant;
    decoded.offset = instruction.integer("offset").unwrap_or(0);
    for operand in &instruction.operands {
        match operand.value {
            amdgcn::Value::Integer(offset) if decoded.is_scalar_load => decoded.offset = offset,
            amdgcn::Value::Integer(bits) if class != Class::Integer => decoded.constants.push(magnitude(bits)),
            amdgcn::Value::Float(value) => decoded.constants.push(float_bits(value, class)),
            _ => {}
        }
    }
    decoded
}

fn float_bits(value: f64, class: Class) -> u32 {
    if class == Class::Fp64 { (value.abs().to_bits() >> 32) as u32 } else { (value.abs() as f32).to_bits() }
}

/// One compiler adds `-c` where the other subtracts `c`.
fn magnitude(bits: i64) -> u32 {
    bits as u32 & !(1 << 31)
}
