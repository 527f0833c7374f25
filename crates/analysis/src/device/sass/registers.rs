//! Infers a SASS function's resources from the registers and constants that its operands name.

use warpwave_formats::sass::Instruction;

use crate::device::taxonomy::{Meaning, parts};
use crate::record::Class;

/// How many consecutive registers each operand of a mnemonic covers.
#[derive(Clone, Copy)]
pub(super) struct Spans {
    /// By position among the operands that are no predicates.
    operands: [u8; 5],
    /// A register in square brackets that has no `.64` of its own.
    address: u8,
    /// A texture fetch: its last operand is a mask of the results.
    masked: bool,
}

impl Spans {
    pub fn of(opcode: &str, modifiers: &str, meaning: Meaning) -> Self {
        let words = || parts(modifiers, b'.');
        let has = |modifier: &str| words().any(|word| word == modifier);
        let is_wide = |word: &str| 1 + u8::from(word.ends_with("64"));
        let wide =
            |prefixes: &[char]| words().filter(|word| word.starts_with(prefixes)).map(is_wide).max().unwrap_or(1);
        let operands = match opcode.strip_prefix('U').unwrap_or(opcode) {
            _ if meaning.bytes > 0 => [meaning.bytes.div_ceil(4); 5],
            "DADD" | "DMUL" | "DFMA" | "DMNMX" | "DSETP" => [2; 5],
            "DSET" => [1, 2, 2, 1, 1],
            "IMAD" if has("WIDE") => [2, 1, 1, 2, 1],
            "F2F" => {
                let mut types = words().filter(|word| word.starts_with(['F', 'B']) && word.ends_with(['2', '4', '6']));
                [types.next().map_or(1, is_wide), types.next().map_or(1, is_wide), 1, 1, 1]
            }
            "F2I" => [wide(&['S', 'U']), wide(&['F']), 1, 1, 1],
            "I2F" => [wide(&['F']), wide(&['S', 'U']), 1, 1, 1],
            "FRND" => [wide(&['F']); 5],
            "CS2R" if modifiers.is_empty() => [2; 5],
            "RET" | "CALL" | "LEPC" => [2; 5],
            "IADD" | "IADD3" | "MOV" | "SEL" | "ISETP" | "IMNMX" | "MATCH" => {
                [words().map(is_wide).max().unwrap_or(1); 5]
            }
            "SULD" | "SUST" => [if has("128") { 4 } else { 1 + u8::from(has("64")) }; 5],
            _ if meaning.class == Class::Matrix => matrix_spans(opcode, modifiers),
            _ => [1; 5],
        };
        let masked = matches!(opcode, "TEX" | "TLD" | "TLD4" | "TXD");
        Self { operands, address: 1 + u8::from(has("E")), masked }
    }
}

/// A warp shares the fragments of `D = A * B + C`, so a thread holds a 32nd of each.
fn matrix_spans(opcode: &str, modifiers: &str) -> [u8; 5] {
    let has = |modifier: &str| parts(modifiers, b'.').any(|word| word == modifier);
    let shape = parts(modifiers, b'.').find(|word| word.starts_with(|c: char| c.is_ascii_digit())).unwrap_or("");
    let accumulator_bits = if opcode == "DMMA" {
        64
    } else if has("F16") && !has("F32") {
        16
    } else {
        32
    };
    if opcode.ends_with("GMMA") {
        // `64x128x16`: four warps share it, and B is in shared memory.
        let columns: u32 = shape.split('x').nth(1).and_then(|n| n.parse().ok()).unwrap_or(8);
        let accumulators = (columns.min(256) * accumulator_bits / 64) as u8;
        return [accumulators, 4, 1, 1, 1];
    }
    let shape = shape.replace('x', "");
    let (rows, depth) = shape.strip_prefix("168").map_or((8, shape.get(2..).unwrap_or("")), |depth| (16, depth));
    let depth = depth.parse::<u32>().unwrap_or(8).min(256) / (1 + u32::from(has("SP")));
    let input_bits = match opcode {
        "DMMA" => 64,
        "HMMA" if has("TF32") => 32,
        "HMMA" => 16,
        "BMMA" => 1,
        _ if has("S4") || has("U4") || opcode == "OMMA" => 4,
        _ => 8,
    };
    let share = |bits: u32| bits.div_ceil(32 * 32).min(8) as u8;
    let accumulators = share(rows * 8 * accumulator_bits);
    if opcode == "HMMA" && shape == "884" {
        return [2; 5];
    }
    [
        accumulators,
        share(rows * depth * input_bits),
        share(8 * depth * input_bits * (1 + u32::from(has("SP")))),
        accumulators,
        1,
    ]
}

/// The bytes of an operand list that [`Usage::add`] acts on.
static MATTERS: [bool; 256] = {
    let (mut table, mut rest) = ([false; 256], b"RP,[]c`(".as_slice());
    while let [first, others @ ..] = rest {
        table[*first as usize] = true;
        rest = others;
    }
    table
};

/// The highest of each resource that the operands so far name, as counts.
pub(super) struct Usage {
    generation: Option<u32>,
    registers: u32,
    pub uniform_registers: u32,
    pub predicates: u32,
    pub reuses: u32,
    /// The end of the last word read from constant bank 0.
    constants_end: u32,
}

impl Usage {
    pub fn new(generation: Option<u32>) -> Self {
        Self { generation, registers: 0, uniform_registers: 0, predicates: 0, reuses: 0, constants_end: 0 }
    }

    #[inline]
    pub fn add(&mut self, instruction: &Instruction, mut spans: Spans, meaning: Meaning) {
        if spans.masked {
            spans.operands = self.texture_spans(instruction.operands);
        }
        let bytes = instruction.operands.as_bytes();
        let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
        let (mut at, mut position, mut in_brackets, mut is_predicate) = (0, 0, false, false);
        while at < bytes.len() {
            let first = bytes[at];
            at += 1;
            if !MATTERS[usize::from(first)] {
                continue;
            }
            match first {
                b'R' | b'P' if byte(at).is_ascii_digit() => {
                    let uniform = at >= 2 && bytes[at - 2] == b'U';
                    let is_name =
                        at >= 2 && !uniform && (bytes[at - 2].is_ascii_alphanumeric() || bytes[at - 2] == b'_');
                    let mut number = 0;
                    while byte(at).is_ascii_digit() && number < 1000 {
                        number = 10 * number + u32::from(bytes[at] - b'0');
                        at += 1;
                    }
                    if is_name {
                        continue;
                    } else if first == b'P' {
                        is_predicate = true;
                        self.predicates = self.predicates.max(if uniform { 0 } else { number + 1 });
                        continue;
                    }
                    let mut span = if in_brackets { spans.address } else { spans.operands[position.min(4)] };
                    if byte(at) == b'.' {
                        match byte(at + 1) {
                            b'6' => span = 2,
                            b'U' | b'X' if in_brackets => span = 1,
                            b'r' => self.reuses += 1,
                            _ => {}
                        }
                    }
                    let count = if uniform { &mut self.uniform_registers } else { &mut self.registers };
                    *count = (*count).max(number + u32::from(span));
                }
                b'P' if byte(at) == b'T' => is_predicate = true,
                b',' => {
                    position += usize::from(!std::mem::take(&mut is_predicate));
                    at += usize::from(byte(at) == b' ');
                }
                b'[' => in_brackets = true,
                b']' => in_brackets = false,
                b'c' if bytes[at..].starts_with(b"[0x0]") => {
                    let width = if meaning.class == Class::LoadConstant {
                        meaning.bytes
                    } else {
                        4 * spans.operands[position.min(4)].min(2)
                    };
                    at += 5;
                    self.read_constant(&instruction.operands[at..], u32::from(width));
                }
                // A label or symbol follows.
                b'`' | b'(' => break,
                _ => {}
            }
        }
    }

    /// `[0x160]`, which sm_5x sets off with a space.
    fn read_constant(&mut self, index: &str, width: u32) {
        let Some(digits) = index.trim_ascii_start().strip_prefix("[0x") else { return };
        let offset =
            digits.chars().map_while(|digit| digit.to_digit(16)).take(6).fold(0, |sum, digit| 16 * sum + digit);
        self.constants_end = self.constants_end.max(offset + width);
    }

    /// From sm_70 on, the second operand takes the first two results and the first operand the others.
    fn texture_spans(&self, operands: &str) -> [u8; 5] {
        let mask = operands.rsplit(", ").next().and_then(|last| u8::from_str_radix(last.strip_prefix("0x")?, 16).ok());
        let results = mask.unwrap_or(15).count_ones() as u8;
        match self.generation {
            Some(..70) => [results, 1, 1, 1, 1],
            _ => [results.saturating_sub(2).max(1), results.clamp(1, 2), 1, 1, 1],
        }
    }

    /// The count that `cuobjdump -res-usage` prints. `calls_outside` is for a call such as `printf`.
    pub fn registers(&self, calls_outside: bool) -> Option<u32> {
        // From sm_70 on, two more registers are reserved; the calling convention has a floor of its own.
        let reserved = if self.generation? >= 70 { 2 } else { 0 };
        let floor = if calls_outside && reserved > 0 { 24 } else { 0 };
        Some((self.registers + reserved).clamp(floor, 255))
    }

    pub fn parameter_bytes(&self) -> Option<u32> {
        let first_parameter = match self.generation? {
            ..30 => 0x20,
            30..70 => 0x140,
            70..90 => 0x160,
            90..100 => 0x210,
            _ => 0x380,
        };
        Some(self.constants_end.saturating_sub(first_parameter))
    }
}

/// What the prologue takes off the stack pointer: `IADD3 R1, R1, -0x18, RZ`.
pub(super) fn stack_frame(instructions: &[Instruction]) -> u32 {
    let frame = |one: &Instruction| {
        let sources = one.operands.strip_prefix("R1, ")?;
        let amount = sources.strip_prefix("PT, PT, ").unwrap_or(sources).strip_prefix("R1, ")?.split(',').next()?;
        let value = u32::from_str_radix(amount.trim_start_matches('-').strip_prefix("0x")?, 16).ok()?;
        // `VIADD` prints its immediate unsigned.
        let bytes = if amount.starts_with('-') { value } else { value.wrapping_neg() };
        (one.mnemonic.contains("IADD") && bytes < 1 << 24).then_some(bytes)
    };
    instructions.iter().find_map(frame).unwrap_or(0)
}
