//! The uses that SASS instructions make of their operands.

use warpwave_formats::sass::{Function, generation};
use warpwave_isa::sass::{Instruction, Operand, Register, Value};
use warpwave_isa::{File, Location};
use warpwave_machine::Format;

use super::flow::{BankRead, Flow, Origin, Origins, Usage, Use, join, only};

pub(crate) fn of_sass(function: &Function) -> Usage {
    let generation = function.arch.as_deref().and_then(generation).unwrap_or(80);
    let mut pass =
        Pass { flow: Flow::default(), parameters_start: warpwave_isa::sass::parameters_start(generation).into() };
    for (index, instruction) in (0..).zip(&function.instructions) {
        pass.step(index, &Instruction::decode(instruction));
    }
    pass.flow.usage
}

struct Pass {
    flow: Flow,
    /// The offset of the parameters in bank 0.
    parameters_start: i64,
}

fn location(file: File, register: Register, word: usize) -> Option<Location> {
    (register != Register::ZERO).then(|| Location { file, number: u16::from(register.0) + word as u16 })
}

fn register(operand: &Operand, word: usize) -> Option<Location> {
    match operand.value {
        Value::Register(register) => location(File::General, register, word),
        Value::Uniform(register) => location(File::Uniform, register, word),
        _ => None,
    }
}

/// The float formats that the modifiers name, in order.
fn formats(instruction: &Instruction) -> impl Iterator<Item = Format> {
    instruction.modifiers.iter().filter_map(|modifier| match modifier {
        "F16" | "F16x2" => Some(Format::F16),
        "BF16" | "BF16_V2" | "BF16x2" => Some(Format::BF16),
        "F32" => Some(Format::F32),
        "F64" => Some(Format::F64),
        _ => None,
    })
}

/// The formats in which a floating-point instruction reads its sources and writes its result.
fn float_formats(instruction: &Instruction) -> (Option<Format>, Option<Format>) {
    let mut named = formats(instruction);
    let (first, second) = (named.next(), named.next());
    let stated = Some(first.unwrap_or(Format::F32));
    match instruction.opcode {
        "MUFU" if instruction.modifiers.iter().any(|modifier| modifier.ends_with("64H")) => (None, None),
        "FADD" | "FMUL" | "FFMA" | "FMNMX" | "FSETP" | "FSET" | "FCHK" | "FRND" | "MUFU" => (stated, stated),
        "DADD" | "DMUL" | "DFMA" | "DSETP" => (Some(Format::F64), Some(Format::F64)),
        "HADD2" if first == Some(Format::F32) => (Some(Format::F16), first),
        "HADD2" | "HMUL2" | "HFMA2" | "HSETP2" | "HMNMX2" => (first.or(Some(Format::F16)), first.or(Some(Format::F16))),
        "F2F" => (second.or(first), first),
        "F2FP" => (Some(Format::F32), first.or(Some(Format::F16))),
        "F2I" | "F2IP" => (stated, None),
        "I2F" | "I2FP" => (None, stated),
        _ => (None, None),
    }
}

impl Pass {
    fn origins(&self, operand: &Operand, word: usize) -> Origins {
        match operand.value {
            Value::Constant(place) if place.bank == 0 && place.offset >= self.parameters_start => {
                only(Origin::Parameter(((place.offset - self.parameters_start) as usize & !3) + 4 * word))
            }
            Value::Integer(value) if word == 0 => only(Origin::Literal(value)),
            _ => register(operand, word).map(|register| self.flow.get(register)).unwrap_or_default(),
        }
    }

    fn mark(&mut self, operand: &Operand, word: usize, used: Use) {
        self.flow.mark(self.origins(operand, word), used);
    }

    fn step(&mut self, index: u32, instruction: &Instruction) {
        let has = |modifier| instruction.modifiers.has(modifier);
        let is_data = |operand: &&Operand| !matches!(operand.value, Value::Predicate(_));
        let data: Vec<&Operand> = instruction.operands.iter().filter(is_data).collect();
        data.iter().for_each(|operand| self.note(operand));
        // A uniform instruction is its namesake.
        let opcode = instruction.opcode.strip_prefix('U').unwrap_or(instruction.opcode);
        let (reads, writes) = float_formats(instruction);
        let is_test = opcode.contains("SETP") || opcode == "FCHK";
        let has_result = !is_test && data.first().is_some_and(|first| register(first, 0).is_some());
        let sources = data.get(usize::from(!is_test)..).unwrap_or_default();
        let is_pair = has("64") || has("WIDE") || writes == Some(Format::F64);
        let words = if has("128") { 4 } else { 1 + usize::from(is_pair) };

        let usage = &mut self.flow.usage;
        let is_shared = matches!(opcode, "LDS" | "LDSM" | "STS" | "ATOMS" | "LDGSTS");
        usage.cooperates |= is_shared || matches!(opcode, "BAR" | "SHFL" | "VOTE" | "REDUX" | "MATCH" | "HMMA");
        usage.crosses_lanes |= matches!(opcode, "SHFL" | "VOTE" | "REDUX" | "MATCH");
        usage.uses_shared_memory |= is_shared || matches!(opcode, "LD" | "ST" | "ATOM");
        usage.may_write |= matches!(opcode, "STG" | "ST" | "RED" | "REDG" | "ATOM" | "ATOMG");
        if is_test || opcode.ends_with("MNMX") {
            self.compare(sources);
        }
        let is_access = self.access(index, instruction, &data, words);
        let used = match opcode {
            _ if let Some(format) = reads => Use::of(format),
            "LDC" if has("U8") || has("S8") => Use::Bytes,
            "ISETP" if has("EX") => Use::Upper,
            "IADD3" if has("X") => Use::Upper,
            "ISETP" | "LOP3" | "PRMT" | "MOV" | "SEL" => Use::Flag,
            _ => Use::Number,
        };
        sources.iter().for_each(|source| self.mark(source, 0, used));
        if is_pair && matches!(opcode, "LDC" | "IMAD") {
            sources.last().into_iter().for_each(|source| self.mark(source, 1, Use::Flag));
        }

        let mut results = [Origins::default(); 4];
        for (word, result) in results.iter_mut().enumerate().take(words) {
            let of = |at: usize| sources.get(at).map(|source| self.origins(source, word)).unwrap_or_default();
            *result = match opcode {
                _ if is_access => only(Origin::Loaded { instruction: index, word }),
                _ if let Some(format) = writes => only(Origin::Computed(format)),
                "MOV" | "LDC" | "R2UR" | "SHFL" => of(0),
                "IMAD" if has("MOV") => of(2),
                "IMAD" if has("IADD") || has("X") && matches!(of(1), [Some(Origin::Literal(1)), _]) => {
                    join([of(0), of(2)].into_iter())
                }
                "IMAD" => join([of(2)].into_iter()),
                "LEA" => join([of(1)].into_iter()),
                "IADD3" | "VIADD" | "SEL" | "FSEL" => join((0..3).map(of)),
                _ => Origins::default(),
            };
        }
        for (word, result) in results.into_iter().enumerate().take(if has_result { words } else { 0 }) {
            register(data[0], word).into_iter().for_each(|register| self.flow.set(register, result));
        }
    }

    /// Notes an operand that reads the thread's position or a bank of variables.
    fn note(&mut self, operand: &Operand) {
        let usage = &mut self.flow.usage;
        match operand.value {
            Value::Special("SR_TID.X" | "SR_LANEID") => usage.thread_axes.x = true,
            Value::Special("SR_TID.Y") => usage.thread_axes.y = true,
            Value::Special("SR_TID.Z") => usage.thread_axes.z = true,
            Value::Special("SR_CTAID.X") => usage.block_axes.x = true,
            Value::Special("SR_CTAID.Y") => usage.block_axes.y = true,
            Value::Special("SR_CTAID.Z") => usage.block_axes.z = true,
            Value::Constant(place) if matches!(place.bank, 3 | 4) => {
                let is_indexed = place.index != Register::ZERO || place.uniform != Register::ZERO;
                usage.bank_reads.insert(BankRead { bank: place.bank, offset: place.offset, is_indexed });
            }
            _ => {}
        }
    }

    fn compare(&mut self, sources: &[&Operand]) {
        for source in sources {
            if let [Some(Origin::Literal(2..)), _] = self.origins(source, 0) {
                sources.iter().for_each(|source| self.mark(source, 0, Use::Number));
            }
        }
    }

    /// Notes the address and the stored value of an access to global memory, and says whether this is one.
    fn access(&mut self, index: u32, instruction: &Instruction, data: &[&Operand], words: usize) -> bool {
        let is_global =
            matches!(instruction.opcode, "LDG" | "LD" | "STG" | "ST" | "RED" | "REDG" | "ATOM" | "ATOMG" | "LDGSTS");
        let Some(at) = data.iter().rposition(|it| matches!(it.value, Value::Memory(_))).filter(|_| is_global) else {
            return false;
        };
        if let Value::Memory(address) = data[at].value {
            let upper = location(File::Uniform, address.uniform, 1).or(location(File::General, address.base, 1));
            self.flow.mark(upper.map(|upper| self.flow.get(upper)).unwrap_or_default(), Use::Address);
        }
        if let Some(value) = data.get(at + 1) {
            let stored: Vec<_> = (0..words).map(|word| self.origins(value, word)).collect();
            stored.iter().for_each(|&origins| self.flow.mark(origins, Use::Flag));
            match formats(instruction).next() {
                Some(format) => self.flow.store_floats(index, format),
                None => self.flow.store(index, instruction.facts().meaning.bytes, stored.into_iter()),
            }
        }
        true
    }
}
