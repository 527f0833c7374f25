//! The uses that AMDGCN instructions make of their operands.

use warpwave_formats::amdgcn::{Function, descriptor_fields};
use warpwave_isa::amdgcn::{Instruction, Operand, Value};
use warpwave_isa::{File, Location};
use warpwave_machine::Format;

use super::flow::{Axes, Flow, Origin, Origins, Usage, Use, join, only};

/// `descriptor` is the kernel's own, or one that it borrows.
pub(crate) fn of_amdgcn(function: &Function, descriptor: &str) -> Usage {
    let setting = |name: &str| {
        let (_, value) = descriptor_fields(descriptor).find(|(field, _)| *field == name)?;
        value.parse::<u16>().ok().map(|value| value.min(32))
    };
    let number = |name| setting(name).unwrap_or(0);
    let mut flow = Flow::default();
    let scalar = |number| Location { file: File::Scalar, number };
    let before_arguments = 4 * number("user_sgpr_private_segment_buffer")
        + 2 * number("user_sgpr_dispatch_ptr")
        + 2 * number("user_sgpr_queue_ptr");
    flow.set(scalar(before_arguments), only(Origin::Arguments(0)));
    flow.set(scalar(setting("user_sgpr_count").unwrap_or(before_arguments + 2)), only(Origin::BlockX));
    let thread_axes = number("system_vgpr_workitem_id");
    flow.usage.thread_axes = Axes { x: true, y: thread_axes > 0, z: thread_axes > 1 };
    flow.usage.block_axes.y = number("system_sgpr_workgroup_id_y") > 0;
    flow.usage.block_axes.z = number("system_sgpr_workgroup_id_z") > 0;
    for (index, instruction) in (0..).zip(&function.instructions) {
        if !matches!(instruction.mnemonic, "s_delay_alu" | "s_waitcnt" | "s_clause") {
            step(&mut flow, index, &Instruction::decode(instruction));
        }
    }
    flow.usage
}

fn registers(operand: &Operand) -> impl Iterator<Item = Location> + use<> {
    let registers = if let Value::Registers(registers) = operand.value { Some(registers) } else { None };
    registers.into_iter().flat_map(|registers| registers.locations())
}

fn origins(flow: &Flow, operand: &Operand, word: usize) -> Origins {
    match operand.value {
        Value::Integer(value) if word == 0 => only(Origin::Literal(value)),
        _ => registers(operand).nth(word).map(|register| flow.get(register)).unwrap_or_default(),
    }
}

fn format(word: &str) -> Option<Format> {
    match word {
        "f16" => Some(Format::F16),
        "bf16" => Some(Format::BF16),
        "f32" => Some(Format::F32),
        "f64" => Some(Format::F64),
        _ => None,
    }
}

fn step(flow: &mut Flow, index: u32, instruction: &Instruction) {
    let opcode = instruction.opcode;
    let (family, name) = opcode.split_once('_').unwrap_or_default();
    let name = name.strip_prefix("dual_").unwrap_or(name);
    let stem = name.split('_').next().unwrap_or_default();
    flow.usage.cooperates |= family == "ds" || stem == "barrier" || instruction.encoding.ends_with("dpp");
    flow.usage.crosses_lanes |= name.contains("permute") || instruction.encoding.ends_with("dpp");
    flow.usage.uses_shared_memory |=
        family == "ds" && !name.contains("permute") || family == "flat" || stem == "swappc";
    flow.usage.may_write |= matches!(family, "global" | "flat" | "buffer") && stem != "load" || stem == "swappc";
    if matches!(family, "global" | "flat") || family == "s" && stem == "load" {
        return access(flow, index, instruction, stem);
    }
    let is_compare = stem.starts_with("cmp");
    let has_result = !matches!(stem, "store" | "cmp" | "cmpx" | "cmpk" | "bitcmp0" | "bitcmp1");
    // A carry or a flag is a second result.
    let results = usize::from(has_result) + usize::from(name.contains("_co_") || name.ends_with("64_u32"));
    let (result, sources) = instruction.operands.split_at(results.min(instruction.operands.len()));
    let mut types = name.rsplit('_');
    let last = types.next().unwrap_or_default();
    let reads = format(last);
    let writes = if stem == "cvt" { types.next().and_then(format) } else { reads };

    for (place, source) in sources.iter().enumerate() {
        let used = match reads {
            Some(_) if stem == "ldexp" && place > 0 || name.contains("class") && place + 1 == sources.len() => continue,
            Some(format) => Use::of(format),
            None if name.starts_with("add_co_ci") || stem == "addc" => Use::Upper,
            None if is_compare || matches!(stem, "and" | "mov" | "cndmask" | "bitcmp0" | "bitcmp1") => Use::Flag,
            None => Use::Number,
        };
        flow.mark(origins(flow, source, 0), used);
        let is_long = matches!(last, "i64" | "u64") || stem.starts_with("lsh");
        flow.mark(origins(flow, source, 1), if is_long { Use::Upper } else { Use::Flag });
    }

    for (word, register) in result.first().into_iter().flat_map(registers).enumerate() {
        let of = |at: usize| sources.get(at).map(|source| origins(flow, source, word)).unwrap_or_default();
        let origins = match (stem, of(0), of(1)) {
            _ if let Some(format) = writes => only(Origin::Computed(format)),
            ("mov" | "movk" | "readfirstlane", origins, _) => origins,
            ("add", [Some(Origin::Arguments(base)), _], [Some(Origin::Literal(more)), _]) => {
                only(Origin::Arguments(base.wrapping_add(more)))
            }
            ("add" | "addc" | "cndmask" | "cselect", first, second) => join([first, second].into_iter()),
            ("mad", ..) => join([of(2)].into_iter()),
            _ => Origins::default(),
        };
        flow.set(register, origins);
    }
}

/// A load, store or atomic operation: `[result,] address, [value,] [base]`.
fn access(flow: &mut Flow, index: u32, instruction: &Instruction, stem: &str) {
    let has_result = stem == "load" || stem == "atomic" && instruction.has("glc");
    let (result, rest) = instruction.operands.split_at(usize::from(has_result).min(instruction.operands.len()));
    let Some((address, rest)) = rest.split_first() else { return };
    let (value, rest) = rest.split_at(usize::from(stem != "load").min(rest.len()));
    let base = rest.first().filter(|base| registers(base).count() == 2).unwrap_or(address);
    let mut parameter = None;
    if let [Some(Origin::Arguments(start)), _] = origins(flow, base, 0) {
        let offset =
            rest.first().and_then(|it| if let Value::Integer(offset) = it.value { Some(offset) } else { None });
        let offset = offset.or(instruction.integer("offset")).unwrap_or(0);
        parameter = u16::try_from(start.wrapping_add(offset)).ok().map(usize::from);
    }
    flow.mark(origins(flow, base, 1), Use::Address);
    if let Some(value) = value.first() {
        let stored: Vec<_> = registers(value).map(|register| flow.get(register)).collect();
        stored.iter().for_each(|&origins| flow.mark(origins, Use::Flag));
        match instruction.opcode.rsplit('_').next().and_then(format) {
            Some(format) => flow.store_floats(index, format),
            None => flow.store(index, instruction.facts().meaning.bytes, stored.into_iter()),
        }
    }
    for (word, register) in result.first().into_iter().flat_map(registers).enumerate() {
        let loaded = Origin::Loaded { instruction: index, word };
        flow.set(register, only(parameter.map_or(loaded, |offset| Origin::Parameter((offset & !3) + 4 * word))));
    }
}
